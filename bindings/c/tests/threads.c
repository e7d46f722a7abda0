#include "check.h"

enum { COUNT = 60000, COLLIDERS = 50000 };

static KasuriVec2 row[COUNT];

static void a_world_steps_in_parallel(const KasuriThreads *threads, KasuriWorld *world) {
    static KasuriPair pairs[COLLIDERS];
    KasuriHandle handle;
    size_t count;
    DO(world_set_threads, world, threads);
    for (int i = 0; i < COLLIDERS; i++) {
        KasuriShape ball = kasuri_circle(row[i].x, 0, 1);
        DO(world_insert, world, &ball, NULL, &handle);
    }
    DO(world_step, world);
    DO(world_events, world, KASURI_EVENTS_BEGAN, pairs, COLLIDERS, &count);
    EXPECT(count == COLLIDERS - 1 && pairs[count - 1].b == handle);
}

static void a_scanner_scans_in_parallel(const KasuriThreads *threads, KasuriScanner *scanner) {
    const float radius = 1;
    KasuriShape target = kasuri_point(COUNT - 1, 0);
    KasuriBulletHit hits[2];
    KasuriScanned scanned = kasuri_scanned(hits, 2, NULL, 0);
    KasuriBullets list;
    DO(scanner_set_threads, scanner, threads);
    DO(bullets_init, &list, sizeof list);
    list.count = COUNT;
    list.x = KASURI_FIELD(row, x);
    list.y = KASURI_FIELD(row, y);
    list.radius = KASURI_SHARED(radius);
    DO(scanner_scan, scanner, &target, NULL, 0, &list, &scanned);
    EXPECT(scanned.hit_count == 2 && hits[0].bullet == COUNT / 2 - 1 && hits[1].bullet == COUNT / 2);
}

void test_threads(void) {
    KasuriThreads *threads;
    KasuriWorld *world;
    KasuriScanner *scanner;
    for (int i = 0; i < COUNT; i++) {
        row[i].x = 2 * (float)i;
    }
    EXPECT_ERROR(TOO_LARGE, "limit", threads_new, UINT32_MAX, &threads);
    DO(threads_new, 2, &threads);
    DO(world_new, &world);
    DO(scanner_new, &scanner);
    a_world_steps_in_parallel(threads, world);
    a_scanner_scans_in_parallel(threads, scanner);
    kasuri_threads_free(threads);
    DO(world_step, world);
    kasuri_world_free(world);
    kasuri_scanner_free(scanner);
}
