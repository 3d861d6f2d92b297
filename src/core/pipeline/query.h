// The options that a user gives to a cull or a view, where the reference calls them `query`. Rays
// and overlaps take a Lookup instead, in core/query.
#pragma once

#include "core/query/filter.h"
#include "core/query/order.h"

typedef struct {
    uint32_t layers;
    uint32_t group; // if `has_group`: its slot, or NO_ID for one that is gone
    bool has_group, has_eye, exact, marks_visible;
    Sort sort;
    uint32_t max_count;
    Measure measure;
    Vec3 eye;

    double max_distance, min_screen_size, lod_scale, hysteresis, distance_scale, limit_hysteresis,
        fade;

    int resolution; // of the depth buffer, or 0 without occlusion
    uint32_t max_triangles;
} Query;

#define QUERY_DEFAULTS                                                                             \
    ((Query){.layers = UINT32_MAX,                                                                 \
             .marks_visible = true,                                                                \
             .sort = SORT_NONE,                                                                    \
             .measure = MEASURE_NONE,                                                              \
             .max_count = NO_LIMIT,                                                                \
             .max_distance = INFINITY,                                                             \
             .lod_scale = 1,                                                                       \
             .distance_scale = 1})

static inline Filter filter_of(const Query *query) {
    return (Filter){query->layers, query->has_group, query->group};
}
