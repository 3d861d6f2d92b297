-- A view with levels, limits and events. Its limits drop little, so that it returns nearly as many
-- items as the plain cull that it is compared with.
local cull = require "cull"
local scenes = require "bench.support.scenes"

---@class bench.Policy
---@field scene cull.Scene
---@field view cull.View
---@field events integer How many have been delivered.
---@field package lens bench.Lens
---@field package limits cull.ViewOptions
local Policy = {}
Policy.__index = Policy

---The diameter of an object that is dropped at the far plane; most are twice as large.
local SMALLEST = 2.5

---@param lens bench.Lens
---@param distance number
---@return number
local function view_height(lens, distance)
  return 2 * distance * math.tan(lens.fov / 2)
end

---@param world bench.World
---@param lens bench.Lens
---@param sets? integer How many different sets of levels the objects have among them.
---@return bench.Policy
function Policy.new(world, lens, sets)
  local far = lens.far
  local levels = {}
  for set = 1, sets or 1 do
    local step = 0.25 * far * 0.95 ^ (set - 1)
    levels[set] = { lods = { step, 2 * step, 3 * step } }
  end
  local self = setmetatable({ lens = lens, events = 0 }, Policy)
  self.scene = scenes.of(world, nil, function(_, item)
    return scenes.fixed(world, item), levels[item % #levels + 1]
  end)
  local function count_event()
    self.events = self.events + 1
  end
  -- The frustum's far corners are 1.54 times `far` away.
  self.limits = { max_distance = 1.45 * far, min_screen_size = SMALLEST / view_height(lens, far) }
  self.view = cull.View.new(self.scene, self.limits)
  self.view:set { hysteresis = 0.05, on_enter = count_event, on_leave = count_event }
  return self
end

---@param world bench.World
---@param item integer
---@param camera cull.Frustum
---@return boolean is_beyond Whether it is too far or too small, give or take rounding.
function Policy:may_drop(world, item, camera)
  local x, y, z = camera:eye()
  local distance = 1.0001
    * math.sqrt((world.x[item] - x) ^ 2 + (world.y[item] - y) ^ 2 + (world.z[item] - z) ^ 2)
  local diameter = 2 * math.sqrt(world.ex[item] ^ 2 + world.ey[item] ^ 2 + world.ez[item] ^ 2)
  return distance > self.limits.max_distance
    or diameter / view_height(self.lens, distance) < self.limits.min_screen_size
end

---@param name string
---@param cameras cull.Frustum[]
---@return bench.Contender contender Its `run` returns the items.
function Policy:contender(name, cameras)
  local view, out = self.view, {}
  return {
    name = name,
    run = function(frame)
      return (view:cull(cameras[frame], out))
    end,
  }
end

return Policy
