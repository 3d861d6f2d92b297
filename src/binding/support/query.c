#include "binding/support/query.h"

#define OCCLUSION_OPTIONS(ROW)                                                                     \
    ROW("resolution", resolution,                                                                  \
        call == FROM_LIGHT ? DEFAULT_LIGHT_RESOLUTION : DEFAULT_RESOLUTION, ANY_CALL,              \
        AS_INTEGER(MIN_RESOLUTION, MAX_RESOLUTION))                                                \
    ROW("max_triangles", max_triangles, DEFAULT_MAX_TRIANGLES, ANY_CALL, AS_INTEGER(0, INT32_MAX))

DEFINE_OPTIONS(cull_occlusion_options, Query, OCCLUSION_OPTIONS)

static Query *query_of(const Option *resolution, const void *fields) {
    return (Query *)((unsigned char *)field_of(resolution, fields) - offsetof(Query, resolution));
}

static void read_occlusion(Argument occlusion, const Option *option, void *fields) {
    cull_occlusion_options_defaults(query_of(option, fields),
                                    option->calls & FROM_LIGHT ? FROM_LIGHT : ANY_CALL);
    if (lua_istable(occlusion.L, occlusion.index)) {
        cull_overlay_options(occlusion, cull_occlusion_options(), ANY_CALL,
                             query_of(option, fields));
    } else if (!lua_isboolean(occlusion.L, occlusion.index)) {
        cull_refuse(occlusion, "pass true, false or a table with resolution and max_triangles");
    }
}

static bool push_occlusion(lua_State *L, const Option *option, const void *fields) {
    cull_push_options(L, cull_occlusion_options(), ANY_CALL, query_of(option, fields));
    return true;
}

const OptionType CULL_AS_OCCLUSION = {read_occlusion, push_occlusion, false};

static const char *const SORT_NAMES[] = {"near", "far", "key", "size", NULL};
static const char *const MEASURE_NAMES[] = {"center", "bounds", "depth", NULL};
static const char *const FORMAT_NAMES[] = {"index", NULL};

enum {
    CULLS = SCENE_CULL | VIEW_CULL | BATCH_CULL,
    SORTED = CULLS | SCENE_OVERLAP,
    RAYS = SCENE_PROXIMITY | BATCH_RAY,
    OF_ITEMS = SCENE_CULL | SCENE_OVERLAP | SCENE_PROXIMITY | SCENE_SIGHT | VIEW_CULL,
};

#define QUERY_OPTIONS(ROW)                                                                         \
    ROW("layers", query.layers, UINT32_MAX, OF_ITEMS | BATCH_RAY, AS_MASK)                         \
    ROW("filter", filter, 0, ANY_CALL & ~CELLS_CULL, AS_CALLBACK, HELD_AT(VIEW_FILTER))            \
    ROW("group", group, 0, OF_ITEMS, AS_VALUE, FLAG(query.has_group), HELD_AT(VIEW_GROUP))         \
    ROW("max_distance", query.max_distance, INFINITY, RAYS | VIEW_CULL, AS_NUMBER(LENGTH_RANGE),   \
        OR_NONE)                                                                                   \
    ROW("shapes", shapes, false, RAYS | SCENE_OVERLAP, AS_BOOLEAN)                                 \
    ROW("exact", query.exact, false, CULLS, AS_BOOLEAN)                                            \
    ROW("sort", query.sort, SORT_NONE, SORTED, AS_CHOICE(SORT_NAMES), OR_NONE)                     \
    ROW("max_count", query.max_count, NO_LIMIT, SORTED | RAYS, AS_INTEGER(0, INT32_MAX), OR_NONE)  \
    ROW("measure", query.measure, MEASURE_NONE, SORTED | CELLS_CULL, AS_CHOICE(MEASURE_NAMES),     \
        OR_NONE)                                                                                   \
    ROW("eye", query.eye, vec3_splat(0), SORTED & ~BATCH_CULL, AS_POINT, OR_NONE,                  \
        FLAG(query.has_eye))                                                                       \
    ROW("eye", eye, 0, BATCH_CULL | CELLS_CULL, AS_VALUE)                                          \
    ROW("format", format, 0, BATCH_CULL, AS_CHOICE(FORMAT_NAMES), OR_NONE, FLAG(wants_indices))    \
    ROW("mark_visible", query.marks_visible, true, SCENE_CULL | VIEW_CULL, AS_BOOLEAN)             \
    ROW("min_screen_size", query.min_screen_size, 0, VIEW_CULL, AS_NUMBER(MARGIN_RANGE))           \
    ROW("distance_scale", query.distance_scale, 1, VIEW_CULL, AS_NUMBER(MARGIN_RANGE))             \
    ROW("limit_hysteresis", query.limit_hysteresis, 0, VIEW_CULL, AS_NUMBER(SHARE_RANGE))          \
    ROW("lod_scale", query.lod_scale, 1, VIEW_CULL, AS_NUMBER(MARGIN_RANGE))                       \
    ROW("hysteresis", query.hysteresis, 0, VIEW_CULL, AS_NUMBER(SHARE_RANGE))                      \
    ROW("fade", query.fade, 0, VIEW_CULL, AS_NUMBER(SHARE_RANGE))                                  \
    ROW("occlusion", query.resolution, 0, VIEW_CULL, AS(CULL_AS_OCCLUSION), OR_NONE)               \
    ROW("policy", policy, 0, VIEW_CULL, AS_CALLBACK, HELD_AT(VIEW_POLICY))                         \
    ROW("on_enter", on_enter, 0, VIEW_CULL, AS_CALLBACK, HELD_AT(VIEW_ON_ENTER))                   \
    ROW("on_leave", on_leave, 0, VIEW_CULL, AS_CALLBACK, HELD_AT(VIEW_ON_LEAVE))                   \
    ROW("on_lod", on_lod, 0, VIEW_CULL, AS_CALLBACK, HELD_AT(VIEW_ON_LOD))

