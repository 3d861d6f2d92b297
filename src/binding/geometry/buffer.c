#include "binding/geometry/buffer.h"

#include "binding/support/ffi.h"
#include "binding/support/ledger.h"

#include <string.h>

#define MAX_BYTES INT32_MAX

enum { KEPT_OWNER = 1, KEPT_POINTER, VALUE_COUNT = KEPT_POINTER };

static bool lies_within(const LuaBuffer *host, const unsigned char *bytes, size_t size) {
    uintptr_t offset = (uintptr_t)bytes - (uintptr_t)host->bytes;
    return host->bytes && offset <= host->capacity && size <= host->capacity - offset;
}

unsigned char *cull_buffer_bytes(lua_State *L, const LuaBuffer *buffer) {
    check_open(L, buffer);
    if (buffer->host && !lies_within(buffer->host, buffer->bytes, buffer->capacity)) {
        cull_fail(L, "the Buffer's owner has been closed, or has grown and moved; wrap it again");
    }
    return buffer->bytes;
}

static void allocate(lua_State *L, LuaBuffer *buffer, size_t capacity) {
    unsigned char *bytes = cull_allocate(&buffer->owner.memory, capacity);
    check_memory(L, bytes != NULL);
    cull_free(&buffer->owner.memory, buffer->bytes, buffer->capacity);
    buffer->bytes = bytes;
    buffer->capacity = capacity;
}

unsigned char *cull_buffer_resize(lua_State *L, LuaBuffer *buffer, size_t count,
                                  size_t bytes_each) {
    unsigned long long size = (unsigned long long)count * bytes_each;
    cull_buffer_bytes(L, buffer);
    if (size > buffer->capacity) {
        if (buffer->is_wrapped) {
            cull_fail(L, "the Buffer wraps %lu bytes, and the result needs %llu; wrap more memory",
                      (unsigned long)buffer->capacity, size);
        }
        if (size > MAX_BYTES) {
            cull_fail(
                L, "the result needs %llu bytes, and a Buffer holds at most %ld; split the batch",
                size, (long)MAX_BYTES);
        }
        allocate(L, buffer, (size_t)smaller((double)size * 1.25, MAX_BYTES));
    }
    buffer->size = (size_t)size;
    return buffer->bytes;
}

void cull_buffer_write_ids(lua_State *L, LuaBuffer *buffer, const uint32_t *ids, size_t count) {
    unsigned char *bytes = cull_buffer_resize(L, buffer, count, sizeof *ids);
    if (count) {
        memcpy(bytes, ids, count * sizeof *ids);
    }
}

static int push_owned(lua_State *L, size_t size, const char *contents) {
    LuaBuffer *buffer = cull_new_object(L, &CULL_BUFFER, 0);
    allocate(L, buffer, size);
    buffer->size = size;
    if (contents) {
        memcpy(buffer->bytes, contents, size);
    }
    cull_ledger_settle(L, &buffer->owner.memory);
    return 1;
}

LuaBuffer *cull_buffer_push_empty(lua_State *L) {
    push_owned(L, 0, NULL);
    return lua_touserdata(L, -1);
}

static int buffer_new(lua_State *L) {
    take_arguments(L, 1);
    Argument bytes = argument(L, 1, "bytes");
    return push_owned(L, is_given(bytes) ? (size_t)cull_read_integer(bytes, 0, MAX_BYTES) : 0,
                      NULL);
}

static int buffer_from_string(lua_State *L) {
    take_arguments(L, 1);
    if (lua_type(L, 1) != LUA_TSTRING || lua_rawlen(L, 1) > MAX_BYTES) {
        cull_refuse(argument(L, 1, "string"), "pass a string of up to %ld bytes", (long)MAX_BYTES);
    }
    return push_owned(L, lua_rawlen(L, 1), lua_tostring(L, 1));
}

