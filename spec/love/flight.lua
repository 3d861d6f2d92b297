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

local FAULTS = {}

function FAULTS.shrunken(model)
  local box = model.bounds:bounds()
  local x, y, z = box:half_extents()
  model.bounds = cull.Aabb.from_center({ box:center() }, { x / 4, y / 4, z / 4 })
  model.occluder = nil
end

-- The usual mistake: a house's box also fills the air beside its roof.
function FAULTS.oversized(model)
  if model.name == "house" then
    model.occluder = model.bounds:bounds()
  end
end

local function spoil_models(world, spoil)
  local models = lists.set(world.species)
  for _, object in ipairs(world.objects) do
    models[object.model] = true
  end
  for model in pairs(models) do
    spoil(model)
  end
end

-- `fault` is nil, "shrunken" for bounds that are too small, "oversized" for occluders that are too
-- large, or "untold" for moves the scene misses.
function Flight.new(fault)
  local world = World.new(FOREST_REACH)
  if FAULTS[fault] then
    spoil_models(world, FAULTS[fault])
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
  self.stage:follow_joints()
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
function Flight:count_casters(frames, lights, shadows, occlusion)
  local count, view = 0, cull.View.new(self.stage.scene, { occlusion = occlusion })
  for _, frame in ipairs(frames) do
    view:cull(camera_of(frame).frustum)
    for _, light in ipairs(lights) do
      for _, pass in ipairs(shadows:cull(light, view)) do
        count = count + pass.count
      end
    end
  end
  return count
end

return Flight
