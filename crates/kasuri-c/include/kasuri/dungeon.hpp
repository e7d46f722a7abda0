// Levels in the form that is generated, edited and saved.

#pragma once

#include <memory>

#include "map_parts.hpp"
#include "space.hpp"

namespace kasuri {

enum class MapFormat : KasuriMapFormat {
    Xml = KASURI_MAP_FORMAT_XML,
    Rows = KASURI_MAP_FORMAT_ROWS,
    Tmx = KASURI_MAP_FORMAT_TMX
};

/// Tiles, rooms, objects and properties. For collisions, convert it with `to_space` or `to_tile_map`.
class Dungeon : public detail::Object<Dungeon, KasuriDungeon, kasuri_dungeon_free, kasuri_dungeon_copy> {
    friend Object;
    static KasuriDungeon *blank() { return detail::get<KasuriDungeon *>(kasuri_dungeon_new_chunked, Vec2(1, 1)); }
    static constexpr KasuriPart WHOLE = KASURI_PART_DUNGEON, TILES = KASURI_PART_TILE, ROOMS = KASURI_PART_ROOM,
                                OBJECTS = KASURI_PART_OBJECT;

    std::string label(KasuriPart part, size_t index, KasuriLabel which = KASURI_LABEL_NAME) const {
        return detail::text(kasuri_dungeon_label, c(), part, index, which);
    }
    bool set_label(KasuriPart part, size_t index, KasuriLabel which, const std::string &value) {
        return detail::call(kasuri_dungeon_set_label, c(), part, index, which, value);
    }
    Properties properties_of(KasuriPart part, size_t index) const {
        return detail::properties(kasuri_dungeon_property_names, kasuri_dungeon_property, c(), part, index);
    }

    // A null value removes the property.
    bool set_property_of(KasuriPart part, size_t index, const std::string &name,
                         const std::optional<std::string> &value) {
        return detail::call(kasuri_dungeon_set_property, c(), part, index, name, value ? value->c_str() : nullptr);
    }

    // Gives a new room or object its text. If any of that is refused, the part is removed again.
    void describe(KasuriPart part, size_t index, const Properties &properties,
                  std::initializer_list<std::pair<KasuriLabel, const std::string &>> labels) {
        auto remove = [&](KasuriDungeon *dungeon) { kasuri_dungeon_remove(dungeon, part, index, nullptr); };
        std::unique_ptr<KasuriDungeon, decltype(remove)> undo(c(), remove);
        bool is_whole = true;
        for (const auto &[which, value] : labels) {
            is_whole = is_whole && set_label(part, index, which, value);
        }
        for (const auto &[name, value] : properties) {
            is_whole = is_whole && set_property_of(part, index, name, value);
        }
        if (is_whole) {
            [[maybe_unused]] const KasuriDungeon *const kept = undo.release();
        }
    }

    template <class Read> auto all(KasuriPart part, const Read &read) const {
        std::vector<decltype(read(0))> parts;
        for (size_t index = 0, count = detail::get<size_t>(kasuri_dungeon_count, c(), part); index < count; index++) {
            parts.push_back(read(index));
        }
        return parts;
    }

  public:
    /// Takes over a dungeon that a C function has made.
    explicit Dungeon(KasuriDungeon *owned) : Object(owned) {}
    /// A fixed grid that is filled with walls.
    Dungeon(Area grid, Vec2 size_of_tile)
        : Object(detail::get<KasuriDungeon *>(kasuri_dungeon_new, grid, size_of_tile)) {}
    /// An unbounded dungeon, which stores only the chunks that have been set.
    static Dungeon chunked(Vec2 size_of_tile) {
        return Dungeon(detail::get<KasuriDungeon *>(kasuri_dungeon_new_chunked, size_of_tile));
    }

    TileMap to_tile_map() const { return TileMap(detail::get<KasuriTileMap *>(kasuri_dungeon_to_tile_map, c())); }
    /// Each trigger becomes a sensor, whose user value is the index of its object.
    Space to_space() const { return Space(detail::get<KasuriSpace *>(kasuri_dungeon_to_space, c())); }
    /// The extension selects the format: `.txt`, `.tmx`, or XML otherwise.
    void save(const std::string &path) const { detail::call(kasuri_dungeon_save, c(), path); }
    void save_sealed(const std::string &path, const Key &key) const {
        detail::call(kasuri_dungeon_save_sealed, c(), path, key);
    }
    std::string to_text(MapFormat format = MapFormat::Xml) const {
        return detail::text(kasuri_dungeon_to_text, c(), format);
    }
    /// The floor that a small body on this layer cannot reach, and the objects that are in walls.
    List<Problem> check(Layer layer = {}) const { return detail::list<Problem>(kasuri_dungeon_check, c(), layer); }

