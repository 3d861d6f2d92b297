// `raycast` and `raycast_all`.
#include "binding/support/list.h"
#include "binding/support/query.h"
#include "binding/support/subject.h"
#include "binding/support/vector.h"

typedef struct {
    Inquiry inquiry;
    Ray ray;
    double length;
    int out, out_distances;
} Cast;

// A filter may have moved what it was asked about, so the hits are then measured again.
static Collection *final_hits(lua_State *L, const Cast *cast) {
    Collection *collection = cast->inquiry.kind->collection(lua_touserdata(L, 1));
    if (cast->inquiry.filter) {
        check_memory(L, cull_sort_along_ray(collection, &collection->hits.lists[0], &cast->ray,
                                            cast->length));
    }
    return collection;
}

static int finish_nearest(lua_State *L, Call *call) {
    const Cast *cast = (const Cast *)call;
    const Collection *collection = final_hits(L, cast);
    const IdList *hits = &collection->hits.lists[0];
    if (hits->count == 0) {
        lua_pushnil(L);
        return cull_job_return(L, lua_touserdata(L, 1), 1);
    }
    cast->inquiry.kind->push_item(L, 1, hits->at[0]);
    lua_pushnumber(L, cull_ray_distance(collection, hits->at[0], &cast->ray));
    return cull_job_return(L, lua_touserdata(L, 1), 2);
}

static int finish_all(lua_State *L, Call *call) {
    const Cast *cast = (const Cast *)call;
    const Collection *collection = final_hits(L, cast);
    const IdList *hits = &collection->hits.lists[0];
    for (size_t i = 0; i < hits->count; i++) {
        cast->inquiry.kind->push_item(L, 1, hits->at[i]);
        set_raw_element(L, cast->out, i + 1);
        lua_pushnumber(L, cull_ray_distance(collection, hits->at[i], &cast->ray));
        set_raw_element(L, cast->out_distances, i + 1);
    }
    cull_end_list(L, cast->out, hits->count);
    cull_end_list(L, cast->out_distances, hits->count);
    cull_push_list(L, cast->out, hits->count);
    lua_pushvalue(L, cast->out_distances);
    return cull_job_return(L, lua_touserdata(L, 1), 3);
}

static int cast_ray(lua_State *L, Cast *cast, int query_index) {
    Query query;
    const Subject *kind = cast->inquiry.kind;
    cast->inquiry.filter = cull_read_query_table(argument(L, query_index, "query"),
                                                 OPTIONS_THROUGH(KEY_MAX_DISTANCE), &query);
    cast->length = query.max_distance;
    cull_job_reserve(L);

    Collection *collection = kind->collection(cull_read_self(L, kind->type));
    Selection selection;
    cull_search_add_ray(cull_selection_for_region(&selection, &query), &cast->ray, cast->length);
    check_memory(L, kind->select_region(collection, &selection) &&
                        cull_sort_along_ray(collection, &collection->hits.lists[0], &cast->ray,
                                            cast->length));
    return cull_inquire(L, &cast->inquiry, collection);
}

static Cast begin_cast(Cursor *cursor, const Subject *kind, int (*finish)(lua_State *, Call *)) {
    cull_read_self(cursor->L, kind->type);
    Cast cast = {{.call = {finish, sizeof(Cast)}, .kind = kind, .subject = 1, .list_count = 1},
                 .ray = cull_next_ray(cursor)};
    lua_settop(cursor->L, cursor->next + 2);
    return cast;
}

int cull_raycast(lua_State *L, const Subject *kind) {
    Cursor cursor = {L, 2};
    Cast cast = begin_cast(&cursor, kind, finish_nearest);
    cast.inquiry.wants_one = true;
    return cast_ray(L, &cast, cursor.next);
}

int cull_raycast_all(lua_State *L, const Subject *kind) {
    Cursor cursor = {L, 2};
    Cast cast = begin_cast(&cursor, kind, finish_all);
    cast.out = cursor.next;
    cast.out_distances = cursor.next + 2;
    cull_read_out(argument(L, cast.out, "out"));
    cull_read_out(argument(L, cast.out_distances, "out_distances"));
    if (lua_rawequal(L, cast.out, cast.out_distances)) {
        cull_fail(L, "out and out_distances are the same table; pass one for each");
    }
    return cast_ray(L, &cast, cursor.next + 1);
}
