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

void cull_find_eye(lua_State *L, Query *query, const Frustums *camera, const char *need) {
    if (query->has_eye) {
        return;
    }
    if (need && !camera->at[0]->is_camera) {
        cull_fail(L,
                  "%s needs an eye, and a frustum made from planes has none; pass the option eye",
                  need);
    }
    query->eye = camera->at[0]->eye;
}

static void read_steps(Argument lods, Ladder *ladder) {
    ladder->step_count = is_set(lods) ? (int)cull_read_array(lods, 0, MAX_STEPS, "distances") : 0;
    for (int i = 0; i < ladder->step_count; i++) {
        double least = i > 0 ? nextafter(ladder->steps[i - 1], INFINITY) : 0;
        ladder->steps[i] = cull_read_number(push_element(lods, (uint32_t)i + 1), least, INFINITY,
                                            "ascending distances, from 0 up");
        lua_pop(lods.L, 1);
    }
}

void cull_read_ladder(Argument lods, Argument max_distance, Ladder *ladder) {
    if (is_given(lods)) {
        read_steps(lods, ladder);
    }
    if (is_given(max_distance)) {
        ladder->max_distance = cull_read_limit(max_distance);
    }
}
