// What the binding does alike for scenes and batches of instances: culls, lookups and bulk moves.
#pragma once

#include "binding/support/continuation.h"
#include "binding/support/query.h"

// `source` is the userdata's absolute index. None of these runs Lua code.
typedef struct {
    const Type *type;
    void (*push_item)(lua_State *L, int source, uint32_t slot);
    bool (*push_is_visible)(lua_State *L, int source, uint32_t slot); // false if it has none

    uint32_t (*read_group)(int source, Argument group); // NULL if it has no groups

    // The slot of something that can move, named by a Lua value.
    uint32_t (*read_mover)(int source, Argument item);
    // The same, in place, for the values of a Buffer.
    void (*find_movers)(int source, Argument items, IdList *keys);
} SourceType;

// The start of an object that can be culled: its collection, and the working memory of its calls.
typedef struct {
    Owner owner;
    Collection *collection;
    Context context;
    Collector collector;
    Moves moves;
} LuaSource;

static inline void source_open(LuaSource *source, Collection *collection) {
    source->collection = collection;
    source->context.memory = source->collector.memory = &source->owner.memory;
}

static inline void source_free_working_memory(LuaSource *source) {
    cull_context_free(&source->context);
    cull_collector_free(&source->collector);
    moves_free(&source->moves, &source->owner.memory);
}

static inline void source_bring_up_to_date(LuaSource *source) {
    collection_update(source->collection);
}

// run.c

// A request on its way to a result. The numbers are indices on the stack, or 0 for none.
typedef struct {
    Call call;
    const SourceType *kind;
    int source, filter, policy, light, passes;
    int frustums; // the first of them
    Request request;
} CullCall;

// All but the request, for the object at index 1. `size` is that of the struct that it begins.
static inline void begin_cull(CullCall *query, const SourceType *kind,
                              int (*finish)(lua_State *, Call *), size_t size) {
    ASSERT(size <= MAX_CALL_BYTES);
    query->call = (Call){finish, size};
    query->kind = kind;
    query->source = 1;
    query->filter = query->policy = query->light = query->passes = query->frustums = 0;
}

// Reads the table of options for the object at index 1, and reserves a continuation if there can be
// callbacks. No Lua code may run between this and the run.
void cull_read_source_options(Argument table, unsigned call, const SourceType *kind,
                              QueryOptions *options);

static inline Query cull_read_source_query(Argument table, unsigned call, CullCall *query) {
    QueryOptions options;
    cull_read_source_options(table, call, query->kind, &options);
    query->filter = options.filter;
    return options.query;
}

// Runs the request and serves its callbacks, then finishes the call with the result in the source's
// context. If there can be callbacks, a continuation must have been reserved.
int cull_run_call(lua_State *L, CullCall *query);

// The part of a Step that takes the latest answer and pushes the next question of a CullCall. If
// there is none it returns 0, and its objects are open and its source up to date.
int cull_ask_next(lua_State *L, Continuation *continuation, LuaSource **source);

// lookups.c

// A lookup on its way to a result, in the object at index 1.
typedef struct {
    Call call;
    const SourceType *kind;
    int filter, out, out_distances; // indices on the stack, or 0
    void *buffer;                   // that `out` is, or NULL
    Lookup lookup;
} LookupCall;

// Fills in a call whose probe has its kind and shape. No Lua code may run between this and the run.
void cull_read_lookup(Argument table, unsigned taker, const SourceType *kind, LookupCall *call);

// Runs it and serves its filter, then calls `finish` with the result in the source's collector.
int cull_run_lookup(lua_State *L, LookupCall *call, int (*finish)(lua_State *, Call *));

// Fills the table with the collector's distances, and pushes it.
void cull_push_distances(lua_State *L, int table, const Collector *collector);

int cull_raycast(lua_State *L, const SourceType *kind);
int cull_raycast_all(lua_State *L, const SourceType *kind);

// bulk.c

// Checks the arguments of a bulk move, and leaves them in the `moves` of the object that it
// returns.
void *cull_read_moves(lua_State *L, const SourceType *kind, const char *items_name,
                      uint32_t numbers_each);
