// The scene has a floor from x = 0 to 128 whose top is at y = 16, and a crate on it from x = 64 to 80.

#include "check.h"

static void a_resting_body_hits_only_what_it_moves_into(const KasuriObstacles *all, KasuriHandle crate) {
    KasuriShape hero = kasuri_aabb(4, 0, 12, 16), sunk = kasuri_aabb(4, 0, 12, 17), eye = kasuri_point(60, 2);
    KasuriObstacles others = *all;
    KasuriObstacleHit hit;
    KasuriObstacle list[4];
    KasuriNearestObstacle nearest;
    bool found;
    size_t count;
    DO(obstacles_shape_cast, all, &hero, kasuri_vec2(104, 0), &found, &hit);
    EXPECT(found && hit.obstacle.id == crate && hit.time == 0.5F && is_at(hit.point, 64, 8));
    others.filter = kasuri_filter_except_all(KASURI_MASK_ALL, &crate, 1);
    DO(obstacles_shape_cast, &others, &hero, kasuri_vec2(104, 0), &found, &hit);
    EXPECT(!found);
    DO(obstacles_raycast, all, kasuri_vec2(64, 8), kasuri_vec2(-16, 16), &found, &hit);
    EXPECT(found && hit.obstacle.cell.x == 3 && hit.time == 0.5F && hit.point.y == 16);
    DO(obstacles_line_of_sight, all, kasuri_vec2(0, 8), kasuri_vec2(64, 8), &found);
    EXPECT(found);
    DO(obstacles_line_of_sight, all, kasuri_vec2(0, 8), kasuri_vec2(99, 8), &found);
    EXPECT(!found);

    DO(obstacles_overlapping, all, &hero, list, 4, &count);
    EXPECT(count == 1 && list[0].kind == KASURI_OBSTACLE_CELL && list[0].cell.y == 1);
    DO(obstacles_penetrated, all, &hero, list, 4, &count);
    EXPECT(count == 0);
    DO(obstacles_penetrated, all, &sunk, list, 4, &count);
    DO(obstacles_first_penetrated, all, &sunk, &found, &list[1]);
    EXPECT(count == 1 && found && list[1].cell.y == 1 && list[1].tile == KASURI_TILE_WALL);
    DO(obstacles_nearest, all, &eye, 99, &found, &nearest);
    EXPECT(found && nearest.obstacle.id == crate && nearest.distance == 4 && is_at(nearest.point, 64, 2));

    others.layers = 0;
    DO(obstacles_overlapping, &others, &hero, list, 4, &count);
    EXPECT(count == 0);
    others.map = NULL;
    others.world = NULL;
    EXPECT_ERROR(NULL_POINTER, "map", obstacles_nearest, &others, &eye, 99, &found, &nearest);
}

static void geometry_is_listed(const KasuriObstacles *all, KasuriHandle crate) {
    KasuriAabb view = {{-9, -9}, {200, 99}}, corner = {{60, -4}, {70, 4}};
    KasuriObstacles walls = *all, colliders = *all;
    KasuriSegment edges[4];
    KasuriObstacleLine outlines[4];
    KasuriObstaclePolygon polygon;
    bool is_complete;
    size_t count;
    walls.world = NULL;
    colliders.map = NULL;
    DO(obstacles_edges, &walls, view, edges, 4, &count);
    EXPECT(count == 4 && is_at(edges[0].a, 0, 16) && is_at(edges[0].b, 128, 16));
    DO(obstacles_outlines, &colliders, view, outlines, 4, &count);
    EXPECT(count == 4 && outlines[3].obstacle.id == crate && outlines[3].segment.a.x >= 64 && !outlines[3].is_one_way);
    EXPECT_ERROR(BUFFER_TOO_SMALL, "room", obstacles_outlines, &colliders, view, outlines, 1, &count);
    EXPECT(count == 4);
    DO(obstacles_polygons_in, &colliders, corner, &polygon, 1, &count, &is_complete);
    EXPECT(count == 1 && is_complete && polygon.obstacle.id == crate && polygon.corner_count == 4);
    EXPECT(polygon.corners[0].x + polygon.corners[2].x == 144 && is_at(polygon.one_way, 0, 0));
}

static void a_mover_reports_its_touches_and_its_path(const KasuriObstacles *all, KasuriHandle crate) {
    KasuriShape body = kasuri_aabb(-4, -4, 4, 4);
    KasuriVec2 motion = {16, 16}, path[4], at;
    KasuriObstacleHit touches[KASURI_MAX_TOUCHES];
    KasuriMover *mover;
    KasuriMoved moved;
    size_t count;
    DO(mover_new, &body, kasuri_vec2(16, 4), &mover);
    DO(mover_test_slide, mover, all, motion, &moved, touches);
    EXPECT(is_at(moved.position, 32, 12) && moved.touch_count > 0 && touches[0].time == 0.5F &&
           touches[0].point.y == 16);
    EXPECT_ERROR(BUFFER_TOO_SMALL, "room", mover_slide_with_path, mover, all, motion, &moved, NULL, path, 1, &count);
    DO(mover_position, mover, &at);
    DO(mover_last_blocked, mover, &path[0]);
    EXPECT(is_at(at, 16, 4) && is_at(path[0], 0, 0));
    DO(mover_slide_with_path, mover, all, motion, &moved, NULL, path, 4, &count);
    EXPECT(count == 3 && is_at(path[0], 16, 4) && is_at(path[1], 24, 12) && is_at(path[2], 32, 12));
    DO(mover_slide_in, mover, all, kasuri_vec2(56, 0), &moved, touches);
    DO(mover_last_blocked, mover, &at);
    EXPECT(is_at(moved.position, 60, 12) && touches[0].obstacle.id == crate && is_at(at, 1, 0));
    DO(mover_set_last_blocked, mover, kasuri_vec2(0, -1));
    DO(mover_last_blocked, mover, &at);
    EXPECT(is_at(at, 0, -1));
    kasuri_mover_free(mover);
}

