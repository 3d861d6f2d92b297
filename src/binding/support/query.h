// The options that culls, queries, views and renderers have in common.
#pragma once

#include "binding/support/read.h"
#include "core/scene/ladder.h"
#include "core/scene/query.h"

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

// Unless the query has an eye, takes the camera's. `need` says what must have one, or is NULL.
void cull_find_eye(lua_State *L, Query *query, const Frustums *camera, const char *need);

// Overlays the options `lods` and `max_distance`.
void cull_read_ladder(Argument lods, Argument max_distance, Ladder *ladder);
