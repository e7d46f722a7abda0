// A hero among 3,000 enemies in a cave. The arrow keys move, the gun aims itself, and D shows the outlines.

import { aabb, circle, Crowd, firstHits, FlowField, init, point, Pool, Tile } from "kasuri";
import { generateCaves } from "kasuri/maps";
import { fillBlitter, kasuriPlugin } from "kasuri/phaser";
import Phaser from "phaser";

const [COLUMNS, ROWS, TILE, ENEMIES, SPEED] = [96, 64, 10, 3000, 110];

function create(this: Phaser.Scene): void {
  const pen = this.make.graphics();
  pen.fillStyle(0x1c1a26).fillRect(0, 0, TILE, TILE).fillStyle(0x5a5470).fillRect(TILE, 0, TILE, TILE);
  pen.generateTexture("tiles", 2 * TILE, TILE);
  pen.clear().fillStyle(0xe0565b).fillCircle(3, 3, 2.5).generateTexture("enemy", 6, 6);
  pen.clear().fillStyle(0xfff1a8).fillCircle(2, 2, 2).generateTexture("shot", 4, 4);

  // Any tilemap layer will do. This one's data comes from a generator.
  const cave = generateCaves(7, [COLUMNS, ROWS], { openness: 0.7, tileSize: TILE });
  const data = Array.from({ length: ROWS }, (_, y) =>
    Array.from({ length: COLUMNS }, (_, x) => Number(cave.get([x, y]) === Tile.WALL)),
  );
  const map = this.make.tilemap({ data, tileWidth: TILE, tileHeight: TILE });
  const layer = map.createLayer(0, map.addTilesetImage("tiles") ?? "tiles") as Phaser.Tilemaps.TilemapLayer;
  const { space } = this.kasuri.setWalls(layer.setCollision(1));
  const floor = layer.filterTiles((tile: Phaser.Tilemaps.Tile) => !tile.collides).map((tile) => cave.centerOf(tile));
  const random = new Phaser.Math.RandomDataGenerator(["horde"]);

  const coins = floor.filter((_, index) => index % 60 === 0).map(({ x, y }) => this.add.star(x, y, 5, 2, 5, 0xffd166));
  for (const coin of coins) this.kasuri.add("sensor", coin);
  const [enemies, bullets] = [this.add.blitter(0, 0, "enemy"), this.add.blitter(0, 0, "shot")];
  const start =
    space.nearestFreePosition(circle([0, 0], 5), [(COLUMNS * TILE) / 2, (ROWS * TILE) / 2], 400) ?? random.pick(floor);
  const hero = this.add.circle(start.x, start.y, 5, 0x7cff9b);
  const body = this.kasuri.add("actor", hero, { shape: circle([0, 0], 5) });
  const text = this.add.text(8, 8, "", { backgroundColor: "#000000c0" });

  const [crowd, shots, field] = [new Crowd(), new Pool(), new FlowField(space, Infinity, { radius: 2.5 })];
  const score = { kills: 0, coins: 0 };
  this.kasuri.overlap(hero, coins, (_, coin) => {
    coin.destroy();
    score.coins++;
  });
  const shoot = (): void => {
    const prey = crowd.nearest(point(hero), 150);
    if (!prey) return;
    const velocity = new Phaser.Math.Vector2(prey.position).subtract(hero).setLength(420);
    shots.spawnFan({ position: hero, velocity, radius: 2, lifetime: 1.5, bounces: 1 }, 5, 0.6);
  };
  this.time.addEvent({ delay: 150, loop: true, callback: shoot });

  const keys = this.input.keyboard?.createCursorKeys();
  this.input.keyboard?.on("keydown-D", () => (this.kasuri.debug = !this.kasuri.debug));
  this.events.on("update", (_: number, delta: number) => {
    const axis = (less?: Phaser.Input.Keyboard.Key, more?: Phaser.Input.Keyboard.Key): number =>
      Number(more?.isDown) - Number(less?.isDown);
    body.setVelocity(SPEED * axis(keys?.left, keys?.right), SPEED * axis(keys?.up, keys?.down));

    // An agent's user value is its health.
    while (crowd.size < ENEMIES) {
      const position = random.pick(floor);
      if (Phaser.Math.Distance.BetweenPoints(position, hero) > 200)
        crowd.spawn({ position, radius: 2.5, speed: 45, user: 2 });
    }
    field.update([hero]).steer(crowd);
    crowd.step(space, delta / 1000);

    shots.advance(delta / 1000);
    space.stopBullets(shots);
    for (const { shot, target } of firstHits(shots, crowd)) {
      if (!crowd.contains(target)) continue;
      const [{ velocity }, health] = [shots.get(shot), crowd.get(target).user - 1];
      shots.remove(shot);
      crowd.edit(target, { user: health });
      crowd.knockBack(target, [velocity.x / 60, velocity.y / 60]);
      if (health === 0 && crowd.remove(target)) score.kills++;
    }
    shots.cull(aabb([0, 0], [layer.width, layer.height]));

    fillBlitter(enemies, crowd);
    fillBlitter(bullets, shots);
    const biters = crowd.overlapping(space.shape(body.handle)).length;
    text.setText(`${crowd.size} enemies   ${score.kills} kills   ${score.coins} coins   ${biters} biting`);
  });
}

await init();
new Phaser.Game({
  width: COLUMNS * TILE,
  height: ROWS * TILE,
  audio: { noAudio: true },
  plugins: { scene: [kasuriPlugin] },
  scene: { create },
});
