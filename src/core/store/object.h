// A scene's objects as they are stored. What every object has fills one cache line; the rest is in
// columns that exist only once some object needs them.
#pragma once

#include "core/base/id_map.h"
#include "core/store/instances.h"

enum {
    OBJECT_GROUP = 1 << 0,
    OBJECT_KEYLESS = 1 << 1, // its item is no uint32, and the binding holds it
    OBJECT_SPHERE = 1 << 2,
    OBJECT_EMPTY = 1 << 3,
    OBJECT_LINEAR = 1 << 4,  // has an entry in `linears`
    OBJECT_CARRIED = 1 << 5, // by a group with a transform, as of the latest update; also LINEAR
    OBJECT_EXTRAS = 1 << 6,  // has an entry in `extras`
    OBJECT_MARGIN = 1 << 7,
    OBJECT_FOLLOWS = 1 << 8,
    OBJECT_HIDDEN = 1 << 9,
    OBJECT_HIDDEN_ABOVE = 1 << 10,
    OBJECT_UNCULLED = 1 << 11,
    OBJECT_CALLBACK = 1 << 12,
    OBJECT_NO_SHADOW = 1 << 13,
    OBJECT_SOME_CASCADES = 1 << 14,
    OBJECT_MESH = 1 << 15,         // has an entry in `meshes`
    OBJECT_INEXACT = 1 << 16,      // has an entry in `residues`
    OBJECT_OCCLUDER = 1 << 17,     // has an entry in `occluders`
    OBJECT_OWN_OCCLUDER = 1 << 18, // which follows its bounds
    OBJECT_UNLISTED = 1 << 19,     // it only occludes, and is never in a result
    OBJECT_PROXY = 1 << 20,
    OBJECT_UNOCCLUDED = 1 << 21,

    OBJECT_UNSEEN = OBJECT_HIDDEN | OBJECT_HIDDEN_ABOVE,
    // Any of these hides it in the index.
    OBJECT_OVERRIDES = OBJECT_UNCULLED | OBJECT_CALLBACK | OBJECT_UNOCCLUDED,
    OBJECT_SHADOW_MASKS = OBJECT_NO_SHADOW | OBJECT_SOME_CASCADES,
};

typedef struct {
    FloatBox local;   // rounded outward; for a sphere, `min` is its centre and `max[0]` its radius
    Vec3 translation; // of its own transform; a group or a batch keeps that itself
    uint32_t flags, layers;
    uint32_t lod;
    uint32_t stamp; // the epoch in which it was last added, moved, resized or touched
} Object;

// The 3x3 part of a transform. In float32 it would move the far end of a long wall past a poster.
typedef struct {
    Vec3 x, y, z;
} Linear;

// An object's rarer options, and its links to others.
typedef struct {
    int64_t sort_key;
    double margin;
    uint32_t cascade_mask;
    uint32_t group, first_member, next_member, previous_member; // slots, or NO_ID
    uint32_t override_place, follower_place;
    uint32_t partner; // a group's proxy, or a proxy's group, or NO_ID
    double proxy_distance;
    Space *space; // a group's, if the scene `has_spaces`
} Extras;

typedef struct {
    Occluder shape;
    // Taking a row in the occluders' index can fail, so an edit takes it before it changes
    // anything. If the edit then fails, the row stays, on no layer, until the slot needs it or the
    // scene shrinks.
    bool has_row;
} OccluderEntry;

// Where a search upward from a group ended, while the nesting had that version.
typedef struct {
    uint64_t version;
    uint32_t sought, found;
} Shortcut;

