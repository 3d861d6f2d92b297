#include "core/store/placement.h"

void cull_object_place(Scene *scene, uint32_t slot) {
    FloatBox box = object_row_box(scene, slot);
    cull_index_slide(&scene->collection.index, slot, &box);
    collection_update_sphere(&scene->collection, slot);
    if (scene_flag(scene, slot, OBJECT_OCCLUDER)) {
        cull_object_place_occluder(scene, slot);
    }
    scene_touch(scene, slot);
}

static void reshape(Scene *scene, uint32_t slot, const Shape *shape) {
    if (cull_object_store_shape(&scene->objects.at[slot], shape)) {
        cull_object_place(scene, slot);
        update_layers(scene, slot);
    }
}

bool cull_object_reserve_follower(Scene *scene, uint32_t slot) {
    return reserve_rules(scene, slot) &&
           ARRAY_RESERVE(scene->collection.memory, &scene->followers, scene->followers.count + 1);
}

void cull_object_follow(Scene *scene, uint32_t slot, Instances *instances) {
    if (scene_flag(scene, slot, OBJECT_FOLLOWS)) {
        uint32_t vacated = scene->rules.at[slot].follower_place;
        if (scene->followers.at[vacated].instances == instances) {
            return;
        }
        Follower last = scene->followers.at[--scene->followers.count];
        scene->followers.at[vacated] = last;
        scene->rules.at[last.slot].follower_place = vacated;
        scene_touch(scene, slot);
    }
    set_flag(&scene->objects.at[slot], OBJECT_FOLLOWS, instances != NULL);
    if (instances) {
        own_rules(scene, slot)->follower_place = (uint32_t)scene->followers.count;
        scene->followers.at[scene->followers.count++] = (Follower){slot, instances, 0};
    }
}

void cull_scene_follow(Scene *scene) {
    for (size_t i = 0; i < scene->followers.count; i++) {
        Follower *follower = &scene->followers.at[i];
        if (follower->version != follower->instances->version) {
            follower->version = follower->instances->version;
            reshape(scene, follower->slot,
                    &(Shape){.box = cull_instances_bounds(follower->instances)});
            scene_touch(scene, follower->slot);
        }
    }
}

bool cull_scene_set_bounds(Scene *scene, uint32_t slot, const ItemBounds *bounds) {
    if ((bounds->instances && !cull_object_reserve_follower(scene, slot)) ||
        !cull_object_reserve_mesh(scene, slot, bounds->mesh)) {
        return false;
    }
    cull_object_follow(scene, slot, bounds->instances);
    if (!bounds->instances) {
        reshape(scene, slot, &bounds->shape);
    }
    cull_object_store_bounds(scene, slot, bounds);
    return true;
}

bool cull_scene_set_transform(Scene *scene, uint32_t slot, const Mat4 *transform) {
    if (!cull_object_reserve_transform(scene, slot, transform)) {
        return false;
    }
    if (cull_object_store_transform(scene, slot, transform)) {
        cull_object_place(scene, slot);
    }
    return true;
}

bool cull_scene_apply_transforms(Scene *scene, const Moves *moves) {
    for (size_t i = 0; i < moves->slots.count; i++) {
        Mat4 transform = moves_matrix(moves, i);
        if (!cull_object_reserve_transform(scene, moves->slots.at[i], &transform)) {
            return false;
        }
    }
    for (size_t i = 0; i < moves->slots.count; i++) {
        Mat4 transform = moves_matrix(moves, i);
        moves_prefetch(moves, i, &scene->collection);
        PREFETCH(&scene->objects.at[id_ahead(moves->slots, i)]);
        (void)cull_scene_set_transform(scene, moves->slots.at[i], &transform);
    }
    return true;
}
