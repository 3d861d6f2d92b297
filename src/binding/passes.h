// The pass tables of one light in one renderer. They do not refer to the light, so a weak table
// keyed by it lets both go. `passes` is always an absolute index.
#pragma once

#include "binding/support/convention.h"
#include "core/frame/shadow_history.h"

typedef struct {
    Owner owner;
    ShadowHistory history;
    int made;  // passes that have their tables
    int shown; // passes in the array that the user gets
} LuaPasses;

extern const Type CULL_PASSES;

void cull_passes_new(lua_State *L);

// Makes the tables for the light's passes. Only this and cull_passes_new can run Lua code before
// the scene's lists have been copied.
void cull_passes_reserve(lua_State *L, int passes, const Light *light,
                         const Convention *convention);

// Brings each pass's Frustum up to the plan and pushes it.
void cull_passes_push_frustums(lua_State *L, int passes, const ShadowPlan *plan,
                               Frustums *frustums);

// Writes the scene's lists and the committed plan into the tables, and pushes their array.
void cull_passes_publish(lua_State *L, int passes, int scene, const ShadowPlan *plan,
                         const ShadowChanges *changes, const Convention *convention);
