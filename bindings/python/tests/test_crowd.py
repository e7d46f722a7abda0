import itertools
import math

import pytest

import kasuri as k


@pytest.fixture
def walls():
    walls = k.TileMap((16, 16))
    walls.fill((6, -3, 1, 7), k.Tile.WALL)
    return walls


def test_a_crowd_flows_around_a_wall_and_keeps_apart(walls):
    crowd, field, congestion = k.Crowd(), k.FlowField(900, radius=5), k.Congestion()
    crowd.spawn_all(k.Agent((0, 0), 5, speed=60), [(200, 8)] * 20)
    for frame in range(240):
        if frame % 15 == 0:
            congestion.measure(crowd)
        field.update(walls, [(0, 0)], congestion).steer(crowd)
        crowd.step(walls, 1 / 30)
    assert all(math.hypot(*position) < 60 for position in crowd.positions())
    assert min(math.dist(a, b) for a, b in itertools.combinations(crowd.positions(), 2)) > 7
    assert field.update(walls, [(0, 0)], congestion).distance((-80, 0)) > field.update(walls, [(0, 0)]).distance(
        (-80, 0)
    )


def test_an_agent_keeps_its_fields():
    crowd, agent = k.Crowd(), k.Agent((1, 2), 3, 4, 5, True, (6, 7), (8, 9), 10)
    first, second = crowd.spawn(k.Agent((0, 0), 1)), crowd.spawn(agent)
    assert crowd.get(second) == agent
    crowd.edit(first, **vars(agent))
    assert crowd.get(first) == agent
    with pytest.raises(k.InvalidError):
        crowd.edit(first, user=0, radius=-1)
    crowd.set_user(second, -1)
    assert (crowd.user(first), list(crowd.users()), list(crowd.radii())) == (10, [10, -1], [3, 3])
    assert (crowd.remove(first), crowd.remove(first), first in crowd) == (True, False, False)
    assert (list(crowd.ids()), crowd.index_of(second), crowd.positions(offset=(1, 1))[0]) == ([second], 0, (2, 3))
    crowd.clear()
    assert len(crowd) == 0


def test_agents_are_steered_and_knocked_back(walls):
    crowd = k.Crowd()
    a, b = crowd.spawn_all(k.Agent((0, 0), 1, speed=4), [(0, 0), (0, 30)])
    crowd.seek((0, 15))
    assert [crowd.get(agent).desired_velocity for agent in (a, b)] == [(0, 4), (0, -4)]
    crowd.steer([(2, 0), (9, 9)])
    crowd.set_desired_velocity(b, (-2, 0))
    for _ in range(20):
        crowd.step(walls, 0.125)
    assert list(crowd.velocities()) == [crowd.velocity(a), crowd.velocity(b)]
    assert [x for x, _ in crowd.velocities()] == pytest.approx([2, -2], abs=0.01)
    crowd.knockback_time = 0
    crowd.knock_back_all([a, a], [(100, 0), (100, 0)])
    crowd.step(walls, 0.125)
    crowd.shift_origin((5, 0))
    assert (crowd.position(a), crowd.knockback_time) == (pytest.approx((90, 0), abs=0.01), 0)


def test_solids_block_a_crowd_only_in_a_space_and_on_its_layers():
    space = k.Space(k.TileMap((16, 16)))
    space.insert(k.Solid((20, -50, 9, 100), layer=3))
    for among, mask, end in [(space, {3}, 15), (space, {4}, 40), (space.walls, {3}, 40)]:
        crowd = k.Crowd(layer=2, mask=mask)
        agent = crowd.spawn(k.Agent((0, 0), 5, desired_velocity=(40, 0)))
        for _ in range(16):
            crowd.step(among, 1 / 16)
        assert (crowd.position(agent)[0], crowd.layer, crowd.mask) == (pytest.approx(end, abs=1), 2, mask)


def test_shapes_part_a_crowd_and_walls_crush_it(walls):
    crowd = k.Crowd()
    walls.fill((20, 20, 9, 9), k.Tile.WALL)
    free, buried = crowd.spawn_all(k.Agent((0, 0), 5), [(3, 0), (392, 392)])
    crowd.step(walls, 0.1, parted_by=[k.Circle((0, 0), 6)])
    assert (crowd.position(free)[0] > 3, list(crowd.crushed())) == (True, [buried])
    crowd.set_blocked_by_walls(())
    crowd.step(walls, 0.1)
    assert len(crowd.crushed()) == 0


def test_queries_find_agents():
    crowd = k.Crowd()
    near, far = crowd.spawn_all(k.Agent((0, 0), 5), [(25, 0), (45, 0)], users=[0, 1])
    assert crowd.raycast((0, 0), (80, 0)) == k.AgentHit(time=0.25, normal=(1, 0), point=(20, 0), agent=near)
    assert crowd.shape_cast((0, 0), (80, 0), crowd.user).agent == far
    assert crowd.nearest((0, 0), counts=crowd.user) == k.NearestAgent(far, distance=40, position=(45, 0))
    assert list(crowd.overlapping((30, 0))) == [near]
    assert crowd.limit_motion(k.Circle((0, 0), 5), (40, 0)) == (15, 0)
    scanned = k.scan((30, 0), 10, crowd)
    assert (list(scanned.hits), list(scanned.grazes)) == ([near], [far])
    crowd.remove_all([near, near])
    assert list(crowd.ids()) == [far]
