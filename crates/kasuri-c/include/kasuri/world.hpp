// A set of colliders, with a broad phase that finds all overlapping pairs.

#pragma once

#include "query.hpp"
#include "threads.hpp"

namespace kasuri {

/// Identifies a collider of a world, or a body of a space. It is never `Handle{}`, and is stale after a removal.
enum class Handle : KasuriHandle {};

/// A small number that is unique among the live handles, to index the game's own arrays.
inline uint32_t handle_index(Handle handle) { return kasuri_handle_index(static_cast<KasuriHandle>(handle)); }

/// The description of a new collider. Its shape is in local space, so centre that on (0, 0).
class Collider {
    friend class World;
    Shape shape;
    KasuriCollider options = detail::defaults(kasuri_collider_init);

  public:
    template <class S, detail::If<std::is_convertible_v<S, Shape>> = 0> Collider(const S &local) : shape(local) {}
    Collider &position(Vec2 at) & {
        options.pose.position = at.c();
        return *this;
    }
    Collider position(Vec2 at) && { return position(at); }
    Collider &rotation(Rotation turn) & {
        options.pose.rotation = turn.c();
        return *this;
    }
    Collider rotation(Rotation turn) && { return rotation(turn); }
    Collider &layer(Layer own) & {
        options.layer = own.number;
        return *this;
    }
    Collider layer(Layer own) && { return layer(own); }
    /// Two colliders can be a pair if either one's mask contains the other's layer. The default is layer 0 only.
    Collider &mask(Mask layers) & {
        options.mask = layers.bits;
        return *this;
    }
    Collider mask(Mask layers) && { return mask(layers); }
    Collider &user(uint64_t data) & {
        options.user = data;
        return *this;
    }
    Collider user(uint64_t data) && { return user(data); }
    /// A swept collider also pairs with everything along its path since the last step.
    Collider &swept(bool is_swept = true) & {
        options.swept = is_swept;
        return *this;
    }
    Collider swept(bool is_swept = true) && { return swept(is_swept); }
};

/// Selects the colliders that a query tests. It converts from a layer, a mask, or a handle to exclude.
class Filter {
    Mask layers = Mask::all();
    List<Handle> excluded;

  public:
    Filter() = default;
    Filter(Mask wanted) : layers(wanted) {}
    Filter(Layer wanted) : layers(wanted) {}
    Filter(Handle unwanted) { except(unwanted); }
    /// Excludes one more collider.
    Filter &except(Handle handle) & {
        excluded.push_back(handle);
        return *this;
    }
    Filter except(Handle handle) && { return except(handle); }

    KasuriFilter c() const {
        return excluded.size() == 1 ? kasuri_filter_except(layers.bits, detail::to_c(excluded[0]))
                                    : kasuri_filter_except_all(layers.bits, detail::out(excluded.data()),
                                                               static_cast<uint32_t>(excluded.size()));
    }
};

/// Two colliders that touch. The mask of `a` contains the layer of `b`. If both do, `a` is the lower handle.
struct Pair {
    Handle a, b;
    /// The time of impact, if either is swept.
    float time;
};

struct PairImpact {
    Pair pair;
    Impact impact;
};

struct PairContact {
    Pair pair;
    Contact contact;
};

/// A hit on a collider. The normal points into it.
struct Hit {
    Handle handle;
    float time;
    Vec2 normal, point;

    Vec2 surface_normal() const { return Vec2() - normal; }
};

struct Nearest {
    Handle handle;
    float distance;
    Vec2 point;
};

namespace detail {

// A handle and a vector, as batch calls read them.
struct Move {
    Handle handle;
    float x, y, angle;
};

template <class Range, class H, class P> List<Move> moves(const Range &items, const H &handle_of, const P &vector_of) {
    return gather<Move>(items, [&](const auto &item) {
        const Vec2 vector = std::invoke(vector_of, item);
        return Move{std::invoke(handle_of, item), vector.x, vector.y, 0};
    });
}

} // namespace detail

/// A set of colliders. It needs no bounds or cell size. A call with a stale handle fails.
class World : public detail::Object<World, KasuriWorld, kasuri_world_free, kasuri_world_copy> {
    friend Object;
    static KasuriWorld *blank() { return detail::get<KasuriWorld *>(kasuri_world_new); }
    explicit World(KasuriWorld *owned) : Object(owned) {}

