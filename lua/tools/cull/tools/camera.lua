-- A camera as plain numbers, which can be stored, or given another far plane.

local cull = require "cull"
local vector = require "cull.tools.vector"

local cross, dot, unit = vector.cross, vector.dot, vector.unit

local ROUNDING = 1e-6 -- what a host's float32 matrices leave of symmetry

---@class tools.Camera
---@field position number[]
---@field direction number[]
---@field up number[]
---@field near number
---@field far number
---@field fov number? With `aspect`, unless it is orthographic.
---@field aspect number?
---@field width number? With `height`, if it is.
---@field height number?
---@field shift number[]? Of an off-axis picture's middle, in half widths and half heights.
---@field tilt number[]? Of an oblique near plane: its normal's x and y, if its depth is 1.

local camera = {}

---@param self tools.Camera
---@return number[]
local function view_matrix(self)
  local forward = unit(self.direction)
  local up = unit(vector.across(self.up, forward))
  local view = cull.mat4.trs { 0, 0, 0 }
  for row, axis in ipairs { cross(forward, up), up, vector.scaled(forward, -1) } do
    view[row], view[row + 4], view[row + 8] = axis[1], axis[2], axis[3]
    view[row + 12] = -dot(axis, self.position)
  end
  return view
end

---Clip z is a multiple of the near plane less w, which leaves one number to place the far plane.
---@param self tools.Camera
---@param far number
---@return number[]
local function projection_matrix(self, far)
  local shift, tilt = self.shift or { 0, 0 }, self.tilt or { 0, 0 }
  local half_height = self.fov and math.tan(self.fov / 2) or self.height / 2
  local half_width = self.fov and half_height * self.aspect or self.width / 2
  local scale = self.fov and 2 / (1 - self.near / far) or 2 / (far - self.near)
  local rows = {
    { 1 / half_width, 0, 0, 0 },
    { 0, 1 / half_height, 0, 0 },
    { scale * tilt[1], scale * tilt[2], -scale, -scale * self.near },
    self.fov and { 0, 0, -1, 0 } or { 0, 0, 0, 1 },
  }
  local matrix = {}
  for column = 1, 4 do
    for row, times_w in ipairs { shift[1], shift[2], 1, 0 } do
      matrix[4 * column - 4 + row] = rows[row][column] - times_w * rows[4][column]
    end
  end
  return matrix
end

---@param self tools.Camera
---@param far number? In place of its own.
---@return cull.Frustum
function camera.frustum(self, far)
  far = far or self.far
  if self.shift or self.tilt then
    return cull.Frustum.from_camera(projection_matrix(self, far), view_matrix(self))
  end
  local options = { position = self.position, direction = self.direction, up = self.up }
  options.near, options.far = self.near, far
  if self.fov then
    options.fov, options.aspect = self.fov, self.aspect
    return cull.Frustum.perspective(options)
  end
  options.width, options.height = self.width, self.height
  return cull.Frustum.orthographic(options)
end

---@param plane number[]?
---@param self tools.Camera
---@return number # At which the camera's axis meets it.
local function depth_of(plane, self)
  return plane and -(dot(plane, self.position) + plane[4]) / dot(plane, self.direction) or math.huge
end

---@param x number
---@param y number
---@return number[]?
local function unless_rounding(x, y)
  return math.max(math.abs(x), math.abs(y)) > ROUNDING and { x, y } or nil
end

---@param planes number[][] Left, right, bottom, top, near and perhaps far.
---@param eye number[]
---@return tools.Camera
local function from_planes(planes, eye)
  local left, right, bottom, top, near = planes[1], planes[2], planes[3], planes[4], planes[5]
  local is_perspective = vector.length(cross(left, right)) > 1e-9
  local axis = is_perspective and cross(cross(left, right), cross(bottom, top))
    or cross(left, bottom)
  local ahead = is_perspective and vector.along(left, right, 1) or near
  local forward = unit(vector.scaled(axis, dot(axis, ahead)))
  local up = unit(vector.across(bottom, forward))
  local self = { position = eye, direction = forward, up = up }
  self.near, self.far = depth_of(near, self), depth_of(planes[6], self)

  local function opening(first, second, along)
    local a = is_perspective and dot(first, forward) or dot(first, eye) + first[4]
    local b = is_perspective and dot(second, forward) or dot(second, eye) + second[4]
    a, b = -a / dot(first, along), -b / dot(second, along)
    return math.abs(a - b), (a + b) / math.abs(a - b)
  end
  local aside = cross(forward, up)
  local width, shift_x = opening(left, right, aside)
  local height, shift_y = opening(bottom, top, up)
  if is_perspective then
    self.fov, self.aspect = 2 * math.atan(height / 2), width / height
  else
    self.width, self.height = width, height
  end
  local facing = dot(near, forward)
  self.shift = unless_rounding(shift_x, shift_y)
  self.tilt = unless_rounding(dot(near, aside) / facing, dot(near, up) / facing)
  return self
end

---@param ours number[][]
---@param theirs number[][]
---@return boolean
local function face_the_same_ways(ours, theirs)
  for index, plane in ipairs(theirs) do
    local twin = index <= 2 and ours[3 - index] -- a left-handed camera has these two swapped
    local match = math.max(dot(plane, ours[index] or { 0, 0, 0 }), twin and dot(plane, twin) or 0)
    if match < 1 - ROUNDING then
      return false
    end
  end
  return #ours == #theirs
end

---@param frustum cull.Frustum
---@return tools.Camera? # Nil if it is made from planes, or narrowed by a portal.
function camera.of(frustum)
  local planes, eye = frustum:planes(), { frustum:eye() }
  if not (eye[1] and planes[5]) then
    return nil
  end
  local self = from_planes(planes, eye)
  local is_made, copy = pcall(camera.frustum, self)
  if not (is_made and face_the_same_ways(copy:planes(), planes)) then
    return nil
  end
  if (self.shift or self.tilt) and planes[6] then
    -- A frustum made from a matrix has its far plane pushed out, and this one already has.
    local pushed = depth_of(copy:planes()[6], self)
    self.far = self.fov and 1 / (2 / self.far - 1 / pushed) or 2 * self.far - pushed
  end
  return self
end

return camera
