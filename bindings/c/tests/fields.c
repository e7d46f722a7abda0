// Fields of every type. This file is also compiled as C11 and as C++, where the macros work differently.

#include "check.h"

static KasuriScanner *scanner;
static KasuriBulletHit hits[3];
static uint64_t grazes[3];
static KasuriScanned scanned;
static KasuriShape player;

typedef enum { RICE, ORB } Kind;

static KasuriBullets list_of(KasuriField x, KasuriField y, KasuriField radius) {
    KasuriBullets list;
    DO(bullets_init, &list, sizeof list);
    list.count = 3;
    list.x = x;
    list.y = y;
    list.radius = radius;
    return list;
}

// Each hit sets the bit of its index.
static unsigned scan(KasuriBullets list) {
    unsigned bits = 0;
    DO(scanner_scan, scanner, &player, NULL, 0, &list, &scanned);
    for (size_t i = 0; i < scanned.hit_count; i++) {
        bits |= 1U << hits[i].bullet;
    }
    return bits;
}

static void expect_invalid(KasuriBullets list, const char *words) {
    EXPECT_ERROR(INVALID, words, scanner_scan, scanner, &player, NULL, 0, &list, &scanned);
}

// The player at (100, 100) has a radius of 2. So bullet 1 exactly touches it, and the others narrowly miss.
static const float xs[] = {107, 106, 93}, ys[] = {100, 100, 100}, radii[] = {4, 4, 4};

#define EXPECT_COORDINATES(Type)                                                                                       \
    do {                                                                                                               \
        const struct { Type x, y, radius; } items[] = {{107, 100, 4}, {106, 100, 4}, {93, 100, 4}};                    \
        const Type column[] = {107, 106, 93}, radius = 4;                                                              \
        EXPECT(scan(list_of(KASURI_FIELD(items, x), KASURI_FIELD(items, y), KASURI_FIELD(items, radius))) == 2);       \
        EXPECT(scan(list_of(KASURI_ARRAY(column), KASURI_ARRAY(ys), KASURI_SHARED(radius))) == 2);                     \
    } while (0)

// The extreme value of each type shows that its size and its sign are known.
#define EXPECT_INTEGER(Type, extreme)                                                                                  \
    do {                                                                                                               \
        const Type values[] = {0, 1, extreme};                                                                         \
        expect_integers(KASURI_ARRAY(values), (float)(extreme));                                                       \
        EXPECT_COORDINATES(Type);                                                                                      \
    } while (0)

// The values are 0, 1 and `extreme`.
static void expect_integers(KasuriField values, float extreme) {
    const float reach = 50;
    const KasuriShape table[] = {kasuri_circle(0, 0, 5), kasuri_circle(0, 0, 4)};
    KasuriBullets list = list_of(KASURI_ARRAY(xs), KASURI_ARRAY(ys), KASURI_SHARED(reach));
    list.alive = values;
    EXPECT(scan(list) == 6);
    list.alive.first = NULL;
    list.shape = KASURI_ARRAY(table);
    list.shape_count = 2;
    list.shape_index = values;
    // Bullet 2 would hit with shape 0, but its index is outside the table.
    EXPECT(scan(list) == 3);
    list.radius.first = NULL;
    EXPECT(scan(list) == 3);

    player = kasuri_point(extreme, 100);
    EXPECT(scan(list_of(values, KASURI_ARRAY(ys), KASURI_ARRAY(radii))) == 4);
    player = kasuri_circle(100, 100, 2);
}

static void numbers_are_converted(void) {
    EXPECT_COORDINATES(float);
    EXPECT_COORDINATES(double);
    EXPECT_COORDINATES(char);
    EXPECT_INTEGER(int8_t, INT8_MIN);
    EXPECT_INTEGER(uint8_t, UINT8_MAX);
    EXPECT_INTEGER(int16_t, INT16_MIN);
    EXPECT_INTEGER(uint16_t, 0xFF00);
    EXPECT_INTEGER(int32_t, INT32_MIN);
    EXPECT_INTEGER(uint32_t, 0xFF000000);
    EXPECT_INTEGER(long long, LLONG_MIN);
    EXPECT_INTEGER(unsigned long long, 1ULL << 63);
    EXPECT_INTEGER(long, LONG_MIN);
    EXPECT_INTEGER(unsigned long, ULONG_MAX - 255);
}

static void a_double_is_rounded_to_the_nearest_float(void) {
    const double x[] = {106.000003, 106.000004, 1e300}; // The next float after 106 is 106.0000076.
    EXPECT(scan(list_of(KASURI_ARRAY(x), KASURI_ARRAY(ys), KASURI_ARRAY(radii))) == 1);
}

typedef struct __attribute__((packed)) {
    bool alive;
    volatile double x;
    int16_t from_x;
    double angle;
    Kind kind;
    KasuriHandle handle;
} Packed;

