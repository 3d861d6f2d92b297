// What hides things in a collection, as any viewpoint draws it. The collection keeps the shapes and
// an index of their boxes, and answers for one occluder at a time.
#pragma once

#include "core/geometry/shape.h"
#include "core/mesh/mesh.h"
#include "core/spatial/index.h"

// An object's own occluder, or that of one of its members, such as an instance of its batch.
typedef struct {
    uint32_t slot;
    uint32_t member; // or NO_ID
} OccluderId;

// A mesh, or else a solid, which hides nothing from an eye inside it.
typedef struct {
    const Mesh *mesh;
    Shape local; // the solid, or the box round the mesh
    Mat4 transform;
} PlacedOccluder;

// Reaching an occluder's triangles takes three reads from memory, each of which needs the last.
typedef enum { FETCH_OBJECT, FETCH_MESH, FETCH_TRIANGLES } Fetch;

typedef struct {
    const Index *index; // by slot, with boxes that hold the occluders; NULL if there are none
    const void *owner;

    // False if it has none.
    bool (*find)(const void *owner, OccluderId id, PlacedOccluder *occluder);

    // The index of an object's members if it hides through them, or else NULL. May be NULL.
    const Index *(*members)(const void *owner, uint32_t slot);

    void (*prefetch)(const void *owner, uint32_t slot, Fetch fetch); // may be NULL
} OccluderSet;
