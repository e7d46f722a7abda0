// The bodies of a space, and the results of their moves.

#pragma once

#include "mover.hpp"

namespace kasuri {

/// What a body is for. No body is a `Wall`, but a `Line` may be.
enum class Role : KasuriBodyRole {
    Actor = KASURI_BODY_ACTOR,
    Pushable = KASURI_BODY_PUSHABLE,
    Solid = KASURI_BODY_SOLID,
    Sensor = KASURI_BODY_SENSOR,
    Wall = KASURI_BODY_WALL
};

/// The settings that make an actor walk on floors and ride platforms. Gravity and jumping stay the game's.
class Platformer {
    KasuriPlatformer value{};

  public:
    /// No platformer: the actor moves freely.
    Platformer() = default;
    /// `up` is the direction against gravity: (0, -1) if y points down.
    explicit Platformer(Vec2 up) : value(kasuri_platformer(up.c())) {}
    const KasuriPlatformer &c() const { return value; }
    /// The angle of the steepest floor, in radians. The default is 45 degrees.
    Platformer &max_slope(Real radians) & {
        value.max_slope = radians;
        return *this;
    }
    Platformer max_slope(Real radians) && { return max_slope(radians); }
    Platformer &step_height(Real height) & {
        value.step_height = height;
        return *this;
    }
    Platformer step_height(Real height) && { return step_height(height); }
    /// The height of the highest ledge that the actor walks down without falling.
    Platformer &snap_distance(Real height) & {
        value.snap_distance = height;
        return *this;
    }
    Platformer snap_distance(Real height) && { return snap_distance(height); }
    /// How far a rising actor may step aside to pass the corner of a ceiling.
    Platformer &corner_correction(Real length) & {
        value.corner_correction = length;
        return *this;
    }
    Platformer corner_correction(Real length) && { return corner_correction(length); }
};

/// The description of a new body. Its shape is in local space, so centre that on (0, 0).
class Body {
    friend class Space;
    Role role;
    Shape shape;
    KasuriBody options = detail::defaults(kasuri_body_init);

    Body(Role its_role, Shape local) : role(its_role), shape(std::move(local)) {}

  public:
    /// A hero or an enemy, which moves and slides. Its shape must be convex.
    static Body actor(const Shape &local) { return {Role::Actor, local}; }
    /// A door or a platform. It blocks, pushes and carries actors.
    static Body solid(const Shape &local) { return {Role::Solid, local}; }
    /// A crate, which actors push. Its shape must be convex.
    static Body pushable(const Shape &local) { return {Role::Pushable, local}; }
    /// A trigger, a coin or a hit box. It never blocks.
    static Body sensor(const Shape &local) { return {Role::Sensor, local}; }

    Body &position(Vec2 at) & {
        options.pose.position = at.c();
        return *this;
    }
    Body position(Vec2 at) && { return position(at); }
    Body &rotation(Rotation turn) & {
        options.pose.rotation = turn.c();
        return *this;
    }
    Body rotation(Rotation turn) && { return rotation(turn); }
    Body &layer(Layer own) & {
        options.layer = own.number;
        return *this;
    }
    Body layer(Layer own) && { return layer(own); }
    /// Two bodies meet only if each one's mask contains the other's layer. The default is all layers.
    Body &mask(Mask layers) & {
        options.mask = layers.bits;
        return *this;
    }
    Body mask(Mask layers) && { return mask(layers); }
    /// A number for the game's own use. Events repeat it.
    Body &user(uint64_t data) & {
        options.user = data;
        return *this;
    }
    Body user(uint64_t data) && { return user(data); }
    Body &enabled(bool is_on) & {
        options.is_enabled = is_on;
        return *this;
    }
    Body enabled(bool is_on) && { return enabled(is_on); }
    /// Makes a solid block only what goes in this direction.
    Body &one_way_towards(Vec2 direction) & {
        options.one_way_towards = direction.c();
        return *this;
    }
    Body one_way_towards(Vec2 direction) && { return one_way_towards(direction); }
    /// The default is none for an actor, and all for a pushable body.
    Body &blocked_by_actors(Mask layers) & {
        (role == Role::Pushable ? options.pushable_blocked_by_actors : options.blocked_by_actors) = layers.bits;
        return *this;
    }
    Body blocked_by_actors(Mask layers) && { return blocked_by_actors(layers); }
    Body &pushes(bool is_on) & {
        options.pushes = is_on;
        return *this;
    }
    Body pushes(bool is_on) && { return pushes(is_on); }
    Body &response(Response own) & {
        options.response = detail::to_c(own);
        return *this;
    }
    Body response(Response own) && { return response(own); }
    /// Lets an actor step aside by up to this distance to pass a corner.
    Body &nudge(Real length) & {
        options.nudge = length;
        return *this;
    }
    Body nudge(Real length) && { return nudge(length); }
    Body &platformer(const Platformer &settings) & {
        options.platformer = settings.c();
        return *this;
    }
    Body platformer(const Platformer &settings) && { return platformer(settings); }
};

/// The state of a body. Members that do not apply to it are zero. `KasuriBodyState` describes them.
struct BodyState {
    Pose pose, offset;
    Handle parent;
    uint64_t user;
    Handle floor_body;
    Vec2 floor_normal, floor_velocity, one_way;
    Platformer platformer;
    Role role;
    Layer layer;
    Mask mask;
    bool is_enabled, is_on_floor, is_asleep;
    uint32_t reserved[8];
};

/// The result of an actor's move.
struct Movement {
    /// The new position, the motion that was blocked, the motion to go on with, and the push out of obstacles.
    Vec2 position, left, onward, push;
    /// How far a platformer's floor has moved in its last frame.
    Vec2 floor_velocity;
    uint32_t touch_count;
    /// An actor is stuck if no push could free it. The others are for platformers.
    bool is_stuck, is_on_floor, is_on_wall, is_on_ceiling;
    Touch floor, wall, ceiling, all_touches[KASURI_MAX_TOUCHES];
    uint32_t reserved[4];

    /// The bodies that the actor pushed, and then the walls and bodies that blocked it.
    Span<const Touch> touches() const & { return {all_touches, touch_count}; }
    List<Touch> touches() const && { return detail::gather<Touch>(touches()); }
};

/// A body that a solid could not push any further.
struct Crush {
    Handle body;
    uint64_t user;
    Handle solid;
    Obstacle against;

    explicit operator bool() const { return body != Handle{}; }
};

/// The result of a solid's move. It stops at a body that it would crush.
struct SolidMovement {
    Vec2 position, left;
    Crush crushed;
};

/// Two bodies that touch. An actor comes first, and a sensor last.
struct BodyPair {
    Handle a, b;
    uint64_t user_a, user_b;

    /// If `handle` is one of the two bodies, the other one and its user value.
    std::optional<std::pair<Handle, uint64_t>> other(Handle handle) const {
        return handle == a ? std::pair(b, user_b) : handle == b ? std::optional(std::pair(a, user_a)) : std::nullopt;
    }
    /// If the bodies have these user values in either order, their handles in the order of the arguments.
    std::optional<std::pair<Handle, Handle>> between(uint64_t first, uint64_t second) const {
        return user_a == first && user_b == second   ? std::pair(a, b)
               : user_b == first && user_a == second ? std::optional(std::pair(b, a))
                                                     : std::nullopt;
    }
};

/// A body, and a wall that has blocked it.
struct WallPair {
    Handle body;
    uint64_t user;
    Obstacle wall;
};

} // namespace kasuri
