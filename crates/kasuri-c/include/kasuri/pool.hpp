// A pool that stores and moves bullets, for games that have no bullet arrays of their own.

#pragma once

#include "obstacles.hpp"
#include "repeat.hpp"

namespace kasuri {

/// Identifies a bullet of a pool. It is never reused.
enum class BulletId : uint64_t {};

/// A shape and a facing that a pool has defined. The default is a circle of the bullet's radius.
enum class BulletKind : uint16_t {};

/// The state of one bullet. `KasuriBullet` describes the members.
struct Bullet {
    BulletId id{};
    uint64_t user = 0;
    Vec2 position, previous, velocity;
    Tally tally{};
    float radius = 0;
    uint32_t harmless_frames = 0;
    bool resistant = false;
    /// The game's own groups. None stands for layer 0.
    Mask groups;
    /// The time until the bullet expires, or 0 for no limit.
    float lifetime = 0;
    uint32_t bounces = 0;
    BulletKind kind{};
    bool passes_walls = false, expired = false;
    uint32_t reserved[1] = {};

    Bullet() = default;
    Bullet(Vec2 at, Vec2 motion_in_unit_time, Real its_radius = 0)
        : position(at), previous(at), velocity(motion_in_unit_time), radius(its_radius) {}
    detail::Out<const Bullet> c() const { return {this}; }
};

/// How a bullet's velocity changes in a unit of time. `KasuriSteering` describes the members.
struct Steering {
    float acceleration = 0;
    Vec2 gravity{};
    float turn_rate = 0, homing_rate = 0, min_speed = 0, max_speed = 0;
    Vec2 direction{};
    uint32_t reserved[3] = {};

    detail::Out<const Steering> c() const { return {this}; }
};

/// The transform of one bullet, as 24 bytes for a vertex buffer.
struct Instance {
    Vec2 position, direction;
    float radius;
    uint32_t kind;
};

/// Some of a pool's harmful bullets, for scans.
struct [[nodiscard]] PoolList {
    using Key = BulletId;
    // An assignment to the pool may replace its C object.
    const detail::Unique<KasuriPool, kasuri_pool_free> *pool;
    Mask wanted;
    bool is_still;

    /// Tests only the current positions. That is slightly faster, but a fast bullet can tunnel.
    PoolList still() const { return {pool, wanted, true}; }

    detail::PreparedIds<BulletId> prepare() const {
        detail::PreparedIds<BulletId> ready;
        ready.list.pool = pool->c();
        ready.list.group_mask = wanted.bits;
        ready.list.pool_is_still = is_still;
        return ready;
    }
};

/// In each frame: advance, spawn, stop at walls, scan, and then cull. A scan takes the pool itself as its bullets.
class Pool : public detail::Object<Pool, KasuriPool, kasuri_pool_free, kasuri_pool_copy> {
    friend Object;
    static KasuriPool *blank() { return detail::get<KasuriPool *>(kasuri_pool_new); }
    friend class Space;
    explicit Pool(KasuriPool *owned) : Object(owned) {}
    List<BulletResult<BulletId, Touch>> stopped() const {
        return detail::list<BulletResult<BulletId, Touch>>(kasuri_pool_stopped, c());
    }

  public:
    using Key = BulletId;

    Pool() : Object(blank()) {}
    /// A snapshot, which all later versions can load.
    std::vector<uint8_t> to_bytes() const { return detail::bytes(kasuri_pool_to_bytes, c()); }
    template <class Bytes> static Pool from_bytes(const Bytes &bytes) {
        return Pool(detail::get<KasuriPool *>(kasuri_pool_from_bytes, detail::bytes_of(bytes), std::size(bytes)));
    }

