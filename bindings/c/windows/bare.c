// A program with no C runtime, so that a linker for Visual Studio's formats can build it anywhere.

#include <kasuri.h>

// The compiler expects the C runtime to define this symbol whenever a float is used.
int _fltused; // NOLINT(bugprone-reserved-identifier)

int main(void) {
    KasuriShape a = {.kind = KASURI_SHAPE_CIRCLE, .as.circle = {{0, 0}, 1}};
    KasuriShape b = {.kind = KASURI_SHAPE_CIRCLE, .as.circle = {{0, 3}, 1}};
    KasuriImpact impact;
    bool found;
    a.pose.rotation = kasuri_rotation_from_degrees(90);
    KasuriStatus status = kasuri_cast(&a, kasuri_vec2(0, 3), &b, kasuri_vec2(0, -1), &found, &impact, NULL);
    return status == KASURI_STATUS_OK && found && impact.time == 0.25F && a.pose.rotation.sin == 1 ? 0 : 1;
}
