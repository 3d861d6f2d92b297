#pragma once

#include "binding/support/read.h"

typedef struct LuaBuffer {
    Owner owner;
    unsigned char *bytes; // never NULL while it is open
    size_t size, capacity;
    bool is_wrapped, is_ffi;
    const struct LuaBuffer *host; // the Buffer that owns a wrapped one's memory, if it is one
} LuaBuffer;

extern const Type CULL_BUFFER;

// Neither runs Lua code, and both raise if the memory has gone.

unsigned char *cull_buffer_bytes(lua_State *L, const LuaBuffer *buffer);

// Sets the size, for `count` values to be written. What it held may be lost.
unsigned char *cull_buffer_resize(lua_State *L, LuaBuffer *buffer, size_t count, size_t bytes_each);

void cull_buffer_write_ids(lua_State *L, LuaBuffer *buffer, const uint32_t *ids, size_t count);

// Pushes an empty Buffer. This one can run Lua code.
LuaBuffer *cull_buffer_push_empty(lua_State *L);
