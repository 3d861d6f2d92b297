-- The edges of a convex volume, open or closed: where two of its planes meet inside all the others.

local edges = {}

local OPEN_LENGTH = 1000 -- World units that an endless edge is cut to.
local PARALLEL = 1e-12
local ROUNDING = 1e-12

---Cuts the line `point + t * direction` to the inside of every plane but its own two.
---@param planes cull.Plane[]
---@param count integer
---@param own integer
---@param other integer
---@param x number
---@param y number
---@param z number
---@param dx number
---@param dy number
---@param dz number
---@return number first, number last The range of t; nothing is left unless `first < last`.
local function clip(planes, count, own, other, x, y, z, dx, dy, dz)
  local first, last = -math.huge, math.huge
  for index = 1, count do
    local plane = planes[index]
    if index ~= own and index ~= other then
      local height = plane[1] * x + plane[2] * y + plane[3] * z + plane[4]
      local slope = plane[1] * dx + plane[2] * dy + plane[3] * dz
      if slope > PARALLEL then
        first = math.max(first, -height / slope)
      elseif slope < -PARALLEL then
        last = math.min(last, -height / slope)
      elseif height < -ROUNDING * math.abs(plane[4]) then
        return 0, 0
      end
    end
  end
  return first, last
end

---@param first number
---@param last number
---@return number first, number last
local function cut_open_ends(first, last)
  if first == -math.huge and last == math.huge then
    return -OPEN_LENGTH / 2, OPEN_LENGTH / 2
  elseif first == -math.huge then
    return last - OPEN_LENGTH, last
  end
  return first, last == math.huge and first + OPEN_LENGTH or last
end

---@param p cull.Plane
---@param q cull.Plane
---@return number? x, number y, number z A point; nil if the planes are parallel.
---@return number dx, number dy, number dz A unit direction.
local function meeting_line(p, q)
  local dx, dy, dz = p[2] * q[3] - p[3] * q[2], p[3] * q[1] - p[1] * q[3], p[1] * q[2] - p[2] * q[1]
  local sine = math.sqrt(dx * dx + dy * dy + dz * dz)
  if sine < PARALLEL then
    return nil, 0, 0, 0, 0, 0
  end
  dx, dy, dz = dx / sine, dy / sine, dz / sine
  local x, y, z = q[4] * p[1] - p[4] * q[1], q[4] * p[2] - p[4] * q[2], q[4] * p[3] - p[4] * q[3]
  return (y * dz - z * dy) / sine, (z * dx - x * dz) / sine, (x * dy - y * dx) / sine, dx, dy, dz
end

---@param planes cull.Plane[]
---@param count integer
---@param own integer
---@param other integer
---@param out number[]
---@param filled integer
---@return integer filled
local function append_edge(planes, count, own, other, out, filled)
  local x, y, z, dx, dy, dz = meeting_line(planes[own], planes[other])
  if not x then
    return filled
  end
  local first, last = cut_open_ends(clip(planes, count, own, other, x, y, z, dx, dy, dz))
  if last - first <= ROUNDING * math.abs(first) then
    return filled
  end
  out[filled + 1], out[filled + 2], out[filled + 3] = x + first * dx, y + first * dy, z + first * dz
  out[filled + 4], out[filled + 5], out[filled + 6] = x + last * dx, y + last * dy, z + last * dz
  return filled + 6
end

---Writes six numbers for each edge, and allocates nothing.
---@param planes cull.Plane[] With unit inward normals.
---@param count integer
---@param out number[]
---@return integer filled
function edges.of_planes(planes, count, out)
  local filled = 0
  for own = 1, count - 1 do
    for other = own + 1, count do
      filled = append_edge(planes, count, own, other, out, filled)
    end
  end
  return filled
end

---Writes the planes that keep one coordinate between two values, leaving out an infinite one.
---@param planes cull.Plane[] Its tables are reused.
---@param count integer Planes already there.
---@param axis integer
---@param low number
---@param high number
---@return integer count
function edges.append_slab(planes, count, axis, low, high)
  for sign = 1, -1, -2 do
    local offset = sign == 1 and -low or high
    if offset < math.huge then
      count = count + 1
      local plane = planes[count] or {}
      plane[1], plane[2], plane[3], plane[4] = 0, 0, 0, offset
      plane[axis] = sign
      planes[count] = plane
    end
  end
  return count
end

return edges
