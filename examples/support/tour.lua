-- Makes up a flight and lamps for a level that brings neither.

local cull = require "cull"

local LAMP_CHOICES = 8
local MOST_BACKDROPS = 3
local FEW_OBJECTS = 100 -- a level of fewer is seen whole, from outside

local tour = {}

---@param objects examples.Object[]
---@return cull.Aabb[]
local function world_boxes(objects)
  local boxes = {}
  for i, object in ipairs(objects) do
    boxes[i] = object.bounds:transformed(object.transform)
  end
  return boxes
end

---Whether a box is a ground plane or a sky round the rest.
---@param box cull.Aabb
---@param rest cull.Aabb
---@return boolean
local function dwarfs(box, rest)
  local size, rest_size = math.max(box:half_extents()), math.max(rest:half_extents())
  local is_flat = select(2, box:half_extents()) < size / 20
  return size > (is_flat and 4 or 100) * rest_size
end

---@param boxes cull.Aabb[]
---@return cull.Aabb[] # smallest first
local function without_backdrops(boxes)
  local sizes, order = {}, {}
  for i, box in ipairs(boxes) do
    sizes[box], order[box] = math.max(box:half_extents()), i
  end
  table.sort(boxes, function(a, b)
    return sizes[a] < sizes[b] or sizes[a] == sizes[b] and order[a] < order[b]
  end)
  local kept, rest = {}, cull.Aabb.empty()
  for i, box in ipairs(boxes) do
    if i == 1 or i <= #boxes - MOST_BACKDROPS or not dwarfs(box, rest) then
      kept[#kept + 1] = box
      rest:merged(box, rest)
    end
  end
  return kept
end

---@param boxes cull.Aabb[]
---@param corner "min"|"max"
---@param share number
---@return number[] # on each axis, the value that this share of the corners lie below
local function percentile(boxes, corner, share)
  local point = {}
  for axis = 1, 3 do
    local values = {}
    for i, box in ipairs(boxes) do
      values[i] = select(axis, box[corner](box))
    end
    table.sort(values)
    point[axis] = values[1 + math.floor(share * (#values - 1) + 0.5)]
  end
  return point
end

---Where most objects are: a stray prop must not set the scale.
---@param boxes cull.Aabb[]
---@param strays number the share to leave out at each end
---@return number[] middle, number radius
local function busy_region(boxes, strays)
  local low, high = percentile(boxes, "min", strays), percentile(boxes, "max", 1 - strays)
  local sphere = cull.Aabb.from_min_max(low, high):bounding_sphere()
  return { sphere:center() }, sphere:radius() > 0 and sphere:radius() or 1
end

---@param middle number[]
---@param radius number
---@param distance number
---@return cull.PerspectiveOptions
local function overview(middle, radius, distance)
  return {
    position = { middle[1], middle[2] + distance / 4, middle[3] + distance },
    direction = { 0, -1, -4 },
    up = { 0, 1, 0 },
    fov = math.rad(60),
    aspect = 16 / 9,
    near = radius / 1000,
    far = distance + 1.5 * radius,
  }
end

---@param point number[]
---@param pivot number[]
---@param angle number about the vertical
---@return number[]
local function turned(point, pivot, angle)
  local x, z, cos, sin = point[1] - pivot[1], point[3] - pivot[3], math.cos(angle), math.sin(angle)
  return { point[1] + x * (cos - 1) + z * sin, point[2], point[3] + z * (cos - 1) - x * sin }
end

---@param start table options of a perspective camera, with `direction` and `up`
---@param middle number[]
---@return fun(t: number): cull.PerspectiveOptions
local function orbit(start, middle)
  local origin = { 0, 0, 0 }
  return function(t)
    local angle = 2 * math.pi * t
    return {
      position = turned(start.position, middle, angle),
      direction = turned(start.direction, origin, angle),
      up = turned(start.up, origin, angle),
      fov = start.fov,
      aspect = start.aspect,
      near = start.near,
      far = start.far,
    }
  end
end

---@param point number[]
---@param others number[][]
---@return number # to the nearest of them, as seen from above
local function clearance(point, others)
  local least = math.huge
  for _, other in ipairs(others) do
    least = math.min(least, (point[1] - other[1]) ^ 2 + (point[3] - other[3]) ^ 2)
  end
  return math.sqrt(least)
end

---@param box cull.Aabb
---@param serial integer successive ones scatter evenly over the box
---@param range number
---@param region cull.Aabb a large box counts only as far as this reaches
---@return number[]
local function place_over(box, serial, range, region)
  local place = { 0, select(2, box:max()) + range / 8, 0 }
  for axis, step in pairs { [1] = 0.7548776662, [3] = 0.5698402910 } do
    local least, most = select(axis, region:min()), (select(axis, region:max()))
    local low = math.min(math.max(select(axis, box:min()), least), most) - range / 4
    local high = math.min(math.max(select(axis, box:max()), least), most) + range / 4
    place[axis] = low + (high - low) * (serial * step % 1)
  end
  return place
end

---Hangs lamps over objects, so that they stand where the level is dense. Each takes, of a few
---picked evenly from the whole level, the one furthest from the lamps before it.
---@param boxes cull.Aabb[]
---@param count integer
---@param middle number[]
---@param radius number
---@return cull.Light[]
local function lamps(boxes, count, middle, radius)
  local region, range = cull.Sphere.new(middle, radius):bounding_box(), radius / 8
  local lights, places = {}, {}
  for i = 1, count do
    local best, widest = nil, -1
    for choice = 0, LAMP_CHOICES - 1 do
      local box = boxes[math.ceil((choice + (i - 0.5) / count) / LAMP_CHOICES * #boxes)]
      local place = place_over(box, i * LAMP_CHOICES + choice, range, region)
      local room = clearance(place, places)
      if room > widest then
        best, widest = place, room
      end
    end
    places[i], lights[i] = best, cull.Light.omni { position = best, range = range }
  end
  return lights
end

---The flight is one turn round the level, from its camera if that is a perspective one.
---@param objects examples.Object[]
---@param camera gltf.Camera?
---@param light_count integer
---@return fun(t: number): cull.PerspectiveOptions camera_at
---@return cull.Light[] lights
function tour.plan(objects, camera, light_count)
  local boxes = without_backdrops(world_boxes(objects))
  local is_small = #boxes < FEW_OBJECTS
  local middle, radius = busy_region(boxes, is_small and 0 or 0.05)
  local start = camera and camera.options.fov and camera.options
    or overview(middle, radius, is_small and 2 * radius or radius / 2)
  return orbit(start, middle), lamps(boxes, light_count, middle, radius)
end

return tour
