// A scene with a view, lights and a batch of instances, driven as the binding would drive them.
//
// An operation depends only on its seed and on those before it, never on the kind of index or the
// order of a list. So worlds that are given the same operations must give the same answers.
#pragma once

#include "core/frame/shadow_history.h"
#include "core/frame/view.h"
#include "support/digest.h"
#include "support/generate.h"
#include "support/heap.h"

enum { LIGHT_KINDS = LIGHT_DIRECTIONAL + 1 };

// It points into itself, so it must stay where it was opened.
typedef struct {
    Heap heap;
    Memory memory;
    Region region;
    Scene scene;
    Instances instances;
    View view;
    IdList entered; // by slot: the generation of the object that the events say is in view, or 0
    ShadowHistory histories[LIGHT_KINDS];
    Context context;
    Questions questions;
    Moves moves;
    Digest answer; // of the latest operation
} World;

// False when out of memory.
typedef bool Operation(World *world, Random *random);

// world_edits.c
Operation add_item, add_group, remove_item, set_options, set_group_options, set_bounds, move_item,
    move_in_bulk, touch_item, clear_scene, change_region;

// world_queries.c
Operation cull_camera, query_region, cast_ray, cull_view, cull_shadows, begin_frame;

// world_instances.c
Operation add_instance, edit_instance, move_batch, cull_instances, cull_cells;

void world_open(World *world, Simd simd, bool flat);

// Checks that nothing has leaked.
void world_close(World *world);

bool world_apply(World *world, Operation *operation, uint64_t seed);

// Any number names one. The common ones have more numbers.
Operation *operation_numbered(unsigned number);

void world_validate(const World *world);

// Of all that a user could observe.
Digest world_state(const World *world);

// Stands in for the binding, with an `is_visible` that keeps, drops or passes on an item by its
// slot.
bool world_run(World *world, Request *request);

// A slot in use, or NO_ID.
uint32_t random_slot(Random *random, const Collection *collection);
