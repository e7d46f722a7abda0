#include "check.h"

static const KasuriVec2 TILE_SIZE = {16, 16};

static void every_form_is_defined(KasuriTileMap *map) {
    // For each form, a point of the cell that is solid.
    const KasuriVec2 inside[] = {{0, 0}, {8, 8},  {1, 1}, {15, 1}, {15, 15}, {1, 15},
                                 {0, 8}, {16, 8}, {8, 0}, {8, 16}, {2, 2}};
    KasuriShape own = kasuri_circle(0, 0, 3), shapes[1];
    KasuriTileKind kind;
    KasuriTile tile;
    KasuriMask layers;
    size_t count;
    DO(tile_kind_init, &kind, sizeof kind);
    kind.blocks = KASURI_LAYER(3);
    for (kind.form = KASURI_TILE_FORM_FLOOR; kind.form <= KASURI_TILE_FORM_SHAPES; kind.form++) {
        KasuriShape point = kasuri_point(inside[kind.form].x, inside[kind.form].y);
        bool hit;
        kind.shapes = &own;
        kind.shape_count = kind.form == KASURI_TILE_FORM_SHAPES;
        DO(tile_map_define, map, &kind, &tile);
        DO(tile_map_set, map, kasuri_cell(0, 0), tile);
        DO(tile_map_blocks, map, tile, &layers);
        DO(tile_map_cell_shapes, map, kasuri_cell(0, 0), shapes, 1, &count);
        EXPECT(tile == 2 + kind.form && count == (kind.form != KASURI_TILE_FORM_FLOOR) && layers == 8 * count);
        if (count == 1) {
            DO(overlaps, shapes, &point, &hit);
            EXPECT(hit);
            kasuri_shape_free(shapes);
        }
    }
    EXPECT_ERROR(INVALID, "11 is not a KasuriTileForm", tile_map_define, map, &kind, &tile);
    EXPECT_ERROR(INVALID, "no tile 13", tile_map_set, map, kasuri_cell(0, 0), 13);
    DO(tile_map_set, map, kasuri_cell(0, 0), KASURI_TILE_EMPTY);
}

static void chunks_are_set_and_removed(KasuriTileMap *map) {
    KasuriTile tiles[KASURI_CHUNK_AREA] = {0}, tile;
    KasuriChunk chunk = kasuri_cell_chunk(kasuri_cell(-1, -17)), listed[1];
    KasuriAabb bounds;
    KasuriCell cell;
    KasuriVec2 size;
    bool found;
    size_t count;
    tiles[KASURI_CHUNK_AREA - 1] = KASURI_TILE_WALL;
    DO(tile_map_set_chunk, map, chunk, tiles);
    DO(tile_map_cell_at, map, kasuri_vec2(-1, -257), &cell);
    DO(tile_map_get, map, cell, &tile);
    DO(tile_map_chunks, map, listed, 1, &count);
    EXPECT(tile == KASURI_TILE_WALL && count == 1 && listed[0].x == -1 && listed[0].y == -2);
    DO(tile_map_set, map, cell, 2);
    DO(tile_map_chunk, map, chunk, &found, tiles);
    DO(tile_map_cell_bounds, map, cell, &bounds);
    EXPECT(found && tiles[KASURI_CHUNK_AREA - 1] == 2 && is_at(bounds.min, -16, -272));
    DO(tile_map_remove_chunk, map, chunk, &found);
    EXPECT(found);
    DO(tile_map_remove_chunk, map, chunk, &found);
    EXPECT(!found);
    DO(tile_map_remove_chunk, map, chunk, NULL);
    DO(tile_map_chunk, map, chunk, &found, tiles);
    DO(tile_map_chunk_bounds, map, chunk, &bounds);
    DO(tile_map_tile_size, map, &size);
    EXPECT(!found && is_at(bounds.min, -256, -512) && is_at(size, 16, 16));
    DO(tile_map_set_absent, map, 2);
    DO(tile_map_absent, map, &tile);
    EXPECT(tile == 2);
}

