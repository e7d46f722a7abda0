#include "check.h"

#include <stdlib.h>

// An LDtk level of two cells by one.
#define LEVEL(name, x, depth, cells)                                                                                   \
    "{\"identifier\":\"" name "\",\"iid\":\"id-" name "\",\"worldX\":" #x ",\"worldY\":0,\"worldDepth\":" #depth       \
    ",\"pxWid\":32,\"pxHei\":16,\"layerInstances\":[{\"__identifier\":\"Collision\",\"__type\":\"IntGrid\","           \
    "\"__gridSize\":16,\"__cWid\":2,\"__cHei\":1,\"intGridCsv\":[" cells "]}]}"
#define LEVELS LEVEL("Hall", -32, 0, "1,0") "," LEVEL("Yard", 0, 0, "0,1") "," LEVEL("Well", 32, -1, "1,1")

static const char project[] =
    "{\"defs\":{},\"worlds\":[{\"identifier\":\"Town\",\"worldLayout\":\"Free\",\"levels\":[" LEVELS "]}]}";

static const char cellar[] = "<dungeon version='1'>"
                             "<tile symbol='~' name='water' form='full' blocks='1'>"
                             "<property name='depth' value='3'/><property name='cold' value='yes'/></tile>"
                             "<grid><row>~.#</row></grid>"
                             "<spawn name='start' cell='1 0'/>"
                             "<trigger name='exit'><circle center='24 8' radius='4'/></trigger></dungeon>";

static char text[32];

static KasuriDungeon *load_cellar(void) {
    KasuriDungeon *dungeon;
    DO(loader_load_bytes, NULL, (const uint8_t *)cellar, strlen(cellar), NULL, &dungeon);
    return dungeon;
}

static KasuriTile tile_at(const KasuriTileMap *map, int32_t x) {
    KasuriTile tile;
    DO(tile_map_get, map, kasuri_cell(x, 0), &tile);
    return tile;
}

// Opens the project from memory that is freed before any level is loaded.
static KasuriLevels *open_project(void) {
    const size_t size = strlen(project);
    uint8_t *bytes = malloc(size);
    KasuriFile file = {"town.ldtk", bytes, size};
    KasuriLevels *levels;
    KasuriLoader loader;
    EXPECT(bytes != NULL);
    for (size_t i = 0; bytes != NULL && i < size; i++) {
        bytes[i] = (uint8_t)project[i];
    }
    DO(loader_init, &loader, sizeof loader);
    loader.files = &file;
    loader.file_count = 1;
    EXPECT_ERROR(IO, "city.ldtk", loader_levels, &loader, "city.ldtk", &levels);
    EXPECT(levels == NULL);
    DO(loader_levels, &loader, "town.ldtk", &levels);
    free(bytes);
    return levels;
}

static void levels_are_listed(const KasuriLevels *levels) {
    KasuriLevelInfo infos[3];
    size_t neighbours[2], index, count;
    memset(infos, 1, sizeof infos);
    DO(levels_list, levels, infos, 3, &count);
    EXPECT(count == 3 && is_at(infos[0].position, -32, 0) && is_at(infos[0].size, 32, 16));
    EXPECT(infos[1].depth == 0 && infos[2].depth == -1 && ARE_ZEROS(infos[2].reserved));
    DO(levels_find, levels, "id-Yard", &index);
    DO(levels_neighbours, levels, index, neighbours, 2, &count);
    EXPECT(index == 1 && count == 2 && neighbours[0] == 0 && neighbours[1] == 2);
    DO(levels_label, levels, 2, KASURI_LABEL_NAME, text, sizeof text, &count);
    EXPECT(strcmp(text, "Well") == 0);
    DO(levels_label, levels, 2, KASURI_LABEL_ID, text, sizeof text, &count);
    EXPECT(strcmp(text, "id-Well") == 0);
    DO(levels_label, levels, 2, KASURI_LABEL_WORLD, text, sizeof text, &count);
    EXPECT(strcmp(text, "Town") == 0);
    EXPECT_ERROR(INVALID, "no such label", levels_label, levels, 2, KASURI_LABEL_CLASS, text, sizeof text, &count);
    EXPECT_ERROR(NOT_FOUND, "\"Moon\"", levels_find, levels, "Moon", &index);
    EXPECT_ERROR(NOT_FOUND, "no level 3", levels_neighbours, levels, 3, neighbours, 2, &count);
}

