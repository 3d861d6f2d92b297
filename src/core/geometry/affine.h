// An affine transform in registers, for loops over many objects.
#pragma once

#include "core/base/double3.h"
#include "core/geometry/aabb.h"

typedef struct {
    Double3 x, y, z, origin; // its columns
} Affine;

typedef struct {
    Double3 min, max;
} AabbLanes;

FORCE_INLINE Double3 double3_of(const double *at) {
    return double3(at[0], at[1], at[2]);
}

FORCE_INLINE Vec3 vec3_of(Double3 v) {
    return xyz(double3_at(v, 0), double3_at(v, 1), double3_at(v, 2));
}

FORCE_INLINE Affine affine_of(const Mat4 *m) {
    return (Affine){double3_of(m->column[0]), double3_of(m->column[1]), double3_of(m->column[2]),
                    double3_of(m->column[3])};
}

// From 16 float32 in column-major order, at any address.
FORCE_INLINE Affine affine_of_floats(const void *floats) {
    const unsigned char *bytes = floats;
    return (Affine){double3_widened(float3_load(bytes)), double3_widened(float3_load(bytes + 16)),
                    double3_widened(float3_load(bytes + 32)),
                    double3_widened(float3_load(bytes + 48))};
}

FORCE_INLINE Mat4 affine_matrix(Affine a) {
    Mat4 m = MAT4_IDENTITY;
    mat4_set_column(&m, 0, vec3_of(a.x));
    mat4_set_column(&m, 1, vec3_of(a.y));
    mat4_set_column(&m, 2, vec3_of(a.z));
    mat4_set_column(&m, 3, vec3_of(a.origin));
    return m;
}

FORCE_INLINE Affine affine_translation(Double3 origin) {
    return (Affine){double3(1, 0, 0), double3(0, 1, 0), double3(0, 0, 1), origin};
}

FORCE_INLINE bool affine_equal(Affine a, Affine b) {
    return double3_equal(a.origin, b.origin) && double3_equal(a.x, b.x) &&
           double3_equal(a.y, b.y) && double3_equal(a.z, b.z);
}

FORCE_INLINE bool affine_only_translates(Affine a) {
    return affine_equal(a, affine_translation(a.origin));
}

FORCE_INLINE Double3 affine_vector(Affine a, Double3 v) {
    return double3_add(
        double3_add(double3_scale(a.x, double3_at(v, 0)), double3_scale(a.y, double3_at(v, 1))),
        double3_scale(a.z, double3_at(v, 2)));
}

FORCE_INLINE Affine affine_compose(Affine outer, Affine inner) {
    return (Affine){affine_vector(outer, inner.x), affine_vector(outer, inner.y),
                    affine_vector(outer, inner.z),
                    double3_add(affine_vector(outer, inner.origin), outer.origin)};
}

// The two take their operands in opposite orders, so that one of them keeps a NaN.
FORCE_INLINE AabbLanes column_span(Double3 column, double from, double to) {
    Double3 a = double3_scale(column, from);
    Double3 b = double3_scale(column, to);
    return (AabbLanes){double3_min(a, b), double3_max(b, a)};
}

FORCE_INLINE AabbLanes spans_added(AabbLanes a, AabbLanes b) {
    return (AabbLanes){double3_add(a.min, b.min), double3_add(a.max, b.max)};
}

// cull_aabb_transformed with no branch. Where this result is finite, that function gives the same.
FORCE_INLINE AabbLanes affine_box(Affine a, Vec3 min, Vec3 max) {
    AabbLanes sum = spans_added(column_span(a.x, min.x, max.x), column_span(a.y, min.y, max.y));
    sum = spans_added(sum, column_span(a.z, min.z, max.z));
    return spans_added(sum, (AabbLanes){a.origin, a.origin});
}

FORCE_INLINE AabbLanes lanes_expanded(AabbLanes box, double margin) {
    return spans_added(box, (AabbLanes){double3_splat(-margin), double3_splat(margin)});
}