  public:
    World() : Object(blank()) {}
    /// A snapshot, which all later versions can load.
    std::vector<uint8_t> to_bytes() const { return detail::bytes(kasuri_world_to_bytes, c()); }
    template <class Bytes> static World from_bytes(const Bytes &bytes) {
        return World(detail::get<KasuriWorld *>(kasuri_world_from_bytes, detail::bytes_of(bytes), std::size(bytes)));
    }
    /// Large worlds then share their work among the threads. Null ends that.
    void set_threads(const Threads *threads) {
        detail::call(kasuri_world_set_threads, c(), threads != nullptr ? threads->c() : nullptr);
    }

    Handle insert(const Collider &collider) {
        return detail::get<Handle>(kasuri_world_insert, c(), collider.shape, &collider.options);
    }
    /// Returns false if the handle was stale.
    bool remove(Handle handle) { return detail::call_unless_stale(kasuri_world_remove, c(), handle); }
    void clear() { detail::call(kasuri_world_clear, c()); }
    size_t size() const { return detail::get<size_t>(kasuri_world_count, c()); }
    bool contains(Handle handle) const { return detail::get<bool>(kasuri_world_contains, c(), handle); }
    List<Handle> handles() const { return detail::list<Handle>(kasuri_world_handles, c()); }

    Pose pose(Handle handle) const { return detail::get<Pose>(kasuri_world_pose, c(), handle); }
    Vec2 position(Handle handle) const { return pose(handle).position; }
    void set_position(Handle handle, Vec2 at) { detail::call(kasuri_world_set_position, c(), handle, at); }
    void set_rotation(Handle handle, Rotation turn) { detail::call(kasuri_world_set_rotation, c(), handle, turn); }
    void set_pose(Handle handle, Pose to) { detail::call(kasuri_world_set_pose, c(), handle, to); }
    /// Moves a collider without sweeping it.
    void teleport(Handle handle, Vec2 at) { detail::call(kasuri_world_teleport, c(), handle, at); }

    /// Moves the collider of each item of a range, or none if any move fails. The accessors are members or functions.
    template <class Range, class H, class P>
    void set_positions(const Range &items, const H &handle_of, const P &position_of) {
        using detail::Move;
        const List<Move> moves = detail::moves(items, handle_of, position_of);
        detail::call(kasuri_world_set_positions, c(), moves.size(), field_of(moves, &Move::handle),
                     field_of(moves, &Move::x), field_of(moves, &Move::y));
    }

    /// The same, with an angle in radians.
    template <class Range, class H, class P, class A>
    void set_poses(const Range &items, const H &handle_of, const P &position_of, const A &angle_of) {
        using detail::Move;
        List<Move> moves = detail::moves(items, handle_of, position_of);
        Move *move = moves.begin();
        for (const auto &item : items) {
            (move++)->angle = Real(std::invoke(angle_of, item));
        }
        detail::call(kasuri_world_set_poses, c(), moves.size(), field_of(moves, &Move::handle),
                     field_of(moves, &Move::x), field_of(moves, &Move::y), field_of(moves, &Move::angle));
    }

