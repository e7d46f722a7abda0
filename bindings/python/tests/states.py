"""An example of each class with state, and of each value.

Run this file to store the pickles that are missing. Never change or remove one: each must open in every later release.
"""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import kasuri as k

STORED = Path(__file__).parent / "stored"
BALL = k.Circle((0, 0), 6)


@dataclass
class State:
    build: Callable
    advance: Callable
    """Changes the object, and returns results that depend on its state."""


def tile_map():
    walls = k.TileMap((16, 16))
    walls[4, 0] = walls.define(k.TileKind("half max-x max-y", blocks={0, 1}))
    walls.add_wall(k.Circle((-40, 8), 4))
    return walls


def advance_tile_map(walls):
    return walls.define(k.TileKind("full")), walls.ray((0, 8), (99, 0)), walls.ray((0, 8), (-99, 0))


def space():
    space = k.Space(tile_map())
    space.attach(space.insert(k.Actor(BALL, (8, 8), user=-1)), k.Sensor(BALL, (5, 0)))
    space.insert(k.Sensor(BALL, (10, 8), user=2))
    space.step()
    return space


def advance_space(space):
    moved = space.move_and_slide(space.handles()[0], (70, 0))
    return moved.position, space.step().ended, space.insert(k.Solid(BALL))


def world():
    world = k.World()
    world.remove(world.insert_all(k.Collider(BALL, swept=True), [(0, 0), (9, 0), (50, 0)], users=-3)[2])
    world.step()
    return world


def advance_world(world):
    world.set_position(world.handles()[0], (-50, 0))
    return world.step(), world.step(), world.insert(BALL), world.users(world.handles())


def pool():
    pool = k.Pool()
    rice = pool.define(k.Ellipse((0, 0), (9, 2)))
    ring = pool.spawn_ring(k.Bullet(velocity=(2, 0), kind=rice, turn_rate=0.25, lifetime=9, user=-4), 5)
    pool.count_grazes(0, [ring[0]])
    return pool


def advance_pool(pool):
    pool.advance()
    return pool.instances(), pool.users(), pool.count_grazes(0, pool.ids()), pool.spawn(k.Bullet())


def crowd():
    crowd = k.Crowd(layer=1)
    crowd.remove(crowd.spawn_all(k.Agent((0, 0), 5, 60), [(0, 0), (4, 0), (8, 0)], users=[-1, 2, 3])[1])
    crowd.seek((99, 0))
    return crowd


def advance_crowd(crowd):
    crowd.step(tile_map(), 0.1)
    return crowd.positions(), crowd.users(), crowd.layer, crowd.spawn(k.Agent((0, 0), 1))


def ledger():
    ledger = k.Ledger(k.Repeat(3, at_most=5))
    ledger.counts(-1, 2, 10)
    return ledger


def congestion():
    congestion = k.Congestion()
    congestion.measure(crowd())
    return congestion


def advance_congestion(congestion):
    distance = k.FlowField(200).update(tile_map(), [(8, 8)], congestion).distance((-8, 8))
    congestion.measure(k.Crowd())
    return distance


def active_chunks():
    active = k.ActiveChunks(10, 5)
    active.update(tile_map(), [(100, 100)])
    return active


def advance_active_chunks(active):
    active.update(tile_map(), [(400, 100)])
    return active.woke, active.slept


def dungeon():
    dungeon = k.Dungeon.from_bytes("#.#")
    dungeon[1, 0] = dungeon.define(k.TileDef("~", "full", "water", {0}))
    dungeon.add_object(k.MapObject("trigger", [BALL], "trap"))
    return dungeon


def advance_dungeon(dungeon):
    return dungeon.add_object(k.MapObject("other", [BALL])), dungeon.objects(), dungeon.to_symbols()


def placements():
    placements = k.Placements()
    placements.add(k.Space(tile_map()), dungeon(), (64, 0))
    return placements


def advance_placements(placements):
    walls = tile_map()
    walls[4, 0] = k.Tile.WALL
    return placements.sensors(1), placements.remove(walls, 1), walls[4, 0], placements.find_tile("water")


STATES = {
    "TileMap": State(tile_map, advance_tile_map),
    "Space": State(space, advance_space),
    "World": State(world, advance_world),
    "Pool": State(pool, advance_pool),
    "Crowd": State(crowd, advance_crowd),
    "Ledger": State(ledger, lambda ledger: [ledger.counts(-1, 2, frame) for frame in range(11, 30)]),
    "Congestion": State(congestion, advance_congestion),
    "ActiveChunks": State(active_chunks, advance_active_chunks),
    "Dungeon": State(dungeon, advance_dungeon),
    "Placements": State(placements, advance_placements),
}


def values():
    """What is equal to its copy."""
    line = [(0, 0), (9, 0), (9, 9)]
    return [
        *(k.Point((1, 2)), BALL, k.Aabb((1, 2), (3, 4)), k.Obb((1, 2), (3, 4), 0.5), k.Segment((1, 2), (3, 4))),
        *(k.Capsule((1, 2), (3, 4), 5), k.Polygon(line), k.Ellipse((1, 2), (3, 4), 0.5), k.Sector((1, 2), 3, 0.5, 1)),
        *(k.Beam(line, 2, harmless_ends=(1, 2)), k.Rotation(0.5), k.Repeat(3, at_most=5), k.Key(bytes(range(32)))),
        *(pool().ids(), crowd().radii(), crowd().positions(), world().pairs(), tile_map().chunks()),
        *(k.Actor(BALL, platformer=k.Platformer()), k.Pushable(BALL), k.Solid(BALL), k.Sensor(BALL), k.Collider(BALL)),
        *(k.Bullet(user=1), k.Agent((1, 2), 3), k.TileKind("full"), k.Filter({1}), k.QueryFilter({1}), k.Tile.WALL),
        *(k.Swept(BALL, (1, 2), (3, 4)), k.Columns([1], [2]), k.Rooms(), k.Caves(), k.Loader(walls="none")),
        *(*dungeon().objects(), *dungeon().tiles(), k.Room((1, 2, 3, 4)), space().raycast((40, 8), (99, 0))),
    ]


def tools():
    """What has settings or a cache, but no state to restore."""
    field = k.FlowField(300, radius=6, layers={1}, diagonals=False, costs={0: 2})
    flow = field.update(tile_map(), [(104, 8)], congestion())
    return field, flow, k.Rooms(loops=1).endless(7), k.Crossfire(), k.Bullets([(0, 0)], 1), k.Laser([(0, 0), (9, 0)], 1)


def use_tools(field, flow, endless, crossfire, bullets, laser):
    distances = field.update(tile_map(), [(104, 8)]).distance((8, 8)), flow.distance((-8, 8))
    return distances, endless.chunk((1, 2)), crossfire.all_hits(bullets, [BALL]), k.scan(BALL, 0, [laser])


if __name__ == "__main__":
    for name, build in {"values": values, "tools": tools, **{name: it.build for name, it in STATES.items()}}.items():
        if not (path := STORED / f"{name}-1.pickle").exists():
            path.write_bytes(pickle.dumps(build(), protocol=4))
