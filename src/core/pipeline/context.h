// The working memory of a run, and then its result. The caller owns it, and reuses it from one run
// to the next so that a steady frame allocates nothing.
#pragma once

#include "core/base/sort.h"
#include "core/occlusion/draw_queue.h"
#include "core/spatial/search.h"

typedef enum {
    REASON_VISIBLE,
    REASON_HIDDEN,
    REASON_LAYERS,
    REASON_FRUSTUM,
    REASON_CALLBACK,
    REASON_DISTANCE,
    REASON_SCREEN_SIZE,
    REASON_FILTER,
    REASON_NO_SHADOW,
    REASON_CASCADE_MASK,
    REASON_GROUP,
    REASON_PROXY,
    REASON_POLICY,
    REASON_OCCLUDED,
    REASON_RECEIVERS,
    REASON_BUDGET,
} Reason;

// What the limits stage found out about an object.
typedef struct {
    float distance, screen_size;
    uint8_t level;  // from 1
    bool is_forced; // `cull = false` or its `is_visible` has kept it
} Detail;

typedef ARRAY(Detail) Details;

// A run of records that one call can draw. Geometries count from 0, and levels from 1.
typedef struct {
    uint32_t geometry, level, first, count;
} Draw;

typedef ARRAY(Draw) Draws;

typedef struct {
    Memory *memory;
    Hits hits;                    // the lists of slots
    Details details[MAX_VOLUMES]; // beside each list, if `has_details`
    bool has_details;
    bool has_keys;          // the lists hold integer items in place of slots
    bool has_visible_boxes; // the walk has left out the boxes that occluders hide
    size_t over_budget;     // how many the budget cut
    Draws draws;

    uint64_t turn;   // counts the runs that may have drawn occluders, or replaced what was drawn
    Hits spare_hits; // for a stage's own search
    DrawQueue draw_queue;
    Ranking ranking;
    Details spare_details;
    IdList marks; // by slot; all zero between runs
} Context;

void cull_context_free(Context *context);

static inline bool context_reserve(Context *context, int list, size_t count) {
    return ARRAY_RESERVE(context->memory, &context->hits.lists[list], count) &&
           (!context->has_details ||
            ARRAY_RESERVE(context->memory, &context->details[list], count));
}

static inline bool same_ids(const IdList *a, const IdList *b) {
    return a->count == b->count &&
           (!a->count || memcmp(a->at, b->at, a->count * sizeof *a->at) == 0);
}

static inline const Detail *detail_in(const Context *context, int list, size_t place) {
    return context->has_details ? &context->details[list].at[place] : NULL;
}
