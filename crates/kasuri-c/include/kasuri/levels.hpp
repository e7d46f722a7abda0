// Worlds of levels, and streaming them into one map.

#pragma once

#include "dungeon.hpp"

namespace kasuri {

/// One level of a project, and its place in the editor's pixels.
struct LevelInfo {
    std::string name, iid, world;
    Vec2 position, size;
    int32_t depth;
};

/// An opened LDtk project or Tiled world, from `Loader::levels`.
class Levels : public detail::Unique<KasuriLevels, kasuri_levels_free> {
  public:
    using Unique::Unique;

    /// All levels, by index.
    std::vector<LevelInfo> list() const {
        std::vector<LevelInfo> all;
        const auto label = [&](KasuriLabel which) { return detail::text(kasuri_levels_label, c(), all.size(), which); };
        for (const KasuriLevelInfo &info : detail::list<KasuriLevelInfo>(kasuri_levels_list, c())) {
            all.push_back({label(KASURI_LABEL_NAME), label(KASURI_LABEL_ID), label(KASURI_LABEL_WORLD), info.position,
                           info.size, info.depth});
        }
        return all;
    }
    std::optional<size_t> find(const std::string &name_or_id) const {
        return detail::find_by_name<size_t>(kasuri_levels_find, c(), name_or_id);
    }
    List<size_t> neighbours(size_t index) const { return detail::list<size_t>(kasuri_levels_neighbours, c(), index); }
    /// Loads one level, at its own origin.
    Dungeon load(size_t index) const { return Dungeon(detail::get<KasuriDungeon *>(kasuri_levels_load, c(), index)); }
};

enum class PlacementId : KasuriPlacementId {};

/// The dungeons that have been added to one map. For a space, pass its `walls()`: triggers then become sensors.
class Placements : public detail::Object<Placements, KasuriPlacements, kasuri_placements_free, kasuri_placements_copy> {
    friend Object;
    static KasuriPlacements *blank() { return detail::get<KasuriPlacements *>(kasuri_placements_new, nullptr); }
    explicit Placements(KasuriPlacements *owned) : Object(owned) {}

  public:
    Placements() : Object(blank()) {}
    /// For a map that was made from this dungeon.
    explicit Placements(const Dungeon &upon) : Object(detail::get<KasuriPlacements *>(kasuri_placements_new, upon)) {}
    /// A snapshot, which all later versions can load. Save it along with the map or the space.
    std::vector<uint8_t> to_bytes() const { return detail::bytes(kasuri_placements_to_bytes, c()); }
    template <class Bytes> static Placements from_bytes(const Bytes &bytes) {
        return Placements(
            detail::get<KasuriPlacements *>(kasuri_placements_from_bytes, detail::bytes_of(bytes), std::size(bytes)));
    }

    PlacementId add(TileMap &map, const Dungeon &dungeon, Vec2 offset) {
        return detail::get<PlacementId>(kasuri_placements_add, c(), map.c(), dungeon, offset);
    }
    /// Returns false if the id was stale.
    bool remove(TileMap &map, PlacementId id) {
        return detail::call_unless_stale(kasuri_placements_remove, c(), map.c(), id);
    }
    List<Handle> sensors(PlacementId id) const { return detail::list<Handle>(kasuri_placements_sensors, c(), id); }
    /// The map's own number for a dungeon's tile.
    std::optional<Tile> find_tile(const std::string &name) const {
        return detail::find_by_name<Tile>(kasuri_placements_find_tile, c(), name);
    }
    /// The definition of one of the map's tiles, if a dungeon has brought it.
    std::optional<TileDef> definition(Tile tile) const {
        const auto own = detail::find_by_name<KasuriTileDef>(kasuri_placements_definition, c(), tile);
        if (!own) {
            return std::nullopt;
        }
        return TileDef{
            own->symbol, Form{own->form}, Mask(own->blocks), detail::text(kasuri_placements_tile_name, c(), tile),
            detail::properties(kasuri_placements_tile_property_names, kasuri_placements_tile_property, c(), tile)};
    }
};

} // namespace kasuri
