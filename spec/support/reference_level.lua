-- The levels of the reference data: their triangles, and what each of their cameras really sees.
local cull = require "cull"
local gltf = require "cull.gltf.reader"
local lists = require "spec.support.lists"
local reference_data = require "spec.support.reference_data"

local reference_level = {}

reference_level.NAMES = { "castle", "czest2ctf", "oa_thor" }

local LENS = { fov = math.pi / 3, aspect = 16 / 9, near = 0.1, far = 500 }

local loaded = {}

local function load_level(name, pending)
  local objects = gltf.read(reference_data.path("levels/" .. name .. ".glb", pending)).objects
  local views = reference_data.load("levels/" .. name .. ".views.lua", pending)
  for _, view in ipairs(views) do
    local pose = { position = view.position, direction = view.direction }
    view.frustum = cull.Frustum.perspective(lists.with(LENS, pose))
  end
  return { objects = objects, views = views }
end

-- A new scene in which item i is the level's object i, with its mesh as bounds, and the cameras.
-- Each has a `frustum`, and `seen`: in how many pixels of 1280 by 720 each item shows.
function reference_level.open(name, pending, scene_options)
  loaded[name] = loaded[name] or load_level(name, pending)
  local scene = cull.Scene.new(scene_options)
  for item, object in ipairs(loaded[name].objects) do
    local options = { transform = object.transform, occluder = object.occluder }
    scene:add(item, object.triangles:mesh(), options)
  end
  return scene, loaded[name].views
end

return reference_level
