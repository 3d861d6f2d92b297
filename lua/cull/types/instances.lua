---@meta

---@class cull.InstancesOptions
---@field convention? cull.Convention Of the transforms.
---@field margin? number World units added round each instance. Default 0.
---@field transform? cull.Matrix Of the whole batch.
---@field extra? integer Float32 values stored with each instance. Default 0.
---@field capacity? integer Reserves room for so many instances. More may still be added.
---@field lods? number[]|false Ascending distances at which the next level starts.
---@field lod_sizes? number[]|false Descending screen sizes below which the next level starts, in place of `lods`.
---@field min_distance? number|false Nearer than this an instance is dropped.
---@field max_distance? number|false Beyond it an instance is dropped.

---@class cull.InstanceOptions
---@field geometry? integer Which of the batch's bounds it has. Default 1.
---@field data? number[] Its extra values.
---@field visible? boolean Default true.

---@class cull.InstanceState: cull.InstanceOptions
---@field transform cull.Matrix

---@class cull.CellsQuery
---@field eye? cull.Vector|cull.View|false Where distances are measured from. A View gives its limits and levels too.
---@field measure? cull.Measure|false Default that of a View, or else none.

---@class cull.InstancesQuery: cull.CellsQuery
---@field format? "index" A record is one uint32 from 0, in place of the matrix and extra values.
---@field sort? "near"|"far"|"size"|false
---@field max_count? integer|false Keeps only so many, in the order of `sort`.
---@field exact? boolean Refines with the exact test. Default false.
---@field filter? (fun(index: integer): any)|false Has the last word on what was kept.

---@class cull.InstancesRayQuery
---@field filter? (fun(index: integer): any)|false
---@field max_distance? number|false The length of the ray.
---@field max_count? integer|false Keeps only the nearest so many.
---@field shapes? boolean Tests each instance's own shape in place of its world box. Default false.

---Either `cell_size`, or `max_draws` with `camera`.
---@class cull.PartitionOptions
---@field cell_size? number
---@field max_draws? integer The most draws that a view shaped like `camera` may take.
---@field camera? cull.Frustum

---A run of records for one instanced draw call.
---@class cull.Draw
---@field geometry integer From 1.
---@field lod integer From 1.
---@field first integer The first record, from 0.
---@field count integer

---@class cull.InstancesConstructors
local constructors = {}

---@param bounds cull.Bounds|cull.Mesh|(cull.Bounds|cull.Mesh)[] In local space; one for each geometry.
---@param options? cull.InstancesOptions
---@return cull.Instances
function constructors.new(bounds, options) end

---Many copies of one or several meshes, culled one by one.
---@class cull.Instances: userdata
---@operator len: integer
local Instances = {}

---@param matrix cull.Matrix
---@param options? cull.InstanceOptions
---@return integer index From 1, and stable until it is removed.
function Instances:add(matrix, options) end

---Changes the options given and leaves the others.
---@param index integer
---@param options cull.InstanceOptions
---@return cull.Instances self
function Instances:set(index, options) end

---@param index integer
---@return cull.InstanceState
function Instances:get(index) end

---@param index integer
---@param matrix cull.Matrix
---@return cull.Instances self
function Instances:set_transform(index, matrix) end

---Sets many transforms, or on an error none.
---@param indices integer[]|cull.Buffer From 1 in an array; uint32 from 0 in a buffer.
---@param data number[]|cull.Buffer Exactly 16 numbers an instance, column-major; a buffer holds float32.
---@return cull.Instances self
function Instances:set_transforms(indices, data) end

---@param index integer
---@return cull.Instances self
function Instances:remove(index) end

---Moves the whole batch, and its item in a scene, in time proportional to its size.
---@param matrix cull.Matrix
---@return cull.Instances self
function Instances:set_batch_transform(matrix) end

---Gives back unused memory, as far as it can while every index stays.
---@return cull.Instances self
function Instances:shrink() end

---The world-space box round the instances that are not hidden.
---@param out? cull.Aabb
---@return cull.Aabb
function Instances:bounds(out) end

---Writes a record for each instance that the camera may see. The next cull overwrites `draws`.
---@param camera cull.Camera|cull.View
---@param buffer cull.Buffer
---@param options? cull.InstancesQuery
---@return integer count, cull.Draw[] draws
function Instances:cull(camera, buffer, options) end

---Why a cull with that camera, and no options, keeps or drops one instance.
---@param index integer
---@param camera cull.Camera|cull.View
---@return cull.Explanation
function Instances:explain(index, camera) end

---The instance whose world bounds the ray meets first.
---@param origin cull.Vector
---@param direction cull.Vector
---@param query? cull.InstancesRayQuery
---@return integer? index, number? distance
---@overload fun(self: cull.Instances, x: number, y: number, z: number, dx: number, dy: number, dz: number, query?: cull.InstancesRayQuery): integer?, number?
function Instances:raycast(origin, direction, query) end

---Every instance whose world bounds the ray meets, nearest first.
---@param origin cull.Vector
---@param direction cull.Vector
---@param out? integer[]
---@param query? cull.InstancesRayQuery
---@param out_distances? number[]
---@return integer[] indices, integer count, number[] distances
---@overload fun(self: cull.Instances, x: number, y: number, z: number, dx: number, dy: number, dz: number, out?: integer[], query?: cull.InstancesRayQuery, out_distances?: number[]): integer[], integer, number[]
function Instances:raycast_all(origin, direction, out, query, out_distances) end

---Sorts a static batch into cells, so that its records are uploaded once.
---@param options cull.PartitionOptions
---@return cull.Cells
function Instances:partition(options) end

---Frees the batch's memory now. Any later use is an error, but in a scene it counts as empty.
function Instances:close() end
