-- Culls the view, then draws a frame: the sun's cascades, the lamps' cube maps, and the view.
local Stage = require "examples.love.stage"
local Trees = require "examples.love.trees"
local compile_shaders = require "examples.love.shaders"
local cull = require "cull"

local graphics = love.graphics
local unpack = unpack ---@diagnostic disable-line: deprecated
local LAMP_RESOLUTION = 512

---One of the frame's three parts: whether it is culled, and what it took in the latest frame.
---@class village.Part
---@field culling boolean
---@field objects integer
---@field trees integer
---@field maps_drawn integer
---@field maps_reused integer
---@field cull_seconds number

---@class village.Renderer
---@field stage village.Stage
---@field parts { camera: village.Part, sun: village.Part, lamps: village.Part }
---@field occlusion boolean
---@field trees village.Trees
---@field shaders { depth: love.Shader, sky: love.Shader, surface: love.Shader }
---@field sun_maps love.Canvas
---@field lamp_maps love.Canvas[]
---@field visible any[] reused by the camera's cull
---@field fades number[] one for each of `visible`
---@field visible_lamps cull.Light[]
local Renderer = {}
Renderer.__index = Renderer

---@param culling boolean
---@return village.Part
local function new_part(culling)
  return {
    culling = culling,
    objects = 0,
    trees = 0,
    maps_drawn = 0,
    maps_reused = 0,
    cull_seconds = 0,
  }
end

---@param map love.Canvas
---@return love.Canvas
local function comparing(map)
  map:setDepthSampleMode "greater"
  map:setFilter("linear", "linear")
  return map
end

function Renderer:create_maps()
  local size, layers = Stage.SUN.resolution, Stage.SUN.cascades
  local settings = { type = "array", format = "depth24", readable = true }
  self.sun_maps = comparing(graphics.newCanvas(size, size, layers, settings))
  self.shaders.surface:send("sun_maps", self.sun_maps)
  settings.type = "cube"
  for i in ipairs(self.stage.lamps) do
    self.lamp_maps[i] = comparing(graphics.newCanvas(LAMP_RESOLUTION, LAMP_RESOLUTION, settings))
  end
  self.shaders.surface:send("lamp_maps", unpack(self.lamp_maps))
end