// This test leaves a wall in cell (4, 0).
static void queries_identify_the_wall(KasuriTileMap *map) {
    KasuriShape post = kasuri_circle(100, 8, 4), area = kasuri_aabb(0, 8, 200, 8), ball = kasuri_circle(28, 8, 4), back;
    KasuriVec2 from = {0, 8}, motion = {128, 0};
    KasuriWallId id, ids[1];
    KasuriObstacle walls[2];
    KasuriWallHit hit;
    KasuriBullets list;
    KasuriBulletWallHit hits[1];
    KasuriTile tile;
    bool found;
    size_t count;
    DO(tile_map_set, map, kasuri_cell(4, 0), KASURI_TILE_WALL);
    DO(tile_map_add_wall, map, &post, KASURI_TILE_WALL, &id);
    DO(tile_map_walls, map, ids, 1, &count);
    DO(tile_map_wall, map, ids[0], &back, &tile);
    EXPECT(kasuri_handle_index(id) == 0 && back.as.circle.radius == 4 && tile == KASURI_TILE_WALL);
    DO(tile_map_overlapping, map, &area, KASURI_MASK_ALL, walls, 2, &count);
    EXPECT(count == 2 && walls[0].cell.x == 4 && walls[1].kind == KASURI_OBSTACLE_SHAPE && walls[1].id == id);
    DO(tile_map_first_overlapping, map, &ball, KASURI_MASK_ALL, &found, walls);
    EXPECT(!found);
    DO(tile_map_ray, map, from, motion, KASURI_MASK_ALL, &found, &hit);
    EXPECT(found && hit.time == 0.5F && hit.wall.kind == KASURI_OBSTACLE_CELL && is_at(hit.normal, 1, 0));
    DO(tile_map_cast, map, &ball, motion, KASURI_MASK_ALL, &found, &hit);
    EXPECT(found && hit.time == 0.25F && hit.wall.tile == KASURI_TILE_WALL);
    DO(tile_map_line_of_sight, map, from, motion, KASURI_MASK_ALL, &found);
    EXPECT(!found);
    DO(bullets_init, &list, sizeof list);
    list.count = 1;
    list.shape = KASURI_SHARED(post);
    DO(tile_map_scan, map, &list, KASURI_MASK_ALL, hits, 1, &count);
    EXPECT(count == 1 && hits[0].bullet == 0 && hits[0].hit.wall.id == id);
    DO(tile_map_remove_wall, map, id);
    DO(tile_map_add_wall, map, &post, KASURI_TILE_EMPTY, NULL);
    EXPECT_ERROR(STALE, "stale", tile_map_remove_wall, map, id);
    EXPECT_ERROR(STALE, "stale", tile_map_wall, map, 0, &back, &tile);
}

