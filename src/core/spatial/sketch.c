#include "core/spatial/sketch.h"

#include "core/base/compiler.h"

enum {
    FEWEST_ROWS = 2048, // a shorter block is in the cache, and is not worth the set-up
    STRAY_WEAR = 64,    // of a row outside the frame, against 1 for any other edit
    ROUNDING_UNITS = 7, // the most that rounding centres, weights, products and the offset can lose
};

void cull_sketch_free(Sketch *sketch, Memory *memory) {
    cull_free(memory, sketch->columns, (size_t)sketch->capacity * SKETCH_COLUMNS * sizeof(int16_t));
    *sketch = (Sketch){0};
}

static Aabb row_bounds(const Block *block, uint32_t row) {
    FloatBox box = block_box(block, row);
    return (Aabb){vec3_from_floats(box.min), vec3_from_floats(box.max)};
}

static bool is_bounded(const Aabb *box) {
    return larger(vec3_largest(box->min), vec3_largest(box->max)) < 2 * MAX_COORDINATE;
}

// A row that the frame cannot hold gets a size that leaves it always in doubt. Returns the wear.
static unsigned draw_row(Sketch *sketch, const Block *block, uint32_t row) {
    Aabb box = row_bounds(block, row);
    Vec3 half = vec3_scale(vec3_sub(box.max, box.min), 0.5);
    Vec3 center = vec3_scale(vec3_sub(vec3_add(box.min, half), sketch->origin), sketch->scale);
    double size = vec3_largest(half) * sketch->scale;
    bool is_held = vec3_largest(center) <= SKETCH_REACH;
    bool fits = is_held && size <= SKETCH_REACH;
    for (int axis = 0; axis < 3; axis++) {
        int nearest = fits ? (int)(2 * center.at[axis] + 32768.5) - 32768 : 0;
        sketch_column(sketch, axis)[row] = (int16_t)nearest;
    }
    sketch_column(sketch, SKETCH_SIZE_COLUMN)[row] = (int16_t)(fits ? -1 - (int)size : INT16_MIN);
    return is_held || !is_bounded(&box) ? 1 : STRAY_WEAR;
}

// The frame leaves some room, so that a world can spread before it is redrawn.
static void redraw(Sketch *sketch, const Block *block) {
    Aabb centers = AABB_EMPTY;
    for (uint32_t row = 0; row < block->count; row++) {
        Aabb box = row_bounds(block, row);
        if (is_bounded(&box) && block_ids(block, COLUMN_LAYERS)[row]) {
            aabb_include(&centers, vec3_scale(vec3_add(box.min, box.max), 0.5));
        }
    }
    sketch->origin = cull_aabb_center(&centers, vec3_splat(0));
    sketch->scale =
        SKETCH_REACH / larger(1.1 * vec3_largest(cull_aabb_half_extents(&centers)), 1e-9);
    sketch->wear = 0;
    for (uint32_t row = 0; row < block->count; row++) {
        draw_row(sketch, block, row);
    }
}

void cull_sketch_update(Sketch *sketch, Memory *memory, const Block *block, uint32_t row) {
    if (block->count > sketch->capacity || block->capacity < sketch->capacity / 2) {
        cull_sketch_free(sketch, memory);
        if (block->count >= FEWEST_ROWS) {
            uint32_t capacity = (block->capacity / 32 + 1) * 32; // whole cache lines
            sketch->columns =
                cull_allocate(memory, (size_t)capacity * SKETCH_COLUMNS * sizeof(int16_t));
            sketch->capacity = sketch->columns ? capacity : 0;
            sketch->wear = UINT32_MAX;
        }
    }
    if (sketch->columns && row < block->count) {
        sketch->wear += draw_row(sketch, block, row);
    }
    if (sketch->columns && sketch->wear > 4 * (uint64_t)block->count) {
        redraw(sketch, block);
    }
}

// The test `normal . corner >= least`. The normal is scaled so that a box's corner is ahead of its
// centre by no more than its size.
static SketchPlane rough_plane(const Sketch *sketch, Vec3 normal, double least, double slack) {
    SketchPlane plane = {0};
    double length = vec3_manhattan(normal);
    for (int axis = 0; axis < 3; axis++) {
        int weight = (int)(normal.at[axis] / length * INT16_MAX + 32768.5) - 32768;
        if (weight != 0) {
            plane.columns[plane.term_count] = sketch_column(sketch, axis);
            plane.weights[plane.term_count++] = twice_over(weight);
        }
    }
    double offset = (vec3_dot(normal, sketch->origin) - least) / length * sketch->scale;
    plane.offset =
        twice_over((int)floor(clamped(offset - 1.5 - slack, -INT16_MAX / 2.0, INT16_MAX / 2.0)));
    return plane;
}

bool cull_sketch_volume(const Sketch *sketch, const Volume *volume, uint32_t tests,
                        SketchVolume *rough) {
    // What the float32 planes are padded by, and what their test, which has the last word, errs by.
    double slack = 4 * PADDING * (vec3_largest(sketch->origin) * sketch->scale + 2 * SKETCH_REACH);
    if (slack > SKETCH_REACH / 64.0) {
        return false;
    }
    rough->doubt = twice_over(ROUNDING_UNITS + 1 + (int)(2 * slack));
    rough->plane_count = 0;
    for (tests &= volume->planes_suffice ? ~SIDE_TESTS : UINT32_MAX; tests; tests &= tests - 1) {
        unsigned test = lowest_bit(tests);
        Vec3 normal =
            xyz(volume->normal[0][test], volume->normal[1][test], volume->normal[2][test]);
        if (vec3_largest(normal) == 0) {
            return false;
        }
        rough->planes[rough->plane_count++] =
            rough_plane(sketch, normal, volume->least[test], slack);
    }
    return true;
}