---@param stage village.Stage
---@return village.Renderer
function Renderer.new(stage)
  local self = setmetatable(
    { stage = stage, lamp_maps = {}, visible = {}, fades = {}, visible_lamps = {} },
    Renderer
  )
  self.parts = { camera = new_part(true), sun = new_part(true), lamps = new_part(true) }
  self.occlusion = true
  self.trees = Trees.new(stage.world)
  self.shaders = compile_shaders(#stage.lamps)
  self.shaders.sky:send("sunlight", stage.world.sunlight)
  self.shaders.surface:send("sunlight", stage.world.sunlight)
  self:create_maps()
  return self
end

---@param culling boolean
function Renderer:set_culling(culling)
  for _, part in pairs(self.parts) do
    part.culling = culling
  end
end

---Makes one of cull's calls, and charges its time to a part.
---@param part village.Part
---@param call function
---@return any, any
local function timed(part, call, ...)
  local start = love.timer.getTime()
  local first, second = call(...)
  part.cull_seconds = part.cull_seconds + love.timer.getTime() - start
  return first, second
end

---@param shader love.Shader
---@param viewpoint cull.Pass|village.Camera
local function look_through(shader, viewpoint)
  graphics.setShader(shader)
  shader:send("view", "column", viewpoint.view)
  shader:send("projection", "column", viewpoint.projection)
end

---@param object village.Object
function Renderer:draw_model(object)
  local shader = graphics.getShader()
  shader:send("instanced", false)
  shader:send("model", "column", self.stage:world_transform(object))
  graphics.draw(object.model.mesh)
end

---@param part village.Part
---@param object village.Object
function Renderer:draw_object(part, object)
  self:draw_model(object)
  part.objects = part.objects + 1
end

---@param part village.Part
function Renderer:draw_everything(part)
  for _, object in ipairs(self.stage.world.objects) do
    self:draw_object(part, object)
  end
  graphics.getShader():send("instanced", true)
  part.trees = part.trees + self.trees:draw_all()
end

---Draws a cull's result. The forest is one item of it, whose trees are culled in their turn.
---@param part village.Part
---@param items any[]
---@param camera cull.Frustum|cull.View
function Renderer:draw_items(part, items, camera)
  local forest = self.stage.forest
  for _, item in ipairs(items) do
    if item == forest then
      local count, draws = timed(part, forest.cull, forest, camera, self.trees.buffer)
      graphics.getShader():send("instanced", true)
      self.trees:draw_survivors(draws)
      part.trees = part.trees + count
    elseif not item.is_flower then
      self:draw_object(part, item)
    end
  end
end

---@param part village.Part
---@param pass cull.Pass
---@param target table a layer or face of a depth canvas
function Renderer:update_map(part, pass, target)
  if part.culling and not pass.changed then
    part.maps_reused = part.maps_reused + 1
    return
  end
  part.maps_drawn = part.maps_drawn + 1
  graphics.setCanvas { depthstencil = target }
  graphics.clear(false, false, true)
  look_through(self.shaders.depth, pass)
  if part.culling then
    self:draw_items(part, pass.casters, pass.frustum)
  else
    self:draw_everything(part)
  end
end

---@param camera village.Camera
function Renderer:update_sun(camera)
  local part, shadows, view = self.parts.sun, self.stage.shadows, self.stage.view
  local matrices, ends = {}, {}
  for i, pass in ipairs((timed(part, shadows.cull, shadows, self.stage.sun, view))) do
    self:update_map(part, pass, { self.sun_maps, layer = i })
    matrices[i], ends[i] = cull.mat4.multiply(pass.projection, pass.view), pass.split_far
  end
  self.shaders.surface:send("culling_view", "column", camera.view)
  self.shaders.surface:send("cascade_matrices", "column", unpack(matrices))
  self.shaders.surface:send("cascade_ends", unpack(ends))
end

---@return table<cull.Light, boolean>
function Renderer:lamps_in_use()
  local part, shadows, lamps = self.parts.lamps, self.stage.shadows, self.stage.lamps
  if part.culling then
    lamps = timed(part, shadows.visible_lights, shadows, lamps, self.stage.view, self.visible_lamps)
  end
  local in_use = {}
  for _, lamp in ipairs(lamps) do
    in_use[lamp] = true
  end
  return in_use
end

function Renderer:update_lamps()
  local part, shadows, view = self.parts.lamps, self.stage.shadows, self.stage.view
  local in_use, uniforms = self:lamps_in_use(), {}
  for i, lamp in ipairs(self.stage.lamps) do
    local at = self.stage.world.lamps[i]
    uniforms[i] = { at[1], at[2], at[3], in_use[lamp] and 1 or 0 }
    if in_use[lamp] then
      for face, pass in ipairs((timed(part, shadows.cull, shadows, lamp, view))) do
        self:update_map(part, pass, { self.lamp_maps[i], face = face })
      end
    end
  end
  self.shaders.surface:send("lamps", unpack(uniforms))
end

---@param camera village.Camera
function Renderer:draw_sky(camera)
  graphics.push "all"
  graphics.setDepthMode("always", false)
  look_through(self.shaders.sky, camera)
  graphics.rectangle("fill", -1, -1, 2, 2)
  graphics.pop()
end

---Flowers thin out as they near their distance limit, so that none pops.
---@param eye number[] the culling camera's
function Renderer:draw_flowers(eye)
  local stage, surface = self.stage, self.shaders.surface
  local fades = self.parts.camera.culling and stage.view:fades(self.fades)
  for i, item in ipairs(fades and self.visible or stage.world.flowers) do
    if item ~= stage.forest and item.is_flower then
      surface:send("faded", fades and fades[i] or Stage.fade_without_culling(item, eye))
      self:draw_model(item)
    end
  end
  surface:send("faded", 0)
end

---@param camera village.Camera
function Renderer:draw_view(camera)
  local part = self.parts.camera
  graphics.clear(false, false, true)
  self:draw_sky(camera)
  look_through(self.shaders.surface, camera)
  self.shaders.surface:send("eye", camera.position)
  if part.culling then
    self:draw_items(part, self.visible, self.stage.view)
  else
    self:draw_everything(part)
  end
end

---@param camera village.Camera
function Renderer:cull_view(camera)
  local view = self.stage.view
  view:set { occlusion = self.occlusion }
  timed(self.parts.camera, view.cull, view, camera.frustum, self.visible)
end

---Draws into the current target what `culling_camera` can see, as `camera` sees it.
---@param camera village.Camera
---@param culling_camera village.Camera
function Renderer:draw(camera, culling_camera)
  for name, part in pairs(self.parts) do
    self.parts[name] = new_part(part.culling)
  end
  self:cull_view(culling_camera)
  graphics.push "all"
  graphics.setDepthMode("less", true)
  graphics.push "all"
  self:update_sun(culling_camera)
  self:update_lamps()
  graphics.pop()
  self:draw_view(camera)
  self:draw_flowers(culling_camera.position)
  graphics.pop()
end

return Renderer
