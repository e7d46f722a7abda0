import ctypes
import gc
import io
import struct
from array import array

import pytest

import kasuri as k

POINTS = [(1, 2), (3, 4), (5, 6)]
FLAT = [1, 2, 3, 4, 5, 6]


def read_back(points):
    return list(k.Beam(points, 1).points)


@pytest.mark.parametrize(
    "points",
    [
        POINTS,
        iter(POINTS),
        k.Columns(array("f", [1, 3, 5]), memoryview(array("d", FLAT))[1::2]),
        k.Columns(range(1, 6, 2), bytes([2, 4, 6])),
        memoryview(struct.pack("6f", *FLAT)).cast("f", (3, 2)),
        (ctypes.c_double * 2 * 3)(*POINTS),
        k.Beam(POINTS, 1).points,
    ],
)
def test_points_need_no_numpy(points):
    assert read_back(points) == POINTS


@pytest.mark.parametrize(
    "dtype", ["f2", "f4", "f8", ">f4", ">f8", "g", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "O"]
)
def test_numpy_arrays_have_any_type_and_layout(np, dtype):
    plain = np.array(POINTS, dtype)
    wide = np.zeros((6, 5), dtype)
    wide[::2, 1::3] = plain
    for points in [plain, np.asfortranarray(plain), wide[::2, 1::3], plain[::-1, ::-1].copy()[::-1, ::-1]]:
        assert read_back(points) == POINTS
    assert read_back(np.broadcast_to(plain[0], (2, 2))) == [(1, 2), (1, 2)]
    assert read_back(plain[:0]) == []


def test_the_fields_of_packed_records_are_arrays(np):
    shots = np.zeros(3, [("alive", "?"), ("position", "f4", 2), ("radius", "f8"), ("id", "i2")])
    shots["alive"], shots["position"], shots["radius"], shots["id"] = [1, 0, 1], POINTS, [9, 9, 1], [-3, -2, -1]
    bullets = k.Bullets(shots["position"], shots["radius"], alive=shots["alive"], owners=shots["id"])
    scanned = k.scan(np.zeros(2), np.float32(9), bullets)
    assert (list(scanned.hits), list(scanned.grazes)) == ([-3], [-1])


def test_arguments_may_alias(np):
    both = np.array(POINTS, "f4")
    assert list(k.scan((3, 4), 0, k.Bullets(both, both[:, 0], previous=both)).hits) == [1, 2]


def test_an_array_may_be_resized_while_a_call_converts_the_next_argument():
    x = array("f", [0, 50])

    def radii():
        x.extend([0] * 100_000)
        yield from [1, 1]

    assert list(k.scan((0, 0), 0, k.Bullets(k.Columns(x, [0, 0]), radii())).hits) == [0]


def test_wrong_arrays_are_refused(np):
    world = k.World()
    for shape in [(6,), (2, 3), (1, 3, 2)]:
        with pytest.raises(k.InvalidError, match=r"shape \[n, 2\]"):
            read_back(np.zeros(shape))
    with pytest.raises(k.InvalidError, match=r"shape \[n\]"):
        k.Beam(POINTS, np.ones((3, 1)))
    with pytest.raises(k.InvalidError, match="length"):
        k.Beam(POINTS, np.ones(1))
    with pytest.raises(TypeError, match="integers"):
        world.positions(np.ones(3))
    with pytest.raises(TypeError):
        read_back(np.array([["a", "b"]]))
    with pytest.raises(k.InvalidError, match="16777216"):
        read_back(np.broadcast_to(np.zeros(2), (10**15, 2)))


def test_results_are_sequences():
    points = k.Beam(POINTS, 1).points
    assert (len(points), points[0], points[-1], points.tolist()) == (3, (1, 2), (5, 6), POINTS)
    assert (list(reversed(points)), (3, 4) in points) == (POINTS[::-1], True)
    assert repr(points) == "PointArray([(1.0, 2.0), (3.0, 4.0), (5.0, 6.0)])"
    assert repr(k.scan((0, 0), 0, [(0, 0)] * 25).hits).endswith("19] and 5 more)")
    assert not k.Pool().ids()
    for index in (3, -4):
        with pytest.raises(IndexError):
            points[index]


def test_a_view_outlives_its_array_and_the_state():
    pool = k.Pool()
    pool.spawn_all(k.Bullet(velocity=(1, 1)), POINTS)
    view = memoryview(pool.positions())
    pool.advance()
    pool.spawn_ring(k.Bullet(), 10_000)
    del pool
    gc.collect()
    assert (view.tolist(), view.format, view.readonly) == ([[1, 2], [3, 4], [5, 6]], "f", True)


def test_results_are_read_only_buffers():
    points, file = k.Beam(POINTS, 1).points, io.BytesIO()
    file.write(points)
    assert file.getvalue() == bytes(points) == struct.pack("6f", *FLAT)
    with pytest.raises(TypeError):
        file.readinto(points)


def test_numpy_reads_results_without_a_copy(np):
    world = k.World()
    assert np.asarray(world.pairs()).shape == (0, 2)
    handles = world.insert_all(k.Circle((0, 0), 2), POINTS)
    pairs, cells = world.pairs(), k.TileMap((1, 1)).field_of_view((0, 0), 0)
    assert np.shares_memory(np.asarray(pairs), np.asarray(pairs))
    for result, dtype, shape in [(pairs, "i8", (2, 2)), (handles, "i8", (3,)), (cells, "i4", (1, 2))]:
        viewed = np.asarray(result)
        assert (viewed.dtype, viewed.shape, viewed.flags.writeable) == (dtype, shape, False)
    assert list(world.positions(np.asarray(pairs)[:, 1])) == POINTS[1:]
    alive = np.ones(3, bool)
    alive[k.scan((3, 4), 0, k.Bullets(POINTS, 1)).hits] = False
    alive[k.scan((99, 99), 0, k.Bullets(POINTS, 1)).hits] = False
    assert alive.tolist() == [True, False, True]
