-- How building and clearing a scene grow with its size.
local harness = require "bench.support.harness"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local worlds = require "bench.support.worlds"

local SMALL, LARGE = 100000, 1000000
-- Linear is 10 and quadratic 100. Twice linear leaves room for outgrowing the caches.
local ABOUT_LINEAR = { target = 20 }
local SCHEDULE = { turn = 0 }

---@param world bench.World
---@return bench.Contender build
---@return bench.Contender clear Empties what `build` last built.
local function life_cycle(world)
  local name = report.count(world.count) .. " objects"
  ---@type cull.Scene
  local scene
  local function build()
    scene = scenes.of(world)
    scenes.settle(scene)
  end
  local function check_full()
    assert(#scene == world.count, "the scene lacks items")
  end
  local function clear()
    scene:clear()
    scenes.settle(scene)
  end
  return { name = name, run = build }, { name = name, prepare = check_full, run = clear }
end

report.section "Building and clearing: 1,000,000 objects against 100,000"
for _, layout in ipairs { "uniform", "clustered" } do
  local build_small, clear_small = life_cycle(worlds[layout](SMALL))
  local build_large, clear_large = life_cycle(worlds[layout](LARGE))
  harness.time(1, { build_small, clear_small, build_large, clear_large }, SCHEDULE)
  report.cost("build, " .. layout, build_large, build_small, ABOUT_LINEAR)
  report.cost("clear, " .. layout, clear_large, clear_small, ABOUT_LINEAR)
end
