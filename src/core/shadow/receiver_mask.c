#include "core/shadow/receiver_mask.h"

#include <cglm/util.h>

// Each sightline is cut into so many along its depth, so that their boxes hug it.
enum { PIECES = 6 };

typedef struct {
    int first[2], last[2];
} CellRange;

// The pass's space is rightward, upward and away from the light.
static Vec3 turned_to_pass(const Camera *pass, Vec3 vector) {
    return xyz(vec3_dot(vector, pass->pose.right), vec3_dot(vector, pass->pose.up),
               vec3_dot(vector, pass->pose.forward));
}

static Vec3 point_in_pass(const Camera *pass, Vec3 point) {
    return turned_to_pass(pass, vec3_sub(point, pass->pose.position));
}

// False if the box, in the pass's space, is on none of them.
static inline bool cells_under(const ReceiverMask *mask, const Aabb *box, CellRange *cells) {
    const Lens *lens = &mask->pass.lens;
    double scales[2] = {mask->cells_per_unit, mask->cells_per_unit};
    if (lens->perspective) {
        if (box->max.z < lens->near_depth) {
            return false;
        }
        scales[0] /= larger(box->min.z, lens->near_depth);
        scales[1] /= box->max.z;
    }
    for (int axis = 0; axis < 2; axis++) {
        double low = smaller(box->min.at[axis] * scales[0], box->min.at[axis] * scales[1]) +
                     MASK_CELLS / 2.0 - mask->padding;
        double high = larger(box->max.at[axis] * scales[0], box->max.at[axis] * scales[1]) +
                      MASK_CELLS / 2.0 + mask->padding;
        if (high < 0 || low > MASK_CELLS) {
            return false;
        }
        cells->first[axis] = (int)smaller(low > 0 ? low : 0, MASK_CELLS - 1);
        cells->last[axis] = (int)(high < MASK_CELLS - 1 ? high : MASK_CELLS - 1);
    }
    return true;
}

void cull_mask_begin(ReceiverMask *mask, const Camera *pass, const Light *light) {
    double texels = light->resolution;
    mask->pass = *pass;
    mask->cells_per_unit = MASK_CELLS / (2 * pass->lens.right);
    mask->padding = FILTER_TEXELS / texels * MASK_CELLS / 2; // for each of receiver and caster
    for (int row = 0; row < MASK_CELLS; row++) {
        for (int column = 0; column < MASK_CELLS; column++) {
            mask->depths[row][column] = -INFINITY;
        }
    }
}

static void add_box(ReceiverMask *mask, const Aabb *box) {
    CellRange cells;
    if (!cells_under(mask, box, &cells)) {
        return;
    }
    float depth = (float)(box->max.z + 0x1p-20 * (fabs(box->max.z) + mask->pass.lens.right));
    for (int row = cells.first[1]; row <= cells.last[1]; row++) {
        for (int column = cells.first[0]; column <= cells.last[0]; column++) {
            float *held = &mask->depths[row][column];
            *held = *held > depth ? *held : depth;
        }
    }
}

// Something that varies linearly across the picture, by its values at the edges of a frustum.
typedef struct {
    Vec3 center, spread;
} Varying;

static Varying across(const Vec3 at_edges[4], const Sightline *line) {
    Vec3 rightward = vec3_sub(at_edges[1], at_edges[0]);
    Vec3 upward = vec3_sub(at_edges[3], at_edges[0]);
    return (Varying){
        vec3_along(vec3_along(at_edges[0], rightward, line->center[0]), upward, line->center[1]),
        vec3_along(vec3_scale(vec3_abs(rightward), line->half_size[0]), vec3_abs(upward),
                   line->half_size[1])};
}

static inline Aabb section_at(const Varying *origin, const Varying *step, double depth) {
    Vec3 center = vec3_along(origin->center, step->center, depth);
    Vec3 spread = vec3_along(origin->spread, step->spread, fabs(depth));
    return (Aabb){vec3_sub(center, spread), vec3_add(center, spread)};
}

static void add_sightline(ReceiverMask *mask, const Varying *origin, const Varying *step,
                          Span depths, double farthest) {
    double end = smaller(depths.high, farthest);
    Aabb before = section_at(origin, step, depths.low);
    Aabb last = section_at(origin, step, end);
    Aabb whole = aabb_merged(&before, &last);
    if (!cells_under(mask, &whole, &(CellRange){0})) {
        return;
    }
    double length = (depths.high - depths.low) / PIECES;
    for (int piece = 1;; piece++) {
        bool is_last = piece == PIECES || depths.low + piece * length >= end;
        Aabb after = is_last ? last : section_at(origin, step, depths.low + piece * length);
        Aabb box = aabb_merged(&before, &after);
        add_box(mask, &box);
        if (is_last) {
            return;
        }
        before = after;
    }
}

void cull_mask_add(ReceiverMask *mask, const Frustum *camera, Span depths,
                   const Sightline *sightlines, size_t count) {
    Vec3 origins[4];
    Vec3 steps[4];
    for (int i = 0; i < 4; i++) {
        origins[i] = point_in_pass(&mask->pass, camera->edges[i].origin);
        steps[i] = turned_to_pass(&mask->pass, camera->edges[i].step);
    }
    for (size_t i = 0; i < count; i++) {
        if (smaller(depths.high, sightlines[i].farthest) >= depths.low) {
            Varying origin = across(origins, &sightlines[i]);
            Varying step = across(steps, &sightlines[i]);
            add_sightline(mask, &origin, &step, depths, sightlines[i].farthest);
        }
    }
}

