// Rays, overlaps and distances for an object's own shape. Here the margin adds every point within
// that distance of it. The transform may shear, mirror or flatten, and a box may be infinite.
#pragma once

#include "core/geometry/shape.h"

// The distance at which the ray enters it: 0 from inside, negative for a miss.
double cull_shape_raycast(const PlacedShape *shape, const Ray *ray);

// 0 inside, and infinite for an empty box.
double cull_shape_distance(const PlacedShape *shape, Vec3 point);

// Touching counts.
bool cull_shape_meets_aabb(const PlacedShape *shape, const Aabb *box);
bool cull_shape_meets_sphere(const PlacedShape *shape, const Sphere *sphere);
