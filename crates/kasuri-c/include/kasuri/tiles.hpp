// Cells, chunks, kinds of tile, and the names of obstacles.

#pragma once

#include <array>

#include "world.hpp"

namespace kasuri {

/// A square of 16 by 16 cells.
struct Chunk {
    int32_t x = 0, y = 0;

    constexpr KasuriChunk c() const { return {x, y}; }
    constexpr bool operator==(Chunk other) const { return x == other.x && y == other.y; }
    constexpr bool operator!=(Chunk other) const { return !(*this == other); }
};

/// A column and a row of the unbounded grid.
struct Cell {
    int32_t x = 0, y = 0;

    constexpr KasuriCell c() const { return {x, y}; }
    Chunk chunk() const {
        const KasuriChunk own = kasuri_cell_chunk(c());
        return {own.x, own.y};
    }
    constexpr bool operator==(Cell other) const { return x == other.x && y == other.y; }
    constexpr bool operator!=(Cell other) const { return !(*this == other); }
};

/// A kind of tile in one map. `Corridor` is defined only in a dungeon, and in a map that is made from one.
enum class Tile : KasuriTile { Empty = KASURI_TILE_EMPTY, Wall = KASURI_TILE_WALL, Corridor = KASURI_DUNGEON_CORRIDOR };

/// The tiles of a chunk, row by row.
using Tiles = std::array<Tile, KASURI_CHUNK_AREA>;

/// The part of its cell that a tile fills. A half is the triangle at that corner, and a one-way edge is at that side.
enum class Form : KasuriTileForm {
    Floor = KASURI_TILE_FORM_FLOOR,
    Full = KASURI_TILE_FORM_FULL,
    HalfMinXMinY = KASURI_TILE_FORM_HALF_MIN_X_MIN_Y,
    HalfMaxXMinY = KASURI_TILE_FORM_HALF_MAX_X_MIN_Y,
    HalfMaxXMaxY = KASURI_TILE_FORM_HALF_MAX_X_MAX_Y,
    HalfMinXMaxY = KASURI_TILE_FORM_HALF_MIN_X_MAX_Y,
    OneWayMinX = KASURI_TILE_FORM_ONE_WAY_MIN_X,
    OneWayMaxX = KASURI_TILE_FORM_ONE_WAY_MAX_X,
    OneWayMinY = KASURI_TILE_FORM_ONE_WAY_MIN_Y,
    OneWayMaxY = KASURI_TILE_FORM_ONE_WAY_MAX_Y,
    Shapes = KASURI_TILE_FORM_SHAPES,
};

/// The description of a kind of tile: a form, or shapes relative to the cell's minimum corner.
class TileKind {
    KasuriTileKind options = detail::defaults(kasuri_tile_kind_init);
    List<Shape> shapes;
    List<KasuriShape> borrowed;

  public:
    TileKind(Form form) { options.form = detail::to_c(form); }
    /// With a one-way form, the shapes block only from its side.
    explicit TileKind(const detail::Items<Shape> &own, Form form = Form::Shapes) : TileKind(form) {
        shapes = own;
        borrowed = detail::borrow_shapes(shapes);
    }
    /// Sets the layers that the tile blocks. The default is all.
    TileKind &blocks(Mask layers) & {
        options.blocks = layers.bits;
        return *this;
    }
    TileKind blocks(Mask layers) && { return blocks(layers); }
    /// Makes the tile block only what goes in this direction.
    TileKind &one_way_towards(Vec2 direction) & {
        options.one_way_towards = direction.c();
        return *this;
    }
    TileKind one_way_towards(Vec2 direction) && { return one_way_towards(direction); }

    detail::ByAddress<KasuriTileKind> c() const {
        KasuriTileKind kind = options;
        kind.shapes = borrowed.data();
        kind.shape_count = borrowed.size();
        return {kind};
    }
};

/// Identifies a free-standing wall.
enum class WallId : KasuriWallId {};

/// A cell of a map, a free-standing wall, or a collider or a body. In a result that has none, it is false.
class Obstacle {
    KasuriObstacle value;

  public:
    Obstacle() = default;
    explicit Obstacle(const KasuriObstacle &other) : value(other) {}
    const KasuriObstacle &c() const { return value; }
    explicit operator bool() const { return value.kind != 0; }
    std::optional<Cell> cell() const {
        return value.kind == KASURI_OBSTACLE_CELL ? std::optional(Cell{value.cell.x, value.cell.y}) : std::nullopt;
    }
    std::optional<WallId> wall() const {
        return value.kind == KASURI_OBSTACLE_SHAPE ? std::optional(WallId{value.id}) : std::nullopt;
    }
    std::optional<Handle> handle() const {
        return value.kind == KASURI_OBSTACLE_COLLIDER ? std::optional(Handle{value.id}) : std::nullopt;
    }
    /// The tile of a cell or a free-standing wall. For anything else, it is `Tile::Empty`.
    Tile tile() const { return Tile{value.tile}; }
};

/// A hit on an obstacle. The normal points into it, so on the ground it points down.
struct Touch {
    Obstacle obstacle;
    /// The fraction of the motion, from 0 to 1.
    float time;
    Vec2 normal, point;

    Vec2 surface_normal() const { return Vec2() - normal; }
};

struct NearestObstacle {
    Obstacle obstacle;
    float distance;
    Vec2 point;
};

namespace detail {

template <class F, class C> std::optional<Tiles> find_tiles(F function, const C *object, Chunk chunk) {
    bool found = false;
    Tiles tiles{};
    call(function, object, chunk, &found, out(tiles.data()));
    return found ? std::optional(tiles) : std::nullopt;
}

} // namespace detail

} // namespace kasuri
