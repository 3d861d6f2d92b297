// Four floats at once, for work on one object. They need no dispatch: SSE2 and NEON are always
// there.
#pragma once

#include "core/base/compiler.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#ifdef CULL_GNU

typedef float Float4 __attribute__((vector_size(16)));
typedef int32_t Mask4 __attribute__((vector_size(16)));

// clang-format off
FORCE_INLINE Float4 float4(float x, float y, float z, float w) { return (Float4){x, y, z, w}; }
FORCE_INLINE float float4_at(Float4 a, int lane) { return a[lane]; }
FORCE_INLINE Float4 float4_add(Float4 a, Float4 b) { return a + b; }
FORCE_INLINE Float4 float4_sub(Float4 a, Float4 b) { return a - b; }
FORCE_INLINE Float4 float4_mul(Float4 a, Float4 b) { return a * b; }
FORCE_INLINE Float4 float4_abs(Float4 a) { return (Float4)((Mask4)a & INT32_MAX); }
FORCE_INLINE Mask4 float4_at_most(Float4 a, Float4 b) { return a <= b; }
FORCE_INLINE Mask4 mask4_and(Mask4 a, Mask4 b) { return a & b; }
// clang-format on

FORCE_INLINE bool mask4_all(Mask4 mask) {
#ifdef CULL_X86
    return __builtin_ia32_movmskps((Float4)mask) == 15;
#else
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    return (halves[0] & halves[1]) == UINT64_MAX;
#endif
}

#else

typedef struct {
    float x, y, z, w;
} Float4;
typedef bool Mask4; // whether all four are true

// clang-format off
FORCE_INLINE Float4 float4(float x, float y, float z, float w) { return (Float4){x, y, z, w}; }
FORCE_INLINE float float4_at(Float4 a, int lane) { return (float[]){a.x, a.y, a.z, a.w}[lane]; }
FORCE_INLINE Float4 float4_add(Float4 a, Float4 b) { return float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w); }
FORCE_INLINE Float4 float4_sub(Float4 a, Float4 b) { return float4(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w); }
FORCE_INLINE Float4 float4_mul(Float4 a, Float4 b) { return float4(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w); }
FORCE_INLINE Float4 float4_abs(Float4 a) { return float4(fabsf(a.x), fabsf(a.y), fabsf(a.z), fabsf(a.w)); }
FORCE_INLINE Mask4 float4_at_most(Float4 a, Float4 b) { return a.x <= b.x && a.y <= b.y && a.z <= b.z && a.w <= b.w; }
FORCE_INLINE Mask4 mask4_and(Mask4 a, Mask4 b) { return a && b; }
FORCE_INLINE bool mask4_all(Mask4 mask) { return mask; }
// clang-format on

#endif

// From any address.
FORCE_INLINE Float4 float4_load(const void *from) {
    Float4 loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

FORCE_INLINE Float4 float4_splat(float value) {
    return float4(value, value, value, value);
}
