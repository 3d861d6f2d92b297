// How wide a thing each triangle of a mesh is a piece of. A triangle's own size does not say
// whether it is worth drawing as an occluder: a table's top may be a fan of slivers, and a wire is
// made of the same. So it takes the greatest of three widths, each an area over a diagonal:
//
// - that of its patch: the triangles that meet it with hardly a bend, as in that table's top;
// - a share of that of its shell: those that meet it at all, as in a hill of cubes;
// - a share of that of a clump: a node of the tree that is packed solid, as in a wall of logs.
#pragma once

#include "core/mesh/mesh.h"

// Both raise the width of each triangle. The first does shells too, and is false when out of
// memory.
bool cull_widen_by_patches(Mesh *mesh, float *widths);
void cull_widen_by_clumps(const Mesh *mesh, float *widths);
