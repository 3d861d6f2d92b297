-- Flies a camera and shadowed omni lights through a level, prints what culling keeps and what it
-- costs, and draws the first frame from above.
--
--   examples/run [LEVEL.gltf]

local cull = require "cull"
local levels = require "examples.support.level"
local pictures = require "cull.debug"

local FRAMES = 600

---@param level examples.Level
---@return cull.Scene
local function build_scene(level)
  local scene = cull.Scene.new()
  for _, object in ipairs(level.objects) do
    scene:add(object.name, object.bounds, { transform = object.transform })
  end
  return scene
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
local function compare_tests(level, scene, camera)
  local boxes, spheres = {}, {}
  for i, object in ipairs(level.objects) do
    boxes[i] = object.bounds:transformed(object.transform)
    spheres[i] = boxes[i]:bounding_sphere()
  end
  print(level.camera and "Kept for the file's camera" or "Kept for the first frame")
  report("sphere test", "%8d", #camera:cull(spheres))
  report("box test", "%8d", #camera:cull(boxes))
  report("exact test", "%8d", #scene:cull(camera, nil, { exact = true }))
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
---@param scene cull.Scene
---@param shadows cull.ShadowRenderer
local function fly(level, scene, shadows)
  local camera, visible = cull.Frustum.perspective(level.camera_at(0)), {}
  local kept, camera_time = average(function(frame)
    camera:set_perspective(level.camera_at(frame / FRAMES))
    return #scene:cull(camera, visible)
  end)
  local casters, shadow_time = average(function()
    return cull_shadows(shadows, level.lights)
  end)
  print(("Mean over a flight of %d frames"):format(FRAMES))
  report("objects in view", "%8.0f", kept)
  report("shadow casters", "%8.0f   in %d cube faces", casters, 6 * #level.lights)
  local time = camera_time + shadow_time
  report("time per frame", "%8.0f us: camera %.0f, shadows %.0f", time, camera_time, shadow_time)
end

---@param svg string
local function save_picture(svg)
  local path = (os.getenv("BUILD_DIR") or ".") .. "/level.svg"
  local file = assert(io.open(path, "wb"))
  assert(file:write(svg))
  assert(file:close())
  print("Picture from above: " .. path)
end

local level = levels.load_or_exit(arg[1])
local scene = build_scene(level)
local shadows = cull.ShadowRenderer.new(scene)
local camera = level.camera or cull.Frustum.perspective(level.camera_at(0))

local heading = "%s: %d objects, %d shadowed omni lights, %s kernels"
print(heading:format(level.name, #scene, #level.lights, cull.simd()))
compare_tests(level, scene, camera)
fly(level, scene, shadows)
save_picture(
  pictures.svg { scene = scene, camera = camera, shadows = shadows, lights = level.lights }
)
