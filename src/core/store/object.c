// Shapes and transforms to and from their stored form.
#include "core/store/object.h"

#include <cglm/mat3.h>

static float rounded_up(double value) {
    if (fabs(value) > FLT_MAX) {
        return value > 0 || isinf(value) ? (float)copysign(INFINITY, value) : -FLT_MAX;
    }
    float nearest = (float)value;
    return nearest < value ? nextafterf(nearest, INFINITY) : nearest;
}

static FloatBox stored_box(const Aabb *box) {
    FloatBox stored;
    for (int axis = 0; axis < 3; axis++) {
        stored.min[axis] = -rounded_up(-box->min.at[axis]);
        stored.max[axis] = rounded_up(box->max.at[axis]);
    }
    return stored;
}

static FloatBox stored_sphere(const Sphere *sphere) {
    FloatBox stored = {.max = {INFINITY}};
    if (vec3_largest(sphere->center) <= FLT_MAX) {
        for (int axis = 0; axis < 3; axis++) {
            stored.min[axis] = (float)sphere->center.at[axis];
        }
        double shift = vec3_distance(vec3_from_floats(stored.min), sphere->center);
        stored.max[0] = rounded_up(sphere->radius + shift);
    }
    return stored;
}

bool cull_object_store_shape(Object *object, const Shape *shape) {
    Object old = *object;
    object->local = shape->is_sphere ? stored_sphere(&shape->sphere) : stored_box(&shape->box);
    set_flag(object, OBJECT_SPHERE, shape->is_sphere);
    set_flag(object, OBJECT_EMPTY, shape_is_empty(shape));
    bool differs = object->flags != old.flags || !float_box_equal(&object->local, &old.local);
    set_flag(object, OBJECT_INEXACT,
             !shape->is_sphere &&
                 !(vec3_equal(vec3_from_floats(object->local.min), shape->box.min) &&
                   vec3_equal(vec3_from_floats(object->local.max), shape->box.max)));
    return differs;
}

static bool only_translates(const Mat4 *transform) {
    return vec3_equal(mat4_column(transform, 0), xyz(1, 0, 0)) &&
           vec3_equal(mat4_column(transform, 1), xyz(0, 1, 0)) &&
           vec3_equal(mat4_column(transform, 2), xyz(0, 0, 1));
}

bool cull_object_reserve_transform(Scene *scene, uint32_t slot, const Mat4 *transform) {
    return only_translates(transform) ||
           ARRAY_RESERVE_BLANK(scene->collection.memory, &scene->linears,
                               collection_room(&scene->collection, slot));
}

static bool store_linear(Object *object, mat3 linear, const Mat4 *transform) {
    if (!(object->flags & OBJECT_LINEAR)) {
        glm_mat3_identity(linear);
    }
    bool changed = false;
    bool rounded = false;
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++) {
            float entry = (float)transform->column[column][row];
            changed |= entry != linear[column][row];
            rounded |= entry != transform->column[column][row];
            linear[column][row] = entry;
        }
    }
    // Reading a transform and setting it again must not forget that it was once rounded.
    bool was_rounded = object->flags & OBJECT_ROUNDED;
    set_flag(object, OBJECT_ROUNDED, rounded || (was_rounded && !changed));
    set_flag(object, OBJECT_LINEAR,
             !only_translates(transform) || (object->flags & OBJECT_ROUNDED));
    return changed || (rounded && !was_rounded);
}

bool cull_object_store_transform(Scene *scene, uint32_t slot, const Mat4 *transform) {
    Object *object = &scene->objects.at[slot];
    bool changed = !vec3_equal(object->translation, mat4_column(transform, 3));
    object->translation = mat4_column(transform, 3);
    if ((object->flags & OBJECT_LINEAR) || !only_translates(transform)) {
        changed |= store_linear(object, scene->linears.at[slot], transform);
    }
    return changed;
}

bool cull_object_store_margin(Scene *scene, uint32_t slot, double margin) {
    if (margin == rules_of(scene, slot)->margin) {
        return false;
    }
    own_rules(scene, slot)->margin = margin;
    set_flag(&scene->objects.at[slot], OBJECT_MARGIN, margin > 0);
    return true;
}

Mat4 cull_object_transform(const Scene *scene, uint32_t slot) {
    Mat4 transform = MAT4_IDENTITY;
    for (int column = 0; column < 3 && scene_flag(scene, slot, OBJECT_LINEAR); column++) {
        mat4_set_column(&transform, column, vec3_from_floats(scene->linears.at[slot][column]));
    }
    mat4_set_column(&transform, 3, scene->objects.at[slot].translation);
    return transform;
}

PlacedShape cull_object_shape(const Scene *scene, uint32_t slot) {
    const Object *object = &scene->objects.at[slot];
    Vec3 first = vec3_from_floats(object->local.min);
    PlacedShape shape = {.transform = cull_object_transform(scene, slot)};
    if (object->flags & OBJECT_SPHERE) {
        shape.local = (Shape){.is_sphere = true, .sphere = {first, object->local.max[0]}};
    } else {
        shape.local.box = (Aabb){first, vec3_from_floats(object->local.max)};
    }
    shape.margin = object->flags & OBJECT_MARGIN ? scene->rules.at[slot].margin : 0;
    shape.margin += object->flags & OBJECT_ROUNDED ? cull_shape_rounding(&shape) : 0;
    return shape;
}
