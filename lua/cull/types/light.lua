---@meta

---@class cull.OmniOptions
---@field position? cull.Vector Default the origin.
---@field range number
---@field near? number Default `range / 1000`.
---@field fov? number Of each face. Default pi / 2.
---@field layers? integer The layers that cast its shadows. Default all.
---@field resolution? integer Texels along a side of its maps, 4 to 65,536. Default 512.

---@class cull.SpotOptions
---@field position? cull.Vector Default the origin.
---@field direction cull.Vector
---@field half_angle number Below pi / 2.
---@field range number Along the axis.
---@field near? number Default `range / 1000`.
---@field layers? integer The layers that cast its shadows. Default all.
---@field resolution? integer Texels along a side of its maps, 4 to 65,536. Default 512.

---@class cull.DirectionalOptions
---@field direction cull.Vector The way the light travels.
---@field cascades? integer 1 to 8. Default 4.
---@field distance? number|false Where shadows end. Default the camera's far distance.
---@field lambda? number From uniform splits (0) to logarithmic ones (1). Default 0.5.
---@field splits? number[]|false 1 to 8 ascending depths at which the cascades end. They override the three above.
---@field overlap? number The share of the slice before it that a cascade also covers, below 1. Default 0.
---@field reach? number|false Fixes a cascade's depth range, from this far before its sphere.
---@field resolution? integer Texels along a side of a cascade's map, 4 to 65,536. Default 2048.
---@field layers? integer The layers that cast its shadows. Default all.

---Any of the options of the light's own kind.
---@class cull.LightOptions
---@field position? cull.Vector
---@field direction? cull.Vector
---@field range? number
---@field near? number
---@field fov? number
---@field half_angle? number
---@field cascades? integer
---@field distance? number|false
---@field lambda? number
---@field splits? number[]|false
---@field overlap? number
---@field reach? number|false
---@field resolution? integer
---@field layers? integer

---@class cull.LightConstructors
local constructors = {}

---A point light, with six shadow passes.
---@param options cull.OmniOptions
---@return cull.Light
function constructors.omni(options) end

---A cone of light, with one shadow pass.
---@param options cull.SpotOptions
---@return cull.Light
function constructors.spot(options) end

---A sun, with a shadow pass for each cascade.
---@param options cull.DirectionalOptions
---@return cull.Light
function constructors.directional(options) end

---@class cull.Light: userdata
local Light = {}

---Changes the options given and leaves the others.
---@param options cull.LightOptions
---@return cull.Light self
function Light:set(options) end

---@return cull.LightOptions
function Light:get() end

---@param position cull.Vector
---@return cull.Light self
---@overload fun(self: cull.Light, x: number, y: number, z: number): cull.Light
function Light:set_position(position) end

---The sphere round all that it lights; nil for a directional light.
---@param out? cull.Sphere
---@return cull.Sphere?
function Light:bounding_sphere(out) end
