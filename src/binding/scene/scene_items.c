// Items to slots and back. Integers from 0 to 2^32 - 1 live in C; all others in the scene's tables.
#include "binding/scene/scene.h"
#include "binding/support/list.h"

static Scene *scene_at(lua_State *L, int index) {
    return &((LuaScene *)lua_touserdata(L, index))->scene;
}

bool cull_item_key(lua_State *L, int index, uint32_t *key) {
    int64_t integer = 0;
    bool is_key = to_integer(L, index, &integer) && integer >= 0 && integer <= UINT32_MAX;
    *key = (uint32_t)integer;
    return is_key;
}

// Equal for any two values that are one key to Lua.
static uint64_t identity_of(lua_State *L, int item) {
    uint64_t identity = 0;
    if (lua_type(L, item) == LUA_TNUMBER) {
        double number = (double)lua_tonumber(L, item);
        memcpy(&identity, &number, sizeof number);
    } else if (lua_type(L, item) == LUA_TSTRING) {
        size_t length = 0;
        const char *text = lua_tolstring(L, item, &length);
        for (size_t i = 0; i < length; i++) {
            identity = identity * 31 + (unsigned char)text[i];
        }
    } else {
        identity = (uintptr_t)lua_topointer(L, item);
    }
    return identity;
}

void cull_push_shard(lua_State *L, int shards, uint32_t shard_count, int item) {
    uint64_t hash = shard_count > 1 ? identity_of(L, item) * 0x9E3779B97F4A7C15U >> 32 : 0;
    raw_element(L, shards, (size_t)(hash * shard_count >> 32) + 1);
}

uint32_t cull_find_item(lua_State *L, int scene, int index) {
    uint32_t key = 0;
    if (cull_item_key(L, index, &key)) {
        return id_map_find(&scene_at(L, scene)->slots_by_key, key);
    }
    if (lua_isnoneornil(L, index)) {
        return NO_ID;
    }
    lua_getuservalue(L, scene);
    lua_rawgeti(L, -1, SCENE_SLOTS);
    cull_push_shard(L, -1, ((LuaScene *)lua_touserdata(L, scene))->shard_count, index);
    lua_pushvalue(L, index);
    lua_rawget(L, -2);
    uint32_t slot = lua_toboolean(L, -1) ? (uint32_t)lua_tointeger(L, -1) : NO_ID;
    lua_pop(L, 4);
    return slot;
}

uint32_t cull_read_item(int scene, Argument item) {
    uint32_t slot = cull_find_item(item.L, scene, item.index);
    if (slot == NO_ID) {
        cull_refuse(item, "it is not in the scene, so add it first, or check with scene:has");
    }
    return slot;
}

uint32_t cull_find_group(lua_State *L, int scene, int index) {
    uint32_t slot = cull_find_item(L, scene, index);
    return slot != NO_ID && scene_flag(scene_at(L, scene), slot, OBJECT_GROUP) ? slot : NO_ID;
}

uint32_t cull_read_group(int scene, Argument group) {
    uint32_t slot = cull_find_group(group.L, scene, group.index);
    if (slot == NO_ID) {
        cull_refuse(group, "it is not a group of this scene, so make it one with scene:add_group");
    }
    return slot;
}

uint32_t cull_read_placed_item(int scene, Argument item) {
    uint32_t slot = cull_read_item(scene, item);
    const Scene *objects = scene_at(item.L, scene);
    if (objects->group_count && scene_flag(objects, slot, OBJECT_GROUP)) {
        cull_refuse(item, "it is a group, which has no bounds, so pass one of its members");
    }
    return slot;
}

enum { RUN = 32 };

// Whether the keys are those of the slots from `first` on. An item without a key has 0 for one.
static bool is_run(const Scene *scene, uint32_t first, const uint32_t keys[RUN]) {
    if ((size_t)first + RUN > scene->collection.generations.count ||
        scene->keys.at[first + 1] != keys[1]) {
        return false;
    }
    const uint32_t *own = scene->keys.at + first,
                   *generations = scene->collection.generations.at + first;
    uint32_t differs = 0;
    for (size_t i = 0; i < RUN; i++) {
        differs |= (own[i] ^ keys[i]) | !keys[i] | (generations[i] & VACANT);
    }
    return !differs;
}

static uint32_t find_mover(int scene, Argument items, const IdMap *map, uint32_t key,
                           size_t place) {
    const uint32_t slot = id_map_find(map, key);
    if (!USUALLY(slot != NO_ID)) {
        push_integer(items.L, key);
        cull_read_item(scene,
                       (Argument){items.L, items.name, lua_gettop(items.L), (uint32_t)place + 1});
    }
    return slot;
}

// Games mostly list their items in the order in which they added them, and those have consecutive
// slots. Checking that for a run is much quicker than looking each one up.
static void find_movers(int scene, Argument items, IdList *keys) {
    const Scene *objects = scene_at(items.L, scene);
    const IdMap map = objects->slots_by_key;
    const IdList list = *keys;
    for (size_t first = 0; first < list.count; first += RUN) {
        const size_t end = first + RUN < list.count ? first + RUN : list.count;
        const uint32_t slot = find_mover(scene, items, &map, list.at[first], first);
        if (end == first + RUN && is_run(objects, slot, list.at + first)) {
            for (uint32_t i = 0; i < RUN; i++) {
                list.at[first + i] = slot + i;
            }
            continue;
        }
        list.at[first] = slot;
        for (size_t i = first + 1; i < end; i++) {
            list.at[i] = find_mover(scene, items, &map, list.at[i], i);
        }
    }
}