typedef struct {
    Collection collection;

    // By slot.
    ARRAY(Object) objects;
    IdList keys;
    ARRAY(FloatBox) residues; // added to `local`, they give the shape as it was given
    ARRAY(Linear) linears;
    ARRAY(Extras) extras;
    ARRAY(Mesh *) meshes;
    ARRAY(OccluderEntry) occluders;
    IdList seen; // the frame in which a cull last returned it

    Index occluder_index; // an octree whatever the items' is, by the occluders' own world bounds
    IdMap slots_by_key;
    IdList overrides; // the objects with OBJECT_OVERRIDES

    ARRAY(Follower *) followers;
    Follower *spare_follower;
    Occluders staged_occluders; // on their way to a follower; these hold no references
    Inbox *inbox;               // there if any follower is

    bool has_spaces; // every group has one, from when the first is given a transform
    Space *stale_spaces;

    uint64_t nesting_version;  // counts changes to which group is in which, and to proxies
    ARRAY(Shortcut) shortcuts; // two for each slot, once a search has been long

    size_t held_bytes; // of its meshes and batches
    bool has_held_bytes;

    uint32_t keyless_count; // of those that can be in a result
    uint32_t group_count, shadow_mask_count, callback_count, proxy_count, unlisted_count;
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

// NULL for any other kind of collection.
static inline const Scene *as_scene(const Collection *collection) {
    return collection->kind->is_scene ? (const Scene *)collection : NULL;
}

static inline bool scene_flag(const Scene *scene, uint32_t slot, uint32_t flags) {
    return scene->objects.at[slot].flags & flags;
}

// A stamp is the low half of an epoch. An old one that wraps into the window only costs a redraw.
static inline bool is_stamped_since(const Scene *scene, uint32_t slot, uint64_t epoch) {
    return (uint32_t)(scene->objects.at[slot].stamp - epoch - 1) < scene->epoch - epoch;
}

static inline void scene_touch(Scene *scene, uint32_t slot) {
    scene->objects.at[slot].stamp = (uint32_t)scene->epoch;
    scene->stamped_epoch = scene->epoch;
}

static const Extras DEFAULT_EXTRAS = {.cascade_mask = UINT32_MAX,
                                      .group = NO_ID,
                                      .first_member = NO_ID,
                                      .next_member = NO_ID,
                                      .previous_member = NO_ID,
                                      .partner = NO_ID};

static inline const Extras *extras_of(const Scene *scene, uint32_t slot) {
    return scene_flag(scene, slot, OBJECT_EXTRAS) ? &scene->extras.at[slot] : &DEFAULT_EXTRAS;
}

static inline bool reserve_extras(Scene *scene, uint32_t slot) {
    return ARRAY_RESERVE_BLANK(scene->collection.memory, &scene->extras,
                               collection_room(&scene->collection, slot));
}

// The entry must have been reserved.
static inline Extras *own_extras(Scene *scene, uint32_t slot) {
    if (!scene_flag(scene, slot, OBJECT_EXTRAS)) {
        scene->objects.at[slot].flags |= OBJECT_EXTRAS;
        scene->extras.at[slot] = DEFAULT_EXTRAS;
    }
    return &scene->extras.at[slot];
}

// NULL for NO_ID, and in a scene with no spaces.
static inline Space *space_of(const Scene *scene, uint32_t group) {
    return group == NO_ID ? NULL : scene->extras.at[group].space;
}

// That of its group.
static inline Space *space_round(const Scene *scene, uint32_t slot) {
    return space_of(scene, extras_of(scene, slot)->group);
}

static inline Follower *object_follower(const Scene *scene, uint32_t slot) {
    ASSERT(scene_flag(scene, slot, OBJECT_FOLLOWS));
    return scene->followers.at[scene->extras.at[slot].follower_place];
}

// The batch that it follows, or NULL.
static inline Instances *object_batch(const Scene *scene, uint32_t slot) {
    return scene_flag(scene, slot, OBJECT_FOLLOWS) ? object_follower(scene, slot)->instances : NULL;
}

static inline bool scene_shares_batches(const Scene *scene) {
    return scene->inbox && scene->inbox->shared_count > 0;
}

static inline void set_flag(Object *object, uint32_t flag, bool on) {
    object->flags = on ? object->flags | flag : object->flags & ~flag;
}

// The layers on which it can be found.
static inline uint32_t shown_layers(const Object *object) {
    return object->flags & (OBJECT_UNSEEN | OBJECT_GROUP) ? 0 : object->layers;
}

// Tells the index of a change to the object's flags or layers.
static inline void update_layers(Scene *scene, uint32_t slot) {
    const Object *object = &scene->objects.at[slot];
    if (!(object->flags & OBJECT_GROUP)) {
        uint32_t layers = object->flags & (OBJECT_OVERRIDES | OBJECT_EMPTY | OBJECT_UNLISTED)
                              ? 0
                              : shown_layers(object);
        cull_index_set_layers(&scene->collection.index, slot, layers);
    }
    if (object->flags & OBJECT_OCCLUDER) {
        bool is_empty = object->flags & OBJECT_FOLLOWS
                            ? object->flags & OBJECT_EMPTY
                            : shape_is_empty(&scene->occluders.at[slot].shape.local);
        cull_index_set_layers(&scene->occluder_index, slot, is_empty ? 0 : shown_layers(object));
    }
}

FORCE_INLINE Affine stored_transform(const Scene *scene, uint32_t slot) {
    const Object *object = &scene->objects.at[slot];
    Double3 origin = double3_of(object->translation.at);
    if (!(object->flags & OBJECT_LINEAR)) {
        return affine_translation(origin);
    }
    const Linear *linear = &scene->linears.at[slot];
    return (Affine){double3_of(linear->x.at), double3_of(linear->y.at), double3_of(linear->z.at),
                    origin};
}

// From its stored shape to the world.
FORCE_INLINE Affine object_transform(const Scene *scene, uint32_t slot) {
    Affine stored = stored_transform(scene, slot);
    if (!scene_flag(scene, slot, OBJECT_CARRIED)) {
        return stored;
    }
    const Space *space = scene->extras.at[scene->extras.at[slot].group].space;
    return affine_compose(affine_of(&space->world), stored);
}

Mat4 cull_object_transform(const Scene *scene, uint32_t slot); // the same

// These two are the user's, for any kind of object. The second needs the scene to be up to date.
Mat4 cull_object_own_transform(const Scene *scene, uint32_t slot);
Mat4 cull_object_world_transform(const Scene *scene, uint32_t slot);

// To within 2^-47 of each number, where the stored one has been rounded outward.
Shape cull_object_given_shape(const Scene *scene, uint32_t slot);

PlacedShape cull_object_shape(const Scene *scene, uint32_t slot);

static inline bool is_plain_box(const Object *object) {
    return !(object->flags & (OBJECT_SPHERE | OBJECT_LINEAR | OBJECT_MARGIN));
}

static inline Aabb object_bounds(const Scene *scene, uint32_t slot) {
    const Object *object = &scene->objects.at[slot];
    if (is_plain_box(object)) {
        return (Aabb){vec3_add(vec3_from_floats(object->local.min), object->translation),
                      vec3_add(vec3_from_floats(object->local.max), object->translation)};
    }
    PlacedShape shape = cull_object_shape(scene, slot);
    return cull_shape_bounds(&shape);
}

static inline bool reserve_linear(Scene *scene, uint32_t slot) {
    return ARRAY_RESERVE_BLANK(scene->collection.memory, &scene->linears,
                               collection_room(&scene->collection, slot));
}

bool cull_object_reserve_shape(Scene *scene, uint32_t slot, const ItemBounds *bounds);

// Each `store` changes the object alone, and says whether its world bounds may differ from before.
bool cull_object_store_shape(Scene *scene, uint32_t slot, const ItemBounds *bounds);
bool cull_object_store_margin(Scene *scene, uint32_t slot, double margin);

FORCE_INLINE bool store_transform(Scene *scene, uint32_t slot, Affine transform) {
    Object *object = &scene->objects.at[slot];
    if (affine_equal(transform, stored_transform(scene, slot))) {
        return false;
    }
    object->translation = vec3_of(transform.origin);
    bool is_linear = object->flags & OBJECT_CARRIED || !affine_only_translates(transform);
    set_flag(object, OBJECT_LINEAR, is_linear);
    if (is_linear) {
        ASSERT(slot < scene->linears.capacity);
        scene->linears.at[slot] =
            (Linear){vec3_of(transform.x), vec3_of(transform.y), vec3_of(transform.z)};
    }
    return true;
}

static inline void store_carried(Scene *scene, uint32_t slot, bool is_carried) {
    Object *object = &scene->objects.at[slot];
    if (is_carried && !(object->flags & OBJECT_LINEAR)) {
        ASSERT(slot < scene->linears.capacity);
        scene->linears.at[slot] = (Linear){xyz(1, 0, 0), xyz(0, 1, 0), xyz(0, 0, 1)};
        object->flags |= OBJECT_LINEAR;
    }
    set_flag(object, OBJECT_CARRIED, is_carried);
}

static inline FloatBox object_row_box(const Scene *scene, uint32_t slot) {
    Aabb bounds = object_bounds(scene, slot);
    return float_box_padded(&bounds);
}

static inline Mesh *object_mesh(const Scene *scene, uint32_t slot) {
    return scene_flag(scene, slot, OBJECT_MESH) ? scene->meshes.at[slot] : NULL;
}

// For a batch, which hides through its instances, the box round them.
static inline PlacedShape occluder_shape(const Scene *scene, uint32_t slot) {
    if (scene_flag(scene, slot, OBJECT_FOLLOWS)) {
        return cull_object_shape(scene, slot);
    }
    return (PlacedShape){.local = scene->occluders.at[slot].shape.local,
                         .transform = cull_object_transform(scene, slot)};
}

// With its slack, so that a line through a seam finds the occluders on both sides.
static inline Aabb occluder_bounds(const Scene *scene, uint32_t slot) {
    PlacedShape shape = occluder_shape(scene, slot);
    shape.margin = vec3_largest(cull_shape_slack(&shape.local, &shape.transform));
    return cull_shape_bounds(&shape);
}
