// The steps after a search that need an object's true shape: refining and sorting lists of slots.
#pragma once

#include "core/scene/collection.h"

typedef enum { SORT_NEAR, SORT_FAR, SORT_KEY, SORT_NONE } Sort;

typedef struct {
    uint32_t layers;
    bool exact, has_eye;
    Sort sort;
    Vec3 eye;
    double max_distance;
} Query;

#define QUERY_DEFAULTS ((Query){.layers = UINT32_MAX, .sort = SORT_NONE, .max_distance = INFINITY})

static inline bool sorts_by_distance(Sort sort) {
    return sort == SORT_NEAR || sort == SORT_FAR;
}

// Begins a search for what any of the frustums holds.
void cull_search_camera(Search *search, const Frustums *camera, uint32_t layers);

// Of the frustums whose bit is set in `among`, those in which the exact test finds the object.
unsigned cull_exactly_in(const Collection *collection, uint32_t slot, const Frustums *frustums,
                         unsigned among);

void cull_keep_in_sphere(const Collection *collection, IdList *list, const Sphere *sphere);

// By the centres of the bounds: their distance from `from` or, given an axis, their depth along it.
bool cull_sort_by_distance(Collection *collection, IdList *list, Sort sort, Vec3 from,
                           const Vec3 *axis);

// Negative for a miss.
double cull_ray_distance(const Collection *collection, uint32_t slot, const Ray *ray);

// Keeps what the ray enters within `length`, nearest first.
bool cull_sort_along_ray(Collection *collection, IdList *list, const Ray *ray, double length);