static int push_by_slot(lua_State *L, int scene, int table, uint32_t slot) {
    cull_push_value(L, scene, table);
    int type = raw_element(L, -1, (size_t)slot + 1);
    lua_replace(L, -2);
    return type;
}

void cull_push_item(lua_State *L, int scene, uint32_t slot) {
    const Scene *objects = scene_at(L, scene);
    if (scene_flag(objects, slot, OBJECT_KEYLESS)) {
        push_by_slot(L, scene, SCENE_ITEMS, slot);
    } else {
        push_integer(L, objects->keys.at[slot]);
    }
}

static bool push_is_visible(lua_State *L, int scene, uint32_t slot) {
    return scene_flag(scene_at(L, scene), slot, OBJECT_CALLBACK) &&
           push_by_slot(L, scene, SCENE_CALLBACKS, slot);
}

// LuaJIT makes room even for a nil, so only what is there is cleared: that cannot fail.
void cull_store_by_slot(lua_State *L, int scene, int table, uint32_t slot, int index) {
    cull_push_value(L, scene, table);
    if (raw_element(L, -1, (size_t)slot + 1) != LUA_TNIL || index) {
        index ? lua_pushvalue(L, index) : lua_pushnil(L);
        set_raw_element(L, -3, (size_t)slot + 1);
    }
    lua_pop(L, 2);
}

ItemsOut cull_read_items_out(Argument out) {
    LuaBuffer *buffer = cull_to_object(out.L, out.index, &CULL_BUFFER);
    if (!buffer) {
        cull_read_out(out);
    }
    return (ItemsOut){out.index, buffer};
}

static void write_to_buffer(lua_State *L, int scene, const IdList *slots, LuaBuffer *buffer) {
    const Scene *objects = scene_at(L, scene);
    for (size_t i = 0; objects->keyless_count && i < slots->count; i++) {
        if (scene_flag(objects, slots->at[i], OBJECT_KEYLESS)) {
            cull_push_item(L, scene, slots->at[i]);
            cull_refuse(argument(L, lua_gettop(L), "an item of the result"),
                        "a Buffer takes only integers from 0 to 2^32 - 1, so pass a table for out");
        }
    }
    unsigned char *bytes = cull_buffer_resize(L, buffer, slots->count, sizeof(uint32_t));
    const uint32_t *keys = objects->keys.at;
    const IdList list = *slots;
    for (size_t i = 0; i < list.count; i++) {
        memcpy(bytes + i * sizeof(uint32_t), &keys[list.at[i]], sizeof(uint32_t));
    }
}

static void write_mixed_items(Filler out, int scene, IdList slots) {
    lua_State *L = out.L;
    const uint32_t *keys = scene_at(L, scene)->keys.at;
    cull_push_value(L, scene, SCENE_ITEMS);
    for (size_t i = 0; i < slots.count; i++) {
        if (raw_element(L, -1, (size_t)slots.at[i] + 1) == LUA_TNIL) {
            lua_pop(L, 1);
            push_integer(L, keys[slots.at[i]]);
        }
        fill(out, i);
    }
    lua_pop(L, 1);
}

static void write_integer_items(Filler out, const uint32_t *keys, IdList slots) {
    for (size_t i = 0; i < slots.count; i++) {
        PREFETCH(&keys[id_ahead(slots, i)]);
        push_integer(out.L, keys[slots.at[i]]);
        fill(out, i);
    }
}

void cull_write_items(lua_State *L, int scene, const IdList *slots, ItemsOut out) {
    const Scene *objects = scene_at(L, scene);
    if (out.buffer) {
        write_to_buffer(L, scene, slots, out.buffer);
        return;
    }
    if (objects->keyless_count) {
        write_mixed_items(filler_of(L, out.index), scene, *slots);
    } else {
        write_integer_items(filler_of(L, out.index), objects->keys.at, *slots);
    }
    cull_end_list(L, out.index, slots->count);
}

void cull_write_keys(lua_State *L, IdList keys, ItemsOut out) {
    if (out.buffer) {
        cull_buffer_write_ids(L, out.buffer, keys.at, keys.count);
        return;
    }
    Filler filler = filler_of(L, out.index);
    for (size_t i = 0; i < keys.count; i++) {
        push_integer(L, keys.at[i]);
        fill(filler, i);
    }
    cull_end_list(L, out.index, keys.count);
}

static void release(void *object) {
    LuaScene *scene = object;
    cull_scene_clear(&scene->scene);
    source_free_working_memory(&scene->source);
}

const Type CULL_SCENE = {.name = "Scene", .size = sizeof(LuaScene), .release = release};

const SourceType CULL_SCENE_SOURCE = {
    .type = &CULL_SCENE,
    .push_item = cull_push_item,
    .push_is_visible = push_is_visible,
    .read_group = cull_read_group,
    .read_mover = cull_read_item,
    .find_movers = find_movers,
};
