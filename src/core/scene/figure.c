// What a view needs to know of an object, worked out when the object changes and not in every cull.
#include "core/scene/object.h"

bool cull_scene_reserve_figures(Scene *scene, size_t slots) {
    return ARRAY_RESERVE(scene->collection.memory, &scene->figures, slots) &&
           ARRAY_RESERVE(scene->collection.memory, &scene->refigured, slots);
}

void cull_object_refigure(Scene *scene, uint32_t slot) {
    Aabb bounds = object_bounds(scene, slot);
    Vec3 size = vec3_scale(cull_aabb_half_extents(&bounds), 2);
    double diameter_squared = vec3_dot(size, size);
    if (scene_flag(scene, slot, OBJECT_SPHERE)) {
        PlacedShape shape = cull_object_shape(scene, slot);
        double radius =
            cull_sphere_transformed(&shape.local.sphere, &shape.transform).radius + shape.margin;
        diameter_squared = 4 * radius * radius;
    }
    scene->refigured.at[slot] = (uint8_t)scene->looks;
    scene->figures.at[slot] = (Figure){
        larger(vec3_largest(bounds.min), vec3_largest(bounds.max)) <= FLT_MAX
            ? cull_aabb_center(&bounds, vec3_splat(0))
            : vec3_splat(NAN),
        diameter_squared < FLT_MAX / 2 ? padded_up(diameter_squared) : INFINITY,
        scene->objects.at[slot].ladder,
    };
}

bool cull_scene_keep_figures(Scene *scene) {
    if (scene->has_figures) {
        return true;
    }
    if (!cull_scene_reserve_figures(scene, scene->collection.births.count)) {
        return false;
    }
    scene->has_figures = true;
    for (uint32_t slot = 0; slot < scene->collection.births.count; slot++) {
        if (collection_has(&scene->collection, slot)) {
            cull_object_refigure(scene, slot);
        }
    }
    return true;
}
