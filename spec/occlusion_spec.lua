-- The calls and options of occlusion. What it may drop has specs of its own.
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local steady = require "spec.support.steady"
local walls = require "spec.support.walls"

local camera, cube, slab = fixtures.camera(), fixtures.cube, walls.slab

local function keep()
  return true
end

local function depths(view)
  local buffer = cull.Buffer.new()
  local width, height = view:depth(buffer)
  assert.equal(4 * width * height, buffer:size())
  return width, height, buffer
end

describe("an item's occluder", function()
  it("is its own mesh, which culls as its box", function()
    local scene = walls.scene():set_bounds("wall", walls.quad())
    expect.items({ "wall" }, walls.kept(scene))
    expect.close({ 5, 5, 0 }, { scene:world_bounds("wall"):half_extents() }, 1e-4)
    expect.items({ "wall", "cube" }, walls.kept(scene:set_bounds("wall", walls.quad "back")))
  end)

  it("may be a simpler shape, which moves with it", function()
    for _, shape in ipairs { slab(), walls.quad() } do
      local scene = fixtures.scene { cube = { 0, 0, -20 }, beside = { 15, 0, -20 } }
      scene:add("house", cull.Sphere.new(0, 0, -10, 9), { occluder = shape })
      expect.items({ "house", "beside" }, walls.kept(scene))
      expect.items({ "house", "cube" }, walls.kept(scene:set_position("house", 8, 0, 0)))
    end
  end)

  it("is not grown by the margin", function()
    local scene = walls.scene({ margin = 4 }):add("beside", cube(12, 0, -20))
    expect.items({ "wall", "beside" }, walls.kept(scene))
  end)

  it("outlives the closing and collecting of its mesh", function()
    local own, simpler = walls.quad(), walls.quad()
    local scenes = { walls.scene():set_bounds("wall", own), walls.scene { occluder = simpler } }
    own:close()
    simpler:close()
    collectgarbage()
    for _, scene in ipairs(scenes) do
      expect.items({ "wall" }, walls.kept(scene))
      expect.refusal("closed", scene, "set", "wall", { occluder = own })
    end
  end)

  it("is read back only where it is set", function()
    local scene = walls.scene()
    assert.is_true(scene:get("wall").occluder)
    assert.is_nil(scene:get("cube").occluder)
    assert.is_nil(scene:set("wall", { occluder = false }):get("wall").occluder)
    for _, shape in ipairs { slab(), walls.quad() } do
      local options = scene:set("wall", { occluder = shape }):get "wall"
      scene:remove("wall"):add("wall", cull.Sphere.new(0, 0, -10, 9), options)
      expect.items({ "wall" }, walls.kept(scene))
    end
  end)

  it("may be a solid ball, its own or one within it", function()
    local ball, small = cull.Sphere.new(0, 0, -9, 3), cull.Sphere.new(0, 0, -9, 0.1)
    local scene = cull.Scene.new():add("round", ball, { occluder = true })
    scene:add("crate", cull.Aabb.from_center({ 0, 0, -20 }, { 1, 1, 1 }))
    expect.items({ "round" }, walls.kept(scene))
    expect.items({ "round", "crate" }, walls.kept(scene:set_bounds("round", small)))
    expect.refusal("sticks out", scene, "set", "round", { occluder = ball })
    scene:set_bounds("round", ball:bounding_box()):set("round", { occluder = ball })
    expect.items({ "round" }, walls.kept(scene))
    assert.equal(3, scene:get("round").occluder:radius())
    assert.is_false(scene:line_of_sight({ 0, 0, 0 }, { 0, 0, -20 }))
    assert.is_true(scene:line_of_sight({ 2.9, 2.9, 0 }, { 2.9, 2.9, -20 }))
  end)

  it("cannot be anything else", function()
    local scene = walls.scene()
    expect.refusal("occluder", scene, "set", "wall", { occluder = fixtures.instances {} })
    expect.refusal({ "occluder", "yes" }, scene, "set", "wall", { occluder = "yes" })
  end)

  it("hides nothing from a cull that does not ask for occlusion", function()
    local scene = walls.scene()
    expect.items({ "wall", "cube" }, scene:cull(camera))
    expect.items({ "wall", "cube" }, (cull.View.new(scene):cull(camera)))
  end)

  it("never hides its own item, and is dropped behind another", function()
    local scene = walls.scene():set("cube", { occluder = true })
    expect.items({ "wall" }, walls.kept(scene))
    expect.items({ "wall", "twin" }, walls.kept(scene:add("twin", slab(), { occluder = true })))
  end)

  it("hides nothing when it is empty or infinite", function()
    for _, bounds in ipairs { cull.Aabb.empty(), fixtures.infinite_box() } do
      local scene = walls.scene()
      if pcall(scene.set_bounds, scene, "wall", bounds) then
        assert.is_true(lists.set(walls.kept(scene)).cube)
      end
    end
  end)
end)

