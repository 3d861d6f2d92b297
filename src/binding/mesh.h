#pragma once

#include "binding/support/object.h"
#include "core/mesh/mesh.h"

typedef struct {
    Owner owner;
    Mesh *mesh; // one reference, never NULL while it is open
} LuaMesh;

extern const Type CULL_MESH;
