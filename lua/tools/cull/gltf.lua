-- Levels from glTF 2.0 files, and snapshots of a running game's scene.

local blueprint = require "cull.tools.blueprint"
local camera = require "cull.tools.camera"
local output = require "cull.tools.output"
local reader = require "cull.gltf.reader"
local write = require "cull.gltf.writer"

---@class cull.Level
---@field scene cull.Scene Its items are the integers from 1.
---@field names string[] By item.
---@field cameras cull.Frustum[]
---@field notes string[] What could not be used, and why.
---@field batches table<integer, cull.Instances> By item, for those of a snapshot that follow one.

---@class cull.gltf
local gltf = {}

---@param call string
---@param name string
---@param value any
---@param holds any
---@param wanted string
local function check_argument(call, name, value, holds, wanted)
  if not holds then
    local given = blueprint.type_of(value) or type(value)
    error(("cull.gltf.%s: %s is of type %s; pass %s"):format(call, name, given, wanted), 3)
  end
end

---Reads a .gltf or .glb file: a level, or a snapshot.
---@param path string
---@return cull.Level? level, string? problem
function gltf.load(path)
  check_argument("load", "path", path, type(path) == "string", "a string")
  local is_read, plan = pcall(reader.blueprint, path)
  if not is_read then
    return nil, tostring(plan)
  end
  local is_built, scene, batches = pcall(blueprint.build, plan)
  if not is_built then
    return nil, ("%s: %s"):format(path, scene)
  end
  local cameras = {}
  for i, stored in ipairs(plan.cameras) do
    cameras[i] = camera.frustum(stored)
  end
  local names = blueprint.names(plan)
  return { scene = scene, names = names, cameras = cameras, notes = plan.notes, batches = batches }
end

---@param scene cull.Scene
---@param frustums cull.Frustum[]
---@return string[]
local function encode(scene, frustums)
  local cameras = {}
  for i, frustum in ipairs(frustums) do
    local complaint = "cameras[%d] is made from planes or narrowed by a portal; pass a whole camera"
    cameras[i] = camera.of(frustum) or error(complaint:format(i), 0)
  end
  return write(scene, cameras)
end

---Writes a snapshot, as one .glb file. A failure leaves an earlier file whole.
---@param path string
---@param scene cull.Scene
---@param cameras? cull.Frustum[] Its flight.
---@return true? is_saved, string? problem
function gltf.save(path, scene, cameras)
  check_argument("save", "path", path, type(path) == "string", "a string")
  check_argument("save", "scene", scene, blueprint.type_of(scene) == "Scene", "a Scene")
  cameras = cameras == nil and {} or cameras --[[@as cull.Frustum[] ]]
  check_argument("save", "cameras", cameras, type(cameras) == "table", "an array of frustums")
  for i, frustum in ipairs(cameras) do
    local is_frustum = blueprint.type_of(frustum) == "Frustum"
    check_argument("save", ("cameras[%d]"):format(i), frustum, is_frustum, "a Frustum")
  end
  local is_encoded, pieces = pcall(encode, scene, cameras)
  local problem = not is_encoded and tostring(pieces) or select(2, output.write(path, pieces))
  if problem then
    return nil, ("%s: %s"):format(path, problem)
  end
  return true
end

return gltf