bool cull_mask_end(ReceiverMask *mask) {
    float greatest = -INFINITY;
    for (int row = 0; row < MASK_BLOCKS; row++) {
        float columns[MASK_CELLS];
        memcpy(columns, mask->depths[(ptrdiff_t)row * BLOCK_CELLS], sizeof columns);
        for (int i = 1; i < BLOCK_CELLS; i++) {
            for (int column = 0; column < MASK_CELLS; column++) {
                columns[column] =
                    glm_max(columns[column], mask->depths[row * BLOCK_CELLS + i][column]);
            }
        }
        for (int column = 0; column < MASK_BLOCKS; column++) {
            const float *four = columns + (ptrdiff_t)column * BLOCK_CELLS;
            mask->block_depths[row][column] =
                glm_max(glm_max(four[0], four[1]), glm_max(four[2], four[3]));
            greatest = glm_max(greatest, mask->block_depths[row][column]);
        }
    }
    return greatest > -INFINITY;
}

static bool any_block_beyond(const ReceiverMask *mask, const CellRange *cells, double depth) {
    for (int row = cells->first[1] / BLOCK_CELLS; row <= cells->last[1] / BLOCK_CELLS; row++) {
        for (int column = cells->first[0] / BLOCK_CELLS; column <= cells->last[0] / BLOCK_CELLS;
             column++) {
            if (mask->block_depths[row][column] >= depth) {
                return true;
            }
        }
    }
    return false;
}

Shading cull_mask_shading(const ReceiverMask *mask, Vec3 center, double radius) {
    const Vec3 middle = point_in_pass(&mask->pass, center);
    const Aabb box = aabb_around(middle, vec3_splat(radius));
    CellRange cells;
    if (!aabb_is_finite(&box)) {
        return SHADES;
    }
    if (!cells_under(mask, &box, &cells) || !any_block_beyond(mask, &cells, box.min.z)) {
        return SHADES_NOTHING;
    }
    return cells_under(mask, &(Aabb){middle, middle}, &cells) &&
                   mask->depths[cells.first[1]][cells.first[0]] >= middle.z
               ? SHADES
               : MAY_SHADE;
}

// The space between two opposite faces of a caster's box, widened by the size of a cell. A ray
// through the middle of a cell then stands for all of the cell's rays.
typedef struct {
    Vec3 normal;
    Span span;
} Slab;

static Slab slab_round(const PlacedShape *shape, int axis, double half_cell) {
    const Mat4 *transform = &shape->transform;
    Vec3 normal =
        vec3_cross(mat4_column(transform, (axis + 1) % 3), mat4_column(transform, (axis + 2) % 3));
    Plane local = {.offset = vec3_dot(normal, mat4_column(transform, 3))};
    for (int column = 0; column < 3; column++) {
        local.normal.at[column] = vec3_dot(normal, mat4_column(transform, column));
    }
    Aabb box = shape_box(&shape->local);
    Span span = cull_plane_span_aabb(&local, &box);
    double widening = (shape->margin + half_cell) * vec3_manhattan(normal);
    return (Slab){normal, {span.low - widening, span.high + widening}};
}

// Whether the ray of light through a cell is in all the slabs at some depth among `depths`.
static bool ray_meets(const ReceiverMask *mask, int row, int column, const Slab slabs[3],
                      Span depths) {
    Vec3 aside = xyz((column + 0.5 - MASK_CELLS / 2.0) / mask->cells_per_unit,
                     (row + 0.5 - MASK_CELLS / 2.0) / mask->cells_per_unit, 0);
    bool diverges = mask->pass.lens.perspective;
    for (int i = 0; i < 3; i++) {
        double sideways = vec3_dot(slabs[i].normal, aside);
        double start = diverges ? 0 : sideways;
        double rate = slabs[i].normal.z + (diverges ? sideways : 0);
        if (rate != 0) { // a slab that the ray runs along is left to the bounds
            double low = (slabs[i].span.low - start) / rate;
            double high = (slabs[i].span.high - start) / rate;
            depths = (Span){larger(depths.low, smaller(low, high)),
                            smaller(depths.high, larger(low, high))};
        }
    }
    return depths.low <= depths.high;
}

bool cull_mask_may_shade(const ReceiverMask *mask, const PlacedShape *caster) {
    PlacedShape shape = *caster;
    for (int column = 0; column < 3; column++) {
        mat4_set_column(&shape.transform, column,
                        turned_to_pass(&mask->pass, mat4_column(&caster->transform, column)));
    }
    mat4_set_column(&shape.transform, 3,
                    point_in_pass(&mask->pass, mat4_column(&caster->transform, 3)));
    shape.margin *= sqrt(3); // it is along the world's axes
    Aabb box = cull_shape_bounds(&shape);
    CellRange cells;
    if (!aabb_is_finite(&box)) {
        return true;
    }
    if (!cells_under(mask, &box, &cells) || !any_block_beyond(mask, &cells, box.min.z)) {
        return false;
    }
    double half_cell = (0.5 + mask->padding) / mask->cells_per_unit *
                       (mask->pass.lens.perspective ? box.max.z : 1);
    const Slab slabs[3] = {slab_round(&shape, 0, half_cell), slab_round(&shape, 1, half_cell),
                           slab_round(&shape, 2, half_cell)};
    const float nearest = (float)box.min.z;
    for (int row = cells.first[1]; row <= cells.last[1]; row++) {
        for (int column = cells.first[0]; column <= cells.last[0]; column++) {
            if (mask->block_depths[row / BLOCK_CELLS][column / BLOCK_CELLS] < nearest) {
                column |= BLOCK_CELLS - 1;
            } else if (mask->depths[row][column] >= nearest &&
                       ray_meets(mask, row, column, slabs,
                                 (Span){box.min.z, mask->depths[row][column]})) {
                return true;
            }
        }
    }
    return false;
}
