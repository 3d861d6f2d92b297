---@meta

---Triangles, for drawing in parts, occluders and rays. It never changes, and any number of items can share it.
---@class cull.Mesh: userdata
---@operator len: integer
local Mesh = {}

---@class cull.MeshOptions
---@field stride? integer Bytes from one vertex of a `Buffer` to the next. Default 12.
---@field offset? integer Bytes before the first vertex of a `Buffer`. Default 0.
---@field index_size? 2|4 Bytes in each index of a `Buffer`. Default 4.
---@field side? "front"|"back"|"both" The side from which a triangle hides things. Default "front".

---@class cull.HeightsOptions
---@field columns integer Samples along X.
---@field spacing? number From one sample to the next. Default 1.
---@field step? integer The most cells that one face spans. Default 8.

---@class cull.VoxelsOptions
---@field size cull.Vector Voxels along X, Y and Z.

---@class cull.MeshConstructors
local constructors = {}

---Copies the triangles. Without `indices`, each three vertices make one.
---@param vertices cull.Vector[]|number[]|cull.Buffer
---@param indices? integer[]|cull.Buffer From 1 in an array, from 0 in a `Buffer`.
---@param options? cull.MeshOptions
---@return cull.Mesh
function constructors.new(vertices, indices, options) end

---A coarse occluder that is nowhere above the ground.
---@param heights number[]|cull.Buffer Along X first, then Z. A `Buffer` holds float32.
---@param options cull.HeightsOptions
---@return cull.Mesh
function constructors.from_heights(heights, options) end

---The outside of the solid voxels, with flat faces merged.
---@param voxels string|number[]|cull.Buffer Along X first, then Y, then Z. Any but 0 is solid.
---@param options cull.VoxelsOptions
---@return cull.Mesh
function constructors.from_voxels(voxels, options) end

---All of its triangles, part by part, as indices of the vertices that it was given.
---@param out? integer[] Counts from 1.
---@return integer[] indices, integer count
---@overload fun(self: cull.Mesh, out: cull.Buffer, index_size?: 2|4): cull.Buffer, integer
function Mesh:indices(out) end

---The box round its triangles.
---@param out? cull.Aabb
---@return cull.Aabb
function Mesh:bounds(out) end

---The nearest hit, on either side, or nil.
---@param origin cull.Vector
---@param direction cull.Vector
---@return number? distance, integer? triangle
---@overload fun(self: cull.Mesh, x: number, y: number, z: number, dx: number, dy: number, dz: number): number?, integer?
function Mesh:raycast(origin, direction) end

---Lets go of the triangles now. Items that use the mesh keep them.
function Mesh:close() end
