// A collection runs whenever C memory has grown by as much as was live before, in C and in Lua.
// It has to be a full one: an object that took long to fill is old, and steps of the generational
// collector would never reach it.
#include "binding/support/ledger.h"

enum { LEAST_GROWTH = 8 << 20 };

typedef struct {
    lua_Alloc allocator;
    void *context;
    size_t bytes;
    size_t fewest_bytes; // since the last such collection
} Ledger;

static const char REGISTRY_KEY = 0;

static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
    Ledger *ledger = context;
    void *result = ledger->allocator(ledger->context, block, old_size, new_size);
    if (result || new_size == 0) {
        ledger->bytes += new_size - old_size;
    }
    if (ledger->bytes < ledger->fewest_bytes) {
        ledger->fewest_bytes = ledger->bytes;
    }
    return result;
}

static Ledger *find_ledger(lua_State *L) {
    lua_pushlightuserdata(L, (void *)&REGISTRY_KEY);
    lua_rawget(L, LUA_REGISTRYINDEX);
    Ledger *ledger = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return ledger;
}

// It has no finalizer, so it outlives all those that free memory when the state closes.
void cull_ledger_open(lua_State *L) {
    if (!find_ledger(L)) {
        lua_pushlightuserdata(L, (void *)&REGISTRY_KEY);
        Ledger *ledger = lua_newuserdatauv(L, sizeof *ledger, 0);
        *ledger = (Ledger){0};
        ledger->allocator = lua_getallocf(L, &ledger->context);
        lua_rawset(L, LUA_REGISTRYINDEX);
    }
}

Memory cull_ledger_memory(lua_State *L) {
    return (Memory){allocate, find_ledger(L), 0};
}

void cull_ledger_settle(lua_State *L, const Memory *memory) {
    Ledger *ledger = memory->context;
    size_t growth = ledger->bytes - ledger->fewest_bytes;
    if (growth < ledger->fewest_bytes + LEAST_GROWTH || !is_collector_running(L)) {
        return;
    }
    if (growth - ledger->fewest_bytes >= (size_t)lua_gc(L, LUA_GCCOUNT, 0) * 1024) {
        lua_gc(L, LUA_GCCOLLECT, 0);
        ledger->fewest_bytes = ledger->bytes;
    }
}
