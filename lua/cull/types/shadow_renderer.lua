---@meta

---@class cull.ShadowOptions
---@field convention? cull.Convention Of the passes' matrices.
---@field sort? "near"|"far"|"key"|false
---@field exact? boolean Refines the lists with the exact test. Default false.
---@field filter? (fun(item: cull.Item, light: cull.Light): any)|false Has the last word on a caster.
---@field occlusion? boolean|cull.OcclusionOptions Drops casters that occluders hide from the light.
---@field receivers? boolean Drops casters whose shadows the camera cannot see. Default false.
---@field min_screen_size? number Drops casters that are a smaller share of the map's width. Default 0.
---@field buffers? boolean Makes a pass's `casters` and `lods` buffers of uint32. Default false.

---One shadow map to draw. Read-only, and overwritten by the renderer's next cull of that light.
---@class cull.Pass
---@field casters cull.Item[]|cull.Buffer
---@field lods? integer[]|cull.Buffer The casters' levels, if the camera was a View; from 0 in a buffer.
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

---Changes the options given and leaves the others.
---@param options cull.ShadowOptions
---@return cull.ShadowRenderer self
function ShadowRenderer:set(options) end

---@return cull.ShadowOptions
function ShadowRenderer:get() end

---Six passes for an omni light (+X, -X, +Y, -Y, +Z, -Z), one for a spot, one for each cascade.
---@param light cull.Light
---@param camera? cull.Frustum|cull.View Needed for cascades and for `receivers`.
---@return cull.Pass[]
function ShadowRenderer:cull(light, camera) end

---Judges one item by the rules of one pass of the light's latest cull.
---@param item cull.Item
---@param light cull.Light
---@param number integer Of the pass, from 1.
---@return cull.Explanation
function ShadowRenderer:explain(item, light, number) end

---The lights that can light what the camera sees, largest on screen first.
---@param lights cull.Light[]
---@param camera cull.Frustum|cull.View
---@param out? cull.Light[]
---@return cull.Light[] lights, integer count
function ShadowRenderer:visible_lights(lights, camera, out) end

---Frees the renderer's memory now. Any later use is an error.
function ShadowRenderer:close() end
