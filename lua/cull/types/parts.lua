---@meta

---@class cull.Scene
local Scene = {}

---A run of `mesh:indices()`.
---@class cull.Range
---@field first integer From 0.
---@field count integer

---@class cull.PartsOptions
---@field max_draws? integer|false Bridges the smallest gaps until there are at most so many ranges.
---@field indices? cull.Buffer|false Receives the indices in the ranges, as uint32 from 0.

---The ranges of an item's `Mesh` that may be seen. The scene's next `cull_mesh` overwrites them.
---@param item cull.Item
---@param camera cull.Camera|cull.View|cull.Pass
---@param options? cull.PartsOptions
---@return integer count, cull.Range[] draws
function Scene:cull_mesh(item, camera, options) end
