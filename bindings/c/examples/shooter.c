// A bullet-hell frame loop: tests bullets in the game's own array against a moving player.

#include <kasuri.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_BULLETS = 2048, ARMS = 4, FRAMES = 600 };

typedef struct {
    KasuriVec2 position, previous, velocity;
    float radius;
    KasuriTally grazed;
    bool alive;
} Bullet;

static Bullet bullets[MOST_BULLETS];
static KasuriBulletHit hits[MOST_BULLETS];
static uint64_t grazes[MOST_BULLETS];
static KasuriError error;

static void check(KasuriStatus status) {
    if (status != KASURI_STATUS_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

// The boss fires a spiral, and reuses the slots as a ring buffer.
static void move_and_fire(uint32_t frame) {
    for (size_t i = 0; i < MOST_BULLETS; i++) {
        bullets[i].previous = bullets[i].position;
        bullets[i].position.x += bullets[i].velocity.x;
        bullets[i].position.y += bullets[i].velocity.y;
    }
    for (uint32_t arm = 0; arm < ARMS; arm++) {
        KasuriRotation direction = kasuri_rotation_from_degrees((float)(frame * 17 + arm * 90));
        Bullet bullet = {{192, 90}, {192, 90}, {2 * direction.cos, 2 * direction.sin}, 3, {0, 0}, true};
        bullets[(frame * ARMS + arm) % MOST_BULLETS] = bullet;
    }
}

int main(void) {
    KasuriScanner *scanner;
    check(kasuri_scanner_new(&scanner, &error));

    KasuriBullets list;
    check(kasuri_bullets_init(&list, sizeof list, &error));
    list.count = MOST_BULLETS;
    list.x = KASURI_FIELD(bullets, position.x);
    list.y = KASURI_FIELD(bullets, position.y);
    list.from_x = KASURI_FIELD(bullets, previous.x);
    list.from_y = KASURI_FIELD(bullets, previous.y);
    list.radius = KASURI_FIELD(bullets, radius);
    list.alive = KASURI_FIELD(bullets, alive);

    KasuriShape player = kasuri_circle(0, 0, 2);
    KasuriWay path = {{192, 380}, {192, 380}};
    KasuriScanned scanned = kasuri_scanned(hits, MOST_BULLETS, grazes, MOST_BULLETS);
    KasuriRepeat once = {0, 1};
    int graze_count = 0;
    int hit_count = 0;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        move_and_fire(frame);
        path.from = path.to;
        path.to.x = 192 + 64 * kasuri_rotation_from_degrees((float)frame).sin;

        check(kasuri_scanner_scan(scanner, &player, &path, 20, &list, &scanned, &error));
        for (size_t i = 0; i < scanned.graze_count; i++) {
            bool counts;
            check(kasuri_repeat_counts(once, &bullets[grazes[i]].grazed, frame, &counts, &error));
            graze_count += counts;
        }
        for (size_t i = 0; i < scanned.hit_count; i++) {
            bullets[hits[i].bullet].alive = false;
            hit_count++;
        }
    }
    printf("In ten seconds: %d grazes and %d hits.\n", graze_count, hit_count);
    kasuri_scanner_free(scanner);
    return 0;
}
