// The frames of frames.rs, called through the shared library.

#define _POSIX_C_SOURCE 199309L // NOLINT(bugprone-reserved-identifier)

#include <kasuri.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BULLETS = 100000, CIRCLES = 10000, FRAMES = 300 };

typedef struct {
    KasuriVec2 position, previous, velocity;
    float radius;
} Bullet;

static KasuriError error;
static int64_t times[FRAMES];

static void check(KasuriStatus status) {
    if (status != KASURI_STATUS_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static float below(float limit) {
    static uint32_t rng_state = 1;
    rng_state = rng_state * 1664525 + 1013904223;
    return (float)(rng_state >> 8) / 16777216 * limit;
}

static KasuriVec2 point(float width, float height) {
    float x = below(width);
    return kasuri_vec2(x, below(height));
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static int compare(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static void report(const char *name, size_t results) {
    qsort(times, FRAMES, sizeof times[0], compare);
    printf("%s %lld %zu\n", name, (long long)times[FRAMES / 2], results);
}

static void time_scans(const char *name, KasuriScanner *scanner, const KasuriBullets *list) {
    static KasuriBulletHit hits[BULLETS];
    static uint64_t grazes[BULLETS];
    KasuriScanned scanned = kasuri_scanned(hits, BULLETS, grazes, BULLETS);
    size_t results = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        int64_t start = now();
        KasuriShape player = kasuri_circle(800 + (float)frame, 540, 2);
        check(kasuri_scanner_scan(scanner, &player, NULL, 22, list, &scanned, &error));
        times[frame] = now() - start;
        results += scanned.hit_count + scanned.graze_count;
    }
    report(name, results);
}

static void time_bullets(void) {
    static Bullet bullets[BULLETS];
    static float x[BULLETS], y[BULLETS], radius[BULLETS];
    for (int i = 0; i < BULLETS; i++) {
        Bullet *bullet = &bullets[i];
        bullet->position = point(1920, 1080);
        bullet->velocity = point(8, 8);
        bullet->previous =
            kasuri_vec2(bullet->position.x - bullet->velocity.x, bullet->position.y - bullet->velocity.y);
        radius[i] = bullet->radius = 2 + below(6);
        x[i] = bullet->position.x;
        y[i] = bullet->position.y;
    }
    KasuriScanner *scanner;
    KasuriBullets list;
    check(kasuri_scanner_new(&scanner, &error));
    check(kasuri_bullets_init(&list, sizeof list, &error));
    list.count = BULLETS;
    list.x = KASURI_ARRAY(x);
    list.y = KASURI_ARRAY(y);
    list.radius = KASURI_ARRAY(radius);
    time_scans("scan/columns", scanner, &list);
    list.x = KASURI_FIELD(bullets, position.x);
    list.y = KASURI_FIELD(bullets, position.y);
    list.radius = KASURI_FIELD(bullets, radius);
    time_scans("scan/structs", scanner, &list);
    list.from_x = KASURI_FIELD(bullets, previous.x);
    list.from_y = KASURI_FIELD(bullets, previous.y);
    time_scans("scan/swept-structs", scanner, &list);
    kasuri_scanner_free(scanner);
}

static void time_pairs(void) {
    static KasuriHandle handles[CIRCLES];
    static KasuriVec2 positions[CIRCLES];
    static KasuriPair pairs[CIRCLES];
    KasuriShape ball = kasuri_circle(0, 0, 4);
    KasuriWorld *world;
    check(kasuri_world_new(&world, &error));
    for (int i = 0; i < CIRCLES; i++) {
        positions[i] = point(1414, 1414);
        check(kasuri_world_insert(world, &ball, NULL, &handles[i], &error));
    }
    for (int one_by_one = 0; one_by_one < 2; one_by_one++) {
        size_t results = 0;
        for (int frame = 0; frame < FRAMES; frame++) {
            for (int i = 0; i < CIRCLES; i++) {
                KasuriVec2 step = point(4, 4);
                positions[i] = kasuri_vec2(positions[i].x + (step.x - 2), positions[i].y + (step.y - 2));
            }
            int64_t start = now();
            for (int i = 0; one_by_one && i < CIRCLES; i++) {
                check(kasuri_world_set_position(world, handles[i], positions[i], &error));
            }
            if (!one_by_one) {
                check(kasuri_world_set_positions(world, CIRCLES, KASURI_ARRAY(handles), KASURI_FIELD(positions, x),
                                                 KASURI_FIELD(positions, y), &error));
            }
            size_t count;
            check(kasuri_world_pairs(world, pairs, CIRCLES, &count, &error));
            times[frame] = now() - start;
            results += count;
        }
        report(one_by_one ? "pairs/one-by-one" : "pairs", results);
    }
    kasuri_world_free(world);
}

int main(void) {
    time_bullets();
    time_pairs();
    return 0;
}