describe("scene:add_occluder", function()
  local scene
  before_each(function()
    scene = fixtures.scene { cube = { 0, 0, -20 } }
  end)

  it("adds an item that hides others and is in no result", function()
    assert.equal(scene, scene:add_occluder("wall", slab()))
    assert.is_true(scene:has "wall")
    expect.items({}, walls.kept(scene))
    expect.items({ "cube" }, scene:cull(camera))
    expect.items({ "cube" }, scene:query_aabb(fixtures.infinite_box()))
    expect.items({ "cube" }, scene:query_sphere(cull.Sphere.new(0, 0, 0, 99)))
    assert.equal("cube", (scene:raycast({ 0, 0, 0 }, { 0, 0, -1 })))
    local sun = cull.Light.directional { direction = { 0, -1, 0 }, cascades = 1 }
    expect.items({ "cube" }, fixtures.casters(scene, sun, camera))
    assert.is_false(walls.culled_view(scene):explain("wall").visible)
  end)

  it("takes a transform, visible, layers and a group", function()
    scene:add_group("cellar", { visible = false })
    for _, options in ipairs {
      { transform = fixtures.at(20, 0, 0) },
      { visible = false },
      { layers = 2 },
      { group = "cellar" },
    } do
      scene:add_occluder("wall", walls.quad(), options)
      expect.items({ "cube" }, walls.kept(scene, { layers = 1 }))
      scene:set("wall", { visible = true, layers = 1, group = false }):set_position("wall", 0, 0, 0)
      expect.items({}, walls.kept(scene, { layers = 1 }))
      expect.items({ "cube" }, walls.kept(scene:remove "wall"))
    end
  end)

  it("gives options that `set` takes back", function()
    scene:add_occluder("wall", slab(), { layers = 3 })
    expect.items({}, walls.kept(scene:set("wall", scene:get "wall")))
  end)

  it("refuses other options and shapes", function()
    expect.refusal("margin", scene, "add_occluder", "wall", slab(), { margin = 1 })
    expect.refusal({ "Mesh", "Aabb", "Sphere" }, scene, "add_occluder", "wall", { 0, 0, 0 })
    expect.refusal("cube", scene, "add_occluder", "cube", slab())
    assert.is_false(scene:has "wall")
    expect.refusal("cull", scene:add_occluder("wall", slab()), "set", "wall", { cull = false })
  end)
end)

