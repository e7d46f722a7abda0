// Runs the Phaser plugin in a real game, which is stepped by hand.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import test from "node:test";

import { createServer } from "vite";

import { quiet, visit } from "./chromium.js";

mkdirSync("plugin", { recursive: true });
writeFileSync("plugin/index.html", '<!doctype html><script type="module" src="./main.js"></script>');
writeFileSync(
  "plugin/main.js",
  `import * as kasuri from "kasuri"; import * as plugin from "kasuri/phaser"; import Phaser from "phaser";
  await kasuri.init();
  function create() {
    const run = (frames) => { for (let i = 0; i < frames; i++) this.game.step(0, 1000 / 50); };
    const layer = (data, x = 0) => {
      const map = this.make.tilemap({ data, tileWidth: 16, tileHeight: 16 });
      return map.createLayer(0, map.addTilesetImage("__WHITE"), x, 0).setCollision([1, 2]);
    };
    const box = (x, y) => this.add.rectangle(x, y, 8, 8);
    window.tools = { ...kasuri, ...plugin, scene: this, k: this.kasuri, run, layer, box };
  }
  new Phaser.Game({ type: Phaser.CANVAS, audio: { noAudio: true }, plugins: { scene: [plugin.kasuriPlugin] }, scene: { create } });`,
);

