// cull, visibility culling for Lua games, in one file. It is generated: edit its sources instead.
//
// It is C11, and needs only the headers of Lua 5.1 to 5.5 or LuaJIT. As a module:
//
//   cc -O2 -shared -fPIC -I LUA_INCLUDE_DIR cull.c -o cull.so
//
// Linked into a program, `int luaopen_cull(lua_State *L)` pushes the module.
//
// @LICENSES@

#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif
#define CULL_SINGLE_FILE

// A fused multiply-add rounds differently, and the kernels must agree to the last bit.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#pragma clang fp reassociate(off)
#pragma clang diagnostic ignored "-Wunused-function"
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

// Ahead of the library, whose names are hidden and whose macros could disturb them.
#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <lauxlib.h>
#include <limits.h>
#include <lua.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if defined(__linux__) || defined(__APPLE__)
#include <dlfcn.h>
#endif

// @CGLM@

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(hidden)
#endif

// @LIBRARY@

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif
