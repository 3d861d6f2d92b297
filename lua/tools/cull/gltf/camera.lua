-- A glTF camera, placed by its node.

local cull = require "cull"

local DEFAULT_ASPECT = 16 / 9 -- glTF leaves it to the window

---@class gltf.Camera
---@field frustum cull.Frustum
---@field options table what the frustum was made from; it has a `fov` unless orthographic

local camera = {}

---@type table<string, fun(lens: gltf.Field): table>
local lenses = {}

function lenses.perspective(lens)
  local aspect, far = lens:find("aspectRatio"), lens:find("zfar")
  return {
    fov = lens:get("yfov"):number(),
    aspect = aspect and aspect:number() or DEFAULT_ASPECT,
    far = far and far:number() or math.huge,
  }
end

function lenses.orthographic(lens)
  return {
    width = 2 * math.abs(lens:get("xmag"):number()),
    height = 2 * math.abs(lens:get("ymag"):number()),
    far = lens:get("zfar"):number(),
  }
end

---@param field gltf.Field a camera
---@param world number[] its node's matrix, whose scale does not count
---@return gltf.Camera
function camera.read(field, world)
  local type_field = field:get("type")
  local kind = type_field:expect(lenses[type_field.value], '"perspective" or "orthographic"')
  local lens = field:get(kind)
  local options = lenses[kind](lens)
  options.near = lens:get("znear"):number()
  options.position = { world[13], world[14], world[15] }
  options.direction = { -world[9], -world[10], -world[11] }
  options.up = { world[5], world[6], world[7] }
  return { frustum = field:build(cull.Frustum[kind], options), options = options }
end

return camera
