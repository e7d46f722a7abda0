import copy

import pytest

import kasuri as k

BALL = k.Circle((0, 0), 6)
BOX = k.Aabb((-4, -4), (4, 4))


@pytest.fixture
def space():
    space = k.Space(k.TileMap((16, 16)))
    space.walls[4, 0] = k.Tile.WALL
    return space


def test_a_dash_meets_a_coin_and_stops_at_a_wall(space):
    hero = space.insert(k.Actor(BALL, (8, 8), user=-7))
    coin = space.insert(k.Sensor(BALL, (30, 8), user=2))
    moved, wall = space.move_and_slide(hero, (100, 0)), k.Wall(tile=1, cell=(4, 0), id=None)
    assert (moved.position, moved.left, moved.onward, moved.push) == ((58, 8), (50, 0), (0, 0), (0, 0))
    assert moved.touches == [k.Touch(time=0.5, normal=(1, 0), point=(64, 8), obstacle=wall)]
    assert (moved.touches[0].wall, moved.touches[0].handle, moved.is_stuck) == (wall, None, False)
    events, pair = space.step(), k.BodyPair(a=hero, b=coin, user_a=-7, user_b=2)
    assert events.began == events.pairs == [pair]
    assert events.wall_began == events.wall_pairs == [k.WallPair(body=hero, user=-7, wall=wall)]
    assert (pair.other(hero), pair.other(coin), pair.other(0)) == ((coin, 2), (hero, -7), None)
    assert (pair.between(-7, 2), pair.between(2, -7), pair.between(2, 2)) == ((hero, coin), (coin, hero), None)
    space.teleport(hero, (0, 99))
    events = space.step()
    assert (events.ended, len(events.wall_ended), events.began) == ([pair], 1, [])


def test_a_space_adopts_its_walls():
    walls = k.TileMap((16, 16))
    space = k.Space(walls)
    walls[1, 0] = k.Tile.WALL
    assert space.raycast((0, 8), (99, 0)).point == (16, 8)
    with pytest.raises(k.InvalidError, match="belong to a space"):
        k.Space(walls)
    other = k.Space(copy.copy(walls))
    other.walls[1, 0] = k.Tile.EMPTY
    assert space.walls[1, 0] == k.Tile.WALL


def test_a_platformer_climbs_a_slope_and_drops_through_a_ledge():
    walls = k.TileMap((16, 16))
    slope, ledge = walls.define(k.TileKind("half max-x max-y")), walls.define(k.TileKind("one-way min-y"))
    walls.set_rows([[0, 0, slope, 1, ledge], [1, 1, 1, 1, 1]], (0, 1))
    space, settings = k.Space(walls), k.Platformer((0, -1), 1, 2, 3, 4)
    hero = space.insert(k.Actor(BOX, (8, 28), platformer=settings))
    assert space.platformer(hero) == settings
    for _ in range(32):
        moved = space.move_and_slide(hero, (2, 1))
    assert moved.position == pytest.approx((72, 12), abs=0.01)
    assert (moved.is_on_floor, moved.is_on_wall, moved.is_on_ceiling) == (True, False, False)
    assert (moved.floor.wall.tile, moved.wall, moved.ceiling) == (ledge, None, None)
    assert (space.is_on_floor(hero), space.floor_normal(hero), space.floor_body(hero)) == (True, (0, -1), None)
    assert space.drop_through(hero)
    assert space.move_and_slide(hero, (0, 99)).position[1] == 28
    assert space.test_move(hero, (-9, 0)).wall.surface_normal == (1, 0)
    assert not space.has_room_for(hero, k.Aabb((-20, -4), (4, 4)))
    space.set_platformer(hero, None)
    assert space.platformer(hero) is None


def test_a_lift_carries_its_rider(space):
    lift = space.insert(k.Solid((-20, 0, 40, 4), one_way_towards=(0, 1)))
    hero = space.insert(k.Actor(BALL, (0, -7), platformer=k.Platformer()))
    space.move_and_slide(hero, (0, 2))
    assert space.move_solid_to(lift, (-30, 50)) == k.SolidMovement(position=(-30, 50), left=(0, 0), crushed=None)
    moved = space.move_and_slide(hero, (0, 0.1))
    assert (moved.position, moved.floor_velocity, space.floor_velocity(hero)) == ((-30, 44), (-30, 50), (-30, 50))
    assert (space.floor_body(hero), space.one_way(lift), space.one_way(hero)) == (lift, (0, 1), None)


def test_a_piston_crushes_a_body_against_a_wall(space):
    hero = space.insert(k.Actor(BALL, (20, 8), user=5))
    piston = space.insert(k.Solid((-1, 0, 1, 16)))
    crush = space.move_solid(piston, (99, 0)).crushed
    assert crush == k.Crush(body=hero, user=5, solid=piston, against=k.Wall(1, (4, 0), None))
    assert space.step().crushed == [crush]


@pytest.mark.parametrize(
    ("settings", "other", "end"),
    [
        ({}, k.Pushable, 50),
        ({"pushes": False}, k.Pushable, 20),
        ({}, k.Actor, 58),
        ({"blocked_by_actors": {0}}, k.Actor, 20),
        ({"mask": {1}}, k.Solid, 58),
        ({"response": "bounce"}, k.Solid, -28),
    ],
)
def test_settings_decide_what_blocks_an_actor(space, settings, other, end):
    hero = space.insert(k.Actor(BALL, (8, 8), **settings))
    space.insert(other(BOX, (30, 8)))
    assert space.move_and_slide(hero, (60, 0)).position == (pytest.approx(end), 8)


