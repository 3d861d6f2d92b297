// Three floats in one register, for work on one object. They need no dispatch: SSE2 and NEON are
// always there. The fourth lane holds some other float, and is ignored.
#pragma once

#include "core/base/compiler.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

// clang-format off
#ifdef CULL_GNU

typedef float Float3 __attribute__((vector_size(16)));
typedef int32_t Mask3 __attribute__((vector_size(16)));

FORCE_INLINE Float3 float3(float x, float y, float z) { return (Float3){x, y, z, z}; }
FORCE_INLINE float float3_at(Float3 a, int lane) { return a[lane]; }
FORCE_INLINE Float3 float3_last_three(Float3 a) { return (Float3){a[1], a[2], a[3], a[3]}; }
FORCE_INLINE Float3 float3_zip(Float3 a, Float3 b, int lane) { return (Float3){a[lane], b[lane], a[lane + 1], b[lane + 1]}; }
FORCE_INLINE Float3 float3_add(Float3 a, Float3 b) { return a + b; }
FORCE_INLINE Float3 float3_scale(Float3 a, float b) { return a * b; }
FORCE_INLINE Float3 float3_abs(Float3 a) { return (Float3)((Mask3)a & INT32_MAX); }
FORCE_INLINE Mask3 float3_at_most(Float3 a, Float3 b) { return a <= b; }
FORCE_INLINE Mask3 mask3_and(Mask3 a, Mask3 b) { return a & b; }
#ifdef CULL_X86
FORCE_INLINE bool mask3_all(Mask3 a) { return !(~__builtin_ia32_movmskps((Float3)a) & 7); }
#else
FORCE_INLINE bool mask3_all(Mask3 a) { return a[0] & a[1] & a[2]; }
#endif

#else

typedef struct { float x, y, z, w; } Float3;
typedef bool Mask3; // whether all three are true

FORCE_INLINE Float3 float3(float x, float y, float z) { return (Float3){x, y, z, z}; }
FORCE_INLINE float float3_at(Float3 a, int lane) { return (float[]){a.x, a.y, a.z}[lane]; }
FORCE_INLINE Float3 float3_last_three(Float3 a) { return float3(a.y, a.z, a.w); }
FORCE_INLINE Float3 float3_zip(Float3 a, Float3 b, int lane) { return lane ? (Float3){a.z, b.z, a.w, b.w} : (Float3){a.x, b.x, a.y, b.y}; }
FORCE_INLINE Float3 float3_add(Float3 a, Float3 b) { return float3(a.x + b.x, a.y + b.y, a.z + b.z); }
FORCE_INLINE Float3 float3_scale(Float3 a, float b) { return float3(a.x * b, a.y * b, a.z * b); }
FORCE_INLINE Float3 float3_abs(Float3 a) { return float3(fabsf(a.x), fabsf(a.y), fabsf(a.z)); }
FORCE_INLINE Mask3 float3_at_most(Float3 a, Float3 b) { return a.x <= b.x && a.y <= b.y && a.z <= b.z; }
FORCE_INLINE Mask3 mask3_and(Mask3 a, Mask3 b) { return a && b; }
FORCE_INLINE bool mask3_all(Mask3 a) { return a; }

#endif
// clang-format on

// Reads four floats, from any address.
FORCE_INLINE Float3 float3_load(const void *from) {
    Float3 loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

FORCE_INLINE Float3 float3_splat(float value) {
    return float3(value, value, value);
}

// Writes four x, four y and four z, with `stride` floats from one four to the next.
FORCE_INLINE void float3_store_columns(float *to, size_t stride, Float3 a, Float3 b, Float3 c,
                                       Float3 d) {
    const Float3 firsts[2] = {float3_zip(a, c, 0), float3_zip(b, d, 0)};
    const Float3 columns[3] = {float3_zip(firsts[0], firsts[1], 0),
                               float3_zip(firsts[0], firsts[1], 2),
                               float3_zip(float3_zip(a, c, 2), float3_zip(b, d, 2), 0)};
    for (size_t axis = 0; axis < 3; axis++) {
        memcpy(to + axis * stride, &columns[axis], sizeof *columns);
    }
}
