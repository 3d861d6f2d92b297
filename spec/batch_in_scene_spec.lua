local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local views = require "spec.support.views"

local at, cube = fixtures.at, fixtures.cube

describe("a batch in a scene", function()
  local scene, batch

  before_each(function()
    batch = fixtures.instances { { 0, 0, -10 }, { 0, 0, 10 } }
    scene = cull.Scene.new():add(1, batch)
  end)

  local function expect_at(x, item)
    local camera = fixtures.camera { position = { x, 0, 0 } }
    assert.same({ 1 }, (fixtures.survivors(batch, camera)))
    assert.same(at(x, 0, 0), scene:get(item or 1).transform)
    assert.same(at(x, 0, 0), scene:world_transform(item or 1))
    expect.close({ x, 0, 0 }, { scene:world_bounds(item or 1):center() }, 1e-3)
    expect.close({ x, 0, 0 }, { batch:bounds():center() }, 1e-3)
  end

  -- stylua: ignore
  for name, move in pairs {
    set_position = function() scene:set_position(1, 100, 0, 0) end,
    set_transform = function() scene:set_transform(1, at(100, 0, 0)) end,
    set = function() scene:set(1, { transform = at(100, 0, 0) }) end,
    set_positions = function() scene:set_positions({ 1 }, fixtures.float_buffer { 100, 0, 0 }) end,
    set_transforms = function() scene:set_transforms({ 1 }, at(100, 0, 0)) end,
    translate = function() scene:translate(40, 0, 0):translate(60, 0, 0) end,
    set_batch_transform = function() batch:set_batch_transform(at(100, 0, 0)) end,
    add = function() scene:remove(1):add(1, batch, { transform = at(100, 0, 0) }) end,
  } do
    it("moves together with its item by " .. name, function()
      move()
      expect_at(100)
    end)
  end

  it("brings its transform to an item that gives none, and keeps it through `set`", function()
    scene:remove(1)
    batch:set_batch_transform(at(100, 0, 0))
    scene:add(1, batch):set(1, { layers = 3 })
    expect_at(100)
    scene:remove(1):add(1, cube(), { transform = at(5, 0, 0) }):set_bounds(1, batch)
    expect_at(100)
    assert.same({ 100, 0, 0 }, { scene:set_bounds(1, cube()):world_bounds(1):center() })
  end)

  it("stays where it is when it leaves, and is not moved twice when it comes back", function()
    scene:add_group("ship"):set(1, { group = "ship" }):set_position("ship", 100, 0, 0):remove(1)
    expect.close(100, (batch:bounds():center()), 1e-3)
    scene:add(1, batch, { group = "ship" }):close()
    expect.close(100, (batch:bounds():center()), 1e-3)
  end)

  it("casts the same shadows after the origin shifts", function()
    local view = views.culled(scene:add("crate", cube(0, 0, -5)))
    local shadows = cull.ShadowRenderer.new(scene)
    local sun = cull.Light.directional { direction = { 0, -1, 0.1 }, cascades = 1, distance = 15 }
    local function drawn()
      local pass = shadows:cull(sun, view)[1]
      expect.items({ 1, "crate" }, pass.casters)
      return (fixtures.survivors(batch, pass.frustum, { eye = view }))
    end
    local before = drawn()
    scene:translate(5000, 0, -7000)
    assert.is_true(#before > 0)
    expect.items(before, drawn())
  end)

  it("is seen to change after each query, by every scene that holds it", function()
    local other = cull.Scene.new():add("same", batch)
    for x = 100, 300, 100 do
      batch:set_transform(1, at(x, 0, 0))
      assert.same({ 1 }, (scene:query_aabb(cube(x, 0, 0))))
      batch:set_transform(1, at(x + 50, 0, 0))
      assert.same({ 1 }, (scene:query_aabb(cube(x + 50, 0, 0))))
      assert.same({ "same" }, (other:query_aabb(cube(x + 50, 0, 0))))
    end
  end)

  describe("under two items", function()
    before_each(function()
      scene:add_group("plain"):add_group("ship", { transform = at(0, 0, 0) })
      scene:add(2, batch, { group = "plain" })
    end)

    it("moves for both with its own transform, and once with the scene", function()
      batch:set_batch_transform(at(60, 0, 0))
      scene:translate(40, 0, 0)
      expect_at(100, 1)
      expect_at(100, 2)
    end)

    it("refuses whatever would part them, and changes nothing", function()
      local fix = "an Instances of its own"
      scene:add(3, cube())
      expect.refusal({ fix, "set_batch_transform" }, scene, "set_position", 1, 9, 0, 0)
      expect.refusal(fix, scene, "set_transform", "plain", at(9, 0, 0))
      expect.refusal(fix, scene, "set_positions", { 3, 2 }, { 9, 0, 0, 9, 0, 0 })
      expect.refusal(fix, scene, "set", 2, { transform = at(9, 0, 0) })
      expect.refusal(fix, scene, "set", "plain", { group = "ship" })
      expect.refusal(fix, scene, "add", 4, batch, { transform = at(9, 0, 0) })
      expect.refusal(fix, scene, "add", 4, batch, { group = "ship" })
      expect.refusal(fix, scene:set(3, { group = "ship" }), "set_bounds", 3, batch)
      assert.same(at(0, 0, 0), scene:get(3).transform)
      expect_at(0, 2)
    end)

    it("can be moved through the one that is left", function()
      scene:remove(2):set_position(1, 100, 0, 0)
      expect_at(100)
    end)

    it("cannot shift with one of two scenes", function()
      local other = cull.Scene.new():add(1, batch)
      expect.refusal("another scene", scene, "translate", 100, 0, 0)
      expect.refusal("another scene", other, "translate", 100, 0, 0)
      other:close()
      scene:translate(100, 0, 0)
      expect_at(100)
    end)
  end)
end)
