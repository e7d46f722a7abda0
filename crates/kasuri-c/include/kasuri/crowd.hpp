// Crowds of round agents, such as the enemies of a survivors-like game.

#pragma once

#include "space.hpp"

namespace kasuri {

/// Identifies an agent. It is stale after a removal.
enum class AgentId : KasuriAgentId {};

/// A small number that is unique among a crowd's agents and never changes, to index the game's own arrays.
inline size_t agent_slot(AgentId id) { return detail::get<size_t>(kasuri_agent_slot, id); }

/// The state of one agent. `KasuriAgent` describes the members.
struct Agent {
    AgentId id{};
    uint64_t user = 0;
    Vec2 position, desired_velocity, knockback, velocity;
    float radius = 0, speed = 0, weight = 1;
    bool is_pinned = false;
    uint32_t reserved[4] = {};

    Agent() = default;
    /// `seek` and a flow field send the agent at its speed, in units per second.
    Agent(Vec2 at, Real its_radius, Real its_speed = 0) : position(at), radius(its_radius), speed(its_speed) {}
    detail::Out<const Agent> c() const { return {this}; }
};

/// The arrays of all agents, which are valid until the crowd is next changed.
struct Agents {
    size_t count;
    const float *x, *y, *radii;
    const AgentId *ids;
    const uint64_t *users;
};

struct AgentHit {
    AgentId agent;
    float time;
    Vec2 normal, point;

    Vec2 surface_normal() const { return Vec2() - normal; }
};

struct NearestAgent {
    AgentId agent;
    /// The distance to the agent's rim, and its centre.
    float distance;
    Vec2 position;
};

/// One step moves all agents, keeps them apart, and slides them along the walls. A scan takes the crowd itself as its
/// bullets or targets.
class Crowd : public detail::Object<Crowd, KasuriCrowd, kasuri_crowd_free, kasuri_crowd_copy> {
    friend Object;
    static KasuriCrowd *blank() { return detail::get<KasuriCrowd *>(kasuri_crowd_new); }
    explicit Crowd(KasuriCrowd *owned) : Object(owned) {}

    std::tuple<Layer, Mask, float> settings() const {
        std::tuple<Layer, Mask, float> all;
        detail::call(kasuri_crowd_settings, c(), &std::get<Layer>(all).number, &std::get<Mask>(all).bits,
                     &std::get<float>(all));
        return all;
    }

  public:
    using Key = AgentId;

    Crowd() : Object(blank()) {}
    /// A snapshot, which all later versions can load.
    std::vector<uint8_t> to_bytes() const { return detail::bytes(kasuri_crowd_to_bytes, c()); }
    template <class Bytes> static Crowd from_bytes(const Bytes &bytes) {
        return Crowd(detail::get<KasuriCrowd *>(kasuri_crowd_from_bytes, detail::bytes_of(bytes), std::size(bytes)));
    }
    void set_threads(const Threads *threads) {
        detail::call(kasuri_crowd_set_threads, c(), threads != nullptr ? threads->c() : nullptr);
    }
    /// The agents meet the walls that block their layer, and the bodies on the layers of their mask.
    Layer layer() const { return std::get<Layer>(settings()); }
    void set_layer(Layer own) { detail::call(kasuri_crowd_set_layer, c(), own); }
    Mask mask() const { return std::get<Mask>(settings()); }
    void set_mask(Mask layers) { detail::call(kasuri_crowd_set_mask, c(), layers); }
    /// The default is the walls of the agents' own layer.
    void set_blocked_by_walls(Mask layers) { detail::call(kasuri_crowd_set_blocked_by_walls, c(), layers); }
    float knockback_time() const { return std::get<float>(settings()); }
    void set_knockback_time(Real seconds) { detail::call(kasuri_crowd_set_knockback_time, c(), seconds); }

