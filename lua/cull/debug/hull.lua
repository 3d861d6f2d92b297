-- The convex hull of points in a plane, by Andrew's monotone chain.

---@param a number[]
---@param b number[]
---@param c number[]
---@return boolean
local function turns_left(a, b, c)
  return (b[1] - a[1]) * (c[2] - a[2]) > (b[2] - a[2]) * (c[1] - a[1])
end

---Appends one side of the hull, less its last point, where the other side starts.
---@param hull number[][]
---@param points number[][] Sorted.
---@param first integer
---@param last integer
---@param step integer
local function append_chain(hull, points, first, last, step)
  local start = #hull
  for index = first, last, step do
    while #hull >= start + 2 and not turns_left(hull[#hull - 1], hull[#hull], points[index]) do
      hull[#hull] = nil
    end
    hull[#hull + 1] = points[index]
  end
  table.remove(hull)
end

---@param points number[][] Reordered by the call.
---@return number[][]
return function(points)
  table.sort(points, function(a, b)
    return a[1] < b[1] or (a[1] == b[1] and a[2] < b[2])
  end)
  local hull = {}
  append_chain(hull, points, 1, #points, 1)
  append_chain(hull, points, #points, 1, -1)
  return hull
end
