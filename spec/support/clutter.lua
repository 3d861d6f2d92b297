-- Random occluders of every kind in front of a lens, each with its twin for the ray caster.
local Box = require "spec.support.box"
local Solid = require "spec.support.solid"
local cull = require "cull"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local packing = require "spec.support.packing"
local vector = require "spec.support.vector"

local clutter = {}

-- A crumpled sheet of 2 by 2 squares.
local SHEET_INDICES = { 1, 2, 5, 1, 5, 4, 2, 3, 6, 2, 6, 5, 4, 5, 8, 4, 8, 7, 5, 6, 9, 5, 9, 8 }

local function sheet_vertices(random, size)
  return lists.generate(9, function(i)
    local x, y = (i - 1) % 3 - 1, math.ceil(i / 3) - 2
    return packing.to_float32(vector.scale({ x, y, random:number(-0.3, 0.3) }, size))
  end)
end

-- One that a scene stores without rounding it.
function clutter.transform(random, position)
  local transform = generate.transform(random, position)
  for i, entry in ipairs(packing.to_float32(lists.slice(transform, 1, 12))) do
    transform[i] = entry
  end
  return transform
end

-- An Aabb or a Mesh, and the Solid that it is under `transform`.
function clutter.shape(random, size, transform)
  local box = Box.around({ 0, 0, 0 }, packing.to_float32 { size, size, random:number(0, size / 4) })
  if random:chance(0.4) then
    return fixtures.aabb(box), Solid.of_box(box, transform)
  end
  local vertices, indices = Box.corners(box), Solid.BOX_INDICES
  if random:chance(0.6) then
    vertices, indices = sheet_vertices(random, size), SHEET_INDICES
  end
  local side = random:pick { "front", "back", "both" }
  return cull.Mesh.new(vertices, indices, { side = side }),
    Solid.new(vertices, indices, transform, side)
end

-- In each of the three ways in which a scene takes an occluder.
local function add_occluder(random, scene, item, shape, transform)
  local way = random:integer(1, 3)
  if way == 1 then
    scene:add_occluder(item, shape, { transform = transform })
  elseif way == 2 then
    scene:add(item, shape, { transform = transform, occluder = true, margin = random:number(0, 2) })
  else
    scene:add(item, cull.Sphere.new(0, 0, 0, 60), { transform = transform, occluder = shape })
  end
end

-- Adds the items -1 to -count, and returns their Solids. Some cross the near plane.
function clutter.add_occluders(random, scene, lens, count)
  return lists.generate(count, function(number)
    local depth = random:number(6, 30)
    local size = math.min(select(2, lens.camera:half_size(depth)) * random:number(0.3, 0.7), 20)
    local position = lens:point(random:number(-1, 1), random:number(-1, 1), depth)
    local transform = clutter.transform(random, position)
    local shape, solid = clutter.shape(random, size, transform)
    add_occluder(random, scene, -number, shape, transform)
    return solid
  end)
end

return clutter
