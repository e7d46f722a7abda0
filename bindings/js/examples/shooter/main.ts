// A shooter with thousands of bullets. The arrow keys move, X is a bomb, and D shows the outlines.

import { aabb, circle, init, Pool, scan, swept } from "kasuri";
import { fillBlitter, kasuriPlugin } from "kasuri/phaser";
import Phaser from "phaser";

const [WIDTH, HEIGHT, SPEED] = [640, 720, 240];
const SCREEN = aabb([0, 0], [WIDTH, HEIGHT]);
const HITBOX = circle([0, 0], 2);
const KINDS = [
  { radius: 3, color: 0x66ccff },
  { radius: 4, color: 0xff77aa },
  { radius: 9, color: 0xffd166 },
];

function create(this: Phaser.Scene): void {
  const [pool, score] = [new Pool(), { hits: 0, grazes: 0, stars: 0 }];
  const [small, large] = KINDS.slice(1).map(({ radius }) => pool.define(circle([0, 0], radius))) as [number, number];
  const pen = this.make.graphics();
  KINDS.forEach(({ radius, color }, kind) => pen.fillStyle(color).fillCircle(24 * kind + 12, 12, radius + 1));
  pen.generateTexture("bullets", 72, 24);
  KINDS.forEach((_, kind) => this.textures.get("bullets").add(kind, 0, 24 * kind, 0, 24, 24));

  const blitter = this.add.blitter(0, 0, "bullets");
  const boss = this.add.star(WIDTH / 2, 160, 6, 14, 28, 0xffffff);
  const ship = this.add.triangle(WIDTH / 2, 620, 0, 22, 10, 0, 20, 22, 0x7cff9b);
  const shield = this.add.rectangle(140, 470, 150, 10, 0xaabbdd);
  const text = this.add.text(8, 8, "", { backgroundColor: "#000000c0" });
  this.tweens.add({ targets: shield, x: WIDTH - 140, duration: 4000, yoyo: true, repeat: -1, ease: "sine.inOut" });

  // The ship, the shield and the stars are sprites with bodies. The bullets need neither.
  const body = this.kasuri.add("actor", ship, { shape: circle([0, 0], 10) });
  this.kasuri.add("solid", shield);
  const stars = this.add.group();
  this.kasuri.overlap(ship, stars, (_, star) => {
    star.destroy();
    score.stars++;
  });

  const keys = this.input.keyboard?.createCursorKeys();
  this.input.keyboard?.on("keydown-D", () => (this.kasuri.debug = !this.kasuri.debug));
  this.input.keyboard?.on("keydown-X", () => {
    for (const { position } of pool.cancel(circle(ship, 220)).filter((_, index) => index % 25 === 0)) {
      const star = this.add.star(position.x, position.y, 5, 3, 7, 0xffffff);
      this.kasuri.add("sensor", star).setVelocity(ship.x - star.x, ship.y - star.y);
      stars.add(star);
      this.time.delayedCall(3000, () => star.destroy());
    }
  });

  let [angle, last] = [0, { x: ship.x, y: ship.y }];
  const volley = (): void => {
    angle += 0.13;
    const velocity = (speed: number): [number, number] => [speed * Math.cos(angle), speed * Math.sin(angle)];
    pool.spawnRing({ position: boss, radius: 3, velocity: velocity(110), turnRate: 0.25 }, 36);
    pool.spawnRing({ position: boss, kind: small, velocity: velocity(-60), acceleration: 25, turnRate: -0.2 }, 20);
  };
  const aim = (): void =>
    void pool.spawnFan({ position: boss, kind: large, velocity: [0, 130], homingRate: 0.3 }, 5, 1);
  this.time.addEvent({ delay: 90, loop: true, callback: volley });
  this.time.addEvent({ delay: 1200, loop: true, callback: aim });

  this.events.on("update", (_: number, delta: number) => {
    const axis = (less?: Phaser.Input.Keyboard.Key, more?: Phaser.Input.Keyboard.Key): number =>
      Number(more?.isDown) - Number(less?.isDown);
    body.setVelocity(SPEED * axis(keys?.left, keys?.right), SPEED * axis(keys?.up, keys?.down));
    ship.setPosition(Phaser.Math.Clamp(ship.x, 10, WIDTH - 10), Phaser.Math.Clamp(ship.y, 10, HEIGHT - 10));

    pool.setHomingTargets([ship]);
    pool.advance(delta / 1000);
    this.kasuri.space.stopBullets(pool);
    const { hits, grazes } = scan(swept(HITBOX, last, ship), 20, pool, { player: 0 });
    for (const { bullet } of hits) pool.remove(bullet);
    pool.cull(SCREEN);

    last = { x: ship.x, y: ship.y };
    score.hits += hits.length;
    score.grazes += grazes.length;
    fillBlitter(blitter, pool, [0, 1, 2]);
    text.setText(`${pool.size} bullets   ${score.hits} hits   ${score.grazes} grazes   ${score.stars} stars`);
  });
}

await init();
new Phaser.Game({
  width: WIDTH,
  height: HEIGHT,
  backgroundColor: 0x12121f,
  audio: { noAudio: true },
  plugins: { scene: [kasuriPlugin] },
  scene: { create },
});
