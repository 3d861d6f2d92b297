// Double-precision 4x4 matrices: column-major, acting on column vectors.
#pragma once

#include "core/geometry/vec3.h"

typedef union {
    double column[4][4];
    double at[16];
} Mat4;

#define MAT4_IDENTITY ((Mat4){.at = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}})

static inline Vec3 mat4_column(const Mat4 *m, int column) {
    return xyz(m->column[column][0], m->column[column][1], m->column[column][2]);
}

// A row of the 3x3 part.
static inline Vec3 mat4_row(const Mat4 *m, int row) {
    return xyz(m->column[0][row], m->column[1][row], m->column[2][row]);
}

static inline void mat4_set_column(Mat4 *m, int column, Vec3 v) {
    for (int row = 0; row < 3; row++) {
        m->column[column][row] = v.at[row];
    }
}

// Takes the matrix to be affine.
static inline Vec3 mat4_point(const Mat4 *m, Vec3 p) {
    Vec3 turned =
        xyz(vec3_dot(mat4_row(m, 0), p), vec3_dot(mat4_row(m, 1), p), vec3_dot(mat4_row(m, 2), p));
    return vec3_add(turned, mat4_column(m, 3));
}

// The cross product of the other two columns: a row of the 3x3 part's adjugate.
static inline Vec3 mat4_face_normal(const Mat4 *m, int axis) {
    return vec3_cross(mat4_column(m, (axis + 1) % 3), mat4_column(m, (axis + 2) % 3));
}

static inline bool mat4_equal(const Mat4 *a, const Mat4 *b) {
    bool equal = true;
    for (int i = 0; i < 16; i++) {
        equal &= a->at[i] == b->at[i];
    }
    return equal;
}

Mat4 cull_mat4_multiply(const Mat4 *a, const Mat4 *b);

// Translation x rotation x scale. The quaternion is x, y, z, w, of any length but zero.
Mat4 cull_mat4_trs(Vec3 translation, const double quaternion[4], Vec3 scale);

// Whether the bottom row is (0, 0, 0, 1), within float32 rounding.
bool cull_mat4_is_affine(const Mat4 *m);

// False for a singular matrix. `inverse` is another matrix, or NULL to ask only that.
bool cull_mat4_invert(const Mat4 *m, Mat4 *inverse);

// The inverse of an affine matrix. It subtracts before it turns, which is exact far from the
// origin.
typedef struct {
    Vec3 origin;
    Vec3 rows[3];
} LocalSpace;

// False if the matrix flattens space, or comes so near to it that the inverse would be noise.
bool cull_local_space(LocalSpace *space, const Mat4 *affine);

static inline Vec3 local_vector(const LocalSpace *space, Vec3 v) {
    return xyz(vec3_dot(space->rows[0], v), vec3_dot(space->rows[1], v),
               vec3_dot(space->rows[2], v));
}

static inline Vec3 local_point(const LocalSpace *space, Vec3 point) {
    return local_vector(space, vec3_sub(point, space->origin));
}