/** Each case has what it does in a fresh scene, and what that returns. */
const cases = {
  "an actor stops at a layer's tiles, on the grid or off it, scaled or changed": [
    ({ k, run, layer, box }) => {
      const tiles = layer([[0, 0, 1, 1]]);
      const end = (walls) => {
        const body = k.setWalls(walls).add("actor", box(0, 8)).setVelocity(500, 0);
        run(10);
        return [body.sprite.x, body.velocity.x];
      };
      return [
        end(tiles),
        end(layer([[0, 0, 1]], 5)),
        end(layer([[0, 0, 1]]).setScale(2)),
        end((tiles.removeTileAt(2, 0), tiles)),
        end([]),
      ].join(" ");
    },
    "28,0 33,0 60,0 44,0 100,500",
  ],
  "a platformer jumps through a one-way tile, and walks up a slope": [
    ({ k, run, layer, box }) => {
      const tiles = layer([
        [0, 0, 0],
        [0, 2, 1],
        [1, 1, 1],
        [0, 0, 0],
        [1, 1, 1],
      ]);
      tiles.getTileAt(0, 2).setCollision(false, false, true, false);
      let slope;
      k.setWalls(tiles, (tile) =>
        tile.index === 2 ? (slope ??= k.space.walls.define({ form: "maxXMaxY" })) : undefined,
      );
      k.gravity.y = 900;
      const [body, ghost] = [
        k.add("actor", box(8, 60), { platformer: {} }).setVelocity(0, -280),
        k.add("actor", box(-99, 0)),
      ];
      run(40);
      const landed = [body.sprite.y, body.isOnFloor];
      body.velocity.x = 40;
      run(40);
      return [landed, Math.round(body.sprite.x), body.sprite.y, ghost.sprite.y].join(" ");
    },
    "28,true 40 12 0",
  ],
  "a solid that the game moves carries its rider, and a moved actor is teleported": [
    ({ k, run, box }) => {
      k.gravity.y = 900;
      const [lift, rider] = [k.add("solid", box(0, 8)).sprite, k.add("actor", box(0, 0), { platformer: {} }).sprite];
      run(2);
      lift.setPosition(30, -12);
      run(1);
      const carried = [rider.x, rider.y];
      rider.setPosition(30, 200);
      run(1);
      return [carried, Math.round(rider.y)].join(" ");
    },
    "30,-20 200",
  ],
  "the default shape follows the origin, the scale and the rotation": [
    ({ k, run, box, bounds }) => {
      const sprites = [box(100, 0).setOrigin(0, 1).setScale(-2, 1), box(0, 50).setScale(3, 1)];
      const bodies = sprites.map((sprite) => k.add("sensor", sprite));
      sprites[1].angle = 90;
      run(1);
      const corners = bodies.map(({ handle }) => bounds(k.space.shape(handle)));
      return corners.map(({ min, max }) => [min.x, min.y, max.x, max.y].map(Math.round)).join(" ");
    },
    "84,-8,100,0 -4,38,4,62",
  ],
  "overlaps begin, last and end, in the order of the arguments": [
    ({ k, scene, run, box }) => {
      const [hero, coin, log] = [
        k.add("actor", box(0, 0)).sprite.setName("hero"),
        k.add("sensor", box(4, 0)).sprite.setName("coin"),
        [],
      ];
      const note = (what) => (a, b) => log.push(`${what} ${a.name} ${b.name}`);
      const stop = k.overlap(scene.add.group([coin]), [hero], {
        began: note("began"),
        touching: note("touching"),
        ended: note("ended"),
      });
      run(2);
      coin.setActive(false);
      run(1);
      stop();
      coin.setActive(true);
      run(1);
      return log.join();
    },
    "began coin hero,touching coin hero,touching coin hero,ended coin hero",
  ],
  "a sprite that a callback destroys is not reported again, and loses its body": [
    ({ k, run, box }) => {
      const [heroes, coin] = [[0, 1].map((x) => k.add("actor", box(x, 0)).sprite), k.add("sensor", box(4, 0)).sprite];
      let score = 0;
      k.overlap(heroes, coin, () => (coin.destroy(), score++));
      run(2);
      return [score, k.space.size, k.bodyOf(coin), k.bodyOf(k.space.handles()[0]).sprite === heroes[0]].join();
    },
    "1,2,,true",
  ],
  "a pooled sprite comes back elsewhere, and meets nothing on the way": [
    ({ k, run, box }) => {
      const [hero, door] = [k.add("actor", box(50, 0)).sprite, k.add("solid", box(0, 0)).sprite];
      door.setActive(false);
      run(1);
      door.setActive(true).setPosition(100, 0);
      run(1);
      return [hero.x, door.x, k.events.pairs.length].join();
    },
    "50,100,0",
  ],
  "a destroyed group or sprite ends its overlaps": [
    ({ k, scene, run, box }) => {
      const [hero, coin, gem] = ["actor", "sensor", "sensor"].map((role) => k.add(role, box(0, 0)).sprite);
      const [group, log] = [scene.add.group([coin]), []];
      for (const side of [group, gem]) k.overlap(hero, side, { ended: () => log.push("ended") });
      run(1);
      group.destroy(false);
      gem.destroy();
      run(2);
      return [log, k.run.overlaps.size].join();
    },
    "ended,ended,0",
  ],
  "a solid that is placed before its first step or teleported pushes nothing": [
    ({ k, run, box }) => {
      const [hero, door] = [k.add("actor", box(50, 0)).sprite, k.add("solid", box(0, 0))];
      door.sprite.x = 100;
      run(1);
      door.teleport([-20, 0]);
      run(1);
      return [hero.x, door.sprite.x].join();
    },
    "50,-20",
  ],
  "an attached sprite follows its parent, and a sensor grows with its sprite": [
    ({ k, run, box }) => {
      const [hero, bat] = [
        k.add("actor", box(0, 0)).setVelocity(500, 0),
        k.add("sensor", box(0, 50).setScale(0)).sprite,
      ];
      const [sword, log] = [k.attach(hero.sprite, box(0, 0), [9, 0]), []];
      k.overlap(sword.sprite, bat, () => log.push(sword.sprite.x, sword.sprite.y));
      run(1);
      sword.offset.y = 40;
      bat.setScale(8);
      run(1);
      hero.sprite.destroy();
      run(1);
      return [log, hero.isOnFloor, k.space.size].join();
    },
    "29,40,false,1",
  ],
  "what could never work is refused": [
    ({ k, scene, layer, box }) => {
      const [body, nothing] = [k.add("actor", box(0, 0)), () => {}];
      const sides = [box(0, 0), body, body.handle, layer([[1]]), [scene.add.group()], undefined];
      const calls = sides.map((side) => () => k.overlap(body.sprite, side, nothing));
      calls.push(
        () => k.overlap(body.sprite, [], nothing, null, scene),
        () => k.add("solid", scene.add.container()),
      );
      const message = (call) => {
        try {
          call();
        } catch (error) {
          return error.message.split(" ")[1];
        }
      };
      return calls.map(message).join();
    },
    "side,side,side,side,side,side,takes,sprite",
  ],
  "a blitter has a visible bob for each bullet": [
    ({ scene, Pool, fillBlitter }) => {
      const [pool, blitter] = [new Pool(), scene.add.blitter(0, 0, "__WHITE")];
      const ids = [10, 20, 30].map((x) => pool.spawn({ position: [x, 5], radius: 1 }));
      fillBlitter(blitter, pool);
      pool.remove(ids[0]);
      fillBlitter(blitter, pool);
      return blitter
        .getRenderList()
        .map(({ x, y }) => [x, y])
        .join(" ");
    },
    "18,3 28,3",
  ],
};

test("the plugin", async (context) => {
  await visit(await (await createServer({ ...quiet, root: "plugin" })).listen(), "", async (page) => {
    for (const [name, [play, expected]] of Object.entries(cases)) {
      await page.waitForFunction(() => window.tools);
      await context.test(name, async () => assert.equal(await page.evaluate(`(${play})(window.tools)`), expected));
      // A restart must also empty the space.
      await page.evaluate(() => {
        window.tools.scene.scene.restart();
        window.tools = undefined;
      });
    }
  });
});
