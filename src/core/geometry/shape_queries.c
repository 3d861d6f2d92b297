#include "core/geometry/shape_queries.h"

#include "core/geometry/ellipsoid.h"
#include "core/geometry/zonotope.h"

enum { MAX_RAY_STEPS = 64 };

// A ray has arrived once it is this near, as a share of the distances involved.
#define ARRIVED 0x1p-40

// The shape in world space, without its margin.
typedef struct {
    bool is_ellipsoid;
    union {
        Ellipsoid ellipsoid;
        Zonotope zonotope;
    };
} Solid;

static Solid solid_of(const PlacedShape *shape) {
    if (shape->local.is_sphere) {
        return (Solid){true,
                       .ellipsoid = cull_ellipsoid_of(&shape->local.sphere, &shape->transform)};
    }
    Solid solid = {false, .zonotope = {.count = 0}};
    zonotope_add_box(&solid.zonotope, &shape->local.box, &shape->transform);
    return solid;
}

static Vec3 offset_from(const Solid *solid, Vec3 point) {
    return solid->is_ellipsoid ? cull_ellipsoid_offset(&solid->ellipsoid, point)
                               : cull_zonotope_offset(&solid->zonotope, point);
}

static bool fills_space(const PlacedShape *shape) {
    return shape->local.is_sphere ? isinf(shape->local.sphere.radius)
                                  : cull_aabb_stays_infinite(&shape->local.box, &shape->transform);
}

// Newton's method on the distance: the ray goes on to the plane that touches the nearest point,
// behind which all of the shape lies.
static double approach(const PlacedShape *shape, const Ray *ray) {
    Solid solid = solid_of(shape);
    double away = vec3_largest(ray->origin) + vec3_largest(mat4_column(&shape->transform, 3));
    double travelled = 0;
    for (int step = 0; step < MAX_RAY_STEPS; step++) {
        Vec3 offset = offset_from(&solid, vec3_along(ray->origin, ray->direction, travelled));
        double distance = vec3_length(offset);
        double gap = distance - shape->margin;
        if (!(gap > travelled * ARRIVED + away * 8 * DBL_EPSILON)) {
            return travelled;
        }
        double speed = -vec3_dot(offset, ray->direction) / distance;
        // Any slower, and it would count as having arrived by its length alone.
        if (!(speed > 1024 * ARRIVED)) {
            return -1;
        }
        travelled += gap / speed;
    }
    return -1;
}

// For a direction of any length. Going by the nearest approach keeps a small, far sphere's digits.
static double enter_sphere(const Sphere *sphere, const Ray *ray) {
    Vec3 to_center = vec3_sub(sphere->center, ray->origin);
    if (vec3_length(to_center) <= sphere->radius) {
        return 0;
    }
    double speed_squared = vec3_dot(ray->direction, ray->direction);
    double nearest = vec3_dot(to_center, ray->direction) / speed_squared;
    double aside = vec3_length(vec3_along(to_center, ray->direction, -nearest));
    if (!(nearest > 0 && aside <= sphere->radius + 4 * DBL_EPSILON * vec3_largest(to_center))) {
        return -1;
    }
    double half_chord_squared = larger((sphere->radius - aside) * (sphere->radius + aside), 0);
    return larger(nearest - sqrt(half_chord_squared / speed_squared), 0);
}

double cull_shape_raycast(const PlacedShape *shape, const Ray *ray) {
    if (shape_is_empty(&shape->local)) {
        return -1;
    }
    if (fills_space(shape)) {
        return 0;
    }
    LocalSpace space;
    if (shape->margin > 0 || !cull_local_space(&space, &shape->transform)) {
        return approach(shape, ray);
    }
    Ray local = {local_point(&space, ray->origin), local_vector(&space, ray->direction)};
    return shape->local.is_sphere ? enter_sphere(&shape->local.sphere, &local)
                                  : cull_aabb_raycast(&shape->local.box, &local);
}

double cull_shape_distance(const PlacedShape *shape, Vec3 point) {
    if (shape_is_empty(&shape->local)) {
        return INFINITY;
    }
    if (fills_space(shape)) {
        return 0;
    }
    Solid solid = solid_of(shape);
    return larger(vec3_length(offset_from(&solid, point)) - shape->margin, 0);
}

bool cull_shape_meets_aabb(const PlacedShape *shape, const Aabb *box) {
    if (shape_is_empty(&shape->local) || aabb_is_empty(box)) {
        return false;
    }
    if (fills_space(shape)) {
        return true;
    }
    Solid solid = solid_of(shape);
    if (solid.is_ellipsoid) {
        return cull_ellipsoid_meets_aabb(&solid.ellipsoid, shape->margin, box);
    }
    // Two sets are as far apart as their difference is from the origin.
    Aabb opposite = {vec3_scale(box->max, -1), vec3_scale(box->min, -1)};
    zonotope_add_box(&solid.zonotope, &opposite, &MAT4_IDENTITY);
    return vec3_length(offset_from(&solid, vec3_splat(0))) <= shape->margin;
}

bool cull_shape_meets_sphere(const PlacedShape *shape, const Sphere *sphere) {
    return !shape_is_empty(&shape->local) &&
           cull_shape_distance(shape, sphere->center) <= sphere->radius;
}
