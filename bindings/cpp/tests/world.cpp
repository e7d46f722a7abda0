// Worlds.

#include "check.hpp"

using namespace kasuri;

namespace {

struct Actor {
    Handle handle;
    Vec2 at;
    double angle;
};

void test_colliders() {
    World world;
    const Handle handle =
        world.insert(Collider(Circle(2)).position({1, 2}).rotation(0).layer(Layer(3)).mask(Layer(4)).user(5).swept());
    EXPECT(world.position(handle) == Vec2(1, 2) && world.layer(handle) == Layer(3) && world.mask(handle) == Layer(4));
    EXPECT(world.user(handle) == 5 && world.is_swept(handle) && world.is_enabled(handle) && handle_index(handle) == 0);
    world.set_layer(handle, Layer(1));
    world.set_mask(handle, Mask());
    world.set_user(handle, 6);
    world.set_swept(handle, false);
    world.set_one_way(handle, {0, 1});
    world.set_shape(handle, Polygon{{0, 0}, {4, 0}, {0, 2}});
    world.set_pose(handle, {{10, 0}});
    world.set_rotation(handle, Rotation::from_degrees(90));
    world.shift_origin({5, 0});
    EXPECT(world.layer(handle) == Layer(1) && world.mask(handle) == Mask() && world.user(handle) == 6);
    EXPECT(!world.is_swept(handle) && world.one_way(handle) == Vec2(0, 1) && world.pose(handle).rotation.sin == 1);
    world.set_awake_regions({Aabb({100, 100}, {200, 200})});
    EXPECT(world.is_asleep(handle));
    world.wake_all();
    world.set_enabled(handle, false);
    EXPECT(!world.is_asleep(handle) && !world.is_enabled(handle) && are(world.handles(), {handle}));

    const Shape shape = world.shape(handle);
    EXPECT(world.remove(handle) && !world.remove(handle) && !world.contains(handle));
    EXPECT(overlaps(shape, Point(5, 4)) && !overlaps(shape, Point(7, 0)));
    EXPECT(fails(KASURI_STATUS_STALE, "stale", [&] { world.set_position(handle, {0, 0}); }));
}

void test_pairs_and_queries() {
    World world;
    const Threads threads(2);
    world.set_threads(&threads);
    std::vector<Actor> actors;
    actors.reserve(100);
    for (int index = 0; index < 100; index++) {
        actors.push_back({world.insert(Circle(5)), {8 * index, 0}, 0});
    }
    world.set_positions(actors, &Actor::handle, &Actor::at);
    const Handle first = actors[0].handle, second = actors[1].handle, third = actors[2].handle;
    EXPECT(world.pairs().size() == 99 && world.pairs()[0].b == second && world.contacts()[98].contact.depth == 2);
    world.step();
    world.teleport(first, {0, 50});
    world.set_swept(first, true);
    world.set_position(first, {0, -50});
    world.step();
    EXPECT(world.began().empty() && world.ended().empty() && world.touching().size() == 99);
    EXPECT(world.impacts()[0].pair.a == first && world.impacts()[0].impact.time == 0.44F);

    EXPECT(are(world.overlapping(Point(12, 0)), {second, third}) && world.contact(second, third)->normal == Vec2(1, 0));
    EXPECT(world.ray({-7, 0}, {20, 0})->time == 0.5F && world.ray({-7, 0}, {20, 0}, second)->handle == third);
    EXPECT(world.ray_all({-7, 0}, {50, 0}, Filter(second).except(third)).size() == 4 &&
           !world.ray({0, 0}, {9, 0}, Layer(1)));
    EXPECT(world.cast(Circle({8, 16}, 1), {0, -20})->surface_normal() == Vec2(0, 1));
    EXPECT(world.cast_all(Circle({12, 16}, 1), {0, -20}).size() == 2 && world.nearest(Point(8, 9), 10)->distance == 4);

    actors[2].angle = 1;
    world.set_poses(
        actors, &Actor::handle, [](const Actor &actor) { return actor.at * 2; }, &Actor::angle);
    EXPECT(world.position(third) == Vec2(32, 0) && world.pose(third).rotation.radians() == 1);
    actors[7].handle = {};
    EXPECT(fails(KASURI_STATUS_STALE, "7", [&] { world.set_positions(actors, &Actor::handle, &Actor::at); }));
}

void test_value_semantics() {
    World world;
    const Handle handle = world.insert(Point(0, 0));
    World copy = world, loaded = World::from_bytes(world.to_bytes());
    world.clear();
    EXPECT(world.size() == 0 && copy.contains(handle) && loaded.contains(handle));
    world = std::move(copy);
    // NOLINTNEXTLINE(bugprone-use-after-move, clang-analyzer-cplusplus.Move): that is what this tests.
    EXPECT(fails(KASURI_STATUS_NULL_POINTER, "world", [&] { copy.step(); }));
    copy = loaded;
    EXPECT(world.size() == 1 && copy.size() == 1);
    EXPECT(fails(KASURI_STATUS_INVALID, "snapshot", [] { World::from_bytes(std::string("{}")); }));
}

} // namespace

void test_world() {
    test_colliders();
    test_pairs_and_queries();
    test_value_semantics();
}