static void a_mover_stops_in_exact_contact(const KasuriTileMap *map, KasuriWorld *world) {
    KasuriShape body = kasuri_aabb(-4, -2, 4, 2), crate = kasuri_aabb(0, 0, 8, 16), back;
    KasuriMover *mover, *saved;
    KasuriFilter later = {.reserved = {1}};
    KasuriMoved moved;
    KasuriHandle handle;
    KasuriVec2 at;
    uint8_t bytes[1000];
    size_t count;
    DO(mover_new, &body, kasuri_vec2(40, 8), &mover);
    DO(mover_to_bytes, mover, bytes, sizeof bytes, &count);
    DO(mover_from_bytes, bytes, count, &saved);
    memset(&moved, 1, sizeof moved);
    DO(mover_slide, mover, map, kasuri_vec2(40, 2), &moved);
    EXPECT(ARE_ZEROS(moved.reserved) && moved.pushed_by.kind == 0);
    EXPECT(is_at(moved.position, 60, 10) && is_at(moved.left, 20, 0) && is_at(moved.onward, 0, 2) && !moved.crushed);
    EXPECT(moved.touch_count == 1 && moved.touches[0].obstacle.cell.x == 4 && is_at(moved.touches[0].normal, 1, 0));

    DO(mover_copy, mover, saved);
    DO(mover_set_rotation, mover, kasuri_rotation_from_degrees(90));
    DO(mover_set_response, mover, KASURI_RESPONSE_BOUNCE);
    EXPECT_ERROR(INVALID, "3 is not a KasuriResponse", mover_set_response, mover, 3);
    DO(world_insert, world, &crate, NULL, &handle);
    DO(mover_slide_among, saved, map, world, kasuri_vec2(-40, 0), kasuri_filter_except(KASURI_MASK_ALL, handle),
       &moved);
    EXPECT(is_at(moved.position, 0, 8) && moved.touch_count == 0);
    EXPECT_ERROR(NEWER_VERSION, "KasuriFilter", mover_slide_among, mover, map, world, kasuri_vec2(1, 0), later, &moved);
    DO(mover_slide_among, mover, map, world, kasuri_vec2(-40, 0), kasuri_filter(KASURI_MASK_ALL), &moved);
    DO(mover_position, mover, &at);
    EXPECT(is_at(at, 20, 8) && moved.touches[0].obstacle.kind == KASURI_OBSTACLE_COLLIDER &&
           moved.touches[0].obstacle.id == handle);

    DO(mover_set_position, mover, kasuri_vec2(72, 8));
    DO(mover_set_max_push, mover, 1);
    DO(mover_slide, mover, map, kasuri_vec2(1, 0), &moved);
    EXPECT(moved.crushed && moved.pushed_by.kind == KASURI_OBSTACLE_CELL && moved.pushed_by.cell.x == 4);
    DO(mover_set_layers, mover, 0);
    DO(mover_slide, mover, map, kasuri_vec2(1, 0), &moved);
    body = kasuri_point(0, 0);
    DO(mover_set_shape, mover, &body);
    DO(mover_shape, mover, &back);
    EXPECT(!moved.crushed && is_at(back.as.point, 73, 8));
    EXPECT_ERROR(INVALID, "negative", mover_set_nudge, mover, -1);
    kasuri_mover_free(mover);
    kasuri_mover_free(saved);
}

static void mover_settings_round_trip(void) {
    KasuriShape body = kasuri_circle(0, 0, 1);
    KasuriMover *mover;
    KasuriRotation rotation;
    KasuriResponse response;
    KasuriMask layers;
    float nudge, max_push;
    bool found;
    DO(mover_new, &body, kasuri_vec2(0, 0), &mover);
    DO(mover_max_push, mover, &found, &max_push);
    EXPECT(!found);
    DO(mover_set_rotation, mover, kasuri_rotation_from_degrees(90));
    DO(mover_set_layers, mover, KASURI_LAYER(31));
    DO(mover_set_nudge, mover, 2);
    DO(mover_set_max_push, mover, 3);
    DO(mover_rotation, mover, &rotation);
    DO(mover_layers, mover, &layers);
    DO(mover_nudge, mover, &nudge);
    DO(mover_max_push, mover, &found, &max_push);
    EXPECT(rotation.cos == 0 && rotation.sin == 1 && layers == KASURI_LAYER(31) && nudge == 2 && found &&
           max_push == 3);
    for (KasuriResponse wanted = KASURI_RESPONSE_SLIDE; wanted <= KASURI_RESPONSE_BOUNCE; wanted++) {
        DO(mover_set_response, mover, wanted);
        DO(mover_response, mover, &response);
        EXPECT(response == wanted);
    }
    kasuri_mover_free(mover);
}

// The map has a wall in cell (4, 0), one free-standing wall, and its origin in chunk (2, 0).
static void a_map_snapshot_round_trips(const KasuriTileMap *map) {
    static uint8_t bytes[20000];
    KasuriTileMap *loaded;
    KasuriWallId id, loaded_id;
    KasuriWallHit hit;
    bool found;
    size_t count;
    DO(tile_map_to_bytes, map, bytes, sizeof bytes, &count);
    EXPECT_ERROR(INVALID, "snapshot", tile_map_from_bytes, bytes, count - 1, &loaded);
    DO(tile_map_from_bytes, bytes, count, &loaded);
    DO(tile_map_walls, map, &id, 1, &count);
    DO(tile_map_walls, loaded, &loaded_id, 1, &count);
    DO(tile_map_ray, loaded, kasuri_vec2(-512, 8), kasuri_vec2(128, 0), KASURI_MASK_ALL, &found, &hit);
    EXPECT(count == 1 && loaded_id == id && found && hit.time == 0.5F && hit.wall.cell.x == 4);
    kasuri_tile_map_free(loaded);
}

