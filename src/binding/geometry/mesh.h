#pragma once

#include "binding/support/object.h"
#include "core/geometry/shape.h"
#include "core/mesh/mesh.h"

typedef struct {
    Owner owner;
    Mesh *mesh; // one reference, never NULL while it is open
} LuaMesh;

extern const Type CULL_MESH;

// An Aabb, a Sphere or a Mesh, which only Lua holds: run no Lua code before retaining it. `wanted`
// completes "pass ...".
Shape cull_read_bounds(Argument bounds, const char *wanted, Mesh **mesh);

// Turns the empty LuaMesh on top into an object for `mesh`: the user's own, if it is still open.
void cull_adopt_mesh(lua_State *L, Mesh *mesh);
