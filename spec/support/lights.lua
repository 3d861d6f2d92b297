-- One light of each kind, for the specs that hold for all three.
local cull = require "cull"
local lists = require "spec.support.lists"

local lights = {}

lights.KINDS = { "omni", "spot", "directional" }

-- Each shines down on what fixtures.camera() sees round (0, 0, -10).
lights.OPTIONS = {
  omni = { position = { 0, 20, -10 }, range = 40 },
  spot = { position = { 0, 20, -10 }, direction = { 0, -1, 0 }, half_angle = 0.7, range = 40 },
  directional = { direction = { 0, -1, 0 } },
}

-- The pass that holds (0, 0, -10), and the number of passes.
lights.PASS_BELOW = { omni = 4, spot = 1, directional = 1 }
lights.PASS_COUNT = { omni = 6, spot = 1, directional = 4 }

function lights.new(kind, changes)
  return cull.Light[kind](lists.with(lights.OPTIONS[kind], changes))
end

-- The numbers of the passes for which test(pass) holds.
function lights.passes_where(passes, test)
  return lists.filter(lists.range(1, #passes), function(number)
    return test(passes[number])
  end)
end

function lights.passes_with(passes, item)
  return lights.passes_where(passes, function(pass)
    return lists.set(pass.casters)[item]
  end)
end

return lights
