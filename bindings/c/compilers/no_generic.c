// Tests fields with a C compiler that lacks `_Generic`.

#include <assert.h>
#include <kasuri.h>

static KasuriBullets list;
static KasuriError error;

// Returns the number of hits, or -1 if the list is rejected.
static int scan(float player_x) {
    const KasuriShape player = kasuri_circle(player_x, 0, 2);
    KasuriBulletHit hit;
    KasuriScanned scanned = kasuri_scanned(&hit, 1, NULL, 0);
    KasuriScanner *scanner;
    kasuri_scanner_new(&scanner, NULL);
    KasuriStatus status = kasuri_scanner_scan(scanner, &player, NULL, 0, &list, &scanned, &error);
    kasuri_scanner_free(scanner);
    return status == KASURI_STATUS_OK ? (int)scanned.hit_count : -1;
}

// The bullet is at the type's extreme value, which shows that its size and its sign are known.
#define EXPECT_CONVERTED(Type, extreme)                                                                                \
    do {                                                                                                               \
        const Type x = (extreme), radius = 1;                                                                          \
        list.x = KASURI_SHARED(x);                                                                                     \
        list.radius = KASURI_SHARED(radius);                                                                           \
        assert(scan((float)x) == 1 && scan(0) == 0);                                                                   \
    } while (0)

int main(void) {
    const struct {
        KasuriVec2 at;
        bool alive;
        int16_t small;
        long double wide;
    } items[] = {{{3, 0}, true, 3, 3}};
    kasuri_bullets_init(&list, sizeof list, NULL);
    list.count = 1;
    list.y = KASURI_FIELD(items, at.y);
    list.alive = KASURI_FIELD(items, alive);
    EXPECT_CONVERTED(float, 4.5F);
    EXPECT_CONVERTED(double, 4.5);
    EXPECT_CONVERTED(int32_t, INT32_MIN);
    EXPECT_CONVERTED(uint32_t, UINT32_MAX);
    EXPECT_CONVERTED(int64_t, -(1LL << 40));
    EXPECT_CONVERTED(uint64_t, 1ULL << 40);

    const KasuriField rejected[] = {KASURI_FIELD(items, alive), KASURI_FIELD(items, small), KASURI_FIELD(items, wide)};
    for (size_t i = 0; i < 3; i++) {
        list.x = rejected[i];
        assert(scan(0) == -1 && strstr(error.message, "`x`") && strstr(error.message, "compile as C11"));
    }
    return 0;
}
