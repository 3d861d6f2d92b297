// A scene with a view, lights and a batch of instances, driven as the binding would drive them.
//
// An operation depends only on its seed and on those before it, never on the kind of index or the
// order of a list. So worlds that are given the same operations must give the same answers.
#pragma once

#include "core/frame/shadow_history.h"
#include "core/frame/view.h"
#include "core/pipeline/explain.h"
#include "core/query/shortlist.h"
#include "support/digest.h"
#include "support/generate.h"
#include "support/heap.h"

enum { LIGHT_KINDS = LIGHT_DIRECTIONAL + 1, MESHES = 3 };

#define ITEM_DEFAULTS                                                                              \
    ((ItemOptions){.transform = MAT4_IDENTITY,                                                     \
                   .layers = 1,                                                                    \
                   .cascade_mask = UINT32_MAX,                                                     \
                   .group = NO_ID,                                                                 \
                   .proxy = NO_ID,                                                                 \
                   .visible = true,                                                                \
                   .cull = true,                                                                   \
                   .occludable = true,                                                             \
                   .cast_shadows = true,                                                           \
                   .lod = LOD_NONE})

// It points into itself, so it must stay where it was opened.
typedef struct {
    Heap heap;
    Memory memory;
    Region region;
    Mesh *meshes[MESHES]; // for new items and occluders; older ones may hold others
    Scene scene;
    Instances instances;
    View view;
    bool view_is_current; // nothing but questions about it has followed its latest cull
    IdList entered; // by slot: the generation of the object that the events say is in view, or 0
    ShadowHistory histories[LIGHT_KINDS];
    Context context;
    Questions questions;
    Collector collector;
    Shortlist shortlist;
    Moves moves;
    Digest answer; // of the latest operation
} World;

// False when out of memory.
typedef bool Operation(World *world, Random *random);

// world_edits.c
Operation add_item, add_occluder, add_tile, add_group, remove_item, remove_group, set_options,
    set_group_options, set_bounds, move_item, move_group, shift_scene, shrink_scene, move_in_bulk,
    touch_item, clear_scene, change_region, replace_mesh;

// world_queries.c
Operation cull_camera, query_region, cull_shadows, begin_frame;

// world_proximity.c
Operation cast_ray, find_nearest, check_sight;

// world_view.c
Operation cull_view, explain_in_view, audit_view, ask_view;

// world_geometry.c
Operation cast_at_mesh, narrow_camera, query_shape;

// world_parts.c; the view must have culled
Operation cull_parts;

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
Digest world_state(World *world);

// Stands in for the binding, with callbacks that answer by an item's slot alone.
bool world_run(World *world, Request *request);

bool world_look_up(World *world, Lookup *lookup, bool has_filter);

static inline bool passes_filter(uint32_t slot) {
    return slot % 5 > 1;
}

// Judges one object for a list. False when out of memory.
bool world_explain(World *world, const Request *request, int list, uint32_t slot, Reason *reason);

// Checks that it is there at most once.
bool lists(const IdList *list, uint32_t id);

// With the options that need no lens.
Query random_query(Random *random, const World *world);

// Adds some of those that need one, if the first frustum has it.
void vary_for_camera(Random *random, const Eyes *eyes, Query *query);

Light random_light(Random *random, const Region *region);

// The view, now and then, if it has culled; else NULL.
View *random_culled_view(Random *random, World *world);

// A group, or an item that is none; NO_ID when a few tries find none.
uint32_t random_object(Random *random, const Scene *scene, bool group);

// A slot in use, or NO_ID.
uint32_t random_slot(Random *random, const Collection *collection);
