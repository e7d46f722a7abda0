// ==== Making values ====

// The mask of one layer, from 0 to 31. Join masks with `|`.
#define KASURI_LAYER(number) ((KasuriMask)1 << (number))

// A point or a vector.
static inline KasuriVec2 kasuri_vec2(float x, float y) {
    KasuriVec2 vector = {x, y};
    return vector;
}

// A cell.
static inline KasuriCell kasuri_cell(int32_t x, int32_t y) {
    KasuriCell cell = {x, y};
    return cell;
}

// The chunk that a cell is in.
static inline KasuriChunk kasuri_cell_chunk(KasuriCell cell) {
    KasuriChunk chunk = {(cell.x - (cell.x & 15)) / 16, (cell.y - (cell.y & 15)) / 16};
    return chunk;
}

// A number that no other live collider of the world has, or no other wall of the map. They count up from
// 0, and are used again.
static inline uint32_t kasuri_handle_index(uint64_t handle) {
    return (uint32_t)(handle >> 32);
}

// The colliders on some layers, but for one, such as the one who asks. With 0, none is left out.
static inline KasuriFilter kasuri_filter_except(KasuriMask layers, KasuriHandle handle) {
    KasuriFilter filter = {handle, layers, {0}};
    return filter;
}

// The colliders on some layers.
static inline KasuriFilter kasuri_filter(KasuriMask layers) {
    return kasuri_filter_except(layers, 0);
}

// Room for the two lists of a scan.
static inline KasuriScanned kasuri_scanned(KasuriBulletHit *hits, size_t hit_capacity, uint64_t *grazes,
                                           size_t graze_capacity) {
    KasuriScanned scanned = {hits, hit_capacity, grazes, graze_capacity, 0, 0, {0}};
    return scanned;
}

// A shape whose numbers are all zeros.
static inline KasuriShape kasuri_blank_shape(KasuriShapeKind kind) {
    KasuriShape shape;
    memset(&shape, 0, sizeof shape);
    shape.kind = kind;
    return shape;
}

// A single point.
static inline KasuriShape kasuri_point(float x, float y) {
    KasuriShape shape = kasuri_blank_shape(KASURI_SHAPE_POINT);
    shape.as.point = kasuri_vec2(x, y);
    return shape;
}

// A circle around (x, y).
static inline KasuriShape kasuri_circle(float x, float y, float radius) {
    KasuriShape shape = kasuri_blank_shape(KASURI_SHAPE_CIRCLE);
    shape.as.circle.center = kasuri_vec2(x, y);
    shape.as.circle.radius = radius;
    return shape;
}

// An axis-aligned box.
static inline KasuriShape kasuri_aabb(float min_x, float min_y, float max_x, float max_y) {
    KasuriShape shape = kasuri_blank_shape(KASURI_SHAPE_AABB);
    shape.as.aabb.min = kasuri_vec2(min_x, min_y);
    shape.as.aabb.max = kasuri_vec2(max_x, max_y);
    return shape;
}

// A box around (x, y), turned by an angle in radians.
static inline KasuriShape kasuri_obb(float x, float y, float half_width, float half_height, float angle) {
    KasuriShape shape = kasuri_blank_shape(KASURI_SHAPE_OBB);
    shape.as.obb.center = kasuri_vec2(x, y);
    shape.as.obb.half_size = kasuri_vec2(half_width, half_height);
    shape.as.obb.rotation = kasuri_rotation_from_radians(angle);
    return shape;
}

// The line from a to b.
static inline KasuriShape kasuri_segment(float a_x, float a_y, float b_x, float b_y) {
    KasuriShape shape = kasuri_blank_shape(KASURI_SHAPE_SEGMENT);
    shape.as.segment.a = kasuri_vec2(a_x, a_y);
    shape.as.segment.b = kasuri_vec2(b_x, b_y);
    return shape;
}

// Everything within a radius of the line from a to b.
static inline KasuriShape kasuri_capsule(float a_x, float a_y, float b_x, float b_y, float radius) {
    KasuriShape shape = kasuri_blank_shape(KASURI_SHAPE_CAPSULE);
    shape.as.capsule.a = kasuri_vec2(a_x, a_y);
    shape.as.capsule.b = kasuri_vec2(b_x, b_y);
    shape.as.capsule.radius = radius;
    return shape;
}

// A polygon as a shape, which is of use for as long as the polygon lives.
static inline KasuriShape kasuri_polygon(const KasuriPolygon *polygon) {
    KasuriShape shape = kasuri_blank_shape(KASURI_SHAPE_POLYGON);
    shape.as.polygon = polygon;
    return shape;
}

// An ellipse around (x, y), turned by an angle in radians.
static inline KasuriShape kasuri_ellipse(float x, float y, float radius_x, float radius_y, float angle) {
    KasuriShape shape = kasuri_blank_shape(KASURI_SHAPE_ELLIPSE);
    shape.as.ellipse.center = kasuri_vec2(x, y);
    shape.as.ellipse.radii = kasuri_vec2(radius_x, radius_y);
    shape.as.ellipse.rotation = kasuri_rotation_from_radians(angle);
    return shape;
}

// A slice of a circle that faces along an angle, and opens by half of `spread` to each side.
static inline KasuriShape kasuri_sector(float x, float y, float radius, float angle, float spread) {
    KasuriShape shape = kasuri_blank_shape(KASURI_SHAPE_SECTOR);
    shape.as.sector.center = kasuri_vec2(x, y);
    shape.as.sector.radius = radius;
    shape.as.sector.rotation = kasuri_rotation_from_radians(angle);
    shape.as.sector.spread = spread;
    return shape;
}

// A beam as a shape, which is of use for as long as the beam lives.
static inline KasuriShape kasuri_beam(const KasuriBeam *beam) {
    KasuriShape shape = kasuri_blank_shape(KASURI_SHAPE_BEAM);
    shape.as.beam = beam;
    return shape;
}

// A shape with its `pose` replaced: turned about the origin by an angle in radians, and then moved. A
// shape from a world, a mover or a map has none, and moves on from where it is.
static inline KasuriShape kasuri_with_pose(KasuriShape shape, float x, float y, float angle) {
    shape.pose.position = kasuri_vec2(x, y);
    shape.pose.rotation = kasuri_rotation_from_radians(angle);
    return shape;
}

#ifdef __cplusplus
}
#endif

#endif
