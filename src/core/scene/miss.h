// By how much, and where, an object that a camera dropped missed it.
#pragma once

#include "core/scene/collection.h"

typedef struct {
    int plane;              // -1 if it passed every plane, and another test dropped it
    const char *plane_name; // NULL for that, and for bare planes
    double margin;
} Miss;

// Of several frustums, for the one that it came closest to.
Miss cull_measure_miss(const Collection *collection, uint32_t slot, const Frustums *camera);
