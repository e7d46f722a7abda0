import dataclasses
import gc
import json
import pickle
import weakref

import pytest

import kasuri as k


@pytest.fixture
def samples(top):
    return top / "samples"


def test_a_dungeon_file_fills_a_space(samples):
    dungeon = k.Dungeon.load(samples / "crypt.xml")
    space = dungeon.to_space()
    hero = space.insert(k.Actor(k.Circle((0, 0), 6), dungeon.find_object("start").position))
    assert space.move_and_slide(hero, (-100, 0)).position[0] == 22
    assert [it.class_ for it in dungeon.objects()].count("skeleton") == 2
    assert dungeon.to_tile_map()[6, 13] == dungeon[6, 13] == dungeon.find_tile("water")
    assert dungeon.get_object(space.user(space.handles()[0])).name == "ambush"
    assert (dungeon.warnings, dungeon.check(), dungeon.is_isometric) == ([], [], False)


def test_a_dungeon_keeps_its_parts_in_each_format(tmp_path):
    dungeon = k.Dungeon((0, 0, 3, 2), (8, 8))
    ramp = k.TileDef("/", (k.Circle((4, 4), 2),), "ramp", frozenset({1}), "min-y", {"sound": "wood"})
    chest = k.MapObject("wall", (k.Aabb((0, 0), (4, 2)),), "chest", "loot", "7", "props", 3, {"gold": "9"})
    room = k.Room((1, 0, 2, 2), "hall", {"dark": "yes"})
    dungeon[1, 0], dungeon[2, 0] = k.Tile.CORRIDOR, dungeon.define(ramp)
    dungeon.add_object(chest)
    dungeon.add_room(room)
    dungeon.properties, dungeon.outside = {"music": "calm"}, k.Tile.EMPTY
    dungeon.save(tmp_path / "saved.xml")
    for loaded in [
        k.Dungeon.load(tmp_path / "saved.xml"),
        *map(k.Dungeon.from_bytes, [dungeon.to_xml(), dungeon.to_tmx()]),
    ]:
        assert loaded == dungeon
        assert (loaded.tiles()[3], loaded.objects(), loaded.rooms()) == (ramp, [chest], [room])
        assert (loaded.properties, loaded.outside, loaded.tiles()[1].form) == ({"music": "calm"}, 0, "full")
    assert (dungeon.to_symbols(), dungeon.to_rows()) == ("#+/\n###\n", "#+#\n###\n")
    assert (list(dungeon.cells()), list(dungeon.cells((2, 0, 2, 1)))) == ([1, 2, 3, 1, 1, 1], [3, 0])
    assert (dungeon.area, dungeon.tile_size, room.center, chest.position) == ((0, 0, 3, 2), (8, 8), (2, 1), (2, 1))
    assert (dungeon.cell_at((9, 0)), dungeon.center_of((1, 0))) == ((1, 0), (12, 4))
    assert dungeon.bounds_of(room.area) == k.Aabb((8, 0), (24, 16))
    with pytest.raises(TypeError):
        dungeon.properties["music"] = "lost"


def test_replacing_an_object_keeps_its_unknown_xml():
    dungeon = k.Dungeon.from_bytes("#.#")
    dungeon.add_object(k.MapObject("spawn", [k.Point((24, 8))], "start"))
    dungeon = k.Dungeon.from_bytes(dungeon.to_xml().replace('name="start"', 'name="start" mood="grim"'))
    dungeon.set_object(0, dataclasses.replace(dungeon.get_object(0), name="door"))
    assert (dungeon.find_object("door").role, 'mood="grim"' in dungeon.to_xml()) == ("spawn", True)
    dungeon.remove_object(0)
    with pytest.raises(IndexError):
        dungeon.remove_object(0)


