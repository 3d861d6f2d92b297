-- Random cameras, boxes and transforms for the property specs.
local Box = require "spec.support.box"
local Camera = require "spec.support.camera"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local generate = {}

-- A perspective or orthographic camera that is `distance` from the origin.
function generate.camera(random, distance)
  local options = {
    position = vector.scale(random:direction(), distance),
    direction = random:direction(),
    up = random:direction(),
    near = random:magnitude(0.1, 2),
    far = random:magnitude(50, 400),
  }
  if random:chance(0.75) then
    options.fov, options.aspect = random:number(0.3, 2), random:number(0.5, 2)
  else
    options.width, options.height = random:number(10, 100), random:number(10, 100)
  end
  return Camera.new(options)
end

-- Mostly solid, sometimes flat along an axis or more.
function generate.half_extents(random, largest)
  local half = {}
  for axis = 1, 3 do
    half[axis] = random:chance(0.08) and 0 or random:magnitude(largest / 200, largest)
  end
  return half
end

function generate.box(random, center, spread, largest)
  local middle = vector.add(center, random:vector(-spread, spread))
  return Box.around(middle, generate.half_extents(random, largest))
end

-- A point in the camera's view, often only just: next to a face, an edge or a corner.
function generate.point_in_view(random, camera, near, far)
  local function share()
    local inset = random:magnitude(1e-8, 1e-3)
    return random:chance(0.5) and random:number(0, 1) or random:pick { inset, 1 - inset }
  end
  near, far = near or camera.near, far or camera.far
  return camera:point(2 * share() - 1, 2 * share() - 1, near + (far - near) * share())
end

-- A box with a corner at `point`.
function generate.box_from(random, point, largest)
  local half = generate.half_extents(random, largest)
  for axis = 1, 3 do
    half[axis] = half[axis] * random:pick { -2, 2 }
  end
  return Box.of_points { point, vector.add(point, half) }
end

-- Half of these barely reach into the view; the others lie in it or around it.
function generate.box_near_view(random, camera)
  if random:chance(0.5) then
    return generate.box_from(random, generate.point_in_view(random, camera), 4)
  end
  local depth = random:number(-0.3, 1.4) * camera.far
  local center = camera:point(random:number(-2, 2), random:number(-2, 2), depth)
  return Box.around(center, generate.half_extents(random, camera.far / 5))
end

function generate.rotation(random)
  return matrix.rotation(random:direction(), random:number(0, 2 * math.pi))
end

-- Rotated, unevenly scaled, often mirrored and sometimes sheared.
function generate.transform(random, position)
  local function scale()
    return random:magnitude(0.3, 3) * random:pick { 1, 1, -1 }
  end
  local linear =
    matrix.multiply(generate.rotation(random), matrix.scaling(scale(), scale(), scale()))
  if random:chance(0.3) then
    linear = matrix.multiply(linear, generate.rotation(random))
  end
  return matrix.multiply(matrix.translation(position), linear)
end

return generate
