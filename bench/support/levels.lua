-- The levels with triangles, from the folder that CULL_REFERENCE_DATA names.
local cull = require "cull"
local files = require "bench.support.files"
local gltf = require "cull.gltf.reader"
local report = require "bench.support.report"

---One of a level's cameras.
---@class bench.Shot
---@field position number[]
---@field direction number[] Of length 1.
---@field right number[] From the middle of the picture to its edge, at a depth of 1.
---@field up number[] Likewise.
---@field range number[] Near and far.
---@field triangles integer In an exported level, how many show.
---@field seen table<integer, integer> In how many pixels of 1280 by 720 each item shows.

---@class bench.Level
---@field name string
---@field objects gltf.Object[] Object `i` is the item `i`.
---@field shots bench.Shot[]
---@field cameras cull.Frustum[] One for each shot.

local NAMES = {
  levels = { "castle", "czest2ctf", "oa_thor" },
  exported = { "zdm2", "apartment", "tokyo" },
}
local FOV, ASPECT, NEAR, FAR = math.pi / 3, 16 / 9, 0.1, 500

local levels = {}

---@param shot bench.Shot
---@return table options Of `Frustum.perspective`.
function levels.lens(shot)
  return {
    position = shot.position,
    direction = shot.direction,
    fov = FOV,
    aspect = ASPECT,
    near = NEAR,
    far = FAR,
  }
end

---Fills in what follows from the shot's position and direction.
---@param shot bench.Shot
---@return cull.Frustum
function levels.aim(shot)
  local x, y, z = shot.direction[1], shot.direction[2], shot.direction[3]
  local level = math.sqrt(x * x + z * z)
  local scale = math.tan(FOV / 2) / level
  shot.right = { -z * scale * ASPECT, 0, x * scale * ASPECT }
  shot.up = { -x * y * scale, level * level * scale, -z * y * scale }
  shot.range = { NEAR, FAR }
  return cull.Frustum.perspective(levels.lens(shot))
end

---@param set? "levels"|"exported" Cut up by hand, by default; or as their authors exported them.
---@return bench.Level[] levels None without the reference data, which a note then says.
function levels.load(set)
  set = set or "levels"
  local folder, list = files.reference_data(set), {}
  if not folder then
    report.note("the levels are skipped: set CULL_REFERENCE_DATA to the folder that holds %s/", set)
    return list
  end
  for i, name in ipairs(NAMES[set]) do
    local path, cameras = folder .. "/" .. name, {}
    local objects, shots = gltf.read(path .. ".glb").objects, dofile(path .. ".views.lua")
    for number, shot in ipairs(shots) do
      cameras[number] = levels.aim(shot)
    end
    list[i] = { name = name, objects = objects, shots = shots, cameras = cameras }
  end
  return list
end

---@param level bench.Level
---@param occluders "chosen"|"all"|"none" "chosen" are those that the level's file marks.
---@return cull.Scene scene Each item has its mesh as bounds.
function levels.scene(level, occluders)
  local scene = cull.Scene.new()
  for item, object in ipairs(level.objects) do
    local occluder = occluders == "all" or occluders == "chosen" and object.occluder or nil
    scene:add(item, object.triangles:mesh(), { transform = object.transform, occluder = occluder })
  end
  return scene
end

return levels