static void a_loader_reports_or_requires_its_level(void) {
    const uint8_t *bytes = (const uint8_t *)project;
    KasuriDungeon *dungeon = load_cellar();
    KasuriSourceLevel level;
    KasuriLoader loader;
    bool found;
    size_t count;
    DO(dungeon_source_level, dungeon, &found, &level);
    EXPECT(!found);
    kasuri_dungeon_free(dungeon);
    DO(loader_load_bytes, NULL, bytes, strlen(project), NULL, &dungeon);
    DO(dungeon_source_level, dungeon, &found, &level);
    EXPECT(found && level.index == 0 && level.count == 3 && level.is_ambiguous && ARE_ZEROS(level.reserved));
    kasuri_dungeon_free(dungeon);

    DO(loader_init, &loader, sizeof loader);
    loader.require_level = true;
    EXPECT_ERROR(NEEDS_LEVEL, "\"Well\"", loader_load_bytes, &loader, bytes, strlen(project), NULL, &dungeon);
    loader.level = "Yard";
    DO(loader_load_bytes, &loader, bytes, strlen(project), NULL, &dungeon);
    DO(dungeon_source_level, dungeon, &found, &level);
    DO(dungeon_label, dungeon, KASURI_PART_DUNGEON, 0, KASURI_LABEL_NAME, text, sizeof text, &count);
    EXPECT(found && level.index == 1 && !level.is_ambiguous && strcmp(text, "Yard") == 0);
    DO(dungeon_label, dungeon, KASURI_PART_DUNGEON, 0, KASURI_LABEL_WORLD, text, sizeof text, &count);
    EXPECT(strcmp(text, "Town") == 0);
    kasuri_dungeon_free(dungeon);
    loader.reserved[0] = 1;
    EXPECT_ERROR(NEWER_VERSION, "KasuriLoader", loader_load_bytes, &loader, bytes, strlen(project), NULL, &dungeon);
}

static void levels_are_streamed_and_rolled_back(const KasuriLevels *levels) {
    KasuriPlacements *placements, *saved;
    KasuriPlacementId ids[3];
    KasuriTileMap *map, *saved_map;
    KasuriLevelInfo infos[3];
    KasuriDungeon *level;
    size_t count;
    DO(tile_map_new, kasuri_vec2(16, 16), &map);
    DO(tile_map_new, kasuri_vec2(16, 16), &saved_map);
    DO(placements_new, NULL, &placements);
    DO(placements_new, NULL, &saved);
    DO(levels_list, levels, infos, 3, &count);
    EXPECT_ERROR(NOT_FOUND, "no level 3", levels_load, levels, 3, &level);
    for (size_t i = 0; i < 3; i++) {
        DO(levels_load, levels, i, &level);
        DO(placements_add, placements, map, level, infos[i].position, &ids[i]);
        kasuri_dungeon_free(level);
    }
    EXPECT(tile_at(map, -2) && !tile_at(map, -1) && !tile_at(map, 0) && tile_at(map, 1) && tile_at(map, 3));

    static uint8_t bytes[4096];
    KasuriPlacements *loaded;
    DO(placements_to_bytes, placements, bytes, sizeof bytes, &count);
    DO(placements_from_bytes, bytes, count, &loaded);
    DO(placements_copy, saved, loaded);
    kasuri_placements_free(loaded);
    DO(tile_map_copy, saved_map, map);
    DO(placements_remove, placements, map, ids[0]);
    EXPECT(!tile_at(map, -2) && tile_at(map, 1));
    EXPECT_ERROR(STALE, "stale", placements_remove, placements, map, ids[0]);
    EXPECT_ERROR(STALE, "stale", placements_sensors, placements, 0, NULL, 0, &count);
    EXPECT(tile_at(saved_map, -2));
    DO(placements_remove, saved, saved_map, ids[0]);
    EXPECT(!tile_at(saved_map, -2));
    kasuri_placements_free(placements);
    kasuri_placements_free(saved);
    kasuri_tile_map_free(map);
    kasuri_tile_map_free(saved_map);
}

