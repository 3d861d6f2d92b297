local Box = require "spec.support.box"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local vector = require "spec.support.vector"

local ORIGIN = { 0, 0, 0 }

-- An octree and a flat scene that get the same calls.
local Twins = {}
Twins.__index = Twins

function Twins.new(random, scale)
  local scenes = { cull.Scene.new { index = "flat" }, cull.Scene.new { index = "octree" } }
  return setmetatable(
    { random = random, scale = scale, scenes = scenes, items = {}, added = 0, found = 0 },
    Twins
  )
end

function Twins:call(method, ...)
  local flat, octree = self.scenes[1], self.scenes[2]
  return flat[method](flat, ...), (octree[method](octree, ...))
end

-- Spread out, clustered, coincident or far away.
function Twins:place()
  local spread = self.random:pick { 1, 1, 1, 1, 0.01, 0, 100 }
  return vector.scale(self.random:vector(-1, 1), spread * self.scale)
end

function Twins:bounds()
  local random = self.random
  if random:chance(0.01) then
    return random:pick { cull.Aabb.empty(), fixtures.infinite_box() }
  end
  local size = self.scale * (random:chance(0.03) and 5 or 0.05)
  return fixtures.aabb(generate.box(random, ORIGIN, size, size))
end

function Twins:add()
  self.added = self.added + 1
  table.insert(self.items, self.added)
  local transform = fixtures.at(0, 0, 0)
  self:call(
    "add",
    self.added,
    self:bounds(),
    { transform = transform, layers = self.random:integer(1, 7) }
  )
  self:call("set_position", self.added, self:place())
end