DEFINE_OPTIONS(cull_query_options, QueryOptions, QUERY_OPTIONS)

Query cull_default_query(void) {
    QueryOptions options = {0};
    cull_query_options_defaults(&options, ANY_CALL);
    return options.query;
}

void cull_read_query(Argument table, unsigned call, QueryOptions *options) {
    *options = (QueryOptions){0};
    cull_query_options_defaults(options, call);
    if (is_given(table)) {
        cull_overlay_options(table, cull_query_options(), call, options);
        options->filter = has_value(table.L, options->filter) ? options->filter : 0;
        options->group = options->query.has_group ? options->group : 0;
    }
}

void cull_check_budget(lua_State *L, const Query *query) {
    if (query->max_count != NO_LIMIT && query->sort == SORT_NONE) {
        cull_fail(L, "max_count needs an order in which to keep them; give sort too, such as "
                     "\"near\"");
    }
}

static bool needs_eye(const Request *request) {
    const Query *query = &request->query;
    const Scene *scene = as_scene(request->source);
    return query->sort == SORT_NEAR || query->sort == SORT_FAR ||
           (request->has_limits && (isfinite(query->max_distance) || query->min_screen_size > 0 ||
                                    request->source->lod_table.user_count > 0 ||
                                    request->has_policy || (scene && scene->proxy_count > 0)));
}

// The first option that needs a lens, or NULL.
static const char *option_with_lens(const Query *query, Measure measure) {
    if (query->sort == SORT_SIZE) {
        return "sort = \"size\"";
    }
    return measure == MEASURE_DEPTH ? "measure = \"depth\"" : NULL;
}

void cull_check_region_order(lua_State *L, const Query *query) {
    cull_check_budget(L, query);
    const char *option = option_with_lens(query, query->measure);
    if (option) {
        cull_fail(L, "%s needs a camera, and this query has none; leave it out", option);
    }
}

static void check_without_lens(lua_State *L, const Request *request) {
    const char *rule = option_with_lens(&request->query, request->viewpoint.measure);
    if (!rule && request->has_limits && request->source->lod_table.size_user_count) {
        rule = "lod_sizes";
    }
    if (!request->query.has_eye && needs_eye(request)) {
        cull_fail(L,
                  "%s needs an eye, and a frustum made from planes has none; pass the option eye",
                  request->has_limits ? "a distance, level or sort" : "sort");
    }
    if (request->query.min_screen_size > 0) {
        cull_fail(L, "min_screen_size needs the view's height, and a frustum made from planes has "
                     "none; set it to 0");
    }
    if (rule) {
        cull_fail(L,
                  "%s needs a lens, and a frustum made from planes has none; pass a perspective or "
                  "orthographic camera",
                  rule);
    }
}

void cull_check_request(lua_State *L, const Request *request) {
    cull_check_budget(L, &request->query);
    for (int i = 0; request->query.resolution && i < request->frustums.count; i++) {
        if (!request->frustums.at[i]->is_camera) {
            cull_fail(L, "occlusion needs a lens, and a frustum made from planes has none; pass a "
                         "perspective or orthographic camera");
        }
    }
    if (vec3_largest(request->viewpoint.axis) == 0) {
        check_without_lens(L, request);
    }
}
