#include "core/occlusion/outline.h"

// Far more than doubles err by, so that a point or a line still has an outline.
#define ROUNDING 0x1p-40

// A half-space, as the points of the picture and their nearness at which line + weight * nearness
// is positive. Sight lines enter it if the weight is negative, and else leave it or run along it.
typedef struct {
    Line line;
    double weight;
} HalfSpace;

static HalfSpace half_space(const Projection *projection, Vec3 normal, double offset) {
    return projection->perspective ? (HalfSpace){{normal.x, normal.y, normal.z}, offset}
                                   : (HalfSpace){{normal.x, normal.y, offset}, -normal.z};
}

static void begin_entries(Outline *outline) {
    for (int i = 0; i < LINE_STEP; i++) {
        lines_set(&outline->entries, i, (Line){0, 0, 1});
        outline->weights[i] = 0;
    }
}

static void set_entry(Outline *outline, int i, HalfSpace entry) {
    lines_set(&outline->entries, i, entry.line);
    outline->weights[i] = entry.weight;
}

static void set_side(Outline *outline, const Projection *projection, int i, Line side) {
    side.c += ROUNDING * ((fabs(side.a) + fabs(side.b)) * projection->extent + fabs(side.c));
    lines_set(&outline->sides, i, side);
}

void cull_box_axes(BoxAxes *axes, const Projection *projection, const Placement *placement,
                   double margin) {
    const Plane *rows = placement->rows;
    const Vec3 origin = xyz(rows[0].offset, rows[1].offset, rows[2].offset);
    const Vec3 steps[3] = {placement_axis(placement, 0), placement_axis(placement, 1),
                           placement_axis(placement, 2)};
    const double volume = vec3_dot(steps[0], vec3_cross(steps[1], steps[2]));
    axes->projection = projection;
    axes->placement = *placement;
    axes->margin = margin;
    axes->scale = fabs(volume);
    for (int axis = 0; axis < 3; axis++) {
        Vec3 normal = vec3_scale(vec3_cross(steps[(axis + 1) % 3], steps[(axis + 2) % 3]),
                                 volume < 0 ? -1 : 1);
        axes->normals[axis] = normal;
        axes->offsets[axis] = vec3_dot(normal, origin);
        axes->margins[axis] = vec3_manhattan(world_vector(projection, normal)) *
                              (margin + ROUNDING * vec3_manhattan(origin));
    }
}

// A sight line is in the box if it enters every slab before it leaves any other.
void cull_outline_box(Outline *outline, const BoxAxes *axes, const Aabb *box) {
    HalfSpace entries[3], exits[6];
    int entry_axes[3], exit_axes[6], entry_count = 0, exit_count = 0, side_count = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double low =
            box->min.at[axis] * axes->scale + axes->offsets[axis] - axes->margins[axis];
        const double high =
            box->max.at[axis] * axes->scale + axes->offsets[axis] + axes->margins[axis];
        const HalfSpace ends[2] = {
            half_space(axes->projection, axes->normals[axis], -low),
            half_space(axes->projection, vec3_scale(axes->normals[axis], -1), high)};
        const int nearer = ends[1].weight < ends[0].weight;
        const bool is_entered = ends[nearer].weight < 0;
        entries[entry_count] = exits[exit_count + 1] = ends[nearer];
        exits[exit_count] = ends[!nearer];
        entry_axes[entry_count] = exit_axes[exit_count] = exit_axes[exit_count + 1] = axis;
        entry_count += is_entered;
        exit_count += 2 - is_entered;
    }
    begin_entries(outline);
    for (int i = 0; i < entry_count; i++) {
        set_entry(outline, i, entries[i]);
        for (int j = 0; j < exit_count; j++) {
            set_side(
                outline, axes->projection, side_count,
                line_blend(entries[i].line, exits[j].weight, exits[j].line, -entries[i].weight));
            side_count += entry_axes[i] != exit_axes[j];
        }
    }
    lines_end(&outline->sides, side_count);
}

// By the planes that touch it: twelve through the eye, and one that faces it.
void cull_outline_sphere(Outline *outline, const Projection *projection, const Sphere *sphere) {
    enum { COUNT = 12 };
    const double distance = vec3_length(sphere->center);
    const double radius = sphere->radius + ROUNDING * distance;
    begin_entries(outline);
    if (projection->perspective && !(radius < distance)) {
        lines_end(&outline->sides, 0);
        return;
    }
    const Vec3 toward = projection->perspective ? vec3_unit(sphere->center) : xyz(0, 0, 1);
    const double sine = projection->perspective ? radius / distance : 0;
    set_entry(outline, 0,
              half_space(projection, toward, radius - vec3_dot(toward, sphere->center)));
    Vec3 around[COUNT];
    circle_around(toward, sqrt(1 - sine * sine), around, COUNT);
    for (int i = 0; i < COUNT; i++) {
        const Vec3 normal = vec3_along(around[i], toward, sine);
        set_side(outline, projection, i,
                 half_space(projection, normal, radius - vec3_dot(normal, sphere->center)).line);
    }
    lines_end(&outline->sides, COUNT);
}
