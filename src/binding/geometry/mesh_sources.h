// What meshes are made from. Each reader takes all the arguments of its constructor, and leaves
// what it has read in userdata on the stack.
#pragma once

#include "binding/support/options.h"
#include "core/mesh/heights.h"
#include "core/mesh/voxels.h"

const OptionSet *cull_mesh_options(void);

MeshSource cull_read_mesh_source(lua_State *L);
HeightField cull_read_height_field(lua_State *L);
Voxels cull_read_voxels(lua_State *L); // with their faces exposed

size_t cull_read_index_size(Argument size);
