-- Seeded cameras. They are pitched and rolled, as a level one takes a shorter path through cull.
local cull = require "cull"
local random = require "bench.support.random"

---@class bench.Lens
---@field name string
---@field near? number By default 1.
---@field far number
---@field fov number
---@field roam number How far from the middle the eye may be.

local HEADINGS, EYE_HEIGHT = 16, 12
local MAX_PITCH, MAX_ROLL = 0.3, 0.05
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
---@param position number[]
---@param heading number
---@param pitch number
---@param roll number
---@return cull.Frustum
local function camera_at(lens, position, heading, pitch, roll)
  local sin, cos, level = math.sin(heading), math.cos(heading), math.cos(pitch)
  return cull.Frustum.perspective {
    position = position,
    direction = { sin * level, math.sin(pitch), -cos * level },
    up = { cos * math.sin(roll), math.cos(roll), sin * math.sin(roll) },
    fov = lens.fov,
    aspect = 16 / 9,
    near = lens.near or 1,
    far = lens.far,
  }
end

---Each looks another way.
---@param lens bench.Lens
---@param place fun(between: bench.Random): number[] Gives the next one's position.
---@return cull.Frustum[]
function cameras.all_round(lens, place)
  local list, between = {}, random.new(3)
  for i = 1, HEADINGS do
    local position, pitch = place(between), between(-MAX_PITCH, MAX_PITCH)
    local heading, roll = 2 * math.pi * i / HEADINGS, between(-MAX_ROLL, MAX_ROLL)
    list[i] = camera_at(lens, position, heading, pitch, roll)
  end
  return list
end

---Each looks another way, from another place.
---@param lens bench.Lens
---@return cull.Frustum[]
function cameras.jumping(lens)
  return cameras.all_round(lens, function(between)
    local x, z = random.in_disc(between, lens.roam)
    return { x, EYE_HEIGHT, z }
  end)
end

---A walk that turns as it goes and comes back, so that it repeats with no jump.
---@param lens bench.Lens
---@return cull.Frustum[]
function cameras.panning(lens)
  local list = {}
  for i = 1, PAN_FRAMES do
    local progress = math.abs(i - PAN_FRAMES / 2)
    local position, heading = { 0, EYE_HEIGHT, -progress * PAN_STEP }, 0.3 + progress * PAN_TURN
    list[i] = camera_at(lens, position, heading, -MAX_PITCH / 2, MAX_ROLL / 2)
  end
  return list
end

return cameras
