// Crowds, flow fields and field of view.

#include "check.h"

#include <math.h>
#include <stdlib.h>

static KasuriAgentId spawn(KasuriCrowd *crowd, float x, float y) {
    KasuriAgent agent = {0};
    agent.position = kasuri_vec2(x, y);
    agent.radius = 4;
    agent.speed = 60;
    agent.user = (uint64_t)x;
    KasuriAgentId id;
    DO(crowd_spawn, crowd, &agent, &id);
    return id;
}

static KasuriAgent agent_of(const KasuriCrowd *crowd, KasuriAgentId id) {
    KasuriAgent agent;
    DO(crowd_get, crowd, id, &agent);
    EXPECT(agent.id == id && ARE_ZEROS(agent.reserved));
    return agent;
}

// A wall from (64, -32) to (80, 48).
static KasuriTileMap *new_map(void) {
    KasuriTileMap *map;
    DO(tile_map_new, kasuri_vec2(16, 16), &map);
    for (int32_t y = -2; y <= 2; y++) {
        DO(tile_map_set, map, kasuri_cell(4, y), KASURI_TILE_WALL);
    }
    return map;
}

static void test_agents(void) {
    KasuriCrowd *crowd, *loaded;
    DO(crowd_new, &crowd);
    const KasuriAgentId first = spawn(crowd, 10, 0), second = spawn(crowd, 30, 0), third = spawn(crowd, 50, 0);
    KasuriAgent agent = agent_of(crowd, second);
    EXPECT(agent.weight == 1 && agent.user == 30);
    agent.user = 99;
    agent.radius = -1;
    EXPECT_ERROR(INVALID, "radius", crowd_set, crowd, &agent);
    EXPECT(agent_of(crowd, second).user == 30);
    agent.radius = 5;
    DO(crowd_set, crowd, &agent);

    const KasuriShape ray = kasuri_point(0, 0), blast = kasuri_circle(20, 0, 6), hero = kasuri_circle(-10, 0, 6);
    KasuriAgentId ids[3];
    KasuriAgentHit hit;
    KasuriNearestAgent nearest;
    KasuriVec2 limited;
    size_t count;
    bool found;
    DO(crowd_overlapping, crowd, &blast, ids, 3, &count);
    EXPECT(count == 2 && ids[0] == first && ids[1] == second);
    DO(crowd_shape_cast, crowd, &ray, kasuri_vec2(100, 0), &first, 1, &found, &hit);
    EXPECT(found && hit.agent == second && hit.time == 0.25F);
    DO(crowd_nearest, crowd, &ray, INFINITY, ids, 2, &found, &nearest);
    EXPECT(found && nearest.agent == third && nearest.distance == 46);
    DO(crowd_limit_motion, crowd, &hero, kasuri_vec2(30, 0), &limited);
    EXPECT(limited.x > 9 && limited.x <= 10);

    DO(crowd_remove, crowd, first);
    EXPECT_ERROR(STALE, "stale", crowd_remove, crowd, first);
    DO(crowd_index_of, crowd, third, &found, &count);
    EXPECT(found && count == 0);
    DO(agent_slot, third, &count);
    EXPECT(count == 2);
    DO(crowd_set_layer, crowd, 2);
    DO(crowd_set_mask, crowd, 5);
    DO(crowd_set_blocked_by_walls, crowd, 4);
    DO(crowd_set_knockback_time, crowd, 0.5F);
    DO(crowd_shift_origin, crowd, kasuri_vec2(0, 7));

    EXPECT_ERROR(BUFFER_TOO_SMALL, "room", crowd_to_bytes, crowd, NULL, 0, &count);
    uint8_t *bytes = malloc(count);
    DO(crowd_to_bytes, crowd, bytes, count, &count);
    DO(crowd_from_bytes, bytes, count, &loaded);
    free(bytes);
    DO(crowd_clear, crowd);
    DO(crowd_index_of, crowd, third, &found, &count);
    EXPECT(!found);
    DO(crowd_copy, crowd, loaded);
    KasuriAgents all;
    uint32_t layer, mask;
    float time;
    DO(crowd_agents, crowd, &all);
    DO(crowd_settings, crowd, &layer, &mask, &time);
    EXPECT(all.count == 2 && all.ids[1] == second && all.users[1] == 99 && all.radii[1] == 5);
    EXPECT(all.x[0] == 50 && all.y[0] == -7 && layer == 2 && mask == 5 && time == 0.5F);
    kasuri_crowd_free(crowd);
    kasuri_crowd_free(loaded);
}

static void test_steps(void) {
    KasuriTileMap *map = new_map();
    KasuriSpace *space;
    KasuriCrowd *crowd;
    KasuriHandle door;
    const KasuriShape slab = kasuri_aabb(20, 90, 30, 110), hero = kasuri_circle(1, 200, 8);
    DO(space_new, map, &space);
    DO(space_insert, space, KASURI_BODY_SOLID, &slab, NULL, &door);
    DO(crowd_new, &crowd);
    DO(crowd_set_threads, crowd, NULL);
    const KasuriAgentId walker = spawn(crowd, 0, 0), knocker = spawn(crowd, 0, 100), idler = spawn(crowd, 0, 200);
    DO(crowd_seek, crowd, kasuri_vec2(500, 0));
    EXPECT(is_at(agent_of(crowd, walker).desired_velocity, 60, 0));
    const int speeds[3] = {0, 90, 0}, zero = 0;
    EXPECT_ERROR(INVALID, "3 agents", crowd_steer, crowd, 2, KASURI_ARRAY(speeds), KASURI_SHARED(zero));
    DO(crowd_steer, crowd, 3, KASURI_ARRAY(speeds), KASURI_SHARED(zero));
    DO(crowd_set_desired_velocity, crowd, walker, kasuri_vec2(120, 0));
    for (int frame = 0; frame < 60; frame++) {
        DO(crowd_step_in, crowd, space, &hero, 1, 1.0F / 60);
    }
    EXPECT(agent_of(crowd, walker).position.x > 59.9F && agent_of(crowd, walker).position.x <= 60);
    EXPECT(agent_of(crowd, knocker).position.x <= 16 && agent_of(crowd, idler).position.x < -10);
    DO(crowd_knock_back, crowd, walker, kasuri_vec2(-50, 0));
    DO(crowd_step, crowd, map, NULL, 0, 1.0F / 60);
    EXPECT(agent_of(crowd, walker).position.x < 55 && agent_of(crowd, knocker).position.x > 17);
    size_t count;
    DO(crowd_crushed, crowd, NULL, 0, &count);
    EXPECT(count == 0);
    kasuri_crowd_free(crowd);
    kasuri_space_free(space);
    kasuri_tile_map_free(map);
}