static void placed_tiles_keep_their_definitions(const KasuriDungeon *dungeon) {
    KasuriPlacements *placements;
    KasuriTileMap *map;
    KasuriTileDef def;
    KasuriTile water;
    size_t count;
    DO(dungeon_to_tile_map, dungeon, &map);
    DO(placements_new, dungeon, &placements);
    DO(placements_add, placements, map, dungeon, kasuri_vec2(160, 0), NULL);
    DO(placements_find_tile, placements, "water", &water);
    EXPECT(water == 3 && tile_at(map, 0) == water && tile_at(map, 10) == water);
    DO(placements_definition, placements, water, &def);
    DO(placements_tile_name, placements, water, text, sizeof text, &count);
    EXPECT(def.symbol == '~' && def.blocks == 2 && strcmp(text, "water") == 0);
    DO(placements_tile_property, placements, water, "depth", text, sizeof text, &count);
    EXPECT(strcmp(text, "3") == 0);
    DO(placements_tile_property_names, placements, water, text, sizeof text, &count);
    EXPECT(count == 11 && memcmp(text, "cold\0depth", 11) == 0);
    EXPECT_ERROR(NOT_FOUND, "\"lava\"", placements_find_tile, placements, "lava", &water);
    EXPECT_ERROR(NOT_FOUND, "tile 9", placements_definition, placements, 9, &def);
    kasuri_placements_free(placements);
    kasuri_tile_map_free(map);
}

static void triggers_become_sensors(const KasuriDungeon *dungeon) {
    KasuriPlacements *placements;
    KasuriTileMap *walls;
    KasuriBodyState state;
    KasuriPlacementId id;
    KasuriHandle sensor;
    KasuriSpace *space;
    size_t count;
    DO(dungeon_to_space, dungeon, &space);
    DO(space_walls, space, &walls);
    DO(space_handles, space, &sensor, 1, &count);
    DO(space_state, space, sensor, &state);
    EXPECT(count == 1 && state.role == KASURI_BODY_SENSOR && state.user == 1 && tile_at(walls, 0) == 3);

    const KasuriChunk chunk = {1, 0};
    KasuriVec2 shift;
    EXPECT_ERROR(INVALID, "that space", shift_origin, walls, NULL, chunk, &shift);

    DO(placements_new, dungeon, &placements);
    DO(placements_add, placements, walls, dungeon, kasuri_vec2(160, 0), &id);
    DO(placements_sensors, placements, id, &sensor, 1, &count);
    DO(space_state, space, sensor, &state);
    EXPECT(count == 1 && state.user == 1 && is_at(state.pose.position, 160, 0));
    EXPECT(tile_at(walls, 11) == KASURI_TILE_EMPTY);
    DO(placements_remove, placements, walls, id);
    DO(space_count, space, &count);
    EXPECT(count == 1 && tile_at(walls, 11) == KASURI_TILE_WALL);
    kasuri_placements_free(placements);
    kasuri_space_free(space);
}

void test_levels(void) {
    KasuriLevels *levels = open_project();
    KasuriDungeon *dungeon = load_cellar();
    levels_are_listed(levels);
    a_loader_reports_or_requires_its_level();
    levels_are_streamed_and_rolled_back(levels);
    placed_tiles_keep_their_definitions(dungeon);
    triggers_become_sensors(dungeon);
    kasuri_dungeon_free(dungeon);
    kasuri_levels_free(levels);
}
