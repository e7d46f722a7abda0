// Spaces: bodies, moves, events and queries.

#include "check.h"

#include <stdlib.h>

static KasuriBody body_at(float x, float y, uint64_t user) {
    KasuriBody body;
    DO(body_init, &body, sizeof body);
    body.pose.position = kasuri_vec2(x, y);
    body.user = user;
    return body;
}

static KasuriHandle add(KasuriSpace *space, KasuriBodyRole role, KasuriShape shape, KasuriBody body) {
    KasuriHandle handle;
    DO(space_insert, space, role, &shape, &body, &handle);
    return handle;
}

static KasuriBodyState state_of(const KasuriSpace *space, KasuriHandle handle) {
    KasuriBodyState state;
    DO(space_state, space, handle, &state);
    EXPECT(ARE_ZEROS(state.reserved));
    return state;
}

// A floor whose top is at y = 64, and a wall whose left side is at x = 160.
static KasuriSpace *new_room(void) {
    KasuriTileMap *empty, *walls;
    KasuriSpace *space;
    DO(tile_map_new, kasuri_vec2(16, 16), &empty);
    DO(space_new, empty, &space);
    kasuri_tile_map_free(empty);
    DO(space_walls, space, &walls);
    for (int32_t i = 0; i <= 10; i++) {
        DO(tile_map_set, walls, kasuri_cell(i, 4), KASURI_TILE_WALL);
        DO(tile_map_set, walls, kasuri_cell(10, i - 6), KASURI_TILE_WALL);
    }
    kasuri_tile_map_free(walls);
    return space;
}

static void test_properties(void) {
    KasuriSpace *space = new_room();
    const KasuriShape box = kasuri_aabb(-4, -8, 4, 8), tall = kasuri_aabb(-4, -8, 4, 9), dot = kasuri_circle(0, 0, 1);
    const KasuriHandle hero = add(space, KASURI_BODY_ACTOR, box, body_at(20, 56, 7));
    const KasuriHandle door = add(space, KASURI_BODY_SOLID, box, body_at(80, 56, 8));
    KasuriHandle sword, handles[3];
    const KasuriBody offset = body_at(10, 0, 9);
    DO(space_attach, space, hero, &dot, &offset, &sword);
    EXPECT(state_of(space, sword).parent == hero && state_of(space, sword).role == KASURI_BODY_SENSOR);
    const KasuriPose behind = {{-10, 0}, {0, 0}};
    DO(space_set_offset, space, sword, behind);
    DO(space_teleport, space, hero, kasuri_vec2(30, 56));
    KasuriVec2 position;
    DO(space_position, space, sword, &position);
    EXPECT(is_at(position, 20, 56) && is_at(state_of(space, sword).offset.position, -10, 0));

    bool answer;
    DO(space_has_room_for, space, hero, &tall, &answer);
    EXPECT(!answer);
    DO(space_set_shape, space, hero, &dot);
    KasuriShape shape;
    DO(space_shape, space, hero, &shape);
    EXPECT(shape.kind == KASURI_SHAPE_CIRCLE && is_at(shape.as.circle.center, 30, 56));
    DO(space_local_shape, space, hero, &shape);
    EXPECT(is_at(shape.as.circle.center, 0, 0));

    DO(space_set_rotation, space, door, kasuri_rotation_from_degrees(90));
    DO(space_set_layer, space, door, 3);
    DO(space_set_mask, space, door, 6);
    DO(space_set_user, space, door, 80);
    DO(space_set_enabled, space, door, false);
    DO(space_set_one_way, space, door, kasuri_vec2(0, 1));
    const KasuriBodyState state = state_of(space, door);
    EXPECT(state.pose.rotation.sin == 1 && state.layer == 3 && state.mask == 6 && state.user == 80);
    EXPECT(!state.is_enabled && is_at(state.one_way, 0, 1) && is_at(state.platformer.up, 0, 0));
    EXPECT_ERROR(INVALID, "32", space_set_layer, space, door, 32);
    EXPECT_ERROR(INVALID, "role", space_insert, space, KASURI_BODY_WALL, &box, NULL, &sword);

    size_t count;
    DO(space_handles, space, handles, 3, &count);
    EXPECT(count == 3 && handles[1] == door);
    DO(space_remove, space, hero);
    DO(space_contains, space, handles[2], &answer);
    DO(space_count, space, &count);
    EXPECT(!answer && count == 1);
    EXPECT_ERROR(STALE, "stale", space_remove, space, hero);
    EXPECT_ERROR(STALE, "stale", space_position, space, hero, &position);

    KasuriActiveChunks *active;
    const KasuriVec2 far_away = {5000, 0};
    DO(active_chunks_new, 100, 0, &active);
    DO(space_set_enabled, space, door, true);
    DO(space_update_active_chunks, space, active, &far_away, 1);
    EXPECT(state_of(space, door).is_asleep);
    DO(space_shift_origin, space, kasuri_vec2(300, 0), &position);
    EXPECT(is_at(position, 256, 0) && is_at(state_of(space, door).pose.position, -176, 56));
    kasuri_active_chunks_free(active);
    kasuri_space_free(space);
}