// Wrapping part of a wrapped Buffer is wrapping part of what that one wraps.
static void keep_owner(lua_State *L, LuaBuffer *buffer, int owner) {
    const LuaBuffer *host = cull_to_object(L, owner, &CULL_BUFFER);
    if (host) {
        cull_buffer_bytes(L, host);
        if (!lies_within(host, buffer->bytes, buffer->capacity)) {
            cull_fail(L,
                      "the owner's %lu bytes do not hold those to be wrapped; pass its own pointer "
                      "and size",
                      (unsigned long)host->capacity);
        }
        buffer->host = host->is_wrapped ? host->host : host;
    }
    if (!host || !host->is_wrapped) {
        lua_pushvalue(L, owner);
    } else if (host->is_ffi) {
        lua_getuservalue(L, owner); // all that it keeps, which closing it would let go
    } else {
        cull_push_value(L, owner, KEPT_OWNER);
    }
    cull_set_value(L, lua_gettop(L) - 1, KEPT_OWNER);
}

static int buffer_wrap(lua_State *L) {
    take_arguments(L, 3);
    FfiMemory memory = {lua_islightuserdata(L, 1) ? lua_touserdata(L, 1) : NULL, SIZE_MAX};
    bool is_ffi = cull_to_ffi_memory(L, 1, &memory);
    if (!memory.bytes) {
        cull_refuse(argument(L, 1, "pointer"),
                    "pass a light userdata that is not NULL, such as data:getPointer(), or on "
                    "LuaJIT an FFI pointer or array");
    }
    size_t size = (size_t)cull_read_integer(argument(L, 2, "bytes"), 0, MAX_BYTES);
    if (size > memory.size) {
        cull_refuse(argument(L, 2, "bytes"), "the array has %lu, so pass at most that",
                    (unsigned long)memory.size);
    }
    LuaBuffer *buffer = cull_new_object(L, &CULL_BUFFER, VALUE_COUNT);
    buffer->is_wrapped = true;
    buffer->is_ffi = is_ffi;
    buffer->bytes = memory.bytes;
    buffer->size = buffer->capacity = size;
    lua_pushvalue(L, 1);
    cull_set_value(L, 4, KEPT_POINTER);
    keep_owner(L, buffer, 3);
    return 1;
}

static int buffer_size(lua_State *L) {
    take_arguments(L, 1);
    const LuaBuffer *buffer = cull_read_self(L, &CULL_BUFFER);
    push_integer(L, (int64_t)buffer->size);
    return 1;
}

static int buffer_pointer(lua_State *L) {
    take_arguments(L, 1);
    lua_pushlightuserdata(L, cull_buffer_bytes(L, cull_read_self(L, &CULL_BUFFER)));
    return 1;
}

// LuaJIT may run finalizers before it copies a string, and one could free these bytes. So they go
// through a userdata, which is filled only once it is there.
static int buffer_string(lua_State *L) {
    take_arguments(L, 1);
    const LuaBuffer *buffer = cull_read_self(L, &CULL_BUFFER);
    size_t size = buffer->size;
    char *copy = lua_newuserdatauv(L, size, 0);
    const unsigned char *bytes = cull_buffer_bytes(L, buffer);
    size = size < buffer->size ? size : buffer->size;
    lua_pushlstring(L, memcpy(copy, bytes, size), size);
    return 1;
}

static int describe(lua_State *L) {
    const LuaBuffer *buffer = cull_read_self(L, &CULL_BUFFER);
    lua_pushfstring(L, "Buffer(%d bytes%s)", (int)buffer->size,
                    buffer->is_wrapped ? ", wrapped" : "");
    return 1;
}

static void release(void *object) {
    LuaBuffer *buffer = object;
    if (!buffer->is_wrapped) {
        cull_free(&buffer->owner.memory, buffer->bytes, buffer->capacity);
    }
    buffer->bytes = NULL;
}

const Type CULL_BUFFER = {.name = "Buffer", .size = sizeof(LuaBuffer), .release = release};
const Api CULL_BUFFER_API = {&CULL_BUFFER, .describe = describe,
                             .constructors = (const luaL_Reg[]){{"new", buffer_new},
                                                                {"from_string", buffer_from_string},
                                                                {"wrap", buffer_wrap},
                                                                {NULL, NULL}},
                             .methods = (const luaL_Reg[]){{"size", buffer_size},
                                                           {"pointer", buffer_pointer},
                                                           {"string", buffer_string},
                                                           {NULL, NULL}}};
