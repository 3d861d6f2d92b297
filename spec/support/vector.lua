-- Double-precision vectors, as {x, y, z} arrays.
local vector = {}

vector.AXES = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }

-- a + b * t
function vector.along(a, b, t)
  return { a[1] + b[1] * t, a[2] + b[2] * t, a[3] + b[3] * t }
end

function vector.add(a, b)
  return vector.along(a, b, 1)
end

function vector.subtract(a, b)
  return vector.along(a, b, -1)
end

function vector.scale(a, factor)
  return { a[1] * factor, a[2] * factor, a[3] * factor }
end

function vector.lerp(a, b, t)
  return vector.along(a, vector.subtract(b, a), t)
end

function vector.dot(a, b)
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

function vector.cross(a, b)
  return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

function vector.length(a)
  return math.sqrt(vector.dot(a, a))
end

function vector.distance(a, b)
  return vector.length(vector.subtract(a, b))
end

function vector.unit(a)
  return vector.scale(a, 1 / vector.length(a))
end

return vector
