import math

import pytest

import kasuri as k


@pytest.fixture
def walls():
    walls = k.TileMap((16, 16))
    walls[2, 0] = k.Tile.WALL
    return walls


def test_cells_are_set_one_by_one_or_in_blocks(walls):
    walls.fill((-1, 1, 2, 1), k.Tile.WALL)
    walls.set_rows([[1, 0], b"\0\1"], (1, 1))
    assert list(walls.cells((-1, 0, 4, 3))) == [0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1]
    assert (walls.tile_size, walls.cell_at((-1, 17)), walls.center_of((-1, 1))) == ((16, 16), (-1, 1), (-8, 24))
    assert walls.cell_shapes((2, 0)) == [walls.cell_bounds((2, 0))] == [k.Aabb((32, 0), (48, 16))]
    with pytest.raises(k.InvalidError, match="9"):
        walls.set_rows([[1, 9]])
    assert walls[0, 0] == k.Tile.EMPTY


def test_rows_may_be_a_2d_array(walls, np):
    walls.set_rows(np.eye(3, dtype=np.uint8))
    assert (np.asarray(walls.cells((0, 0, 3, 3))).reshape(3, 3) == np.eye(3)).all()


def test_chunks_move_between_maps(walls):
    other = k.TileMap((16, 16))
    other.absent = k.Tile.WALL
    other.set_chunk((1, -1), walls.remove_chunk((0, 0)))
    assert (list(other.chunks()), list(walls.chunks()), walls.chunk((0, 0))) == ([(1, -1)], [], None)
    assert (other.absent, other[99, 99], other[17, -16], other.chunk((1, -1))[2]) == (1, 1, 0, 1)


def test_queries_find_the_walls_of_their_layers(walls):
    pit = walls.define(k.TileKind("full", blocks=k.ALL_LAYERS - {5}))
    walls[1, 0] = pit
    assert 5 not in walls.blocks(pit)
    assert walls.ray((0, 8), (64, 0)) == k.Touch(0.25, (1, 0), (16, 8), k.Wall(pit, (1, 0), None))
    assert walls.cast(k.Circle((0, 8), 4), (56, 0), {5}).time == 0.5
    assert (walls.line_of_sight((0, 8), (30, 8)), walls.line_of_sight((0, 8), (30, 8), {5})) == (False, True)
    assert [wall.cell for wall in walls.overlapping((0, 1, 99, 1))] == [(1, 0), (2, 0)]
    hits = walls.scan(k.Bullets([(0, 8), (20, 8), (40, 8)], 1), {5})
    assert (list(hits.bullets), list(hits.tiles)) == ([2], [1])


def test_a_kind_has_shapes_and_may_be_one_way(walls):
    walls[0, 2] = walls.define(k.TileKind([(0, 4, 16, 4)], one_way_towards=(0, 1)))
    assert (walls.ray((8, 0), (0, 99)).point, walls.ray((8, 99), (0, -99))) == ((8, 36), None)


def test_free_standing_walls_come_and_go(walls):
    pillar = walls.add_wall(k.Circle((10, 8), 2))
    assert walls.ray((0, 8), (99, 0)).wall == k.Wall(k.Tile.WALL, None, pillar)
    assert (list(walls.walls()), walls.wall(pillar)) == ([pillar], (k.Circle((10, 8), 2), 1))
    assert (walls.remove_wall(pillar), walls.remove_wall(pillar), walls.wall(pillar)) == (True, False, None)


def test_chunks_wake_and_sleep_around_the_players(walls):
    active = k.ActiveChunks(10, 0)
    active.update(walls, [(128, 128)])
    active.update(walls, [(384, 128)])
    assert (list(active.woke), list(active.slept), list(active.awake)) == ([(1, 0)], [(0, 0)], [(1, 0)])
    assert (active.is_awake((1, 0)), active.is_awake((0, 0))) == (True, False)


def test_a_wall_hides_what_is_behind_it(walls):
    view = walls.field_of_view((0, 0), 5)
    cells = [(x, y) for y in range(-6, 7) for x in range(-6, 7)]
    assert [cell for cell in cells if cell in view] == list(view)
    assert [cell in view for cell in [(2, 0), (3, 0), (-5, 0), (-6, 0)]] == [True, False, True, False]
    assert max(x for x, _ in walls.visibility_polygon(k.Sector((8, 8), 90, 0, 0.1))) == 32
    assert set(walls.edges((0, -9, 99, 99))) == {(32, 0), (48, 0), (48, 16), (32, 16)}


def test_a_flow_goes_around_walls_and_mud(walls):
    mud = walls.define(k.TileKind("floor"))
    walls[2, -1] = mud
    flow = k.FlowField(500, radius=6, diagonals=False, costs={mud: 5}).update(walls, [(72, 8)])
    assert (40, 24) in flow.path((8, 8))
    assert (flow.distance((8, 8)), flow.distance((900, 0)), len(flow.path((900, 0)))) == (96, None, 0)
    assert list(flow.distances([(8, 8), (900, 0)])) == [96, math.inf]
    assert list(flow.directions([(104, 8), (900, 0)])) == [flow.direction((104, 8)), (0, 0)] == [(-1, 0), (0, 0)]


def test_a_flow_stays_right_when_its_field_and_its_walls_change(walls):
    field = k.FlowField(500, diagonals=False)
    east, west = field.update(walls, [(72, 8)]), field.update(walls, [(-8, 8)])
    assert (east.distance((8, 8)), west.distance((8, 8))) == (96, 16)
    walls[2, 0] = k.Tile.EMPTY
    assert east.distance((8, 8)) == 64
