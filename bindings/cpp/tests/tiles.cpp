// Tile maps, obstacles and the mover.

#include "check.hpp"

using namespace kasuri;

namespace {

// A floor from (0, 32) to (64, 48).
TileMap new_map() {
    TileMap map({16, 16});
    for (int x = 0; x < 4; x++) {
        map.set({x, 2}, Tile::Wall);
    }
    return map;
}

void test_map() {
    TileMap map = new_map();
    const Revision before = map.revision(), far_away = map.chunk_revision({9, 9});
    const Tile post = map.define(TileKind({Polygon{{0, 0}, {4, 0}, {0, 4}}, Circle({8, 8}, 2)}).blocks(Layer(1)));
    const Tile ramp = map.define(TileKind(Form::HalfMaxXMaxY).one_way_towards({0, 1}));
    map.set({0, 0}, post);
    map.set({9, 0}, ramp);
    EXPECT(map.revision() != before && map.chunk_revision({9, 9}) == far_away && map.blocks(post) == Layer(1));
    EXPECT(map.cell_shapes({0, 0})[0].kind() == KASURI_SHAPE_POLYGON && map.get(map.cell_at({3, 3})) == post);
    EXPECT(map.ray({152, -9}, {0, 50}) && !map.ray({152, 41}, {0, -50}) && map.bit_rows({0, 2}, 8, 1)[0].full == 15);
    EXPECT(map.overlapping(Point(16, 32)).size() == 2 && map.first_overlapping(Point(8, 8))->tile() == post);
    EXPECT(map.cast(Circle({40, 0}, 2), {0, 60})->time == 0.5F && map.line_of_sight({0, 8}, {50, 8}, Layer(0)));
    const Vec2 bullets[] = {{40, 0}, {40, 31}};
    const auto hit = map.scan(shapes(bullets, [](Vec2 at) { return Circle(at, 1); }));
    EXPECT(hit.size() == 1 && &hit[0].bullet == &bullets[1] && hit[0].hit.obstacle.cell() == Cell{2, 2});

    const WallId wall = map.add_wall(Segment({0, -9}, {9, -9}));
    EXPECT(are(map.walls(), {wall}) && map.wall(wall).second == Tile::Wall &&
           map.ray({1, -1}, {0, -20})->obstacle.wall() == wall);
    EXPECT(map.remove_wall(wall) && !map.remove_wall(wall));
    map.set_chunk({1, 0}, *map.chunk(Cell{15, 0}.chunk()));
    EXPECT(map.remove_chunk({0, 0}) && !map.chunk({0, 0}) && are(map.chunks(), {Chunk{1, 0}}));
    EXPECT(map.shift_origin({1, 0}) == Vec2(256, 0) && map.origin() == Chunk{1, 0} &&
           map.cell_bounds({16, 0}).min == Vec2());
    map.set_absent(Tile::Wall);
    const TileMap loaded = TileMap::from_bytes(map.to_bytes());
    EXPECT(loaded.absent() == Tile::Wall && loaded.tile_size() == Vec2(16, 16) &&
           loaded.chunk_bounds({1, 0}).max.x == 256);
}

void test_obstacles() {
    const TileMap map = new_map();
    World world;
    const Handle crate = world.insert(Aabb({40, 24}, {48, 32}));
    const Obstacles all(map, world);
    const Aabb resting({8, 24}, {16, 32});
    EXPECT(all.shape_cast(resting, {48, 0})->obstacle.handle() == crate &&
           !Obstacles(map, world, crate).shape_cast(resting, {48, 0}));
    EXPECT(!all.first_penetrated(resting) && all.penetrated(Point(44, 28)).size() == 1 &&
           all.overlapping(resting).size() == 2);
    EXPECT(!all.raycast({8, 32}, {0, -9}) && all.line_of_sight({8, 32}, {8, 0}) &&
           !Obstacles(map).layers(Mask()).raycast({8, 0}, {0, 99}));
    EXPECT(Obstacles(world).nearest(resting, 99)->distance == 24 &&
           all.scan(shapes(Span(&resting, 1), [](Aabb box) { return box; })).size() == 1);
    const Aabb view({-9, -9}, {99, 99});
    EXPECT(Obstacles(map).edges(view).size() == 4 && Obstacles(world).outlines(view)[3].obstacle.handle() == crate);
    const auto [polygons, is_complete] = Obstacles(world).polygons_in(view);
    EXPECT(is_complete && polygons[0].corners().size() == 4 && all.visibility_polygon(Circle({44, 28}, 9)).empty());
}

void test_mover() {
    const TileMap map = new_map();
    Mover mover(Circle(4), {8, 0});
    for (const Touch &touch : mover.test_slide(map, {0, 56}).touches()) {
        EXPECT(touch.time == 0.5F && touch.surface_normal() == Vec2(0, -1));
    }
    const auto [moved, path] = mover.slide_with_path(map, {14, 56});
    EXPECT(!moved.touches().empty() && moved.position == Vec2(22, 28) && path[1] == Vec2(15, 28) && !moved.pushed_by);
    EXPECT(mover.last_blocked() == Vec2(0, 1) && mover.shape().bounds().max == Vec2(26, 32) && !mover.max_push());

    mover.set_position({8, 40});
    mover.set_max_push(1);
    mover.set_nudge(2);
    mover.set_layers(Layer(3));
    mover.set_response(Response::Bounce);
    mover.set_shape(Aabb({-1, -1}, {1, 1}));
    mover.set_rotation(Rotation::from_degrees(90));
    mover.set_last_blocked({1, 0});
    Mover copy = Mover::from_bytes(Mover(mover).to_bytes());
    EXPECT(copy.max_push() == 1.0F && copy.nudge() == 2 && copy.layers() == Layer(3) &&
           copy.response() == Response::Bounce);
    EXPECT(copy.rotation().sin == 1 && copy.slide(map, {1, 0}).crushed && copy.position() == Vec2(8, 40));
}

void test_streaming() {
    ActiveChunks active(10, 0);
    active.update(new_map(), {{100, 100}});
    active.update(new_map(), std::vector<Vec2>{{400, 100}});
    EXPECT(are(active.woke(), {Chunk{1, 0}}) && are(active.slept(), {Chunk{0, 0}}) && active.is_awake({1, 0}));
    EXPECT(ActiveChunks::from_bytes(ActiveChunks(active).to_bytes()).awake().size() == 1);

    Occupants occupants;
    occupants.place(7, {1, 2});
    occupants.place(5, {1, 2});
    const Occupants saved = Occupants::from_bytes(occupants.to_bytes());
    EXPECT(occupants.remove(7) && !occupants.remove(7) && !occupants.cell_of(7) && occupants.size() == 1);
    occupants.clear();
    occupants = saved;
    EXPECT(are(occupants.at({1, 2}), {uint64_t{7}, uint64_t{5}}) && are(occupants.shared(), {Cell{1, 2}}));
}

} // namespace

void test_tiles() {
    test_map();
    test_obstacles();
    test_mover();
    test_streaming();
}
