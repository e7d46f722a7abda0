// Walls, actors, solids and sensors in one object.

#pragma once

#include "body.hpp"
#include "pool.hpp"
#include "streaming.hpp"

namespace kasuri {

/// Selects what a query of a space can find. It converts from a layer, a mask, or a handle to exclude. By default it
/// finds walls, solids and actors, except that actors block neither sight nor a pool's bullets.
class QueryFilter {
    KasuriQueryFilter value = {0, KASURI_MASK_ALL, KASURI_MASK_ALL, 0, {}};

  public:
    QueryFilter() = default;
    QueryFilter(Mask layers) { value.layers = layers.bits; }
    QueryFilter(Layer layer) : QueryFilter(Mask(layer)) {}
    QueryFilter(Handle unwanted) { except(unwanted); }
    /// The bodies on these layers, and no walls.
    static QueryFilter bodies(Mask layers = Mask::all()) { return QueryFilter(layers).walls(Mask()); }
    const KasuriQueryFilter &c() const { return value; }

    /// Keeps only the walls that block any of these layers.
    QueryFilter &walls(Mask layers) & {
        value.walls = layers.bits;
        return *this;
    }
    QueryFilter walls(Mask layers) && { return walls(layers); }
    /// Excludes one body and its attached sensors.
    QueryFilter &except(Handle handle) & {
        value.except = detail::to_c(handle);
        return *this;
    }
    QueryFilter except(Handle handle) && { return except(handle); }
    /// Finds the bodies with these roles, and no others. Solids and pushable bodies count as one role.
    QueryFilter &roles(std::initializer_list<Role> wanted) & {
        value.roles = 0;
        for (const Role role : wanted) {
            value.roles |= role == Role::Actor    ? KASURI_FIND_ACTORS
                           : role == Role::Sensor ? KASURI_FIND_SENSORS
                           : role == Role::Wall   ? 0U
                                                  : KASURI_FIND_SOLIDS;
        }
        value.layers = value.roles == 0 ? 0 : value.layers;
        return *this;
    }
    QueryFilter roles(std::initializer_list<Role> wanted) && { return roles(wanted); }
};

/// One line segment of an outline, for debug drawing.
struct Line {
    Vec2 a, b;
    Obstacle obstacle;
    Role role;
    bool is_one_way;
};

/// All that can collide in a game. In each frame, move the solids, move the actors, and then `step` for the events. A
/// call with a stale handle fails.
class Space : public detail::Object<Space, KasuriSpace, kasuri_space_free, kasuri_space_copy> {
    friend Object;
    static KasuriSpace *blank() { return detail::get<KasuriSpace *>(kasuri_space_new, TileMap({1, 1})); }
    friend class Dungeon;
    TileMap map{static_cast<KasuriTileMap *>(nullptr)};

    explicit Space(KasuriSpace *owned) : Object(owned) { find_walls(); }
    void find_walls() { map.borrow(c() != nullptr ? detail::get<KasuriTileMap *>(kasuri_space_walls, c()) : nullptr); }

  public:
    /// A space without walls, whose tiles have a size of 16.
    Space() : Space(TileMap({16, 16})) {}
    /// A space with a copy of these walls.
    explicit Space(const TileMap &own) : Space(detail::get<KasuriSpace *>(kasuri_space_new, own)) {}
    Space(const Space &other) : Object(other) { find_walls(); }
    Space(Space &&other) noexcept : Object(nullptr) { *this = std::move(other); }
    Space &operator=(const Space &other) {
        Object::operator=(other);
        find_walls();
        return *this;
    }
    Space &operator=(Space &&other) noexcept {
        Object::operator=(static_cast<Object &&>(other));
        find_walls();
        other.find_walls();
        return *this;
    }
    ~Space() = default;
    /// A snapshot, which all later versions can load.
    std::vector<uint8_t> to_bytes() const { return detail::bytes(kasuri_space_to_bytes, c()); }
    template <class Bytes> static Space from_bytes(const Bytes &bytes) {
        return Space(detail::get<KasuriSpace *>(kasuri_space_from_bytes, detail::bytes_of(bytes), std::size(bytes)));
    }

    TileMap &walls() { return map; }
    const TileMap &walls() const { return map; }

    Handle insert(const Body &body) {
        return detail::get<Handle>(kasuri_space_insert, c(), body.role, body.shape, &body.options);
    }
    /// Adds a sensor that follows a body. Its position and rotation are relative to that parent.
    Handle attach(Handle parent, const Body &sensor) {
        if (sensor.role != Role::Sensor) {
            detail::fail({KASURI_STATUS_INVALID, 0, 0, "only a sensor can be attached"});
            return {};
        }
        return detail::get<Handle>(kasuri_space_attach, c(), parent, sensor.shape, &sensor.options);
    }
    /// Removes a body and its attached sensors. Returns false if the handle was stale.
    bool remove(Handle handle) { return detail::call_unless_stale(kasuri_space_remove, c(), handle); }
    size_t size() const { return detail::get<size_t>(kasuri_space_count, c()); }
    bool contains(Handle handle) const { return detail::get<bool>(kasuri_space_contains, c(), handle); }
    List<Handle> handles() const { return detail::list<Handle>(kasuri_space_handles, c()); }

