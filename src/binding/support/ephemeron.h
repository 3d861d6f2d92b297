// A table that lives as long as two objects both do, and that keeps neither alive, whatever it
// comes to hold. The caller files `owner` in a table with weak keys, which is all that it takes
// from Lua 5.2 on. LuaJIT and Lua 5.1 would mark all that such a table's values refer to.
#pragma once

#include "binding/support/object.h"

// Pops the table, which becomes the first value of the new object at `owner`. That value is nil
// once either object has closed, or should a finalizer have failed. A userdata in the table may be
// finalized unless something else holds it too.
void cull_hold_ephemerally(lua_State *L, int owner, int other);
