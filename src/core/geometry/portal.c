// The camera's picture is clipped to the sides of every portal so far (Luebke and Georges, "Portals
// and Mirrors"), and only the sides that still bound it are kept, so planes do not pile up.
#include "core/geometry/portal.h"

enum { MAX_PORTAL_SIDES = MAX_FRUSTUM_PLANES - PLANE_FAR - 2 };
enum { MAX_NEW_SIDES = MAX_PORTAL_POINTS, MAX_CORNERS = 4 + MAX_PORTAL_SIDES + MAX_NEW_SIDES + 1 };

#define ROUNDING (32 * DBL_EPSILON)

typedef struct {
    Plane plane;      // through the middle of its points; the normal is zero if they are in line
    double thickness; // the farthest that any is from it
    double width;
    double magnitude; // of its coordinates
} Opening;

// A corner of the picture, and the side that runs from it to the next: NULL for the lens's own.
typedef struct {
    Edge sight;
    const Plane *side;
} Corner;

typedef struct {
    Corner corners[MAX_CORNERS];
    int count;
} Window;

static Opening opening_of(const Portal *portal) {
    const Vec3 *points = portal->points;
    Opening opening = {0};
    Vec3 normal = vec3_splat(0);
    Vec3 middle = vec3_splat(0);
    for (int i = 0; i < portal->count; i++) {
        middle = vec3_along(middle, points[i], 1.0 / portal->count);
        opening.magnitude = larger(opening.magnitude, vec3_largest(points[i]));
        for (int j = 0; j < i; j++) {
            opening.width = larger(opening.width, vec3_distance(points[i], points[j]));
            Vec3 area = vec3_cross(vec3_sub(points[i], points[0]), vec3_sub(points[j], points[0]));
            normal = vec3_dot(area, area) > vec3_dot(normal, normal) ? area : normal;
        }
    }
    bool has_area = vec3_largest(normal) > ROUNDING * opening.width * opening.magnitude;
    opening.plane = plane_through(middle, has_area ? vec3_unit(normal) : vec3_splat(0));
    for (int i = 0; i < portal->count; i++) {
        opening.thickness =
            larger(opening.thickness, fabs(plane_distance(&opening.plane, points[i])));
    }
    return opening;
}

bool cull_portal_is_flat(const Portal *portal) {
    Opening opening = opening_of(portal);
    return opening.thickness <= opening.width / 100 + 2 * FLT_EPSILON * opening.magnitude;
}

// Positive if the plane holds the place that sight lines come from.
static double eye_side(const Frustum *frustum, const Plane *plane) {
    return frustum->perspective ? plane_distance(plane, frustum->eye)
                                : -vec3_dot(plane->normal, frustum->forward);
}

// Those planes through two of the points, and along `sights`, that have no point behind them.
static int hull_sides(const Portal *portal, const Vec3 *sights, Plane sides[MAX_NEW_SIDES]) {
    const Vec3 *points = portal->points;
    int count = 0;
    for (int from = 0; from < portal->count; from++) {
        bool is_side = false;
        for (int turn = 1; !is_side && turn < portal->count; turn++) {
            Vec3 edge = vec3_sub(points[(from + turn) % portal->count], points[from]);
            Vec3 normal = vec3_cross(sights[from], edge);
            is_side = vec3_largest(normal) > 0;
            for (int i = 0; is_side && i < portal->count; i++) {
                Vec3 offset = vec3_sub(points[i], points[from]);
                is_side = vec3_dot(normal, offset) >=
                          -ROUNDING * vec3_largest(normal) * vec3_largest(offset);
            }
            if (is_side) {
                sides[count++] = plane_through(points[from], vec3_unit(normal));
            }
        }
    }
    return count;
}

