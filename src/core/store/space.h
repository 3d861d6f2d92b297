// The space of a group, to which the transforms of its members are relative.
#pragma once

#include "core/geometry/affine.h"

#include <stdint.h>

typedef struct Space {
    Mat4 own;
    struct Space *outer; // of the group that holds this one, or NULL
    bool has_transform;  // it has been given one, if only the identity

    // As of the scene's latest update.
    Mat4 world;
    bool carries; // it, or a group above it, has a transform

    bool is_stale; // those two are out of date, here and below
    struct Space *next_stale;
    uint32_t slot;
} Space;

// Whether it, or a group above it, has a transform right now. NULL has none.
static inline bool space_carries_now(const Space *space) {
    while (space && !space->has_transform) {
        space = space->outer;
    }
    return space != NULL;
}

// A product that stays within the limit on matrices, however deep the nesting.
static inline Mat4 nested_transform(const Mat4 *outer, const Mat4 *inner) {
    Mat4 product = affine_matrix(affine_compose(affine_of(outer), affine_of(inner)));
    for (int i = 0; i < 16; i++) {
        product.at[i] = clamped(product.at[i], -MAX_COORDINATE, MAX_COORDINATE);
    }
    return product;
}

// Where something in a space is right now, whatever is stale. NULL is the world.
static inline Mat4 space_to_world(const Space *space, Mat4 transform) {
    for (; space; space = space->outer) {
        transform = space->has_transform ? nested_transform(&space->own, &transform) : transform;
    }
    return transform;
}

// From the space above it, as that was last updated.
static inline void space_update(Space *space) {
    const Space *outer = space->outer;
    space->world = outer ? nested_transform(&outer->world, &space->own) : space->own;
    space->carries = space->has_transform || (outer && outer->carries);
}
