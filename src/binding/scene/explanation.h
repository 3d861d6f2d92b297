#pragma once

#include "binding/support/source.h"

// Finishes a QueryCall over one item of a scene with the table that `explain` returns.
int cull_return_explanation(lua_State *L, Call *call);

// For cull.debug: `explain_cull(scene, camera, item [, query])` is how `scene:cull` judges the
// item.
int cull_explain_plain_cull(lua_State *L);
