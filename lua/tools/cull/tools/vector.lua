-- Vectors as arrays of three numbers.

local vector = {}

---@param a number[]
---@param b number[]
---@return number
function vector.dot(a, b)
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

---@param a number[]
---@param b number[]
---@return number[]
function vector.cross(a, b)
  return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

---@param from number[]
---@param step number[]
---@param times number
---@return number[]
function vector.along(from, step, times)
  return { from[1] + step[1] * times, from[2] + step[2] * times, from[3] + step[3] * times }
end

---@param v number[]
---@param factor number
---@return number[]
function vector.scaled(v, factor)
  return { v[1] * factor, v[2] * factor, v[3] * factor }
end

---@param v number[]
---@return number
function vector.length(v)
  return math.sqrt(vector.dot(v, v))
end

---@param v number[]
---@return number[]
function vector.unit(v)
  return vector.scaled(v, 1 / vector.length(v))
end

---@param v number[]
---@param axis number[] Of length 1.
---@return number[] # The part of `v` that is at right angles to it.
function vector.across(v, axis)
  return vector.along(v, axis, -vector.dot(v, axis))
end

---@param matrix number[] Column-major.
---@param number integer From 1.
---@return number[]
function vector.column(matrix, number)
  return { matrix[4 * number - 3], matrix[4 * number - 2], matrix[4 * number - 1] }
end

---@param matrix number[]
---@param v number[]
---@param weight 0|1 Of the translation: 1 for a point, 0 for a direction.
---@return number[]
function vector.transformed(matrix, v, weight)
  local m, x, y, z = matrix, v[1], v[2], v[3]
  return {
    m[1] * x + m[5] * y + m[9] * z + m[13] * weight,
    m[2] * x + m[6] * y + m[10] * z + m[14] * weight,
    m[3] * x + m[7] * y + m[11] * z + m[15] * weight,
  }
end

return vector
