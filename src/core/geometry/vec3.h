// Double-precision vectors, which cglm lacks.
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846

// Positions and matrix entries stay within this, so that float32 sums of them cannot overflow.
#define MAX_COORDINATE 1e30

typedef union {
    struct {
        double x, y, z;
    };
    double at[3];
} Vec3;

// Unlike fmin and fmax, each is one instruction. Given a NaN they return `b`.
static inline double smaller(double a, double b) {
    return a < b ? a : b;
}

static inline double larger(double a, double b) {
    return a > b ? a : b;
}

static inline double clamped(double value, double low, double high) {
    return smaller(larger(value, low), high);
}

static inline Vec3 xyz(double x, double y, double z) {
    return (Vec3){{x, y, z}};
}

static inline Vec3 vec3_splat(double value) {
    return xyz(value, value, value);
}

static inline Vec3 vec3_from_floats(const float *floats) {
    return xyz(floats[0], floats[1], floats[2]);
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return xyz(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return xyz(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 vec3_scale(Vec3 v, double factor) {
    return xyz(v.x * factor, v.y * factor, v.z * factor);
}

// origin + step * count
static inline Vec3 vec3_along(Vec3 origin, Vec3 step, double count) {
    return vec3_add(origin, vec3_scale(step, count));
}

static inline Vec3 vec3_min(Vec3 a, Vec3 b) {
    return xyz(smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z));
}

static inline Vec3 vec3_max(Vec3 a, Vec3 b) {
    return xyz(larger(a.x, b.x), larger(a.y, b.y), larger(a.z, b.z));
}

static inline Vec3 vec3_abs(Vec3 v) {
    return xyz(fabs(v.x), fabs(v.y), fabs(v.z));
}

// The largest magnitude among the components.
static inline double vec3_largest(Vec3 v) {
    return larger(fabs(v.x), larger(fabs(v.y), fabs(v.z)));
}

static inline int vec3_largest_axis(Vec3 v) {
    int axis = fabs(v.y) > fabs(v.x);
    return fabs(v.z) > fabs(v.at[axis]) ? 2 : axis;
}

static inline bool vec3_is_finite(Vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

// The sum of the components' magnitudes: how far a unit cube reaches along `v`.
static inline double vec3_manhattan(Vec3 v) {
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

static inline double vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return xyz(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double vec3_length(Vec3 v) {
    return sqrt(vec3_dot(v, v));
}

static inline double vec3_distance(Vec3 a, Vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

static inline bool vec3_equal(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// Zero stays zero. Dividing by the largest component first keeps the squares in range.
static inline Vec3 vec3_unit(Vec3 v) {
    double largest = vec3_largest(v);
    if (largest == 0) {
        return v;
    }
    Vec3 tamed = xyz(v.x / largest, v.y / largest, v.z / largest);
    return vec3_scale(tamed, 1 / vec3_length(tamed));
}
