-- A double-precision camera, from the options of Frustum.perspective or Frustum.orthographic.
local Volume = require "spec.support.volume"
local conventions = require "spec.support.conventions"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local DEFAULTS = { position = { 0, 0, 0 }, direction = { 0, 0, -1 }, up = { 0, 1, 0 } }

local Camera = {}
Camera.__index = Camera

function Camera.new(options)
  local camera = setmetatable(lists.with(DEFAULTS, options), Camera)
  camera.options = options
  camera.forward = vector.unit(camera.direction)
  camera.right = vector.unit(vector.cross(camera.forward, camera.up))
  camera.up = vector.cross(camera.right, camera.forward)
  return camera
end

-- Half the width and height of the picture at a depth.
function Camera:half_size(depth)
  if not self.fov then
    return self.width / 2, self.height / 2
  end
  local half_height = math.tan(self.fov / 2) * depth
  return half_height * (self.aspect or 1), half_height
end

function Camera:offset(x, y, depth)
  local half_width, half_height = self:half_size(depth)
  local offset = vector.along(vector.scale(self.forward, depth), self.right, x * half_width)
  return vector.along(offset, self.up, y * half_height)
end

-- The world point at x and y, both -1..1 across the picture.
function Camera:point(x, y, depth)
  return vector.add(self.position, self:offset(x, y, depth))
end

function Camera:volume()
  local offsets = {}
  for _, depth in ipairs { self.near, self.far } do
    for _, corner in ipairs { { -1, -1 }, { 1, -1 }, { -1, 1 }, { 1, 1 } } do
      offsets[#offsets + 1] = self:offset(corner[1], corner[2], depth)
    end
  end
  return Volume.new(self.position, offsets)
end

function Camera:view()
  local turn = matrix.from_axes(self.right, self.up, vector.scale(self.forward, -1), { 0, 0, 0 })
  local shift = matrix.translation(vector.scale(self.position, -1))
  return matrix.multiply(matrix.transpose(turn), shift)
end

-- Column-major, whatever the convention's layout.
function Camera:projection(convention)
  if convention == "lovr" and not self.fov then
    convention = { depth = "0..1" }
  end
  local half_width, half_height = self:half_size(1)
  local flip = conventions.fields(convention).flip_y and -1 or 1
  local at_near, at_far = conventions.depths(convention)
  local m = matrix.scaling(1 / half_width, flip / half_height, 0)
  if self.fov then
    m[15] = (at_near - at_far) / (1 / self.near - 1 / self.far)
    m[11], m[12], m[16] = m[15] / self.far - at_far, -1, 0
  else
    m[11] = (at_near - at_far) / (self.far - self.near)
    m[15] = at_near + m[11] * self.near
  end
  return m
end

local OMNI_FACES = {
  { direction = { 1, 0, 0 }, up = { 0, -1, 0 } },
  { direction = { -1, 0, 0 }, up = { 0, -1, 0 } },
  { direction = { 0, 1, 0 }, up = { 0, 0, 1 } },
  { direction = { 0, -1, 0 }, up = { 0, 0, -1 } },
  { direction = { 0, 0, 1 }, up = { 0, -1, 0 } },
  { direction = { 0, 0, -1 }, up = { 0, -1, 0 } },
}

-- The six cameras of a light with the options of Light.omni.
function Camera.omni_faces(light)
  return lists.map(OMNI_FACES, function(face)
    return Camera.new(lists.with(face, {
      position = light.position,
      fov = light.fov or math.pi / 2,
      near = light.near or light.range / 1000,
      far = light.range,
    }))
  end)
end

return Camera