static void packed_and_volatile_members_are_read(KasuriWorld *world) {
    Packed items[] = {{true, 107, 90, 0, RICE, 0}, {true, 106, 200, 1.5, RICE, 0}, {false, 96, 96, 0, ORB, 0}};
    const KasuriShape table[] = {kasuri_segment(-6, 0, 6, 0), kasuri_circle(0, 0, 4)};
    const int y = 100;
    KasuriBullets list = list_of(KASURI_FIELD(items, x), KASURI_SHARED(y), KASURI_ARRAY(radii));
    list.alive = KASURI_FIELD(items, alive);
    EXPECT(scan(list) == 2);
    list.from_x = KASURI_FIELD(items, from_x);
    list.from_y = KASURI_SHARED(y);
    EXPECT(scan(list) == 3);

    list = list_of(KASURI_FIELD(items, x), KASURI_SHARED(y), kasuri_field(NULL, 0));
    list.shape = KASURI_ARRAY(table);
    list.shape_count = 2;
    list.shape_index = KASURI_FIELD(items, kind);
    list.angle = KASURI_FIELD(items, angle);
    EXPECT(scan(list) == 5);

    KasuriHandle handle;
    KasuriPose pose;
    DO(world_insert, world, &player, NULL, &handle);
    items[0].handle = items[1].handle = handle;
    DO(world_set_positions, world, 1, KASURI_FIELD(items, handle), list.x, list.y);
    DO(world_pose, world, handle, &pose);
    EXPECT(is_at(pose.position, 107, 100));
    DO(world_set_poses, world, 1, KASURI_FIELD(items + 1, handle), KASURI_STRIDED(&items[1].from_x, sizeof(Packed)),
       list.y, KASURI_SHARED(items[1].angle));
    DO(world_pose, world, handle, &pose);
    EXPECT(is_at(pose.position, 200, 100) && pose.rotation.cos == kasuri_rotation_from_radians(1.5F).cos);
}

static void each_list_is_converted_separately(void) {
    const double shot_x[] = {0, 50, 300}, target_x[] = {300, 150, 200}, y = 4;
    const KasuriBullets shots = list_of(KASURI_ARRAY(shot_x), KASURI_SHARED(y), KASURI_SHARED(y));
    const KasuriBullets targets = list_of(KASURI_ARRAY(target_x), KASURI_SHARED(y), KASURI_SHARED(y));
    const KasuriShape post = kasuri_circle(50, 4, 1);
    KasuriShotHit found[3];
    KasuriBulletWallHit walls[3];
    KasuriTileMap *map;
    size_t count;
    DO(scanner_all_hits, scanner, &shots, &targets, found, 3, &count);
    EXPECT(count == 1 && found[0].shot == 2 && found[0].target == 0);
    DO(tile_map_new, kasuri_vec2(8, 8), &map);
    DO(tile_map_set_absent, map, KASURI_TILE_EMPTY);
    DO(tile_map_add_wall, map, &post, KASURI_TILE_WALL, NULL);
    DO(tile_map_scan, map, &shots, KASURI_MASK_ALL, walls, 3, &count);
    EXPECT(count == 1 && walls[0].bullet == 1);
    kasuri_tile_map_free(map);
}

static void a_wrong_field_type_is_rejected(KasuriWorld *world) {
    const KasuriField numbers = KASURI_ARRAY(xs), shapes = KASURI_SHARED(player);
    const uint32_t narrow = 1;
    KasuriBullets list = list_of(numbers, numbers, shapes);
    expect_invalid(list, "bullets: `radius` must hold numbers, but its type is KasuriShape");
    list.radius = list.shape = numbers;
    expect_invalid(list, "`shape` must hold shapes, but its type is float");
    list.shape = shapes;
    list.shape_index = numbers;
    expect_invalid(list, "`shape_index` must hold integers, but its type is float");
    list.alive = numbers;
    expect_invalid(list, "`alive` must hold bools or integers, but its type is float");
    EXPECT_ERROR(INVALID, "`handles` must hold 64-bit handles, but its type is uint32_t", world_set_positions, world, 1,
                 KASURI_SHARED(narrow), numbers, numbers);

    expect_invalid(list_of(kasuri_typed_field(xs, 4, KASURI_FIELD_TYPE_DOUBLE), numbers, numbers), "its values take 8");
    expect_invalid(list_of(KASURI_STRIDED(xs, SIZE_MAX / 256 + 1), numbers, numbers), "with a stride of");
    expect_invalid(list_of(kasuri_field(xs + 2, 0 - sizeof(float)), numbers, numbers), "with a stride of");
    list = list_of(kasuri_typed_field(xs, 4, KASURI_FIELD_TYPE_UNKNOWN + 1), numbers, numbers);
    EXPECT_ERROR(NEWER_VERSION, "`x` has type 14", scanner_scan, scanner, &player, NULL, 0, &list, &scanned);
}

static const Packed *no_items(int *calls) {
    ++*calls;
    return NULL;
}