    BodyState state(Handle handle) const { return detail::get<BodyState>(kasuri_space_state, c(), handle); }
    Vec2 position(Handle handle) const { return detail::get<Vec2>(kasuri_space_position, c(), handle); }
    uint64_t user(Handle handle) const { return state(handle).user; }
    bool is_on_floor(Handle actor) const { return state(actor).is_on_floor; }
    Shape shape(Handle handle) const { return detail::get_shape(kasuri_space_shape, c(), handle); }
    Shape local_shape(Handle handle) const { return detail::get_shape(kasuri_space_local_shape, c(), handle); }
    /// Whether an actor would fit if it had this shape, as when it stands up.
    bool has_room_for(Handle actor, const Shape &local) const {
        return detail::get<bool>(kasuri_space_has_room_for, c(), actor, local);
    }
    /// Puts a body somewhere else. It meets, pushes and carries nothing on the way.
    void teleport(Handle handle, Vec2 at) { detail::call(kasuri_space_teleport, c(), handle, at); }
    void set_rotation(Handle handle, Rotation turn) { detail::call(kasuri_space_set_rotation, c(), handle, turn); }
    void set_offset(Handle sensor, Vec2 at, Rotation turn = {}) {
        detail::call(kasuri_space_set_offset, c(), sensor, Pose{at, turn});
    }
    void set_shape(Handle handle, const Shape &local) { detail::call(kasuri_space_set_shape, c(), handle, local); }
    void set_layer(Handle handle, Layer layer) { detail::call(kasuri_space_set_layer, c(), handle, layer); }
    void set_mask(Handle handle, Mask mask) { detail::call(kasuri_space_set_mask, c(), handle, mask); }
    void set_user(Handle handle, uint64_t data) { detail::call(kasuri_space_set_user, c(), handle, data); }
    void set_enabled(Handle handle, bool is_on) { detail::call(kasuri_space_set_enabled, c(), handle, is_on); }
    /// With zero, the solid blocks from all sides.
    void set_one_way(Handle solid, Vec2 direction) { detail::call(kasuri_space_set_one_way, c(), solid, direction); }
    void set_blocked_by_actors(Handle actor, Mask layers) {
        detail::call(kasuri_space_set_blocked_by_actors, c(), actor, layers);
    }
    /// The default is the walls of the actor's own layer.
    void set_blocked_by_walls(Handle actor, Mask layers) {
        detail::call(kasuri_space_set_blocked_by_walls, c(), actor, layers);
    }
    void set_pushes(Handle actor, bool is_on) { detail::call(kasuri_space_set_pushes, c(), actor, is_on); }
    void set_platformer(Handle actor, const Platformer &settings) {
        detail::call(kasuri_space_set_platformer, c(), actor, settings);
    }

    /// Moves an actor by as much of this frame's displacement as the obstacles allow, and slides it along them.
    Movement move_and_slide(Handle actor, Vec2 motion) {
        return detail::get<Movement>(kasuri_space_move_and_slide, c(), actor, motion);
    }
    /// Moves the actor of each item of a range in turn, or none if any move would fail.
    template <class Range, class H, class M>
    List<Movement> move_and_slide_all(const Range &items, const H &handle_of, const M &motion_of) {
        using detail::Move;
        const List<Move> moves = detail::moves(items, handle_of, motion_of);
        List<Movement> results;
        results.resize(moves.size());
        const bool has_moved =
            detail::call(kasuri_space_move_and_slide_all, c(), moves.size(), field_of(moves, &Move::handle),
                         field_of(moves, &Move::x), field_of(moves, &Move::y), detail::out(results.data()));
        results.resize(has_moved ? moves.size() : 0);
        return results;
    }
    /// A dry run, which pushes nothing.
    Movement test_move(Handle actor, Vec2 motion) const {
        return detail::get<Movement>(kasuri_space_test_move, c(), actor, motion);
    }
    /// Lets a platformer fall through its one-way floor. Returns false if it stands on none.
    bool drop_through(Handle actor) { return detail::get<bool>(kasuri_space_drop_through, c(), actor); }
    /// Moves a solid, which pushes and carries actors.
    SolidMovement move_solid(Handle solid, Vec2 motion) {
        return detail::get<SolidMovement>(kasuri_space_move_solid, c(), solid, motion);
    }
    SolidMovement move_solid_to(Handle solid, Vec2 at) {
        return detail::get<SolidMovement>(kasuri_space_move_solid_to, c(), solid, at);
    }
    /// Moves a sensor, which meets the bodies on its way.
    void move_sensor(Handle sensor, Vec2 motion) { detail::call(kasuri_space_move_sensor, c(), sensor, motion); }

