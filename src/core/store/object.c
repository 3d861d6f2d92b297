// Shapes and transforms to and from their stored form.
#include "core/store/object.h"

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

// A shape's numbers, in the places that they have in its stored form.
static Aabb numbers_of(const Shape *shape) {
    return shape->is_sphere ? (Aabb){shape->sphere.center, xyz(shape->sphere.radius, 0, 0)}
                            : shape->box;
}

static bool fits_float(double value) {
    return !USUALLY(fabs(value) <= FLT_MAX) || (float)value == value;
}

// A mesh keeps its own box.
static inline bool needs_residue(const ItemBounds *bounds) {
    Aabb given = numbers_of(&bounds->shape);
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        fits = fits && fits_float(given.min.at[axis]) && fits_float(given.max.at[axis]);
    }
    return !fits && !bounds->mesh && !bounds->instances;
}

bool cull_object_reserve_shape(Scene *scene, uint32_t slot, const ItemBounds *bounds) {
    return slot < scene->residues.capacity || !needs_residue(bounds) ||
           ARRAY_RESERVE_BLANK(scene->collection.memory, &scene->residues,
                               collection_room(&scene->collection, slot));
}

static float residue_of(double given, float stored) {
    return fabs(given - stored) <= FLT_MAX ? (float)(given - stored) : 0;
}

bool cull_object_store_shape(Scene *scene, uint32_t slot, const ItemBounds *bounds) {
    const Shape *shape = &bounds->shape;
    Object *object = &scene->objects.at[slot];
    Object old = *object;
    object->local = shape->is_sphere ? stored_sphere(&shape->sphere) : stored_box(&shape->box);
    set_flag(object, OBJECT_SPHERE, shape->is_sphere);
    set_flag(object, OBJECT_EMPTY, shape_is_empty(shape));
    bool differs = object->flags != old.flags || !float_box_equal(&object->local, &old.local);
    set_flag(object, OBJECT_INEXACT, slot < scene->residues.capacity && needs_residue(bounds));
    ASSERT(needs_residue(bounds) == scene_flag(scene, slot, OBJECT_INEXACT));
    Aabb given = numbers_of(shape);
    for (int axis = 0; axis < 3 && object->flags & OBJECT_INEXACT; axis++) {
        FloatBox *residue = &scene->residues.at[slot];
        residue->min[axis] = residue_of(given.min.at[axis], object->local.min[axis]);
        residue->max[axis] = residue_of(given.max.at[axis], object->local.max[axis]);
    }
    return differs;
}

Shape cull_object_given_shape(const Scene *scene, uint32_t slot) {
    const Object *object = &scene->objects.at[slot];
    if (object->flags & OBJECT_MESH) {
        return (Shape){.box = scene->meshes.at[slot]->bounds};
    }
    const FloatBox residue =
        object->flags & OBJECT_INEXACT ? scene->residues.at[slot] : (FloatBox){0};
    Vec3 min = vec3_add(vec3_from_floats(object->local.min), vec3_from_floats(residue.min));
    Vec3 max = vec3_add(vec3_from_floats(object->local.max), vec3_from_floats(residue.max));
    if (object->flags & OBJECT_SPHERE) {
        return (Shape){.is_sphere = true, .sphere = {min, larger(max.x, 0)}};
    }
    // A flat box must not come out inverted.
    return (Shape){.box = {min, object->flags & OBJECT_EMPTY ? max : vec3_max(min, max)}};
}

bool cull_object_store_margin(Scene *scene, uint32_t slot, double margin) {
    if (margin == extras_of(scene, slot)->margin) {
        return false;
    }
    own_extras(scene, slot)->margin = margin;
    set_flag(&scene->objects.at[slot], OBJECT_MARGIN, margin > 0);
    return true;
}

Mat4 cull_object_transform(const Scene *scene, uint32_t slot) {
    return affine_matrix(object_transform(scene, slot));
}

Mat4 cull_object_own_transform(const Scene *scene, uint32_t slot) {
    const Space *space = extras_of(scene, slot)->space;
    const Instances *batch = object_batch(scene, slot);
    if (space || batch) {
        return space ? space->own : batch->own;
    }
    return affine_matrix(stored_transform(scene, slot));
}

Mat4 cull_object_world_transform(const Scene *scene, uint32_t slot) {
    const Space *space = extras_of(scene, slot)->space;
    const Instances *batch = object_batch(scene, slot);
    if (space || batch) {
        return space ? space->world : batch->world;
    }
    return cull_object_transform(scene, slot);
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
    shape.margin = object->flags & OBJECT_MARGIN ? scene->extras.at[slot].margin : 0;
    return shape;
}