static void test_moves_and_events(void) {
    KasuriSpace *space = new_room(), *saved = new_room(), *loaded;
    const KasuriShape box = kasuri_aabb(-4, -8, 4, 8);
    const KasuriHandle hero = add(space, KASURI_BODY_ACTOR, box, body_at(20, 56, 1));
    const KasuriHandle coin = add(space, KASURI_BODY_SENSOR, kasuri_circle(0, 0, 2), body_at(40, 0, 2));
    const KasuriHandle crate = add(space, KASURI_BODY_PUSHABLE, box, body_at(100, 56, 3));
    DO(space_move_sensor, space, coin, kasuri_vec2(0, 56));
    DO(space_copy, saved, space);
    DO(space_copy, space, space);

    KasuriMovement movement, movements[2];
    DO(space_test_move, space, hero, kasuri_vec2(500, 0), &movement);
    EXPECT(is_at(movement.position, 92, 56) && movement.touches[0].obstacle.id == crate);
    DO(space_move_and_slide, space, hero, kasuri_vec2(500, 0), &movement);
    EXPECT(is_at(movement.position, 148, 56) && !movement.is_stuck && ARE_ZEROS(movement.reserved));
    DO(space_move_and_slide, space, crate, kasuri_vec2(1, 0), NULL);
    DO(space_step, space);
    KasuriBodyPair pairs[4];
    KasuriWallPair wall_pairs[4];
    size_t count;
    DO(space_events, space, KASURI_EVENTS_BEGAN, pairs, 4, &count);
    EXPECT(count == 2 && pairs[0].a == hero && pairs[0].user_b == 2 && pairs[1].b == crate);
    DO(space_wall_events, space, KASURI_EVENTS_BEGAN, wall_pairs, 4, &count);
    EXPECT(count == 1 && wall_pairs[0].user == 3 && wall_pairs[0].wall.cell.x == 10);
    EXPECT_ERROR(INVALID, "KasuriEventList", space_events, space, 3, pairs, 4, &count);
    KasuriContact contact;
    bool found;
    DO(space_contact, space, hero, crate, &found, &contact);
    EXPECT(found && contact.depth == 0 && is_at(contact.normal, 1, 0));

    KasuriSolidMovement pressed;
    KasuriCrush crushed[2];
    const KasuriHandle press = add(space, KASURI_BODY_SOLID, box, body_at(100, 56, 4));
    DO(space_move_solid, space, press, kasuri_vec2(10, 0), NULL);
    DO(space_move_solid_to, space, press, kasuri_vec2(150, 56), &pressed);
    EXPECT(is_at(pressed.position, 140, 56) && is_at(pressed.left, 10, 0) && pressed.crushed.body == hero);
    DO(space_step, space);
    DO(space_crushed, space, crushed, 2, &count);
    EXPECT(count > 0 && crushed[0].solid == press && crushed[0].user == 1);

    // A rollback and a snapshot both bring back the bodies and the walls.
    EXPECT_ERROR(BUFFER_TOO_SMALL, "room", space_to_bytes, saved, NULL, 0, &count);
    uint8_t *bytes = malloc(count);
    DO(space_to_bytes, saved, bytes, count, &count);
    DO(space_from_bytes, bytes, count, &loaded);
    free(bytes);
    DO(space_copy, space, loaded);
    DO(space_set_pushes, space, hero, false);
    const KasuriHandle rival = add(space, KASURI_BODY_ACTOR, box, body_at(60, 56, 5));
    DO(space_set_blocked_by_actors, space, hero, KASURI_MASK_ALL);
    DO(space_set_blocked_by_walls, space, hero, KASURI_MASK_ALL);
    struct {
        KasuriHandle handle;
        double x, y;
    } moves[2] = {{hero, 500, 0}, {0, 0, 9}};
    const KasuriField actors = KASURI_FIELD(moves, handle), x = KASURI_FIELD(moves, x), y = KASURI_FIELD(moves, y);
    EXPECT_ERROR(STALE, "move 1", space_move_and_slide_all, space, 2, actors, x, y, NULL);
    moves[1].handle = rival;
    DO(space_move_and_slide_all, space, 2, actors, x, y, movements);
    EXPECT(is_at(movements[0].position, 52, 56) && is_at(movements[1].left, 0, 9));
    kasuri_space_free(space);
    kasuri_space_free(saved);
    kasuri_space_free(loaded);
}

