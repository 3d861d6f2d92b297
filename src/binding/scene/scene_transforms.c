// Moves a scene's items, batches and groups, and says where they are.
#include "binding/scene/scene.h"
#include "binding/support/ledger.h"
#include "binding/support/matrix.h"
#include "binding/support/vector.h"

static LuaScene *self(lua_State *L) {
    return cull_read_self(L, &CULL_SCENE);
}

static int settle_and_return_self(lua_State *L, const LuaScene *object) {
    cull_ledger_settle(L, &object->source.owner.memory);
    return return_self(L);
}

#define OWN_BATCH_FIX "give each item an Instances of its own"

void cull_check_movable(lua_State *L, const Scene *scene, uint32_t slot) {
    if (!scene_shares_batches(scene) || !cull_scene_holds_shared_batch(scene, slot)) {
        return;
    }
    cull_push_item(L, 1, slot);
    Argument item = argument(L, lua_gettop(L), "item");
    if (scene_flag(scene, slot, OBJECT_GROUP)) {
        cull_refuse(item, "it holds a batch that is under another item too, which would have to "
                          "move with it, so " OWN_BATCH_FIX);
    }
    cull_refuse(item, "its batch is under another item too, which would have to move with it, so "
                      "move both with instances:set_batch_transform, or " OWN_BATCH_FIX);
}

void cull_check_sharing(lua_State *L, const Scene *scene, const Instances *batch,
                        const ItemOptions *values) {
    if (!batch->followers) {
        return;
    }
    if (space_carries_now(batch->followers->space) ||
        space_carries_now(space_of(scene, values->group))) {
        cull_fail(L, "the batch is already under an item, and cannot be under two if either is in "
                     "a group with a transform; " OWN_BATCH_FIX);
    }
    if (values->has_transform &&
        !affine_equal(affine_of(&values->transform), affine_of(&batch->own))) {
        cull_fail(L, "the batch is already under an item, and can have only one transform; leave "
                     "out transform, or " OWN_BATCH_FIX);
    }
}

static uint32_t read_mover(lua_State *L) {
    const Scene *scene = &self(L)->scene;
    uint32_t slot = cull_read_item(1, argument(L, 2, "item"));
    cull_check_movable(L, scene, slot);
    return slot;
}

int cull_scene_method_set_transform(lua_State *L) {
    take_arguments(L, 3);
    LuaScene *object = self(L);
    Mat4 transform = cull_read_transform(argument(L, 3, "matrix"), &object->convention);
    check_memory(L, cull_scene_set_transform(&object->scene, read_mover(L), &transform));
    return settle_and_return_self(L, object);
}

int cull_scene_method_set_position(lua_State *L) {
    LuaScene *object = self(L);
    Vec3 position = cull_last_vector(L, 3, "position", MAX_COORDINATE);
    check_open(L, object);
    uint32_t slot = cull_read_item(1, argument(L, 2, "item"));
    cull_check_movable(L, &object->scene, slot);
    check_memory(L, cull_scene_set_position(&object->scene, slot, position));
    return return_self(L);
}

static LuaScene *read_moves(lua_State *L, uint32_t numbers_each) {
    LuaScene *object = cull_read_moves(L, &CULL_SCENE_SOURCE, "items", numbers_each);
    const IdList slots = object->source.moves.slots;
    for (size_t i = 0; scene_shares_batches(&object->scene) && i < slots.count; i++) {
        cull_check_movable(L, &object->scene, slots.at[i]);
    }
    return object;
}

int cull_scene_method_set_positions(lua_State *L) {
    LuaScene *object = read_moves(L, POSITION_NUMBERS);
    check_memory(L, cull_scene_apply_positions(&object->scene, &object->source.moves));
    return return_self(L);
}

int cull_scene_method_set_transforms(lua_State *L) {
    LuaScene *object = read_moves(L, TRANSFORM_NUMBERS);
    check_memory(L, cull_scene_apply_transforms(&object->scene, &object->source.moves));
    return settle_and_return_self(L, object);
}

int cull_scene_method_translate(lua_State *L) {
    LuaScene *object = self(L);
    Vec3 offset = cull_last_vector(L, 2, "offset", MAX_COORDINATE);
    check_open(L, object);
    if (vec3_largest(offset) > 0 && cull_scene_shares_batch_outside(&object->scene)) {
        cull_fail(L,
                  "one of its batches is in another scene too, which would have to move with it; "
                  "remove it there first, or give each scene an Instances of its own");
    }
    if (!cull_scene_translate(&object->scene, offset)) {
        cull_fail(L, "offset is %s, which would move an item past %s; pass a shorter one",
                  vector_phrase(offset).text, cull_number_phrase(MAX_COORDINATE).text);
    }
    return return_self(L);
}

int cull_scene_method_world_transform(lua_State *L) {
    LuaScene *object = self(L);
    uint32_t slot = cull_read_item(1, argument(L, 2, "item"));
    cull_scene_update(&object->scene);
    return cull_return_matrix(L, 3, cull_object_world_transform(&object->scene, slot),
                              &object->convention);
}
