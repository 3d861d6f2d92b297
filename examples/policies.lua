-- Flies one camera path under several culling policies, and scores each by what it draws, what it
-- wrongly drops and what it costs. To try your own, add an entry to POLICIES.
--
--   examples/run examples/policies.lua [LEVEL.gltf] [FRAMES]

local cull = require "cull"
local levels = require "examples.support.level"
local output = require "examples.support.output"
local plot = require "examples.support.plot"
local trial = require "examples.support.trial"

local has_frames = (arg[#arg] or ""):find "^[1-9]%d?%d?%d?%d?%d?$"
local FRAMES = has_frames and tonumber(table.remove(arg)) or 600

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
local BUDGET = math.ceil(#level.objects / 20)

-- A depth buffer of the picture's size loses nothing. A coarser one closes narrow gaps.
local FULL_SIZE, COARSE = { resolution = trial.AUDIT_HEIGHT }, { resolution = 64 }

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
  { name = ("largest %d"):format(BUDGET), view = { sort = "size", max_count = BUDGET } },
  { name = "occlusion", view = { occlusion = FULL_SIZE } },
  { name = "occlusion, coarse", view = { occlusion = COARSE } },
  { name = "occlusion, over 2%", view = { occlusion = FULL_SIZE, min_screen_size = 0.02 } },
  { name = "nothing", view = { layers = 0 } },
  {
    name = "nearby or tall",
    view = {
      filter = function(object)
        return height(object) > TALL or distance(object) <= NEARBY
      end,
    },
  },
}

local progress = { due = os.clock() + 1, width = 0 }

---@param text string Replaces the line of progress; an empty one erases it.
local function show_progress(text)
  if #text > 0 or progress.width > 0 then
    io.stderr:write("\r", (" "):rep(progress.width), "\r", text)
    progress.due, progress.width = os.clock() + 1, #text
  end
end

print(("%s: %d objects, %d frames"):format(level.name, #level.objects, FRAMES))
for _, note in ipairs(level.notes) do
  print(note)
end
local scores = trial.run(level, POLICIES, FRAMES, function(frame, frustum)
  camera = frustum
  if os.clock() > progress.due then
    show_progress(("frame %d of %d"):format(frame, FRAMES))
  end
end)
show_progress("")

print "policy, best first           drawn   pixels lost   pop-ins  us a frame"
for _, score in ipairs(scores) do
  local row = "%-24s%10.1f%14.1f%10d%12.1f"
  print(row:format(score.name, score.drawn, score.lost, score.pop_ins, score.microseconds))
end
output.save("Plot", "policies.svg", plot("Policies in " .. level.name, scores))
