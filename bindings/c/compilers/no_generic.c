// Tests fields with a C compiler that lacks `_Generic` and knows only the size of a type.

#include <assert.h>
#include <kasuri.h>

static KasuriBullets list;
static KasuriError error;

// Returns the number of hits, or -1 if the list is rejected.
static int scan(void) {
    const KasuriShape player = kasuri_circle(0, 0, 2);
    KasuriBulletHit hit;
    KasuriScanned scanned = kasuri_scanned(&hit, 1, NULL, 0);
    KasuriScanner *scanner;
    kasuri_scanner_new(&scanner, NULL);
    KasuriStatus status = kasuri_scanner_scan(scanner, &player, NULL, 0, &list, &scanned, &error);
    kasuri_scanner_free(scanner);
    return status == KASURI_STATUS_OK ? (int)scanned.hit_count : -1;
}

int main(void) {
    const struct {
        KasuriShape shape;
        KasuriVec2 at;
        uint32_t kind;
        bool alive;
        double precise;
    } items[] = {{kasuri_circle(0, 0, 1), {3, 0}, 0, true, 3}};
    kasuri_bullets_init(&list, sizeof list, NULL);
    list.count = list.shape_count = 1;
    list.x = KASURI_FIELD(items, at.x);
    list.y = KASURI_FIELD(items, at.y);
    list.shape = KASURI_FIELD(items, shape);
    list.shape_index = KASURI_FIELD(items, kind);
    list.alive = KASURI_FIELD(items, alive);
    assert(scan() == 1);

    list.shape_index = KASURI_FIELD(items, alive);
    assert(scan() == -1 && strstr(error.message, "`shape_index` does not have its default type"));
    list.x = KASURI_FIELD(items, precise);
    assert(scan() == -1 && strstr(error.message, "`x`") && strstr(error.message, "compile as C11"));
    return 0;
}
