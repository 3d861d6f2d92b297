// The pass tables of one light in one renderer. They last while both do, though a caster in them
// may refer to either. `passes` and `renderer` are absolute indices.
#pragma once

#include "binding/geometry/buffer.h"
#include "binding/geometry/frustum.h"
#include "core/frame/shadow_history.h"

// What a pass's table says.
typedef struct {
    size_t count;
    bool changed;
} PassFields;

// How passes are written. Those of another form are made anew.
typedef struct {
    Convention convention;
    bool buffers;
    uint64_t revision; // the renderer counts its changes
} PassForm;

// What the light's latest cull began with, for an explanation.
typedef struct {
    Light light;
    Frustum camera; // if it had any use for one
    bool has_camera, has_view;
} PassInputs;

typedef struct {
    Owner owner;
    PassForm form;
    PassInputs inputs;
    ShadowHistory history;
    int made;  // passes that have their tables
    int shown; // passes in the array that the user gets
    bool shows_lods;
    bool is_in_ring; // the renderer's, of those that may keep depth buffers
    PassFields fields[MAX_PASSES];
    LuaFrustum *frustums[MAX_PASSES];                  // which its Lua values keep alive
    LuaBuffer *casters[MAX_PASSES], *lods[MAX_PASSES]; // likewise; NULL where they are tables
} LuaPasses;

extern const Type CULL_PASSES;

// Pushes those of a light in a renderer, or nil.
LuaPasses *cull_passes_push(lua_State *L, int renderer, int light);

// The same, but makes them anew unless they are usable, which can run finalizers.
LuaPasses *cull_passes_provide(lua_State *L, int renderer, int light, const PassForm *form);

// Pop and push the view that was the camera of their latest cull, or false.
void cull_passes_set_view(lua_State *L, int passes);
void cull_passes_push_view(lua_State *L, int passes);

// Makes the tables for the light's passes. Only this and cull_passes_provide can run Lua code
// before the scene's lists have been copied.
void cull_passes_reserve(lua_State *L, int passes, const Light *light);

// Brings each pass's Frustum up to the plan. Unless they `are_needed`, none is pushed and
// `frustums` gets only their count.
void cull_passes_push_frustums(lua_State *L, int passes, const ShadowPlan *plan, bool are_needed,
                               Frustums *frustums);

// Writes the scene's lists and the committed plan into the tables, and pushes their array.
void cull_passes_publish(lua_State *L, int passes, int scene, const ShadowPlan *plan,
                         const ShadowChanges *changes);