describe("a view with occlusion", function()
  it("does not test what `cull = false` or is_visible has kept", function()
    expect.items({ "wall", "cube" }, walls.kept(walls.scene():set("cube", { cull = false })))
    expect.items({ "wall", "cube" }, walls.kept(walls.scene():set("cube", { is_visible = keep })))
    local undecided = { is_visible = function() end }
    expect.items({ "wall" }, walls.kept(walls.scene():set("cube", undecided)))
  end)

  it("draws an occluder that `cull = false` or is_visible has kept", function()
    expect.items({ "wall" }, walls.kept(walls.scene { cull = false }))
    expect.items({ "wall" }, walls.kept(walls.scene { is_visible = keep }))
  end)

  it("keeps bounds that are infinite or hold the eye, and drops a hidden sphere", function()
    local scene = walls.scene():add("all", fixtures.infinite_box()):add("fog", cube(0, 0, -20, 25))
    scene:add("ball", cull.Sphere.new(0, 0, -20, 2))
    expect.items({ "wall", "all", "fog" }, walls.kept(scene))
  end)

  it("follows a camera that jumps", function()
    local view = walls.culled_view(walls.scene():add("front", cube(0, 0, -5)))
    local behind = fixtures.camera { position = { 0, 0, -30 }, direction = { 0, 0, 1 } }
    expect.items({ "wall", "cube" }, (view:cull(behind)))
    expect.items({ "wall", "front" }, (view:cull(camera)))
  end)

  it("sorts, picks levels, sends events and fills a Buffer with what is left", function()
    local scene = fixtures.scene { { 0, 0, -20 }, { 15, 0, -20, lods = { 9 } }, { 0, 0, -5 } }
    local left = {}
    local view = walls.culled_view(scene, {
      sort = "far",
      on_leave = function(item)
        left[#left + 1] = item
      end,
    })
    scene:add_occluder("wall", slab()):begin_frame()
    local buffer, count, lods = view:cull(camera, cull.Buffer.new())
    assert.same({ { 2, 3 }, 2, { 2, 1 }, { 1 } }, { fixtures.uints(buffer), count, lods, left })
    assert.same({ false, true }, { scene:visible_this_frame(1), scene:visible_this_frame(2) })
  end)

  it(
    "uses the occluders that are left after a callback has yielded and changed the scene",
    function()
      local scene = walls.scene()
      local view = walls.view(scene, { filter = coroutine.yield })
      local resume = coroutine.wrap(function()
        return (view:cull(camera))
      end)
      local answer = resume()
      scene:remove "wall"
      while type(answer) == "string" do
        answer = resume(true)
      end
      expect.items({ "cube" }, answer)
    end
  )

  it("is turned off by false, and by a budget of no triangles", function()
    local view = walls.view(walls.scene())
    expect.items({ "wall", "cube" }, (view:set({ occlusion = false }):cull(camera)))
    expect.items({ "wall" }, (view:set({ occlusion = {} }):cull(camera)))
    expect.items({ "wall" }, (view:set({ max_distance = 90 }):cull(camera)))
    expect.items({ "wall", "cube" }, (view:set({ occlusion = { max_triangles = 0 } }):cull(camera)))
  end)

  it("spends a small budget on the occluder that hides most", function()
    local scene = fixtures.scene { cube = { 0, 0, -20 } }
    for item = 1, 30 do
      local small = cull.mat4.trs({ item / 10 - 1.5, 3, -5 }, nil, { 0.01, 0.01, 0.01 })
      scene:add_occluder(item, walls.quad(), { transform = small })
    end
    scene:add_occluder("wall", walls.quad())
    local view = walls.view(scene, { occlusion = { max_triangles = 4 } })
    expect.items({}, (view:cull(camera)))
    assert.is_true(view:stats().triangles <= 4)
  end)

  it("names a bad option, and stays as it was", function()
    local view = walls.view(walls.scene())
    for word, occlusion in pairs {
      ["15"] = { resolution = 15 },
      ["4321"] = { resolution = 4321 },
      resolution = { resolution = 100.5 },
      max_triangles = { max_triangles = -1 },
      height = { height = 100 },
      occlusion = 720,
    } do
      expect.refusal(word, view, "set", { occlusion = occlusion, layers = 2 })
    end
    expect.items({ "wall" }, (view:cull(camera)))
  end)

  it("refuses a frustum that has no lens", function()
    local view = walls.view(walls.scene(), { eye = { 0, 0, 0 } })
    local planes = cull.Frustum.from_planes((camera:planes()))
    expect.refusal({ "occlusion", "planes" }, view, "cull", planes)
    expect.refusal({ "occlusion", "planes" }, view, "cull", { camera, planes })
  end)

  it("names an occluder that is in the way", function()
    local scene = walls.scene():add("aside", cube(8, 0, -10, 2), { occluder = true })
    local why = walls.culled_view(scene):explain "cube"
    assert.same({ false, "occluded", "wall" }, { why.visible, why.reason, why.occluder })
    assert.matches("wall", tostring(why))
    assert.is_nil(walls.culled_view(scene):explain("wall").occluder)
    scene:remove("wall"):add_occluder(7, walls.quad())
    assert.equal(7, walls.culled_view(scene):explain("cube").occluder)
  end)

  it("counts what it did", function()
    local scene = walls.scene():set_bounds("wall", walls.quad()):add("behind", cube(0, 0, 9))
    local stats = walls.culled_view(scene):stats()
    assert.same({ 1, 0, 1, 2 }, { stats.kept, stats.over_budget, stats.occluders, stats.triangles })
    assert.equal(3, stats.boxes_tested)
  end)

  it("reports its latest cull, whatever has happened to the scene since", function()
    local scene = walls.scene():add("near", cube(0, 0, -5))
    local view = walls.culled_view(scene, { sort = "near", max_count = 1 })
    scene:close()
    assert.same({ 1, 1 }, { view:stats().kept, view:stats().over_budget })
  end)

  it("allocates nothing in a steady frame", function()
    local scene, items, buffer = walls.scene(), {}, cull.Buffer.new()
    local view, box = walls.view(scene, { occlusion = { resolution = 64 }, filter = keep }), cube()
    local stereo = { camera, fixtures.camera { position = { 1, 0, 0 } } }
    steady.expect_no_garbage(function(frame)
      scene:set_position("wall", 2 * frame, 0, 0)
      view:cull(frame % 2 == 0 and camera or stereo, items)
      view:sees(box)
      view:depth(buffer)
    end)
  end)
end)

describe("view:sees", function()
  it("tests a box or sphere against the frustums and occluders of the latest cull", function()
    local scene = walls.scene()
    local view = walls.culled_view(scene)
    for x, expected in pairs { [0] = false, [15] = true, [40] = false } do
      assert.equal(expected, view:sees(cube(x, 0, -20)))
      assert.equal(expected, view:sees(cull.Sphere.new(x, 0, -20, 1)))
    end
    assert.same(
      { true, false },
      { view:sees(fixtures.infinite_box()), view:sees(cull.Aabb.empty()) }
    )
    scene:remove "wall"
    assert.is_false(view:sees(cube(0, 0, -20)))
    view:cull { camera, fixtures.camera { position = { 40, 0, 0 } } }
    assert.same({ true, true }, { view:sees(cube(0, 0, -20)), view:sees(cube(40, 0, -20)) })
  end)

  it("uses the frustums alone without occlusion", function()
    local view = walls.culled_view(walls.scene())
    view:set({ occlusion = false }):cull(camera)
    assert.same({ true, false }, { view:sees(cube(0, 0, -20)), view:sees(cube(40, 0, -20)) })
  end)

  it("needs a cull, and bounds", function()
    expect.refusal("cull", walls.view(walls.scene()), "sees", cube())
    expect.refusal({ "Aabb", "Sphere" }, walls.culled_view(walls.scene()), "sees", { 0, 0, 0 })
  end)
end)

describe("view:depth", function()
  it("writes depths along the axis from the top row down, and math.huge for nothing", function()
    local scene = cull.Scene.new():add_occluder("top left", slab(-20, 0, 0, 20))
    local stereo = { camera, fixtures.camera { direction = { 0, 0, 1 } } }
    local view = walls.culled_view(scene, { occlusion = { resolution = 16 } }, stereo)
    local expected = lists.generate(256, function(i)
      return i <= 128 and (i - 1) % 16 < 8 and 9.9 or math.huge
    end)
    expect.close(expected, fixtures.floats(select(3, depths(view))), 0.05)
  end)

  it("is 720 high with the camera's aspect, up to 8,192 wide", function()
    for aspect, width in pairs { [1] = 720, [16 / 9] = 1280, [0.5] = 360, [20] = 8192 } do
      local view = walls.culled_view(walls.scene(), nil, fixtures.camera { aspect = aspect })
      assert.same({ width, 720 }, lists.slice({ depths(view) }, 1, 2))
    end
  end)

  it("needs a cull with occlusion, and room", function()
    local scene, buffer = walls.scene(), cull.Buffer.new(16)
    expect.refusal("cull", walls.view(scene), "depth", buffer)
    expect.refusal("occlusion", walls.culled_view(scene, { occlusion = false }), "depth", buffer)
    local small = cull.Buffer.wrap(buffer:pointer(), 16, buffer)
    expect.refusal("2073600", walls.culled_view(scene), "depth", small)
  end)
end)
