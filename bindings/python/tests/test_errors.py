import copy
import inspect
import itertools
import math
import random
import threading

import pytest

import kasuri as k
from states import STATES

BALL = k.Circle((0, 0), 5)


def new_space():
    return k.Space(k.TileMap((16, 16)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: k.Circle((0, math.nan), 1), "finite"),
        (lambda: k.Circle((0, 0), -1), "radius"),
        (lambda: k.Circle((1e300, 0), 1), "finite"),
        (lambda: k.Aabb((1, 1), (0, 0)), "width"),
        (lambda: k.Obb((0, 0), (1, 1), math.inf), "angle"),
        (lambda: k.overlaps((0, 0, math.nan, 1), BALL), "NaN"),
        (lambda: k.Polygon([(0, 0), (1, 1), (1, 0), (0, 1)]), "cross"),
        (lambda: k.TileMap((0, 1)), "tile"),
        (lambda: k.TileMap((1, 1)).define(k.TileKind("ful")), "not one of"),
        (lambda: k.TileMap((1, 1)).fill((0, 0, 2**30, 2**30), 1), "cells"),
        (lambda: k.TileMap((1, 1)).fill((2**31 - 1, 0, 5, 5), 1), "32 bits"),
        (lambda: k.TileMap((1, 1)).set_chunk((0, 0), [1]), "256"),
        (lambda: k.TileMap((1, 1)).field_of_view((0, 0), 10**9), "radius"),
        (lambda: k.FlowField(math.inf).update(k.TileMap((1, 1)), [(math.nan, 0)]), "NaN"),
        (lambda: k.World().insert(k.Collider(BALL, layer=32)), "0 to 31"),
        (lambda: new_space().insert(k.Actor(k.Polygon([(0, 0), (9, 0), (1, 1), (0, 9)]))), "convex"),
        (lambda: k.scan(BALL, math.nan, []), "NaN"),
        (lambda: k.scan(BALL, 0, k.Bullets([(0, 0)])), "either"),
        (lambda: k.scan(BALL, 0, k.Bullets([(0, 0)], 1, previous=[])), "length"),
        (lambda: k.scan(BALL, 0, k.Bullets([(0, 0)], 1, owners=[1, 2])), "length"),
        (lambda: k.scan(BALL, 0, k.Bullets(k.Columns([0], []), 1)), "length"),
        (lambda: k.Pool().spawn_ring(k.Bullet(), 10**12), "bullets"),
        (lambda: k.Pool().spawn(k.Bullet(kind=1)), "kind"),
        (lambda: k.Pool().advance(math.nan), "NaN"),
        (lambda: k.Pool().remove_all(itertools.repeat(1)), "rows"),
        (lambda: k.Crowd().steer([(0, 0)]), "length"),
        (lambda: k.Rooms().generate(1, (10**6, 10**6)), "cells"),
        (lambda: k.Loader(walls="nonsense").load_bytes("#"), "nonsense"),
        (lambda: k.Key(b"short"), "32 bytes"),
    ],
)
def test_an_invalid_value_is_named(call, message):
    with pytest.raises(k.InvalidError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: k.Circle((1, 2, 3), 1), "two numbers .* got 3"),
        (lambda: k.FlowField(1, costs=[1]), "Mapping"),
        (lambda: k.overlaps(BALL, None), "a shape"),
        (lambda: k.TileMap((1, 1))[0.5, 0], "integer"),
        (lambda: k.World().insert(k.Collider(BALL, mask=0b101)), "a set of layers"),
        (lambda: new_space().insert(BALL), "an Actor"),
        (lambda: new_space().visibility_polygon(k.Point((0, 0))), "a Circle or a Sector"),
        (lambda: k.Pool().spawn(k.Bullet(turn_rate="fast")), "turn_rate"),
        (lambda: k.Crowd().step(k.World(), 1), "a TileMap or a Space"),
        (lambda: k.scan(BALL, 0, 5), "a Pool"),
        (lambda: k.Pool().restore(k.Crowd()), "Pool"),
    ],
)
def test_a_wrong_type_is_named(call, message):
    with pytest.raises(TypeError, match=message):
        call()


@pytest.mark.parametrize(
    ("make", "insert", "member"),
    [
        (k.World, "insert", BALL),
        (new_space, "insert", k.Actor(BALL)),
        (k.Pool, "spawn", k.Bullet()),
        (k.Crowd, "spawn", k.Agent((0, 0), 1)),
    ],
)
def test_every_method_that_needs_a_member_refuses_a_stale_id(make, insert, member):
    owner = make()
    stale = getattr(owner, insert)(member)
    owner.remove(stale)
    live = getattr(owner, insert)(member)
    values = {"shape": BALL, "layer": 1, "mask": {1}, "layers": {1}, "user": 1, "rotation": 1, "platformer": None}
    values |= dict.fromkeys(["handle", "actor", "solid", "sensor", "parent", "id", "a", "b"], stale)
    values |= dict.fromkeys(["enabled", "swept", "pushes"], True)
    values |= dict.fromkeys(["handles", "actors", "ids"], (live, stale))
    values |= dict.fromkeys(["positions", "motions", "velocities", "offsets"], ((1, 1), (1, 1)))
    checked = 0
    for name, method in inspect.getmembers(owner, callable):
        if name.startswith(("_", "remove", "line_of_sight")):
            continue
        names = [it.name for it in inspect.signature(method).parameters.values() if it.default is it.empty]
        if names and values.get(names[0]) in (stale, (live, stale)) and names[0] not in ("layer", "user"):
            arguments = [values.get(it, (1, 1)) for it in names if it != "changes"]
            with pytest.raises(k.StaleError):
                method(*([stale, k.Sensor(BALL)] if name == "attach" else arguments))
            checked += 1
    assert checked >= 4


