export { init } from "./boundary/runtime.js";
export type { Bullet, BulletSettings, NewBullet, RemovedBullet } from "./bullets/bullet.js";
export { Ledger, type Repeat } from "./bullets/ledger.js";
export type { Bullets, Circles, Paths, PoolGroups, ShapedBullets } from "./bullets/lists.js";
export { INSTANCE_STRIDE, Pool } from "./bullets/pool.js";
export * from "./bullets/scan.js";
export type { Contact, Impact, Surface } from "./contacts.js";
export * from "./crowd.js";
export * from "./error.js";
export * from "./navigation.js";
export * from "./queries.js";
export * from "./shapes.js";
export type {
  BodyPair,
  Crush,
  Line,
  Movement,
  Movements,
  NearestObstacle,
  Obstacle,
  SolidMovement,
  SpaceEvents,
  Touch,
  Wall,
  WallPair,
} from "./space/results.js";
export type { BodySettings, Platformer, QueryFilter, Role } from "./space/settings.js";
export * from "./space/space.js";
export { CHUNK_SIDE, Tile, type TileKind, type Walls } from "./space/walls.js";
export type * from "./values.js";
export * from "./world.js";