    /// Ends a frame. The next seven calls give its events.
    void step() { detail::call(kasuri_space_step, c()); }
    List<BodyPair> touching() const {
        return detail::list<BodyPair>(kasuri_space_events, c(), KasuriEventList{KASURI_EVENTS_PAIRS});
    }
    List<BodyPair> began() const {
        return detail::list<BodyPair>(kasuri_space_events, c(), KasuriEventList{KASURI_EVENTS_BEGAN});
    }
    List<BodyPair> ended() const {
        return detail::list<BodyPair>(kasuri_space_events, c(), KasuriEventList{KASURI_EVENTS_ENDED});
    }
    List<WallPair> wall_pairs() const {
        return detail::list<WallPair>(kasuri_space_wall_events, c(), KasuriEventList{KASURI_EVENTS_PAIRS});
    }
    List<WallPair> wall_began() const {
        return detail::list<WallPair>(kasuri_space_wall_events, c(), KasuriEventList{KASURI_EVENTS_BEGAN});
    }
    List<WallPair> wall_ended() const {
        return detail::list<WallPair>(kasuri_space_wall_events, c(), KasuriEventList{KASURI_EVENTS_ENDED});
    }
    List<Crush> crushed() const { return detail::list<Crush>(kasuri_space_crushed, c()); }
    std::optional<Contact> contact(Handle a, Handle b) const {
        return detail::find<Contact>(kasuri_space_contact, c(), a, b);
    }

    std::optional<Touch> raycast(Vec2 from, Vec2 motion, QueryFilter filter = {}) const {
        return detail::find<Touch>(kasuri_space_raycast, c(), from, motion, filter);
    }
    std::optional<Touch> shape_cast(const Shape &convex, Vec2 motion, QueryFilter filter = {}) const {
        return detail::find<Touch>(kasuri_space_shape_cast, c(), convex, motion, filter);
    }
    bool line_of_sight(Vec2 a, Vec2 b, QueryFilter filter = {}) const {
        return detail::get<bool>(kasuri_space_line_of_sight, c(), a, b, filter);
    }
    List<Obstacle> overlapping(const Shape &region, QueryFilter filter = {}) const {
        return detail::list<Obstacle>(kasuri_space_overlapping, c(), region, filter);
    }
    /// Whether a shape is inside nothing. It may touch.
    bool is_free(const Shape &region, QueryFilter filter = {}) const {
        return detail::get<bool>(kasuri_space_is_free, c(), region, filter);
    }
    std::optional<NearestObstacle> nearest(const Shape &from, Real range, QueryFilter filter = {}) const {
        return detail::find<NearestObstacle>(kasuri_space_nearest, c(), from, range, filter);
    }
    /// The closest position at which a convex shape fits, for spawning.
    std::optional<Vec2> nearest_free_position(const Shape &local, Vec2 wanted, Real range,
                                              QueryFilter filter = {}) const {
        return detail::find<Vec2>(kasuri_space_nearest_free_position, c(), local, wanted, range, filter);
    }
    /// Each bullet that hits a wall or a body, with its first `Touch`.
    template <class Bullets> auto scan(const Bullets &bullets, QueryFilter filter = {}) const {
        return detail::scan_walls<Touch>(bullets, [&](const KasuriBullets *list, auto... rest) {
            return kasuri_space_scan(c(), list, filter.c(), rest...);
        });
    }
    /// Stops or reflects a pool's bullets at walls and solids, and returns what they hit.
    List<BulletResult<BulletId, Touch>> stop_bullets(Pool &pool, QueryFilter filter = {}) const {
        return detail::call(kasuri_space_stop_bullets, c(), pool.c(), filter) ? pool.stopped()
                                                                              : decltype(pool.stopped())();
    }
    /// The corners of what can be seen within a `Circle` or a `Sector`.
    List<Vec2> visibility_polygon(const Shape &sight, QueryFilter filter = {}) const {
        return detail::list<Vec2>(kasuri_space_visibility_polygon, c(), sight, filter);
    }
    /// The merged edges that block the view, for shadows.
    List<Segment> edges(Aabb region, QueryFilter filter = {}) const {
        return detail::list<Segment>(kasuri_space_edges, c(), region, filter);
    }
    List<Line> outlines(Aabb view) const { return detail::list<Line>(kasuri_space_outlines, c(), view); }

    /// Wakes the chunks near the players. A body outside of them is in no pair.
    void update_active_chunks(ActiveChunks &active, const detail::Items<Vec2> &players) {
        detail::call(kasuri_space_update_active_chunks, c(), active.c(), players, players.size());
    }
    /// Moves the origin to the chunk at a position. Subtract the result from the positions that the game stores.
    Vec2 shift_origin(Vec2 at) { return detail::get<Vec2>(kasuri_space_shift_origin, c(), at); }
};

} // namespace kasuri
