local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local steady = require "spec.support.steady"
local views = require "spec.support.views"
local walls = require "spec.support.walls"

local at, cube, camera = fixtures.at, fixtures.cube, fixtures.camera()

local function center(scene, item)
  return { scene:world_bounds(item):center() }
end

describe("a group's transform", function()
  local scene

  before_each(function()
    scene = cull.Scene.new():add_group("ship", { transform = at(0, 0, -20) })
    scene:add_group("turret", { group = "ship", transform = at(0, 2, 0) })
    scene:add("gun", cube(), { group = "turret", transform = at(1, 0, 0) })
  end)

  it("is the identity until it is given", function()
    assert.same(at(0, 0, 0), scene:add_group("plain"):get("plain").transform)
    assert.same(at(0, 0, 0), scene:world_transform "plain")
  end)

  it("carries its members at any depth, and leaves their own transforms", function()
    assert.same(at(1, 2, -20), scene:world_transform "gun")
    scene:set_transform("ship", matrix.multiply(at(5, 0, 0), matrix.scaling(2, 2, 2)))
    assert.same({ 7, 4, 0 }, center(scene, "gun"))
    assert.same(at(1, 0, 0), scene:get("gun").transform)
    assert.same(at(0, 2, 0), scene:get("turret").transform)
  end)

  it("comes out in the scene's convention, and into `out`", function()
    local rows, out = cull.Scene.new { convention = { layout = "row" } }, {}
    rows:add_group("g"):add(1, cube(), { group = "g" }):set_position("g", 1, 2, 3)
    assert.equal(out, rows:world_transform(1, out))
    assert.same(matrix.transpose(at(1, 2, 3)), out)
  end)

  it("moves an item that changes groups, but none whose group is removed", function()
    assert.same({ 1, 0, -20 }, center(scene:set("gun", { group = "ship" }), "gun"))
    assert.same({ 1, 2, -20 }, center(scene:set("gun", { group = "turret" }), "gun"))
    assert.same({ 10, 2, 0 }, center(scene:set_position("ship", 9, 0, 0):remove "ship", "gun"))
    assert.same(at(10, 2, 0), scene:remove("turret"):get("gun").transform)
  end)

  it("takes the shift of the origin, which a group with none leaves to its members", function()
    scene:add_group("plain"):add("rock", cube(), { group = "plain" })
    scene:set("plain", scene:get "plain"):translate(100, 0, 0)
    assert.same(at(100, 0, -20), scene:get("ship").transform)
    assert.same(at(1, 0, 0), scene:get("gun").transform)
    assert.same(at(100, 0, 0), scene:get("rock").transform)
    assert.same({ 101, 2, -20 }, center(scene, "gun"))
  end)

  it("moves its members' occluders", function()
    scene = walls.scene():add_group("door"):set("wall", { group = "door" })
    expect.items({ "wall" }, walls.kept(scene))
    expect.items({ "cube" }, walls.kept(scene:set_position("door", 0, 0, 100)))
    assert.is_true(scene:line_of_sight(0, 0, 0, 0, 0, -20))
    assert.is_false((scene:line_of_sight(0, 0, 100, 0, 0, 80)))
  end)

  it("moves a batch, which needs no query of the scene to know", function()
    local crew = fixtures.instances { { 0, 0, 0 } }
    scene:add("crew", crew, { group = "turret" })
    expect.items({ 1 }, (fixtures.survivors(crew, camera)))
    local cells = crew:partition { cell_size = 5 }
    scene:set_position("ship", 0, 0, 20)
    expect.refusal("partition again", cells, "cull", camera)
    scene:set_position("ship", 0, 0, 30)
    assert.same({}, (fixtures.survivors(crew, camera)))
    assert.same(at(0, 2, 30), scene:world_transform "crew")
    assert.same(at(0, 0, 0), scene:get("crew").transform)
  end)

  it("moves a proxy with the proxy's own group", function()
    scene:add("stump", cube(), { group = "ship" })
    scene:set("turret", { proxy = "stump", proxy_distance = 40 })
    expect.items({ "gun" }, views.kept(scene))
    expect.items({ "stump" }, views.kept(scene:set_position("ship", 0, 0, -50)))
    assert.same({ 0, 0, -50 }, center(scene:set_position("turret", 0, 9, 0), "stump"))
  end)

  it("changes the shadow passes of its members, unless it is set to what it was", function()
    local shadows, lamp = cull.ShadowRenderer.new(scene), cull.Light.omni { range = 50 }
    shadows:cull(lamp)
    scene:set_position("ship", 0, 0, -20)
    assert.is_false(shadows:cull(lamp)[6].changed)
    scene:set_position("ship", 0, 0, -21)
    local passes = shadows:cull(lamp)
    assert.same({ false, true }, { passes[5].changed, passes[6].changed })
  end)

  it("is seen by a query whose callback moves it", function()
    local function filter()
      return scene:set_position("ship", 0, 0, -30):raycast(1, 2, 0, 0, 0, -1)
    end
    expect.items({ "gun" }, scene:cull(camera, nil, { filter = filter }))
  end)

  it("stays finite where nested scales multiply past the limit", function()
    local outer = "turret"
    for depth = 1, 40 do
      scene:add_group(depth, { group = outer, transform = matrix.scaling(1e20, -1e20, 1e20) })
      outer = depth
    end
    scene:add("vast", cube(), { group = outer })
    assert.equal(1e30, scene:world_transform("vast")[1])
    expect.items({ "gun", "vast" }, scene:cull(camera))
  end)

  it("makes no garbage in a steady frame", function()
    local x, items, out = 0, {}, {}
    steady.expect_no_garbage(function()
      x = 1 - x
      scene:set_position("ship", x, 0, -20):cull(camera, items)
      scene:world_transform("gun", out)
    end)
  end)

  it("takes no memory in a scene that gives none", function()
    local plain = cull.Scene.new()
    for group = 1, 1000 do
      plain:add_group(group)
    end
    local before = plain:stats().bytes
    assert.equal(before, plain:translate(1, 2, 3):stats().bytes)
    assert.is_true(plain:set_position(1, 1, 2, 3):stats().bytes > before + 100 * 1000)
  end)
end)