// Then the near plane may cut into the wall round the portal, and rounding may put the eye on
// either side of it.
static bool is_next_to_eye(const Frustum *frustum, const Portal *portal, const Opening *opening) {
    double to_near_corner = 0;
    for (int i = 0; i < 4; i++) {
        to_near_corner =
            larger(to_near_corner, frustum->near_depth * vec3_length(frustum->edges[i].step));
    }
    double tolerance = clamped(to_near_corner, opening->width / 1000, opening->width / 20) +
                       opening->thickness + 2 * FLT_EPSILON * opening->magnitude;
    if (!frustum->perspective || fabs(eye_side(frustum, &opening->plane)) > tolerance) {
        return false;
    }
    Vec3 sights[MAX_PORTAL_POINTS];
    for (int i = 0; i < portal->count; i++) {
        sights[i] = opening->plane.normal;
    }
    Plane sides[MAX_NEW_SIDES];
    int count = hull_sides(portal, sights, sides);
    bool is_next = true;
    for (int i = 0; i < count; i++) {
        is_next &= eye_side(frustum, &sides[i]) >= -tolerance;
    }
    return is_next;
}

// Positive for a sight line inside a side, and exactly zero for one that is in it.
static double inside_by(const Frustum *frustum, const Plane *side, const Edge *sight) {
    return frustum->perspective ? cull_plane_clearance(&(Plane){side->normal, 0}, sight->step, 0)
                                : cull_plane_clearance(side, sight->origin, 0);
}

static Edge sight_between(const Edge *a, const Edge *b, double share) {
    return (Edge){vec3_along(a->origin, vec3_sub(b->origin, a->origin), share),
                  vec3_along(a->step, vec3_sub(b->step, a->step), share)};
}

// Sutherland and Hodgman's clip. A side that rounding makes cut it in two places is passed over.
static void clip(Window *window, const Frustum *frustum, const Plane *side) {
    double inside[MAX_CORNERS] = {0};
    int exits = 0;
    bool cuts = false;
    for (int i = 0; i < window->count; i++) {
        inside[i] = inside_by(frustum, side, &window->corners[i].sight);
        cuts |= inside[i] < 0;
    }
    for (int i = 0; i < window->count; i++) {
        exits += inside[i] > 0 && inside[(i + 1) % window->count] <= 0;
    }
    if (!cuts || exits > 1) {
        return;
    }
    Window whole = *window;
    window->count = 0;
    for (int i = 0; i < whole.count; i++) {
        int next = (i + 1) % whole.count;
        const Corner *corner = &whole.corners[i];
        if (inside[i] > 0) {
            window->corners[window->count++] = *corner;
        }
        if ((inside[i] > 0) != (inside[next] > 0)) {
            double share = inside[i] / (inside[i] - inside[next]);
            window->corners[window->count++] =
                (Corner){sight_between(&corner->sight, &whole.corners[next].sight, share),
                         inside[i] > 0 ? side : corner->side};
        }
    }
}

static Window window_within(const Frustum *frustum, const Plane *sides, int count) {
    Window window = {.count = 4};
    for (int i = 0; i < 4; i++) {
        window.corners[i].sight = frustum->edges[i];
    }
    for (int i = 0; i < count; i++) {
        clip(&window, frustum, &sides[i]);
    }
    return window;
}

// Whether some sight line of the window enters `door` before it crosses `other`.
static bool comes_before(const Window *window, const Frustum *frustum, Plane door, Plane other) {
    double other_side = eye_side(frustum, &other);
    Plane where = plane_blend(door, fabs(other_side), other,
                              -eye_side(frustum, &door) * copysign(1, other_side));
    bool is_before = false;
    for (int i = 0; i < window->count; i++) {
        is_before |= inside_by(frustum, &where, &window->corners[i].sight) >= 0;
    }
    return is_before;
}

// The sides that bound the window, less the shortest if there are too many.
static int keep_sides(const Window *window, Plane kept[MAX_CORNERS]) {
    double lengths[MAX_CORNERS];
    int count = 0;
    for (int i = 0; i < window->count; i++) {
        const Edge *from = &window->corners[i].sight;
        const Edge *to = &window->corners[(i + 1) % window->count].sight;
        if (window->corners[i].side) {
            lengths[count] = vec3_distance(edge_point(from, 1), edge_point(to, 1));
            kept[count++] = *window->corners[i].side;
        }
    }
    for (; count > MAX_PORTAL_SIDES; count--) {
        int shortest = 0;
        for (int i = 1; i < count; i++) {
            shortest = lengths[i] < lengths[shortest] ? i : shortest;
        }
        kept[shortest] = kept[count - 1];
        lengths[shortest] = lengths[count - 1];
    }
    return count;
}

