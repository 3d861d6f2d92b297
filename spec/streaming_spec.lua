-- Worlds that come and go: `capacity`, `shrink`, and boxes that are long on one axis.
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local views = require "spec.support.views"
local walls = require "spec.support.walls"

local cube, camera = fixtures.cube, fixtures.camera()

local function fill(scene, count, options)
  local box = cube()
  for item = 1, count do
    scene:add(item, box:set_from_center(item % 1000 * 2, 0, -item / 500, 0.5, 0.5, 0.5), options)
  end
  return scene
end

local function remove_all_but(scene, count, is_kept)
  for item = 1, count do
    if not is_kept(item) then
      scene:remove(item)
    end
  end
  return scene
end

describe("capacity", function()
  local COUNT = 20000

  local function largest_growth(scene, options)
    local largest, bytes = 0, scene:stats().bytes
    for item = 1, COUNT do
      scene:add(item, cube(item % 100 * 2, 0, -item / 50), options)
      local now = scene:stats().bytes
      largest, bytes = math.max(largest, now - bytes), now
    end
    return largest
  end

  for _, index in ipairs(fixtures.INDEXES) do
    it("leaves an add no more to allocate than a few leaves, " .. index, function()
      assert.is_true(largest_growth(cull.Scene.new { index = index }) > 100e3)
      assert.is_true(largest_growth(cull.Scene.new { index = index, capacity = COUNT }) < 16e3)
    end)

    it("covers the columns that are in use, and outlasts clear, " .. index, function()
      local scene = cull.Scene.new { index = index, capacity = COUNT + 1 }
      local options = { transform = cull.mat4.trs({ 0, 0, 0 }, { 0, 1, 0, 1 }), margin = 1 }
      cull.View.new(scene)
      scene:clear():begin_frame():add(0, cube(), options)
      assert.is_true(largest_growth(scene, options) < 16e3)
    end)
  end

  it("finds items of every kind, before and after a shrink", function()
    local function kinds(i)
      return { "tree " .. i, ("long name "):rep(9) .. i, -i, i + 0.5, 2 ^ 40 + i }
    end
    local scene, objects = cull.Scene.new { capacity = COUNT }, { true, print, cube() }
    for i = 1, 50 do
      objects[#objects + 1] = {}
      for _, item in ipairs(kinds(i)) do
        scene:add(item, cube())
      end
    end
    for _, item in ipairs(objects) do
      scene:add(item, cube())
    end
    assert.is_true(scene:has(math.floor(2 ^ 40 + 1)))
    assert.is_false(scene:has {})
    for i = 1, 50 do
      for _, item in ipairs(kinds(i)) do
        scene:remove(item)
      end
      scene:shrink()
    end
    for _, item in ipairs(objects) do
      scene:remove(item)
    end
    assert.equal(0, #scene)
  end)

  it("is no limit", function()
    assert.equal(700, #fill(cull.Scene.new { index = "flat", capacity = 3 }, 700))
    local instances = fixtures.instances(
      { { 0, 0, -5 }, { 0, 0, 5 }, { 0, 0, -9 } },
      { capacity = 2 }
    )
    expect.items({ 1, 3 }, (fixtures.survivors(instances, camera)))
  end)

  it("is a count within the limit", function()
    for _, capacity in ipairs { -1, 1.5, 2 ^ 26 + 1, "many" } do
      expect.error("capacity", cull.Scene.new, { capacity = capacity })
      expect.error("capacity", cull.Instances.new, cube(), { capacity = capacity })
    end
  end)
end)

describe("scene:shrink", function()
  it("leaves under a twentieth when the first 100 of 100,000 items are left", function()
    local scene = fill(cull.Scene.new(), 1e5)
    local bytes = scene:stats().bytes
    remove_all_but(scene, 1e5, function(item)
      return item <= 100
    end)
    assert.equal(scene, scene:shrink())
    expect.that(scene:stats().bytes < bytes / 20, "%d of %d bytes", scene:stats().bytes, bytes)
    assert.equal(100, select(2, scene:query_aabb(fixtures.infinite_box())))
  end)

  it("keeps 80 bytes for each gap before the last item, and fills the first gaps next", function()
    local scene = remove_all_but(fill(cull.Scene.new(), 1e5), 1e5, function(item)
      return item == 1e5
    end)
    assert.is_true(scene:shrink():stats().bytes < 81 * 1e5)
    fill(scene, 100):remove(1e5)
    assert.is_true(scene:shrink():stats().bytes < 1e5)
  end)

  for _, index in ipairs(fixtures.INDEXES) do
    it("gives back every column, and its capacity, " .. index, function()
      local function build(last)
        local scene = cull.Scene.new { index = index, capacity = last }:begin_frame()
        local mesh, turned = walls.quad(), cull.mat4.trs({ 0, 0, -9 }, { 0, 1, 0, 9 })
        for item = 1, last do
          local options = { transform = turned, occluder = true, lods = { item }, cull = false }
          scene:add(item, mesh, options)
        end
        return scene, walls.culled_view(scene)
      end
      local scene, view = build(5000)
      remove_all_but(scene, 5000, function(item)
        return item <= 10
      end)
      assert.is_true(scene:shrink():stats().bytes <= build(10):stats().bytes)
      expect.items(lists.range(1, 10), (view:cull(camera)))
    end)
  end

  it("lets go of the Lua memory of the items that are gone", function()
    local function heap()
      collectgarbage()
      return collectgarbage "count"
    end
    local before, scene = heap(), cull.Scene.new()
    for item = 1, 20000 do
      scene:add(-item, cube())
    end
    local full = heap()
    for item = 2, 20000 do
      scene:remove(-item)
    end
    scene:shrink()
    assert.is_true(heap() - before < (full - before) / 20)
    assert.same({ -1 }, (scene:items()))
  end)

  it("changes a shadow pass whose caster is another", function()
    local scene = fixtures.scene { a = { 0, 0, -5 }, b = { 0, 0, -5, cast_shadows = false } }
    local shadows, lamp = cull.ShadowRenderer.new(scene), cull.Light.omni { range = 50 }
    shadows:cull(lamp)
    scene:remove("a"):set("b", { cast_shadows = true }):shrink()
    local pass = shadows:cull(lamp)[6]
    assert.same({ true, { "b" } }, { pass.changed, pass.casters })
    scene:shrink()
    assert.is_false(shadows:cull(lamp)[6].changed)
  end)

  it("leaves a view able to name the occluder of its latest cull", function()
    local scene = fixtures.scene { a = { 0, 0, 5 }, cube = { 0, 0, -20 } }
    local view = walls.culled_view(scene:add("wall", walls.slab(), { occluder = true }))
    scene:remove("a"):shrink()
    assert.equal("wall", view:explain("cube").occluder)
  end)

  it("may be called while an explanation waits on a callback", function()
    local scene = fixtures.scene { a = { 0, 0, -5 }, b = { 0, 0, -6 }, c = { 0, 0, 7 } }
    local view, doomed = views.culled(scene), nil
    view:set {
      filter = function()
        return scene:remove(doomed):shrink()
      end,
    }
    doomed = "a"
    assert.is_true(view:explain("b").visible)
    doomed = "b"
    assert.is_false(view:explain("b").visible)
  end)

  -- Two scenes get the same edits. Only one shrinks: between calls, in filters and in events.
  describe("changes no answer under churn", function()
    local Twin = {}
    Twin.__index = Twin

    function Twin.new(seed, index, shrinks)
      local self = setmetatable({ random = Random.new(seed), log = {}, items = {} }, Twin)
      local whim = Random.new(seed + 1)
      self.scene = cull.Scene.new { index = index, capacity = shrinks and 50 or 0 }
      self.mesh = walls.quad()
      function self.perhaps_shrink()
        return not shrinks or not whim:chance(0.1) or self.scene:shrink()
      end
      local options = { filter = self.perhaps_shrink, hysteresis = 0.3, occlusion = true }
      for name, log in pairs(views.logging_to(self.log)) do
        options[name] = function(...)
          log(...)
          self.perhaps_shrink()
        end
      end
      self.views = { cull.View.new(self.scene, options), cull.View.new(self.scene, options) }
      return self
    end

    function Twin:add(serial)
      local random, scene = self.random, self.scene
      local item = random:chance(0.5) and serial or "item " .. serial
      local position = { random:number(-30, 30), random:number(-5, 5), random:number(-60, 10) }
      local is_wall = random:chance(0.03)
      local batch = random:chance(0.03) and fixtures.instances { { 0, 0, -30 } }
      scene:add(item, is_wall and self.mesh or batch or cube(), {
        transform = cull.mat4.trs(position, { 0, random:pick { 0, 0.2 }, 0, 1 }),
        group = random:chance(0.5) and self.group,
        lods = random:chance(0.7) and { random:integer(10, 50) },
        is_visible = random:chance(0.05) and function(asked)
          return asked == item
        end,
        occluder = is_wall,
      })
      self.items[#self.items + 1] = item
      return item
    end

    function Twin:churn(step)
      local random, scene = self.random, self.scene
      if step % 10 == 1 then
        self.group = false
        local proxy = self:add(step * 100)
        self.group = "group " .. step
        scene:add_group(self.group, { proxy = proxy, proxy_distance = 30 })
      end
      for i = 1, step % 40 < 25 and 45 or 5 do
        self:add(step * 100 + i)
      end
      for _ = 1, math.min(20, #self.items) do
        scene:remove(table.remove(self.items, random:integer(1, #self.items)))
        self.perhaps_shrink()
      end
    end

    local function sorted(list)
      local texts = lists.map(list, tostring)
      table.sort(texts)
      return texts
    end

    -- The second view culls seldom, and so misses many shrinks.
    function Twin:look(step)
      local scene, eye = self.scene, fixtures.camera { position = { 0, 0, step % 7 * 3 } }
      local seen = { levels = views.levels(self.views[step % 9 == 0 and 2 or 1], eye) }
      self.perhaps_shrink()
      seen.marked = lists.filter(self.items, function(item)
        return scene:visible_this_frame(item)
      end)
      scene:begin_frame()
      local query = { group = self.group, filter = self.perhaps_shrink }
      seen.grouped = sorted(scene:cull(eye, nil, query))
      seen.near = sorted((scene:nearest({ 0, 0, 0 }, 5, nil, query)))
      seen.clear = scene:line_of_sight(0, 0, 0, step % 9 - 4, 0, -70)
      seen.events = sorted(self.log)
      for i = #self.log, 1, -1 do
        self.log[i] = nil
      end
      return seen
    end

    for seed, index in ipairs(fixtures.INDEXES) do
      it(index, function()
        local plain, shrinking = Twin.new(seed, index, false), Twin.new(seed, index, true)
        local events = 0
        for step = 1, 70 do
          plain:churn(step)
          shrinking:churn(step)
          local expected = plain:look(step)
          assert.same(expected, shrinking:look(step))
          events = events + #expected.events
        end
        expect.at_least(1000, events, "events")
      end)
    end
  end)
end)

describe("instances:shrink", function()
  it("keeps every index and record, and hands out the lowest free index next", function()
    local instances = cull.Instances.new(cube(), { extra = 1, capacity = 5000 })
    for i = 1, 2000 do
      instances:add(fixtures.at(i % 9 - 4, 0, -5 - i / 100), { data = { i } })
    end
    for i = 1, 2000 do
      if i ~= 2 and i ~= 700 then
        instances:remove(i)
      end
    end
    assert.equal(instances, instances:shrink())
    expect.items({ 2, 700 }, (fixtures.survivors(instances, camera)))
    assert.same({ 700 }, instances:get(700).data)
    expect.refusal("index", instances, "get", 701)
    assert.same(
      { 1, 3 },
      { instances:add(fixtures.at(0, 0, 0)), instances:add(fixtures.at(0, 0, 0)) }
    )
  end)
end)

describe("a Buffer of positions", function()
  it("moves occluders with their items", function()
    local scene = cull.Scene.new():add(1, walls.slab(), { occluder = true }):add(2, cube())
    scene:set_positions({ 1, 2 }, fixtures.float_buffer { 100, 0, 0, 0, 0, 0 })
    assert.same({ false, 1 }, { scene:line_of_sight(100, 0, 0, 100, 0, -20) })
  end)
end)

describe("a long Buffer of items in the order of adding", function()
  local function moved(scene, items)
    local positions = lists.flatten(lists.map(items, function(item)
      return { item, 0, 0 }
    end))
    scene:set_positions(fixtures.uint_buffer(items), fixtures.float_buffer(positions))
    return lists.map(items, function(item)
      return (scene:world_bounds(item):center())
    end)
  end

  local function filled(items, index)
    local scene = cull.Scene.new { index = index }
    for _, item in ipairs(items) do
      scene:add(item, fixtures.cube(0, 0, 0, 1))
    end
    return scene
  end

  for _, index in ipairs(fixtures.INDEXES) do
    it("moves each of them, and the " .. index .. " index follows", function()
      local items = lists.range(1, 101)
      local scene = filled(items, index):add("far", fixtures.cube(200, 0, 0, 1))
      assert.same(items, moved(scene, items))
      for _, item in ipairs(items) do
        local found = scene:query_aabb(fixtures.cube(item, 0, 0, 0.5))
        expect.items(lists.range(math.max(item - 1, 1), math.min(item + 1, 101)), found)
      end
    end)
  end

  it("does not take another item for one that is missing", function()
    local items = lists.range(1, 64)
    local scene = filled(items)
    scene:remove(20)
    assert.error_matches(function()
      moved(scene, items)
    end, "not in the scene")
    scene:add("table", fixtures.cube(0, 0, 0, 1)):add(0, fixtures.cube(0, 0, 0, 1))
    items[20] = 0
    assert.same(items, moved(scene, items))
  end)
end)

describe("among 100,000 sprites", function()
  for _, depth in ipairs { 1e4, math.huge } do
    it(("that reach %g each way, a small query tests few boxes"):format(depth), function()
      local scene, box = cull.Scene.new(), cube()
      for item = 0, 99999 do
        local x, y = item % 400 * 50, math.floor(item / 400) * 50
        scene:add(item, box:set_from_min_max(x, y, -depth, x + 32, y + 32, depth))
      end
      for _, shift in ipairs { 0, 7000 } do
        scene:translate(shift, shift, shift)
        local at = 5000 + shift
        expect.items({ 40100 }, scene:query_aabb(cube(at + 9, at + 9, 0, 9)))
        expect.that(scene:stats().boxes_tested < 1000, "%d tested", scene:stats().boxes_tested)
      end
    end)
  end
end)
