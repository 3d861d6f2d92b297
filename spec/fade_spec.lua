local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local steady = require "spec.support.steady"

local camera = fixtures.camera()
local BALL = cull.Sphere.new(0, 0, 0, 1)

-- The ball's fade with its centre at each depth in turn, or -1 where it is dropped.
local function fades_along(depths, item_options, view_options)
  local scene = cull.Scene.new():add(1, BALL, item_options)
  local view = cull.View.new(scene, lists.with({ fade = 0.2 }, view_options))
  return lists.map(depths, function(depth)
    scene:set_position(1, 0, 0, -depth)
    view:cull(camera)
    return view:fades()[1] or -1
  end)
end

describe("view:fades", function()
  local RISE = { 0, 0, 0.5, 0.99 }

  local function expect_rise(after, depths, item_options, view_options)
    expect.close(
      lists.flatten { RISE, { after } },
      fades_along(depths, item_options, view_options),
      1e-4
    )
  end

  it("rises to 1 before each level, and starts again from 0", function()
    expect_rise(0, { 10, 16, 18, 19.96, 20 }, { lods = { 20, 50 } })
    expect_rise(0, { 25, 40, 45, 49.9, 50 }, { lods = { 20, 50 } })
    expect_rise(0, { 10, 32, 36, 39.92, 40 }, { lods = { 20 } }, { lod_scale = 0.5 })
    expect_rise(0, { 10, 40, 45, 49.9, 50.1 }, { lod_sizes = { 0.02 } })
  end)

  it("rises to 1 where the item is dropped as too far or too small", function()
    expect_rise(-1, { 10, 41, 46, 50.9, 51.1 }, nil, { max_distance = 50 })
    expect_rise(-1, { 10, 40, 45, 49.9, 50.1 }, nil, { max_distance = 50, measure = "center" })
    expect_rise(-1, { 10, 41, 46, 50.9, 51.1 }, { max_distance = 100 }, { distance_scale = 2 })
    expect_rise(-1, { 10, 40, 45, 49.9, 50.1 }, nil, { min_screen_size = 0.02 })
  end)

  it("stays at 1 while limit_hysteresis holds the item", function()
    expect.close(
      { 0, 1, -1 },
      fades_along({ 10, 54, 60 }, nil, { max_distance = 50, limit_hysteresis = 0.1 })
    )
  end)

  it(
    "is 0 with no fade, for limits that do not apply, and for a level that a policy holds",
    function()
      assert.same({ 0 }, fades_along({ 19.9 }, { lods = { 20 } }, { fade = 0 }))
      assert.same({ 0 }, fades_along({ 60 }, { cull = false }, { max_distance = 50 }))
      assert.same(
        { 0 },
        fades_along({ 30 }, { lods = { 20 } }, {
          policy = function()
            return 1
          end,
        })
      )
    end
  )

  it("runs beside the result, in a table or a Buffer, though an event removes an item", function()
    local lods = { 20 }
    local scene =
      fixtures.scene { { 0, 0, -19, lods = lods }, { 0, 0, -5 }, { 0, 0, -17, lods = lods } }
    local view = cull.View.new(scene, { fade = 0.2, sort = "near" })
    view:set {
      on_enter = function(item)
        return item == 2 and scene:remove(2)
      end,
    }
    assert.same({ 3, 1 }, (view:cull(camera)))
    local fades, count = view:fades { 9, 9, 9 }
    expect.close({ 0.25, 0.75 }, fades, 1e-5)
    assert.equal(2, count)
    assert.same(fades, fixtures.floats((view:fades(cull.Buffer.new()))))
    view:set({ fade = 0 }):cull(camera)
    assert.same({ 0, 0 }, fixtures.floats((view:fades(cull.Buffer.new()))))
  end)

  it("refuses a share of 1 or more, and allocates nothing in a steady frame", function()
    local view = cull.View.new(fixtures.scene { { 0, 0, -19, lods = { 20 } } }, { fade = 0.5 })
    expect.refusal("fade", view, "set", { fade = 1 })
    local items, fades = {}, {}
    steady.expect_no_garbage(function()
      view:cull(camera, items)
      view:fades(fades)
    end)
  end)
end)
