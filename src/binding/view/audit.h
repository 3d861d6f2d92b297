#pragma once

#include "binding/support/object.h"

// For cull.debug and lua/tools: (view, resolution, options, detail), to a `cull.Sight`.
int cull_view_audit(lua_State *L);
