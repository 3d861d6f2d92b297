-- The omni scene: a small world lit by 32 shadowed lights.
local cull = require "cull"
local frames = require "bench.support.frames"
local motion = require "bench.support.motion"
local random = require "bench.support.random"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"
local worlds = require "bench.support.worlds"

---@class bench.OmniOptions
---@field range number
---@field index? "octree"|"flat"
---@field moving? "lights"|"casters"
---@field buffers? boolean

local CASTERS, LIGHTS, FRAMES, LIGHT_STEP = 1542, 32, 4, 0.1

local omni_scene = {}

---@return number[][]
function omni_scene.light_positions()
  local positions, between = {}, random.new(5)
  for i = 1, LIGHTS do
    local x, z = random.in_disc(between, 160)
    positions[i] = { x, between(5, 15), z }
  end
  return positions
end

---@param lights cull.Light[]
---@return fun(frame: integer)
local function light_mover(lights)
  local positions = omni_scene.light_positions()
  return function(frame)
    for i = 1, #lights do
      local home = positions[i]
      lights[i]:set_position(home[1] + frame * LIGHT_STEP, home[2], home[3])
    end
  end
end

---@param scene cull.Scene
---@param world bench.World
---@return fun(frame: integer) move
---@return bench.World[] snapshots By frame.
local function caster_mover(scene, world)
  local walk, positions, snapshots = motion.of_positions(world), {}, {}
  for frame = 1, FRAMES do
    walk:advance()
    positions[frame], snapshots[frame] =
      cull.Buffer.from_string(walk.buffer:string()), walk:snapshot()
  end
  local items = walk:item_buffer(1)
  return function(frame)
    scene:set_positions(items, positions[frame])
  end, snapshots
end

---@param shadows cull.ShadowRenderer
---@param lights cull.Light[]
---@return cull.Pass[]
local function all_passes(shadows, lights)
  local passes = {}
  for _, light in ipairs(lights) do
    for _, pass in ipairs(shadows:cull(light)) do
      passes[#passes + 1] = pass
    end
  end
  return passes
end

---@param shadows cull.ShadowRenderer
---@param lights cull.Light[]
---@param move fun(frame: integer)
---@return bench.Contender
local function contender(shadows, lights, move)
  return {
    name = "shadows:cull",
    run = function(frame)
      move(frame)
      for i = 1, #lights do
        shadows:cull(lights[i])
      end
    end,
    lists = function(frame)
      move(frame)
      return subjects.casters(all_passes(shadows, lights))
    end,
  }
end

---@param options bench.OmniOptions
---@return bench.Contender subject Its frame moves what moves, then culls every light.
---@return bench.Frame[] frames
function omni_scene.new(options)
  local world, lights = worlds.uniform(CASTERS), {}
  local scene = scenes.of(world, options.index, scenes.movable)
  for i, position in ipairs(omni_scene.light_positions()) do
    lights[i] = cull.Light.omni { position = position, range = options.range }
  end
  local move, snapshots = function(_) end, {}
  if options.moving == "lights" then
    move = light_mover(lights)
  elseif options.moving == "casters" then
    move, snapshots = caster_mover(scene, world)
  end
  local shadows, list = cull.ShadowRenderer.new(scene, { buffers = options.buffers }), {}
  for frame = 1, FRAMES do
    move(frame)
    list[frame] = frames.of_passes(snapshots[frame] or world, all_passes(shadows, lights))
  end
  return contender(shadows, lights, move), list
end

return omni_scene
