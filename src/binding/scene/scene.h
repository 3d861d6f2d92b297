#pragma once

#include "binding/geometry/buffer.h"
#include "binding/support/convention.h"
#include "binding/support/draws.h"
#include "binding/support/source.h"

typedef struct {
    LuaSource source;
    Scene scene;
    Convention convention;
    uint32_t shard_count; // of SCENE_SLOTS
} LuaScene;

// A scene's Lua values are tables.
enum {
    SCENE_SLOTS = DRAWS_VALUES + 1, // a list of shards, each by keyless item
    SCENE_ITEMS,                    // these three by slot + 1
    SCENE_CALLBACKS,
    SCENE_BATCHES,
    SCENE_VALUES = SCENE_BATCHES
};

extern const Type CULL_SCENE;
extern const SourceType CULL_SCENE_SOURCE;

// scene_items.c. `scene` is the absolute index of an open scene, and none of these runs Lua code.

// Whether the item is an integer that C can hold, rather than keyless.
bool cull_item_key(lua_State *L, int index, uint32_t *key);

// Pushes the one of `shards` that holds the slot of the keyless item at `item`.
void cull_push_shard(lua_State *L, int shards, uint32_t shard_count, int item);

// NO_ID for what is not in the scene.
uint32_t cull_find_item(lua_State *L, int scene, int index);

uint32_t cull_read_item(int scene, Argument item);

uint32_t cull_read_group(int scene, Argument group);

// NO_ID for what is not a group of the scene.
uint32_t cull_find_group(lua_State *L, int scene, int index);

// One that is not a group.
uint32_t cull_read_placed_item(int scene, Argument item);

void cull_push_item(lua_State *L, int scene, uint32_t slot);

// Stores the value at `index`, or nothing for 0, in one of the tables by slot.
void cull_store_by_slot(lua_State *L, int scene, int table, uint32_t slot, int index);

// Where a list of items goes.
typedef struct {
    int index;
    LuaBuffer *buffer; // NULL for a table
} ItemsOut;

// This one can run Lua code.
ItemsOut cull_read_items_out(Argument out);

void cull_write_items(lua_State *L, int scene, const IdList *slots, ItemsOut out);
void cull_write_keys(lua_State *L, IdList keys, ItemsOut out);

// scene_transforms.c; the checks are for the scene at index 1.

// Refuses to move what would take another item's batch along.
void cull_check_movable(lua_State *L, const Scene *scene, uint32_t slot);

// Refuses a batch for a further item, if the two would not be in one place.
void cull_check_sharing(lua_State *L, const Scene *scene, const Instances *batch,
                        const ItemOptions *values);

int cull_scene_method_set_transform(lua_State *L);
int cull_scene_method_set_position(lua_State *L);
int cull_scene_method_set_transforms(lua_State *L);
int cull_scene_method_set_positions(lua_State *L);
int cull_scene_method_translate(lua_State *L);
int cull_scene_method_world_transform(lua_State *L);

// scene_occluders.c

void cull_resolve_occluder(Argument occluder, Scene *scene, ItemOptions *values);

// Refuses an occluder that does not suit its item's bounds.
void cull_check_occluder(lua_State *L, const Scene *scene, const ItemBounds *bounds,
                         const ItemOptions *values);

// That of the item at index 2. Returns its index, or 0 for none. It can run Lua code.
int cull_push_occluder(lua_State *L, OccluderKind kind);

// scene_options.c

typedef enum { ITEM_PLACED = 1 << 0, ITEM_GROUP = 1 << 1, ITEM_OCCLUDER = 1 << 2 } ItemKind;

typedef struct {
    ItemOptions values;
    const Convention *convention;
    int group, callback, occluder, proxy, proxy_distance; // indices on the stack, or 0
} ItemEdit;

const OptionSet *cull_item_options(void);

// The options of a new item: all but those that name an item or a shape.
void cull_read_new_item(Argument table, const Convention *convention, ItemKind kind,
                        ItemEdit *edit);

// Then finds those, for the scene at index 1, once no more Lua code will run. `slot` is NO_ID for
// an item being added.
void cull_resolve_item_edit(lua_State *L, uint32_t slot, ItemEdit *edit);

int cull_scene_method_set(lua_State *L);
int cull_scene_method_get(lua_State *L);

// scene_membership.c

int cull_scene_method_add(lua_State *L);
int cull_scene_method_add_group(lua_State *L);
int cull_scene_method_add_occluder(lua_State *L);
int cull_scene_method_set_bounds(lua_State *L);
int cull_scene_method_remove(lua_State *L);
int cull_scene_method_remove_group(lua_State *L);
int cull_scene_method_members(lua_State *L);

// scene_storage.c

// Lua rehashes a table whose keys come and go, all at once. Shards keep each such stall short.
uint32_t cull_shards_for(size_t capacity);

// Pushes the values of an empty scene.
void cull_push_scene_values(lua_State *L, uint32_t shard_count);

int cull_scene_method_shrink(lua_State *L);

// scene_queries.c

extern const luaL_Reg CULL_SCENE_QUERIES[];