    AgentId spawn(const Agent &agent) { return detail::get<AgentId>(kasuri_crowd_spawn, c(), agent); }
    /// Returns false if the id was stale. The last agent of the arrays takes the removed one's place.
    bool remove(AgentId id) { return detail::call_unless_stale(kasuri_crowd_remove, c(), id); }
    void clear() { detail::call(kasuri_crowd_clear, c()); }
    std::optional<Agent> get(AgentId id) const {
        Agent agent;
        return detail::call_unless_stale(kasuri_crowd_get, c(), id, detail::out(&agent)) ? std::optional(agent)
                                                                                         : std::nullopt;
    }
    /// Overwrites the agent that has the same id.
    void set(const Agent &agent) { detail::call(kasuri_crowd_set, c(), agent); }
    Agents agents() const { return detail::get<Agents>(kasuri_crowd_agents, c()); }
    size_t size() const { return agents().count; }
    std::optional<size_t> index_of(AgentId id) const { return detail::find<size_t>(kasuri_crowd_index_of, c(), id); }
    bool contains(AgentId id) const { return index_of(id).has_value(); }

    /// Sends every agent straight towards a point. Among walls, use a `FlowField`.
    void seek(Vec2 point) { detail::call(kasuri_crowd_seek, c(), point); }
    /// Sets every agent's desired velocity to `velocity_of(index)`. The function must not change the crowd.
    template <class Function> void steer(const Function &velocity_of) {
        List<Vec2> velocities;
        velocities.resize(size());
        for (size_t index = 0; index < velocities.size(); index++) {
            velocities[index] = velocity_of(index);
        }
        detail::call(kasuri_crowd_steer, c(), velocities.size(), detail::field_of(velocities, &Vec2::x),
                     detail::field_of(velocities, &Vec2::y));
    }
    void set_desired_velocity(AgentId id, Vec2 velocity) {
        detail::call(kasuri_crowd_set_desired_velocity, c(), id, velocity);
    }
    /// Throws an agent by an offset, during the next fraction of a second.
    void knock_back(AgentId id, Vec2 offset) { detail::call(kasuri_crowd_knock_back, c(), id, offset); }

    /// Moves the agents for a time in seconds. The shapes part the crowd, as the actors of a space do.
    void step(const TileMap &map, Real seconds, const detail::Items<Shape> &parting = {}) {
        detail::call(kasuri_crowd_step, c(), map, detail::borrow_shapes(parting).data(), parting.size(), seconds);
    }
    void step(const Space &space, Real seconds, const detail::Items<Shape> &parting = {}) {
        detail::call(kasuri_crowd_step_in, c(), space, detail::borrow_shapes(parting).data(), parting.size(), seconds);
    }
    /// The agents that the last step found in a wall or a solid, with no way out.
    List<AgentId> crushed() const { return detail::list<AgentId>(kasuri_crowd_crushed, c()); }
    void shift_origin(Vec2 shift) { detail::call(kasuri_crowd_shift_origin, c(), shift); }

    List<AgentId> overlapping(const Shape &shape) const {
        return detail::list<AgentId>(kasuri_crowd_overlapping, c(), shape);
    }
    std::optional<AgentHit> raycast(Vec2 from, Vec2 motion) const { return shape_cast(Point(from), motion); }
    std::optional<AgentHit> shape_cast(const Shape &shape, Vec2 motion,
                                       const detail::Items<AgentId> &excluded = {}) const {
        return detail::find<AgentHit>(kasuri_crowd_shape_cast, c(), shape, motion, excluded, excluded.size());
    }
    std::optional<NearestAgent> nearest(const Shape &shape, Real range,
                                        const detail::Items<AgentId> &excluded = {}) const {
        return detail::find<NearestAgent>(kasuri_crowd_nearest, c(), shape, range, excluded, excluded.size());
    }
    /// The part of a motion that a shape can make if it cannot push the agents.
    Vec2 limit_motion(const Shape &shape, Vec2 motion) const {
        return detail::get<Vec2>(kasuri_crowd_limit_motion, c(), shape, motion);
    }

    detail::PreparedIds<AgentId> prepare() const {
        const Agents all = agents();
        detail::PreparedIds<AgentId> ready;
        if (all.count > 0) {
            ready.list.count = all.count;
            ready.list.x = KASURI_ARRAY(all.x);
            ready.list.y = KASURI_ARRAY(all.y);
            ready.list.radius = KASURI_ARRAY(all.radii);
            ready.list.owners = KASURI_ARRAY(all.ids);
        }
        return ready;
    }
};

} // namespace kasuri
