#include "core/spatial/float_box.h"

static bool is_out_of_range(double side) {
    return isfinite(side) && fabs(side) > MAX_COORDINATE;
}

FloatBox cull_float_box_beyond_range(const Aabb *box) {
    FloatBox result = {0};
    if (aabb_is_empty(box)) {
        return result;
    }
    // Clamping one finite side would move the box against a slanted plane, so all of them go.
    bool everywhere = false;
    for (int axis = 0; axis < 3; axis++) {
        everywhere =
            everywhere || is_out_of_range(box->min.at[axis]) || is_out_of_range(box->max.at[axis]);
    }
    for (int axis = 0; axis < 3; axis++) {
        double low = box->min.at[axis];
        double high = box->max.at[axis];
        result.min[axis] = everywhere || isinf(low) ? (float)-FAR_AWAY : padded_side(low, -1);
        result.max[axis] = everywhere || isinf(high) ? (float)FAR_AWAY : padded_side(high, 1);
    }
    return result;
}

Aabb cull_float_box_widened(const FloatBox *box) {
    Aabb result = {vec3_from_floats(box->min), vec3_from_floats(box->max)};
    if (aabb_is_empty(&result)) {
        return AABB_EMPTY;
    }
    for (int axis = 0; axis < 3; axis++) {
        result.min.at[axis] = box->min[axis] <= (float)-FAR_AWAY ? -INFINITY : box->min[axis];
        result.max.at[axis] = box->max[axis] >= (float)FAR_AWAY ? INFINITY : box->max[axis];
    }
    return result;
}
