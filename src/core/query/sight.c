// A line of sight against one occluder. Hosts place things in float32, so an occluder is taken to
// be anywhere within its rounding: it is grown by that to close the seams with its neighbours, and
// an end that is within that of a surface lies on it.
#include "core/geometry/shape_queries.h"
#include "core/mesh/placed.h"
#include "core/query/probe.h"

Probe cull_probe_of_sight(Vec3 from, Vec3 to) {
    double length = vec3_distance(from, to);
    Vec3 direction = length > 0 ? vec3_unit(vec3_sub(to, from)) : xyz(1, 0, 0);
    return (Probe){PROBE_SIGHT, true, length, .ray = {from, direction}};
}

// The line in an occluder's own space, and the rounding along each axis there.
typedef struct {
    Ray ray;
    Vec3 end, slack;
} LocalLine;

// What the line itself may be off by.
static double rounding_of_line(const Probe *sight) {
    return 0x1p-44 * (vec3_largest(sight->ray.origin) + sight->max_distance);
}

static LocalLine line_in(const LocalSpace *space, const Probe *sight, Vec3 world_slack) {
    LocalLine line = {
        .ray = {local_point(space, sight->ray.origin), local_vector(space, sight->ray.direction)}};
    line.end = vec3_along(line.ray.origin, line.ray.direction, sight->max_distance);
    for (int axis = 0; axis < 3; axis++) {
        line.slack.at[axis] = vec3_dot(vec3_abs(space->rows[axis]), world_slack);
    }
    return line;
}

static bool box_holds(const Aabb *box, Vec3 point) {
    return vec3_equal(aabb_nearest_point(box, point), point);
}

// A line that runs along a face is clear, as over a floor, until it runs along one that looks the
// other way: then it is in a seam.
static bool closes_seam(Vec3 normal, Vec3 *grazed) {
    if (!grazed || vec3_dot(normal, *grazed) < -0.5) {
        return true;
    }
    *grazed = vec3_add(*grazed, normal);
    return false;
}

// A box that holds both ends is not between them.
static double box_distance(const Aabb *box, const LocalSpace *space, const LocalLine *line,
                           double limit, Vec3 *grazed) {
    const Aabb grown = {vec3_sub(box->min, line->slack), vec3_add(box->max, line->slack)};
    const double distance = cull_aabb_raycast(&grown, &line->ray);
    if (distance < 0 || distance > limit || (distance == 0 && box_holds(&grown, line->end))) {
        return MISS;
    }
    Vec3 along = vec3_splat(0); // the normal of a face that it runs along
    for (int side = 0; side < SIDES; side++) {
        const int axis = side % 3;
        const double outward = side < MAX_SIDES ? -1 : 1, slack = line->slack.at[axis];
        const double face = (side < MAX_SIDES ? box->min : box->max).at[axis];
        const double first = outward * (line->ray.origin.at[axis] - face);
        const double last = outward * (line->end.at[axis] - face);
        if (smaller(first, last) >= -slack && larger(first, last) > slack) {
            return MISS; // it leaves from the face's plane, or arrives at it
        }
        if (smaller(first, last) >= -slack) {
            along = vec3_along(along, vec3_unit(space->rows[axis]), outward);
        }
    }
    return vec3_largest(along) == 0 || closes_seam(along, grazed) ? distance : MISS;
}

// A ball, or a shape that its transform has flattened.
static double solid_distance(const Probe *sight, const PlacedOccluder *occluder, double slack) {
    const Ray *ray = &sight->ray;
    const PlacedShape shape = {occluder->local, occluder->transform, 0};
    const Vec3 end = vec3_along(ray->origin, ray->direction, sight->max_distance);
    const double step = smaller(1024 * slack, sight->max_distance / 2);
    const bool starts_on = cull_shape_distance(&shape, ray->origin) <= slack;
    const bool ends_on = cull_shape_distance(&shape, end) <= slack;
    const double from = starts_on ? step : 0, to = sight->max_distance - (ends_on ? step : 0);
    if (occluder->mesh) {
        MeshHit hit = {.t = MISS};
        cull_placed_mesh_raycast(occluder->mesh, &shape.transform,
                                 &(MeshRay){ray->origin, ray->direction, from, to, SIDE_BOTH},
                                 &hit);
        return hit.t;
    }
    const double distance = cull_shape_raycast(
        &shape, &(Ray){vec3_along(ray->origin, ray->direction, from), ray->direction});
    return distance < 0 || from + distance > to || (starts_on && ends_on) ? MISS : from + distance;
}

double cull_sight_distance(const Probe *sight, const PlacedOccluder *occluder, double limit,
                           Vec3 *grazed) {
    const Vec3 slack = vec3_add(cull_shape_slack(&occluder->local, &occluder->transform),
                                vec3_splat(rounding_of_line(sight)));
    LocalSpace space;
    if (occluder->local.is_sphere || !cull_local_space(&space, &occluder->transform)) {
        return solid_distance(sight, occluder, vec3_largest(slack));
    }
    const Aabb *box = &occluder->local.box;
    const LocalLine line = line_in(&space, sight, slack);
    if (!occluder->mesh) {
        return box_distance(box, &space, &line, limit, grazed);
    }
    const MeshRay ray = {line.ray.origin, line.ray.direction, 0, sight->max_distance, SIDE_BOTH};
    const double most = MOST_SLACK * vec3_largest(vec3_sub(box->max, box->min));
    MeshHit hit = {.t = MISS};
    cull_mesh_intercept(occluder->mesh, &ray, smaller(vec3_largest(line.slack), most), &hit);
    return hit.t <= limit ? hit.t : MISS;
}