static KasuriFlowSample sample(KasuriFlowField *field, const KasuriTileMap *map, float x, float y) {
    KasuriFlowSample result;
    DO(flow_field_sample, field, map, 1, KASURI_SHARED(x), KASURI_SHARED(y), &result);
    return result;
}

static void test_flow(void) {
    KasuriTileMap *map = new_map();
    KasuriFlowSettings settings;
    KasuriFlowField *field, *copy;
    KasuriTileKind floor;
    KasuriTileCost mud = {0, 3};
    DO(tile_kind_init, &floor, sizeof floor);
    floor.form = KASURI_TILE_FORM_FLOOR;
    DO(tile_map_define, map, &floor, &mud.tile);
    DO(flow_settings_init, &settings, sizeof settings);
    settings.has_diagonals = 0;
    settings.costs = &mud;
    settings.cost_count = 1;
    DO(flow_field_new, 300, &settings, &field);
    DO(flow_field_new, 1, NULL, &copy);
    const KasuriVec2 goal = {88, 8}, bad_goal = {NAN, 0};
    DO(flow_field_update, field, map, &goal, 1, NULL);
    EXPECT_ERROR(INVALID, "goal 0", flow_field_update, field, map, &bad_goal, 1, NULL);
    DO(flow_field_copy, copy, field);
    EXPECT(sample(copy, map, 56, 8).distance == 128 && sample(copy, map, 72, 8).distance == INFINITY);
    // A query sees a change to the walls at once.
    DO(tile_map_set, map, kasuri_cell(4, 0), mud.tile);
    EXPECT(sample(field, map, 56, 8).distance == 64 && is_at(sample(field, map, 56, 8).direction, 1, 0));
    KasuriVec2 path[9];
    size_t count;
    DO(flow_field_path, field, map, kasuri_vec2(56, 8), path, 9, &count);
    EXPECT(count > 1 && is_at(path[count - 1], 88, 8));

    KasuriCrowd *crowd;
    KasuriCongestion *congestion, *loaded;
    uint8_t bytes[999];
    DO(crowd_new, &crowd);
    const KasuriAgentId id = spawn(crowd, 56, 8);
    spawn(crowd, 72, 8);
    DO(flow_field_steer, field, map, crowd);
    EXPECT(is_at(agent_of(crowd, id).desired_velocity, 60, 0));
    DO(congestion_new, &congestion);
    DO(congestion_measure, congestion, crowd);
    DO(congestion_to_bytes, congestion, bytes, sizeof bytes, &count);
    DO(congestion_from_bytes, bytes, count, &loaded);
    DO(crowd_clear, crowd);
    DO(congestion_measure, congestion, crowd);
    DO(congestion_copy, congestion, loaded);
    DO(flow_field_update, field, map, &goal, 1, congestion);
    EXPECT(sample(field, map, 56, 8).distance > 64);
    DO(congestion_shift_origin, congestion, kasuri_vec2(0, 512));
    DO(flow_field_update, field, map, &goal, 1, congestion);
    const float uncrowded = sample(field, map, 56, 8).distance;
    DO(flow_field_update, field, map, &goal, 1, loaded);
    EXPECT(uncrowded < sample(field, map, 56, 8).distance);
    kasuri_congestion_free(congestion);
    kasuri_congestion_free(loaded);
    kasuri_crowd_free(crowd);
    kasuri_flow_field_free(field);
    kasuri_flow_field_free(copy);
    kasuri_tile_map_free(map);
}

static void test_field_of_view(void) {
    KasuriTileMap *map = new_map();
    KasuriFieldOfView *view, *copy;
    DO(field_of_view_new, &view);
    DO(field_of_view_new, &copy);
    DO(field_of_view_update, view, map, kasuri_cell(3, 0), 2, KASURI_MASK_ALL);
    DO(field_of_view_copy, copy, view);
    bool sees_wall, sees_behind;
    DO(field_of_view_contains, copy, kasuri_cell(4, 0), &sees_wall);
    DO(field_of_view_contains, copy, kasuri_cell(5, 0), &sees_behind);
    KasuriCell cells[25];
    size_t count;
    DO(field_of_view_cells, copy, cells, 25, &count);
    EXPECT(sees_wall && !sees_behind && count > 9 && cells[0].y == -2);
    EXPECT_ERROR(INVALID, "radius", field_of_view_update, view, map, kasuri_cell(0, 0), 2000, 1);
    kasuri_field_of_view_free(view);
    kasuri_field_of_view_free(copy);
    kasuri_tile_map_free(map);
}

void test_crowd(void) {
    test_agents();
    test_steps();
    test_flow();
    test_field_of_view();
}
