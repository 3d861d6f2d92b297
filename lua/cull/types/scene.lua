---@meta

---@class cull.SceneOptions
---@field index? "octree"|"flat" Both give the same sets. Default "octree".
---@field convention? cull.Convention Of the items' transforms.
---@field capacity? integer Reserves room for so many items and groups. More may still be added.

---Overrides the geometric test: true keeps, false drops, nil leaves it to the test.
---@alias cull.IsVisible fun(item: cull.Item, frustum: cull.Frustum, kind: "camera"|"shadow", light: cull.Light?): boolean?

---@class cull.MemberOptions
---@field transform? cull.Matrix From its own space to its group's, or to the world.
---@field visible? boolean Default true.
---@field group? cull.Item The group that it is in; false for none.

---@class cull.GroupOptions: cull.MemberOptions
---@field proxy? cull.Item An item outside the group that a View draws in its place; false for none.
---@field proxy_distance? number|false From how far the proxy stands in.

---@class cull.OccluderOptions: cull.MemberOptions
---@field layers? integer A 32-bit mask. Default 1.

---@class cull.ItemOptions: cull.OccluderOptions
---@field margin? number World units added all round. Default 0.
---@field cull? boolean False keeps the item wherever it is. Default true.
---@field is_visible? cull.IsVisible|false
---@field occludable? boolean False exempts it from occlusion alone. Default true.
---@field cast_shadows? boolean Default true.
---@field cascade_mask? integer The cascades that it casts into, the first as bit 0. Default all.
---@field sort_key? integer For `sort = "key"`. Default 0.
---@field lods? number[]|false Ascending distances at which the next level starts, in a View.
---@field lod_sizes? number[]|false Descending screen sizes below which the next level starts, in place of `lods`.
---@field min_distance? number|false Nearer than this a View drops the item.
---@field max_distance? number|false Beyond it a View drops the item.
---@field occluder? boolean|cull.Mesh|cull.Bounds|(cull.Mesh|cull.Bounds|false)[] What of it hides things: its own bounds, or a shape within what is drawn. A batch also takes one for each geometry.

---@class cull.AnyItemOptions: cull.ItemOptions, cull.GroupOptions

---@class cull.FilterQuery
---@field layers? integer Keeps the items that share a bit with it. Default all.
---@field group? cull.Item Keeps only what is in this group, at any depth; false for all.
---@field filter? (fun(item: cull.Item): any)|false Has the last word on what was kept.

---@class cull.SortedQuery: cull.FilterQuery
---@field sort? cull.Sort|false
---@field max_count? integer|false Keeps only so many, in the order of `sort`.
---@field eye? cull.Vector|false Where distances are measured from.
---@field measure? cull.Measure|false With none, limits go by the nearest point, and all else by the centre.

---@class cull.Query: cull.SortedQuery
---@field exact? boolean Refines a cull with the exact test. Default false.
---@field mark_visible? boolean False keeps a cull out of `visible_this_frame`. Default true.

---@class cull.RegionQuery: cull.SortedQuery
---@field shapes? boolean Tests each item's own shape in place of its world box. Default false.

---@class cull.RayQuery: cull.FilterQuery
---@field shapes? boolean Tests each item's own shape in place of its world box. Default false.
---@field max_count? integer|false Keeps only the nearest so many.
---@field max_distance? number|false The length of the ray, or how far `nearest` looks.

---@class cull.Stats
---@field items integer
---@field nodes integer
---@field bytes integer Its C memory, with the meshes and batches that it holds.
---@field nodes_visited integer By the latest query.
---@field boxes_tested integer By the latest query.

---@class cull.SceneConstructors
local constructors = {}

---@param options? cull.SceneOptions
---@return cull.Scene
function constructors.new(options) end

---Items with bounds, in a spatial index. Every query sees every change made before it.
---@class cull.Scene: userdata
---@operator len: integer
local Scene = {}

---@param item cull.Item
---@param bounds cull.Bounds|cull.Mesh|cull.Instances In local space. Bounds are copied; instances are followed.
---@param options? cull.ItemOptions
---@return cull.Scene self
function Scene:add(item, bounds, options) end

---Adds an item with no bounds, which hides, shows or moves all that is in it.
---@param item cull.Item
---@param options? cull.GroupOptions
---@return cull.Scene self
function Scene:add_group(item, options) end

---Adds an item that hides others and is never in a result.
---@param item cull.Item
---@param shape cull.Mesh|cull.Bounds In local space. A box or a sphere is solid.
---@param options? cull.OccluderOptions
---@return cull.Scene self
function Scene:add_occluder(item, shape, options) end

---Changes the options given and leaves the others.
---@param item cull.Item
---@param options cull.AnyItemOptions
---@return cull.Scene self
function Scene:set(item, options) end

---@param item cull.Item
---@return cull.AnyItemOptions
function Scene:get(item) end

---@param item cull.Item
---@param bounds cull.Bounds|cull.Mesh|cull.Instances
---@return cull.Scene self
function Scene:set_bounds(item, bounds) end

---@param item cull.Item
---@param matrix cull.Matrix
---@return cull.Scene self
function Scene:set_transform(item, matrix) end

---Replaces the translation of the item's transform.
---@param item cull.Item
---@param position cull.Vector
---@return cull.Scene self
---@overload fun(self: cull.Scene, item: cull.Item, x: number, y: number, z: number): cull.Scene
function Scene:set_position(item, position) end

---Moves many items, or on an error none.
---@param items cull.Item[]|cull.Buffer A buffer holds uint32.
---@param data number[]|cull.Buffer Exactly 3 numbers an item; a buffer holds float32.
---@return cull.Scene self
function Scene:set_positions(items, data) end

