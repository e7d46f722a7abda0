// Flow fields and field of view.

#pragma once

#include "crowd.hpp"

namespace kasuri {

/// Where a crowd stood at one moment, for a flow field to lead around. Roll it back and save it with the crowd.
class Congestion : public detail::Object<Congestion, KasuriCongestion, kasuri_congestion_free, kasuri_congestion_copy> {
    friend Object;
    static KasuriCongestion *blank() { return detail::get<KasuriCongestion *>(kasuri_congestion_new); }
    explicit Congestion(KasuriCongestion *owned) : Object(owned) {}

  public:
    Congestion() : Object(blank()) {}
    /// A snapshot, which all later versions can load.
    std::vector<uint8_t> to_bytes() const { return detail::bytes(kasuri_congestion_to_bytes, c()); }
    template <class Bytes> static Congestion from_bytes(const Bytes &bytes) {
        return Congestion(
            detail::get<KasuriCongestion *>(kasuri_congestion_from_bytes, detail::bytes_of(bytes), std::size(bytes)));
    }
    /// A flow field then searches again, so call this about four times a second.
    void measure(const Crowd &crowd) { detail::call(kasuri_congestion_measure, c(), crowd); }
    /// Subtracts the result of `Space::shift_origin` from every position.
    void shift_origin(Vec2 shift) { detail::call(kasuri_congestion_shift_origin, c(), shift); }
};

/// The settings of a flow field.
class FlowSettings {
    KasuriFlowSettings options = detail::defaults(kasuri_flow_settings_init);
    List<KasuriTileCost> costs;

  public:
    /// The ways avoid the gaps that are too narrow for bodies of this radius.
    FlowSettings &radius(Real length) & {
        options.radius = length;
        return *this;
    }
    FlowSettings radius(Real length) && { return radius(length); }
    FlowSettings &layers(Mask own) & {
        options.layers = own.bits;
        return *this;
    }
    FlowSettings layers(Mask own) && { return layers(own); }
    FlowSettings &diagonals(bool are_on) & {
        options.has_diagonals = are_on;
        return *this;
    }
    FlowSettings diagonals(bool are_on) && { return diagonals(are_on); }
    /// How many times longer a step onto this kind of tile counts: from 1 to 1,000, or infinity.
    FlowSettings &cost(Tile tile, Real factor) & {
        costs.push_back({detail::to_c(tile), factor});
        return *this;
    }
    FlowSettings cost(Tile tile, Real factor) && { return cost(tile, factor); }

    detail::ByAddress<KasuriFlowSettings> c() const {
        KasuriFlowSettings settings = options;
        settings.costs = costs.data();
        settings.cost_count = costs.size();
        return {settings};
    }
};

/// The flow at one position. Where there is no way, the direction is zero and the distance is infinite.
struct FlowSample {
    Vec2 direction;
    float distance;
};

/// The shortest ways to some goals, from everywhere within a range. It is only a cache, so a rollback can leave it out.
class FlowField : public detail::Object<FlowField, KasuriFlowField, kasuri_flow_field_free, kasuri_flow_field_copy> {
    friend Object;
    static KasuriFlowField *blank() { return detail::get<KasuriFlowField *>(kasuri_flow_field_new, 0.0F, nullptr); }

  public:
    explicit FlowField(Real range, const FlowSettings &settings = {})
        : Object(detail::get<KasuriFlowField *>(kasuri_flow_field_new, range, settings)) {}

    /// Call this in every frame. It searches only if a goal has entered another cell, or something else has changed.
    void update(const TileMap &map, const detail::Items<Vec2> &goals, const Congestion *congestion = nullptr) {
        detail::call(kasuri_flow_field_update, c(), map, goals, goals.size(),
                     congestion != nullptr ? congestion->c() : nullptr);
    }
    /// Sends every agent along the flow, at its own speed.
    void steer(const TileMap &map, Crowd &crowd) { detail::call(kasuri_flow_field_steer, c(), map, crowd.c()); }
    FlowSample sample(const TileMap &map, Vec2 at) {
        return detail::get<FlowSample>(kasuri_flow_field_sample, c(), map, size_t{1}, KASURI_SHARED(at.x),
                                       KASURI_SHARED(at.y));
    }
    /// The flow at the position of each item of a range. That is faster than a loop.
    template <class Range, class P>
    List<FlowSample> sample(const TileMap &map, const Range &items, const P &position_of) {
        const auto points =
            detail::gather<Vec2>(items, [&](const auto &item) -> Vec2 { return std::invoke(position_of, item); });
        List<FlowSample> samples;
        samples.resize(points.size());
        const bool is_done =
            detail::call(kasuri_flow_field_sample, c(), map, points.size(), detail::field_of(points, &Vec2::x),
                         detail::field_of(points, &Vec2::y), detail::out(samples.data()));
        samples.resize(is_done ? points.size() : 0);
        return samples;
    }
    /// Each node along the way from a position, and then the goal. It is empty if there is no way.
    List<Vec2> path(const TileMap &map, Vec2 from) {
        return detail::list<Vec2>(kasuri_flow_field_path, c(), map, from);
    }
};

/// The cells that can be seen from a cell, as in a roguelike.
class FieldOfView
    : public detail::Object<FieldOfView, KasuriFieldOfView, kasuri_field_of_view_free, kasuri_field_of_view_copy> {
    friend Object;
    static KasuriFieldOfView *blank() { return detail::get<KasuriFieldOfView *>(kasuri_field_of_view_new); }

  public:
    FieldOfView() : Object(blank()) {}
    /// The radius is in cells. The walls that block any of the layers block the view.
    void update(const TileMap &map, Cell viewer, uint32_t radius, Mask layers = Mask::all()) {
        detail::call(kasuri_field_of_view_update, c(), map, viewer, radius, layers);
    }
    bool contains(Cell cell) const { return detail::get<bool>(kasuri_field_of_view_contains, c(), cell); }
    List<Cell> cells() const { return detail::list<Cell>(kasuri_field_of_view_cells, c()); }
};

} // namespace kasuri
