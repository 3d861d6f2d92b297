-- Cameras with every kind of lens: the library's frustum, and the sight lines in double precision.
local Camera = require "spec.support.camera"
local conventions = require "spec.support.conventions"
local cull = require "cull"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local Lens = {}
Lens.__index = Lens

Lens.KINDS = {
  "perspective",
  "orthographic",
  "reversed",
  "infinite",
  "off-axis",
  "off-axis orthographic",
  "oblique",
}

local REVERSED = { depth = "0..1", reversed = true }

local function random_camera(random, kind, distance)
  local options = {
    position = vector.scale(random:direction(), distance),
    direction = random:direction(),
    up = random:direction(),
    near = random:number(0.2, 2),
    far = random:number(60, 100),
  }
  if kind:find "orthographic" then
    options.width, options.height = random:number(20, 40), random:number(20, 40)
  else
    options.fov, options.aspect = random:number(0.6, 1.8), random:number(0.7, 1.8)
  end
  return Camera.new(options)
end

-- Lengyel's oblique near plane, for an OpenGL projection. `plane` is in view space.
function Lens.clip_obliquely(m, plane)
  local x, y = (plane[1] < 0 and -1 or 1) / m[1], (plane[2] < 0 and -1 or 1) / m[6]
  local scale = 2 / (plane[1] * x + plane[2] * y - plane[3] + plane[4] * (1 + m[11]) / m[15])
  for column = 1, 4 do
    m[4 * column - 1] = scale * plane[column] - m[4 * column]
  end
end

local function projection_of(lens, random, kind, convention)
  local camera = lens.camera
  if kind == "infinite" then
    camera = Camera.new(lists.with(camera.options, { far = math.huge }))
  end
  local shift = matrix.translation { -lens.shift[1], -lens.shift[2], 0 }
  local projection = matrix.multiply(shift, camera:projection(convention))
  if kind == "oblique" then
    local tilt = random:vector(-0.4, 0.4)
    Lens.clip_obliquely(projection, { tilt[1], tilt[2], -1, -random:number(2, 8) })
  end
  return projection
end

-- One of that kind, `distance` from the origin.
function Lens.new(random, kind, distance)
  local lens = setmetatable({ camera = random_camera(random, kind, distance) }, Lens)
  local convention = kind == "reversed" and REVERSED or nil
  lens.shift = kind:find "off%-axis" and random:vector(-1.2, 1.2) or { 0, 0 }
  lens.projection = projection_of(lens, random, kind, convention)
  lens.depths = { conventions.depths(convention) }
  table.sort(lens.depths)
  if kind == "perspective" or kind == "orthographic" then
    lens.frustum = fixtures.frustum(lens.camera)
  else
    lens.frustum = cull.Frustum.from_camera(lens.projection, lens.camera:view(), convention)
  end
  return lens
end

-- The world point at x and y, both -1..1 across the picture.
function Lens:point(x, y, depth)
  return self.camera:point(x + self.shift[1], y + self.shift[2], depth)
end

-- Where a world point is in the picture, and its depth.
function Lens:project(point)
  local camera = self.camera
  local offset = vector.subtract(point, camera.position)
  local depth = vector.dot(offset, camera.forward)
  local half_width, half_height = camera:half_size(depth)
  return vector.dot(offset, camera.right) / half_width - self.shift[1],
    vector.dot(offset, camera.up) / half_height - self.shift[2],
    depth
end

-- How far inside the near and far planes a point of the picture is, in clip space.
local function clearances(lens, x, y, depth)
  local m, half_width, half_height = lens.projection, lens.camera:half_size(depth)
  local across = m[3] * (x + lens.shift[1]) * half_width + m[7] * (y + lens.shift[2]) * half_height
  local z, w = across - m[11] * depth + m[15], m[16] - m[12] * depth
  return { z - lens.depths[1] * w, lens.depths[2] * w - z }
end

-- The sight line through a point of the picture. Its parameter is the depth, and it is between the
-- near and far planes from `first` to `last`.
function Lens:ray(x, y)
  local camera, at_0, at_1 = self.camera, clearances(self, x, y, 0), clearances(self, x, y, 1)
  local across, up = x + self.shift[1], y + self.shift[2]
  local ray = {
    origin = self:point(x, y, 0),
    direction = vector.subtract(camera:offset(across, up, 1), camera:offset(across, up, 0)),
    first = 0,
    last = math.huge,
  }
  for plane = 1, 2 do
    local slope = at_1[plane] - at_0[plane]
    if slope > 1e-12 then
      ray.first = math.max(ray.first, -at_0[plane] / slope)
    elseif slope < -1e-12 then
      ray.last = math.min(ray.last, -at_0[plane] / slope)
    end
  end
  return ray
end

return Lens
