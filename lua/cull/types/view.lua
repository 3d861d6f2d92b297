---@meta

---@class cull.ViewOptions: cull.Query
---@field max_distance? number|false From the eye to the centre of an item's world bounds.
---@field min_screen_size? number The bounding sphere's diameter as a share of the view's height.
---@field lod_scale? number Multiplies the distance used for levels. Default 1.
---@field hysteresis? number A level that starts at D ends below `D * (1 - hysteresis)`. Default 0.
---@field on_enter? fun(item: cull.Item)|false
---@field on_leave? fun(item: cull.Item)|false

---@alias cull.Reason
---| "visible"
---| "hidden"
---| "layers"
---| "frustum"
---| "callback"
---| "distance"
---| "screen_size"
---| "filter"

---Why an item was kept or dropped. `tostring` gives a sentence.
---@class cull.Explanation
---@field visible boolean
---@field reason cull.Reason
---@field plane? string The plane missed by most, such as "left".
---@field margin? number The world distance by which it missed.

---@class cull.ViewConstructors
local constructors = {}

---@param scene cull.Scene
---@param options? cull.ViewOptions
---@return cull.View
function constructors.new(scene, options) end

---A camera's policy, and its memory between frames.
---@class cull.View: userdata
local View = {}

---Changes the options given and leaves the others.
---@param options cull.ViewOptions
---@return cull.View self
function View:set(options) end

---Culls, picks levels and sends events. `lods[i]` is the level of `items[i]`, from 1.
---`lods` is the view's own table: do not write to it.
---@param camera cull.Camera
---@param out? cull.Item[]
---@return cull.Item[] items, integer count, integer[] lods
---@overload fun(self: cull.View, camera: cull.Camera, out: cull.Buffer): cull.Buffer, integer, integer[]
function View:cull(camera, out) end

---Judges one item by the cull's own rules, for the latest camera.
---@param item cull.Item
---@return cull.Explanation
function View:explain(item) end

---Frees the view's memory now. Any later use is an error.
function View:close() end
