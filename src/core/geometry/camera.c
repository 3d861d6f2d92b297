#include "core/geometry/camera.h"

Pose cull_pose_looking(Vec3 position, Vec3 direction, Vec3 up) {
    Vec3 forward = vec3_unit(direction);
    Vec3 right = vec3_cross(forward, vec3_unit(up));
    if (vec3_length(right) < 1e-9) {
        // The up that a camera facing -Z reaches by pitching to the vertical.
        right = vec3_cross(forward, fabs(forward.y) > 0.5 ? xyz(0, 0, forward.y) : xyz(0, 1, 0));
    }
    // Crossing twice more removes what a short first product left askew.
    Vec3 true_up = vec3_unit(vec3_cross(right, forward));
    return (Pose){position, vec3_cross(forward, true_up), true_up, forward};
}

Mat4 cull_view_matrix(const Pose *pose) {
    const Vec3 rows[3] = {pose->right, pose->up, vec3_sub(vec3_splat(0), pose->forward)};
    const Vec3 translation = view_translation(pose);
    Mat4 view = MAT4_IDENTITY;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            view.column[column][row] = rows[row].at[column];
        }
        view.column[3][row] = translation.at[row];
    }
    return view;
}

// Maps the near and far depths to `at_near` and `at_far` after the perspective divide.
static void set_depth_row(Mat4 *m, const Lens *lens, double at_near, double at_far) {
    double per_unit = (at_far - at_near) / (lens->far_depth - lens->near_depth);
    if (lens->perspective) {
        double excess = per_unit * lens->near_depth; // zero for an infinite far
        m->column[2][2] = 0 - (at_far + excess);
        m->column[3][2] = (at_near - at_far - excess) * lens->near_depth;
    } else {
        m->column[2][2] = -per_unit;
        m->column[3][2] = at_near - per_unit * lens->near_depth;
    }
}

Mat4 cull_projection_matrix(const Lens *lens, ClipSpace clip) {
    Mat4 m = {0};
    double width = lens->right - lens->left;
    double height = clip.flip_y ? lens->bottom - lens->top : lens->top - lens->bottom;
    m.column[0][0] = 2 / width;
    m.column[1][1] = 2 / height;

    // A perspective lens shifts by -z, which is its w; an orthographic one by a constant.
    double *shift = m.column[lens->perspective ? 2 : 3];
    double w = lens->perspective ? -1 : 1;
    shift[0] = 0 - w * (lens->right + lens->left) / width;
    shift[1] = 0 - w * (lens->top + lens->bottom) / height;
    shift[3] = w;

    double low = clip.zero_to_one ? 0 : -1;
    set_depth_row(&m, lens, clip.reversed ? 1 : low, clip.reversed ? low : 1);
    return m;
}
