// Levels of detail: the thresholds at which an object changes level, and the distances between
// which it is kept.
#pragma once

#include "core/base/array.h"

#include <float.h>
#include <math.h>

enum { MAX_THRESHOLDS = 15, MAX_LEVELS = MAX_THRESHOLDS + 1, RECENT_LODS = 64 };

typedef struct {
    double min_distance, max_distance;
    bool by_size; // the thresholds are screen sizes, and descend
    int threshold_count;
    double thresholds[MAX_THRESHOLDS];
} Lod;

#define LOD_NONE ((Lod){.max_distance = INFINITY})

static inline bool lod_is_none(const Lod *lod) {
    return lod->threshold_count == 0 && lod->min_distance == 0 && isinf(lod->max_distance);
}

// A Lod as the kernel reads it. A level starts above its threshold, and the last one is infinite.
// Sizes are inverted, so that they ascend as distances do.
enum {
    LOD_MIN_DISTANCE,
    LOD_MAX_DISTANCE,
    LOD_BY_SIZE,
    LOD_THRESHOLDS,
    LOD_FLOATS = LOD_THRESHOLDS + MAX_LEVELS
};

typedef struct {
    Lod lod;
    uint32_t users, next_free, packed_id;
} SharedLod;

// Thousands of objects have the same few Lods, and sharing them keeps those in the cache.
// Id 0 is LOD_NONE.
typedef struct {
    ARRAY(SharedLod) shared;
    ARRAY(float) rows; // LOD_FLOATS for each
    uint32_t first_free, user_count, size_user_count;
    uint32_t recent[RECENT_LODS]; // by hash; a miss only costs a second copy
} LodTable;

// Makes sure that the next acquisition succeeds.
bool cull_lod_table_reserve(LodTable *table, Memory *memory);

uint32_t cull_lod_table_acquire(LodTable *table, const Lod *lod);
void cull_lod_table_release(LodTable *table, uint32_t id);
void cull_lod_table_free(LodTable *table, Memory *memory);

// Closing the gaps between ids is in two steps. Between them, each user must take its packed id.
void cull_lod_table_plan_packing(LodTable *table);
void cull_lod_table_pack(LodTable *table, Memory *memory);

static inline uint32_t lod_table_packed_id(const LodTable *table, uint32_t id) {
    return id ? table->shared.at[id].packed_id : 0;
}

// What the kernel judges by.
typedef struct {
    const float *rows;
    bool has_sizes;                  // some of them go by size
    bool has_squares;                // in the columns' `measures`
    float height_base, height_slope; // of the picture, at a distance
    float max_distance, min_screen_size;
    float lod_scale, distance_scale;
    float held_share;       // of a threshold, down to which its level is held
    float limit_hysteresis; // the share of a limit by which an object of the result may pass it
} LodSettings;

enum { LOD_COLUMN_ROWS = 64 };

// Some objects on their way through the kernel. It reads whole vectors, so the rows past `count`
// must be valid too.
typedef struct {
    double measures[LOD_COLUMN_ROWS]; // their distances, or the squares of those
    float diameters[LOD_COLUMN_ROWS];
    uint32_t previous_levels[LOD_COLUMN_ROWS]; // 0 for an object that was not in the result
    uint32_t rows[LOD_COLUMN_ROWS];            // where its Lod starts in the table's rows
    size_t count;
    bool share_a_row; // as a forest does, or any objects with no Lod of their own

    float distances[LOD_COLUMN_ROWS], screen_sizes[LOD_COLUMN_ROWS];
    uint32_t levels[LOD_COLUMN_ROWS];

    // A bit for each object.
    uint64_t too_near, too_far, too_small;
    uint64_t borderline; // a distance limit may pass through its bounds
} LodColumns;