// Round each corner's sight line, from the least depth at which any enters the door.
static Aabb window_bounds(const Window *window, const Frustum *frustum, const Plane *door) {
    double start = frustum->padded_far;
    for (int i = 0; i < window->count; i++) {
        const Edge *sight = &window->corners[i].sight;
        double speed = vec3_dot(door->normal, sight->step);
        start = speed > 0 ? smaller(start, -plane_distance(door, sight->origin) / speed) : start;
    }
    start = clamped(start, frustum->near_depth, MAX_COORDINATE);
    Aabb bounds = AABB_EMPTY;
    for (int i = 0; i < window->count; i++) {
        const Edge *sight = &window->corners[i].sight;
        aabb_include(&bounds, edge_point(sight, start));
        aabb_include(&bounds, edge_point(sight, smaller(frustum->padded_far, DBL_MAX)));
    }
    double magnitude = larger(vec3_largest(bounds.min), vec3_largest(bounds.max));
    magnitude = isinf(frustum->padded_far) ? vec3_largest(frustum->eye) + fabs(start) : magnitude;
    bounds = aabb_expanded(&bounds, magnitude * 0x1p-36);
    return (Aabb){vec3_max(bounds.min, frustum->bounds.min),
                  vec3_min(bounds.max, frustum->bounds.max)};
}

// The plane beyond which things are seen through the opening.
static Plane door_of(const Frustum *frustum, const Opening *opening) {
    double facing = eye_side(frustum, &opening->plane) > 0 ? -1 : 1;
    return (Plane){vec3_scale(opening->plane.normal, facing), opening->plane.offset * facing +
                                                                  opening->thickness +
                                                                  ROUNDING * opening->magnitude};
}

static int add_sides(const Frustum *frustum, const Portal *portal, Plane *sides) {
    Vec3 sights[MAX_PORTAL_POINTS];
    for (int i = 0; i < portal->count; i++) {
        sights[i] =
            frustum->perspective ? vec3_sub(portal->points[i], frustum->eye) : frustum->forward;
    }
    int count = frustum->portal_sides;
    memcpy(sides, frustum->planes + frustum_clip_planes(frustum), (size_t)count * sizeof *sides);
    return count + hull_sides(portal, sights, sides + count);
}

static void install(Frustum *frustum, const Window *window, Plane door) {
    Plane sides[MAX_CORNERS];
    int count = keep_sides(window, sides);
    frustum->plane_count = frustum_lens_planes(frustum);
    frustum->planes[frustum->plane_count++] = door;
    for (int i = 0; i < count; i++) {
        frustum->planes[frustum->plane_count++] = sides[i];
    }
    frustum->has_portal = true;
    frustum->portal_sides = count;
    frustum->has_corners = false;
    frustum->bounds = window_bounds(window, frustum, &door);
}

bool cull_frustum_narrow(Frustum *frustum, const Portal *portal) {
    Opening opening = opening_of(portal);
    if (vec3_largest(opening.plane.normal) == 0) {
        return false;
    }
    if (is_next_to_eye(frustum, portal, &opening)) {
        return true;
    }
    double rounding = ROUNDING * (frustum->perspective ? opening.magnitude : 1);
    if (opening.thickness <= ROUNDING * opening.magnitude &&
        fabs(eye_side(frustum, &opening.plane)) <= rounding) {
        return false;
    }
    Plane sides[MAX_PORTAL_SIDES + MAX_NEW_SIDES];
    Window window = window_within(frustum, sides, add_sides(frustum, portal, sides));
    Plane door = door_of(frustum, &opening);
    if (window.count == 0 || eye_side(frustum, &door) >= 0) {
        return window.count > 0;
    }
    int lens_planes = frustum_lens_planes(frustum);
    const Plane *far_plane = &frustum->planes[lens_planes - 1];
    if (lens_planes > PLANE_NEAR && eye_side(frustum, far_plane) > 0 &&
        !comes_before(&window, frustum, door, *far_plane)) {
        return false;
    }
    if (frustum->has_portal &&
        !comes_before(&window, frustum, frustum->planes[lens_planes], door)) {
        door = frustum->planes[lens_planes];
    }
    install(frustum, &window, door);
    return true;
}
