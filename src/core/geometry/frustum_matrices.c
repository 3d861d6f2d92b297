// The volume that a matrix clips to (Gribb and Hartmann, "Fast Extraction of Viewing Frustum
// Planes from the World-View-Projection Matrix"), and the camera that it implies.
#include "core/geometry/frustum.h"

#include <stddef.h>

// The clip-space coordinates, each as a function of a world position.
typedef struct {
    Plane x, y, z, w;
} ClipRows;

static Plane matrix_row(const Mat4 *m, int row) {
    return (Plane){mat4_row(m, row), m->column[3][row]};
}

static Plane to_world(Plane plane, const Mat4 *view) {
    if (!view) {
        return plane;
    }
    Vec3 normal = xyz(vec3_dot(plane.normal, mat4_column(view, 0)),
                      vec3_dot(plane.normal, mat4_column(view, 1)),
                      vec3_dot(plane.normal, mat4_column(view, 2)));
    return (Plane){normal, plane_distance(&plane, mat4_column(view, 3))};
}

// The plane at the top of the depth range, or at its bottom.
static Plane depth_plane(const ClipRows *rows, ClipSpace clip, bool top) {
    return plane_blend(rows->z, top ? -1 : 1, rows->w, top || !clip.zero_to_one ? 1 : 0);
}

// A far plane is the small difference of two rows, so rounding them to float32 moves it a long
// way. This gives back four steps of each. Reversed 0..1 depth takes no difference and loses less.
static Plane pushed_out(Plane far_plane, const ClipRows *rows, ClipSpace clip) {
    const double steps = 4 * FLT_EPSILON;
    bool involves_w = !(clip.reversed && clip.zero_to_one);
    double weight = involves_w ? 1 : vec3_length(rows->z.normal) / vec3_length(rows->w.normal);
    Plane pushed = plane_blend(far_plane, 1, rows->w, steps * weight);
    pushed.offset += steps * (fabs(rows->z.offset) + weight * fabs(rows->w.offset));
    return pushed;
}

static double depth_of_crossing(const Edge *edge, const Plane *plane) {
    return -plane_distance(plane, edge->origin) / vec3_dot(plane->normal, edge->step);
}

// The depths at which the edges enter a plane (`sign` 1) or leave it (-1); returns how many do.
static int crossings(const Frustum *frustum, const Plane *plane, double sign, Span *depths) {
    int count = 0;
    *depths = (Span){INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        if (sign * vec3_dot(plane->normal, frustum->edges[i].step) > 0) {
            double depth = depth_of_crossing(&frustum->edges[i], plane);
            *depths = (Span){smaller(depth, depths->low), larger(depth, depths->high)};
            count++;
        }
    }
    return count;
}

static void set_edges(Frustum *frustum) {
    static const int sides[4][2] = {{PLANE_LEFT, PLANE_BOTTOM},
                                    {PLANE_RIGHT, PLANE_BOTTOM},
                                    {PLANE_RIGHT, PLANE_TOP},
                                    {PLANE_LEFT, PLANE_TOP}};
    Plane at_eye = plane_through(frustum->eye, frustum->forward);
    for (int i = 0; i < 4; i++) {
        const Plane *a = &frustum->planes[sides[i][0]];
        const Plane *b = &frustum->planes[sides[i][1]];
        Vec3 along = vec3_cross(a->normal, b->normal);
        frustum->edges[i].step = vec3_scale(along, 1 / vec3_dot(along, frustum->forward));
        frustum->edges[i].origin =
            frustum->perspective ? frustum->eye : cull_planes_meet(a, b, &at_eye);
    }
}

// An oblique near plane can miss an edge, or cross the far plane inside the sides.
static bool set_corners(Frustum *frustum) {
    for (int i = 0; i < 4; i++) {
        const Edge *edge = &frustum->edges[i];
        double enter = depth_of_crossing(edge, &frustum->planes[PLANE_NEAR]);
        double leave = depth_of_crossing(edge, &frustum->planes[PLANE_FAR]);
        if (!(enter <= leave && leave <= MAX_COORDINATE) || (frustum->perspective && enter <= 0)) {
            return false;
        }
        frustum->corners[i] = edge_point(edge, enter);
        frustum->corners[i + 4] = edge_point(edge, leave);
    }
    return true;
}

