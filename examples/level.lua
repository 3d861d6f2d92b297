-- Flies a camera and shadowed omni lights through a level, prints what culling keeps and what it
-- costs, and draws the first frame: from above, and as its occluders' depth buffer.
--
--   examples/run [LEVEL.gltf]

local cull = require "cull"
local depth_picture = require "examples.support.depth_picture"
local levels = require "examples.support.level"
local output = require "examples.support.output"
local pictures = require "cull.debug"

local FRAMES = 600
local NO_OCCLUDERS = "No occlusion: it needs the triangles of opaque meshes that keep their shape"

---@param level examples.Level
---@return cull.Scene, integer occluders
local function build_scene(level)
  local scene, occluders = cull.Scene.new(), 0
  for _, object in ipairs(level.objects) do
    levels.add(scene, object.name, object)
    occluders = occluders + (object.occluder and 1 or 0)
  end
  return scene, occluders
end

---@param label string
---@param format string
local function report(label, format, ...)
  print(("  %-22s" .. format):format(label, ...))
end

---Each test is tighter than the one before, and none drops what can be seen.
---@param level examples.Level
---@param scene cull.Scene
---@param camera cull.Frustum
---@param view cull.View? with occlusion
local function compare_tests(level, scene, camera, view)
  local boxes, spheres = {}, {}
  for i, object in ipairs(level.objects) do
    boxes[i] = object.bounds:transformed(object.transform)
    spheres[i] = boxes[i]:bounding_sphere()
  end
  print(level.camera and "Kept for the file's camera" or "Kept for the first frame")
  report("sphere test", "%8d", #camera:cull(spheres))
  report("box test", "%8d", #camera:cull(boxes))
  report("exact test", "%8d", #scene:cull(camera, nil, { exact = true }))
  if view then
    local count, stats = #view:cull(camera), view:stats()
    local format = "%8d   after drawing %d triangles of %d occluders"
    report("occlusion test", format, count, stats.triangles, stats.occluders)
  end
end

---@param work fun(frame: integer): integer
---@return number mean of what it returns
---@return number microseconds a frame
local function average(work)
  local total, started = 0, os.clock()
  for frame = 1, FRAMES do
    total = total + work(frame)
  end
  return total / FRAMES, (os.clock() - started) / FRAMES * 1e6
end

---@param shadows cull.ShadowRenderer
---@param lights cull.Light[]
---@return integer # entries in all the faces' caster lists
local function cull_shadows(shadows, lights)
  local casters = 0
  for _, light in ipairs(lights) do
    for _, pass in ipairs(shadows:cull(light)) do
      casters = casters + pass.count -- a game draws pass.casters into this face here
    end
  end
  return casters
end

---@param level examples.Level
---@param culler cull.Scene|cull.View
---@return number kept, number microseconds
local function fly_camera(level, culler)
  local camera, visible = cull.Frustum.perspective(level.camera_at(0)), {}
  return average(function(frame)
    camera:set_perspective(level.camera_at(frame / FRAMES))
    return #culler:cull(camera, visible)
  end)
end

---@param level examples.Level
---@param scene cull.Scene
---@param shadows cull.ShadowRenderer
---@param view cull.View? with occlusion
local function fly(level, scene, shadows, view)
  local kept, camera_time = fly_camera(level, scene)
  local casters, shadow_time = average(function()
    return cull_shadows(shadows, level.lights)
  end)
  print(("Mean over a flight of %d frames"):format(FRAMES))
  report("objects in view", "%8.0f", kept)
  if view then
    report("with occlusion", "%8.0f   in %.0f us", fly_camera(level, view))
  end
  report("shadow casters", "%8.0f   in %d cube faces", casters, 6 * #level.lights)
  local time = camera_time + shadow_time
  report("time per frame", "%8.0f us: camera %.0f, shadows %.0f", time, camera_time, shadow_time)
end

local level = levels.load_or_exit(arg[1])
local scene, occluders = build_scene(level)
local shadows = cull.ShadowRenderer.new(scene)
local camera = level.camera or cull.Frustum.perspective(level.camera_at(0))
local view = occluders > 0 and cull.View.new(scene, { occlusion = true }) or nil

local heading = "%s: %d objects, %d shadowed omni lights, %s kernels"
print(heading:format(level.name, #scene, #level.lights, cull.simd()))
for _, note in ipairs(level.notes) do
  print(note)
end
print(view and ("%d of the objects hide others"):format(occluders) or NO_OCCLUDERS)
compare_tests(level, scene, camera, view)
fly(level, scene, shadows, view)

local map = { scene = scene, camera = camera, shadows = shadows, lights = level.lights }
if view then
  view:cull(camera)
  map.camera, map.view = nil, view
  output.save("Depth buffer", "depth.bmp", depth_picture(view))
end
output.save("Picture from above", "level.svg", pictures.svg(map))
