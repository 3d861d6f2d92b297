// Moves that change only where objects are.
#include "core/spatial/slide.h"
#include "core/store/object.h"

FORCE_INLINE bool store_position(Object *object, Vec3 position) {
    if (vec3_equal(object->translation, position)) {
        return false;
    }
    object->translation = position;
    return true;
}

// cull_object_place, with a short way for a plain box. `moved` is its local box plus its position.
FORCE_INLINE void place_moved(Scene *scene, uint32_t slot, BoxLanes moved) {
    Collection *collection = &scene->collection;
    if (USUALLY(is_plain_box(&scene->objects.at[slot]) && lanes_in_range(moved) &&
                index_slide(&collection->index, slot, lanes_padded(moved)))) {
        collection_update_sphere(collection, slot);
        scene_touch(scene, slot);
    } else {
        cull_object_place(scene, slot);
    }
}

void cull_scene_set_position(Scene *scene, uint32_t slot, Vec3 position) {
    Object *object = &scene->objects.at[slot];
    if (store_position(object, position)) {
        place_moved(scene, slot, lanes_moved(&object->local, position));
    }
}

FORCE_INLINE void apply_position(Scene *scene, const Moves *moves, size_t move) {
    uint32_t slot = moves->slots.at[move];
    if (!moves->floats) {
        const double *at = moves->numbers.at + POSITION_NUMBERS * move;
        cull_scene_set_position(scene, slot, xyz(at[0], at[1], at[2]));
        return;
    }
    Object *object = &scene->objects.at[slot];
    const unsigned char *bytes = moves->floats + POSITION_NUMBERS * sizeof(float) * move;
    const float at[] = {float_at(bytes, 0), float_at(bytes, 1), float_at(bytes, 2)};
    if (store_position(object, vec3_from_floats(at))) {
        place_moved(scene, slot, lanes_moved_by_floats(&object->local, at));
    }
}

void cull_scene_apply_positions(Scene *scene, const Moves *moves) {
    for (size_t i = 0; i < moves->slots.count; i++) {
        PREFETCH(&scene->objects.at[id_ahead(moves->slots, i)]);
        apply_position(scene, moves, i);
    }
}
