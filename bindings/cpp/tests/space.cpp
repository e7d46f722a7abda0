// Spaces.

#include "check.hpp"

using namespace kasuri;

namespace {

const Aabb BOX({-4, -8}, {4, 8});

// A floor whose top is at y = 64, and a wall whose left side is at x = 160.
Space new_room() {
    Space space(TileMap({16, 16}));
    for (int index = 0; index <= 10; index++) {
        space.walls().set({index, 4}, Tile::Wall);
        space.walls().set({10, index - 6}, Tile::Wall);
    }
    return space;
}

void test_the_walls_stay_with_their_space() {
    Space space = new_room(), copy = space;
    TileMap &walls = space.walls();
    walls.set({0, 0}, Tile::Wall);
    EXPECT(!space.is_free(Point(8, 8)) && copy.is_free(Point(8, 8)));
    space = std::move(copy);
    EXPECT(walls.get({0, 0}) == Tile::Empty);
    const TileMap taken = std::move(walls);
    EXPECT(!space.is_free(Point(8, 70)) && taken.get({0, 4}) == Tile::Wall);
    space.walls() = TileMap({16, 16});
    copy = Space::from_bytes(space.to_bytes());
    EXPECT(space.is_free(Point(8, 70)) && copy.walls().chunks().empty());
}

void test_bodies() {
    Space space = new_room();
    const Handle door =
        space.insert(Body::solid(BOX).position({80, 0}).rotation(0).layer(Layer(2)).mask(Layer(3)).enabled(false));
    const Handle hero = space.insert(
        Body::actor(BOX).position({20, 56}).pushes(false).nudge(1).response(Response::Stop).blocked_by_actors(Mask()));
    const Handle sword = space.attach(hero, Body::sensor(Circle(1)).position({10, 0}));
    EXPECT(fails(KASURI_STATUS_INVALID, "sensor", [&] { space.attach(hero, Body::solid(BOX)); }));
    BodyState state = space.state(door);
    EXPECT(state.role == Role::Solid && state.layer == Layer(2) && state.mask == Layer(3) && !state.is_enabled);
    space.set_layer(door, Layer(4));
    space.set_mask(door, Layer(5));
    space.set_user(door, 6);
    space.set_enabled(door, true);
    space.set_one_way(door, {0, 1});
    space.set_rotation(door, Rotation::from_degrees(90));
    state = space.state(door);
    EXPECT(state.layer == Layer(4) && state.mask == Layer(5) && state.user == 6 && state.is_enabled &&
           state.one_way == Vec2(0, 1));

    space.set_offset(sword, {-10, 0});
    space.teleport(hero, {30, 56});
    EXPECT(space.position(sword) == Vec2(20, 56) && space.state(sword).parent == hero &&
           !space.has_room_for(hero, Circle(9)));
    space.set_shape(hero, Circle(2));
    EXPECT(space.shape(hero).bounds().max == Vec2(32, 58) && space.local_shape(hero).bounds().max == Vec2(2, 2));
    EXPECT(space.remove(hero) && !space.contains(sword) && space.size() == 1 && are(space.handles(), {door}));
    ActiveChunks active(10, 0);
    space.update_active_chunks(active, {{5000, 0}});
    EXPECT(space.state(door).is_asleep && space.shift_origin({300, 0}) == Vec2(256, 0));
}

void test_moves_and_events() {
    Space space = new_room();
    const Handle hero = space.insert(Body::actor(BOX).position({20, 56}).user(1));
    const Handle coin = space.insert(Body::sensor(Circle(2)).position({40, 0}).user(2));
    const Handle crate = space.insert(Body::pushable(BOX).position({100, 56}).user(3));
    space.move_sensor(coin, {0, 56});
    EXPECT(space.test_move(hero, {500, 0}).touches()[0].obstacle.handle() == crate);
    const std::pair<Handle, Vec2> moves[] = {{hero, {500, 0}}, {crate, {1, 0}}};
    const auto moved = space.move_and_slide_all(
        moves, [](auto move) { return move.first; }, [](auto move) { return move.second; });
    EXPECT(moved[0].position == Vec2(148, 56) && moved[1].left == Vec2(1, 0));
    space.step();
    EXPECT(space.began().size() == 2 && space.began()[0].between(2, 1) == std::pair(coin, hero) &&
           !space.began()[0].other(crate));
    EXPECT(space.touching()[1].other(hero)->second == 3 && space.contact(hero, crate)->depth == 0);
    EXPECT(space.wall_began()[0].user == 3 && space.wall_pairs()[0].wall.tile() == Tile::Wall);

    const Handle press = space.insert(Body::solid(BOX).position({100, 56}));
    EXPECT(!space.move_solid(press, {10, 0}).crushed && space.move_solid_to(press, {150, 56}).crushed.body == hero);
    space.step();
    EXPECT(space.crushed()[0].solid == press && space.ended()[0].b == coin &&
           space.wall_ended().size() + space.wall_pairs().size() == 1);
}

void test_platformer() {
    Space space = new_room();
    const Handle lift = space.insert(Body::solid(Aabb({-20, 0}, {20, 2})).position({40, 32}).one_way_towards({0, 1}));
    const Handle hero = space.insert(Body::actor(BOX).position({40, 0}));
    space.set_platformer(hero, Platformer({0, -1}).max_slope(1).step_height(2).snap_distance(3).corner_correction(4));
    space.set_pushes(hero, false);
    space.set_blocked_by_actors(hero, Mask::all());
    space.set_blocked_by_walls(hero, Mask::all());
    const Movement landing = space.move_and_slide(hero, {0, 100});
    EXPECT(landing.is_on_floor && landing.floor.obstacle.handle() == lift && !landing.wall.obstacle &&
           space.is_on_floor(hero));
    EXPECT(space.state(hero).floor_body == lift && space.state(hero).platformer.c().corner_correction == 4);
    EXPECT(space.drop_through(hero) && space.move_and_slide(hero, {500, 100}).is_on_wall);
}

void test_queries() {
    Space space = new_room();
    const Handle hero = space.insert(Body::actor(Circle(4)).position({20, 30}).user(9));
    const Handle coin = space.insert(Body::sensor(Circle(4)).position({50, 30}));
    const Circle probe({50, 30}, 2);
    EXPECT(space.user(hero) == 9 && space.raycast({20, 30}, {280, 0}, hero)->point == Vec2(160, 30));
    EXPECT(space.shape_cast(probe, {0, 64})->time == 0.5F && !space.line_of_sight({0, 30}, {200, 30}));
    EXPECT(space.overlapping(probe).empty() &&
           space.overlapping(probe, QueryFilter().roles({Role::Sensor}))[0].handle() == coin);
    EXPECT(space.nearest(probe, 99, QueryFilter::bodies())->distance == 24 &&
           space.nearest(probe, 99, QueryFilter().roles({Role::Wall}))->distance == 32);
    EXPECT(space.nearest_free_position(Circle(4), {80, 63}, 50, Layer(1))->y <= 60);
    EXPECT(space.edges({{40, 20}, {60, 70}})[0].a.y == 64 &&
           space.outlines({{40, 20}, {60, 40}})[0].role == Role::Sensor);
    EXPECT(space.visibility_polygon(Sector({80, 30}, 9, 0, 1))[0] == Vec2(80, 30));
    Pool pool;
    const BulletId id = pool.spawn(Bullet({80, 0}, {0, 128}));
    pool.advance(1);
    EXPECT(space.scan(pool)[0].bullet == id && space.stop_bullets(pool)[0].hit.time == 0.5F && pool.get(id)->expired);
}

} // namespace

void test_space() {
    test_the_walls_stay_with_their_space();
    test_bodies();
    test_moves_and_events();
    test_platformer();
    test_queries();
}
