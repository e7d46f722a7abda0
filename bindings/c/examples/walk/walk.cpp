// A walk through a sealed dungeon: walk samples/crypt.kseal samples/crypt.key

#include <kasuri.h>

#include <iostream>
#include <memory>
#include <stdexcept>

namespace {

// Calls a Kasuri function, and throws if it fails.
template <class Function, class... Arguments> void call(Function function, Arguments... arguments) {
    KasuriError error;
    if (function(arguments..., &error) != KASURI_STATUS_OK) {
        throw std::runtime_error(error.message);
    }
}

// Calls a function that creates an object, and returns a smart pointer that owns it.
template <class Object, class Function, class... Arguments>
auto make(void (*free)(Object *), Function function, Arguments... arguments) {
    Object *object = nullptr;
    call(function, arguments..., &object);
    return std::unique_ptr<Object, void (*)(Object *)>(object, free);
}

void walk(const char *map_path, const char *key_path) {
    KasuriKey key;
    call(kasuri_key_load, key_path, &key);
    KasuriLoader loader;
    call(kasuri_loader_init, &loader, sizeof loader);
    loader.key = &key;
    auto dungeon = make(kasuri_dungeon_free, kasuri_loader_load, &loader, map_path);
    auto walls = make(kasuri_tile_map_free, kasuri_dungeon_to_tile_map, dungeon.get());

    size_t index = 0;
    KasuriObjectInfo start;
    call(kasuri_dungeon_find, dungeon.get(), KASURI_PART_OBJECT, "start", &index);
    call(kasuri_dungeon_object, dungeon.get(), index, &start);

    // The hero is exactly as wide as a corridor, and finds each door by sliding along the wall.
    const KasuriShape body = kasuri_aabb(-8, -8, 8, 8);
    auto hero = make(kasuri_mover_free, kasuri_mover_new, &body, start.position);
    for (const KasuriVec2 stick : {KasuriVec2{2, -0.25F}, KasuriVec2{2, 0.25F}}) {
        KasuriMoved moved;
        for (int frame = 0; frame < 180; frame++) {
            call(kasuri_mover_slide, hero.get(), walls.get(), stick, &moved);
        }
        KasuriCell cell;
        call(kasuri_tile_map_cell_at, walls.get(), moved.position, &cell);
        std::cout << "The hero is in cell " << cell.x << ", " << cell.y << ".\n";
    }
}

} // namespace

int main(int count, char **arguments) {
    try {
        if (count != 3) {
            throw std::runtime_error("usage: walk MAP KEY");
        }
        walk(arguments[1], arguments[2]);
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
