"""Plays `bindings/scenario/scenario.rs`, which every binding must play to the same hash."""

import copy
import struct

import kasuri as k

TIME_STEP = 1 / 64


class Rng:
    state = 1

    def below(self, limit):
        self.state = (self.state * 1_664_525 + 1_013_904_223) % 2**32
        return (self.state >> 16) % limit

    def point(self):
        return 24 + self.below(590), 24 + self.below(330)


class Hash:
    value = 2_166_136_261

    def words(self, *words):
        for word in words:
            self.value = (self.value ^ word) * 16_777_619 % 2**32

    def floats(self, *numbers):
        self.words(*struct.unpack(f"{len(numbers)}I", struct.pack(f"{len(numbers)}f", *numbers)))


def play():
    rng, digest = Rng(), Hash()
    space = k.Space(k.TileMap((16, 16)))
    for y in range(24):
        for x in range(40):
            if x % 39 == 0 or y % 23 == 0 or (y < 18 and rng.below(16) == 0):
                space.walls[x, y] = k.Tile.WALL
    square = k.Aabb((-6, -6), (6, 6))
    hero = space.insert(k.Actor(k.Circle((0, 0), 6), (320, 320)))
    walker = space.insert(k.Actor(square, (100, 300), platformer=k.Platformer(step_height=4), user=1))
    lift = space.insert(k.Solid(k.Aabb((-30, 0), (30, 8)), (100, 330), user=2))
    boulder = space.insert(k.Pushable(square, (340, 320), user=3))
    space.insert_all(k.Sensor(k.Circle((0, 0), 12)), [rng.point() for _ in range(40)], users=range(4, 44))
    pool, crowd = k.Pool(), k.Crowd()
    crowd.spawn_all(k.Agent((0, 0), 5, speed=48), [rng.point() for _ in range(80)])

    field, crossfire, heading = k.FlowField(2000), k.Crossfire(), (3, 0)
    for frame in range(300):
        if frame == 100:
            saved = copy.deepcopy((space, pool, crowd))
        elif frame == 150:
            for state, snapshot in zip((space, pool, crowd), saved, strict=True):
                state.restore(snapshot)
        elif frame % 20 == 19:
            heading = (rng.below(9) - 4, rng.below(9) - 4)
        space.move_solid(lift, (-1 if frame // 60 % 2 else 1, 0))
        moved = space.move_and_slide(hero, heading)
        walked = space.move_and_slide(walker, (0.5, 3))
        events = space.step()
        digest.floats(*moved.position, *moved.onward, *walked.position, *space.position(boulder))
        digest.words(walked.is_on_floor, *(64 * pair.user_a + pair.user_b for pair in events.began))
        if hit := space.raycast(moved.position, (300, -200), hero):
            digest.floats(*hit.point)

        field.update(space.walls, [moved.position]).steer(crowd)
        crowd.step(space, TIME_STEP)

        pool.advance(TIME_STEP)
        if frame % 10 == 0:
            pool.spawn_ring(k.Bullet(rng.point(), 3, velocity=(160, 0), turn_rate=0.5), 24)
        stopped = space.stop_bullets(pool)
        scanned = k.scan(k.Circle(moved.position, 6), 20, pool)
        digest.floats(*scanned.times)
        hits = crossfire.first_hits(pool, crowd)
        for shot, agent in hits:
            pool.remove(shot)
            crowd.knock_back(agent, (0, -8))
        pool.cull((0, 0, 640, 384))
        digest.words(len(stopped), len(scanned.grazes), len(hits), len(pool))
    for position in crowd.positions():
        digest.floats(*position)
    return digest.value


def test_python_plays_the_scenario_to_its_hash(top):
    assert f"{play():08x}" == (top / "bindings/scenario/hash.txt").read_text().strip()