static void set_depths(Frustum *frustum, Plane far_plane, Plane pushed_far) {
    Span depths;
    bool all_enter = crossings(frustum, &frustum->planes[PLANE_NEAR], 1, &depths) == 4;
    frustum->near_depth = all_enter ? depths.low : 0;
    if (frustum->perspective) {
        frustum->near_depth = larger(frustum->near_depth, 0);
    }

    int leaving = crossings(frustum, &pushed_far, -1, &depths);
    frustum->far_depth = frustum->padded_far = leaving == 4 ? depths.high : INFINITY;
    if (leaving == 4 && crossings(frustum, &far_plane, -1, &depths) == 4) {
        frustum->far_depth = depths.high;
    }
    if (leaving > 0) {
        frustum->planes[frustum->plane_count++] = plane_normalized(pushed_far);
    }
    frustum->has_corners = all_enter && leaving == 4 && set_corners(frustum);
}

static void set_eye(Frustum *frustum, const ClipRows *world, const Mat4 *view) {
    const Plane *near_plane = &frustum->planes[PLANE_NEAR];
    if (frustum->perspective) {
        frustum->eye = cull_planes_meet(&world->x, &world->y, &world->w);
        frustum->forward = vec3_unit(world->w.normal);
        return;
    }
    if (view) {
        Plane rows[3] = {matrix_row(view, 0), matrix_row(view, 1), matrix_row(view, 2)};
        frustum->eye = cull_planes_meet(&rows[0], &rows[1], &rows[2]);
    } else {
        frustum->eye = cull_planes_meet(&world->x, &world->y, near_plane);
    }
    Vec3 along = vec3_unit(vec3_cross(world->x.normal, world->y.normal));
    frustum->forward = vec3_scale(along, vec3_dot(along, near_plane->normal) < 0 ? -1 : 1);
}

// Planes that are all but parallel, or have no normal, leave numbers that mean nothing.
static bool is_sound(const Frustum *frustum) {
    double sum = 0;
    for (int i = 0; i < frustum->plane_count; i++) {
        sum += plane_distance(&frustum->planes[i], frustum->eye);
    }
    for (int i = 0; i < 4; i++) {
        sum += vec3_manhattan(edge_point(&frustum->edges[i], frustum->near_depth));
    }
    return isfinite(sum) && vec3_largest(frustum->eye) <= MAX_COORDINATE;
}

// Reversing depth only swaps the two depth planes' names, and LÖVR for one draws with either kind
// of matrix. Of the two, the near plane is the one that cuts off the eye.
static bool has_depth_swapped(const ClipRows *rows, ClipSpace clip) {
    Plane near_plane = depth_plane(rows, clip, clip.reversed);
    return plane_distance(&near_plane, cull_planes_meet(&rows->x, &rows->y, &rows->w)) > 0;
}

bool cull_frustum_from_matrices(Frustum *frustum, const Mat4 *projection, const Mat4 *view,
                                ClipSpace clip) {
    ClipRows rows = {matrix_row(projection, 0), matrix_row(projection, 1),
                     matrix_row(projection, 2), matrix_row(projection, 3)};
    *frustum = (Frustum){.is_camera = true, .perspective = vec3_largest(rows.w.normal) > 0};
    if (!cull_mat4_invert(projection, NULL) || (view && !cull_mat4_invert(view, NULL)) ||
        (!frustum->perspective && rows.w.offset < 0)) {
        return false;
    }
    clip.reversed ^= frustum->perspective && has_depth_swapped(&rows, clip);
    double up = clip.flip_y ? -1 : 1;
    const Plane planes[PLANE_NEAR + 1] = {
        plane_blend(rows.w, 1, rows.x, 1), plane_blend(rows.w, 1, rows.x, -1),
        plane_blend(rows.w, 1, rows.y, up), plane_blend(rows.w, 1, rows.y, -up),
        depth_plane(&rows, clip, clip.reversed)};
    for (int i = 0; i <= PLANE_NEAR; i++) {
        frustum->planes[frustum->plane_count++] = plane_normalized(to_world(planes[i], view));
    }
    ClipRows world = {to_world(rows.x, view), to_world(rows.y, view), to_world(rows.z, view),
                      to_world(rows.w, view)};
    set_eye(frustum, &world, view);
    set_edges(frustum);

    Plane far_plane = depth_plane(&rows, clip, !clip.reversed);
    Plane pushed_far = frustum->perspective ? pushed_out(far_plane, &rows, clip) : far_plane;
    set_depths(frustum, to_world(far_plane, view), to_world(pushed_far, view));
    cull_frustum_bound(frustum);
    return is_sound(frustum);
}
