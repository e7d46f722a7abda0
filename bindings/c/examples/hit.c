// Tests two circles that exactly touch, which is a hit.

#include <kasuri.h>
#include <stdio.h>

int main(void) {
    KasuriShape a = kasuri_circle(100, 100, 100);
    KasuriShape b = kasuri_circle(100, 300, 100);
    bool hit;
    KasuriError error;
    if (kasuri_overlaps(&a, &b, &hit, &error) != KASURI_STATUS_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    puts(hit ? "HIT!!" : "miss");
    return 0;
}
