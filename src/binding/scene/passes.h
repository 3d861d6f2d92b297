// The pass tables of one light in one renderer. They do not refer to the light, so a weak table
// keyed by it lets both go. `passes` is always an absolute index.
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
    PassFields fields[MAX_PASSES];
    LuaFrustum *frustums[MAX_PASSES];                  // which its Lua values keep alive
    LuaBuffer *casters[MAX_PASSES], *lods[MAX_PASSES]; // likewise; NULL where they are tables
} LuaPasses;

extern const Type CULL_PASSES;

// Its Lua values: the user's array, the view that was its camera, and then the parts of each pass,
// out of the user's reach.
enum { PASS_ARRAY = 1, PASS_CAMERA_VIEW, PASS_VALUES = PASS_CAMERA_VIEW };

void cull_passes_new(lua_State *L, const PassForm *form);

// False if they have another form, or if they or one of their Buffers have been closed.
bool cull_passes_are_usable(const LuaPasses *passes, const PassForm *form);

// Makes the tables for the light's passes. Only this and cull_passes_new can run Lua code before
// the scene's lists have been copied.
void cull_passes_reserve(lua_State *L, int passes, const Light *light);

// Brings each pass's Frustum up to the plan. Unless they `are_needed`, none is pushed and
// `frustums` gets only their count.
void cull_passes_push_frustums(lua_State *L, int passes, const ShadowPlan *plan, bool are_needed,
                               Frustums *frustums);

// Writes the scene's lists and the committed plan into the tables, and pushes their array.
void cull_passes_publish(lua_State *L, int passes, int scene, const ShadowPlan *plan,
                         const ShadowChanges *changes);