    bool is_chunked() const { return detail::get<bool>(kasuri_dungeon_is_chunked, c()); }
    Area area() const { return detail::get<Area>(kasuri_dungeon_area, c()); }
    Vec2 tile_size() const { return detail::get<Vec2>(kasuri_dungeon_tile_size, c()); }
    Cell cell_at(Vec2 position) const { return detail::get<Cell>(kasuri_dungeon_cell_at, c(), position); }
    Vec2 center_of(Cell cell) const { return detail::get<Vec2>(kasuri_dungeon_center_of, c(), cell); }
    std::optional<Isometric> isometric() const { return detail::find<Isometric>(kasuri_dungeon_isometric, c()); }
    /// The tile beyond the grid.
    Tile outside() const { return detail::get<Tile>(kasuri_dungeon_outside, c()); }
    void set_outside(Tile to) { detail::call(kasuri_dungeon_set_outside, c(), to); }
    Tile get(Cell cell) const { return detail::get<Tile>(kasuri_dungeon_get, c(), cell); }
    void set(Cell cell, Tile to) { detail::call(kasuri_dungeon_set, c(), cell, to); }
    List<Chunk> chunks() const { return detail::list<Chunk>(kasuri_dungeon_chunks, c()); }
    std::optional<Tiles> chunk(Chunk which) const { return detail::find_tiles(kasuri_dungeon_chunk, c(), which); }
    void set_chunk(Chunk which, const Tiles &to) {
        detail::call(kasuri_dungeon_set_chunk, c(), which, detail::out(to.data()));
    }
    bool remove_chunk(Chunk which) { return detail::get<bool>(kasuri_dungeon_remove_chunk, c(), which); }

    /// The symbol stands for the tile in a text row.
    Tile define(char32_t symbol, const TileKind &kind, const std::string &name = {}) {
        return detail::get<Tile>(kasuri_dungeon_define, c(), uint32_t{symbol}, kind, name);
    }
    TileDef tile(Tile which) const {
        const auto own = detail::get<KasuriTileDef>(kasuri_dungeon_tile, c(), which);
        const size_t index = detail::to_c(which);
        return {own.symbol, Form{own.form}, Mask(own.blocks), label(TILES, index), properties_of(TILES, index)};
    }
    std::vector<TileDef> tiles() const {
        return all(TILES, [this](size_t index) { return tile(static_cast<Tile>(index)); });
    }
    std::optional<Tile> find_tile(const std::string &name) const {
        const auto index = detail::find_by_name<size_t>(kasuri_dungeon_find, c(), TILES, name);
        return index ? std::optional(static_cast<Tile>(*index)) : std::nullopt;
    }

    Room room(size_t index) const {
        return {detail::get<Area>(kasuri_dungeon_room, c(), index), label(ROOMS, index), properties_of(ROOMS, index)};
    }
    std::vector<Room> rooms() const {
        return all(ROOMS, [this](size_t index) { return room(index); });
    }
    std::optional<Room> find_room(const std::string &name) const {
        const auto index = detail::find_by_name<size_t>(kasuri_dungeon_find, c(), ROOMS, name);
        return index ? std::optional(room(*index)) : std::nullopt;
    }
    /// Returns the index. A room only labels its cells.
    size_t add_room(const Room &added) {
        size_t index = 0;
        if (detail::call(kasuri_dungeon_add_room, c(), added.area, &index)) {
            describe(ROOMS, index, added.properties, {{KASURI_LABEL_NAME, added.name}});
        }
        return index;
    }
    void remove_room(size_t index) { detail::call(kasuri_dungeon_remove, c(), ROOMS, index); }

