// Crowds, flow fields and field of view.

#include "check.hpp"

#include <cmath>

using namespace kasuri;

namespace {

// A wall from (64, -32) to (80, 48).
TileMap new_map() {
    TileMap map({16, 16});
    for (int y = -2; y <= 2; y++) {
        map.set({4, y}, Tile::Wall);
    }
    return map;
}

void test_agents() {
    Crowd crowd;
    EXPECT(hits(Circle(99), crowd).empty());
    const AgentId first = crowd.spawn({{10, 0}, 4}), second = crowd.spawn({{30, 0}, 4}),
                  third = crowd.spawn({{50, 0}, 4, 60});
    Agent agent = *crowd.get(second);
    agent.user = 9;
    agent.is_pinned = true;
    crowd.set(agent);
    EXPECT(are(crowd.overlapping(Circle({20, 0}, 6)), {first, second}) && crowd.raycast({0, 0}, {12, 0})->time == 0.5F);
    EXPECT(crowd.shape_cast(Point(0, 0), {99, 0}, {first})->agent == second &&
           crowd.nearest(Point(0, 0), 99, {first, second})->distance == 46);
    EXPECT(crowd.limit_motion(Circle({-10, 0}, 6), {30, 0}).x <= 10 && crowd.remove(first) && !crowd.get(first));
    EXPECT(crowd.index_of(third) == size_t{0} && agent_slot(third) == 2 &&
           are(hits(Circle(99), crowd), {second, third}));
    Space space(TileMap({16, 16}));
    space.insert(Body::solid(Circle({50, 0}, 1)));
    const auto blocked = space.scan(crowd);
    EXPECT(blocked.size() == 1 && blocked[0].bullet == third);

    crowd.set_layer(Layer(2));
    crowd.set_mask(Layer(3));
    crowd.set_knockback_time(0.5);
    crowd.shift_origin({0, 7});
    const Crowd saved = Crowd::from_bytes(crowd.to_bytes());
    crowd.clear();
    EXPECT(!crowd.contains(third) && saved.size() == 2 && saved.get(second)->is_pinned && saved.agents().users[1] == 9);
    EXPECT(saved.layer() == Layer(2) && saved.mask() == Layer(3) && saved.knockback_time() == 0.5F &&
           saved.agents().y[0] == -7);
}

void test_steps() {
    const TileMap map = new_map();
    Crowd crowd;
    crowd.set_threads(nullptr);
    const AgentId walker = crowd.spawn({{0, 0}, 4, 60}), idler = crowd.spawn({{0, 200}, 4});
    crowd.seek({500, 0});
    EXPECT(crowd.get(walker)->desired_velocity == Vec2(60, 0));
    crowd.steer([](size_t index) { return Vec2(0, index); });
    EXPECT(crowd.get(idler)->desired_velocity == Vec2(0, 1));
    crowd.set_desired_velocity(walker, {120, 0});
    crowd.knock_back(idler, {0, 1});
    for (int frame = 0; frame < 60; frame++) {
        crowd.step(map, 1.0 / 60, {Circle({2, 201}, 8)});
    }
    EXPECT(std::abs(crowd.get(walker)->position.x - 60) < 0.1F && crowd.get(idler)->position.x < -5 &&
           crowd.crushed().empty());
}

void test_navigation() {
    TileMap map = new_map();
    const Tile mud = map.define(Form::Floor);
    FlowField field(300, FlowSettings().radius(1).layers(Layer(0)).diagonals(false).cost(mud, 3));
    field.update(map, {{88, 8}});
    const Vec2 places[] = {{56, 8}, {72, 8}};
    const auto samples = FlowField(field).sample(map, places, [](Vec2 at) { return at; });
    EXPECT(samples[0].distance == 128 && std::isinf(samples[1].distance));
    map.set({4, 0}, mud);
    EXPECT(field.sample(map, places[0]).distance == 64 && field.path(map, places[0]).size() > 1);

    Crowd crowd;
    const AgentId id = crowd.spawn({places[0], 4, 60});
    crowd.spawn({places[1], 4});
    field.steer(map, crowd);
    Congestion congestion;
    congestion.measure(crowd);
    const Congestion loaded = Congestion::from_bytes(Congestion(congestion).to_bytes());
    field.update(map, {{88, 8}}, &loaded);
    EXPECT(crowd.get(id)->desired_velocity == Vec2(60, 0) && field.sample(map, places[0]).distance > 64);
    congestion.shift_origin({0, 512});
    EXPECT(congestion.to_bytes() != loaded.to_bytes());

    FieldOfView view;
    view.update(map, {3, 1}, 2);
    EXPECT(FieldOfView(view).contains({4, 1}) && !view.contains({5, 1}) && view.cells()[0].y == -1);
}

} // namespace

void test_crowd() {
    test_agents();
    test_steps();
    test_navigation();
}
