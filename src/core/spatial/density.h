// How far a search for the nearest rows should reach. Only its speed depends on the answer.
#pragma once

#include "core/spatial/index.h"

// A radius that may hold `count` rows of those layers if the sphere's is negative, and otherwise a
// larger one than it has. It is infinite once it takes in the whole index.
double cull_index_next_radius(const Index *index, const Sphere *sphere, uint32_t layers,
                              uint32_t count);
