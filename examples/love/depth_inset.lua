-- Shows a view's depth buffer in a corner of the window: light is near, and blue is open.
local cull = require "cull"
local ffi = require "ffi"

local graphics = love.graphics
local MARGIN, SHARE_OF_WINDOW = 14, 0.25

local SHADER = [[
vec4 effect(vec4 color, Image depths, vec2 uv, vec2 pixel) {
  float depth = Texel(depths, uv).r;
  if (depth > 1e30) return vec4(0.27, 0.47, 0.75, 1.0);
  float far = clamp(log(depth / 12.0) / log(20.0), 0.0, 1.0);
  return vec4(mix(vec3(1.0, 0.96, 0.88), vec3(0.2, 0.12, 0.17), far), 1.0);
}
]]

---@class village.DepthInset
---@field buffer cull.Buffer
---@field shader love.Shader
---@field pixels love.ImageData
---@field image love.Image
local DepthInset = {}
DepthInset.__index = DepthInset

---@return village.DepthInset
function DepthInset.new()
  local self = { buffer = cull.Buffer.new(), shader = graphics.newShader(SHADER) }
  return setmetatable(self, DepthInset):resize(1, 1)
end

---@param width integer
---@param height integer
---@return village.DepthInset
function DepthInset:resize(width, height)
  self.pixels = love.image.newImageData(width, height, "r32f")
  self.image = graphics.newImage(self.pixels)
  self.image:setFilter "nearest"
  return self
end

---@param view cull.View after a cull with occlusion
function DepthInset:draw(view)
  local width, height = view:depth(self.buffer)
  if width ~= self.image:getWidth() or height ~= self.image:getHeight() then
    self:resize(width, height)
  end
  ffi.copy(self.pixels:getPointer(), self.buffer:pointer(), self.buffer:size())
  self.image:replacePixels(self.pixels)
  local shown_width = SHARE_OF_WINDOW * graphics.getWidth()
  graphics.push "all"
  graphics.setShader(self.shader)
  graphics.draw(
    self.image,
    graphics.getWidth() - MARGIN - shown_width,
    MARGIN,
    0,
    shown_width / width
  )
  graphics.pop()
end

return DepthInset
