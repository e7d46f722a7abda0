// Dungeons, loaders, levels and keys.

#include "check.hpp"

using namespace kasuri;

namespace {

// A Tiled map of two cells, of which the first is a wall.
std::string tiled_map(const std::string &orientation) {
    return "<map version='1.10' orientation='" + orientation + R"(' width='2' height='1' tilewidth='16' tileheight='16'>
        <tileset firstgid='1' name='stone' tilewidth='16' tileheight='16' tilecount='1' columns='1'/>
        <layer name='rock' width='2' height='1'><data encoding='csv'>1,0</data></layer></map>)";
}

void test_editing() {
    Dungeon dungeon({0, 0, 4, 3}, {16, 16});
    const Tile lava = dungeon.define(U'~', Form::Floor, "lava");
    dungeon.set({1, 1}, lava);
    dungeon.set_outside(Tile::Empty);
    dungeon.set_property("title", "かすり");
    dungeon.add_room({{1, 1, 1, 1}, "pit", {{"depth", "3"}}});
    dungeon.set_room_property(0, "depth", "4");
    dungeon.add_object(
        {ObjectRole::Trigger, {Circle({24, 24}, 3)}, "trap", "spikes", "7", "hazards", {{"a", "1"}, {"b", ""}}});
    dungeon.set_object_property(0, "a", std::nullopt);
    EXPECT(attempt([&] { dungeon.add_room({{0, 0, 1, 1}, "hall", {{"not UTF-8", "\xff"}}}); }));
    EXPECT(attempt([&] { dungeon.add_object({ObjectRole::Trigger, {Circle({8, 8}, 1)}, "bell", "\xff"}); }));
    EXPECT(dungeon.rooms().size() == 1 && dungeon.objects().size() == 1);

    const Dungeon loaded = Loader().load_bytes(dungeon.to_text());
    const MapObject trap = *loaded.find_object("trap");
    EXPECT(trap.class_name == "spikes" && trap.id == "7" && trap.group == "hazards" &&
           trap.position == loaded.center_of({1, 1}));
    EXPECT(trap.properties == Properties{{"b", ""}} && trap.shapes.size() == 1 && !loaded.find_object("exit"));
    EXPECT(loaded.find_room("pit")->properties.at("depth") == "4" && loaded.properties().at("title") == "かすり");
    EXPECT(loaded.find_tile("lava") == lava && loaded.tiles().back().symbol == U'~' && loaded.outside() == Tile::Empty);
    EXPECT(loaded.area().width == 4 && loaded.tile_size() == Vec2(16, 16) &&
           loaded.get(loaded.cell_at({24, 24})) == lava);
    EXPECT(loaded.to_space().size() == 1 && loaded.to_tile_map().get({0, 0}) == Tile::Wall &&
           loaded.warnings().empty());
    dungeon.remove_room(0);
    dungeon.remove_object(0);
    EXPECT(dungeon.rooms().empty() && dungeon.objects().empty() && !dungeon.isometric() && !dungeon.source_level());
}

void test_generators() {
    Rooms rooms;
    rooms.loops = 0;
    const Dungeon level = rooms.generate(7, 60, 40);
    EXPECT(level.rooms().size() > 3 && level.check().empty() && Caves().generate(7, 60, 40).find_object("exit"));
    const Endless endless = rooms.endless(7);
    Dungeon streamed = Dungeon::chunked({16, 16});
    const Chunk home = endless.start().chunk();
    streamed.set_chunk(home, endless.chunk(home));
    EXPECT(streamed.is_chunked() && streamed.chunk(home) == endless.chunk(home) && !endless.rooms(home).empty());
    EXPECT(Dungeon(streamed).remove_chunk(home) && are(streamed.chunks(), {home}));
}

void test_files() {
    const Key key = Key::parse(std::string(64, 'a'));
    const Dungeon level = Loader().load_bytes(std::string("###\n#.#\n###\n"));
    std::remove("level.key");
    key.save_new("level.key");
    level.save("level.xml");
    level.save_sealed("level.kseal", key);
    EXPECT(Loader().key(Key::load("level.key")).load("level.kseal").to_text() == Loader().load("level.xml").to_text());
    EXPECT(fails(KASURI_STATUS_WRONG_KEY, "key", [] { Loader().key(Key::generate()).load("level.kseal"); }));
    EXPECT(key.unseal(key.seal(std::string("abc"))) == std::vector<uint8_t>{'a', 'b', 'c'});
    const auto error = attempt([] { Loader().load_bytes(std::string("<dungeon>\n<")); });
    EXPECT(error && error->line == 2);

    const Dungeon inverse = Loader().floor("layer:rock").walls("none").load_bytes(tiled_map("isometric"));
    EXPECT(inverse.get({1, 0}) == Tile::Wall &&
           inverse.isometric()->to_world(inverse.isometric()->to_screen({8, 0})) == Vec2(8, 0));
}

void test_levels() {
    const std::string world =
        R"({"type": "world", "maps": [{"fileName": "a.tmx", "x": 0, "y": 0, "width": 32, "height": 16},
        {"fileName": "b.tmx", "x": 32, "y": 0, "width": 32, "height": 16}]})";
    Loader loader;
    loader.walls("layer:rock")
        .file("all.world", world)
        .file("a.tmx", tiled_map("orthogonal"))
        .file("b.tmx", tiled_map("orthogonal"));
    const Levels levels = loader.levels("all.world");
    const LevelInfo second = levels.list()[1];
    EXPECT(second.name == "b" && second.position == Vec2(32, 0) && levels.find("b") == size_t{1} && !levels.find("c"));
    EXPECT(are(levels.neighbours(0), {size_t{1}}) &&
           loader.level("b").require_level().load("all.world").level_name() == "b");

    Dungeon level = levels.load(1);
    level.set({1, 0}, level.define(U'~', Form::Floor, "lava"));
    level.add_object({ObjectRole::Trigger, {Circle(3)}});
    Space space(TileMap({16, 16}));
    Placements placements;
    const PlacementId id = placements.add(space.walls(), level, second.position);
    EXPECT(!space.is_free(Point(40, 8)) && placements.sensors(id).size() == 1 && !placements.find_tile("ice"));
    EXPECT(placements.definition(*placements.find_tile("lava"))->name == "lava" && Placements(level).find_tile("lava"));
    placements = Placements::from_bytes(placements.to_bytes());
    EXPECT(Placements(placements).remove(space.walls(), id) && space.is_free(Point(40, 8)) && space.size() == 0);
}

} // namespace

void test_maps() {
    test_editing();
    test_generators();
    test_files();
    test_levels();
}
