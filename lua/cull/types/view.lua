---@meta

---False drops the item, an integer from 1 to 16 sets its level, and nil or true leaves it.
---@alias cull.Policy fun(item: cull.Item, distance: number, screen_size: number, level: integer): boolean|integer|nil

---@class cull.OcclusionOptions
---@field resolution? integer The picture's height, for skipping small faces and for `depth`. 16 to 4,320. Default 720.
---@field max_triangles? integer The most occluder triangles drawn in a cull. Default 16,384.

---@class cull.ViewOptions: cull.Query
---@field max_distance? number|false Drops items that are further from the eye.
---@field min_screen_size? number The bounding sphere's diameter as a share of the view's height.
---@field lod_scale? number Multiplies the distance used for levels. Default 1.
---@field hysteresis? number A level that starts at D ends below `D * (1 - hysteresis)`. Default 0.
---@field distance_scale? number Multiplies the distance used for items' own limits, and for proxies. Default 1.
---@field fade? number The share of a distance or size, before each level or limit, over which an item fades. Default 0.
---@field limit_hysteresis? number An item in the result stays until it is past a limit by this share. Default 0.
---@field occlusion? boolean|cull.OcclusionOptions Drops what occluders hide. Default false.
---@field policy? cull.Policy|false
---@field on_lod? fun(item: cull.Item, level: integer, previous: integer)|false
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
---| "group"
---| "proxy"
---| "policy"
---| "occluded"
---| "budget"
---| "no_shadow"
---| "cascade_mask"
---| "receivers"

---Why an item was kept or dropped. `tostring` gives a sentence.
---@class cull.Explanation
---@field visible boolean
---@field reason cull.Reason
---@field plane? string The plane missed by most, such as "left".
---@field margin? number The world distance by which it missed.
---@field occluder? cull.Item An item that is in the way.

---@class cull.ViewStats
---@field kept integer The items in the result.
---@field over_budget integer Those that `max_count` cut.
---@field boxes_tested integer The items' boxes that it looked at.
---@field occluders integer The occluders drawn.
---@field triangles integer Their triangles that were drawn.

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

---@return cull.ViewOptions
function View:get() end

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

---The distance of each item of the latest cull, in its order.
---@param out? number[]
---@return number[] distances, integer count
---@overload fun(self: cull.View, out: cull.Buffer): cull.Buffer, integer
function View:distances(out) end

---The size of each item of the latest cull, in its order, as a share of the view's height.
---@param out? number[]
---@return number[] sizes, integer count
---@overload fun(self: cull.View, out: cull.Buffer): cull.Buffer, integer
function View:screen_sizes(out) end

---The level of each item of the latest cull, in its order: from 1, or from 0 in a `Buffer`.
---@param out? integer[]
---@return integer[] levels, integer count
---@overload fun(self: cull.View, out: cull.Buffer): cull.Buffer, integer
function View:levels(out) end

---How far each item of the latest cull has faded toward its next level or nothing, from 0 to 1.
---@param out? number[]
---@return number[] fades, integer count
---@overload fun(self: cull.View, out: cull.Buffer): cull.Buffer, integer
function View:fades(out) end

---Whether world-space bounds may be seen, by the frustums and occluders of the latest cull.
---@param bounds cull.Bounds
---@return boolean
function View:sees(bounds) end

---Writes the farthest depth in each pixel of the latest cull's first frustum: float32, top row
---first, `math.huge` where any of the pixel is open.
---@param buffer cull.Buffer
---@return integer width, integer height
function View:depth(buffer) end

---What the latest cull counted. The fields may change.
---@return cull.ViewStats
function View:stats() end

---Frees the view's memory now. Any later use is an error.
function View:close() end
