#include "check.h"

static void a_ring_accelerates_and_is_drawn(KasuriPool *pool) {
    KasuriShape needle = kasuri_segment(-9, 0, 9, 0);
    KasuriRotation fixed = {0, 1};
    KasuriBullet bullet = {.velocity = {1, 0}};
    KasuriSteering steering = {.acceleration = 2, .max_speed = 4};
    KasuriInstance instances[5];
    uint64_t first;
    size_t count;
    DO(pool_define, pool, &needle, NULL, &bullet.kind);
    DO(pool_spawn_ring, pool, &bullet, &steering, 4, &first);
    DO(pool_define, pool, &needle, &fixed, &bullet.kind);
    DO(pool_spawn, pool, &bullet, NULL);
    DO(pool_advance, pool, 1);
    DO(pool_advance, pool, 1);
    DO(pool_instances, pool, instances, 5, &count);
    EXPECT(first == 1 && count == 5 && is_at(instances[2].position, -7, 0) && is_at(instances[2].direction, -1, 0));
    EXPECT(instances[2].kind == 1 && instances[2].radius >= 9);
    EXPECT(instances[4].kind == 2 && is_at(instances[4].position, 2, 0) && is_at(instances[4].direction, 0, 1));
    bullet.kind = 3;
    EXPECT_ERROR(INVALID, "kind", pool_spawn_ring, pool, &bullet, NULL, 4, NULL);
}

static void a_fan_homes_and_expires(KasuriPool *pool) {
    KasuriBullet bullet = {.velocity = {2, 0}, .lifetime = 2}, fan[3];
    KasuriSteering steering = {.homing_rate = 4};
    KasuriVec2 target = {0, 100};
    KasuriAabb screen = {{-99, -99}, {99, 99}};
    uint64_t first;
    size_t count;
    DO(pool_spawn_fan, pool, &bullet, NULL, 3, 1, &first);
    DO(pool_set_steering, pool, first + 1, &steering);
    DO(pool_set_homing_targets, pool, &target, 1);
    DO(pool_advance, pool, 1);
    DO(pool_bullets, pool, fan, 3, &count);
    EXPECT(count == 3 && fan[0].position.y < -0.9F && fan[0].position.y == -fan[2].position.y);
    EXPECT(fan[1].position.y > 1.99F && fan[1].lifetime == 1 && !fan[1].expired);
    DO(pool_shift_origin, pool, kasuri_vec2(512, 0));
    DO(pool_bullets, pool, fan, 3, &count);
    EXPECT(fan[1].position.x < -500);
    DO(pool_shift_origin, pool, kasuri_vec2(-512, 0));
    DO(pool_bullets, pool, fan, 3, &count);

    fan[1].lifetime = 0;
    DO(pool_set, pool, &fan[1]);
    DO(pool_steering, pool, first + 1, &steering);
    EXPECT(steering.homing_rate == 4 && steering.max_speed == 0 && ARE_ZEROS(steering.reserved));
    steering.reserved[2] = 1;
    EXPECT_ERROR(NEWER_VERSION, "KasuriSteering", pool_set_steering, pool, first + 1, &steering);
    DO(pool_advance, pool, 1);
    // Writing an expired bullet back does not revive it.
    DO(pool_get, pool, first, &bullet);
    DO(pool_set, pool, &bullet);
    DO(pool_cull, pool, screen);
    DO(pool_removed, pool, fan, 3, &count);
    EXPECT(count == 2 && fan[0].id == first && fan[1].id == first + 2 && fan[1].expired);
}

static void grazes_count_by_the_rule_and_a_bomb_takes_one_group(KasuriPool *pool) {
    KasuriBullet red = {.groups = KASURI_LAYER(3)}, plain = {0};
    KasuriShape bomb = kasuri_circle(0, 0, 9);
    KasuriRepeat rule = {2, 0};
    size_t count;
    DO(pool_spawn, pool, &red, &red.id);
    DO(pool_spawn, pool, &plain, &plain.id);
    DO(pool_set_graze_rule, pool, rule);
    for (size_t frame = 0; frame < 4; frame++) {
        uint64_t grazes[2] = {red.id, plain.id};
        DO(pool_count_grazes, pool, 0, grazes, frame == 0 ? 1 : 2, &count);
        EXPECT(count == 1 && grazes[0] == (frame % 2 == 0 ? red.id : plain.id));
        DO(pool_advance, pool, 1);
    }
    DO(pool_cancel_groups, pool, &bomb, KASURI_LAYER(0));
    DO(pool_removed, pool, &red, 1, &count);
    EXPECT(count == 1 && red.id == plain.id && red.groups == KASURI_LAYER(0));
}

void test_patterns(void) {
    KasuriPool *pool;
    DO(pool_new, &pool);
    a_ring_accelerates_and_is_drawn(pool);
    DO(pool_clear, pool);
    a_fan_homes_and_expires(pool);
    DO(pool_clear, pool);
    grazes_count_by_the_rule_and_a_bomb_takes_one_group(pool);
    kasuri_pool_free(pool);
}
