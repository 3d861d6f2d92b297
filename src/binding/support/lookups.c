// Runs a lookup and puts what it finds to the filter; and `raycast` and `raycast_all`.
#include "binding/support/list.h"
#include "binding/support/query.h"
#include "binding/support/source.h"
#include "binding/support/vector.h"

void cull_read_lookup(Argument table, unsigned taker, const SourceType *kind, LookupCall *call) {
    QueryOptions options;
    cull_read_source_options(table, taker, kind, &options);
    const Query *query = &options.query;
    Lookup *lookup = &call->lookup;
    Probe *probe = &lookup->probe;
    call->kind = kind;
    call->filter = options.filter;
    lookup->source = ((const LuaSource *)lua_touserdata(table.L, 1))->collection;
    lookup->filter = filter_of(query);
    lookup->max_count = query->max_count;
    lookup->sort = query->sort;
    if (probe->kind != PROBE_SIGHT) {
        probe->shapes = options.shapes;
        probe->max_distance = query->max_distance;
    }
    if (probe_is_region(probe)) {
        cull_check_region_order(table.L, query);
        Vec3 center = probe->kind == PROBE_BOX ? cull_aabb_center(&probe->box, vec3_splat(0))
                                               : probe->sphere.center;
        lookup->viewpoint =
            (Viewpoint){query->measure, .eye = query->has_eye ? query->eye : center};
    }
}

static int ask_filter(lua_State *L, Continuation *continuation) {
    enum { SOURCE = SAVED + 1 };
    LookupCall *call = (LookupCall *)&continuation->call;
    Shortlist *shortlist = &continuation->shortlist;
    lua_rawgeti(L, SAVED, 1);
    LuaSource *source = lua_touserdata(L, SOURCE);
    check_open(L, source);
    if (shortlist->asked > 0 && lua_toboolean(L, ANSWER)) {
        shortlist_keep(shortlist, &call->lookup);
    }
    source_bring_up_to_date(source);
    uint32_t slot = NO_ID;
    check_memory(L, cull_shortlist_next(shortlist, &call->lookup, &source->collector, &slot));
    if (slot == NO_ID) {
        source->context.hits.work = source->collector.hits.work;
        return 0;
    }
    lua_rawgeti(L, SAVED, call->filter);
    call->kind->push_item(L, SOURCE, slot);
    return 2;
}

int cull_run_lookup(lua_State *L, LookupCall *call, int (*finish)(lua_State *, Call *)) {
    LuaSource *source = lua_touserdata(L, 1);
    call->call = (Call){finish, sizeof *call};
    source_bring_up_to_date(source);
    if (call->filter) {
        Continuation *continuation = cull_continuation_take(L, &call->call);
        shortlist_begin(&continuation->shortlist, &call->lookup);
        return cull_continuation_start(L, continuation, ask_filter);
    }
    check_memory(L, cull_look_up(&call->lookup, true, &source->collector));
    source->context.hits.work = source->collector.hits.work; // for `stats`
    return finish(L, &call->call);
}

void cull_push_distances(lua_State *L, int table, const Collector *collector) {
    const Ranking *hits = &collector->ranking;
    Filler filler = filler_of(L, table);
    for (size_t i = 0; i < hits->count; i++) {
        lua_pushnumber(L, number_of_rank(hits->at[i].rank));
        fill(filler, i);
    }
    cull_end_list(L, table, hits->count);
    lua_pushvalue(L, table);
}

static int finish_first_hit(lua_State *L, Call *call) {
    const LuaSource *source = lua_touserdata(L, 1);
    const Ranking *hits = &source->collector.ranking;
    if (hits->count == 0) {
        lua_pushnil(L);
        return cull_continuation_return(L, 1);
    }
    ((const LookupCall *)call)->kind->push_item(L, 1, hits->at->id);
    lua_pushnumber(L, number_of_rank(hits->at->rank));
    return cull_continuation_return(L, 2);
}

static int finish_all_hits(lua_State *L, Call *call) {
    const LookupCall *cast = (const LookupCall *)call;
    const LuaSource *source = lua_touserdata(L, 1);
    const Ranking *hits = &source->collector.ranking;
    for (size_t i = 0; i < hits->count; i++) {
        cast->kind->push_item(L, 1, hits->at[i].id);
        set_raw_element(L, cast->out, i + 1);
    }
    cull_end_list(L, cast->out, hits->count);
    cull_push_list(L, cast->out, hits->count);
    cull_push_distances(L, cast->out_distances, &source->collector);
    return cull_continuation_return(L, 3);
}

static unsigned call_of(const SourceType *kind) {
    return kind->read_group ? SCENE_PROXIMITY : BATCH_RAY;
}

// Returns the index of the argument after the ray.
static int read_ray(lua_State *L, const SourceType *kind, Probe *probe) {
    cull_read_self(L, kind->type);
    Cursor cursor = {L, 2};
    probe->kind = PROBE_RAY;
    probe->ray = cull_next_ray(&cursor);
    return cursor.next;
}

int cull_raycast(lua_State *L, const SourceType *kind) {
    LookupCall cast;
    int query = read_ray(L, kind, &cast.lookup.probe);
    take_arguments(L, query);
    cull_read_lookup(argument(L, query, "query"), call_of(kind), kind, &cast);
    cast.lookup.max_count = cast.lookup.max_count > 0;
    return cull_run_lookup(L, &cast, finish_first_hit);
}

int cull_raycast_all(lua_State *L, const SourceType *kind) {
    LookupCall cast;
    cast.out = read_ray(L, kind, &cast.lookup.probe);
    cast.out_distances = cast.out + 2;
    take_arguments(L, cast.out_distances);
    cull_read_out(argument(L, cast.out, "out"));
    cull_read_out_distances(L, cast.out_distances, cast.out);
    cull_read_lookup(argument(L, cast.out + 1, "query"), call_of(kind), kind, &cast);
    return cull_run_lookup(L, &cast, finish_all_hits);
}
