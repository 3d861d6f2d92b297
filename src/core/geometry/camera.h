// A camera as a pose and a lens, and the matrices that they make.
#pragma once

#include "core/geometry/matrix.h"

#include <stddef.h>
#include <string.h>

// Right-handed and orthonormal: view space looks down its -Z.
typedef struct {
    Vec3 position, right, up, forward;
} Pose;

// The sides are slopes for a perspective lens and offsets for an orthographic one. The depths
// are along `forward`; a perspective far, or an orthographic near, may be infinite.
typedef struct {
    double left, right, bottom, top;
    double near_depth, far_depth;
    bool perspective;
} Lens;

typedef struct {
    Pose pose;
    Lens lens;
} Camera;

// How clip space differs from OpenGL's.
typedef struct {
    bool zero_to_one, reversed, flip_y;
} ClipSpace;

static inline Lens lens_centered(bool perspective, double half_width, double half_height,
                                 double near_depth, double far_depth) {
    return (Lens){-half_width, half_width, -half_height, half_height,
                  near_depth,  far_depth,  perspective};
}

// `direction` must not be zero. Where `up` is in line with it, another up is chosen.
Pose cull_pose_looking(Vec3 position, Vec3 direction, Vec3 up);

// The last column of its view matrix.
static inline Vec3 view_translation(const Pose *pose) {
    return xyz(0 - vec3_dot(pose->right, pose->position), 0 - vec3_dot(pose->up, pose->position),
               0 + vec3_dot(pose->forward, pose->position));
}

Mat4 cull_view_matrix(const Pose *pose);
Mat4 cull_projection_matrix(const Lens *lens, ClipSpace clip);

static inline bool axes_equal(const Pose *a, const Pose *b) {
    return vec3_equal(a->forward, b->forward) && vec3_equal(a->up, b->up);
}

static inline bool lens_equal(const Lens *a, const Lens *b) {
    return a->left == b->left && a->right == b->right && a->bottom == b->bottom &&
           a->top == b->top && a->near_depth == b->near_depth && a->far_depth == b->far_depth &&
           a->perspective == b->perspective;
}

static inline bool camera_equal(const Camera *a, const Camera *b) {
    return vec3_equal(a->pose.position, b->pose.position) && axes_equal(&a->pose, &b->pose) &&
           lens_equal(&a->lens, &b->lens);
}
