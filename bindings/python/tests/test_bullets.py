import math
import random
import struct
from array import array

import pytest

import kasuri as k

PLAYER = k.Circle((0, 0), 2)
KINDS = [k.Circle((0, 0), 3), k.Ellipse((0, 0), (9, 2)), k.Obb((0, 0), (8, 3))]


def scattered(rng, count, side=60):
    return [(rng.randint(-side, side), rng.randint(-side, side)) for _ in range(count)]


@pytest.mark.parametrize("is_round", [True, False])
@pytest.mark.parametrize("is_swept", [True, False])
def test_scans_and_crossfires_agree_with_the_queries_on_two_shapes(is_round, is_swept):
    rng, rows = random.Random(2), range(400)
    positions, alive = scattered(rng, 400), [rng.random() < 0.8 for _ in rows]
    previous = scattered(rng, 400) if is_swept else None
    if is_round:
        radii = [rng.randint(0, 6) for _ in rows]
        bullets = k.Bullets(positions, radii, previous=previous, alive=alive)
        shapes = [k.Circle((0, 0), radius) for radius in radii]
    else:
        kinds, angles = [rng.randrange(3) for _ in rows], [rng.uniform(0, 6) for _ in rows]
        bullets = k.Bullets(positions, shapes=KINDS, kinds=kinds, rotations=angles, previous=previous, alive=alive)
        shapes = [KINDS[kind].placed((0, 0), angle) for kind, angle in zip(kinds, angles, strict=True)]

    def hitting(target):
        starts = previous or positions
        motions = [(x - from_x, y - from_y) for (x, y), (from_x, from_y) in zip(positions, starts, strict=True)]
        return [row for row in rows if alive[row] and k.cast(shapes[row].placed(starts[row]), motions[row], target)]

    targets = [k.Circle((0.25, 0), 10), k.Aabb((20.25, 20.25), (40.25, 30.25))]
    scanned, hits = k.scan(targets[0], 15, bullets), hitting(targets[0])
    assert len(hits) > 5
    assert list(scanned.hits) == hits
    assert list(scanned.grazes) == [row for row in hitting(k.Circle((0.25, 0), 25)) if row not in hits]
    expected = sorted((row, index) for index, target in enumerate(targets) for row in hitting(target))
    assert sorted(k.Crossfire().all_hits(bullets, targets)) == expected
    assert sorted(k.Crossfire().all_hits(targets, bullets)) == sorted((index, row) for row, index in expected)
    assert list(k.Crossfire().first_hits(bullets, targets).shots) == sorted({row for row, _ in expected})


def test_each_scan_reads_the_arrays_again():
    x, y = array("f", [50, 50]), array("d", [0, 0])
    bullets = k.Bullets(k.Columns(x, y), 1)
    assert len(k.scan(PLAYER, 0, bullets).hits) == 0
    x[1] = 3
    x.append(math.nan)
    y.append(0)
    assert list(k.scan(PLAYER, 0, bullets).hits) == [1]


@pytest.mark.parametrize("form", [{"radius": 1}, {"shapes": [k.Circle((0, 0), 1)]}])
def test_margins_and_owners_apply_to_any_form(form):
    bullets = k.Bullets([(0, 0), (1, 0), (9, 0), (9, 0)], margins=[0, 0, 0, 5], owners=[70, 70, 60, -5], **form)
    scanned = k.scan(PLAYER, 1, bullets, approaches=True)
    assert (list(scanned.hits), list(scanned.grazes)) == ([70], [-5])
    assert scanned.approaches == [k.Approach(bullet=-5, distance=6, time=0, point=(8, 0), target_point=(2, 0))]
    assert list(k.Crossfire().all_hits([PLAYER], bullets)) == [(0, 70)]


def test_a_kind_without_a_shape_touches_nothing():
    bullets = k.Bullets([(0, 0)] * 3, shapes=KINDS, kinds=[-1, 3, 2])
    assert list(k.scan(PLAYER, 0, bullets).hits) == list(k.Crossfire().all_hits(bullets, [PLAYER]).shots) == [2]


def test_a_swept_target_meets_a_swept_bullet_in_time():
    scanned = k.scan(k.Swept(PLAYER, (5, -2), (5, 6)), 0, k.Bullets([(300, 0)], 3, previous=[(-100, 0)]))
    assert list(scanned.times) == [0.25]
    rod = k.Swept(k.Segment((0, 0), (9, 0)), (-8, -5), (8, -5), k.Rotation.from_degrees(90))
    assert list(k.scan((0, 0), 0, [rod]).times) == [0.5]


def test_a_laser_has_holes_and_may_have_flat_ends():
    nodes = [(0, 0), (0, 200), (0, 400)]
    lasers = [k.Laser(nodes, 5), k.Laser(nodes, [5, 5, 5], active=[0, 1, 1]), k.Laser(nodes, 5, flat_ends=True)]
    assert [list(k.scan((0, y), 0, lasers).hits) for y in (100, 300, 403)] == [[0, 2], [0, 1, 2], [0, 1]]


def test_a_ledger_counts_by_its_rule():
    ledger = k.Ledger(k.Repeat(10, at_most=3))
    assert [frame for frame in range(5, 99) if ledger.counts(1, 2, frame)] == [5, 15, 25]
    assert (ledger.tally(1, 2), list(ledger.count_all([1, 3], 2, 99)), len(ledger)) == (3, [3], 2)
    ledger.forget([1])
    assert (ledger.tally(1, 2), len(ledger)) == (0, 1)
    ledger.forget_target(2)
    assert len(ledger) == 0


