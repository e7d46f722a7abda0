// Queries among walls and colliders together.

#pragma once

#include "tile_map.hpp"

namespace kasuri {

/// One segment of an obstacle's outline.
struct ObstacleLine {
    Obstacle obstacle;
    Segment segment;
    bool is_one_way;
};

/// An obstacle as a convex polygon, whose corners turn from +x towards +y.
struct ObstaclePolygon {
    Obstacle obstacle;
    Vec2 points[8];
    uint32_t point_count;
    /// The direction of a one-way face, or zero.
    Vec2 one_way;

    Span<const Vec2> corners() const { return {points, point_count}; }
};

/// The walls of a map, the colliders of a world, or both. It refers to them, so it stays up to date.
///
/// Its queries suit a body that rests on a surface, because for them a touch is not a hit.
class Obstacles {
    const TileMap *map = nullptr;
    const World *world = nullptr;
    Filter filter;
    Mask wall_layers = Mask::all();

  public:
    Obstacles(const TileMap &walls) : map(&walls) {}
    Obstacles(const World &colliders, Filter wanted = {}) : world(&colliders), filter(std::move(wanted)) {}
    Obstacles(const TileMap &walls, const World &colliders, Filter wanted = {})
        : map(&walls), world(&colliders), filter(std::move(wanted)) {}
    // It refers to the map and the world, so they need a name.
    Obstacles(const TileMap &&) = delete;
    Obstacles(const World &&, Filter = {}) = delete;
    Obstacles(const TileMap &&, const World &, Filter = {}) = delete;
    Obstacles(const TileMap &, const World &&, Filter = {}) = delete;

    /// Keeps only the walls that block any of these layers.
    Obstacles &layers(Mask wanted) & {
        wall_layers = wanted;
        return *this;
    }
    Obstacles layers(Mask wanted) && { return layers(wanted); }

    detail::ByAddress<KasuriObstacles> c() const {
        KasuriObstacles obstacles = detail::defaults(kasuri_obstacles_init);
        obstacles.map = map != nullptr ? map->c() : nullptr;
        obstacles.world = world != nullptr ? world->c() : nullptr;
        obstacles.filter = filter.c();
        obstacles.layers = wall_layers.bits;
        return {obstacles};
    }

    /// What would block a mover of this convex shape first. A short cast down is a ground check.
    std::optional<Touch> shape_cast(const Shape &shape, Vec2 motion) const {
        return detail::find<Touch>(kasuri_obstacles_shape_cast, *this, shape, motion);
    }
    /// A raycast that may start on a surface.
    std::optional<Touch> raycast(Vec2 from, Vec2 motion) const {
        return detail::find<Touch>(kasuri_obstacles_raycast, *this, from, motion);
    }
    bool line_of_sight(Vec2 a, Vec2 b) const { return detail::get<bool>(kasuri_obstacles_line_of_sight, *this, a, b); }
    std::optional<Obstacle> first_penetrated(const Shape &shape) const {
        return detail::find<Obstacle>(kasuri_obstacles_first_penetrated, *this, shape);
    }
    List<Obstacle> penetrated(const Shape &shape) const {
        return detail::list<Obstacle>(kasuri_obstacles_penetrated, *this, shape);
    }
    /// Here, touching is a hit.
    List<Obstacle> overlapping(const Shape &shape) const {
        return detail::list<Obstacle>(kasuri_obstacles_overlapping, *this, shape);
    }
    std::optional<NearestObstacle> nearest(const Shape &shape, Real range) const {
        return detail::find<NearestObstacle>(kasuri_obstacles_nearest, *this, shape, range);
    }
    /// Each bullet that hits an obstacle, with its first `Touch`.
    template <class Bullets> auto scan(const Bullets &bullets) const {
        return detail::scan_walls<Touch>(bullets, [&](auto... rest) { return kasuri_obstacles_scan(c(), rest...); });
    }

    /// For debug drawing.
    List<ObstacleLine> outlines(Aabb view) const {
        return detail::list<ObstacleLine>(kasuri_obstacles_outlines, *this, view);
    }
    /// The merged edges that block the view, for shadows.
    List<Segment> edges(Aabb region) const { return detail::list<Segment>(kasuri_obstacles_edges, *this, region); }
    /// The corners of what can be seen within a `Circle` or a `Sector`.
    List<Vec2> visibility_polygon(const Shape &sight) const {
        return detail::list<Vec2>(kasuri_obstacles_visibility_polygon, *this, sight);
    }

    /// The obstacles near a region as convex polygons, and whether those are all. A circle is none, for example.
    std::pair<List<ObstaclePolygon>, bool> polygons_in(Aabb region) const {
        bool is_complete = false;
        auto polygons = detail::list<ObstaclePolygon>(
            [&](KasuriObstaclePolygon *items, size_t capacity, size_t *count, KasuriError *error) {
                return kasuri_obstacles_polygons_in(c(), region.c(), items, capacity, count, &is_complete, error);
            });
        return {std::move(polygons), is_complete};
    }
};

} // namespace kasuri
