-- Under churn, each query for game logic gives the answer that brute force does.
local Box = require "spec.support.box"
local Random = require "spec.support.random"
local Shape = require "spec.support.shape"
local Solid = require "spec.support.solid"
local clutter = require "spec.support.clutter"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local COUNT, STEPS, REACH, TOLERANCE = 90, 135, 20, 1e-3
local PARENTS = { house = false, attic = "house", shed = false }
local GROUPS = lists.keys(PARENTS)
local WEDGE = { { -2, -1, -1 }, { 2, -1, -1 }, { 0, 1, -1 }, { 0, 0, 1 } }
local WEDGE_INDICES = { 1, 3, 2, 1, 2, 4, 2, 3, 4 }

-- Each makes bounds, a transform, and a function from a transform to the shape that they have.
local KINDS = {}

function KINDS.sphere(random, position)
  local center, radius, scale = random:vector(-1, 1), random:number(0.5, 2), random:number(0.5, 2)
  local turn = matrix.multiply(generate.rotation(random), matrix.scaling(scale, scale, scale))
  return cull.Sphere.new(center, radius),
    matrix.multiply(matrix.translation(position), turn),
    function(transform)
      return Shape.ball(matrix.apply(transform, center), radius * scale)
    end
end

function KINDS.box(random, position)
  local box = Box.around(random:vector(-1, 1), random:vector(0.2, 3))
  return fixtures.aabb(box),
    clutter.transform(random, position),
    function(transform)
      return Shape.block(box, transform)
    end
end

function KINDS.mesh(random, position)
  return cull.Mesh.new(WEDGE, WEDGE_INDICES),
    clutter.transform(random, position),
    function(transform)
      local surface = Solid.new(WEDGE, WEDGE_INDICES, transform, "both")
      return Shape.block(Box.of_points(WEDGE), transform, surface)
    end
end

local World = {}
World.__index = World

function World:add(item)
  local random = self.random
  local kind = random:pick { "sphere", "box", "mesh" }
  local bounds, transform, shape_under = KINDS[kind](random, random:vector(-REACH, REACH))
  local options = {
    transform = transform,
    layers = random:integer(1, 3),
    visible = random:chance(0.9),
    group = random:chance(0.5) and random:pick(GROUPS),
    occluder = kind ~= "sphere" and random:chance(0.5),
  }
  self.scene:add(item, bounds, options)
  self.things[item] =
    lists.with(options, { shape_under = shape_under, shape = shape_under(transform) })
end

function World:shift(item, offset)
  local thing = self.things[item]
  thing.transform = matrix.multiply(matrix.translation(offset), thing.transform)
  thing.shape = thing.shape_under(thing.transform)
end

local function is_in(thing, group)
  return thing.group == group or PARENTS[thing.group] == group
end

-- Adds whatever is missing.
function World:refill()
  for _, name in ipairs { "house", "attic", "shed" } do
    if not self.scene:has(name) then
      self.scene:add_group(name, { group = PARENTS[name] })
    end
  end
  for item = 1, COUNT do
    if not self.things[item] then
      self:add(item)
    end
  end
end

function World:churn(step)
  local random, scene = self.random, self.scene
  local moved, removed, offset =
    random:integer(1, COUNT), random:integer(1, COUNT), random:vector(-4, 4)
  self:shift(moved, offset)
  scene:set_transform(moved, self.things[moved].transform):remove(removed)
  self.things[removed] = nil
  if step % 15 == 0 then
    scene:translate(offset)
    for item in pairs(self.things) do
      self:shift(item, offset)
    end
  elseif step % 15 == 7 then
    local group = random:pick(GROUPS)
    scene:remove_group(group)
    for item, thing in pairs(self.things) do
      self.things[item] = not is_in(thing, group) and thing or nil
    end
  end
  self:refill()
end

local function is_odd(item)
  return item % 2 == 1
end

function World:random_query()
  return {
    layers = self.random:pick { 1, 3, 3 },
    group = self.random:chance(0.15) and self.random:pick(GROUPS),
    filter = self.random:chance(0.2) and is_odd,
  }
end

-- measure(shape, thing) for each item that the query admits.
function World:measure(query, measure)
  local values = {}
  for item, thing in pairs(self.things) do
    if
      thing.visible
      and (query.layers == 3 or thing.layers ~= 2)
      and (not query.group or is_in(thing, query.group))
      and (not query.filter or query.filter(item))
    then
      values[item] = measure(thing.shape, thing)
    end
  end
  return values
end

