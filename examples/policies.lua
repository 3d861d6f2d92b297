-- Flies one camera path under several culling policies, and compares what they keep and cost.
-- To try your own, add an entry to POLICIES.
--
--   examples/run examples/policies.lua [LEVEL.gltf]

local cull = require "cull"
local levels = require "examples.support.level"

local FRAMES = 600

local level = levels.load_or_exit(arg[1])
local camera = cull.Frustum.perspective(level.camera_at(0))

---The level's objects are the items, so callbacks can read their world boxes here.
---@type table<examples.Object, cull.Aabb>
local boxes = {}
for _, object in ipairs(level.objects) do
  boxes[object] = object.bounds:transformed(object.transform)
end

---@param object examples.Object
---@return number
local function distance(object)
  local x, y, z = boxes[object]:center()
  local eye_x, eye_y, eye_z = camera:eye()
  return math.sqrt((x - eye_x) ^ 2 + (y - eye_y) ^ 2 + (z - eye_z) ^ 2)
end

---@param object examples.Object
---@return number
local function height(object)
  return 2 * select(2, boxes[object]:half_extents())
end

---@param measure fun(object: examples.Object): number
---@param share number
---@return number # The value that this share of the objects lie below.
local function percentile(measure, share)
  local values = {}
  for index, object in ipairs(level.objects) do
    values[index] = measure(object)
  end
  table.sort(values)
  return values[math.ceil(share * #values)]
end

-- Taken from the level, so that the policies suit it whatever its units.
local NEARBY, TALL = percentile(distance, 0.25), percentile(height, 0.75)

---@class examples.Policy
---@field name string
---@field view cull.ViewOptions
---@field add? fun(scene: cull.Scene, object: examples.Object) By default, its box and transform.

---@type examples.Policy[]
local POLICIES = {
  {
    name = "sphere",
    view = { exact = true },
    add = function(scene, object)
      scene:add(object, boxes[object]:bounding_sphere())
    end,
  },
  { name = "box", view = {} },
  { name = "exact", view = { exact = true } },
  { name = ("within %.3g"):format(NEARBY), view = { max_distance = NEARBY } },
  { name = "over 2% of the screen", view = { min_screen_size = 0.02 } },
  {
    name = "nearby or tall",
    view = {
      filter = function(object)
        return height(object) > TALL or distance(object) <= NEARBY
      end,
    },
  },
}

---@param policy examples.Policy
---@return cull.Scene
local function build_scene(policy)
  local scene = cull.Scene.new()
  for _, object in ipairs(level.objects) do
    if policy.add then
      policy.add(scene, object)
    else
      scene:add(object, object.bounds, { transform = object.transform })
    end
  end
  return scene
end

---Empties `entered`. An object pops in if it was on screen a frame before the policy kept it.
---@param entered examples.Object[]
---@param previous_camera cull.Frustum
---@return integer
local function take_pop_ins(entered, previous_camera)
  local count = 0
  for index = #entered, 1, -1 do
    local object = table.remove(entered, index)
    if previous_camera:contains_aabb_exact(object.bounds, object.transform) then
      count = count + 1
    end
  end
  return count
end

local progress = { due = os.clock() + 1, width = 0 }

---@param text string Replaces the line of progress; an empty one erases it.
local function show_progress(text)
  if #text > 0 or progress.width > 0 then
    io.stderr:write("\r", (" "):rep(progress.width), "\r", text)
    progress.due, progress.width = os.clock() + 1, #text
  end
end

---@param policy examples.Policy
---@return number kept A frame.
---@return integer pop_ins In the whole flight.
---@return number microseconds A frame.
local function fly(policy)
  local view, entered = cull.View.new(build_scene(policy), policy.view), {}
  local visible, kept, pop_ins, seconds = {}, 0, 0, 0
  view:set {
    on_enter = function(object)
      entered[#entered + 1] = object
    end,
  }
  view:cull(camera:set_perspective(level.camera_at(0)), visible)
  entered = {} -- What the flight starts with does not pop in.
  for frame = 1, FRAMES do
    camera:set_perspective(level.camera_at(frame / FRAMES))
    local started = os.clock()
    kept = kept + #view:cull(camera, visible)
    seconds = seconds + os.clock() - started
    local previous_camera = cull.Frustum.perspective(level.camera_at((frame - 1) / FRAMES))
    pop_ins = pop_ins + take_pop_ins(entered, previous_camera)
    if started > progress.due then
      show_progress(("%s: frame %d of %d"):format(policy.name, frame, FRAMES))
    end
  end
  show_progress("")
  return kept / FRAMES, pop_ins, seconds / FRAMES * 1e6
end

print(("%s: %d objects, %d frames"):format(level.name, #level.objects, FRAMES))
print(("%-24s%10s%10s%12s"):format("policy", "kept", "pop-ins", "us a frame"))
for _, policy in ipairs(POLICIES) do
  print(("%-24s%10.1f%10d%12.1f"):format(policy.name, fly(policy)))
end
