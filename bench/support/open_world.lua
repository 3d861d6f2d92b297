-- The open worlds that cameras are measured in.
local cameras = require "bench.support.cameras"
local frames = require "bench.support.frames"
local harness = require "bench.support.harness"
local report = require "bench.support.report"
local worlds = require "bench.support.worlds"

---@class bench.Setting
---@field name string
---@field make fun(count: integer): bench.World
---@field count integer
---@field schedule? bench.Schedule
---@field is_main? boolean The one that targets are stated for.

---A world seen through one lens.
---@class bench.Trial
---@field name string
---@field lens bench.Lens
---@field cameras cull.Frustum[]
---@field frames bench.Frame[]

local COUNT = 100000

local open_world = {}

---@type bench.Setting
local MAIN = { name = "uniform", make = worlds.uniform, count = COUNT, is_main = true }

---@type bench.Setting[]
open_world.SETTINGS = harness.QUICK and { MAIN }
  or {
    { name = "uniform", make = worlds.uniform, count = 10000 },
    MAIN,
    { name = "uniform", make = worlds.uniform, count = 1000000 },
    { name = "clustered", make = worlds.clustered, count = COUNT },
    { name = "sorted", make = worlds.sorted, count = COUNT },
    { name = "cold cache", make = worlds.uniform, count = COUNT, schedule = harness.COLD },
  }

---@return bench.World world The one that targets are stated for.
function open_world.main()
  return worlds.uniform(COUNT)
end

---@param world bench.World
---@param kind? string
---@param path? fun(lens: bench.Lens): cull.Frustum[] By default `cameras.jumping`.
---@return bench.Trial[] trials The narrow one, then the wide one.
function open_world.trials(world, kind, path)
  local trials = {}
  for i, lens in ipairs(cameras.lenses(world)) do
    local list = (path or cameras.jumping)(lens)
    trials[i] = {
      name = ("%s %s, %s"):format(report.count(world.count), kind or "uniform", lens.name),
      lens = lens,
      cameras = list,
      frames = frames.of_cameras(world, list),
    }
  end
  return trials
end

return open_world