static void chunks_follow_the_player(KasuriTileMap *map, KasuriWorld *world) {
    KasuriVec2 player = {128, 128}, shift;
    KasuriActiveChunks *active, *other;
    KasuriChunk chunks[1];
    uint8_t bytes[1000];
    bool awake;
    size_t count;
    DO(active_chunks_new, 10, 0, &active);
    DO(active_chunks_new, 0, 0, &other);
    DO(active_chunks_update, active, map, NULL, &player, 1);
    player.x += 512;
    DO(active_chunks_update, active, map, world, &player, 1);
    DO(active_chunks_to_bytes, active, bytes, sizeof bytes, &count);
    kasuri_active_chunks_free(active);
    EXPECT_ERROR(INVALID, "snapshot", active_chunks_from_bytes, bytes, count - 1, &active);
    DO(active_chunks_from_bytes, bytes, count, &active);
    DO(active_chunks_copy, other, active);
    DO(active_chunks_list, other, KASURI_CHUNKS_SLEPT, chunks, 1, &count);
    DO(active_chunks_is_awake, other, chunks[0], &awake);
    EXPECT(count == 1 && chunks[0].x == 0 && !awake);
    DO(active_chunks_list, other, KASURI_CHUNKS_WOKE, chunks, 1, &count);
    EXPECT_ERROR(INVALID, "KasuriChunkList", active_chunks_list, other, 3, chunks, 1, &count);
    DO(shift_origin, map, world, chunks[0], &shift);
    DO(tile_map_origin, map, chunks);
    EXPECT(is_at(shift, 512, 0) && chunks[0].x == 2);
    kasuri_active_chunks_free(active);
    kasuri_active_chunks_free(other);
}

static void occupants_share_cells(void) {
    KasuriOccupants *occupants, *other;
    KasuriCell cell;
    uint64_t ids[2];
    uint8_t bytes[1000];
    bool found;
    size_t count;
    DO(occupants_new, &occupants);
    DO(occupants_new, &other);
    DO(occupants_place, other, 9, kasuri_cell(1, 2));
    DO(occupants_place, other, 4, kasuri_cell(1, 2));
    DO(occupants_to_bytes, other, bytes, sizeof bytes, &count);
    kasuri_occupants_free(other);
    EXPECT_ERROR(INVALID, "snapshot", occupants_from_bytes, bytes, count - 1, &other);
    DO(occupants_from_bytes, bytes, count, &other);
    DO(occupants_copy, occupants, other);
    DO(occupants_shared, occupants, &cell, 1, &count);
    DO(occupants_at, occupants, cell, ids, 2, &count);
    EXPECT(count == 2 && ids[0] == 9 && ids[1] == 4);
    DO(occupants_remove, occupants, 9);
    EXPECT_ERROR(STALE, "no cell", occupants_remove, occupants, 9);
    DO(occupants_cell_of, occupants, 4, &found, &cell);
    DO(occupants_clear, occupants);
    DO(occupants_count, occupants, &count);
    EXPECT(found && cell.y == 2 && count == 0);
    kasuri_occupants_free(occupants);
    kasuri_occupants_free(other);
}

void test_tiles(void) {
    KasuriTileMap *map, *copy;
    KasuriWorld *world;
    EXPECT_ERROR(INVALID, "tile", tile_map_new, kasuri_vec2(0, 1), &map);
    DO(tile_map_new, TILE_SIZE, &map);
    DO(tile_map_new, kasuri_vec2(1, 1), &copy);
    DO(world_new, &world);
    every_form_is_defined(map);
    chunks_are_set_and_removed(map);
    queries_identify_the_wall(map);
    DO(tile_map_copy, copy, map);
    kasuri_tile_map_free(map);
    a_mover_stops_in_exact_contact(copy, world);
    mover_settings_round_trip();
    chunks_follow_the_player(copy, world);
    a_map_snapshot_round_trips(copy);
    occupants_share_cells();
    kasuri_tile_map_free(copy);
    kasuri_world_free(world);
}
