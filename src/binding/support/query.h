// The options that culls, queries, views and renderers have in common.
#pragma once

#include "binding/support/read.h"
#include "core/lod/lod.h"
#include "core/pipeline/request.h"

enum {
    KEY_LAYERS,
    KEY_FILTER,
    KEY_EXACT,
    KEY_SORT,
    KEY_EYE,
    KEY_MAX_DISTANCE,
    SCENE_QUERY_KEYS,
    KEY_MIN_SCREEN_SIZE = SCENE_QUERY_KEYS,
    KEY_LOD_SCALE,
    KEY_HYSTERESIS,
    KEY_ON_ENTER,
    KEY_ON_LEAVE,
    VIEW_QUERY_KEYS,
    KEY_FORMAT = VIEW_QUERY_KEYS,
    KEY_CONVENTION,
    KEY_RECEIVERS,
};

// The keys up to and including `last`.
#define OPTIONS_THROUGH(last) (OPTION((last) + 1) - 1)

extern const char *const CULL_QUERY_KEYS[];

// Overlays the options that were given. Returns the filter's index on the stack, or 0.
int cull_read_query(const Options *options, Query *query);

// The same for a table, or nil, with no other options.
int cull_read_query_table(Argument table, uint32_t allowed, Query *query);

// Refuses a cull whose rules need an eye or a lens that its camera lacks.
void cull_check_camera(lua_State *L, const Request *request);

// Overlays the options `lods` and `max_distance`.
void cull_read_lod(Argument lods, Argument max_distance, Lod *lod);
