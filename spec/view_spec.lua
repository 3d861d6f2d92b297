-- A view's limits and levels. Its events and explanations have specs of their own.
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local steady = require "spec.support.steady"
local vector = require "spec.support.vector"

local camera = fixtures.camera()

local function kept(scene, options, frustum)
  local items, count = cull.View.new(scene, options):cull(frustum or camera)
  return items, count
end

-- The level of each visible item.
local function levels(view, frustum)
  local items, count, lods = view:cull(frustum or camera)
  assert.same({ count, count }, { #items, #lods })
  local by_item = {}
  for i, item in ipairs(items) do
    by_item[item] = lods[i]
  end
  return by_item
end

describe("View", function()
  it("takes the options of a scene's cull", function()
    local random = Random.new(9)
    local scene = fixtures.scene(lists.generate(300, function(i)
      return lists.with(
        random:vector(-60, 60),
        { layers = random:integer(1, 3), sort_key = i * 7 % 300 }
      )
    end))
    scene:add("ball", cull.Sphere.new({ 28, 0, -20 }, 5), { sort_key = -1 })
    local stereo = { camera, fixtures.camera { direction = { 0, 1, 1 } } }
    for _, options in ipairs {
      { sort = "key" },
      { sort = "near", layers = 2 },
      { sort = "far", eye = { 50, 0, 0 }, exact = true },
      { sort = "key", filter = tonumber },
    } do
      assert.same({ scene:cull(camera, nil, options) }, { kept(scene, options) })
      assert.same({ scene:cull(stereo, nil, options) }, { kept(scene, options, stereo) })
    end
  end)

  it("changes the options given and keeps the others", function()
    local scene = fixtures.scene { { 0, 0, -10 }, { 0, 0, -20 }, { 0, 0, -30 } }
    local view = cull.View.new(scene, { sort = "far", max_distance = 15 })
    assert.equal(view, view:set { max_distance = 25 })
    assert.same({ 2, 1 }, (view:cull(camera)))
    assert.same({ 3, 2, 1 }, (view:set({ max_distance = math.huge }):cull(camera)))
  end)

  it("names a bad option, and stays as it was", function()
    local scene = fixtures.scene { { 0, 0, -10 } }
    local view = cull.View.new(scene)
    for name, values in pairs {
      max_distance = { -1, fixtures.NAN, "far" },
      min_screen_size = { -1, fixtures.NAN },
      lod_scale = { -1, fixtures.NAN },
      hysteresis = { -0.1, 1.5, fixtures.NAN },
      on_enter = { 1 },
      on_leave = { "f" },
      sort = { "upward" },
    } do
      for _, value in ipairs(values) do
        expect.error(name, cull.View.new, scene, { [name] = value })
        expect.refusal(name, view, "set", { layers = 2, [name] = value })
      end
    end
    assert.same({ 1 }, (view:cull(camera)))
  end)

  it("refuses options passed to its cull, and says where they go", function()
    local view = cull.View.new(fixtures.scene { { 0, 0, -10 } })
    expect.refusal("view:set", view, "cull", camera, nil, { layers = 2 })
    for _, name in ipairs { "layers", "max_distance", "min_screen_size", "on_leave" } do
      expect.refusal({ name, "view:set" }, view, "cull", camera, { [name] = 1 })
    end
  end)

  it("marks only what it returns as visible this frame", function()
    local scene = fixtures.scene { { 0, 0, -10 }, { 0, 0, -30 } }
    scene:begin_frame()
    kept(scene, { max_distance = 20 })
    assert.same({ true, false }, { scene:visible_this_frame(1), scene:visible_this_frame(2) })
  end)

  describe("limits", function()
    it("drop by the distance from the eye to the nearest point of the bounds", function()
      local scene =
        fixtures.scene { near = { 0, 0, -50.4 }, far = { 0, 0, -50.6 }, aside = { 35, 0, -40 } }
      scene:add("wall", fixtures.cube(0, 0, -60, 30))
      expect.items({ "near", "wall" }, kept(scene, { max_distance = 50 }))
      expect.items({ "aside" }, kept(scene, { max_distance = 4, eye = { 35, 0, -36 } }))
    end)

    it("use the lesser of the item's and the view's max_distance", function()
      local scene = fixtures.scene {
        own = { 0, 0, -30, max_distance = 20 },
        both = { 0, 0, -30, max_distance = 40 },
        views = { 0, 0, -60, max_distance = 90 },
      }
      expect.items({ "both", "views" }, kept(scene))
      expect.items({ "both" }, kept(scene, { max_distance = 50, lod_scale = 10 }))
    end)

    it("drop by the bounding sphere's share of the view's height", function()
      local scene, diameter = fixtures.scene { { 0, 0, -40 } }, math.sqrt(3)
      local zoomed = lists.with(fixtures.LENS, { fov = 0.2, aspect = 3 })
      for _, case in ipairs {
        { camera, 80 },
        { fixtures.camera(zoomed), 80 * math.tan(0.1) },
        { cull.Frustum.from_matrix(cull.mat4.perspective(0.2, 3, 1, 100)), 80 * math.tan(0.1) },
        { cull.Frustum.orthographic { width = 90, height = 20, near = 0, far = 100 }, 20 },
      } do
        local share = diameter / case[2]
        expect.items({ 1 }, kept(scene, { min_screen_size = 0.99 * share }, case[1]))
        expect.items({}, kept(scene, { min_screen_size = 1.01 * share }, case[1]))
      end
    end)

    it("keep infinite bounds, and what is round the eye", function()
      local scene = cull.Scene.new()
      scene:add("sky", fixtures.infinite_box())
      scene:add("room", fixtures.cube(0, 0, 0, 2))
      expect.items({ "sky", "room" }, kept(scene, { min_screen_size = 0.9, max_distance = 5 }))
    end)

    it("spare what `cull = false` or is_visible has decided, and come before the filter", function()
      local scene, asked =
        fixtures.scene {
          forced = { 0, 0, -90, cull = false, max_distance = 1 },
          asked = {
            0,
            0,
            -90,
            is_visible = function()
              return true
            end,
          },
          undecided = { 0, 0, -90, is_visible = function() end },
          plain = { 0, 0, -90 },
        }, {}
      local function filter(item)
        asked[#asked + 1] = item
        return true
      end
      expect.items({ "forced", "asked" }, kept(scene, { max_distance = 5, filter = filter }))
      expect.items({ "forced", "asked" }, asked)
      expect.items({ "forced", "asked" }, kept(scene, { min_screen_size = 0.5 }))
    end)

    it("need an eye only where there is a distance to measure", function()
      local scene, portal =
        fixtures.scene { { 0, 0, -10 } }, cull.Frustum.from_planes { { 0, 0, -1, 0 } }
      expect.items({ 1 }, kept(scene, {}, portal))
      expect.error("eye", kept, scene, { max_distance = 50 }, portal)
      scene:set(1, { lods = { 5 } })
      expect.error("eye", kept, scene, {}, portal)
      assert.same({ 2 }, levels(cull.View.new(scene, { eye = { 0, 0, 0 } }), portal))
    end)
  end)

  describe("levels", function()
    local LODS = { 20, 50 }

    it("count from 1, and go coarser at each distance", function()
      local scene = fixtures.scene {
        { 0, 0, -19.9, lods = LODS },
        { 0, 0, -20, lods = LODS },
        { 0, 0, -50, lods = LODS },
        { 0, 0, -90 },
        { 0, 0, 90, lods = LODS, cull = false },
      }
      assert.same({ 1, 2, 3, 1, 3 }, levels(cull.View.new(scene)))
      assert.same(
        { 1, 2, 3, 1, 3 },
        levels(cull.View.new(scene, { sort = "far", filter = tostring }))
      )
      assert.same({ 1, 1, 2, 1, 2 }, levels(cull.View.new(scene, { lod_scale = 0.5 })))
      scene:set(3, { lods = false })
      assert.equal(1, levels(cull.View.new(scene))[3])
    end)

    it("are overwritten by the next cull", function()
      local scene = fixtures.scene { { 0, 0, -10 }, { 0, 0, -30, lods = LODS } }
      local view = cull.View.new(scene)
      local lods = select(3, view:cull(camera))
      scene:remove(1)
      assert.equal(lods, (select(3, view:cull(camera))))
      assert.same({ 2 }, lods)
    end)

    it("flicker at a threshold, unless there is hysteresis", function()
      local function path(hysteresis)
        local scene = fixtures.scene { { 0, 0, 0, lods = { 50 } } }
        local view = cull.View.new(scene, { hysteresis = hysteresis })
        return lists.map({ 49.9, 50.1, 49.9, 50.1, 47.6, 47.4 }, function(distance)
          scene:set_position(1, 0, 0, -distance)
          return levels(view)[1]
        end)
      end
      assert.same({ 1, 2, 1, 2, 1, 1 }, path(0))
      assert.same({ 1, 2, 2, 2, 2, 1 }, path(0.05))
    end)

    it("are remembered by each view, and not handed on to a new item", function()
      local scene = fixtures.scene { old = { 0, 0, -51, lods = LODS } }
      local view = cull.View.new(scene, { hysteresis = 0.2 })
      assert.same({ old = 3 }, levels(view))
      scene:set_position("old", 0, 0, -49)
      assert.same({ old = 2 }, levels(cull.View.new(scene, { hysteresis = 0.2 })))
      assert.same({ old = 3 }, levels(view))
      scene:remove "old"
      scene:add("new", fixtures.cube(0, 0, -49), { lods = LODS })
      assert.same({ new = 2 }, levels(view))
    end)

    it("stay in range when an item's lods get fewer", function()
      local scene = fixtures.scene { { 0, 0, -60, lods = LODS } }
      local view = cull.View.new(scene, { hysteresis = 0.5 })
      assert.same({ 3 }, levels(view))
      scene:set(1, { lods = { 20 } })
      assert.same({ 2 }, levels(view))
    end)

    it("follow the rule for a crowd that wanders and jumps", function()
      local random, scene, crowd, held = Random.new(10), cull.Scene.new(), {}, 0
      for item = 1, 150 do
        local lods = lists.generate(random:integer(1, 15), function(level)
          return 8 * level + random:number(0, 7)
        end)
        crowd[item] = { lods = lods, level = 1, depth = 40 }
        scene:add(item, fixtures.cube(), { lods = lods })
      end
      local view = cull.View.new(scene, { hysteresis = 0.1, lod_scale = 1.5 })
      for _ = 1, 20 do
        local expected = lists.generate(#crowd, function(item)
          local one = crowd[item]
          one.depth = random:chance(0.2) and random:number(10, 70)
            or one.depth * random:number(0.95, 1.05)
          local position = { one.depth / 2, 0, -one.depth }
          scene:set_transform(item, matrix.translation(position))
          local distance, level = 1.5 * vector.length(position), 1
          while
            one.lods[level] and distance >= one.lods[level] * (level < one.level and 0.9 or 1)
          do
            held = held + (distance < one.lods[level] and 1 or 0)
            level = level + 1
          end
          one.level = level
          return level
        end)
        expect.close(expected, levels(view), 0)
      end
      expect.at_least(200, held, "levels held by hysteresis")
    end)
  end)

  it("does work in proportion to what it sees", function()
    local scene = fixtures.scene(lists.generate(4000, function(i)
      return { 10 * i, 0, -50, lods = { 60 } }
    end))
    expect.items({ 1, 2, 3 }, kept(scene, { max_distance = 60, on_enter = tostring }))
    assert.is_true(scene:stats().boxes_tested < 500)
  end)

  it("makes no garbage with levels, limits, sorting and events", function()
    local random, events = Random.new(11), 0
    local scene = fixtures.scene(lists.generate(500, function()
      return lists.with(random:vector(-60, 60), { lods = { 20, 40 } })
    end))
    local function count_event()
      events = events + 1
    end
    local options = { max_distance = 70, min_screen_size = 0.015, hysteresis = 0.1, sort = "near" }
    local cameras, out = { camera, fixtures.camera { direction = { 1, 0, -1 } } }, {}
    for _, extra in ipairs { {}, { on_enter = count_event, on_leave = count_event } } do
      local view = cull.View.new(scene, lists.with(options, extra))
      steady.expect_no_garbage(function(frame)
        view:cull(cameras[frame % 2 + 1], out)
      end)
    end
    expect.at_least(500, events, "events")
  end)
end)