def test_a_check_finds_closed_rooms_and_buried_objects():
    dungeon = k.Dungeon.from_bytes("#..#.#")
    dungeon.add_object(k.MapObject("spawn", [k.Point((8, 8))], "ghost"))
    problems = dungeon.check()
    assert [(it.cell, it.object) for it in problems] == [((4, 0), None), (None, 0)]
    assert "ghost" in str(problems[1])


@pytest.mark.parametrize(
    ("generator", "changes"),
    [
        (k.Rooms(), {"room_size": (5, 6), "corridor_width": 2, "loops": 1, "tile_size": (8, 8)}),
        (k.Caves(), {"openness": 0.2, "corridor_width": 5, "tile_size": (8, 8)}),
    ],
)
def test_a_seed_and_the_settings_decide_a_generated_map(generator, changes):
    dungeon = generator.generate(42, (80, 50))
    assert (dungeon.check(), dungeon.area, dungeon.find_object("exit").role) == ([], (0, 0, 80, 50), "spawn")
    assert generator.generate(42, (80, 50)) == dungeon != generator.generate(43, (80, 50))
    for name, value in changes.items():
        assert dataclasses.replace(generator, **{name: value}).generate(42, (80, 50)) != dungeon


def test_an_endless_dungeon_gives_chunks():
    endless, edits = k.Rooms().endless(42), k.Dungeon(None, (16, 16))
    chunk = (endless.start[0] // 16, endless.start[1] // 16)
    edits.set_chunk(chunk, endless.chunk(chunk))
    assert (edits.is_chunked, list(edits.chunks()), edits.chunk(chunk)) == (True, [chunk], endless.chunk(chunk))
    assert edits[endless.start] == k.Tile.EMPTY
    assert endless.start in [k.Room(area).center for area in endless.rooms(chunk)]
    assert (edits.remove_chunk(chunk), edits.chunk(chunk)) == (True, None)


def test_a_sealed_map_needs_its_key(samples, tmp_path):
    key, other = k.Key.load(samples / "crypt.key"), k.Key.generate()
    dungeon = k.Loader(key=key).load(samples / "crypt.kseal")
    assert dungeon == k.Dungeon.load(samples / "crypt.xml")
    dungeon.save_sealed(tmp_path / "map.kseal", other)
    for wrong, kind in [(None, "needs_key"), (key, "wrong_key")]:
        with pytest.raises(k.MapError) as raised:
            k.Loader(key=wrong).load(tmp_path / "map.kseal")
        assert raised.value.kind == kind
    assert other.unseal(other.seal(b"secret")) == b"secret"
    assert k.Key(bytes(key)) == k.Key(bytes(key).hex()) == key
    assert bytes(key).hex() not in repr(key)
    other.save_new(tmp_path / "new.key")
    with pytest.raises(FileExistsError):
        key.save_new(tmp_path / "new.key")


def test_rules_choose_the_walls_of_a_tiled_map(samples):
    def wall_cells(**settings):
        return sum(tile != k.Tile.EMPTY for tile in k.Loader(**settings).load(samples / "garden.tmx").cells())

    _, _, width, height = k.Dungeon.load(samples / "garden.tmx").area
    assert wall_cells(walls="none") == 0 < wall_cells(walls="layer:Collision") == wall_cells()
    assert wall_cells(walls=["layer:Collision", "tile-shapes"]) > wall_cells()
    assert wall_cells(walls="none", floor="layer:Collision") == width * height - wall_cells()
    assert k.Dungeon.load(samples / "garden.tmx").find_object("gate").properties["to"] == "street"


def test_an_isometric_map_converts_positions(samples):
    text = (samples / "garden.tmx").read_text().replace('"orthogonal"', '"isometric"')
    dungeon = k.Loader().load_bytes(text, samples / "garden.tmx")
    assert dungeon.is_isometric
    assert dungeon.to_screen((16, 0))[1] == 8
    assert dungeon.to_world(dungeon.to_screen((16, 0))) == (16, 0)


def test_an_ldtk_project_has_levels():
    def level(name, x, cells):
        layer = {"__identifier": "Collision", "__type": "IntGrid", "__cWid": 2, "__cHei": 1, "__gridSize": 16}
        place = {"worldX": x, "worldY": 0, "pxWid": 32, "pxHei": 16}
        return {"identifier": name, "iid": f"id-{name}", **place, "layerInstances": [{**layer, "intGridCsv": cells}]}

    levels = [level("Gate", 0, [1, 0]), level("Yard", 32, [0, 1])]
    project = json.dumps({"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": {"layers": []}, "levels": levels})
    yard = k.Loader(level=1).load_bytes(project)
    assert (yard.source_level, yard.to_rows()) == ("Yard", ".#\n")
    assert list(k.Loader(level="all").load_bytes(project).cells((0, 0, 4, 1))) == [1, 0, 0, 1]
    with pytest.raises(k.MapError, match="Yard"):
        k.Loader(require_level=True).load_bytes(project)
    opened = k.Loader(reader=lambda path: project).levels("game.ldtk")
    assert opened.infos()[1] == k.LevelInfo("Yard", "id-Yard", "", 0, (32, 0), (32, 16), [0])
    assert (opened.find("id-Yard"), opened.load(1)) == (1, yard)


def test_levels_stream_in_and_out(samples):
    levels = k.Loader().levels(samples / "gardens.world")
    space, placements = k.Space(k.TileMap((16, 16))), k.Placements()
    assert len(levels) == len(pickle.loads(pickle.dumps(levels))) == 3
    garden = levels.load(1)
    placed = placements.add(space, garden, levels.infos()[1].position)
    assert space.walls.cells((12, 0, *garden.area[2:])) == garden.cells()
    assert placements.sensors(placed) == space.handles()
    assert (len(space) > 0, placed in placements, placements.remove(space, placed)) == (True, True, True)
    assert (len(space), len(space.walls.chunks()), placements.remove(space, placed)) == (0, 0, False)


def test_placements_match_up_the_kinds_of_tile(samples):
    crypt = k.Dungeon.load(samples / "crypt.xml")
    walls, placements, water = crypt.to_tile_map(), k.Placements(upon=crypt), crypt.find_tile("water")
    placements.add(walls, crypt, (1600, 0))
    assert (walls[106, 13], placements.find_tile("water"), placements.definition(water).symbol) == (water, water, "~")


def test_the_game_reads_the_files_and_defines_the_tiles(samples):
    def pit(tile):
        return k.TileDef("p", "full", f"{tile.layer} pit", blocks={1})

    dungeon = k.Loader(reader=lambda path: (samples / path.name).read_bytes(), tiles=pit).load("archive/garden.tmx")
    assert dungeon.find_tile("Collision pit") in dungeon.cells()


@pytest.mark.parametrize("hook", ["reader", "tiles"])
def test_the_exception_of_a_hook_comes_out(samples, hook):
    with pytest.raises(ZeroDivisionError):
        k.Loader(**{hook: lambda _: 1 / 0}).load(samples / "garden.tmx")


def test_a_game_that_holds_its_levels_is_collected(samples):
    class Game:
        def read(self, path):
            return path.read_bytes()

    game = Game()
    game.levels = k.Loader(reader=game.read).levels(samples / "gardens.world")
    alive = weakref.ref(game)
    del game
    gc.collect()
    assert alive() is None


def test_errors_tell_the_file_and_the_place(tmp_path):
    path = tmp_path / "bad.txt"
    for loader in [k.Loader(), k.Loader(reader=lambda path: path.read_bytes())]:
        with pytest.raises(FileNotFoundError, match=r"bad\.txt"):
            loader.load(path)
    path.write_text("###\n#?#\n")
    with pytest.raises(k.MapError, match=r"^\S*bad\.txt: line 2") as raised:
        k.Dungeon.load(path)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.kind, error.file, error.place) == ("invalid", path, (2, 2))
