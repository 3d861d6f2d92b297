// A view's options, to and from a table.
#include "binding/support/list.h"
#include "binding/view/view.h"

enum { RESOLUTION, MAX_TRIANGLES_OPTION };

static const char *const OCCLUSION_KEYS[] = {"resolution", "max_triangles", NULL};

static const uint32_t ALLOWED = CULL_OPTIONS | OPTIONS_THROUGH(KEY_ON_LEAVE) |
                                OPTION(KEY_DISTANCE_SCALE) | OPTION(KEY_LIMIT_HYSTERESIS) |
                                OPTION(KEY_POLICY) | OPTION(KEY_ON_LOD) | OPTION(KEY_OCCLUSION);

// The options that the view holds as Lua values.
static const struct {
    int key, position;
} HELD[] = {{KEY_FILTER, VIEW_FILTER}, {KEY_ON_ENTER, VIEW_ON_ENTER}, {KEY_ON_LEAVE, VIEW_ON_LEAVE},
            {KEY_ON_LOD, VIEW_ON_LOD}, {KEY_POLICY, VIEW_POLICY},     {KEY_GROUP, VIEW_GROUP}};

enum { HELD_COUNT = sizeof HELD / sizeof *HELD };

static double read_hysteresis(Argument share) {
    return cull_read_number(share, 0, nextafter(1, 0),
                            "a share of the distance, from 0 to below 1");
}

static int read_resolution(Argument height) {
    return (int)cull_read_integer(height, MIN_RESOLUTION, MAX_RESOLUTION);
}

static uint32_t read_max_triangles(Argument count) {
    return (uint32_t)cull_read_integer(count, 0, INT32_MAX);
}

static void read_occlusion(Argument occlusion, Query *query) {
    lua_State *L = occlusion.L;
    query->resolution = is_set(occlusion) ? DEFAULT_RESOLUTION : 0;
    query->max_triangles = DEFAULT_MAX_TRIANGLES;
    if (lua_istable(L, occlusion.index)) {
        Options options = cull_read_options(occlusion, OCCLUSION_KEYS, ALL_OPTIONS);
        READ_OPTION(&options, RESOLUTION, read_resolution, query->resolution);
        READ_OPTION(&options, MAX_TRIANGLES_OPTION, read_max_triangles, query->max_triangles);
    } else if (!lua_isboolean(L, occlusion.index)) {
        cull_refuse(occlusion, "pass true, false or a table with resolution and max_triangles");
    }
}

static QueryValues read_view_query(const Options *options, Query *query) {
    QueryValues values = cull_read_query(options, query);
    READ_OPTION(options, KEY_MIN_SCREEN_SIZE, cull_read_margin, query->min_screen_size);
    READ_OPTION(options, KEY_LOD_SCALE, cull_read_margin, query->lod_scale);
    READ_OPTION(options, KEY_DISTANCE_SCALE, cull_read_margin, query->distance_scale);
    READ_OPTION(options, KEY_HYSTERESIS, read_hysteresis, query->hysteresis);
    READ_OPTION(options, KEY_LIMIT_HYSTERESIS, read_hysteresis, query->limit_hysteresis);
    if (is_given(option(options, KEY_OCCLUSION))) {
        read_occlusion(option(options, KEY_OCCLUSION), query);
    }
    for (int i = 0; i < HELD_COUNT; i++) {
        if (HELD[i].key != KEY_GROUP) {
            cull_read_callback(option(options, HELD[i].key));
        }
    }
    cull_check_budget(options->L, query);
    return values;
}

void cull_view_apply_options(lua_State *L, int view, int table) {
    LuaView *object = lua_touserdata(L, view);
    Query query = object->view.query;
    Options options = cull_read_options(argument(L, table, "options"), CULL_QUERY_KEYS, ALLOWED);
    QueryValues values = read_view_query(&options, &query);

    check_open(L, object);
    if (values.group) {
        cull_push_value(L, view, VIEW_SCENE);
        check_open(L, lua_touserdata(L, -1));
        cull_read_group(lua_gettop(L), option(&options, KEY_GROUP));
    }
    object->view.query = query;
    for (int i = 0; i < HELD_COUNT; i++) {
        Argument value = option(&options, HELD[i].key);
        if (is_given(value)) {
            lua_pushvalue(L, value.index);
            cull_set_value(L, view, HELD[i].position);
        }
    }
}

static void set_fields_with_defaults(lua_State *L, const Query *query) {
    const char *const *keys = CULL_QUERY_KEYS;
    cull_set_query_fields(L, query);
    cull_set_integer(L, keys[KEY_LAYERS], query->layers);
    cull_set_boolean(L, keys[KEY_MARK_VISIBLE], query->marks_visible);
    cull_set_number(L, keys[KEY_MIN_SCREEN_SIZE], query->min_screen_size);
    cull_set_number(L, keys[KEY_LOD_SCALE], query->lod_scale);
    cull_set_number(L, keys[KEY_DISTANCE_SCALE], query->distance_scale);
    cull_set_number(L, keys[KEY_HYSTERESIS], query->hysteresis);
    cull_set_number(L, keys[KEY_LIMIT_HYSTERESIS], query->limit_hysteresis);
}

static void set_fields_in_use(lua_State *L, const Query *query) {
    const char *const *keys = CULL_QUERY_KEYS;
    if (query->has_eye) {
        cull_set_numbers(L, keys[KEY_EYE], query->eye.at, 3);
    }
    if (query->measure != MEASURE_NONE) {
        cull_set_string(L, keys[KEY_MEASURE], CULL_MEASURE_NAMES[query->measure]);
    }
    if (isfinite(query->max_distance)) {
        cull_set_number(L, keys[KEY_MAX_DISTANCE], query->max_distance);
    }
    if (query->max_count != NO_LIMIT) {
        cull_set_integer(L, keys[KEY_MAX_COUNT], query->max_count);
    }
    if (query->resolution) {
        lua_createtable(L, 0, 2);
        cull_set_integer(L, OCCLUSION_KEYS[RESOLUTION], query->resolution);
        cull_set_integer(L, OCCLUSION_KEYS[MAX_TRIANGLES_OPTION], query->max_triangles);
        lua_setfield(L, -2, keys[KEY_OCCLUSION]);
    }
}

int cull_view_method_get(lua_State *L) {
    lua_settop(L, 1);
    lua_newtable(L);
    const Query query = ((const LuaView *)cull_read_self(L, &CULL_VIEW))->view.query;
    for (int i = 0; i < HELD_COUNT; i++) {
        cull_set_held_field(L, CULL_QUERY_KEYS[HELD[i].key], HELD[i].position);
    }
    set_fields_with_defaults(L, &query);
    set_fields_in_use(L, &query);
    return 1;
}
