// Moves that change only where objects are.
#include "core/store/placement.h"

FORCE_INLINE bool store_position(Object *object, Vec3 position) {
    Vec3 *old = &object->translation;
    if (old->x == position.x && old->y == position.y && old->z == position.z) {
        return false;
    }
    *old = position;
    return true;
}

void cull_scene_set_position(Scene *scene, uint32_t slot, Vec3 position) {
    if (store_position(&scene->objects.at[slot], position)) {
        cull_object_place(scene, slot);
    }
}

FORCE_INLINE Vec3 position_of_floats(const unsigned char *bytes) {
    return xyz(float_at(bytes, 0), float_at(bytes, 1), float_at(bytes, 2));
}

// cull_scene_set_position for a run of moves, in which plain boxes go a short way and together.
// It reads one float past the run.
static void apply_run(Scene *scene, const uint32_t *slots, const unsigned char *bytes,
                      size_t count) {
    Object *objects = scene->objects.at;
    const uint32_t stamp = (uint32_t)scene->epoch;
    uint32_t others[MAX_SLIDES];
    size_t other_count = 0;
    size_t slide_count = 0;
    Slides slides;
    for (size_t i = 0; i < count; i++, bytes += POSITION_BYTES) {
        uint32_t slot = slots[i];
        Object *object = &objects[slot];
        BoxLanes box = lanes_moved(box_lanes(&object->local), float3_load(bytes));
        if (!store_position(object, position_of_floats(bytes))) {
            continue;
        }
        object->stamp = stamp;
        if (USUALLY(is_plain_box(object) && !(object->flags & OBJECT_OCCLUDER) &&
                    lanes_pad(&box))) {
            slides.slots[slide_count] = slot;
            slides.boxes[slide_count++] = box;
        } else {
            others[other_count++] = slot;
        }
    }
    slides.count = slide_count;
    cull_index_slide_all(&scene->collection.index, &slides);
    if (slide_count) {
        scene_touch(scene, slides.slots[0]);
    }
    for (size_t i = 0; scene->collection.has_spheres && i < slide_count; i++) {
        collection_update_sphere(&scene->collection, slides.slots[i]);
    }
    for (size_t i = 0; i < other_count; i++) {
        cull_object_place(scene, others[i]);
    }
}

static void apply_floats(Scene *scene, IdList slots, const unsigned char *bytes) {
    size_t last = slots.count - 1;
    for (size_t first = 0; first < last; first += MAX_SLIDES) {
        apply_run(scene, slots.at + first, bytes + first * POSITION_BYTES,
                  last - first < MAX_SLIDES ? last - first : MAX_SLIDES);
    }
    cull_scene_set_position(scene, slots.at[last],
                            position_of_floats(bytes + last * POSITION_BYTES));
}

void cull_scene_apply_positions(Scene *scene, const Moves *moves) {
    if (moves->floats && moves->slots.count) {
        apply_floats(scene, moves->slots, moves->floats);
        return;
    }
    for (size_t i = 0; i < moves->slots.count; i++) {
        const double *at = moves->numbers.at + POSITION_NUMBERS * i;
        moves_prefetch(moves, i, &scene->collection);
        PREFETCH(&scene->objects.at[id_ahead(moves->slots, i)]);
        cull_scene_set_position(scene, moves->slots.at[i], xyz(at[0], at[1], at[2]));
    }
}
