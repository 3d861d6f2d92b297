-- A camera that can be flown.
local cull = require "cull"

---@class village.Camera
---@field position number[]
---@field yaw number 0 looks along -Z, and more turns right
---@field pitch number
---@field near number
---@field view number[]
---@field projection number[]
---@field frustum cull.Frustum
local Camera = {}
Camera.__index = Camera

local FOV, NEAR, FAR = math.rad(46), 0.5, 520
local STEEPEST, RADIANS_A_PIXEL = 1.5, 0.003

---@param position number[]
---@param yaw number
---@param pitch number
---@param near? number
---@return village.Camera
function Camera.new(position, yaw, pitch, near)
  local at = { position[1], position[2], position[3] }
  local self =
    setmetatable({ position = at, yaw = yaw, pitch = pitch, near = near or NEAR }, Camera)
  self:refresh()
  self.frustum = cull.Frustum.from_camera(self.projection, self.view)
  return self
end

---@return number x, number y, number z
function Camera:forward()
  local level = math.cos(self.pitch)
  return level * math.sin(self.yaw), math.sin(self.pitch), -level * math.cos(self.yaw)
end

---Brings the matrices up to date with the camera's place and the window's shape.
function Camera:refresh()
  local width, height = love.graphics.getDimensions()
  local at, x, y, z = self.position, self:forward()
  self.view = cull.mat4.look_at(at, { at[1] + x, at[2] + y, at[3] + z }, { 0, 1, 0 }, self.view)
  self.projection = cull.mat4.perspective(FOV, width / height, self.near, FAR, self.projection)
end

---@param x number in the window
---@param y number
---@return number[] direction from the camera's position through that point
function Camera:ray(x, y)
  local width, height = love.graphics.getDimensions()
  local right = (2 * x / width - 1) / self.projection[1]
  local up = (1 - 2 * y / height) / self.projection[6]
  local view, direction = self.view, {}
  for axis = 1, 3 do -- The rows of a view matrix are its right, up and backward axes.
    direction[axis] = right * view[4 * axis - 3] + up * view[4 * axis - 2] - view[4 * axis - 1]
  end
  return direction
end

---@param right number
---@param up number
function Camera:turn(right, up)
  self.yaw = self.yaw + right
  self.pitch = math.min(math.max(self.pitch + up, -STEEPEST), STEEPEST)
end

---@param right number
---@param up number
---@param ahead number
function Camera:fly(right, up, ahead)
  local at, x, y, z = self.position, self:forward()
  at[1] = at[1] + ahead * x + right * math.cos(self.yaw)
  at[2] = at[2] + ahead * y + up
  at[3] = at[3] + ahead * z + right * math.sin(self.yaw)
  self:refresh()
  self.frustum:set_camera(self.projection, self.view)
end

---@param more love.Scancode
---@param less love.Scancode
---@return number
local function key_axis(more, less)
  local is_down = love.keyboard.isScancodeDown
  return (is_down(more) and 1 or 0) - (is_down(less) and 1 or 0)
end

---@param step number How far a key that is held moves it.
function Camera:follow_keys(step)
  self:fly(step * key_axis("d", "a"), step * key_axis("e", "q"), step * key_axis("w", "s"))
end

---@param right number in pixels
---@param down number
function Camera:follow_mouse(right, down)
  if love.mouse.isDown(1, 2) then
    self:turn(RADIANS_A_PIXEL * right, -RADIANS_A_PIXEL * down)
  end
end

return Camera
