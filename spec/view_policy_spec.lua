-- A view's finer limits and levels, its `policy` and `on_lod`, and the lists of its latest cull.
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local steady = require "spec.support.steady"
local views = require "spec.support.views"
local walls = require "spec.support.walls"

local camera, levels = fixtures.camera(), views.levels
local BALL, SIZES = cull.Sphere.new(0, 0, 0, 1), { 0.2, 0.05 }

local function flat_camera(height)
  return cull.Frustum.orthographic { width = height, height = height, near = 1, far = 100 }
end

local function ball_scene(depth, options)
  return cull.Scene.new():add(1, BALL, options):set_position(1, 0, 0, -depth)
end

-- The ball's level with its centre at each depth in turn, or 0 where it is dropped.
local function levels_along(depths, item_options, view_options)
  local scene = ball_scene(1, item_options)
  local view = cull.View.new(scene, lists.with({ measure = "center" }, view_options))
  return lists.map(depths, function(depth)
    scene:set_position(1, 0, 0, -depth)
    return levels(view)[1] or 0
  end)
end

describe("a view's distance limits", function()
  it("are measured to the nearest point of a large object, if told to", function()
    local ground = cull.Aabb.from_min_max({ -50, -1, -160 }, { 50, 1, -5 })
    local scene = cull.Scene.new():add(1, ground, { lods = { 4, 6 } })
    assert.same({}, levels(cull.View.new(scene, { max_distance = 40, measure = "center" })))
    assert.same({ 2 }, levels(cull.View.new(scene, { max_distance = 40, measure = "bounds" })))
  end)

  it("are measured along the axis, if told to", function()
    local scene = fixtures.scene { { 30, 0, -35, lods = { 40 } } }
    assert.same({}, levels(cull.View.new(scene, { max_distance = 40 })))
    assert.same({ 1 }, levels(cull.View.new(scene, { max_distance = 40, measure = "depth" })))
  end)

  it("drop an item that is nearer than its min_distance", function()
    local options = { min_distance = 20, max_distance = 40 }
    assert.same({ 0, 1, 0 }, levels_along({ 19, 21, 41 }, options))
    local scene = ball_scene(19, options)
    assert.equal("distance", views.culled(scene):explain(1).reason)
    expect.items({ 1 }, scene:cull(camera))
    expect.items({ 1 }, views.kept(scene:set(1, { min_distance = false })))
  end)

  it("of items follow distance_scale, which leaves the view's own limit and levels", function()
    local options = { min_distance = 10, max_distance = 40, lods = { 30 } }
    local scaled = { distance_scale = 0.5, max_distance = 90 }
    assert.same({ 0, 1, 2, 0 }, levels_along({ 19, 21, 79, 81 }, options, scaled))
    assert.same({ 1, 0 }, levels_along({ 89, 91 }, nil, scaled))
  end)

  it("stop flickering with limit_hysteresis", function()
    for hysteresis, expected in pairs { [0] = 4, [0.05] = 1 } do
      local log = {}
      local options = lists.with(views.logging_to(log), { max_distance = 50 })
      options.limit_hysteresis = hysteresis
      levels_along({ 49.9, 50.1, 49.9, 50.1 }, nil, options)
      assert.equal(expected, #log)
    end
  end)

  it("hold an item until it is past them by limit_hysteresis, and no longer", function()
    local held, expected = { limit_hysteresis = 0.1 }, { 0, 1, 1, 0, 0 }
    assert.same(expected, levels_along({ 51, 49, 54.9, 55.1, 51 }, { max_distance = 50 }, held))
    assert.same(expected, levels_along({ 49, 51, 45.1, 44.9, 49 }, { min_distance = 50 }, held))
    held.min_screen_size = 0.02
    assert.same(expected, levels_along({ 51, 49, 55.5, 55.6, 51 }, nil, held))
  end)

  it("are explained as they were held", function()
    local scene = ball_scene(49)
    local view = views.culled(scene, { max_distance = 50, limit_hysteresis = 0.1 })
    scene:set_position(1, 0, 0, -52)
    assert.same({ 1 }, levels(view))
    assert.equal("visible", view:explain(1).reason)
  end)
end)

describe("lod_sizes", function()
  it("follow the zoom of an orthographic camera", function()
    local view = cull.View.new(ball_scene(10, { lod_sizes = SIZES }))
    for level, height in ipairs { 5, 20, 80 } do
      assert.same({ level }, levels(view, flat_camera(height)))
    end
  end)

  it("follow an item's scale, and the field of view", function()
    local scene = ball_scene(40, { lod_sizes = SIZES })
    local view = cull.View.new(scene)
    assert.same({ 3 }, levels(view))
    assert.same({ 2 }, levels(view, fixtures.camera { fov = 0.5 }))
    scene:set_transform(1, cull.mat4.trs({ 0, 0, -40 }, nil, { 10, 10, 10 }))
    assert.same({ 1 }, levels(view))
  end)

  it("take lod_scale and hysteresis", function()
    local options = { lod_sizes = SIZES }
    assert.same({ 1, 2, 3 }, levels_along({ 2.4, 2.6, 10.1 }, options, { lod_scale = 2 }))
    assert.same({ 2, 3, 3, 2 }, levels_along({ 19, 21, 19, 17 }, options, { hysteresis = 0.1 }))
  end)

  it("take the place of lods", function()
    local scene = ball_scene(10, { lods = { 1, 2, 3 } })
    expect.refusal({ "lods", "lod_sizes" }, scene, "set", 1, { lods = { 1 }, lod_sizes = SIZES })
    assert.same({ 2 }, levels(cull.View.new(scene:set(1, { lods = false, lod_sizes = SIZES }))))
    assert.is_nil(scene:get(1).lods)
    assert.same({ 2 }, levels(cull.View.new(scene:set(1, { lods = false }))))
    assert.same({ 1 }, levels(cull.View.new(scene:set(1, { lod_sizes = false }))))
    expect.error(
      { "lods", "lod_sizes" },
      cull.Instances.new,
      BALL,
      { lods = {}, lod_sizes = SIZES }
    )
  end)

  it("must descend, and be at most 15 positive numbers", function()
    local too_many = lists.generate(16, function(i)
      return 1 / i
    end)
    for _, sizes in ipairs { { 0.05, 0.2 }, { 0.2, -1 }, { fixtures.NAN }, too_many, 0.2 } do
      expect.refusal("lod_sizes", ball_scene(10), "set", 1, { lod_sizes = sizes })
    end
  end)

  it("need a lens", function()
    local view = cull.View.new(ball_scene(10, { lod_sizes = SIZES }), { eye = { 0, 0, 0 } })
    expect.refusal("size", view, "cull", cull.Frustum.from_planes((camera:planes())))
  end)

  it("are read back with min_distance, only where they are set", function()
    local scene = ball_scene(10, { lod_sizes = { 0.25, 0.125 }, min_distance = 2 })
    local options = scene:get(1)
    assert.same({ { 0.25, 0.125 }, 2 }, { options.lod_sizes, options.min_distance })
    assert.same(options, scene:add(2, BALL, options):get(2))
    scene:set(1, { lod_sizes = false, min_distance = false })
    assert.same(ball_scene(10):get(1), scene:get(1))
  end)
end)

describe("instances", function()
  local function level_of(instances, ...)
    local draw = select(3, fixtures.survivors(instances, ...))[1]
    return draw and draw.lod
  end

  it("take lod_sizes, measured as the view that is their `eye` does", function()
    local instances = cull.Instances.new(BALL, { lod_sizes = SIZES })
    instances:add(fixtures.at(0, 0, -10))
    local cells = instances:partition { cell_size = 4 }
    for level, height in ipairs { 5, 20, 80 } do
      assert.equal(level, level_of(instances, flat_camera(height)))
      assert.equal(level, select(2, cells:cull(flat_camera(height)))[1].lod)
      local view = views.culled(cull.Scene.new(), nil, flat_camera(height))
      assert.equal(level, level_of(instances, camera, { eye = view }))
    end
  end)

  it("follow a view's distance_scale and measure, but not its policy or budget", function()
    local instances = fixtures.instances({ { 45, 0, -60 } }, { max_distance = 35 })
    local options = { distance_scale = 0.5, policy = error, sort = "near", max_count = 0 }
    local view = views.culled(cull.Scene.new(), options)
    assert.is_nil(level_of(instances, view))
    view:set({ measure = "depth" }):cull(camera)
    assert.equal(1, level_of(instances, view))
    assert.equal(1, (instances:partition({ cell_size = 2 }):cull(view)))
  end)

  it("give back the options of one", function()
    local instances = cull.Instances.new({ BALL, BALL }, { extra = 2 })
    local options = { geometry = 2, visible = false, data = { 0.5, 7 } }
    local index = instances:add(fixtures.at(1, 2, 3), options)
    assert.same(lists.with(options, { transform = fixtures.at(1, 2, 3) }), instances:get(index))
    expect.refusal("index", instances:remove(index), "get", index)
  end)
end)

describe("a view's policy", function()
  local function answering(answer)
    return {
      policy = function()
        return answer
      end,
    }
  end

  it("is given the distance, size and level of what the filter kept", function()
    local scene = ball_scene(20, { lods = { 5 } }):add(2, BALL):add(3, fixtures.cube(0, 0, 50))
    local calls = {}
    views.culled(scene, {
      filter = function(item)
        return item ~= 2
      end,
      policy = function(...)
        calls[#calls + 1] = { ... }
      end,
    })
    expect.close({ { 1, 20, 0.05, 2 } }, calls, 1e-4)
  end)

  it("drops the item, sets its level or leaves it", function()
    local scene = ball_scene(20, { lods = { 5 } })
    assert.same({ 2 }, levels(cull.View.new(scene, answering(nil))))
    assert.same({ 2 }, levels(cull.View.new(scene, answering(true))))
    assert.same({ 1 }, levels(cull.View.new(scene, answering(1))))
    assert.same({ 16 }, levels(cull.View.new(scene, answering(16))))
    local view = cull.View.new(scene, answering(false))
    assert.same({}, levels(view))
    assert.equal("policy", view:explain(1).reason)
    assert.matches("policy", tostring(view:explain(1)))
    assert.same({ 2 }, levels(view:set { policy = false }))
  end)

  it("may answer nothing else", function()
    for _, answer in ipairs { 0, 17, 1.5, "2", fixtures.NAN } do
      expect.error({ "policy", "16" }, views.kept, ball_scene(20), answering(answer))
    end
  end)

  it("comes before occlusion, so that what it drops hides nothing", function()
    local function no_wall(item)
      return item ~= "wall"
    end
    expect.items({ "cube" }, walls.kept(walls.scene(), { policy = no_wall }))
  end)

  it("may yield and change the scene", function()
    local scene = fixtures.scene { { 0, 0, -10 }, { 0, 0, -20 }, { 0, 0, -30 } }
    local resume = coroutine.wrap(levels)
    local first = resume(cull.View.new(scene, { policy = coroutine.yield }))
    scene:remove(first % 3 + 1):add(4, fixtures.cube(0, 0, -5))
    local second = resume(7)
    assert.equal((first + 1) % 3 + 1, second)
    assert.same({ [first] = 7, [second] = 9 }, resume(9))
  end)

  it("may raise, which leaves the view as it was", function()
    local log, scene = {}, ball_scene(10)
    local view = views.culled(scene, views.logging_to(log))
    scene:set_position(1, 0, 0, -20)
    expect.error("", levels, view:set { policy = error })
    expect.close({ 10 }, view:distances(), 1e-4)
    levels(view:set { policy = false })
    assert.same({ "enter 1" }, log)
  end)
end)

describe("on_lod", function()
  local scene, log, view
  before_each(function()
    local lods = { 15, 25 }
    scene = fixtures.scene { { 0, 0, -10, lods = lods }, { 0, 0, -20 }, { 0, 0, 30, lods = lods } }
    log = {}
    view = views.culled(scene, views.logging_to(log))
    log[1], log[2] = nil, nil
  end)

  it("comes after the leaves and enters, for what stayed and changed level", function()
    scene:set_positions({ 1, 2, 3 }, { 0, 0, -30, 0, 0, 20, 0, 0, -30 })
    levels(view)
    levels(view)
    assert.same({ "leave 2", "enter 3", "lod 1 3 1" }, log)
  end)

  it("reports a level that the policy set, and works as the only callback", function()
    view:set { on_enter = false, on_leave = false }
    levels(view:set {
      policy = function(item)
        return item == 2 and 5 or nil
      end,
    })
    levels(view:set { policy = false, on_lod = false })
    assert.same({ "lod 2 5 1" }, log)
  end)

  it("is not sent for an item that was removed and added again", function()
    scene:remove(1):add(1, fixtures.cube(0, 0, -30), { lods = { 15 } })
    levels(view)
    assert.is_nil(table.concat(log):find "lod")
  end)

  it("may yield, and those that a raise cut off come in the next cull", function()
    scene:set_position(1, 0, 0, -20):set(2, { lods = { 5 } })
    local first = coroutine.wrap(levels)(view:set { on_lod = coroutine.yield })
    assert.is_number(first)
    scene:set_position(1, 0, 0, -10):set(2, { lods = false })
    levels(view:set(views.logging_to {}))

    scene:set_position(1, 0, 0, -20):set(2, { lods = { 5 } })
    local _, raised_for = pcall(levels, view:set { on_lod = error })
    levels(view:set(views.logging_to(log)))
    assert.same({ ("lod %d 2 1"):format(3 - tonumber(tostring(raised_for):match "%d$")) }, log)
  end)
end)

describe("a view", function()
  it("lists the distances, sizes and levels of its latest cull, in its order", function()
    local scene = ball_scene(10):add(2, BALL, { transform = fixtures.at(0, 0, -40), lods = { 9 } })
    local view = views.culled(scene, { sort = "far", lod_scale = 2, distance_scale = 3 })
    scene:set_position(1, 0, 0, -20):remove(2)
    for method, expected in pairs {
      distances = { 40, 10 },
      screen_sizes = { 0.025, 0.1 },
      levels = { 2, 1 },
    } do
      local out, buffer = { 7, 7, 7 }, cull.Buffer.new()
      expect.close({ expected, 2 }, { view[method](view) }, 1e-4)
      assert.equal(out, (view[method](view, out)))
      expect.close(expected, out, 1e-4)
      assert.same({ buffer, 2 }, { view[method](view, buffer) })
      if method == "levels" then
        assert.same({ 1, 0 }, fixtures.uints(buffer))
      else
        expect.close(expected, fixtures.floats(buffer), 1e-4)
      end
    end
  end)

  it("gives back its options, in a form that makes its twin", function()
    local scene = ball_scene(10):add_group "house"
    local options = lists.with(views.logging_to {}, {
      layers = 3,
      filter = print,
      exact = true,
      sort = "size",
      eye = { 1, 2, 3 },
      max_distance = 50,
      min_screen_size = 0.25,
      lod_scale = 2,
      hysteresis = 0.125,
      fade = 0.5,
      measure = "bounds",
      max_count = 7,
      group = "house",
      mark_visible = false,
      distance_scale = 0.5,
      limit_hysteresis = 0.25,
      policy = print,
      occlusion = { resolution = 100, max_triangles = 500 },
    })
    assert.same(options, cull.View.new(scene, options):get())
    local defaults = cull.View.new(scene):get()
    assert.same(defaults, cull.View.new(scene, defaults):get())
    assert.is_falsy(defaults.policy or defaults.max_count or defaults.group or defaults.occlusion)
  end)

  it("names a bad option", function()
    for _, options in ipairs {
      { distance_scale = -1 },
      { distance_scale = fixtures.NAN },
      { limit_hysteresis = 1 },
      { limit_hysteresis = -0.1 },
      { policy = true },
      { on_lod = "print" },
    } do
      expect.error((next(options)), cull.View.new, cull.Scene.new(), options)
    end
    expect.error("min_distance", ball_scene, 10, { min_distance = -1 })
  end)

  it("allocates nothing in a steady frame, with every policy", function()
    local scene = walls.scene({ lod_sizes = { 0.6 }, min_distance = 1 }):add_group "all"
    scene:add("far", fixtures.cube(), { group = "all" }):set("wall", { group = "all" })
    scene:add_group("near", { group = "all", proxy = "far", proxy_distance = 3 })
    scene:set("cube", { group = "near" })
    local function nothing() end
    local view = cull.View.new(scene, {
      measure = "bounds",
      sort = "size",
      max_count = 1,
      group = "all",
      limit_hysteresis = 0.1,
      policy = nothing,
      on_lod = nothing,
    })
    local frustum, lens, out = fixtures.camera(), lists.with(fixtures.LENS, { position = {} }), {}
    local position, query = lens.position, { sort = "size", max_count = 1, group = "all" }
    steady.expect_no_garbage(function(frame)
      position[1], position[2], position[3] = 0, 0, frame
      scene:cull(frustum:set_perspective(lens), out, query)
      view:cull(frustum, out)
      view:distances(out)
      view:screen_sizes(out)
      view:levels(out)
    end)
  end)
end)
