-- How many cascade entries `receivers` drops, and how many more a view with occlusion does.
local agreement = require "bench.support.agreement"
local bistro = require "bench.support.bistro"
local cameras = require "bench.support.cameras"
local cull = require "cull"
local files = require "bench.support.files"
local harness = require "bench.support.harness"
local levels = require "bench.support.levels"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"

local BISTRO_DISTANCES, LEVEL_DISTANCE = { 50, 150 }, 100

---@param name string
---@param scene cull.Scene
---@param path cull.Frustum[]
---@param setup {receivers: boolean?, distance: number?, view: cull.View?}
---@return bench.Contender contender Its `run` returns the passes; the view's own cull is untimed.
local function cascades(name, scene, path, setup)
  local shadows, view = cull.ShadowRenderer.new(scene, { receivers = setup.receivers }), setup.view
  local sun, seen = scenes.sun(setup.distance), cull.Buffer.new()
  return {
    name = name,
    prepare = function(frame)
      return view and view:cull(path[frame], seen)
    end,
    run = function(frame)
      return shadows:cull(sun, view or path[frame])
    end,
  }
end

---@param case string
---@param frame_count integer
---@param loose bench.Contender
---@param tight bench.Contender
---@param goals? bench.Goals
---@return number percent
local function report_saving(case, frame_count, loose, tight, goals)
  local before, after = 0, 0
  for frame = 1, frame_count do
    tight.prepare(frame)
    local all = loose.run(frame)
    for i, pass in ipairs(tight.run(frame)) do
      assert(#agreement.missing(pass.casters, all[i].casters) == 0, "a caster was added")
      before, after = before + all[i].count, after + pass.count
    end
  end
  local percent = 100 * (1 - after / before)
  harness.time(frame_count, { tight, loose })
  report.cost(case, tight, loose)
  report.amount(case .. ": entries before", before / frame_count)
  report.amount(case .. ": entries after", after / frame_count)
  report.saving(case .. ": saved", percent, goals)
  return percent
end

---@param case string
---@param scene cull.Scene
---@param path cull.Frustum[]
---@param distance? number
---@param goals? bench.Goals
local function report_receivers(case, scene, path, distance, goals)
  local plain = cascades("every caster", scene, path, { distance = distance })
  local narrowed = cascades("receivers", scene, path, { distance = distance, receivers = true })
  report_saving(case, #path, plain, narrowed, goals)
end

---@param level bench.Level
---@return number percent
local function report_occlusion(level)
  local scene, path = levels.scene(level, "chosen"), level.cameras
  local setup = { distance = LEVEL_DISTANCE, receivers = true }
  local narrowed = cascades("receivers alone", scene, path, setup)
  setup.view = cull.View.new(scene, { occlusion = true })
  return report_saving(level.name, #path, narrowed, cascades("occlusion", scene, path, setup))
end

report.section "Four cascades with receivers = true"
local world = open_world.main()
local path = cameras.jumping(cameras.shadow_lens(world))
report_receivers("open world", scenes.of(world), path, nil, { target = 70 })
local folder = files.reference_data("scenes")
if folder then
  local scene, camera = bistro.load(folder)
  for _, distance in ipairs(BISTRO_DISTANCES) do
    report_receivers("Bistro, shadows to " .. distance, scene, { camera }, distance)
  end
else
  report.note "the Bistro is skipped: set CULL_REFERENCE_DATA to the folder that holds scenes/"
end

report.section "Four cascades with receivers = true, for a view with occlusion"
local list, total = levels.load(), 0
for _, level in ipairs(list) do
  total = total + report_occlusion(level)
end
if #list > 0 then
  report.saving("the mean of the levels", total / #list, { target = 50 })
end
