local Box = require "spec.support.box"
local Camera = require "spec.support.camera"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local vector = require "spec.support.vector"

local PLANES = { "left", "right", "bottom", "top", "near", "far" }

local function culled_view(scene, options, camera)
  local view = cull.View.new(scene, options)
  view:cull(camera or fixtures.camera())
  return view
end

local function refuse()
  return false
end

describe("View:explain", function()
  it("keeps its camera through a cull that fails", function()
    local view = culled_view(fixtures.scene { behind = { 0, 0, 10 } })
    local backward = fixtures.camera { direction = { 0, 0, 1 } }
    expect.refusal("Buffer", view, "cull", backward, cull.Buffer.new())
    assert.equal("frustum", view:explain("behind").reason)
    view:cull(backward)
    assert.equal("visible", view:explain("behind").reason)
  end)

  it("gives the first rule that drops an item, and a sentence for each", function()
    -- Each item is named for its reason, and would fail the later rules too.
    local scene = fixtures.scene {
      hidden = { 0, 0, 90, visible = false, is_visible = refuse },
      layers = { 0, 0, 90, layers = 2, is_visible = refuse },
      callback = { 0, 0, 90, is_visible = refuse },
      frustum = { 0, 0, 90 },
      distance = { 0, 0, -90 },
      screen_size = { 0, 0, -40 },
      filter = { 0, 0, -5 },
      visible = { 0, 0, -5 },
    }
    local view = culled_view(scene, {
      layers = 1,
      max_distance = 50,
      min_screen_size = 0.1,
      filter = function(item)
        return item == "visible"
      end,
    })
    local sentences = {}
    for _, item in ipairs((scene:items())) do
      local why = view:explain(item)
      assert.same({ item, item == "visible" }, { why.reason, why.visible })
      assert.equal(item == "frustum", why.plane ~= nil)
      assert.matches("%a+ %a+", tostring(why))
      sentences[tostring(why)] = true
    end
    assert.equal(8, #lists.keys(sentences))
  end)

  it("sees a group that hides an item, at any depth", function()
    local scene = cull.Scene.new()
    scene:add_group("town", { visible = false })
    scene:add_group("house", { group = "town" })
    scene:add("chair", fixtures.cube(0, 0, -5), { group = "house" })
    local view = culled_view(scene)
    assert.equal("hidden", view:explain("chair").reason)
    assert.is_false(view:explain("house").visible)
  end)

  it("names the plane missed by most, and the distance", function()
    local random, seen = Random.new(12), {}
    for _ = 1, 12 do
      local camera = generate.camera(random, 100)
      local boxes = lists.generate(100, function()
        return generate.box_near_view(random, camera)
      end)
      local view = culled_view(fixtures.scene_of_boxes(boxes), {}, fixtures.frustum(camera))
      local volume = camera:volume()
      for item, box in ipairs(boxes) do
        local gap, number = volume:plane_gap(box)
        if gap > 0.01 then
          local why = view:explain(item)
          expect.that(
            why.plane == PLANES[number],
            "%s, not %s",
            tostring(why.plane),
            PLANES[number]
          )
          expect.that(tostring(why):find(why.plane), "%q does not name the plane", tostring(why))
          expect.close(gap, why.margin, 0.005)
          seen[why.plane] = true
        end
      end
    end
    expect.items(PLANES, lists.keys(seen))
  end)

  it("numbers the planes of a frustum made from planes", function()
    local portal = cull.Frustum.from_planes { { 0, 0, -1, 0 }, { -2, 0, 0, 0 } }
    local why = culled_view(fixtures.scene { { 3.5, 0, -5 } }, {}, portal):explain(1)
    assert.equal("plane 2", why.plane)
    expect.close(3, why.margin, 1e-4)
  end)

  it("names no plane when the frustum's own box drops it", function()
    local scene = fixtures.scene_of_boxes { { min = { 101, -1, -300 }, max = { 300, 1, -99 } } }
    local why = culled_view(scene):explain(1)
    assert.same({ false, "frustum" }, { why.visible, why.reason, why.plane })
    expect.close(1, why.margin, 1e-3)
    assert.not_matches("nil", tostring(why))
  end)

  it("gives the gap when the exact test drops it", function()
    local scene = cull.Scene.new()
    scene:add("ball", cull.Sphere.new({ 28, 0, -20 }, 5))
    assert.is_true(culled_view(scene):explain("ball").visible)
    local why = culled_view(scene, { exact = true }):explain "ball"
    assert.same({ false, "frustum" }, { why.visible, why.reason })
    expect.close(8 / math.sqrt(2) - 5, why.margin, 1e-3)
  end)

  it("puts an empty box down to the frustum", function()
    local scene = cull.Scene.new()
    scene:add("nothing", cull.Aabb.empty())
    local why = culled_view(scene):explain "nothing"
    assert.same({ false, "frustum" }, { why.visible, why.reason })
    assert.not_matches("nan", tostring(why))
  end)

  it("answers for the latest camera, which it keeps alive", function()
    local frustums = {}
    local function remember(_, frustum, kind)
      frustums[#frustums + 1] = { kind, frustum:contains_point(0, 0, 5) }
    end
    local view = culled_view(fixtures.scene { { 0, 0, 5, is_visible = remember } })
    assert.is_false(view:explain(1).visible)
    view:cull(fixtures.camera { direction = { 0, 0, 1 } })
    collectgarbage()
    assert.is_true(view:explain(1).visible)
    assert.same({ "camera", true }, frustums[4])
  end)

  it("lets a callback yield", function()
    local view = culled_view(fixtures.scene { { 0, 0, -5 } }):set { filter = coroutine.yield }
    local resume = coroutine.wrap(view.explain)
    assert.equal(1, (resume(view, 1)))
    assert.equal("filter", resume(false).reason)
  end)

  it("sends no events and uses none up", function()
    local scene, entered = fixtures.scene { { 0, 0, 5 } }, 0
    local view = culled_view(scene, {
      on_enter = function()
        entered = entered + 1
      end,
    })
    scene:set_position(1, 0, 0, -5)
    assert.is_true(view:explain(1).visible)
    assert.equal(0, entered)
    view:cull(fixtures.camera())
    assert.equal(1, entered)
  end)

  it("refuses an unknown item, and any before the first cull", function()
    local scene = fixtures.scene { crate = { 0, 0, -5 } }
    expect.refusal("cull", cull.View.new(scene), "explain", "crate")
    expect.refusal("ghost", culled_view(scene), "explain", "ghost")
  end)

  describe("under random options", function()
    local function maybe(random, value)
      return random:chance(0.4) and value or nil
    end

    local function by_remainder(item)
      return ({ true, false })[item % 4]
    end

    local function add_item(random, scene, item, camera)
      local box = generate.box_near_view(random, camera)
      local options = {
        layers = random:integer(1, 7),
        visible = random:chance(0.95),
        cull = random:chance(0.95),
        group = random:chance(0.1) and random:pick { "shown", "hidden" },
        is_visible = random:chance(0.15) and by_remainder,
        max_distance = maybe(random, random:number(0.3, 2) * camera.far),
      }
      local bounds = fixtures.aabb(box)
      if random:chance(0.5) then
        options.transform = generate.transform(random, Box.center(box))
        options.margin = maybe(random, random:number(0, 1))
        local half = generate.half_extents(random, 10)
        bounds = random:chance(0.6) and cull.Aabb.from_center({ 0, 0, 0 }, half)
          or cull.Sphere.new(0, 0, 0, half[1])
      elseif random:chance(0.04) then
        bounds = random:pick { cull.Aabb.empty(), fixtures.infinite_box() }
      end
      scene:add(item, bounds, options)
    end

    it("agrees with the cull on every item", function()
      local random, reasons = Random.new(13), {}
      for trial = 1, 30 do
        local camera = generate.camera(random, random:pick { 0, 1e3, 1e6 })
        local scene = cull.Scene.new { index = random:pick(fixtures.INDEXES) }
        scene:add_group "shown"
        scene:add_group("hidden", { visible = false })
        for item = 1, 120 do
          add_item(random, scene, item, camera)
        end
        local frustums = { fixtures.frustum(camera) }
        local turned = Camera.new(lists.with(camera.options, { direction = random:direction() }))
        frustums[2] = maybe(random, fixtures.frustum(turned))
        local view = cull.View.new(scene, {
          layers = maybe(random, random:integer(1, 6)),
          exact = random:chance(0.5),
          eye = maybe(random, vector.add(camera.position, random:vector(-20, 20))),
          sort = maybe(random, "near"),
          max_distance = maybe(random, 0.8 * camera.far),
          min_screen_size = maybe(random, random:magnitude(0.01, 0.2)),
          hysteresis = maybe(random, 0.2),
          filter = maybe(random, function(item)
            return item % 5 > 0
          end),
        })
        local kept = lists.set((view:cull(frustums)))
        for item = 1, 120 do
          local why = view:explain(item)
          local agrees = why.visible == (kept[item] == true)
            and why.visible == (why.reason == "visible")
          expect.that(agrees, "trial %d, item %d: %s", trial, item, tostring(why))
          reasons[why.reason] = (reasons[why.reason] or 0) + 1
        end
      end
      for reason in
        ("visible hidden layers frustum callback distance screen_size filter"):gmatch "%S+"
      do
        expect.at_least(20, reasons[reason] or 0, "items with the reason " .. reason)
      end
    end)
  end)
end)
