#pragma once

#include "binding/support/compat.h"

// For cull.debug: takes a view and a resolution, and returns the lists of items seen, wasted and
// missed, and the pixels of each that is missed.
int cull_view_audit(lua_State *L);
