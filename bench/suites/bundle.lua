-- On LuaJIT: the bundle's Linux library against the CMake build, both loaded into one process.
local harness = require "bench.support.harness"
local report = require "bench.support.report"

local WITHIN_A_TENTH = { target = 1.1 }

---@class bench.Job
---@field name string
---@field frame_count integer
---@field contender bench.Contender
---@field schedule? bench.Schedule

---The support modules hold on to `cull`, so each build gets its own copies of them.
---@param build cull
local function use(build)
  for name in pairs(package.loaded) do
    if name:find "^bench%.support%." or name:find "^examples%." then
      package.loaded[name] = nil
    end
  end
  package.loaded.cull = build
end

---@param cull cull
---@return bench.Job[]
local function jobs_of(cull)
  use(cull)
  local Policy = require "bench.support.policy"
  local levels = require "bench.support.levels"
  local motion = require "bench.support.motion"
  local omni_scene = require "bench.support.omni_scene"
  local open_world = require "bench.support.open_world"
  local scenes = require "bench.support.scenes"
  local subjects = require "bench.support.subjects"

  local jobs, world = {}, open_world.main()
  local function add(name, frames, contender, schedule)
    jobs[#jobs + 1] =
      { name = name, frame_count = #frames, contender = contender, schedule = schedule }
  end

  local scene, instances = scenes.of(world, "octree", scenes.movable), scenes.instances(world)
  for _, trial in ipairs(open_world.trials(world)) do
    local path, lens = trial.cameras, ", " .. trial.lens.name
    add("into a Buffer" .. lens, path, subjects.into_buffer(scene, path))
    add("into a table" .. lens, path, subjects.into_table(scene, path))
    add("a view" .. lens, path, Policy.new(world, trial.lens):contender("view:cull", path))
    local records = cull.Buffer.new()
    add("instances" .. lens, path, {
      run = function(frame)
        instances:cull(path[frame], records)
      end,
    })
  end

  local lamps, frames = omni_scene.new { range = 40, moving = "lights" }
  add("32 moving omni lights", frames, lamps)

  for _, level in ipairs(levels.load()) do
    local view = cull.View.new(levels.scene(level, "chosen"), { occlusion = true })
    local path = level.cameras
    add("occlusion, " .. level.name, path, subjects.view_into_buffer("view:cull", view, path))
  end

  local walk = motion.of_positions(world)
  local items = walk:item_buffer(1)
  local mover = walk:contender("set_positions", function()
    scene:set_positions(items, walk.buffer)
    scenes.settle(scene)
  end)
  add("moving 10,000", { 1 }, mover, motion.SCHEDULE)
  return jobs
end

local built = jobs_of(require "cull")
local open = assert(package.loadlib(".build/bundle/cull/native/linux-x64.so", "luaopen_cull"))
local bundled = jobs_of(open())

report.section "LuaJIT: the bundle's Linux library"
for i, job in ipairs(bundled) do
  local peer = built[i].contender
  peer.name = "the CMake build"
  harness.time(job.frame_count, { job.contender, peer }, job.schedule)
  report.cost(job.name, job.contender, peer, WITHIN_A_TENTH)
end