-- The model multiplies each node's transforms out, and a flat scene gets the products.
describe("moving groups match a flat scene", function()
  local Model = {}
  Model.__index = Model

  local function random_transform(random)
    local position = random:vector(-12, 12)
    if random:chance(0.3) then
      return matrix.translation(position)
    end
    local scale = matrix.scaling(random:pick { 1, -1, 1.3 }, 1, random:number(0.7, 1.2))
    return matrix.multiply(matrix.translation(position), generate.rotation(random), scale)
  end

  local function in_float32(numbers)
    return fixtures.floats(fixtures.float_buffer(numbers))
  end

  function Model:world(node)
    return node.group and matrix.multiply(self:world(node.group), node.own) or node.own
  end

  function Model:is_carried(node)
    return node.group and (node.group.has_transform or self:is_carried(node.group))
  end

  function Model:any(wanted)
    local nodes = lists.filter(self.nodes, wanted or function()
      return true
    end)
    return #nodes > 0 and self.random:pick(nodes) or nil
  end

  function Model:any_group(outside)
    return self.random:chance(0.85)
        and self:any(function(node)
          local above = node
          while above and above ~= outside do
            above = above.group
          end
          return not node.shape and not above
        end)
      or nil
  end

  local function bounds_of(node)
    return node.shape == "batch" and fixtures.instances { { 0, 0, 0 }, { 3, 1, 0 } } or node.shape
  end

  function Model:add()
    local random = self.random
    self.serial = self.serial + 1
    local node = { item = self.serial, group = self:any_group(), own = random_transform(random) }
    node.shape =
      random:pick { false, false, cube(), cube(1, 0, 0, 3), cull.Sphere.new(0, 1, 0, 1), "batch" }
    local options = { group = node.group and node.group.item, transform = node.own }
    if node.shape then
      node.bounds, node.margin = bounds_of(node), random:pick { 0, 0, 0.5 }
      node.occluder = node.shape ~= "batch" and node.bounds.min and random:chance(0.5) or nil
      options.margin, options.occluder = node.margin, node.occluder
      self.scene:add(node.item, node.bounds, options)
    else
      node.has_transform = random:chance(0.6)
      node.own = node.has_transform and node.own or at(0, 0, 0)
      options.transform = node.has_transform and node.own or nil
      self.scene:add_group(node.item, options)
    end
    table.insert(self.nodes, node)
  end

  function Model:remove()
    local node = table.remove(self.nodes, self.random:integer(1, #self.nodes))
    for _, member in ipairs(self.nodes) do
      if member.group == node then
        member.has_transform = member.has_transform or self:is_carried(member)
        member.own, member.group = self:world(member), nil
      end
    end
    self.scene:remove(node.item)
  end

  function Model:regroup()
    local node = self:any()
    node.group = self:any_group(node)
    self.scene:set(node.item, { group = node.group and node.group.item or false })
  end

  function Model:move()
    local node, way = self:any(), self.random:integer(1, 3)
    node.own, node.has_transform = random_transform(self.random), true
    if way == 1 then
      self.scene:set(node.item, { transform = node.own })
    elseif way == 2 and node.shape == "batch" then
      node.bounds:set_batch_transform(node.own)
    else
      self.scene:set_transform(node.item, node.own)
    end
  end

  function Model:move_many()
    local random, items, data = self.random, {}, {}
    local whole, buffered = random:chance(0.5), random:chance(0.5)
    for i = 1, 8 do
      local node, new = self:any(), in_float32(random_transform(random))
      local position = { [13] = new[13], [14] = new[14], [15] = new[15] }
      node.own, node.has_transform = whole and new or lists.with(node.own, position), true
      items[i], data[i] = node.item, whole and new or lists.slice(new, 13, 15)
    end
    data = lists.flatten(data)
    self.scene[whole and "set_transforms" or "set_positions"](
      self.scene,
      buffered and fixtures.uint_buffer(items) or items,
      buffered and fixtures.float_buffer(data) or data
    )
  end

  function Model:translate()
    local offset = self.random:vector(-3, 3)
    for _, node in ipairs(self.nodes) do
      if not self:is_carried(node) and (node.shape or node.has_transform) then
        node.own = matrix.multiply(matrix.translation(offset), node.own)
      end
    end
    self.scene:translate(offset)
  end

  function Model:shrink()
    self.scene:shrink()
  end

  function Model:flat_scene()
    local flat, batches = cull.Scene.new(), {}
    for _, node in ipairs(self.nodes) do
      if node.shape then
        local bounds = bounds_of(node)
        batches[node] = node.shape == "batch" and bounds or nil
        flat:add(node.item, bounds, {
          transform = self:world(node),
          margin = node.margin,
          occluder = node.occluder,
        })
      end
    end
    return flat, batches
  end

  local function corners(box)
    return { { box:min() }, { box:max() } }
  end

  -- Batches come first, and then a cull, so that each has to notice the moves for itself.
  function Model:check()
    local scene, flat, batches = self.scene, self:flat_scene()
    for node, batch in pairs(batches) do
      expect.close(corners(batch:bounds()), corners(node.bounds:bounds()), 1e-4)
    end
    local eye = cull.Frustum.perspective {
      fov = 1,
      near = 0.1,
      far = 200,
      position = self.random:vector(30, 40),
      target = self.random:vector(-20, 20),
    }
    local expected, count = flat:cull(eye)
    expect.items(expected, scene:cull(eye))
    expect.items(
      views.kept(flat, { max_distance = 55 }, eye),
      views.kept(scene, { max_distance = 55 }, eye)
    )
    local from, to = self.random:vector(-20, 20), self.random:vector(-20, 20)
    assert.equal((flat:line_of_sight(from, to)), (scene:line_of_sight(from, to)))
    for _, node in ipairs(self.nodes) do
      expect.close(node.own, scene:get(node.item).transform, 1e-9)
      expect.close(self:world(node), scene:world_transform(node.item), 1e-9)
      if node.shape then
        local item = node.item
        expect.close(corners(flat:world_bounds(item)), corners(scene:world_bounds(item)), 1e-4)
      end
    end
    return count
  end

  local EDITS = { "add", "add", "remove", "regroup", "move", "move_many", "translate", "shrink" }

  for seed, index in ipairs(fixtures.INDEXES) do
    it(index, function()
      local seen = 0
      for round = 1, 4 do
        local model = { random = Random.new(10 * seed + round), nodes = {}, serial = 0 }
        setmetatable(model, Model).scene = cull.Scene.new { index = index }
        for step = 1, 200 do
          model[step <= 20 and "add" or model.random:pick(EDITS)](model)
          seen = seen + (model.random:chance(0.15) and model:check() or 0)
        end
      end
      expect.at_least(500, seen, "items seen")
    end)
  end
end)
