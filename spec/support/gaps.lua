-- Finds every gap between occluders, however narrow: each triangle's outline is cut out of the
-- picture, in double precision, and convex cells are left. It shares nothing with a depth buffer.
local lists = require "spec.support.lists"
local vector = require "spec.support.vector"

local gaps = {}

-- The part of a convex polygon, in two or three dimensions, where `height` is not negative.
local function clip(polygon, height)
  local kept, a = {}, polygon[#polygon]
  local at_a = a and height(a)
  for _, b in ipairs(polygon) do
    local at_b = height(b)
    if (at_a < 0) ~= (at_b < 0) then
      local t = at_a / (at_a - at_b)
      local z = a[3] and a[3] + (b[3] - a[3]) * t
      kept[#kept + 1] = { a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t, z }
    end
    kept[#kept + 1] = at_b >= 0 and b or nil
    a, at_a = b, at_b
  end
  return kept
end

local function bounded(polygon)
  local left, right, bottom, top = math.huge, -math.huge, math.huge, -math.huge
  for _, point in ipairs(polygon) do
    left, right = math.min(left, point[1]), math.max(right, point[1])
    bottom, top = math.min(bottom, point[2]), math.max(top, point[2])
  end
  polygon.left, polygon.right, polygon.bottom, polygon.top = left, right, bottom, top
  return polygon
end

local function signed_area(polygon)
  local sum, o = 0, polygon[1]
  for i = 3, #polygon do
    local a, b = polygon[i - 1], polygon[i]
    sum = sum + (a[1] - o[1]) * (b[2] - o[2]) - (a[2] - o[2]) * (b[1] - o[1])
  end
  return sum / 2
end

-- The lines a x + b y + c >= 0 round a polygon that has grown by `margin`. Its box blunts spikes.
local function lines_round(polygon, margin)
  local sign, lines, from = signed_area(polygon) > 0 and 1 or -1, {}, polygon[#polygon]
  for _, to in ipairs(polygon) do
    local a, b = sign * (from[2] - to[2]), sign * (to[1] - from[1])
    local length = math.sqrt(a * a + b * b)
    if length > 1e-12 then
      a, b = a / length, b / length
      lines[#lines + 1] = { a, b, margin - a * from[1] - b * from[2] }
    end
    from = to
  end
  local left, right = polygon.left - margin, polygon.right + margin
  local bottom, top = polygon.bottom - margin, polygon.top + margin
  local box = { { 1, 0, -left }, { -1, 0, right }, { 0, 1, -bottom }, { 0, -1, top } }
  return lists.flatten { lines, box }
end

local function is_outside(cell, line)
  for _, point in ipairs(cell) do
    if line[1] * point[1] + line[2] * point[2] + line[3] > 0 then
      return false
    end
  end
  return true
end

local function cut_cell(left_over, cell, lines)
  for _, line in ipairs(lines) do
    if is_outside(cell, line) then
      left_over[#left_over + 1] = cell
      return
    end
  end
  for _, line in ipairs(lines) do
    local function inward(point)
      return line[1] * point[1] + line[2] * point[2] + line[3]
    end
    local outside = clip(cell, function(point)
      return -inward(point)
    end)
    left_over[#left_over + 1] = #outside >= 3 and bounded(outside) or nil
    cell = clip(cell, inward)
  end
end

local function cut_out(cells, outline, margin)
  local left_over, lines = {}, lines_round(outline, margin)
  local left, right = outline.left - margin, outline.right + margin
  local bottom, top = outline.bottom - margin, outline.top + margin
  for _, cell in ipairs(cells) do
    if cell.left > right or cell.right < left or cell.bottom > top or cell.top < bottom then
      left_over[#left_over + 1] = cell
    else
      cut_cell(left_over, cell, lines)
    end
  end
  return left_over
end

-- The camera's own space: right, up and depth.
local function in_view(camera, point)
  local offset, dot = vector.subtract(point, camera.position), vector.dot
  return { dot(offset, camera.right), dot(offset, camera.up), dot(offset, camera.forward) }
end

-- How far a point of the camera's space is behind the near plane, which may be oblique.
local function near_plane(lens)
  local on = lists.map({ { 0, 0 }, { 0.1, 0 }, { 0, 0.1 } }, function(at)
    return in_view(lens.camera, lens:point(at[1], at[2], lens:ray(at[1], at[2]).first))
  end)
  local normal = vector.cross(vector.subtract(on[2], on[1]), vector.subtract(on[3], on[1]))
  return function(point)
    return vector.dot(normal, vector.subtract(point, on[1]))
  end
end

-- A triangle's outline at a depth of 1, and the most that moving its edges by 1 moves that.
local function outline_of(camera, corners)
  local outline, stretch = {}, 1
  for i, corner in ipairs(corners) do
    local scale = camera.fov and 1 / corner[3] or 1
    outline[i] = { corner[1] * scale, corner[2] * scale }
    if camera.fov then
      stretch = math.max(i > 1 and stretch or 0, vector.length(corner) * scale * scale)
    end
  end
  return bounded(outline), stretch
end

-- The cells of the picture that are open as far as `depth`, as lists of {x, y} from -1 to 1.
-- A sight line through one clears each Solid by that solid's `rounding`, at least.
function gaps.find(lens, solids, depth)
  local camera, behind_near, shift = lens.camera, near_plane(lens), lens.shift
  local width, height = camera:half_size(1)
  local function before_depth(point)
    return depth - point[3]
  end
  local function past_the_eye(point)
    return point[3] - 1e-3
  end
  local cells = {
    bounded(lists.map({ { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } }, function(corner)
      return { (corner[1] + shift[1]) * width, (corner[2] + shift[2]) * height }
    end)),
  }
  for _, solid in ipairs(solids) do
    for _, triangle in ipairs(solid.triangles) do
      local a = triangle[1]
      local corners = lists.map({ { 0, 0, 0 }, triangle[2], triangle[3] }, function(edge)
        return in_view(camera, vector.add(a, edge))
      end)
      corners = clip(clip(clip(corners, behind_near), past_the_eye), before_depth)
      if #corners >= 3 then
        local outline, stretch = outline_of(camera, corners)
        if signed_area(outline) * solid.sign >= 0 then
          cells = cut_out(cells, outline, solid.rounding * stretch)
        end
      end
    end
  end
  return lists.map(cells, function(cell)
    return lists.map(cell, function(point)
      return { point[1] / width - shift[1], point[2] / height - shift[2] }
    end)
  end)
end

return gaps
