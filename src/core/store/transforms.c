#include "core/store/transforms.h"

enum { KEEPS_OWN_TRANSFORM = OBJECT_GROUP | OBJECT_FOLLOWS };

bool cull_object_set_transform(Scene *scene, uint32_t slot, const Mat4 *transform) {
    if (scene_flag(scene, slot, OBJECT_GROUP)) {
        cull_group_set_transform(scene, slot, transform);
    } else if (scene_flag(scene, slot, OBJECT_FOLLOWS)) {
        cull_instances_set_batch(object_batch(scene, slot), transform);
    } else {
        return store_transform(scene, slot, affine_of(transform));
    }
    return false;
}

static bool reserve_move(Scene *scene, uint32_t slot, bool turns) {
    if (scene_flag(scene, slot, OBJECT_GROUP)) {
        return cull_scene_reserve_spaces(scene);
    }
    return !turns || scene_flag(scene, slot, OBJECT_FOLLOWS) || reserve_linear(scene, slot);
}

bool cull_scene_set_transform(Scene *scene, uint32_t slot, const Mat4 *transform) {
    if (!reserve_move(scene, slot, !affine_only_translates(affine_of(transform)))) {
        return false;
    }
    if (cull_object_set_transform(scene, slot, transform)) {
        cull_object_place(scene, slot);
    }
    return true;
}

// Most scenes soon have all the room that a move can need, and their moves are not looked at.
static bool reserve_moves(Scene *scene, const Moves *moves, bool are_transforms) {
    bool may_need_room =
        (scene->group_count > 0 && !scene->has_spaces) ||
        (are_transforms && scene->linears.capacity < scene->collection.generations.count);
    for (size_t i = 0; may_need_room && i < moves->slots.count; i++) {
        if (!reserve_move(scene, moves->slots.at[i],
                          are_transforms && !affine_only_translates(moves_transform(moves, i)))) {
            return false;
        }
    }
    return true;
}

bool cull_scene_apply_transforms(Scene *scene, const Moves *moves) {
    if (!reserve_moves(scene, moves, true)) {
        return false;
    }
    const IdList slots = moves->slots;
    Slides slides;
    slides.count = 0;
    for (size_t i = 0; i < slots.count; i++) {
        uint32_t slot = slots.at[i];
        PREFETCH(&scene->objects.at[id_ahead(slots, i)]);
        if (scene_flag(scene, slot, KEEPS_OWN_TRANSFORM)) {
            Mat4 transform = moves_matrix(moves, i);
            cull_object_set_transform(scene, slot, &transform);
        } else if (store_transform(scene, slot, moves_transform(moves, i))) {
            queue_object(scene, &slides, slot);
        }
    }
    cull_index_slide_all(&scene->collection.index, &slides);
    return true;
}

FORCE_INLINE bool store_position(Object *object, Double3 position) {
    if (double3_equal(position, double3_of(object->translation.at))) {
        return false;
    }
    object->translation = vec3_of(position);
    return true;
}

// True if it must be placed.
static bool set_position(Scene *scene, uint32_t slot, Vec3 position) {
    if (!scene_flag(scene, slot, KEEPS_OWN_TRANSFORM)) {
        return store_position(&scene->objects.at[slot], double3_of(position.at));
    }
    Mat4 transform = cull_object_own_transform(scene, slot);
    mat4_set_column(&transform, 3, position);
    return cull_object_set_transform(scene, slot, &transform);
}

bool cull_scene_set_position(Scene *scene, uint32_t slot, Vec3 position) {
    if (!reserve_move(scene, slot, false)) {
        return false;
    }
    if (set_position(scene, slot, position)) {
        cull_object_place(scene, slot);
    }
    return true;
}

static void queue_position(Scene *scene, Slides *slides, const Moves *moves, size_t move) {
    if (set_position(scene, moves->slots.at[move], moves_position(moves, move))) {
        queue_object(scene, slides, moves->slots.at[move]);
    }
}

// Queues moves from `first` on for as long as they are of plain boxes, which can stay in float32.
// Returns where it stopped. It reads one float past a position, so it leaves the last.
static size_t queue_plain_positions(Scene *scene, Slides *slides, const Moves *moves,
                                    size_t first) {
    enum { NOT_PLAIN = OBJECT_SPHERE | OBJECT_LINEAR | OBJECT_MARGIN | OBJECT_OCCLUDER };
    Object *objects = scene->objects.at;
    const uint32_t *slots = moves->slots.at;
    const unsigned char *floats = moves->floats;
    const uint32_t stamp = (uint32_t)scene->epoch;
    const size_t room = MAX_SLIDES - 1 - slides->count;
    const size_t end =
        moves->slots.count - 1 - first < room ? moves->slots.count - 1 : first + room;
    size_t count = slides->count;
    size_t move = first;
    for (; move < end; move++) {
        uint32_t slot = slots[move];
        Object *object = &objects[slot];
        Float3 position = float3_load(floats + move * POSITION_BYTES);
        BoxLanes box = lanes_moved(box_lanes(&object->local), position);
        if (!USUALLY(!(object->flags & (NOT_PLAIN | KEEPS_OWN_TRANSFORM)) && lanes_pad(&box))) {
            break;
        }
        if (store_position(object, double3_widened(position))) {
            object->stamp = stamp;
            slides->slots[count] = slot;
            slides->boxes[count++] = box;
        }
    }
    for (size_t i = slides->count; scene->collection.has_spheres && i < count; i++) {
        Aabb bounds = object_bounds(scene, slides->slots[i]);
        scene->collection.spheres.at[slides->slots[i]] =
            cull_bounding_sphere_of_box(&bounds, objects[slides->slots[i]].lod);
    }
    scene->stamped_epoch = count > slides->count ? scene->epoch : scene->stamped_epoch;
    slides->count = count;
    return move;
}

bool cull_scene_apply_positions(Scene *scene, const Moves *moves) {
    if (!reserve_moves(scene, moves, false)) {
        return false;
    }
    Slides slides;
    slides.count = 0;
    for (size_t move = 0; move < moves->slots.count; move++) {
        move = moves->floats ? queue_plain_positions(scene, &slides, moves, move) : move;
        PREFETCH(&scene->objects.at[id_ahead(moves->slots, move)]);
        queue_position(scene, &slides, moves, move);
    }
    cull_index_slide_all(&scene->collection.index, &slides);
    return true;
}