function Twins:remove()
  self:call("remove", table.remove(self.items, self.random:integer(1, #self.items)))
end

local EDITS = {
  Twins.add,
  Twins.remove,
  function(twins, item)
    local position = lists.slice(twins.scenes[1]:get(item).transform, 13, 15)
    twins:call(
      "set_position",
      item,
      vector.along(position, twins.random:direction(), twins.scale / 50)
    )
  end,
  function(twins, item)
    twins:call("set_transform", item, generate.transform(twins.random, twins:place()))
  end,
  function(twins, item)
    twins:call("set_bounds", item, twins:bounds())
  end,
  function(twins, item)
    local random = twins.random
    twins:call(
      "set",
      item,
      { layers = random:integer(1, 15), visible = random:chance(0.9), cull = random:chance(0.95) }
    )
  end,
  function(twins, item)
    local items = { item, twins.random:pick(twins.items), twins.random:pick(twins.items) }
    twins:call(
      "set_positions",
      items,
      lists.flatten { twins:place(), twins:place(), twins:place() }
    )
  end,
}

function Twins:expect_same(...)
  local flat, octree = self:call(...)
  expect.items(flat, octree)
  self.found = self.found + #flat
end

function Twins:expect_same_answers()
  local random, scale = self.random, self.scale
  local query = { layers = random:pick { -1, 1, 8 } }
  local camera = fixtures.camera {
    position = self:place(),
    direction = random:direction(),
    near = scale / 100,
    far = scale * 2,
  }
  self:expect_same("cull", camera, nil, query)
  self:expect_same(
    "query_aabb",
    fixtures.aabb(Box.around(self:place(), random:vector(0, scale))),
    nil,
    query
  )
  self:expect_same("query_sphere", cull.Sphere.new(self:place(), scale / 2), nil, query)
  self:expect_same("raycast_all", self:place(), random:direction(), nil, query)
  local lamp = cull.Light.omni { position = self:place(), range = scale }
  local face = random:integer(1, 6)
  expect.items(
    fixtures.casters(self.scenes[1], lamp, nil, face),
    fixtures.casters(self.scenes[2], lamp, nil, face)
  )
end

describe("the octree", function()
  for seed, scale in ipairs { 1e-3, 1, 1e3, 1e5, 1e7 } do
    it(("gives the flat scan's sets under churn at scale %g"):format(scale), function()
      local random = Random.new(100 + seed)
      local twins = Twins.new(random, scale)
      for _ = 1, 2000 do
        twins:add()
      end
      for _ = 1, 30 do
        for _ = 1, 150 do
          random:pick(EDITS)(twins, random:pick(twins.items))
        end
        twins:expect_same_answers()
      end
      expect.at_least(9, twins.scenes[2]:stats().nodes, "nodes")
      while #twins.items > 100 do
        for _ = 1, 100 do
          twins:remove()
        end
        twins:expect_same_answers()
      end
      expect.at_least(5000, twins.found, "results")
    end)
  end

  for _, depth in ipairs { 1e4, math.huge } do
    for axis, name in ipairs { "x", "y", "z" } do
      it(("indexes items that reach %g each way along %s"):format(depth, name), function()
        local random, twins = Random.new(axis), Twins.new()
        for item = 1, 20000 do
          local center = random:vector(-4000, 4000)
          local box = Box.around(center, vector.scale({ 1, 1, 1 }, random:number(8, 32)))
          box.min[axis], box.max[axis] = -depth, depth
          twins:call("add", item, fixtures.aabb(box))
        end
        twins:expect_same("query_aabb", fixtures.cube(100, 200, 300, 150))
        expect.at_least(10, twins.found, "results")
        local tested = twins.scenes[2]:stats().boxes_tested
        expect.that(tested < 1000, "%d boxes were tested", tested)
      end)
    end
  end

  describe("in a wide world", function()
    local COUNT = 20000
    local random = Random.new(14)
    local boxes = lists.generate(COUNT, function()
      return Box.around(
        { random:number(-700, 700), random:number(0, 20), random:number(-700, 700) },
        { 1, 1, 1 }
      )
    end)
    local camera = fixtures.camera { position = { 0, 10, 0 } }
    local world = fixtures.scene_of_boxes(boxes)

    local function expect_little_work(scene)
      local stats = scene:stats()
      expect.that(stats.boxes_tested < COUNT / 8, "%d boxes were tested", stats.boxes_tested)
      expect.that(
        stats.nodes_visited < stats.nodes / 4,
        "%d nodes were visited",
        stats.nodes_visited
      )
    end

    it("is the default, where a flat scan tests every box", function()
      local flat = fixtures.scene_of_boxes(boxes, { index = "flat" })
      expect.items(flat:cull(camera), world:cull(camera))
      expect.at_least(COUNT, flat:stats().boxes_tested, "tests")
      expect.at_least(1, world:stats().boxes_tested, "tests")
      expect_little_work(world)
      assert.equal(COUNT, world:stats().items)
      expect.at_least(24 * COUNT, world:stats().bytes, "bytes")
    end)

    it("does little work for small queries, rays, views and lights", function()
      world:query_aabb(fixtures.cube(0, 10, 0, 30))
      expect_little_work(world)
      world:query_sphere(cull.Sphere.new({ 0, 10, 0 }, 30))
      expect_little_work(world)
      world:raycast({ 0, 10, 0 }, { 1, 0, 0.3 })
      expect_little_work(world)
      cull.View.new(world):cull(camera)
      expect_little_work(world)
      fixtures.casters(world, cull.Light.omni { position = { 0, 10, 0 }, range = 40 })
      expect_little_work(world)
    end)

    it("takes what is wholly in view without testing it", function()
      local from_above =
        fixtures.camera { position = { 0, 2000, 0 }, direction = { 0, -1, 0 }, far = 5000 }
      assert.equal(COUNT, select(2, world:cull(from_above)))
      expect.that(world:stats().boxes_tested < COUNT / 8, "tested %d", world:stats().boxes_tested)
    end)

    it("skips the subtrees that hold no wanted layer", function()
      world:set(1, { layers = 2 })
      expect.items({ 1 }, world:query_aabb(fixtures.cube(0, 0, 0, 705), nil, { layers = 2 }))
      expect_little_work(world)
    end)

    it("is not slowed by huge, infinite and distant objects", function()
      local scene = fixtures.scene_of_boxes(boxes)
      scene:add("ground", fixtures.cube(0, 0, 0, 1e9))
      scene:add("sky", fixtures.infinite_box())
      scene:add("comet", fixtures.cube(1e12, 0, 0))
      assert.equal(#world:cull(camera) + 2, #scene:cull(camera))
      expect_little_work(scene)
    end)

    it("stays quick while everything drifts across it in small steps", function()
      local scene, items, positions = fixtures.scene_of_boxes(boxes), {}, {}
      for frame = 1, 60 do
        for item = 1, COUNT do
          items[item] = item
          positions[3 * item - 2] = 8 * frame * math.cos(item)
          positions[3 * item - 1] = 0
          positions[3 * item] = 8 * frame * math.sin(item)
        end
        scene:set_positions(items, positions)
      end
      local flat =
        fixtures.scene_of_boxes(boxes, { index = "flat" }):set_positions(items, positions)
      expect.items(flat:cull(camera), scene:cull(camera))
      expect_little_work(scene)
    end)

    it("merges its nodes as items leave, and reuses them", function()
      local scene = fixtures.scene_of_boxes(boxes)
      local full = scene:stats()
      for item = 11, COUNT do
        scene:remove(item)
      end
      expect.that(scene:stats().nodes <= 20, "%d nodes hold ten items", scene:stats().nodes)
      for item = 11, COUNT do
        scene:add(item, fixtures.aabb(boxes[item]))
      end
      expect.that(scene:stats().bytes <= full.bytes * 1.1, "grew to %d bytes", scene:stats().bytes)
    end)
  end)
end)