static void test_platformer(void) {
    KasuriSpace *space = new_room();
    KasuriBody body = body_at(40, 32, 0);
    body.one_way_towards = kasuri_vec2(0, 1);
    const KasuriHandle lift = add(space, KASURI_BODY_SOLID, kasuri_aabb(-20, 0, 20, 2), body);
    body = body_at(40, 0, 0);
    body.platformer = kasuri_platformer(kasuri_vec2(0, -1));
    body.platformer.step_height = 4;
    const KasuriHandle hero = add(space, KASURI_BODY_ACTOR, kasuri_aabb(-4, -16, 4, 0), body);

    KasuriMovement movement;
    DO(space_move_and_slide, space, hero, kasuri_vec2(0, 100), &movement);
    EXPECT(movement.is_on_floor && movement.floor.obstacle.id == lift && !movement.is_on_wall);
    DO(space_move_solid, space, lift, kasuri_vec2(5, 0), NULL);
    const KasuriBodyState state = state_of(space, hero);
    EXPECT(is_at(state.pose.position, 45, 32) && state.floor_body == lift && is_at(state.floor_normal, 0, -1));
    EXPECT(state.is_on_floor && state.platformer.step_height == 4);
    bool has_dropped;
    DO(space_drop_through, space, hero, &has_dropped);
    DO(space_move_and_slide, space, hero, kasuri_vec2(0, 100), &movement);
    EXPECT(has_dropped && is_at(movement.position, 45, 64));
    DO(space_set_platformer, space, hero, kasuri_platformer(kasuri_vec2(0, 0)));
    DO(space_move_and_slide, space, hero, kasuri_vec2(0, 1), &movement);
    EXPECT(!movement.is_on_floor && movement.touch_count > 0);
    kasuri_space_free(space);
}

