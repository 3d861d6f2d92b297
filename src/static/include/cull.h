// For a program that links cull::static or compiles cull.c.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

// Fills package.preload, so that `require "cull"` and `require "cull.debug"` need no file. Call it
// once for each state. Like luaL_openlibs, it leaves the stack as it was, and raises a Lua error
// if memory runs out.
void cull_preload(struct lua_State *L);

// Pushes the module, whose field `debug` is cull.debug, and returns 1. It is for a host that has no
// package.preload, and needs only Lua's base, math, string and table libraries.
int luaopen_cull(struct lua_State *L);

#ifdef __cplusplus
}
#endif
