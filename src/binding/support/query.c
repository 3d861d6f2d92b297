#include "binding/support/query.h"

#include "binding/support/vector.h"

const char *const CULL_QUERY_KEYS[] = {
    "layers",       "filter",          "exact",      "sort",       "eye",
    "max_distance", "min_screen_size", "lod_scale",  "hysteresis", "on_enter",
    "on_leave",     "format",          "convention", "receivers",  NULL};

static Sort read_sort(Argument sort) {
    static const char *const names[] = {"near", "far", "key", NULL};
    return is_set(sort) ? (Sort)cull_read_choice(sort, names) : SORT_NONE;
}

int cull_read_query(const Options *options, Query *query) {
    READ_OPTION(options, KEY_LAYERS, cull_read_mask, query->layers);
    READ_OPTION(options, KEY_EXACT, cull_read_boolean, query->exact);
    READ_OPTION(options, KEY_SORT, read_sort, query->sort);
    READ_OPTION(options, KEY_MAX_DISTANCE, cull_read_limit, query->max_distance);
    READ_OPTION(options, KEY_EYE, is_set, query->has_eye);
    if (is_set(option(options, KEY_EYE))) {
        query->eye = cull_read_point(option(options, KEY_EYE));
    }
    Argument filter = option(options, KEY_FILTER);
    return cull_read_callback(filter) ? filter.index : 0;
}

int cull_read_query_table(Argument table, uint32_t allowed, Query *query) {
    *query = QUERY_DEFAULTS;
    if (!is_given(table)) {
        return 0;
    }
    Options options = cull_read_options(table, CULL_QUERY_KEYS, allowed);
    return cull_read_query(&options, query);
}

static bool needs_eye(const Request *request) {
    const Query *query = &request->query;
    return query->sort == SORT_NEAR || query->sort == SORT_FAR ||
           (request->has_limits && (isfinite(query->max_distance) || query->min_screen_size > 0 ||
                                    request->source->lod_table.user_count > 0));
}

void cull_check_camera(lua_State *L, const Request *request) {
    if (request->frustums.at[0]->is_camera) {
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
}

static void read_thresholds(Argument lods, Lod *lod) {
    lod->threshold_count =
        is_set(lods) ? (int)cull_read_array(lods, 0, MAX_THRESHOLDS, "distances") : 0;
    for (int i = 0; i < lod->threshold_count; i++) {
        double least = i > 0 ? nextafter(lod->thresholds[i - 1], INFINITY) : 0;
        lod->thresholds[i] = cull_read_number(push_element(lods, (uint32_t)i + 1), least, INFINITY,
                                              "ascending distances, from 0 up");
        lua_pop(lods.L, 1);
    }
}

void cull_read_lod(Argument lods, Argument max_distance, Lod *lod) {
    if (is_given(lods)) {
        read_thresholds(lods, lod);
    }
    if (is_given(max_distance)) {
        lod->max_distance = cull_read_limit(max_distance);
    }
}
