---@meta

---@class cull.ShadowOptions
---@field convention? cull.Convention Of the passes' matrices.
---@field sort? cull.Sort|false
---@field exact? boolean Refines the lists with the exact test. Default false.
---@field filter? (fun(item: cull.Item, light: cull.Light): any)|false Has the last word on a caster.
---@field receivers? boolean Drops casters whose shadows the camera cannot see. Default false.

---One shadow map to draw. Read-only, and overwritten by the renderer's next cull of that light.
---@class cull.Pass
---@field casters cull.Item[]
---@field count integer
---@field frustum cull.Frustum A cascade's is open toward the light.
---@field view table
---@field projection table
---@field changed boolean False when the map drawn for the previous cull is still right.
---@field split_near? number Where a cascade starts, as a depth along the camera's axis.
---@field split_far? number Where a cascade ends.

---@class cull.ShadowRendererConstructors
local constructors = {}

---@param scene cull.Scene
---@param options? cull.ShadowOptions
---@return cull.ShadowRenderer
function constructors.new(scene, options) end

---Finds each light's shadow casters and matrices. Use one for each camera.
---@class cull.ShadowRenderer: userdata
local ShadowRenderer = {}

---Six passes for an omni light (+X, -X, +Y, -Y, +Z, -Z), one for a spot, one for each cascade.
---@param light cull.Light
---@param camera? cull.Frustum Needed for cascades and for `receivers`.
---@return cull.Pass[]
function ShadowRenderer:cull(light, camera) end

---The lights that can light what the camera sees, largest on screen first.
---@param lights cull.Light[]
---@param camera cull.Frustum
---@param out? cull.Light[]
---@return cull.Light[] lights, integer count
function ShadowRenderer:visible_lights(lights, camera, out) end

---Frees the renderer's memory now. Any later use is an error.
function ShadowRenderer:close() end
