-- A glTF camera, placed by its node.

local camera = require "cull.tools.camera"
local vector = require "cull.tools.vector"

local DEFAULT_ASPECT = 16 / 9 -- glTF leaves it to the window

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

---@param reference gltf.Field a node's `camera`
---@param world number[] the node's matrix, whose scale does not count
---@return tools.Camera
return function(reference, world)
  local field = reference:follow("cameras")
  local type_field = field:get("type")
  local kind = type_field:expect(lenses[type_field.value], '"perspective" or "orthographic"')
  local lens = field:get(kind)
  local placed = lenses[kind](lens)
  placed.near = lens:get("znear"):number()
  placed.position, placed.up = vector.column(world, 4), vector.column(world, 2)
  placed.direction = vector.scaled(vector.column(world, 3), -1)
  field:build(camera.frustum, placed)
  return placed
end
