-- A village in a forest at sundown, for LÖVE 11. Start it with examples/love/run.
-- stage.lua describes the world to cull, and renderer.lua draws what cull returns.
---@diagnostic disable: duplicate-set-field -- level/ is another program.
local Camera = require "examples.love.camera"
local DepthInset = require "examples.love.depth_inset"
local Renderer = require "examples.love.renderer"
local Stage = require "examples.love.stage"
local World = require "examples.love.world"
local hud = require "examples.love.hud"

local FOREST_REACH = 320
local METRES_A_SECOND = 30

local renderer ---@type village.Renderer
local inset ---@type village.DepthInset
local camera ---@type village.Camera
local frozen ---@type village.Camera?
local time = 0

function love.load()
  love.graphics.setFont(love.graphics.newFont(13))
  renderer = Renderer.new(Stage.new(World.new(FOREST_REACH)))
  inset = DepthInset.new()
  camera = Camera.new({ 3, 17, 46 }, -0.1, -0.15)
end

---@param seconds number
function love.update(seconds)
  camera:follow_keys(METRES_A_SECOND * seconds)
  time = time + seconds
  renderer.stage.world:animate(time)
  renderer.stage:follow_world()
end

function love.draw()
  renderer:draw(camera, frozen or camera)
  if frozen then
    hud.draw_outline(frozen.frustum, camera)
  end
  local pick = love.window.hasMouseFocus()
    and renderer.stage:pick(camera.position, camera:ray(love.mouse.getPosition()))
  if pick then
    hud.draw_pick(pick, camera)
  end
  if renderer.occlusion and renderer.parts.camera.culling then
    inset:draw(renderer.stage.view)
  end
  hud.draw_counts(renderer, frozen ~= nil)
  hud.draw_keys()
end

---@param right number
---@param down number
function love.mousemoved(_, _, right, down)
  camera:follow_mouse(right, down)
end

---@param key love.KeyConstant
function love.keypressed(key)
  if key == "c" then
    renderer:set_culling(not renderer.parts.camera.culling)
  elseif key == "o" then
    renderer.occlusion = not renderer.occlusion
  elseif key == "f" then
    frozen = not frozen and Camera.new(camera.position, camera.yaw, camera.pitch) or nil
  elseif key == "escape" then
    love.event.quit()
  end
end
