#include "core/geometry/matrix.h"

Mat4 cull_mat4_multiply(const Mat4 *a, const Mat4 *b) {
    Mat4 product = {0};
    for (int column = 0; column < 4; column++) {
        for (int k = 0; k < 4; k++) {
            for (int row = 0; row < 4; row++) {
                product.column[column][row] += a->column[k][row] * b->column[column][k];
            }
        }
    }
    return product;
}

Mat4 cull_mat4_trs(Vec3 translation, const double quaternion[4], Vec3 scale) {
    Vec3 axis = xyz(quaternion[0], quaternion[1], quaternion[2]);
    double w = quaternion[3];
    double twice_inverse_norm = 2 / (vec3_dot(axis, axis) + w * w);
    Mat4 m = MAT4_IDENTITY;
    for (int i = 0; i < 3; i++) {
        Vec3 basis = mat4_column(&m, i);
        Vec3 swing = vec3_scale(vec3_cross(axis, basis), twice_inverse_norm);
        Vec3 rotated = vec3_add(vec3_along(basis, swing, w), vec3_cross(axis, swing));
        mat4_set_column(&m, i, vec3_scale(rotated, scale.at[i]));
    }
    mat4_set_column(&m, 3, translation);
    return m;
}

bool cull_mat4_is_affine(const Mat4 *m) {
    const double rounding = 1e-5;
    return vec3_largest(mat4_row(m, 3)) <= rounding && fabs(m->column[3][3] - 1) <= rounding;
}

typedef struct {
    double value;
    double magnitude; // of the terms that were summed
} Cofactor;

static Cofactor cofactor(const Mat4 *m, int column, int row) {
    Cofactor sum = {0, 0};
    const double *a = m->column[(column + 1) % 4];
    const double *b = m->column[(column + 2) % 4];
    const double *c = m->column[(column + 3) % 4];
    for (int turn = 0; turn < 3; turn++) {
        int i = (row + 1 + turn) % 4;
        int j = (row + 1 + (turn + 1) % 3) % 4;
        int k = (row + 1 + (turn + 2) % 3) % 4;
        sum.value += a[i] * (b[j] * c[k] - b[k] * c[j]);
        sum.magnitude += fabs(a[i]) * (fabs(b[j] * c[k]) + fabs(b[k] * c[j]));
    }
    sum.value *= (column + row) % 2 ? -1 : 1;
    return sum;
}

// Singular means that the determinant is lost in its own rounding, which holds at any scale.
bool cull_mat4_invert(const Mat4 *m, Mat4 *inverse) {
    double determinant = 0;
    double magnitude = 0;
    for (int row = 0; row < 4; row++) {
        Cofactor term = cofactor(m, 0, row);
        determinant += m->column[0][row] * term.value;
        magnitude += fabs(m->column[0][row]) * term.magnitude;
    }
    if (!(fabs(determinant) > 8 * DBL_EPSILON * magnitude)) {
        return false;
    }
    for (int i = 0; inverse && i < 16; i++) {
        inverse->column[i % 4][i / 4] = cofactor(m, i / 4, i % 4).value / determinant;
    }
    return true;
}

bool cull_local_space(LocalSpace *space, const Mat4 *affine) {
    double determinant = vec3_dot(mat4_column(affine, 0), mat4_face_normal(affine, 0));
    double magnitude = 1;
    space->origin = mat4_column(affine, 3);
    for (int axis = 0; axis < 3; axis++) {
        space->rows[axis] = vec3_scale(mat4_face_normal(affine, axis), 1 / determinant);
        magnitude *= vec3_largest(mat4_column(affine, axis));
    }
    return fabs(determinant) > larger(magnitude * 0x1p-36, DBL_MIN);
}
