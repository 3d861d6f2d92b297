-- The read floor: the time to read each box's 24 bytes.
local builds = require "bench.peers.builds"
local worlds = require "bench.support.worlds"

local floor = {}

---@param world bench.World
---@return bench.Contender
function floor.contender(world)
  local boxes, candidates = worlds.packed(world), {}
  for _, build in ipairs(builds.load("floor")) do
    for _, as_columns in ipairs { false, true } do
      local read = build.module.read
      candidates[#candidates + 1] = {
        name = ("read floor (%s)"):format(build.name),
        run = function()
          read(boxes, as_columns)
        end,
      }
    end
  end
  return builds.audition(candidates, 1)
end

return floor