def test_a_piercing_shot_hurts_each_enemy_once():
    pool, crossfire, ledger, hurt = k.Pool(), k.Crossfire(), k.Ledger(k.Repeat.ONCE), []
    shot = pool.spawn(k.Bullet((0, 0), 3, (1, 0)))
    enemies = k.Bullets([(20, 0), (50, 0)], 8, owners=[100, 200])
    for frame in range(1, 60):
        pool.advance()
        hurt += [(frame, *hit) for hit in ledger.count_hits(crossfire.all_hits(pool, enemies), frame)]
    assert hurt == [(9, shot, 100), (39, shot, 200)]
    ledger.clear()
    assert len(ledger) == 0


def test_a_bullet_keeps_its_fields():
    pool = k.Pool()
    kind = pool.define(k.Circle((0, 0), 3))
    fields = [(4, 5), kind, {6, 7}, 8, (9, 10), 11, 12, (13, 14), (0, 1), 15, 16, True, k.FOREVER, False, -17, (1, 2)]
    bullet = k.Bullet((1, 2), 3, *fields)
    spawned, edited = pool.spawn(bullet), pool.spawn(k.Bullet())
    pool.edit(edited, **vars(bullet))
    for id_ in (spawned, edited):
        assert vars(pool.get(id_)) == {**vars(bullet), "radius": pytest.approx(3, rel=1e-4)}
    with pytest.raises(k.InvalidError):
        pool.edit(edited, user=0, lifetime=-1)
    assert list(pool.users()) == [-17, -17]
    with pytest.raises(TypeError, match="colour"):
        pool.edit(edited, colour=1)


def test_patterns_spread_and_home():
    pool = k.Pool()
    pool.spawn_ring(k.Bullet(velocity=(2, 0)), 4)
    pool.spawn_fan(k.Bullet(velocity=(0, 1)), 3, math.pi)
    expected = [(2, 0), (0, 2), (-2, 0), (0, -2), (1, 0), (0, 1), (-1, 0)]
    assert list(pool.velocities()) == [pytest.approx(velocity, abs=1e-6) for velocity in expected]
    pool.clear()
    missile = pool.spawn(k.Bullet(velocity=(2, 0), homing_rate=3))
    pool.set_homing_targets([(0, 50), (0, -99)])
    pool.advance(2)
    assert pool.get(missile).position == pytest.approx((0, 4), abs=1e-5)
    pool.shift_origin((0, 4))
    assert pool.get(missile).position == pytest.approx((0, 0), abs=1e-5)
    pool.shift_origin((0, -4))


def test_a_pool_counts_each_graze_by_its_rule():
    pool = k.Pool()
    bullet = pool.spawn(k.Bullet((9, 0), 1))

    def counted(player):
        pool.advance()
        return list(pool.count_grazes(player, k.scan(PLAYER, 10, pool).grazes))

    assert [counted(0), counted(0), counted(1)] == [[bullet], [], [bullet]]
    pool.set_graze_rule(k.Repeat(4))
    assert [counted(0), counted(0)] == [[], [bullet]]


def test_groups_choose_the_bullets_of_scans_and_bombs():
    pool = k.Pool()
    red, blue, hard = (pool.spawn(k.Bullet(groups={group}, resistant=group == 2, user=group)) for group in range(3))
    assert list(k.scan(PLAYER, 0, pool.in_groups({1, 2})).hits) == [blue, hard]
    assert list(k.Crossfire().all_hits(pool.in_groups({0}), pool.in_groups({1}))) == [(red, blue)]
    assert (list(pool.cancel(PLAYER, {1}).users), list(pool.cancel(PLAYER).ids)) == ([1], [red])
    assert (pool.remove(hard), pool.remove(hard), hard in pool) == (True, False, False)


def test_walls_stop_or_reflect_bullets():
    walls, pool = k.TileMap((16, 16)), k.Pool()
    walls[2, 0] = k.Tile.WALL
    arrow, ball = (pool.spawn(k.Bullet((0, 8), 2, (60, 0), bounces=bounces)) for bounces in (0, 3))
    pool.advance()
    pool.stop_at_walls(walls)
    removed = pool.cull((0, 0, 99, 99))
    assert (list(removed.ids), list(removed.positions), list(removed.kinds)) == ([arrow], [(30, 8)], [0])
    assert pool.get(ball).velocity == (-60, 0)


def test_bullets_change_in_batches():
    pool = k.Pool()
    a, b, c = ids = pool.spawn_all(k.Bullet(radius=1), [(-9, 0), (0, 9), (0, 99)], [(0, 0)] * 3, users=[4, 5, 6])
    pool.set_velocities([b], [(1, 1)])
    pool.advance()
    pool.teleport_all([a], [(9, 0)])
    assert (pool.ids(), list(pool.positions())) == (ids, [(9, 0), (1, 10), (0, 99)])
    assert len(k.scan(PLAYER, 0, pool).hits) == 0
    pool.remove_all([a, c, c])
    assert list(pool.users()) == [5]


def test_drawing_data_has_each_bullets_transform():
    pool = k.Pool()
    star = pool.define(k.Circle((0, 0), 4), facing=k.Rotation.from_degrees(180))
    pool.spawn(k.Bullet((1, 2), 3, (0, 5)))
    pool.spawn(k.Bullet((6, 7), kind=star))
    drawn = pool.instances()
    assert (list(drawn.directions), list(drawn.kinds), drawn.radii[0]) == ([(0, 1), (-1, 0)], [0, star], 3)
    rows = zip(drawn.positions, drawn.directions, drawn.radii, drawn.kinds, strict=True)
    assert list(struct.iter_unpack("5fI", pool.instance_bytes())) == [(*at, *to, r, kind) for at, to, r, kind in rows]
    assert list(pool.positions(kind=star, offset=(-4, -4))) == [(2, 3)]
