-- Double-precision 4x4 matrices, as 16 numbers in column-major order.
local lists = require "spec.support.lists"
local vector = require "spec.support.vector"

local matrix = {}

-- The affine matrix with these columns.
function matrix.from_axes(x, y, z, origin)
  return lists.flatten { x, { 0 }, y, { 0 }, z, { 0 }, origin, { 1 } }
end

function matrix.translation(offset)
  return matrix.from_axes(vector.AXES[1], vector.AXES[2], vector.AXES[3], offset)
end

function matrix.scaling(x, y, z)
  return matrix.from_axes({ x, 0, 0 }, { 0, y, 0 }, { 0, 0, z }, { 0, 0, 0 })
end

-- Rodrigues' formula, about a unit axis.
function matrix.rotation(axis, angle)
  local function turn(v)
    local turned = vector.scale(v, math.cos(angle))
    turned = vector.along(turned, vector.cross(axis, v), math.sin(angle))
    return vector.along(turned, axis, vector.dot(axis, v) * (1 - math.cos(angle)))
  end
  local axes = lists.map(vector.AXES, turn)
  return matrix.from_axes(axes[1], axes[2], axes[3], { 0, 0, 0 })
end

-- The product of two or more matrices.
function matrix.multiply(a, b, ...)
  if not b then
    return a
  end
  local product = {}
  for column = 0, 12, 4 do
    for row = 1, 4 do
      local sum = 0
      for k = 0, 3 do
        sum = sum + a[4 * k + row] * b[column + k + 1]
      end
      product[column + row] = sum
    end
  end
  return matrix.multiply(product, ...)
end

function matrix.transpose(m)
  return lists.generate(16, function(i)
    return m[(i - 1) % 4 * 4 + math.ceil(i / 4)]
  end)
end

-- The point after the division by w, and w.
function matrix.apply(m, p)
  local function row(i)
    return m[i] * p[1] + m[i + 4] * p[2] + m[i + 8] * p[3] + m[i + 12]
  end
  local w = row(4)
  return { row(1) / w, row(2) / w, row(3) / w }, w
end

return matrix
