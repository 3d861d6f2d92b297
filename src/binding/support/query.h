// The options that culls, queries and views take.
#pragma once

#include "binding/support/options.h"
#include "core/pipeline/pipeline.h"

// The calls that take them.
enum {
    SCENE_CULL = 1 << 0,
    SCENE_OVERLAP = 1 << 1,
    SCENE_PROXIMITY = 1 << 2, // rays and `nearest`
    SCENE_SIGHT = 1 << 3,
    VIEW_CULL = 1 << 4,
    BATCH_CULL = 1 << 5,
    BATCH_RAY = 1 << 6,
    CELLS_CULL = 1 << 7,
    FROM_LIGHT = 1 << 8, // a renderer's `occlusion`, which has its own default
};

// Where a view holds those that are Lua values. Its own come after.
enum {
    VIEW_FILTER = 1,
    VIEW_GROUP,
    VIEW_POLICY,
    VIEW_ON_ENTER,
    VIEW_ON_LEAVE,
    VIEW_ON_LOD,
    VIEW_OPTIONS = VIEW_ON_LOD
};

typedef struct {
    Query query;
    int filter, group, policy, on_enter, on_leave, on_lod; // indices on the stack, or 0
    int eye;                                               // likewise, where it may be a View
    int format;
    bool wants_indices, shapes;
} QueryOptions;

const OptionSet *cull_query_options(void);
const OptionSet *cull_occlusion_options(void);

// For the `resolution` of a Query, and its `max_triangles` too.
extern const OptionType CULL_AS_OCCLUSION;

Query cull_default_query(void);

// For a single call, in which a `filter` or `group` of false is as none.
void cull_read_query(Argument table, unsigned call, QueryOptions *options);

void cull_check_budget(lua_State *L, const Query *query);

// Refuses an order that a query of a box or a sphere cannot have.
void cull_check_region_order(lua_State *L, const Query *query);

// Refuses a request whose rules need an order, an eye or a lens that it lacks.
void cull_check_request(lua_State *L, const Request *request);