    /// A collider's shape in world space.
    Shape shape(Handle handle) const { return detail::get_shape(kasuri_world_shape, c(), handle); }
    void set_shape(Handle handle, const Shape &local) { detail::call(kasuri_world_set_shape, c(), handle, local); }
    Layer layer(Handle handle) const { return detail::get<Layer>(kasuri_world_layer, c(), handle); }
    void set_layer(Handle handle, Layer own) { detail::call(kasuri_world_set_layer, c(), handle, own); }
    Mask mask(Handle handle) const { return detail::get<Mask>(kasuri_world_mask, c(), handle); }
    void set_mask(Handle handle, Mask layers) { detail::call(kasuri_world_set_mask, c(), handle, layers); }
    uint64_t user(Handle handle) const { return detail::get<uint64_t>(kasuri_world_user, c(), handle); }
    void set_user(Handle handle, uint64_t data) { detail::call(kasuri_world_set_user, c(), handle, data); }
    bool is_swept(Handle handle) const { return detail::get<bool>(kasuri_world_is_swept, c(), handle); }
    void set_swept(Handle handle, bool is_on) { detail::call(kasuri_world_set_swept, c(), handle, is_on); }
    bool is_enabled(Handle handle) const { return detail::get<bool>(kasuri_world_is_enabled, c(), handle); }
    void set_enabled(Handle handle, bool is_on) { detail::call(kasuri_world_set_enabled, c(), handle, is_on); }
    /// The only direction in which a collider blocks, or zero if it blocks from all sides.
    Vec2 one_way(Handle handle) const { return detail::get<Vec2>(kasuri_world_one_way, c(), handle); }
    void set_one_way(Handle handle, Vec2 direction) { detail::call(kasuri_world_set_one_way, c(), handle, direction); }

    /// All pairs that touch, sorted. With swept colliders, call `step` instead.
    List<Pair> pairs() { return detail::list<Pair>(kasuri_world_pairs, c()); }
    List<PairContact> contacts() { return detail::list<PairContact>(kasuri_world_contacts, c()); }
    /// Ends a frame and restarts the sweeps. The next four calls give its events.
    void step() { detail::call(kasuri_world_step, c()); }
    List<Pair> touching() const {
        return detail::list<Pair>(kasuri_world_events, c(), KasuriEventList{KASURI_EVENTS_PAIRS});
    }
    List<Pair> began() const {
        return detail::list<Pair>(kasuri_world_events, c(), KasuriEventList{KASURI_EVENTS_BEGAN});
    }
    List<Pair> ended() const {
        return detail::list<Pair>(kasuri_world_events, c(), KasuriEventList{KASURI_EVENTS_ENDED});
    }
    List<PairImpact> impacts() const { return detail::list<PairImpact>(kasuri_world_impacts, c()); }

    List<Handle> overlapping(const Shape &region, const Filter &filter = {}) const {
        return detail::list<Handle>(kasuri_world_overlapping, c(), region, filter);
    }
    std::optional<Hit> ray(Vec2 from, Vec2 motion, const Filter &filter = {}) const {
        return detail::find<Hit>(kasuri_world_ray, c(), from, motion, filter);
    }
    List<Hit> ray_all(Vec2 from, Vec2 motion, const Filter &filter = {}) const {
        return detail::list<Hit>(kasuri_world_ray_all, c(), from, motion, filter);
    }
    std::optional<Hit> cast(const Shape &moving, Vec2 motion, const Filter &filter = {}) const {
        return detail::find<Hit>(kasuri_world_cast, c(), moving, motion, filter);
    }
    List<Hit> cast_all(const Shape &moving, Vec2 motion, const Filter &filter = {}) const {
        return detail::list<Hit>(kasuri_world_cast_all, c(), moving, motion, filter);
    }
    std::optional<Nearest> nearest(const Shape &from, Real range, const Filter &filter = {}) const {
        return detail::find<Nearest>(kasuri_world_nearest, c(), from, range, filter);
    }
    std::optional<Contact> contact(Handle a, Handle b) const {
        return detail::find<Contact>(kasuri_world_contact, c(), a, b);
    }

    /// Puts to sleep the colliders that touch none of these boxes. A sleeping one is in no pair.
    void set_awake_regions(const detail::Items<Aabb> &regions) {
        detail::call(kasuri_world_set_awake_regions, c(), regions, regions.size());
    }
    void wake_all() { detail::call(kasuri_world_wake_all, c()); }
    bool is_asleep(Handle handle) const { return detail::get<bool>(kasuri_world_is_asleep, c(), handle); }
    /// Subtracts `origin` from every position.
    void shift_origin(Vec2 origin) { detail::call(kasuri_world_shift_origin, c(), origin); }
};

} // namespace kasuri
