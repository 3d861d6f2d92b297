-- One item that stands in for a whole group from some distance on.
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local views = require "spec.support.views"
local walls = require "spec.support.walls"

local cube = fixtures.cube
local MEMBERS, PROXY = { 1, 2 }, { "model" }

-- A camera that is so far from the proxy.
local function from(distance)
  return fixtures.camera { position = { 0, 0, distance }, far = 500 }
end

local function village()
  local scene = fixtures.scene { { -2, 0, 4 }, { 2, 0, -4 }, model = { 0, 0, 0 } }
  scene:add_group("village", { proxy = "model", proxy_distance = 50 })
  return scene:set(1, { group = "village" }):set(2, { group = "village" })
end

local function county()
  local scene = village():add("map", cube())
  scene:add_group("county", { proxy = "map", proxy_distance = 100 })
  return scene:set("village", { group = "county" }):set("model", { group = "county" })
end

describe("a group's proxy", function()
  it("takes the place of the members, from its own distance on", function()
    local near, far = views.culled(village(), nil, from(49)), views.culled(village(), nil, from(51))
    expect.items(MEMBERS, (near:cull(from(49))))
    expect.items(PROXY, (far:cull(from(51))))
    for _, why in ipairs { near:explain "model", far:explain(1) } do
      assert.same({ false, "proxy" }, { why.visible, why.reason })
      assert.matches("proxy", tostring(why))
    end
  end)

  it("is kept when the members are not, wherever the camera wanders", function()
    for _, hysteresis in ipairs { 0, 0.1 } do
      local random, switches, shown = Random.new(5), 0, nil
      local view = cull.View.new(village(), { limit_hysteresis = hysteresis })
      for _ = 1, 200 do
        local distance = random:number(42, 58)
        local items = view:cull(from(distance))
        local stands_in = distance > 50
        if shown ~= nil and math.abs(distance - 50) < 50 * hysteresis then
          stands_in = shown
        end
        expect.items(stands_in and PROXY or MEMBERS, items)
        switches, shown = switches + (stands_in ~= shown and 1 or 0), stands_in
      end
      expect.at_least(20, switches, "switches")
    end
  end)

  it("follows distance_scale and measure", function()
    expect.items(MEMBERS, views.kept(village(), { distance_scale = 0.5 }, from(99)))
    expect.items(PROXY, views.kept(village(), { distance_scale = 0.5 }, from(101)))
    expect.items(MEMBERS, views.kept(village(), { measure = "bounds" }, from(50.4)))
  end)

  it("is chosen before `cull = false`, is_visible and the frustum", function()
    local scene = village():set(1, { cull = false }):set(2, { is_visible = error })
    expect.items(PROXY, views.kept(scene, nil, from(60)))
    expect.items({}, views.kept(scene:set_position("model", 0, 0, 200), nil, from(60)))
    expect.items(MEMBERS, views.kept(village():set("model", { cull = false }), nil, from(40)))
  end)

  it("leaves the members if it is hidden, on another layer or outside the view's group", function()
    expect.items(MEMBERS, views.kept(village():set("model", { visible = false }), nil, from(60)))
    expect.items(
      MEMBERS,
      views.kept(village():set("model", { layers = 2 }), { layers = 1 }, from(60))
    )
    expect.items(MEMBERS, views.kept(village(), { group = "village" }, from(60)))
    local scene = village():add_group("store", { visible = false })
    expect.items(MEMBERS, views.kept(scene:set("model", { group = "store" }), nil, from(60)))
  end)

  it("is hidden with its group", function()
    local scene = village():set("village", { visible = false })
    expect.items({}, views.kept(scene, nil, from(60)))
    assert.equal("hidden", views.culled(scene, nil, from(60)):explain("model").reason)
    expect.items(PROXY, views.kept(scene:set("village", { visible = true }), nil, from(60)))
    scene:add_group("store", { visible = false }):set("village", { group = "store" })
    expect.items({}, views.kept(scene, nil, from(60)))
  end)

  it("nests", function()
    local view = cull.View.new(county())
    for distance, expected in pairs { [40] = MEMBERS, [60] = PROXY, [110] = { "map" } } do
      expect.items(expected, (view:cull(from(distance))))
    end
    local scene = county():set("county", { proxy_distance = 20 })
    expect.items({ "map" }, views.kept(scene, nil, from(40)))
  end)

  it("is never seen by a query without a view", function()
    local scene = county():set("model", { cull = false })
    expect.items(MEMBERS, scene:cull(from(200)))
    expect.items(MEMBERS, scene:query_aabb(fixtures.infinite_box()))
    assert.is_nil(scene:raycast({ 0, 0, 9 }, { 0, 0, -1 }))
    local sun = cull.Light.directional { direction = { 0, -1, 0 }, cascades = 1 }
    expect.items(MEMBERS, fixtures.casters(scene, sun, from(200)))
  end)

  it("hides nothing while it is not the one drawn, nor do the members", function()
    local scene = walls.scene():add("model", cube(0, 9, -10))
    scene
      :add_group("house", { proxy = "model", proxy_distance = 5 })
      :set("wall", { group = "house" })
    expect.items({ "model", "cube" }, walls.kept(scene))
    scene = walls.scene():add_group("house", { proxy = "wall", proxy_distance = 50 })
    expect.items({ "cube" }, walls.kept(scene))
  end)

  it("is read back only where it is set", function()
    local scene, plain = village(), cull.Scene.new():add_group("village"):get "village"
    local options = lists.with(plain, { proxy = "model", proxy_distance = 50 })
    assert.same(options, scene:get "village")
    assert.same(options, scene:set("village", options):get "village")
    assert.same(plain, scene:set("village", { proxy = false }):get "village")
    expect.items({ 1, 2, "model" }, views.kept(scene, nil, from(60)))
  end)

  it("takes both options with it when it is removed", function()
    local scene = village():remove("model"):add("other", cube())
    assert.is_nil(scene:get("village").proxy or scene:get("village").proxy_distance)
    expect.items({ 1, 2, "other" }, views.kept(scene, nil, from(60)))
  end)

  it("is an ordinary item once it is replaced, or its group is removed", function()
    local scene = village():add("other", cube()):set("village", { proxy = "other" })
    expect.items({ 1, 2, "model" }, views.kept(scene, nil, from(40)))
    expect.items({ 1, 2, "model", "other" }, scene:remove("village"):cull(from(40)))
  end)

  it("must be an item with bounds outside its group, and make no cycle", function()
    local scene = county():add_group("other"):add("spare", cube())
    for _, case in ipairs {
      { "village", { proxy = 1 } },
      { "county", { proxy = 1 } },
      { "village", { proxy = "village" } },
      { "village", { proxy = "other" } },
      { "village", { proxy = "unknown" } },
      { "village", { proxy_distance = -1 } },
      { "other", { proxy = "spare" } },
      { "other", { proxy_distance = 5 } },
      { "spare", { proxy = "model", proxy_distance = 5 } },
      { "model", { group = "village" } },
      { "map", { group = "village" } },
    } do
      local before = scene:get(case[1])
      expect.refusal("proxy", scene, "set", case[1], case[2])
      assert.same(before, scene:get(case[1]))
    end
    scene:set("map", { group = "other" })
    expect.refusal("proxy", scene, "set", "other", { group = "county" })
    expect.refusal("proxy", scene, "set", "other", { proxy = 1, proxy_distance = 5 })
  end)
end)
