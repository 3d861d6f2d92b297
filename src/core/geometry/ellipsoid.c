#include "core/geometry/ellipsoid.h"

#include "core/geometry/camera.h"
#include "core/geometry/zonotope.h"

enum { MAX_SWEEPS = 12, MAX_NEWTON_STEPS = 64, SEARCH_STEPS = 40 };

// A float32 matrix tells nothing finer than this share of its largest scale.
#define MATRIX_ROUNDING (4 * FLT_EPSILON)

static bool is_uniform(const Vec3 columns[3]) {
    double square = vec3_dot(columns[0], columns[0]);
    double error = 0;
    for (int i = 0; i < 3; i++) {
        error = larger(error, fabs(vec3_dot(columns[i], columns[i]) - square));
        error = larger(error, fabs(vec3_dot(columns[i], columns[(i + 1) % 3])));
    }
    return error <= square * MATRIX_ROUNDING;
}

// Turns two columns within their plane until they are at right angles. False if they were.
static bool square_up(Vec3 *a, Vec3 *b) {
    double aa = vec3_dot(*a, *a);
    double ab = vec3_dot(*a, *b);
    double bb = vec3_dot(*b, *b);
    if (fabs(ab) <= 4 * DBL_EPSILON * larger(aa, bb)) {
        return false;
    }
    double cotangent = (bb - aa) / (2 * ab);
    double tangent = copysign(1, cotangent) / (fabs(cotangent) + sqrt(1 + cotangent * cotangent));
    double cosine = 1 / sqrt(1 + tangent * tangent);
    Vec3 turned = vec3_scale(vec3_along(*a, *b, -tangent), cosine);
    *b = vec3_scale(vec3_along(*b, *a, tangent), cosine);
    *a = turned;
    return true;
}

// Turning a sphere before the map changes nothing, so the columns can be turned into the principal
// axes (Hestenes's one-sided Jacobi method). The longest comes first.
static void make_principal(Vec3 columns[3]) {
    bool has_turned = true;
    for (int sweep = 0; has_turned && sweep < MAX_SWEEPS; sweep++) {
        has_turned = false;
        for (int i = 0; i < 3; i++) {
            has_turned |= square_up(&columns[i], &columns[(i + 1) % 3]);
        }
    }
    for (int turn = 0; turn < 3; turn++) {
        Vec3 *pair = &columns[turn % 2];
        if (vec3_dot(pair[0], pair[0]) < vec3_dot(pair[1], pair[1])) {
            Vec3 shorter = pair[0];
            pair[0] = pair[1];
            pair[1] = shorter;
        }
    }
}

Ellipsoid cull_ellipsoid_of(const Sphere *sphere, const Mat4 *affine) {
    Vec3 columns[3] = {mat4_column(affine, 0), mat4_column(affine, 1), mat4_column(affine, 2)};
    Ellipsoid ellipsoid = {.center = mat4_point(affine, sphere->center),
                           .axes = {xyz(1, 0, 0), xyz(0, 1, 0), xyz(0, 0, 1)},
                           .radii = vec3_splat(sphere->radius * vec3_length(columns[0])),
                           .is_round = sphere->radius == 0 || is_uniform(columns)};
    if (!ellipsoid.is_round) {
        make_principal(columns);
        // A pose supplies the axes that a flat ellipsoid lacks.
        Pose pose = cull_pose_looking(ellipsoid.center, columns[0], columns[1]);
        const Vec3 axes[3] = {pose.forward, pose.up, pose.right};
        for (int i = 0; i < 3; i++) {
            ellipsoid.axes[i] = axes[i];
            ellipsoid.radii.at[i] = sphere->radius * vec3_length(columns[i]);
        }
    }
    return ellipsoid;
}

// The nearest point to y is y r^2 / (r^2 + m) on each axis, for the multiplier m that puts it on
// the surface. Newton's method on the reciprocal of its norm climbs to m from below (More and
// Sorensen, "Computing a Trust Region Step"). It is 0 for a point inside.
static double multiplier_for(Vec3 radii, Vec3 y) {
    double multiplier = 0;
    for (int step = 0; step < MAX_NEWTON_STEPS; step++) {
        double norm_squared = 0;
        double slope = 0;
        for (int i = 0; i < 3; i++) {
            double divisor = larger(radii.at[i] * radii.at[i] + multiplier, DBL_MIN);
            double unit = y.at[i] * radii.at[i] / divisor;
            norm_squared += unit * unit;
            slope += unit * unit / divisor;
        }
        double rise = (sqrt(norm_squared) - 1) * norm_squared / slope;
        if (!(rise > multiplier * DBL_EPSILON)) {
            break;
        }
        multiplier += rise;
    }
    return multiplier;
}

Vec3 cull_ellipsoid_offset(const Ellipsoid *ellipsoid, Vec3 point) {
    Vec3 away = vec3_sub(point, ellipsoid->center);
    if (ellipsoid->is_round) {
        return vec3_scale(away, larger(1 - ellipsoid->radii.x / vec3_length(away), 0));
    }
    const Vec3 *axes = ellipsoid->axes;
    Vec3 y = xyz(vec3_dot(away, axes[0]), vec3_dot(away, axes[1]), vec3_dot(away, axes[2]));
    double multiplier = multiplier_for(ellipsoid->radii, y);
    Vec3 offset = vec3_splat(0);
    for (int i = 0; i < 3; i++) {
        double divisor = ellipsoid->radii.at[i] * ellipsoid->radii.at[i] + multiplier;
        offset = vec3_along(offset, axes[i], y.at[i] * (divisor > 0 ? multiplier / divisor : 1));
    }
    return offset;
}

// With its margin, an ellipsoid is what a family of larger ones have in common, one for each share
// between 0 and 1. This is the factor by which that one must grow to touch the box.
static double contact(const Ellipsoid *ellipsoid, double margin, const Aabb *box, double share) {
    Mat4 to_unit = MAT4_IDENTITY;
    for (int row = 0; row < 3; row++) {
        double radius = larger(ellipsoid->radii.at[row], ellipsoid->radii.x * MATRIX_ROUNDING);
        double grown = sqrt(radius * radius / (1 - share) + (margin ? margin * margin / share : 0));
        for (int column = 0; column < 3; column++) {
            to_unit.column[column][row] = ellipsoid->axes[row].at[column] / grown;
        }
    }
    Aabb relative = {vec3_sub(box->min, ellipsoid->center), vec3_sub(box->max, ellipsoid->center)};
    Zonotope image = {0};
    zonotope_add_box(&image, &relative, &to_unit);
    return vec3_length(cull_zonotope_offset(&image, vec3_splat(0)));
}

// The contact has one peak (Perram and Wertheim, "Statistical Mechanics of Hard Ellipsoids").
bool cull_ellipsoid_meets_aabb(const Ellipsoid *ellipsoid, double margin, const Aabb *box) {
    if (!cull_sphere_meets_aabb(&(Sphere){ellipsoid->center, ellipsoid->radii.x + margin}, box)) {
        return false;
    }
    if (ellipsoid->is_round || contact(ellipsoid, 0, box, 0) <= 1) {
        return true;
    }
    double low = 0;
    double high = 1;
    for (int step = 0; margin > 0 && step < SEARCH_STEPS; step++) {
        double third = (high - low) / 3;
        double first = contact(ellipsoid, margin, box, low + third);
        double second = contact(ellipsoid, margin, box, high - third);
        if (larger(first, second) > 1) {
            return false;
        }
        low += first < second ? third : 0;
        high -= first < second ? 0 : third;
    }
    return margin > 0;
}
