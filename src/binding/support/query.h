// The options that culls, queries, views and renderers have in common.
#pragma once

#include "binding/support/read.h"
#include "core/pipeline/pipeline.h"

enum {
    KEY_LAYERS,
    KEY_FILTER,
    KEY_EXACT,
    KEY_SORT,
    KEY_EYE,
    KEY_MAX_DISTANCE,
    KEY_MIN_SCREEN_SIZE,
    KEY_LOD_SCALE,
    KEY_HYSTERESIS,
    KEY_ON_ENTER,
    KEY_ON_LEAVE,
    KEY_FORMAT,
    KEY_CONVENTION,
    KEY_RECEIVERS,
    KEY_BUFFERS,
    KEY_MEASURE,
    KEY_MAX_COUNT,
    KEY_GROUP,
    KEY_MARK_VISIBLE,
    KEY_SHAPES,
    KEY_DISTANCE_SCALE,
    KEY_LIMIT_HYSTERESIS,
    KEY_POLICY,
    KEY_ON_LOD,
    KEY_OCCLUSION,
    QUERY_KEY_COUNT
};

// The keys up to and including `last`.
#define OPTIONS_THROUGH(last) (OPTION((last) + 1) - 1)

enum {
    CULL_OPTIONS = OPTIONS_THROUGH(KEY_EYE) | OPTION(KEY_MEASURE) | OPTION(KEY_MAX_COUNT) |
                   OPTION(KEY_GROUP) | OPTION(KEY_MARK_VISIBLE),
    REGION_OPTIONS = CULL_OPTIONS | OPTION(KEY_SHAPES),
    PROXIMITY_OPTIONS = REGION_OPTIONS | OPTION(KEY_MAX_DISTANCE),
    // An `out` that holds one of these is an error. A call's set never grows, since programs may
    // keep fields of their own there.
    NOT_IN_OUT = OPTIONS_THROUGH(KEY_MAX_DISTANCE),
    NOT_IN_VIEW_OUT = OPTIONS_THROUGH(KEY_ON_LEAVE),
};

extern const char *const CULL_QUERY_KEYS[], *const CULL_SORT_NAMES[], *const CULL_MEASURE_NAMES[];

// The options that stay Lua values: their indices on the stack, or 0.
typedef struct {
    int filter, group;
} QueryValues;

// Overlays the options that were given.
QueryValues cull_read_query(const Options *options, Query *query);

// The same for a table, or nil, with no other options.
QueryValues cull_read_query_table(Argument table, uint32_t allowed, Query *query);

// Sets `sort` and `exact` in the table on top.
void cull_set_query_fields(lua_State *L, const Query *query);

void cull_check_budget(lua_State *L, const Query *query);

// Refuses a request whose rules need an order, an eye or a lens that it lacks.
void cull_check_request(lua_State *L, const Request *request);