def test_what_blocks_an_actor_can_change(space):
    hero, _, _ = (space.insert(kind(BOX, (x, 8))) for kind, x in [(k.Actor, 0), (k.Actor, 20), (k.Pushable, 40)])
    space.set_blocked_by_actors(hero, k.ALL_LAYERS)
    assert space.move_and_slide(hero, (99, 0)).position == (12, 8)
    space.set_blocked_by_actors(hero, ())
    space.set_pushes(hero, False)
    assert space.move_and_slide(hero, (99, 0)).position == (32, 8)
    space.set_mask(hero, ())
    space.set_blocked_by_walls(hero, ())
    assert space.move_and_slide(hero, (99, 0)).position == (131, 8)


def test_an_attached_sensor_follows_its_parent(space):
    hero = space.insert(k.Actor(BALL))
    sword = space.attach(hero, k.Sensor(k.Sector((0, 0), 24, 0, 2), enabled=False))
    ogre = space.insert(k.Actor(BALL, (0, 25)))
    space.set_offset(sword, (1, 0), k.Rotation.towards((0, 1)))
    assert space.step().began == []
    space.set_enabled(sword, True)
    assert [(pair.a, pair.b) for pair in space.step().began] == [(ogre, sword)]
    assert (space.parent(sword), space.parent(hero), space.role(sword)) == (hero, None, "sensor")
    assert space.offset(sword) == ((1, 0), space.rotation(sword))
    assert space.remove(hero)
    assert (sword in space, space.remove(sword), list(space.handles())) == (False, False, [ogre])


def test_a_moved_sensor_meets_what_it_passes(space):
    space.insert(k.Actor(BALL, (30, 8)))
    space.move_sensor(space.insert(k.Sensor(BALL, (0, 8))), (200, 0))
    assert len(space.step().began) == 1


def test_many_actors_move_in_one_call(space):
    actors = space.insert_all(k.Actor(BALL), [(8, 8), (8, 40)], users=[3, 4])
    moved = space.move_and_slide_all(actors, ((100, 0) for handle in actors if handle in space))
    assert list(moved.positions) == list(space.positions(actors)) == [(58, 8), (108, 40)]
    assert (list(moved.left), list(moved.onward)) == ([(50, 0), (0, 0)], [(0, 0), (100, 0)])
    assert (list(moved.is_on_floor), list(space.users(actors))) == ([0, 0], [3, 4])


def test_filters_choose_what_a_query_finds(space):
    hero = space.insert(k.Actor(BALL, (8, 8)))
    coin = space.insert(k.Sensor(BALL, (22, 8)))
    bat = space.insert(k.Actor(BALL, (36, 8), layer=1))
    door = space.insert(k.Solid(BOX, (50, 8)))
    wall = k.Wall(1, (4, 0), None)
    for chosen, expected in [
        (k.ALL_LAYERS, hero),
        (hero, bat),
        ({1}, bat),
        ((), wall),
        (k.QueryFilter(exclude=hero, sensors=True), coin),
        (k.QueryFilter(actors=False), door),
        (k.QueryFilter(actors=False, solids=False), wall),
        (k.QueryFilter(matching=lambda handle: space.layer(handle) == 1), bat),
    ]:
        assert space.raycast((-9, 8), (200, 0), chosen).obstacle == expected
    assert space.raycast((-9, 8), (200, 0), k.QueryFilter({2}, walls=())) is None


def test_queries_find_walls_and_bodies(space):
    door, wall = space.insert(k.Solid(BOX, (40, 8))), k.Wall(1, (4, 0), None)
    assert space.shape_cast(BALL.placed((0, 8)), (60, 0)).time == 0.5
    assert (space.line_of_sight((0, 8), (50, 8)), space.line_of_sight((0, 8), (50, 8), door)) == (False, True)
    assert space.overlapping((0, 0, 99, 9)) == [wall, door]
    assert (space.is_free(BALL.placed((30, 8))), space.is_free(BALL.placed((31, 8)))) == (True, False)
    assert space.nearest((30, 8)) == k.NearestObstacle(obstacle=door, distance=6, point=(36, 8))
    assert space.nearest_free_position(BALL, (66, 8), 99) == (58, 8)
    assert max(x for x, _ in space.visibility_polygon(k.Sector((20, 8), 90, 0, 0.1))) == 36
    assert len(space.edges((0, -9, 99, 99))) == 16
    assert {(line.role, line.obstacle) for line in space.outlines((0, -9, 99, 99))} == {("wall", wall), ("solid", door)}


def test_bullets_hit_bodies_and_stop_at_walls(space):
    bat, pool = space.insert(k.Actor(BALL, (40, 8))), k.Pool()
    arrow = pool.spawn(k.Bullet((3, 8), 1, (120, 0)))
    pool.advance()
    hits = space.scan(pool)
    assert (list(hits.bullets), list(hits.handles), list(hits.tiles), hits.times[0]) == ([arrow], [bat], [-1], 0.25)
    stopped = space.stop_bullets(pool)
    assert (list(stopped.handles), list(stopped.tiles), list(stopped.points)) == ([0], [1], [(64, 8)])
    assert (stopped.normals[0], pool.get(arrow).position) == ((1, 0), (63, 8))
    assert list(space.scan([None, (0, 0), (40, 8)]).bullets) == [2]
    space.remove_all([*stopped.handles, *hits.handles])
    assert len(space) == 0


def test_far_bodies_sleep_and_the_origin_shifts(space):
    near, far = space.insert_all(k.Sensor(BALL), [(0, 0), (5000, 0)])
    active = k.ActiveChunks(100, 10)
    active.update(space, [(0, 0)])
    assert (space.is_asleep(near), space.is_asleep(far)) == (False, True)
    assert space.shift_origin((5000, 0)) == (4864, 0)
    assert space.position(far) == (136, 0)