    /// A kind whose shape lies around (0, 0) and faces +x. Without a `facing`, it points along the velocity.
    BulletKind define(const Shape &shape, std::optional<Rotation> facing = {}) {
        return detail::get<BulletKind>(kasuri_pool_define, c(), shape, detail::out(facing ? &*facing : nullptr));
    }
    BulletId spawn(const Bullet &bullet) { return detail::get<BulletId>(kasuri_pool_spawn, c(), bullet); }
    BulletId spawn(const Bullet &bullet, const Steering &rates) { return spawn_ring(bullet, 1, rates); }
    /// Spawns copies whose velocities are spread over a full turn. Their ids are consecutive from the result.
    BulletId spawn_ring(const Bullet &bullet, size_t count, const Steering &rates = {}) {
        return detail::get<BulletId>(kasuri_pool_spawn_ring, c(), bullet, rates, count);
    }
    /// The same, but over an angle in radians around the bullet's own velocity.
    BulletId spawn_fan(const Bullet &bullet, size_t count, Real spread, const Steering &rates = {}) {
        return detail::get<BulletId>(kasuri_pool_spawn_fan, c(), bullet, rates, count, spread);
    }
    /// Returns false if the id was stale.
    bool remove(BulletId id) { return detail::call_unless_stale(kasuri_pool_remove, c(), id); }
    void clear() { detail::call(kasuri_pool_clear, c()); }

    /// A copy. To change the bullet, pass the changed copy to `set`.
    std::optional<Bullet> get(BulletId id) const {
        Bullet bullet;
        return detail::call_unless_stale(kasuri_pool_get, c(), id, detail::out(&bullet)) ? std::optional(bullet)
                                                                                         : std::nullopt;
    }
    /// Overwrites the bullet that has the same id.
    void set(const Bullet &bullet) { detail::call(kasuri_pool_set, c(), bullet); }
    Steering steering(BulletId id) const { return detail::get<Steering>(kasuri_pool_steering, c(), id); }
    void set_steering(BulletId id, const Steering &rates) { detail::call(kasuri_pool_set_steering, c(), id, rates); }
    void set_homing_targets(const detail::Items<Vec2> &targets) {
        detail::call(kasuri_pool_set_homing_targets, c(), targets, targets.size());
    }
    /// Subtracts the result of `Space::shift_origin` from all positions and homing targets.
    void shift_origin(Vec2 shift) { detail::call(kasuri_pool_shift_origin, c(), shift); }
    size_t size() const { return detail::get<size_t>(kasuri_pool_count, c()); }
    List<Bullet> bullets() const { return detail::list<Bullet>(kasuri_pool_bullets, c()); }
    List<Instance> instances() const { return detail::list<Instance>(kasuri_pool_instances, c()); }

    void advance(Real time) { detail::call(kasuri_pool_advance, c(), time); }
    /// Stops or reflects the bullets at a map or other obstacles, and returns what they hit.
    List<BulletResult<BulletId, Touch>> stop_at(const Obstacles &obstacles) {
        return detail::call(kasuri_pool_stop_at, c(), obstacles) ? stopped() : decltype(stopped())();
    }
    /// Removes the bullets that have expired or are outside a box.
    void cull(Aabb bounds) { detail::call(kasuri_pool_cull, c(), bounds); }
    /// The bullets that the last `cull` or `cancel` removed.
    List<Bullet> removed() const { return detail::list<Bullet>(kasuri_pool_removed, c()); }
    /// Removes and returns the bullets that touch a shape, unless they are resistant.
    List<Bullet> cancel(const Shape &shape, Mask groups = Mask::all()) {
        return detail::call(kasuri_pool_cancel_groups, c(), shape, groups) ? removed() : List<Bullet>();
    }

    /// The bullets in any of these groups, for a scan.
    PoolList in_groups(Mask groups) const { return {this, groups, false}; }
    PoolList still() const { return {this, Mask::all(), true}; }
    auto prepare() const { return in_groups(Mask::all()).prepare(); }

    /// By default, each bullet's graze counts once for each player.
    void set_graze_rule(Repeat rule) { detail::call(kasuri_pool_set_graze_rule, c(), rule); }
    /// Records and returns the grazes of a scan that count.
    template <class Ids> List<BulletId> count_grazes(const Ids &grazes, uint32_t player = 0) {
        List<BulletId> ids = detail::gather<BulletId>(grazes);
        ids.resize(detail::get<size_t>(kasuri_pool_count_grazes, c(), player, detail::out(ids.data()), ids.size()));
        return ids;
    }
    /// Applies a rule of your choice to the bullet's own `tally`.
    bool counts(BulletId id, Repeat rule, uint32_t frame) {
        return detail::get<bool>(kasuri_pool_counts, c(), id, rule, frame);
    }
};

} // namespace kasuri
