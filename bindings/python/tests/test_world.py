import itertools
import random

import pytest

import kasuri as k

BALL = k.Circle((0, 0), 5)


def test_pairs_are_those_of_a_plain_loop():
    rng, world = random.Random(1), k.World()
    shapes = [BALL, k.Aabb((-9, -2), (9, 2)), k.Capsule((0, 0), (12, 0), 2)]
    handles = [world.insert(k.Collider(rng.choice(shapes))) for _ in range(150)]
    for _ in range(3):
        positions = [(rng.uniform(0, 200), rng.uniform(0, 200)) for _ in handles]
        world.set_positions(handles, positions, rotations=[rng.uniform(0, 6) for _ in handles])
        placed = {handle: world.shape(handle) for handle in handles}
        expected = [(a, b) for a, b in itertools.combinations(handles, 2) if k.overlaps(placed[a], placed[b])]
        assert len(expected) > 50
        assert list(world.pairs()) == expected
        contacts = world.contacts()
        assert list(contacts.pairs) == expected
        rows = zip(contacts.depths, contacts.normals, contacts.points, strict=True)
        assert [k.Contact(*row) for row in rows] == [world.contact(a, b) for a, b in expected]


def test_the_collider_whose_mask_matches_comes_first():
    world = k.World()
    bullets = world.insert_all(k.Collider(BALL, layer=2), [(0, 0), (1, 0)], users=9)
    hero = world.insert(k.Collider(BALL, layer=1, mask={2, 3}))
    assert list(world.pairs()) == [(hero, bullet) for bullet in bullets]
    assert list(world.users(bullets)) == [9, 9]


def test_a_swept_collider_makes_events_on_its_path():
    world = k.World()
    bullet, fence = world.insert(k.Collider(BALL, swept=True)), world.insert(k.Segment((55, -5), (55, 5)))
    world.set_position(bullet, (100, 0))
    events = world.step()
    assert list(events.began) == list(events.pairs) == list(events.impacts.pairs) == [(bullet, fence)]
    assert (events.impacts.times[0], events.impacts.normals[0], events.impacts.points[0]) == (0.5, (1, 0), (55, 0))
    world.teleport(bullet, (0, 0))
    assert list(world.step().ended) == [(bullet, fence)]
    world.set_swept(bullet, False)
    assert not world.is_swept(bullet)


def test_queries_take_every_form_of_filter():
    world = k.World()
    a, b, c = (world.insert(k.Collider(BALL, (25 + 20 * layer, 0), layer=layer)) for layer in range(3))
    assert world.ray((0, 0), (80, 0)) == k.Hit(time=0.25, normal=(1, 0), point=(20, 0), handle=a)
    assert [hit.handle for hit in world.ray_all((0, 0), (80, 0), b)] == [a, c]
    assert world.cast(BALL, (80, 0), {1, 2}).handle == b
    assert [hit.handle for hit in world.cast_all(BALL, (80, 0), k.Filter(exclude=[a, c]))] == [b]
    assert list(world.overlapping((0, 0, 99, 1), k.Filter({0, 1}, matching=lambda handle: handle != a))) == [b]
    assert (world.nearest((0, 0)), world.nearest((0, 0), 19)) == (k.Nearest(a, distance=20, point=(20, 0)), None)


def test_colliders_sleep_outside_the_awake_regions():
    world = k.World()
    world.insert_all(BALL, [(0, 0), (1, 0), (500, 0), (501, 0)])
    world.set_awake_regions([(0, 0, 50, 50)])
    assert len(world.pairs()) == 1
    world.set_awake_regions(None)
    world.shift_origin((500, 0))
    assert (len(world.pairs()), world.positions(world.handles())[2]) == (2, (0, 0))
    world.clear()
    assert len(world) == 0


@pytest.mark.parametrize("is_space", [False, True])
def test_members_keep_what_is_set(is_space):
    owner = k.Space(k.TileMap((16, 16))) if is_space else k.World()
    member = owner.insert((k.Solid if is_space else k.Collider)(BALL, (1, 2), rotation=1, one_way_towards=(1, 0)))
    assert (owner.rotation(member), owner.one_way(member)) == (k.Rotation(1), (1, 0))
    assert owner.mask(member) == (k.ALL_LAYERS if is_space else {0})
    for name, value in {"layer": 31, "mask": {1, 31}, "user": -(2**63), "one_way": None}.items():
        getattr(owner, f"set_{name}")(member, value)
        assert getattr(owner, name)(member) == value
    owner.set_rotation(member, k.Rotation.from_degrees(90))
    owner.set_shape(member, (5, 0))
    owner.set_enabled(member, False)
    assert (owner.local_shape(member), owner.shape(member)) == (k.Point((5, 0)), k.Point((1, 7)))
    assert not owner.is_enabled(member)
