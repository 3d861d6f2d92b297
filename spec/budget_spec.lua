-- The options that a query and a view share: measure, sorting by size, max_count, group, marks.
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local views = require "spec.support.views"
local walls = require "spec.support.walls"

local camera, cube = fixtures.camera(), fixtures.cube
local flat_camera = cull.Frustum.orthographic { width = 100, height = 100, near = 1, far = 100 }

local CULLS = {
  ["scene:cull"] = function(scene, options, frustum)
    return (scene:cull(frustum or camera, nil, options))
  end,
  ["view:cull"] = function(...)
    return (views.kept(...))
  end,
}

local function row(count)
  return fixtures.scene(lists.generate(count, function(item)
    return { 0, 0, -10 * item }
  end))
end

local function house()
  local scene = row(4):add_group("house"):add_group("attic", { group = "house" })
  return scene:set(2, { group = "house" }):set(3, { group = "attic" }):set(4, { cull = false })
end

for _, name in ipairs(lists.keys(CULLS)) do
  local kept = CULLS[name]

  describe(name, function()
    it("sorts by depth along the axis, if told to measure so", function()
      local scene = fixtures.scene { { 21, 0, -5 }, { 20, 0, -7 } }
      assert.same({ 1, 2 }, kept(scene, { sort = "far" }, flat_camera))
      assert.same({ 2, 1 }, kept(scene, { sort = "far", measure = "depth" }, flat_camera))
    end)

    it("sorts depths behind the eye before those in front", function()
      local scene = fixtures.scene { { 0, 0, -5 }, { 0, 0, -30 }, { 0, 0, -15 }, { 0, 0, -22 } }
      local options = { sort = "near", measure = "depth", eye = { 0, 0, -20 } }
      assert.same({ 1, 3, 4, 2 }, kept(scene, options))
    end)

    it("sorts by the nearest point of the bounds, if told to measure so", function()
      local scene = row(1):add(2, cube(0, 0, -30, 25)):add(3, cube(0, 0, -40, 45))
      assert.same({ 1, 2, 3 }, kept(scene, { sort = "near", measure = "center" }))
      assert.same({ 3, 2, 1 }, kept(scene, { sort = "near", measure = "bounds" }))
    end)

    it("sorts the largest on screen first", function()
      local scene = row(2):add(3, cube(0, 0, -40, 1.5)):add(4, cull.Sphere.new(0, 0, -90, 20))
      assert.same({ 4, 1, 3, 2 }, kept(scene, { sort = "size" }))
      assert.same({ 4, 3 }, kept(scene, { sort = "size", max_count = 2 }, flat_camera))
    end)

    it("keeps the head of the sorted list, for any max_count", function()
      local random, scene = Random.new(3), cull.Scene.new()
      for item = 1, 300 do
        local bounds = cube(0, random:number(-5, 5), random:number(-90, -9), random:number(0.1, 3))
        scene:add(item, bounds, { sort_key = item * 7 % 300 })
      end
      for _, sort in ipairs { "near", "far", "key", "size" } do
        local all = kept(scene, { sort = sort })
        for _, count in ipairs { 0, 1, 2, 17, 150, 299, 300, 1000 } do
          local head = lists.slice(all, 1, math.min(count, 300))
          assert.same(head, kept(scene, { sort = sort, max_count = count }))
        end
      end
    end)

    it("fills max_count among equal keys", function()
      assert.equal(4, #kept(row(9), { sort = "key", max_count = 4 }))
    end)

    it("never cuts what has `cull = false`, and fills the room that is left", function()
      local scene = row(6):set(4, { cull = false }):set(6, { cull = false })
      assert.same({ 1, 4, 6 }, kept(scene, { sort = "near", max_count = 3 }))
      assert.same({ 4, 6 }, kept(scene, { sort = "near", max_count = 1 }))
    end)

    it("cuts after the filter, and cuts what is_visible has kept", function()
      local scene = row(4):set(4, { is_visible = tostring })
      local function not_first(item)
        return item ~= 1
      end
      assert.same({ 2, 3 }, kept(scene, { sort = "near", max_count = 2, filter = not_first }))
    end)

    it("keeps only what is in `group`, at any depth", function()
      local scene = house():set(1, { is_visible = error })
      expect.items({ 2, 3 }, kept(scene, { group = "house" }))
      expect.items({ 3 }, kept(scene, { group = "attic" }))
      expect.items({}, kept(scene:set("house", { visible = false }), { group = "attic" }))
    end)

    it("leaves visible_this_frame alone with `mark_visible = false`", function()
      local scene = row(2):begin_frame()
      kept(scene, { sort = "near", max_count = 1 })
      expect.items({ 1, 2 }, kept(scene, { mark_visible = false }))
      assert.same({ true, false }, { scene:visible_this_frame(1), scene:visible_this_frame(2) })
    end)

    it("names a bad option", function()
      for _, case in ipairs {
        { { "edge", "center", "bounds", "depth" }, { measure = "edge" } },
        { { "max_count", "sort" }, { max_count = 3 } },
        { { "max_count", "-1" }, { sort = "near", max_count = -1 } },
        { { "max_count", "1.5" }, { sort = "near", max_count = 1.5 } },
        { { "group", "cellar" }, { group = "cellar" } },
        { { "group" }, { group = 1 } },
        { { "mark_visible" }, { mark_visible = 0 } },
      } do
        expect.error(case[1], kept, house(), case[2])
      end
    end)

    it("needs a lens for depths and sizes", function()
      local planes, eye = cull.Frustum.from_planes((camera:planes())), { 0, 0, 0 }
      expect.error("depth", kept, row(2), { sort = "near", measure = "depth", eye = eye }, planes)
      expect.error("size", kept, row(2), { sort = "size", eye = eye }, planes)
    end)
  end)
end

describe("box, sphere and ray queries", function()
  local everywhere, ball = fixtures.infinite_box(), cull.Sphere.new(0, 0, 0, 99)

  it("take `group`", function()
    local scene, query = house(), { group = "house" }
    expect.items({ 2, 3 }, scene:query_aabb(everywhere, nil, query))
    expect.items({ 2, 3 }, scene:query_sphere(ball, nil, query))
    assert.equal(2, (scene:raycast({ 0, 0, 0 }, { 0, 0, -1 }, query)))
    assert.same({ 2, 3 }, (scene:raycast_all({ 0, 0, 0 }, { 0, 0, -1 }, nil, query)))
  end)

  it("take `measure` and `max_count`, but do not sort by size", function()
    local scene = row(3):add(4, cube(0, 0, -50, 45))
    local query = { sort = "near", measure = "bounds", max_count = 2 }
    assert.same({ 4, 1 }, (scene:query_sphere(ball, nil, query)))
    expect.refusal("size", scene, "query_sphere", ball, nil, { sort = "size" })
    expect.refusal("size", scene, "query_aabb", everywhere, nil, { sort = "size" })
  end)
end)

describe("a view", function()
  it("keeps the head of the list among walls, which get no favour", function()
    local scene = cull.Scene.new():add("crate", cube(0, 0, -1))
    for i = 1, 10 do
      local wall = cull.Aabb.from_center({ (i - 5.5) * 6, 0, -50 }, { 2.5, 5, 0.5 })
      scene:add(i, wall, { occluder = true })
    end
    local wide = fixtures.camera { fov = 1, aspect = 16 / 9, near = 0.1, far = 500 }
    local view = walls.view(scene, { sort = "near", max_count = 5 })
    assert.same({ "crate", 5, 6, 4, 7 }, (view:cull(wide)))
    assert.equal("budget", view:explain(1).reason)
    assert.same({}, (view:set({ max_count = 0 }):cull(wide)))
  end)

  it("spends no budget on what is occluded, or on occluders that are never listed", function()
    local scene = fixtures.scene { { 0, 0, -20 }, { 15, 0, -20 } }
    scene:add_occluder("wall", walls.slab())
    assert.same({ 2 }, (walls.kept(scene, { sort = "near", max_count = 1 })))
  end)

  it("draws no occluder from outside its group", function()
    local scene = walls.scene():add_group("room"):set("cube", { group = "room" })
    expect.items({ "cube" }, walls.kept(scene, { group = "room" }))
  end)

  it("explains what the budget and the group dropped", function()
    local view = views.culled(house(), { sort = "near", max_count = 1, group = "house" })
    for item, reason in ipairs { "group", "visible", "budget", "group" } do
      local why = view:explain(item)
      assert.same({ reason, reason == "visible" }, { why.reason, why.visible })
      assert.matches("^It .*%.$", tostring(why))
    end
  end)

  it("loses max_count and group to false, but not sort while it has max_count", function()
    local view = cull.View.new(house(), { sort = "near", max_count = 1, group = "house" })
    expect.refusal({ "max_count", "sort" }, view, "set", { sort = false })
    assert.same({ 2, 3 }, (view:set({ max_count = false }):cull(camera)))
    assert.same({ 1, 2, 3, 4 }, (view:set({ group = false }):cull(camera)))
  end)

  it("does not take another item for a group that was removed", function()
    local scene = house()
    local view = views.culled(scene, { group = "attic" })
    scene:remove("attic"):add_group("shed"):set(1, { group = "shed" })
    local ok, result = pcall(view.cull, view, camera)
    assert.is_truthy(ok and #result == 0 or not ok and result:find "group")
  end)
end)
