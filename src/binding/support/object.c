#include "binding/support/object.h"

#include "binding/support/ledger.h"
#include "core/base/assertion.h"

#include <string.h>

Simd cull_chosen_simd(lua_State *L) {
    lua_rawgeti(L, SHARED, SHARED_SIMD);
    Simd simd = (Simd)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return simd;
}

void cull_push_weak_table(lua_State *L, const char *mode) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

static void push_values(lua_State *L, int count) {
    lua_createtable(L, count, 0);
    for (int position = 1; position <= count; position++) {
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, position);
    }
}

void *cull_new_object(lua_State *L, const Type *type, int value_count) {
    ASSERT(type->size >= (type->release ? sizeof(Owner) : sizeof(Header)));
    Header *header = lua_newuserdatauv(L, type->size, type->release || type->has_user_value);
    memset(header, 0, type->size);
    header->type = type;
    if (type->release) {
        ((Owner *)header)->memory = cull_ledger_memory(L);
        push_values(L, value_count);
        lua_setuservalue(L, -2);
    }
    lua_pushlightuserdata(L, (void *)type);
    lua_rawget(L, SHARED);
    ASSERT(lua_istable(L, -1)); // module.c lists an Api of the type
    lua_setmetatable(L, -2);
    return header;
}

// By the address in its header, which is quicker than by its metatable and which no script can set.
// A light userdata has no length.
void *cull_to_object(lua_State *L, int index, const Type *type) {
    Header *header = lua_touserdata(L, index);
    return header && lua_rawlen(L, index) == type->size && header->type == type ? header : NULL;
}

void *cull_read_object(Argument argument, const Type *type) {
    void *object = cull_to_object(argument.L, argument.index, type);
    if (!object) {
        cull_refuse(argument, "pass %s %s", cull_article(type->name), type->name);
    }
    check_open(argument.L, object);
    return object;
}

static Header *self_open_or_not(lua_State *L, const Type *type) {
    Header *header = cull_to_object(L, 1, type);
    if (!header) {
        cull_refuse(argument(L, 1, "self"), "call it on %s %s, with a colon",
                    cull_article(type->name), type->name);
    }
    return header;
}

void *cull_read_self(lua_State *L, const Type *type) {
    Header *header = self_open_or_not(L, type);
    check_open(L, header);
    return header;
}

void *cull_push_out_object(lua_State *L, int index, const Type *type) {
    if (lua_isnoneornil(L, index)) {
        return cull_new_object(L, type, 0);
    }
    lua_pushvalue(L, index);
    return cull_read_object(argument(L, index, "out"), type);
}

void cull_fail_closed(lua_State *L, const Header *header) {
    cull_fail(L, "the %s is closed; make a new one, or close it later", header->type->name);
}

int cull_push_value(lua_State *L, int owner, int position) {
    lua_getuservalue(L, owner);
    int type = raw_element(L, -1, (size_t)position);
    lua_replace(L, -2);
    return type;
}

void cull_set_value(lua_State *L, int owner, int position) {
    ASSERT(!((const Header *)lua_touserdata(L, owner))->closed); // or this would write to SHARED
    lua_getuservalue(L, owner);
    lua_insert(L, -2);
    lua_rawseti(L, -2, position);
    lua_pop(L, 1);
}

int cull_close(lua_State *L, const Type *type) {
    Header *header = self_open_or_not(L, type);
    if (!header->closed) {
        header->closed = true;
        type->release(header);
        // Lets go of its Lua values. LuaJIT wants a table here, and a finalizer must not make one.
        lua_pushvalue(L, SHARED);
        lua_setuservalue(L, 1);
    }
    return 0;
}
