#include "binding/support/query.h"

#include "binding/support/list.h"
#include "binding/support/vector.h"

const char *const CULL_QUERY_KEYS[] = {"layers",
                                       "filter",
                                       "exact",
                                       "sort",
                                       "eye",
                                       "max_distance",
                                       "min_screen_size",
                                       "lod_scale",
                                       "hysteresis",
                                       "on_enter",
                                       "on_leave",
                                       "format",
                                       "convention",
                                       "receivers",
                                       "buffers",
                                       "measure",
                                       "max_count",
                                       "group",
                                       "mark_visible",
                                       "shapes",
                                       "distance_scale",
                                       "limit_hysteresis",
                                       "policy",
                                       "on_lod",
                                       "occlusion",
                                       NULL};
const char *const CULL_SORT_NAMES[] = {"near", "far", "key", "size", NULL};
const char *const CULL_MEASURE_NAMES[] = {"center", "bounds", "depth", NULL};

static Sort read_sort(Argument sort) {
    return is_set(sort) ? (Sort)cull_read_choice(sort, CULL_SORT_NAMES) : SORT_NONE;
}

static Measure read_measure(Argument measure) {
    return is_set(measure) ? (Measure)cull_read_choice(measure, CULL_MEASURE_NAMES) : MEASURE_NONE;
}

static uint32_t read_max_count(Argument count) {
    return is_set(count) ? (uint32_t)cull_read_integer(count, 0, INT32_MAX) : NO_LIMIT;
}

QueryValues cull_read_query(const Options *options, Query *query) {
    READ_OPTION(options, KEY_LAYERS, cull_read_mask, query->layers);
    READ_OPTION(options, KEY_EXACT, cull_read_boolean, query->exact);
    READ_OPTION(options, KEY_SHAPES, cull_read_boolean, query->shapes);
    READ_OPTION(options, KEY_SORT, read_sort, query->sort);
    READ_OPTION(options, KEY_MEASURE, read_measure, query->measure);
    READ_OPTION(options, KEY_MAX_COUNT, read_max_count, query->max_count);
    READ_OPTION(options, KEY_MAX_DISTANCE, cull_read_limit, query->max_distance);
    READ_OPTION(options, KEY_MARK_VISIBLE, cull_read_boolean, query->marks_visible);
    READ_OPTION(options, KEY_GROUP, is_set, query->has_group);
    READ_OPTION(options, KEY_EYE, is_set, query->has_eye);
    if (is_set(option(options, KEY_EYE))) {
        query->eye = cull_read_point(option(options, KEY_EYE));
    }
    Argument filter = option(options, KEY_FILTER);
    Argument group = option(options, KEY_GROUP);
    return (QueryValues){cull_read_callback(filter) ? filter.index : 0,
                         is_set(group) ? group.index : 0};
}

QueryValues cull_read_query_table(Argument table, uint32_t allowed, Query *query) {
    *query = QUERY_DEFAULTS;
    if (!is_given(table)) {
        return (QueryValues){0};
    }
    Options options = cull_read_options(table, CULL_QUERY_KEYS, allowed);
    return cull_read_query(&options, query);
}

void cull_set_query_fields(lua_State *L, const Query *query) {
    cull_set_boolean(L, CULL_QUERY_KEYS[KEY_EXACT], query->exact);
    if (query->sort != SORT_NONE) {
        cull_set_string(L, CULL_QUERY_KEYS[KEY_SORT], CULL_SORT_NAMES[query->sort]);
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

// The first of its rules that needs a lens, or NULL.
static const char *rule_with_lens(const Request *request) {
    if (request->query.sort == SORT_SIZE) {
        return "sort = \"size\"";
    }
    if (request->viewpoint.measure == MEASURE_DEPTH) {
        return "measure = \"depth\"";
    }
    return request->has_limits && request->source->lod_table.size_user_count ? "lod_sizes" : NULL;
}

static void check_without_lens(lua_State *L, const Request *request) {
    const char *rule = rule_with_lens(request);
    if (request->kind != REQUEST_CAMERA) {
        if (rule) {
            cull_fail(L, "%s needs a camera, and this query has none; leave it out", rule);
        }
        return;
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
