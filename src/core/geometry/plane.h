// Half-spaces, and the side of one on which a shape lies.
#pragma once

#include "core/geometry/sphere.h"

// Holds the points with normal . p + offset >= 0.
typedef struct {
    Vec3 normal;
    double offset;
} Plane;

typedef enum { OUTSIDE, INTERSECTS, INSIDE } Containment;

// The least and greatest signed distance of a shape's points from a plane.
typedef struct {
    double low, high;
} Span;

static inline Plane plane_through(Vec3 point, Vec3 normal) {
    return (Plane){normal, -vec3_dot(normal, point)};
}

static inline double plane_distance(const Plane *plane, Vec3 point) {
    return vec3_dot(plane->normal, point) + plane->offset;
}

// a * weight_a + b * weight_b
static inline Plane plane_blend(Plane a, double weight_a, Plane b, double weight_b) {
    return (Plane){vec3_along(vec3_scale(a.normal, weight_a), b.normal, weight_b),
                   a.offset * weight_a + b.offset * weight_b};
}

// The same half-space with a unit normal. The normal must not be zero.
static inline Plane plane_normalized(Plane plane) {
    Vec3 unit = vec3_unit(plane.normal);
    return (Plane){unit, plane.offset / vec3_dot(unit, plane.normal)};
}

// A shape that only touches from outside is outside, but one lying in the plane is inside.
static inline Containment span_containment(Span span) {
    if (span.high <= 0 && span.low < 0) {
        return OUTSIDE;
    }
    return span.low >= 0 ? INSIDE : INTERSECTS;
}

// The distance of `point`, plus `offset`. A result lost in its own rounding is exactly zero, so
// that "touches" and "lies in" do not hang on the last bit.
double cull_plane_clearance(const Plane *plane, Vec3 point, double offset);

Span cull_plane_span_aabb(const Plane *plane, const Aabb *box);
Span cull_plane_span_sphere(const Plane *plane, const Sphere *sphere);

// Not finite when the planes have no single common point.
Vec3 cull_planes_meet(const Plane *a, const Plane *b, const Plane *c);

// A box round what all the planes hold, infinite where that is. Normals are of unit length.
Aabb cull_planes_bounds(const Plane *planes, int count);
