// LuaJIT's FFI values, which its C API does not describe.
#pragma once

#include "binding/support/compat.h"

enum { LUAJIT_CDATA = 10 };

typedef struct {
    unsigned char *bytes;
    size_t size; // SIZE_MAX behind a pointer, where it is not known
} FfiMemory;

// False unless it is an FFI array or pointer. It can run Lua code.
bool cull_to_ffi_memory(lua_State *L, int index, FfiMemory *memory);
