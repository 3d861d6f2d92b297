-- A level for the examples to cull: the generated town, or a glTF file.

local gltf = require "cull.gltf.reader"
local tour = require "examples.support.tour"
local town = require "examples.support.town"

local LIGHT_COUNT = 32

---@class examples.Object
---@field name string unique in its level, so it can be the scene's item
---@field bounds cull.Aabb in local space; objects may share it
---@field transform number[] column-major; objects may share it
---@field mesh cull.Mesh? its triangles; without them it fills its box
---@field occluder boolean? whether it hides what is behind it

---@class examples.Level
---@field name string
---@field objects examples.Object[]
---@field lights cull.Light[] omni lights
---@field camera_at fun(t: number): cull.PerspectiveOptions along the flight, for t from 0 to 1
---@field camera cull.Frustum? the file's own
---@field notes string[] what could not be read, and why

local level = {}

---Raises `path: cause` for a file that it cannot use.
---@param path string? a .gltf or .glb file; without one, the town
---@return examples.Level
function level.load(path)
  if not path then
    return town.generate(LIGHT_COUNT)
  end
  local content = gltf.read_with_meshes(path)
  local camera_at, lights = tour.plan(content.objects, content.camera, LIGHT_COUNT)
  return {
    name = path:match("[^/\\]*$"),
    objects = content.objects,
    lights = lights,
    camera_at = camera_at,
    camera = content.camera and content.camera.frustum,
    notes = content.notes,
  }
end

---For a command: a file that cannot be used ends it with one line, and no traceback.
---@param path string?
---@return examples.Level
function level.load_or_exit(path)
  local loaded, result = pcall(level.load, path)
  if not loaded then
    io.stderr:write(tostring(result), "\n")
    os.exit(1)
  end
  return result
end

---@param scene cull.Scene
---@param item cull.Item
---@param object examples.Object
function level.add(scene, item, object)
  local options = { transform = object.transform, occluder = object.occluder }
  scene:add(item, object.mesh or object.bounds, options)
end

return level