---Sets many transforms, or on an error none.
---@param items cull.Item[]|cull.Buffer A buffer holds uint32.
---@param data number[]|cull.Buffer Exactly 16 numbers an item, column-major; a buffer holds float32.
---@return cull.Scene self
function Scene:set_transforms(items, data) end

---Removing a group detaches its members.
---@param item cull.Item
---@return cull.Scene self
function Scene:remove(item) end

---Removes a group, its proxy, and all that is in it at any depth.
---@param group cull.Item
---@return cull.Scene self
function Scene:remove_group(group) end

---The items and groups that are directly in a group.
---@param group cull.Item
---@param out? cull.Item[]
---@return cull.Item[] items, integer count
function Scene:members(group, out) end

---@param item cull.Item
---@return boolean
function Scene:has(item) end

---Removes every item.
---@return cull.Scene self
function Scene:clear() end

---Every item, groups included.
---@param out? cull.Item[]
---@return cull.Item[] items, integer count
function Scene:items(out) end

---The box that queries test, margin included. A group's is empty.
---@param item cull.Item
---@param out? cull.Aabb
---@return cull.Aabb
function Scene:world_bounds(item, out) end

---@return cull.Stats
function Scene:stats() end

---The items that the camera may see.
---@param camera cull.Camera
---@param out? cull.Item[]
---@param query? cull.Query
---@return cull.Item[] items, integer count
---@overload fun(self: cull.Scene, camera: cull.Camera, out: cull.Buffer, query?: cull.Query): cull.Buffer, integer
function Scene:cull(camera, out, query) end

---The items whose world bounds overlap a box.
---@param box cull.Aabb
---@param out? cull.Item[]
---@param query? cull.RegionQuery
---@return cull.Item[] items, integer count
---@overload fun(self: cull.Scene, box: cull.Aabb, out: cull.Buffer, query?: cull.RegionQuery): cull.Buffer, integer
function Scene:query_aabb(box, out, query) end

---The items whose world bounds overlap a sphere.
---@param sphere cull.Sphere
---@param out? cull.Item[]
---@param query? cull.RegionQuery
---@return cull.Item[] items, integer count
---@overload fun(self: cull.Scene, sphere: cull.Sphere, out: cull.Buffer, query?: cull.RegionQuery): cull.Buffer, integer
function Scene:query_sphere(sphere, out, query) end

---The item whose world bounds the ray meets first.
---@param origin cull.Vector
---@param direction cull.Vector
---@param query? cull.RayQuery
---@return cull.Item? item, number? distance
---@overload fun(self: cull.Scene, x: number, y: number, z: number, dx: number, dy: number, dz: number, query?: cull.RayQuery): cull.Item?, number?
function Scene:raycast(origin, direction, query) end

---Every item whose world bounds the ray meets, nearest first.
---@param origin cull.Vector
---@param direction cull.Vector
---@param out? cull.Item[]
---@param query? cull.RayQuery
---@param out_distances? number[]
---@return cull.Item[] items, integer count, number[] distances
---@overload fun(self: cull.Scene, x: number, y: number, z: number, dx: number, dy: number, dz: number, out?: cull.Item[], query?: cull.RayQuery, out_distances?: number[]): cull.Item[], integer, number[]
function Scene:raycast_all(origin, direction, out, query, out_distances) end

---Up to `count` items, nearest first, by the distance from a point to their bounds.
---@param point cull.Vector
---@param count integer
---@param out? cull.Item[]
---@param query? cull.RayQuery
---@param out_distances? number[]
---@return cull.Item[] items, integer count, number[] distances
---@overload fun(self: cull.Scene, point: cull.Vector, count: integer, out: cull.Buffer, query?: cull.RayQuery, out_distances?: number[]): cull.Buffer, integer, number[]
---@overload fun(self: cull.Scene, x: number, y: number, z: number, count: integer, out?: cull.Item[], query?: cull.RayQuery, out_distances?: number[]): cull.Item[], integer, number[]
function Scene:nearest(point, count, out, query, out_distances) end

---Whether no occluder lies between two points; if one does, that item too.
---@param from cull.Vector
---@param to cull.Vector
---@param query? cull.FilterQuery
---@return boolean is_clear, cull.Item? occluder
---@overload fun(self: cull.Scene, x: number, y: number, z: number, to_x: number, to_y: number, to_z: number, query?: cull.FilterQuery): boolean, cull.Item?
function Scene:line_of_sight(from, to, query) end

---The matrix to draw it with: its own transform, under those of its groups.
---@param item cull.Item
---@param out? cull.Matrix
---@return cull.Matrix
function Scene:world_transform(item, out) end

---Starts a new frame for `visible_this_frame`.
---@return cull.Scene self
function Scene:begin_frame() end

---Whether any camera or shadow cull has returned the item since `begin_frame`.
---@param item cull.Item
---@return boolean
function Scene:visible_this_frame(item) end

---Moves every item, occluder and batch. Views keep their levels.
---@param offset cull.Vector
---@return cull.Scene self
---@overload fun(self: cull.Scene, x: number, y: number, z: number): cull.Scene
function Scene:translate(offset) end

---Gives back the memory that removals and `capacity` have left unused.
---@return cull.Scene self
function Scene:shrink() end

---Says that the item's shape changed inside the same bounds, so its shadow passes have changed.
---@param item cull.Item
---@return cull.Scene self
function Scene:touch(item) end

---Frees the scene's memory now. Any later use is an error.
function Scene:close() end