static void bullets_stop_bounce_or_pass(const KasuriObstacles *all, KasuriHandle crate) {
    KasuriBullet arrow = {.position = {30, 8}, .velocity = {64, 0}, .radius = 2}, ball = arrow, ghost = arrow;
    KasuriAabb screen = {{0, 0}, {200, 200}};
    KasuriBulletObstacleHit hits[3];
    KasuriBullets list;
    KasuriPool *pool;
    size_t count;
    ball.bounces = 2;
    ghost.passes_walls = 1;
    DO(pool_new, &pool);
    DO(pool_spawn, pool, &arrow, NULL);
    DO(pool_spawn, pool, &ball, &ball.id);
    DO(pool_spawn, pool, &ghost, NULL);
    DO(pool_advance, pool, 1);
    DO(bullets_init, &list, sizeof list);
    list.pool = pool;
    DO(obstacles_scan, all, &list, hits, 3, &count);
    EXPECT(count == 3 && hits[2].bullet == 3 && hits[2].hit.obstacle.id == crate && hits[2].hit.time == 0.5F);
    DO(pool_stop_at, pool, all);
    DO(pool_stopped, pool, hits, 3, &count);
    EXPECT(count == 2 && hits[1].bullet == ball.id && is_at(hits[1].hit.normal, 1, 0));
    DO(pool_cull, pool, screen);
    DO(pool_removed, pool, &arrow, 1, &count);
    DO(pool_get, pool, ball.id, &ball);
    EXPECT(count == 1 && arrow.expired && is_at(arrow.position, 62, 8) && ball.bounces == 1 && ball.velocity.x == -64);
    kasuri_pool_free(pool);
}

static void a_one_way_tile_changes_revisions_and_bit_rows(KasuriTileMap *map) {
    KasuriChunk far = {5, 5};
    KasuriRevision before[2], after[2];
    KasuriBitRow rows[70];
    KasuriTileKind kind;
    KasuriTile platform;
    KasuriWallHit hit;
    bool down, up;
    DO(tile_kind_init, &kind, sizeof kind);
    kind.one_way_towards = kasuri_vec2(0, 1);
    DO(tile_map_define, map, &kind, &platform);
    DO(tile_map_revision, map, &before[0]);
    DO(tile_map_chunk_revision, map, far, &before[1]);
    DO(tile_map_set, map, kasuri_cell(2, 66), platform);
    DO(tile_map_revision, map, &after[0]);
    DO(tile_map_chunk_revision, map, far, &after[1]);
    EXPECT(memcmp(&before[0], &after[0], sizeof *after) != 0 && memcmp(&before[1], &after[1], sizeof *after) == 0);
    DO(tile_map_bit_rows, map, kasuri_cell(0, 0), 6, KASURI_MASK_ALL, rows, 70);
    EXPECT(rows[0].full == 0 && rows[1].full == 63 && rows[66].full == 0 && rows[66].partial == 4);
    DO(tile_map_ray, map, kasuri_vec2(40, 1000), kasuri_vec2(0, 100), KASURI_MASK_ALL, &down, &hit);
    DO(tile_map_ray, map, kasuri_vec2(40, 1100), kasuri_vec2(0, -100), KASURI_MASK_ALL, &up, &hit);
    EXPECT(down && !up);
}

void test_obstacles(void) {
    KasuriShape box = kasuri_aabb(64, 0, 80, 16);
    KasuriObstacles all;
    KasuriTileMap *map;
    KasuriWorld *world;
    KasuriHandle crate;
    DO(tile_map_new, kasuri_vec2(16, 16), &map);
    for (int32_t x = 0; x < 8; x++) {
        DO(tile_map_set, map, kasuri_cell(x, 1), KASURI_TILE_WALL);
    }
    DO(world_new, &world);
    DO(world_insert, world, &box, NULL, &crate);
    DO(obstacles_init, &all, sizeof all);
    all.map = map;
    all.world = world;
    a_resting_body_hits_only_what_it_moves_into(&all, crate);
    geometry_is_listed(&all, crate);
    a_mover_reports_its_touches_and_its_path(&all, crate);
    bullets_stop_bounce_or_pass(&all, crate);
    a_one_way_tile_changes_revisions_and_bit_rows(map);
    kasuri_world_free(world);
    kasuri_tile_map_free(map);
}
