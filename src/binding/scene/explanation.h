#pragma once

#include "binding/support/source.h"
#include "core/pipeline/explain.h"

typedef struct {
    CullCall base;
    int list;
    int scene; // on the stack: the one whose items may hide it
    Explanation why;
} ExplainCall;

// All but the request.
void cull_begin_explanation(ExplainCall *call);

// Judges one item for a list of the request, and returns the table that `explain` does. A
// continuation must have been reserved.
int cull_run_explanation(lua_State *L, ExplainCall *call, int list, Argument item);

// The same for any source. The call's `scene` must be set, if there can be occluders.
int cull_explain_slot(lua_State *L, ExplainCall *call, int list, uint32_t slot);

// For cull.debug: `explain_cull(scene, camera, item [, query])` is how `scene:cull` judges the
// item.
int cull_explain_plain_cull(lua_State *L);