-- The items must be those whose gap is below zero, but for rounding.
local function expect_overlapping(gaps, items)
  local found = lists.set(items)
  for item = 1, COUNT do
    local gap = gaps[item] or math.huge
    expect.that(
      math.abs(gap) < TOLERANCE or (gap < 0) == (found[item] == true),
      "%d: %g",
      item,
      gap
    )
  end
  return #items
end

-- The items must be the `most` with the least distances up to `limit`, in order.
local function expect_nearest(expected, most, limit, items, count, distances)
  local sorted = {}
  for _, distance in pairs(expected) do
    sorted[#sorted + 1] = distance <= limit and distance or nil
  end
  table.sort(sorted)
  expect.close(lists.slice(sorted, 1, math.min(most, #sorted)), distances, TOLERANCE)
  expect.items(lists.keys(lists.set(items)), items, count)
  for i, item in ipairs(items) do
    expect.close(expected[item], distances[i], TOLERANCE)
  end
  return count
end

-- Each asks about a point, and returns how many items it found.
local CHECKS = {}

function CHECKS.query_aabb(world, point, query)
  local box = Box.around(point, world.random:vector(1, 8))
  local gaps = world:measure(query, function(shape)
    return shape:gap(box)
  end)
  query.shapes = true
  return expect_overlapping(gaps, world.scene:query_aabb(fixtures.aabb(box), nil, query))
end

function CHECKS.query_sphere(world, point, query)
  local radius = world.random:number(1, 9)
  local gaps = world:measure(query, function(shape)
    return Box.distance(shape.bounds, point) < radius and shape:distance(point) - radius or nil
  end)
  query.shapes = true
  return expect_overlapping(
    gaps,
    world.scene:query_sphere(cull.Sphere.new(point, radius), nil, query)
  )
end

function CHECKS.nearest(world, point, query)
  local most, limit = world.random:integer(1, 8), world.random:number(4, 14)
  query.shapes, query.max_distance = world.random:chance(0.5), limit
  local expected = world:measure(query, function(shape)
    local distance = Box.distance(shape.bounds, point)
    return query.shapes and distance <= limit and shape:distance(point) or distance
  end)
  return expect_nearest(expected, most, limit, world.scene:nearest(point, most, nil, query))
end

local function ray_at_an_item(world, point)
  local target = world.things[world.random:integer(1, COUNT)].shape.center
  local direction =
    vector.unit(vector.subtract(vector.add(target, world.random:direction()), point))
  return { origin = point, direction = direction, first = 0, last = world.random:number(20, 60) }
end

function CHECKS.raycast(world, point, query)
  local ray, scene = ray_at_an_item(world, point), world.scene
  local expected = world:measure(query, function(shape)
    return shape:hit(ray)
  end)
  query.shapes, query.max_distance = true, ray.last
  local item, distance = scene:raycast(point, ray.direction, query)
  expect_nearest(expected, 1, ray.last, { item }, item and 1 or 0, { distance })
  return expect_nearest(
    expected,
    COUNT,
    ray.last,
    scene:raycast_all(point, ray.direction, nil, query)
  )
end

function CHECKS.line_of_sight(world, point, query)
  local ray = ray_at_an_item(world, point)
  local blocks = world:measure(query, function(shape, thing)
    return thing.occluder and shape:hit(ray) < math.huge or nil
  end)
  local is_clear, item =
    world.scene:line_of_sight(point, vector.along(point, ray.direction, ray.last), query)
  expect.that(is_clear == (next(blocks) == nil), "the line is judged wrongly")
  expect.that(is_clear or blocks[item], "%s is not in the way", tostring(item))
  return is_clear and 0 or 1
end

function CHECKS.members(world)
  local group = world.random:pick(GROUPS)
  local expected = lists.filter(lists.range(1, COUNT), function(item)
    return world.things[item].group == group
  end)
  expected[#expected + 1] = group == "house" and "attic" or nil
  expect.items(expected, world.scene:members(group))
  return #expected
end

describe("the queries for game logic", function()
  for seed, index in ipairs(fixtures.INDEXES) do
    it("equal brute force under churn, with the index " .. index, function()
      local world, found = setmetatable({ random = Random.new(seed), things = {} }, World), {}
      world.scene = cull.Scene.new { index = index }
      world:refill()
      for step = 1, STEPS do
        world:churn(step)
        for _, name in ipairs(lists.keys(CHECKS)) do
          local point, query = world.random:vector(-REACH, REACH), world:random_query()
          local ok, result = pcall(CHECKS[name], world, point, query)
          expect.that(ok, "step %d, %s: %s", step, name, tostring(result))
          found[name] = (found[name] or 0) + result
        end
      end
      for name, count in pairs(found) do
        expect.at_least(20, count, "items from " .. name)
      end
    end)
  end
end)
