// What a camera can see, as a few narrow frustums that each end at the occluders.
#pragma once

#include <stddef.h>

// How finely a picture is read for them.
enum {
    SIGHTLINE_COLUMNS = 32,
    SIGHTLINE_ROWS = 18,
    MAX_SIGHTLINES = SIGHTLINE_COLUMNS * SIGHTLINE_ROWS
};

// A rectangle of a camera's picture, from 0 to 1 rightward and upward, and the depth that hides
// whatever is beyond it there.
typedef struct {
    int frustum;
    float center[2], half_size[2];
    float farthest;
} Sightline;

// `depths` has the farthest for each cell, top row first. Returns how many it has written.
size_t cull_find_sightlines(const float depths[MAX_SIGHTLINES], int frustum, Sightline *lines);
