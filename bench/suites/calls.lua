-- What one call costs in an open world, with no peer: the figures to budget a frame with.
local cull = require "cull"
local harness = require "bench.support.harness"
local random = require "bench.support.random"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local worlds = require "bench.support.worlds"

local COUNTS = harness.QUICK and { 100000 } or { 1000, 100000 }
local CALLS, SCHEDULE = 1000, { turn = 0.02 }
local OCCLUDER, BOXES, SHAPES = { occluder = true }, {}, { shapes = true }

---@alias bench.Call fun(item: integer, x: number, y: number, z: number, dx: number, dz: number)

---@param world bench.World
---@return {[1]: string, [2]: bench.Call}[]
local function calls_in(world)
  local scene = scenes.of(world, nil, function(_, item)
    return (scenes.fixed(world, item)), item % 10 == 0 and OCCLUDER or nil
  end)
  local movable, out, distances = scenes.of(world, nil, scenes.movable), {}, {}
  local sphere, step = cull.Sphere.new(0, 0, 0, 1), 0
  -- stylua: ignore
  return {
    { "set_position", function(item, x, y, z, dx, dz)
      step = (step + 0.1) % 0.7
      movable:set_position(item, x + dx * step, y, z + dz * step)
    end },
    { "remove and add", function(item)
      movable:remove(item)
      movable:add(item, scenes.fixed(world, item))
    end },
    { "query_sphere", function(_, x, y, z)
      scene:query_sphere(sphere:set(x, y, z, 20), out)
    end },
    { "nearest", function(_, x, y, z)
      scene:nearest(x, y, z, 4, out, nil, distances)
    end },
    { "raycast", function(_, x, y, z, dx, dz)
      scene:raycast(x + 5 * dx, y, z + 5 * dz, dx, 0.01, dz, BOXES)
    end },
    { "raycast with shapes", function(_, x, y, z, dx, dz)
      scene:raycast(x + 5 * dx, y, z + 5 * dz, dx, 0.01, dz, SHAPES)
    end },
    { "line_of_sight", function(_, x, y, z, dx, dz)
      scene:line_of_sight(x + 5 * dx, y, z + 5 * dz, x + 55 * dx, 10, z + 55 * dz)
    end },
  }
end

---@param world bench.World
---@param call bench.Call
---@return fun() sweep Calls it for the first items, which lie anywhere, each with its own heading.
local function sweep(world, call)
  local x, y, z, dx, dz, between = world.x, world.y, world.z, {}, {}, random.new(10)
  for i = 1, CALLS do
    local heading = between(0, 2 * math.pi)
    dx[i], dz[i] = math.cos(heading), math.sin(heading)
  end
  return function()
    for i = 1, CALLS do
      call(i, x[i], y[i], z[i], dx[i], dz[i])
    end
  end
end

report.section "One call"
for _, count in ipairs(COUNTS) do
  local world = worlds.uniform(count)
  for _, call in ipairs(calls_in(world)) do
    local contender = { name = call[1], run = sweep(world, call[2]), calls = CALLS }
    harness.time(1, { contender }, SCHEDULE)
    report.time(("%s, among %s"):format(call[1], report.count(count)), contender)
  end
end