static void the_macros_read_no_values(void) {
    const double *none = NULL;
    int calls = 0;
    KasuriBullets list = list_of(KASURI_FIELD(no_items(&calls), x), KASURI_ARRAY(none), KASURI_ARRAY(none));
    list.count = 0;
    EXPECT(scan(list) == 0 && calls == 1 && kasuri_field_stride(list.x) == sizeof(Packed));
}

typedef struct {
    int kind;
    double x;
    float y;
    uint16_t flags;
} Node;

static void items_are_read_through_pointers(void) {
    Node near = {1, 106, 100, 1}, dead = {1, 100, 100, 0};
    Node *const pointers[] = {NULL, &near, &dead};
    const KasuriShape table[] = {kasuri_point(0, 0), kasuri_circle(0, 0, 4)};
    KasuriBullets list =
        list_of(KASURI_POINTED(pointers, Node, x), KASURI_POINTED(pointers, Node, y), KASURI_ARRAY(radii));
    EXPECT(scan(list) == 6);
    list.alive = KASURI_POINTED(pointers, Node, flags);
    EXPECT(scan(list) == 2);
    list.radius.first = NULL;
    list.shape = KASURI_ARRAY(table);
    list.shape_count = 2;
    list.shape_index = KASURI_POINTED(pointers, Node, kind);
    EXPECT(scan(list) == 2);
    near.kind = 0;
    EXPECT(scan(list) == 0);
}

static void flags_and_groups_choose_the_bullets(void) {
    const uint16_t flags[] = {0x101, 0x100, 0x002};
    KasuriBullets list = list_of(KASURI_ARRAY(ys), KASURI_ARRAY(ys), KASURI_ARRAY(radii));
    list.alive = KASURI_ARRAY(flags);
    list.alive_bits = 0x100;
    EXPECT(scan(list) == 3);
    list.alive_bits = 1;
    list.alive_is_inverted = true;
    EXPECT(scan(list) == 6);
    list.groups = KASURI_ARRAY(flags);
    list.group_mask = 3;
    EXPECT(scan(list) == 4);
    // A program that was built before these members has a shorter struct.
    list.size = offsetof(KasuriBullets, groups);
    EXPECT(scan(list) == 7);
}

// These are the fields that programs of ABI version 1 pass.
static void a_field_without_a_type_has_the_default_one(KasuriWorld *world) {
    // Each flag has a neighbour, which a wider read would include.
    static const uint8_t flags[] = {1, 9, 1, 9, 0, 9};
    static const uint32_t indices[] = {0, 1, 0x10000};
    static const KasuriField x = {xs, sizeof(float)}, y = {ys, 0}, alive = {flags, 2}, index = {indices, 4};
    const KasuriShape table[] = {kasuri_point(0, 0), kasuri_circle(0, 0, 4)};
    KasuriBullets list = list_of(x, y, kasuri_field(radii, sizeof(float)));
    EXPECT(scan(list) == 2 && kasuri_field_stride(x) == sizeof(float));
    list.radius.first = NULL;
    list.shape = kasuri_field(table, sizeof table[0]);
    list.shape_count = 2;
    list.shape_index = index;
    EXPECT(scan(list) == 2);
    list.alive = alive;
    EXPECT(scan(list) == 2);

    KasuriHandle handle;
    KasuriPose pose;
    DO(world_insert, world, &player, NULL, &handle);
    DO(world_set_poses, world, 1, kasuri_field(&handle, 0), x, y, kasuri_field(radii, 0));
    DO(world_pose, world, handle, &pose);
    EXPECT(is_at(pose.position, 107, 100) && pose.rotation.cos == kasuri_rotation_from_radians(4).cos);
}

#ifdef __cplusplus
static void cpp_types_are_known() {
    enum class Small : int8_t { Rice };
    struct Item {
        Small kind;
        char16_t letter;
        double values[2];
        const double &y() const {
            return values[1];
        }
    } items[1] = {};
    static_assert(KASURI_FIELD_TYPE_OF(items[0].kind) == KASURI_FIELD_TYPE_INT8, "an enum has its integer type");
    static_assert(KASURI_FIELD_TYPE_OF(items[0].letter) == KASURI_FIELD_TYPE_UINT16, "a character is an integer");
    EXPECT(KASURI_FIELD(items, y()).stride == KASURI_FIELD(items, values[1]).stride);
}
#endif

void test_fields(void) {
    KasuriWorld *world;
    DO(world_new, &world);
    DO(scanner_new, &scanner);
    scanned = kasuri_scanned(hits, 3, grazes, 3);
    player = kasuri_circle(100, 100, 2);
    numbers_are_converted();
    a_double_is_rounded_to_the_nearest_float();
    packed_and_volatile_members_are_read(world);
    each_list_is_converted_separately();
    a_wrong_field_type_is_rejected(world);
    the_macros_read_no_values();
    items_are_read_through_pointers();
    flags_and_groups_choose_the_bullets();
    a_field_without_a_type_has_the_default_one(world);
#ifdef __cplusplus
    cpp_types_are_known();
#endif
    kasuri_scanner_free(scanner);
    kasuri_world_free(world);
}
