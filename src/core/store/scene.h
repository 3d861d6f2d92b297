// A scene: objects with bounds, transforms and rules. What every object has fills one cache line;
// the rest is in columns that exist only once some object needs them.
#pragma once

#include "core/base/id_map.h"
#include "core/store/instances.h"

#include <cglm/types.h>

enum {
    OBJECT_GROUP = 1 << 0,
    OBJECT_KEYLESS = 1 << 1, // its item is no uint32, and the binding holds it
    OBJECT_SPHERE = 1 << 2,
    OBJECT_EMPTY = 1 << 3,
    OBJECT_LINEAR = 1 << 4,  // has an entry in `linears`
    OBJECT_ROUNDED = 1 << 5, // which float32 did not hold exactly
    OBJECT_RULES = 1 << 6,   // has an entry in `rules`
    OBJECT_MARGIN = 1 << 7,
    OBJECT_FOLLOWS = 1 << 8,
    OBJECT_HIDDEN = 1 << 9,
    OBJECT_HIDDEN_ABOVE = 1 << 10,
    OBJECT_UNCULLED = 1 << 11,
    OBJECT_CALLBACK = 1 << 12,
    OBJECT_NO_SHADOW = 1 << 13,
    OBJECT_SOME_CASCADES = 1 << 14,
    OBJECT_MESH = 1 << 15,         // has an entry in `meshes`
    OBJECT_INEXACT = 1 << 16,      // its local box grew when it was rounded to float32
    OBJECT_OCCLUDER = 1 << 17,     // has an entry in `occluders`
    OBJECT_OWN_OCCLUDER = 1 << 18, // which follows its bounds
    OBJECT_UNLISTED = 1 << 19,     // it only occludes, and is never in a result
    OBJECT_PROXY = 1 << 20,

    OBJECT_UNSEEN = OBJECT_HIDDEN | OBJECT_HIDDEN_ABOVE,
    OBJECT_OVERRIDES = OBJECT_UNCULLED | OBJECT_CALLBACK, // and so it is hidden in the index
    OBJECT_SHADOW_MASKS = OBJECT_NO_SHADOW | OBJECT_SOME_CASCADES,
};

typedef struct {
    FloatBox local; // rounded outward; for a sphere, `min` is its centre and `max[0]` its radius
    Vec3 translation;
    uint32_t flags, layers;
    uint32_t lod;
    uint32_t stamp; // the epoch in which it was last added, moved, resized or touched
} Object;

typedef struct {
    int64_t sort_key;
    double margin;
    uint32_t cascade_mask;
    uint32_t group, first_member, next_member, previous_member; // slots, or NO_ID
    uint32_t override_place, follower_place;
    uint32_t partner; // a group's proxy, or a proxy's group, or NO_ID
    double proxy_distance;
} Rules;

// What hides things, in an object's local space.
typedef struct {
    Mesh *mesh; // one reference; NULL for the solid box
    Aabb box;   // round the mesh, if there is one
} Occluder;

typedef struct {
    Occluder shape;
    bool has_row; // in the occluders' index, where it may wait on no layer for an edit that failed
} OccluderEntry;

// An object whose local bounds are those of a batch.
typedef struct {
    uint32_t slot;
    Instances *instances;
    uint64_t version;
} Follower;

typedef struct {
    Collection collection;

    // By slot.
    ARRAY(Object) objects;
    IdList keys;
    ARRAY(mat3) linears;
    ARRAY(Rules) rules;
    ARRAY(Mesh *) meshes;
    ARRAY(OccluderEntry) occluders;
    IdList seen; // the frame in which a cull last returned it

    Index occluder_index; // an octree whatever the items' is, by the occluders' own world bounds
    IdMap slots_by_key;
    IdList overrides; // the objects with OBJECT_OVERRIDES
    ARRAY(Follower) followers;
    uint32_t keyless_count; // of those that can be in a result
    uint32_t group_count, shadow_mask_count, callback_count, proxy_count;
    Vec3 shift;             // the sum of its translations
    uint32_t frame;         // 0 until frames are tracked
    uint64_t epoch;         // each shadow cull ends one
    uint64_t stamped_epoch; // the latest in which anything was stamped
} Scene;

typedef struct {
    Shape shape;
    Instances *instances; // followed in place of the shape; it must outlive the object
    Mesh *mesh;           // of which the shape is the box, or NULL
} ItemBounds;

typedef enum { OCCLUDER_NONE, OCCLUDER_OWN, OCCLUDER_GIVEN } OccluderKind;

