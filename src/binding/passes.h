// The pass tables of one light in one renderer. They do not refer to the light, so a weak table
// keyed by it lets both go. `passes` is always an absolute index.
#pragma once

#include "binding/frustum.h"
#include "core/frame/shadow_history.h"

// What a pass's table says.
typedef struct {
    size_t count;
    bool changed;
} PassFields;

typedef struct {
    Owner owner;
    ShadowHistory history;
    int made;  // passes that have their tables
    int shown; // passes in the array that the user gets
    PassFields fields[MAX_PASSES];
    LuaFrustum *frustums[MAX_PASSES]; // which its Lua values keep alive
} LuaPasses;

extern const Type CULL_PASSES;

void cull_passes_new(lua_State *L);

// Makes the tables for the light's passes. Only this and cull_passes_new can run Lua code before
// the scene's lists have been copied.
void cull_passes_reserve(lua_State *L, int passes, const Light *light,
                         const Convention *convention);

// Brings each pass's Frustum up to the plan. Unless they `are_needed`, none is pushed and
// `frustums` gets only their count.
void cull_passes_push_frustums(lua_State *L, int passes, const ShadowPlan *plan, bool are_needed,
                               Frustums *frustums);

// Writes the scene's lists and the committed plan into the tables, and pushes their array.
void cull_passes_publish(lua_State *L, int passes, int scene, const ShadowPlan *plan,
                         const ShadowChanges *changes, const Convention *convention);