    MapObject object(size_t index) const {
        const auto info = detail::get<KasuriObjectInfo>(kasuri_dungeon_object, c(), index);
        const List<Shape> shapes = detail::list_shapes(kasuri_dungeon_object_shapes, c(), index);
        return {ObjectRole{info.role},
                {shapes.begin(), shapes.end()},
                label(OBJECTS, index),
                label(OBJECTS, index, KASURI_LABEL_CLASS),
                label(OBJECTS, index, KASURI_LABEL_ID),
                label(OBJECTS, index, KASURI_LABEL_GROUP),
                properties_of(OBJECTS, index),
                Tile{info.tile},
                {info.bounds.min, info.bounds.max},
                info.position};
    }
    std::vector<MapObject> objects() const {
        return all(OBJECTS, [this](size_t index) { return object(index); });
    }
    std::optional<MapObject> find_object(const std::string &name) const {
        const auto index = detail::find_by_name<size_t>(kasuri_dungeon_find, c(), OBJECTS, name);
        return index ? std::optional(object(*index)) : std::nullopt;
    }
    /// Returns the index.
    size_t add_object(const MapObject &added) {
        size_t index = 0;
        if (detail::call(kasuri_dungeon_add_object, c(), added.role, added.tile,
                         detail::borrow_shapes(added.shapes).data(), added.shapes.size(), &index)) {
            describe(OBJECTS, index, added.properties,
                     {{KASURI_LABEL_NAME, added.name},
                      {KASURI_LABEL_CLASS, added.class_name},
                      {KASURI_LABEL_ID, added.id},
                      {KASURI_LABEL_GROUP, added.group}});
        }
        return index;
    }
    void remove_object(size_t index) { detail::call(kasuri_dungeon_remove, c(), OBJECTS, index); }

    Properties properties() const { return properties_of(WHOLE, 0); }
    /// Without a value, these remove the property.
    void set_property(const std::string &name, const std::optional<std::string> &value) {
        set_property_of(WHOLE, 0, name, value);
    }
    void set_room_property(size_t index, const std::string &name, const std::optional<std::string> &value) {
        set_property_of(ROOMS, index, name, value);
    }
    void set_object_property(size_t index, const std::string &name, const std::optional<std::string> &value) {
        set_property_of(OBJECTS, index, name, value);
    }
    /// Messages about content that the loader could not use.
    std::vector<std::string> warnings() const {
        return all(KASURI_PART_WARNING, [this](size_t index) { return label(KASURI_PART_WARNING, index); });
    }
    /// Which level of a project this is, and that level's name.
    std::optional<KasuriSourceLevel> source_level() const {
        return detail::find<KasuriSourceLevel>(kasuri_dungeon_source_level, c());
    }
    std::string level_name() const { return label(WHOLE, 0); }
};

/// A generator of infinite rooms and corridors. A chunk is the same whenever it is generated.
class Endless : public detail::Unique<KasuriEndless, kasuri_endless_free> {
  public:
    using Unique::Unique;
    /// The centre of a room near cell (0, 0).
    Cell start() const { return detail::get<Cell>(kasuri_endless_start, c()); }
    Tiles chunk(Chunk which) const {
        Tiles tiles{};
        detail::call(kasuri_endless_chunk, c(), which, detail::out(tiles.data()));
        return tiles;
    }
    /// The rooms whose centre is in a chunk.
    List<Area> rooms(Chunk which) const { return detail::list<Area>(kasuri_endless_rooms, c(), which); }
};

/// Generates rooms and corridors. It has the members of `KasuriRooms`.
struct Rooms : KasuriRooms {
    Rooms() : KasuriRooms(detail::defaults(kasuri_rooms_init)) {}
    /// The size is in cells. All floor is connected, and there are objects named "start" and "exit".
    Dungeon generate(uint64_t seed, uint32_t width, uint32_t height) const {
        return Dungeon(detail::get<KasuriDungeon *>(kasuri_rooms_generate, this, seed, width, height));
    }
    Endless endless(uint64_t seed) const {
        return Endless(detail::get<KasuriEndless *>(kasuri_endless_new, this, seed));
    }
};

/// Generates caves. It has the members of `KasuriCaves`.
struct Caves : KasuriCaves {
    Caves() : KasuriCaves(detail::defaults(kasuri_caves_init)) {}
    Dungeon generate(uint64_t seed, uint32_t width, uint32_t height) const {
        return Dungeon(detail::get<KasuriDungeon *>(kasuri_caves_generate, this, seed, width, height));
    }
};

} // namespace kasuri
