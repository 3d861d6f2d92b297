// A bulk move: some slots, and a position or a matrix for each.
#pragma once

#include "core/geometry/affine.h"
#include "core/store/collection.h"

enum { POSITION_NUMBERS = 3, POSITION_BYTES = 12, TRANSFORM_NUMBERS = 16, TRANSFORM_BYTES = 64 };

typedef struct {
    IdList slots;
    ARRAY(double) numbers;
    const unsigned char *floats; // the caller's float32, in place of `numbers`
} Moves;

static inline void moves_free(Moves *moves, Memory *memory) {
    ARRAY_FREE(memory, &moves->slots);
    ARRAY_FREE(memory, &moves->numbers);
}

// The bytes need not be aligned.
static inline float float_at(const unsigned char *bytes, size_t i) {
    float number = 0;
    memcpy(&number, bytes + i * sizeof number, sizeof number);
    return number;
}

FORCE_INLINE Affine moves_transform(const Moves *moves, size_t move) {
    return moves->floats ? affine_of_floats(moves->floats + TRANSFORM_BYTES * move)
                         : affine_of((const Mat4 *)moves->numbers.at + move);
}

static inline double moves_number(const Moves *moves, size_t i) {
    return moves->floats ? float_at(moves->floats, i) : moves->numbers.at[i];
}

static inline Mat4 moves_matrix(const Moves *moves, size_t move) {
    Mat4 matrix;
    for (size_t i = 0; i < TRANSFORM_NUMBERS; i++) {
        matrix.at[i] = moves_number(moves, TRANSFORM_NUMBERS * move + i);
    }
    return matrix;
}

static inline Vec3 moves_position(const Moves *moves, size_t move) {
    size_t first = POSITION_NUMBERS * move;
    return xyz(moves_number(moves, first), moves_number(moves, first + 1),
               moves_number(moves, first + 2));
}

// Queues the move of an object's row to its world bounds, whatever its shape.
static inline void queue_move(Collection *collection, Slides *slides, uint32_t slot) {
    Aabb bounds = collection_bounds(collection, slot);
    FloatBox box = float_box_padded(&bounds);
    collection_update_sphere(collection, slot);
    index_queue_slide(&collection->index, slides, slot, box_lanes(&box));
}

// The short way for a box, given what affine_box makes of it.
FORCE_INLINE void queue_box_move(Collection *collection, Slides *slides, uint32_t slot,
                                 AabbLanes bounds, uint32_t lod) {
    BoxLanes box = {double3_rounded(bounds.min), double3_rounded(bounds.max)};
    if (!USUALLY(lanes_pad(&box))) {
        queue_move(collection, slides, slot);
        return;
    }
    if (collection->has_spheres) {
        collection->spheres.at[slot] =
            cull_bounding_sphere_of_box(&(Aabb){vec3_of(bounds.min), vec3_of(bounds.max)}, lod);
    }
    index_queue_slide(&collection->index, slides, slot, box);
}
