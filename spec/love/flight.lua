-- Renders frames of the example's world, and records each one's hash and counts.
local Camera = require "examples.love.camera"
local Renderer = require "examples.love.renderer"
local Stage = require "examples.love.stage"
local World = require "examples.love.world"
local cull = require "cull"
local lists = require "spec.support.lists"

-- Less forest than the example's, since the software renderer draws all of it into forty maps.
local FOREST_REACH = 128

local Flight = {}
Flight.__index = Flight

local function shrink(model)
  local x, y, z = model.bounds:half_extents()
  model.bounds = cull.Aabb.from_center({ model.bounds:center() }, { x / 4, y / 4, z / 4 })
end

local function shrink_bounds(world)
  local models = lists.set(world.species)
  for _, object in ipairs(world.objects) do
    models[object.model] = true
  end
  for model in pairs(models) do
    shrink(model)
  end
end

-- `fault` is nil, "shrunken" for bounds that are too small, or "untold" for moves the scene misses.
function Flight.new(fault)
  local world = World.new(FOREST_REACH)
  if fault == "shrunken" then
    shrink_bounds(world)
  end
  local stage = Stage.new(world)
  return setmetatable({
    fault = fault,
    world = world,
    stage = stage,
    renderer = Renderer.new(stage),
    canvas = love.graphics.newCanvas(),
  }, Flight)
end

local function camera_of(frame)
  return Camera.new(frame.position, frame.yaw, frame.pitch)
end

-- The hash of what `draw` puts on a canvas.
function Flight.hash(canvas, draw)
  love.graphics.setCanvas { canvas, depth = true }
  draw()
  love.graphics.setCanvas()
  return love.data.encode("string", "hex", love.data.hash("sha256", canvas:newImageData()))
end

function Flight:render(frame)
  self.world:animate(frame.time)
  if self.fault ~= "untold" then
    self.stage:follow_world()
  end
  local camera = camera_of(frame)
  local hash = Flight.hash(self.canvas, function()
    self.renderer:draw(camera, camera)
  end)
  return lists.with(self.renderer.parts, { hash = hash })
end

-- `culled` names the parts to cull: "camera", "sun" and "lamps".
function Flight:fly(frames, culled)
  for name, part in pairs(self.renderer.parts) do
    part.culling = lists.set(culled)[name] or false
  end
  return lists.map(frames, function(frame)
    return self:render(frame)
  end)
end

-- How many entries the lists of these lights have over the frames.
function Flight.count_casters(frames, lights, shadows)
  local count = 0
  for _, frame in ipairs(frames) do
    for _, light in ipairs(lights) do
      for _, pass in ipairs(shadows:cull(light, camera_of(frame).frustum)) do
        count = count + pass.count
      end
    end
  end
  return count
end

return Flight
