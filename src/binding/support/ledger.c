// A collection is due once C memory has grown by as much as was live before, in C and in Lua. It is
// then run in the collector's own small steps, by the calls that go on making and adding things.
//
// In generational mode no step would reach an object that took long to fill, and so is old. There
// the collection has to be a full one, and it waits for a call that is slow anyway.
#include "binding/support/ledger.h"

enum {
    LEAST_GROWTH = 8 << 20,
    LARGE_BLOCK = 32 << 10,        // more than any leaf of the octree, which moves may allocate
    MOST_PAID_AT_ONCE = 512 << 10, // by one call, unless that lets garbage get out of hand
    CYCLES = 2, // one that is under way may have marked what has since been dropped
};

// The growth that pays for one step, which then visits about four times as much of the Lua heap.
enum { STEP_BYTES = LUA_VERSION_NUM == 504 ? 128 << 10 : LUA_VERSION_NUM > 504 ? 8 << 10 : 512 };

typedef struct {
    lua_Alloc allocator;
    void *context;
    size_t bytes;
    size_t fewest_bytes;  // since the last collection
    size_t paid_bytes;    // steps have been taken for the growth up to here
    bool has_large_block; // allocated since the ledger was last settled
    int cycles_left;      // of the collection that is under way

    bool has_canary, canary_died; // these three on Lua 5.1
    size_t litter_left;
} Ledger;

static const char REGISTRY_KEY = 0;

static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
    Ledger *ledger = context;
    void *result = ledger->allocator(ledger->context, block, old_size, new_size);
    if (result || new_size == 0) {
        ledger->bytes += new_size - old_size;
        ledger->has_large_block |= new_size >= LARGE_BLOCK;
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

// Whether memory has grown by `times` as much as makes a collection due.
static bool is_due(lua_State *L, const Ledger *ledger, size_t times) {
    size_t growth = (ledger->bytes - ledger->fewest_bytes) / times;
    return growth >= ledger->fewest_bytes + LEAST_GROWTH && ask_if_collector_runs(L) &&
           growth - ledger->fewest_bytes >= (size_t)lua_gc(L, LUA_GCCOUNT, 0) * 1024;
}

// The only way to learn the mode is to change it, and changing it back is a full collection.
static bool collect_if_generational(lua_State *L) {
#if LUA_VERSION_NUM >= 504
    if (lua_gc(L, LUA_GCINC, 0, 0, 0) == LUA_GCGEN) {
        lua_gc(L, LUA_GCGEN, 0, 0);
        return true;
    }
#endif
    (void)L;
    return false;
}

static void end_collection(Ledger *ledger) {
    ledger->cycles_left = 0;
    ledger->fewest_bytes = ledger->bytes;
}

static void begin_collection(lua_State *L, Ledger *ledger) {
    if (collect_if_generational(L)) {
        end_collection(ledger);
    } else if (ledger->cycles_left == 0) {
        ledger->cycles_left = CYCLES;
    }
}

#if LUA_VERSION_NUM == 501

static int note_death(lua_State *L) {
    (*(Ledger **)lua_touserdata(L, 1))->canary_died = true;
    return 0;
}

// Garbage that tells when a cycle has ended.
static void drop_canary(lua_State *L, Ledger *ledger) {
    *(Ledger **)lua_newuserdata(L, sizeof(Ledger *)) = ledger;
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, note_death);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
    int pause = lua_gc(L, LUA_GCSETPAUSE, 0);
    lua_gc(L, LUA_GCSETPAUSE, pause);
    ledger->has_canary = true;
    ledger->litter_left = (size_t)lua_gc(L, LUA_GCCOUNT, 0) * (size_t)pause / 100;
}

// On Lua 5.1 a step would restart a stopped collector, and nothing says whether it is stopped. So
// this makes garbage, which only a running one answers, and no more kilobytes than a cycle needs.
static bool take_step(lua_State *L, Ledger *ledger) {
    if (ask_if_collector_runs(L) >= 0) {
        return lua_gc(L, LUA_GCSTEP, 0) == 1;
    }
    if (ledger->canary_died) {
        ledger->has_canary = ledger->canary_died = false;
        return true;
    }
    if (!ledger->has_canary) {
        drop_canary(L, ledger);
    }
    for (int piece = 0; piece < 2 && ledger->litter_left > 0; piece++) {
        ledger->litter_left--;
        lua_newuserdata(L, 1024);
        lua_pop(L, 1);
    }
    return false;
}

#else

// Whether it ended a cycle.
static bool take_step(lua_State *L, Ledger *ledger) {
    (void)ledger;
#if LUA_VERSION_NUM >= 505
    return lua_gc(L, LUA_GCSTEP, (size_t)0) == 1; // through `...`, so the type must be exact
#else
    return lua_gc(L, LUA_GCSTEP, 0) == 1;
#endif
}

#endif

static void take_steps(lua_State *L, Ledger *ledger, size_t growth) {
    size_t paid = growth > MOST_PAID_AT_ONCE && !is_due(L, ledger, 2) ? MOST_PAID_AT_ONCE : growth;
    for (size_t steps = paid / STEP_BYTES; steps && ledger->cycles_left; steps--) {
        if (take_step(L, ledger) && --ledger->cycles_left <= 0) {
            end_collection(ledger);
        }
    }
}

static void pay_for_growth(lua_State *L, Ledger *ledger) {
    size_t growth = ledger->bytes > ledger->paid_bytes ? ledger->bytes - ledger->paid_bytes : 0;
    ledger->has_large_block = false;
    ledger->paid_bytes = ledger->bytes - growth % STEP_BYTES;
    if (ledger->cycles_left && growth >= STEP_BYTES && ask_if_collector_runs(L)) {
        take_steps(L, ledger, growth);
    }
}

// Objects that are too small for a large block, or that grow only in culls, could pile up too.
Memory cull_ledger_memory(lua_State *L) {
    Ledger *ledger = find_ledger(L);
    if (is_due(L, ledger, 2)) {
        begin_collection(L, ledger);
    }
    pay_for_growth(L, ledger);
    return (Memory){allocate, ledger, 0};
}

void cull_ledger_settle(lua_State *L, const Memory *memory) {
    Ledger *ledger = memory->context;
    if (ledger->has_large_block && is_due(L, ledger, 1)) {
        begin_collection(L, ledger);
    }
    pay_for_growth(L, ledger);
}