static void test_queries(void) {
    KasuriSpace *space = new_room();
    const KasuriShape ball = kasuri_circle(0, 0, 4), probe = kasuri_circle(50, 30, 2);
    const KasuriHandle hero = add(space, KASURI_BODY_ACTOR, ball, body_at(20, 30, 0));
    const KasuriHandle coin = add(space, KASURI_BODY_SENSOR, ball, body_at(50, 30, 0));
    KasuriQueryFilter filter = kasuri_query_filter(KASURI_MASK_ALL, hero);
    KasuriObstacleHit hit;
    bool found;
    DO(space_raycast, space, kasuri_vec2(20, 30), kasuri_vec2(280, 0), filter, &found, &hit);
    EXPECT(found && hit.obstacle.kind == KASURI_OBSTACLE_CELL && hit.time == 0.5F && is_at(hit.point, 160, 30));
    DO(space_shape_cast, space, &probe, kasuri_vec2(0, 64), filter, &found, &hit);
    EXPECT(found && hit.time == 0.5F);
    DO(space_line_of_sight, space, kasuri_vec2(0, 30), kasuri_vec2(200, 30), filter, &found);
    EXPECT(!found);
    DO(space_is_free, space, &probe, filter, &found);
    EXPECT(found);
    KasuriNearestObstacle nearest;
    DO(space_nearest, space, &probe, 100, filter, &found, &nearest);
    EXPECT(found && nearest.distance == 32);
    KasuriVec2 position;
    DO(space_nearest_free_position, space, &ball, kasuri_vec2(80, 63), 50, filter, &found, &position);
    EXPECT(found && position.y <= 60 && position.y > 59);

    KasuriBullets bullets;
    KasuriBulletObstacleHit hits[2];
    const float x[2] = {80, 159}, shared = 2;
    size_t count;
    DO(bullets_init, &bullets, sizeof bullets);
    bullets.count = 2;
    bullets.x = KASURI_ARRAY(x);
    bullets.y = bullets.radius = KASURI_SHARED(shared);
    DO(space_scan, space, &bullets, filter, hits, 2, &count);
    EXPECT(count == 1 && hits[0].bullet == 1 && hits[0].hit.obstacle.cell.x == 10);

    const KasuriAabb view = {{40, 20}, {60, 70}};
    KasuriSegment edges[4];
    KasuriLine lines[99];
    DO(space_edges, space, view, filter, edges, 4, &count);
    EXPECT(count == 1 && edges[0].a.y == 64 && edges[0].b.y == 64);
    DO(space_outlines, space, view, lines, 99, &count);
    EXPECT(lines[0].role == KASURI_BODY_WALL && lines[count - 1].obstacle.id == coin);
    KasuriVec2 corners[200];
    const KasuriShape light = kasuri_circle(80, 50, 40);
    DO(space_visibility_polygon, space, &light, filter, corners, 200, &count);
    EXPECT(count > 8);
    for (size_t i = 0; i < count; i++) {
        EXPECT(corners[i].y <= 64.001F);
    }
    const KasuriShape box = kasuri_aabb(0, 0, 1, 1);
    EXPECT_ERROR(INVALID, "circle or a sector", space_visibility_polygon, space, &box, filter, corners, 200, &count);

    KasuriObstacles walls;
    KasuriTileMap *map;
    size_t corner_count;
    DO(space_visibility_polygon, space, &light, filter, corners, 200, &corner_count);
    DO(space_walls, space, &map);
    DO(obstacles_init, &walls, sizeof walls);
    walls.map = map;
    DO(obstacles_visibility_polygon, &walls, &light, corners, 200, &count);
    EXPECT(count == corner_count);

    // Only the second bullet is in the group that is scanned.
    KasuriPool *pool;
    KasuriBullet bullet = {0};
    DO(pool_new, &pool);
    bullet.velocity = kasuri_vec2(0, 128);
    DO(pool_spawn, pool, &bullet, NULL);
    bullet.groups = 2;
    DO(pool_spawn, pool, &bullet, &bullet.id);
    DO(pool_advance, pool, 1);
    DO(bullets_init, &bullets, sizeof bullets);
    bullets.pool = pool;
    bullets.group_mask = 2;
    DO(space_scan, space, &bullets, filter, hits, 2, &count);
    EXPECT(count == 1 && hits[0].bullet == bullet.id);
    bullets.group_mask = 0;
    DO(space_scan, space, &bullets, filter, hits, 2, &count);
    EXPECT(count == 0);
    DO(space_stop_bullets, space, pool, filter);
    DO(pool_stopped, pool, hits, 2, &count);
    EXPECT(count == 2 && hits[0].hit.time == 0.5F);
    kasuri_pool_free(pool);

    KasuriObstacle obstacles[2];
    filter.roles = KASURI_FIND_SENSORS;
    DO(space_overlapping, space, &probe, filter, obstacles, 2, &count);
    EXPECT(count == 1 && obstacles[0].id == coin);
    filter.roles = 8;
    EXPECT_ERROR(INVALID, "KASURI_FIND_", space_is_free, space, &probe, filter, &found);
    kasuri_space_free(space);
}

void test_space(void) {
    test_properties();
    test_moves_and_events();
    test_platformer();
    test_queries();
}