def test_a_batch_that_fails_changes_nothing():
    pool, crowd, world, space = k.Pool(), k.Crowd(), k.World(), new_space()
    adders = [(pool.spawn_all, k.Bullet()), (crowd.spawn_all, k.Agent((0, 0), 1))]
    for add, member in [*adders, (world.insert_all, BALL), (space.insert_all, k.Actor(BALL))]:
        with pytest.raises(k.InvalidError, match="row 1"):
            add(member, [(0, 0), (math.nan, 0)])
        assert len(add.__self__) == 0
    ids = pool.spawn_all(k.Bullet(), [(0, 0), (0, 0)])
    with pytest.raises(k.InvalidError, match="row 1"):
        pool.set_velocities(ids, [(1, 1), (math.inf, 0)])
    assert list(pool.velocities()) == [(0, 0), (0, 0)]


def test_a_heap_of_colliders_raises_before_the_memory_runs_out():
    world, space = k.World(), new_space()
    world.insert_all(BALL, [(0, 0)] * 30_000)
    space.insert_all(k.Sensor(BALL), [(0, 0)] * 30_000)
    for search in (world.pairs, space.step):
        with pytest.raises(k.InvalidError, match="pairs"):
            search()


def test_a_heap_that_cannot_pair_with_itself_is_fine():
    world = k.World()
    world.insert_all(k.Collider(BALL, layer=1), [(0, 0)] * 20_000)
    world.insert(BALL)
    assert len(world.pairs()) == 20_000


def test_a_few_huge_colliders_are_no_heap():
    world = k.World()
    for row in range(20_000):
        is_huge = row % 997 == 0 and row < 7000
        world.insert(k.Collider((0, 0, 10**6, 9) if is_huge else BALL, (0 if is_huge else 20 * row, 0)))
    assert len(world.pairs()) == 8 * 19_992 + 28


def test_a_callback_may_read_but_not_change_its_object():
    space = new_space()
    hero = space.insert(k.Actor(BALL))
    with pytest.raises(k.BusyError, match="Space"):
        space.overlapping(BALL, k.QueryFilter(matching=space.remove))
    with pytest.raises(ZeroDivisionError):
        space.overlapping(BALL, k.QueryFilter(matching=lambda _: 1 / 0))
    assert space.overlapping(BALL, k.QueryFilter(matching=space.is_enabled)) == [hero]
    assert space.remove(hero)


def test_a_long_call_lets_other_threads_run_but_not_into_its_object():
    crowd, walls, done = k.Crowd(), k.TileMap((16, 16)), threading.Event()
    crowd.spawn_all(k.Agent((0, 0), 1), itertools.product(range(0, 300, 3), repeat=2))

    def step():
        while not done.is_set():
            crowd.step(walls, 0.01)

    def read():
        while thread.is_alive():
            assert len(crowd) == 10_000

    thread = threading.Thread(target=step)
    thread.start()
    timeout = threading.Timer(60, done.set)
    timeout.start()
    try:
        # Only a step that has released the GIL can be met halfway.
        with pytest.raises(k.BusyError, match="Crowd"):
            read()
    finally:
        done.set()
        timeout.cancel()
        thread.join()


@pytest.mark.parametrize("name", STATES)
def test_wild_arguments_raise_ordinary_exceptions(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    numbers = [0, 1, -1, 2**32 + 1, 2**63, 0.5, 1e9, 1e-40, 3e38, math.nan, -math.inf]
    vectors = [(0, 0), (9e8, -9e8), (2**31 - 1, -(2**31)), (math.nan, 1)]
    values = [*numbers, *vectors, vectors[:2], vectors, numbers, [1], [], {1}, None, "", b"x", BALL, (-9, -9, 99, 99)]
    values += [k.Bullet(), k.Actor(BALL), k.Bullets(vectors, math.inf), k.TileMap((16, 16)), k.Pool()]
    rng, original, refused = random.Random(3), STATES[name].build(), 0
    for method_name in dir(original):
        if method_name.startswith("_") or not callable(getattr(original, method_name)):
            continue
        state = copy.copy(original)
        method = getattr(state, method_name)
        for _ in range(300):
            try:
                method(*rng.choices(values, k=rng.randint(0, len(inspect.signature(method).parameters))))
            except (k.Error, TypeError, OverflowError, IndexError, OSError):
                refused += 1
    assert refused > 0


def test_an_id_of_another_kind_or_cut_to_32_bits_finds_nothing():
    world, pool = k.World(), k.Pool()
    handle, bullet = world.insert(k.Circle((0, 0), 1)), pool.spawn(k.Bullet())
    assert handle not in pool
    assert bullet not in world
    assert handle % 2**32 not in world
    for ids in ([handle], [True], [bullet % 2**32]):
        with pytest.raises(k.InvalidError, match="no id of this kind"):
            pool.remove_all(ids)
    assert len(pool) == 1
    assert k.scan((0, 0), 9, pool)
    assert not k.scan((5, 0), 9, pool)