typedef struct {
    Mat4 transform;
    double margin;
    int64_t sort_key;
    uint32_t layers, cascade_mask;
    uint32_t group; // the slot of a group that is not inside this item, or NO_ID
    bool visible, cull, cast_shadows, has_callback;
    Lod lod;

    OccluderKind occluder_kind; // its own must be a box or a mesh
    Occluder occluder;          // if it is given; the scene takes a reference of its own
    bool is_unlisted;           // it cannot change

    uint32_t proxy; // a group's: an item that no other group has, or NO_ID
    double proxy_distance;
} ItemOptions;

#define ITEM_DEFAULTS                                                                              \
    ((ItemOptions){.transform = MAT4_IDENTITY,                                                     \
                   .layers = 1,                                                                    \
                   .cascade_mask = UINT32_MAX,                                                     \
                   .group = NO_ID,                                                                 \
                   .proxy = NO_ID,                                                                 \
                   .visible = true,                                                                \
                   .cull = true,                                                                   \
                   .cast_shadows = true,                                                           \
                   .lod = LOD_NONE})

void cull_scene_init(Scene *scene, Memory *memory, Simd simd, bool flat);

// Keeps room for so many objects, until it shrinks. It must be new.
bool cull_scene_reserve(Scene *scene, uint32_t capacity);

// Leaves it empty and usable. The next object to be added takes its room again.
void cull_scene_clear(Scene *scene);

// Adds at the slot that the collection has reserved. `key` is NULL for a keyless item, and
// `bounds` for a group.
bool cull_scene_add(Scene *scene, uint32_t slot, const uint32_t *key, const ItemBounds *bounds,
                    const ItemOptions *options);
void cull_scene_remove(Scene *scene, uint32_t slot);

bool cull_scene_begin_frame(Scene *scene);
void cull_scene_mark_seen(Scene *scene, const IdList *slots);

static inline bool scene_was_seen(const Scene *scene, uint32_t slot) {
    return scene->frame && scene->seen.at[slot] == scene->frame;
}

// options.c

void cull_scene_options(const Scene *scene, uint32_t slot, ItemOptions *options);

// Setting is in two steps, of which only the first can fail.
bool cull_scene_reserve_options(Scene *scene, uint32_t slot, const ItemOptions *options);
void cull_scene_set_options(Scene *scene, uint32_t slot, const ItemOptions *options);

// groups.c

// Whether `outer` is the object or holds it at some depth. Only `inner` need be in the scene.
bool cull_scene_holds(const Scene *scene, uint32_t outer, uint32_t inner);

// The next of all that is in `top`, at any depth, each group before its members; NO_ID at the end.
uint32_t cull_scene_next_within(const Scene *scene, uint32_t top, uint32_t slot);

// Whether the group `from`, or its proxy, is in `to`, or in a group that leads there in turn.
// `marks` are all zero before and after. False when out of memory.
bool cull_scene_leads_to(const Scene *scene, uint32_t from, uint32_t to, IdList *marks,
                         bool *leads);

// placement.c; none of these takes a group.

bool cull_scene_set_bounds(Scene *scene, uint32_t slot, const ItemBounds *bounds);
bool cull_scene_set_transform(Scene *scene, uint32_t slot, const Mat4 *transform);
void cull_scene_set_position(Scene *scene, uint32_t slot, Vec3 position);

void cull_scene_apply_positions(Scene *scene, const Moves *moves);
bool cull_scene_apply_transforms(Scene *scene, const Moves *moves);

// Brings the followers up to date. Call it before reading any bounds.
void cull_scene_follow(Scene *scene);

// translate.c

// False, with nothing moved, if that would put an object past MAX_COORDINATE.
bool cull_scene_translate(Scene *scene, Vec3 offset);

// shrink.c

// Gives back what memory it can, while every object keeps its slot.
void cull_scene_shrink(Scene *scene);

// What is stamped from now on is after the epoch that this returns.
static inline uint64_t scene_end_epoch(Scene *scene) {
    cull_scene_follow(scene);
    return scene->epoch++;
}

// NULL for any other kind of collection.
static inline const Scene *as_scene(const Collection *collection) {
    return collection->kind->is_scene ? (const Scene *)collection : NULL;
}

static inline bool scene_flag(const Scene *scene, uint32_t slot, uint32_t flags) {
    return scene->objects.at[slot].flags & flags;
}

static inline void scene_touch(Scene *scene, uint32_t slot) {
    scene->objects.at[slot].stamp = (uint32_t)scene->epoch;
    scene->stamped_epoch = scene->epoch;
}
