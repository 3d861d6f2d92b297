-- What a view's levels, limits and events add to a plain cull, and what the scene's size adds.
local Policy = require "bench.support.policy"
local agreement = require "bench.support.agreement"
local cameras = require "bench.support.cameras"
local cull = require "cull"
local frames = require "bench.support.frames"
local harness = require "bench.support.harness"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"
local worlds = require "bench.support.worlds"

local COUNTS = { 10000, 100000, 1000000 }
-- Sees no further than the edge of the smallest scene.
local NEARBY = { name = "nearby", fov = math.rad(60), far = 300, roam = 0 }
-- A hundred times the objects may cost a deeper tree and more cache misses, and nothing else.
local FOLLOWS_VISIBLE = { target = 2 }

---Raises unless the view returns the plain cull's items, less some that are beyond its limits.
---@param policy bench.Policy
---@param trial bench.Trial
---@param view bench.Contender
---@param plain bench.Contender
---@return string summary
local function check_view(policy, trial, view, plain)
  view.run(#trial.cameras)
  local events_before, seen, kept = policy.events, 0, 0
  for number, frame in ipairs(trial.frames) do
    local items, all = view.run(number), plain.lists(number)[1]
    assert(#agreement.missing(items, all) == 0, "the view returns what the plain cull does not")
    for _, item in ipairs(agreement.missing(all, items)) do
      assert(policy:may_drop(frame.world, item, trial.cameras[number]), "the view lost an item")
    end
    seen, kept = seen + #all, kept + #items
  end
  local events = report.count((policy.events - events_before) / #trial.frames)
  return ("the limits keep %.1f%%; %s events a frame"):format(100 * kept / seen, events)
end

---@param world bench.World
---@param kind "panning"|"jumping"
---@param goals? bench.Goals
---@param sets? integer Of levels.
local function race_plain_cull(world, kind, goals, sets)
  for _, trial in ipairs(open_world.trials(world, kind, cameras[kind])) do
    local policy = Policy.new(world, trial.lens, sets)
    local view = policy:contender("view:cull", trial.cameras)
    local plain = subjects.into_table(policy.scene, trial.cameras)
    local summary = check_view(policy, trial, view, plain)
    harness.time(#trial.frames, { view, plain })
    report.cost(trial.name, view, plain, goals)
    report.note("%s", summary)
  end
end

---@param world bench.World
local function race_without_events(world)
  for _, trial in ipairs(open_world.trials(world, "jumping", cameras.jumping)) do
    local policy = Policy.new(world, trial.lens)
    policy.view:set { on_enter = false, on_leave = false }
    local view = policy:contender("view:cull", trial.cameras)
    local plain = subjects.into_table(policy.scene, trial.cameras)
    check_view(policy, trial, view, plain)
    harness.time(#trial.frames, { view, plain })
    report.cost(trial.name, view, plain, { target = 4, aim = 2 })
  end
end

---@param world bench.World
local function race_far_plane(world)
  local long = cameras.lenses(world)[2]
  local short = { name = "short", fov = long.fov, far = long.far / 10, roam = long.roam }
  local scene, short_path = scenes.of(world), cameras.jumping(short)
  local function contender(name, path)
    return subjects.view_into_table(name, cull.View.new(scene, { max_distance = short.far }), path)
  end
  local limited = contender("max_distance", cameras.jumping(long))
  local clipped = contender("the same view with far there", short_path)
  -- The shorter frustum has the smaller bounding box, so its list is the one that may lack items.
  local seen = harness.race(frames.of_cameras(world, short_path), { clipped, limited })
  report.cost(
    ("a tenth of far (%s)"):format(report.count(seen)),
    limited,
    clipped,
    { target = 1.5 }
  )
end

---@param whole bench.World
---@param count integer
---@param path cull.Frustum[]
---@return bench.Contender contender A view of the middle square that holds about so many boxes.
local function view_of_middle(whole, count, path)
  local reach = whole.side * math.sqrt(count / whole.count) / 2
  local originals = worlds.items(whole, function(item)
    return math.max(math.abs(whole.x[item]), math.abs(whole.z[item])) <= reach
  end)
  local policy = Policy.new(worlds.copy(whole, originals), NEARBY)
  local contender = policy:contender("the same view among " .. report.count(count), path)
  function contender.lists(frame)
    local list = {}
    for i, item in ipairs(contender.run(frame)) do
      list[i] = originals[item]
    end
    return { list }
  end
  return contender
end

local function race_sizes()
  local whole, path, views = worlds.uniform(COUNTS[#COUNTS]), cameras.panning(NEARBY), {}
  for i, count in ipairs(COUNTS) do
    views[i] = view_of_middle(whole, count, path)
  end
  local seen = report.count(harness.race(frames.of_cameras(whole, path), views))
  for i = 2, #COUNTS do
    local case = ("%s seen among %s"):format(seen, report.count(COUNTS[i]))
    report.cost(case, views[i], views[1], FOLLOWS_VISIBLE)
  end
end

local world = open_world.main()
report.section "A view with levels, limits and events"
race_plain_cull(world, "panning", { target = 3, aim = 2 })
report.section "A view with max_distance (with the items kept)"
race_far_plane(world)
if not harness.QUICK then
  report.section "A view of objects with eight sets of levels"
  race_plain_cull(world, "panning", nil, 8)
  report.section "A view whose camera jumps in every frame"
  race_plain_cull(world, "jumping")
  report.section "The same without events"
  race_without_events(world)
  report.section "One view in scenes of growing size"
  race_sizes()
end
