// Tells the garbage collector about C memory, which it cannot see for itself.
#pragma once

#include "binding/support/compat.h"
#include "core/base/memory.h"

// Gives the Lua state its ledger, unless it has one.
void cull_ledger_open(lua_State *L);

// Both of these can run finalizers.

// For a new object: the state's own allocator, counted in the ledger.
Memory cull_ledger_memory(lua_State *L);

// Call it last in a function that builds or adds something, and never in a cull or a move.
void cull_ledger_settle(lua_State *L, const Memory *memory);
