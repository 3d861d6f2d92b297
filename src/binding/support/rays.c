// `raycast` and `raycast_all`.
#include "binding/support/list.h"
#include "binding/support/query.h"
#include "binding/support/source.h"
#include "binding/support/vector.h"

typedef struct {
    QueryCall query;
    int out, out_distances; // 0 when only the nearest hit is wanted
} Cast;

static void push_hit(lua_State *L, const Cast *cast, const Ranked *hit) {
    cast->query.kind->push_item(L, 1, hit->id);
    lua_pushnumber(L, number_of_rank(hit->rank));
}

static int finish_nearest(lua_State *L, Call *call) {
    const LuaSource *source = lua_touserdata(L, 1);
    const Ranking *hits = &source->context.ranking;
    hits->count ? push_hit(L, (const Cast *)call, hits->at) : lua_pushnil(L);
    return cull_continuation_return(L, &source->owner, hits->count ? 2 : 1);
}

static int finish_all(lua_State *L, Call *call) {
    const Cast *cast = (const Cast *)call;
    const LuaSource *source = lua_touserdata(L, 1);
    const Ranking *hits = &source->context.ranking;
    for (size_t i = 0; i < hits->count; i++) {
        push_hit(L, cast, &hits->at[i]);
        set_raw_element(L, cast->out_distances, i + 1);
        set_raw_element(L, cast->out, i + 1);
    }
    cull_end_list(L, cast->out, hits->count);
    cull_end_list(L, cast->out_distances, hits->count);
    cull_push_list(L, cast->out, hits->count);
    lua_pushvalue(L, cast->out_distances);
    return cull_continuation_return(L, &source->owner, 3);
}

static unsigned call_of(const SourceType *kind) {
    return kind->read_group ? SCENE_PROXIMITY : BATCH_RAY;
}

static int cast_ray(lua_State *L, Cast *cast, const Ray *ray, int options) {
    Query query = cull_read_source_query(argument(L, options, "query"), call_of(cast->query.kind),
                                         &cast->query);
    const LuaSource *source = lua_touserdata(L, 1);
    query.max_count = cast->out || query.max_count == 0 ? query.max_count : 1;
    cull_request_ray(&cast->query.request, source->collection, &query, ray);
    return cull_run_query(L, &cast->query);
}

static Ray begin_cast(Cursor *cursor, Cast *cast, const SourceType *kind,
                      int (*finish)(lua_State *, Call *)) {
    cull_read_self(cursor->L, kind->type);
    begin_query(&cast->query, kind, finish, sizeof *cast);
    cast->out = cast->out_distances = 0;
    Ray ray = cull_next_ray(cursor);
    lua_settop(cursor->L, cursor->next + 2);
    return ray;
}

int cull_raycast(lua_State *L, const SourceType *kind) {
    Cursor cursor = {L, 2};
    Cast cast;
    Ray ray = begin_cast(&cursor, &cast, kind, finish_nearest);
    return cast_ray(L, &cast, &ray, cursor.next);
}

int cull_raycast_all(lua_State *L, const SourceType *kind) {
    Cursor cursor = {L, 2};
    Cast cast;
    Ray ray = begin_cast(&cursor, &cast, kind, finish_all);
    cast.out = cursor.next;
    cast.out_distances = cursor.next + 2;
    cull_refuse_own_options_in(argument(L, cast.out, "out"), cull_query_options(), call_of(kind));
    cull_read_out(argument(L, cast.out, "out"));
    cull_read_out_distances(L, cast.out_distances, cast.out);
    return cast_ray(L, &cast, &ray, cursor.next + 1);
}
