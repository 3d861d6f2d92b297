-- The seeded cameras of the open world.
local cull = require "cull"
local random = require "bench.support.random"

---@class bench.Lens
---@field name string
---@field far number
---@field fov number
---@field roam number How far from the middle the eye may be.

local HEADINGS, EYE_HEIGHT = 16, 12
local PAN_FRAMES, PAN_TURN, PAN_STEP = 64, math.rad(0.5), 0.1

local cameras = {}

---@param world bench.World
---@return bench.Lens[] lenses The narrow one sees about 1% of the world, the wide one about 20%.
function cameras.lenses(world)
  local side, fov = world.side, math.rad(60)
  return {
    { name = "narrow", fov = fov, far = 0.097 * side, roam = 0.3 * side },
    { name = "wide", fov = fov, far = 0.455 * side, roam = 0.03 * side },
  }
end

---@param world bench.World
---@return bench.Lens
function cameras.shadow_lens(world)
  return { name = "shadow", fov = 1, far = 150, roam = 0.3 * world.side }
end

---@param lens bench.Lens
---@param heading number
---@param x number
---@param z number
---@return cull.Frustum
local function camera_at(lens, heading, x, z)
  return cull.Frustum.perspective {
    position = { x, EYE_HEIGHT, z },
    direction = { math.sin(heading), 0, -math.cos(heading) },
    fov = lens.fov,
    aspect = 16 / 9,
    near = 1,
    far = lens.far,
  }
end

---Each looks another way, from another place.
---@param lens bench.Lens
---@return cull.Frustum[]
function cameras.jumping(lens)
  local list, between = {}, random.new(3)
  for i = 1, HEADINGS do
    list[i] = camera_at(lens, 2 * math.pi * i / HEADINGS, random.in_disc(between, lens.roam))
  end
  return list
end

---A walk that turns as it goes and comes back, so that it repeats with no jump.
---@param lens bench.Lens
---@return cull.Frustum[]
function cameras.panning(lens)
  local list = {}
  for i = 1, PAN_FRAMES do
    local progress = math.abs(i - PAN_FRAMES / 2)
    list[i] = camera_at(lens, 0.3 + progress * PAN_TURN, 0, -progress * PAN_STEP)
  end
  return list
end

return cameras
