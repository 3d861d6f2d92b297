-- Shadows that stop at walls.
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local room = require "spec.support.room"
local steady = require "spec.support.steady"

local EAST, EAST_CRATE = 1, 96
local OUTSIDE = fixtures.camera { position = { 25, 3, 6 }, target = { 0, 0, 0 }, fov = 1 }

local function renderer(scene, options)
  return cull.ShadowRenderer.new(scene, lists.with({ occlusion = true }, options))
end

local function crates_in(passes)
  local crates = {}
  for _, pass in ipairs(passes) do
    for _, item in ipairs(pass.casters) do
      crates[item] = type(item) == "number" or nil
    end
  end
  return lists.keys(crates)
end

local function changes(passes)
  return lists.filter(lists.range(1, #passes), function(number)
    return passes[number].changed
  end)
end

describe("a lamp in a closed room", function()
  local scene, shadows, lamp

  before_each(function()
    scene, lamp = room.scene(), cull.Light.omni { position = { 0.5, 0.3, -0.2 }, range = 30 }
    shadows = renderer(scene)
  end)

  it("has the walls for casters, and nothing in the next room", function()
    assert.equal(96, #crates_in(cull.ShadowRenderer.new(scene):cull(lamp)))
    local passes = shadows:cull(lamp)
    assert.same({}, crates_in(passes))
    for number, wall in ipairs(room.WALLS) do
      assert.is_true(lists.set(passes[number].casters)[wall])
    end
    assert.is_nil(passes[EAST].lods)
    local why = shadows:explain(EAST_CRATE, lamp, EAST)
    assert.same({ "occluded", "east" }, { why.reason, why.occluder })
  end)

  it("is changed by what moves in the room, and not by what moves behind a wall", function()
    shadows:cull(lamp)
    scene
      :set_position(EAST_CRATE, 12, 1, 0)
      :set_position(1, 0, 20, 0)
      :remove(2)
      :add(97, fixtures.cube(9, 0, 0))
    assert.same({}, changes(shadows:cull(lamp)))
    scene:set_position(EAST_CRATE, 3, 0, 0)
    local passes = shadows:cull(lamp)
    assert.same({ { EAST }, { EAST_CRATE } }, { changes(passes), crates_in(passes) })
    scene:set_position(EAST_CRATE, 13, 0, 0)
    assert.same({ EAST }, changes(shadows:cull(lamp)))
  end)

  local OPENINGS = {
    hidden = { visible = false },
    ["casting nothing"] = { cast_shadows = false },
    ["on another layer"] = { layers = 2 },
    ["no occluder"] = { occluder = false },
    moved = { transform = fixtures.at(0, 50, 0) },
    refused = {
      is_visible = function()
        return false
      end,
    },
  }
  for _, opening in ipairs(lists.keys(OPENINGS)) do
    it("reaches the crates at once when a wall is " .. opening .. ", until it is back", function()
      lamp:set { layers = 1 }
      shadows:cull(lamp)
      local before = scene:get "east"
      scene:set("east", OPENINGS[opening])
      local passes = shadows:cull(lamp)
      assert.is_true(passes[EAST].changed and lists.set(passes[EAST].casters)[EAST_CRATE])
      assert.is_true(#crates_in(passes) < 40)
      scene:set("east", lists.with({ is_visible = false }, before))
      assert.same({}, crates_in(shadows:cull(lamp)))
    end)
  end

  it("reaches them when the filter refuses the wall, or the lamp leaves the room", function()
    shadows:cull(lamp)
    shadows:set {
      filter = function(item)
        return item ~= "east"
      end,
    }
    assert.is_true(lists.set(crates_in(shadows:cull(lamp)))[EAST_CRATE])
    assert.same({}, crates_in(shadows:set({ filter = false }):cull(lamp)))
    assert.is_true(lists.set(crates_in(shadows:cull(lamp:set_position(6, 0, 0))))[EAST_CRATE])
  end)

  it("keeps what cull, is_visible or occludable exempts", function()
    scene:set(1, { cull = false }):set(2, { occludable = false })
    scene
      :set(3, {
        is_visible = function()
          return true
        end,
      })
      :set(4, { is_visible = function() end })
    expect.items({ 1, 2, 3 }, crates_in(shadows:cull(lamp)))
    for item, reason in ipairs { "visible", "visible", "visible", "occluded" } do
      assert.equal(reason, shadows:explain(item, lamp, EAST).reason)
    end
  end)

  it("counts occluders from add_occluder, and is changed when one that it lights moves", function()
    scene = room.scene(true):add_occluder("shed", fixtures.cube(20, 0, 0))
    shadows = renderer(scene)
    assert.equal(0, shadows:cull(lamp)[EAST].count)
    scene:set_position("shed", 1, 0, 0)
    assert.same({}, changes(shadows:cull(lamp)))
    scene:set_position("east", -0.1, 0, 0)
    assert.is_true(shadows:cull(lamp)[EAST].changed)
    scene:set("east", { visible = false })
    assert.is_true(shadows:cull(lamp)[EAST].count > 0)
  end)

  it("drops a batch behind a wall, and writes Buffers", function()
    scene = room
      .scene(true)
      :add(97, fixtures.cube(2, 0, 0))
      :add(98, fixtures.instances { { 10, 0, 0 }, { 12, 1, 0 } })
    assert.same(
      { 97 },
      fixtures.uints(renderer(scene, { buffers = true }):cull(lamp)[EAST].casters)
    )
  end)

  it("works with receivers", function()
    scene:add(97, fixtures.cube(2, 0, 0)):add(98, fixtures.cube(-2, 0, 0))
    local toward_east = fixtures.camera { position = { 1, 0, 0 }, direction = { 1, 0, 0 } }
    assert.same({ 97 }, crates_in(shadows:set({ receivers = true }):cull(lamp, toward_east)))
    assert.equal("receivers", shadows:explain(98, lamp, 2).reason)
    assert.equal("occluded", shadows:explain(EAST_CRATE, lamp, EAST).reason)
  end)

  it("is left out by visible_lights from outside, until the door is open", function()
    local view = cull.View.new(scene, { occlusion = true })
    local function is_listed(by, camera)
      view:cull(camera)
      return select(2, by:visible_lights({ lamp }, view)) == 1
    end
    assert.is_true(is_listed(cull.ShadowRenderer.new(scene), OUTSIDE))
    assert.is_false(is_listed(shadows, OUTSIDE))
    assert.is_true(is_listed(shadows, fixtures.camera { position = { 0, 0, -1 } }))
    assert.is_true(is_listed(
      renderer(scene, {
        filter = function()
          return true
        end,
      }),
      OUTSIDE
    ))
    for _, door in ipairs { "east", "west" } do
      scene:set(door, { visible = false })
      assert.is_true(is_listed(shadows, OUTSIDE))
      scene:set(door, { visible = true })
      assert.is_false(is_listed(shadows, OUTSIDE))
    end
    assert.equal(6, #changes(shadows:cull(lamp)))
  end)

  it("is left out of a thin, turned room, though other lamps take its buffers", function()
    scene = cull.Scene.new()
    for number, name in ipairs(room.WALLS) do
      scene:add(
        name,
        room.wall(number, 0.2),
        { occluder = true, transform = cull.mat4.trs({ 0, 0, 0 }, { 0, 1, 0, 4 }) }
      )
    end
    local view, lamps = cull.View.new(scene, { occlusion = true }), {}
    view:cull(OUTSIDE)
    shadows = renderer(scene)
    for i = 1, 100 do
      lamps[i] = cull.Light.omni { position = { i / 50, 3, -1 }, range = 30 }
      shadows:cull(lamps[i])
    end
    for _ = 1, 2 do
      assert.same({}, (shadows:visible_lights(lamps, view)))
    end
  end)

  it("is as right after a hundred other lamps have taken the depth buffers", function()
    local others = {}
    local function crowd_out()
      for _ = 1, 100 do
        others[#others + 1] = cull.Light.omni { range = 30 }
        shadows:cull(others[#others])
      end
    end
    shadows:cull(lamp)
    crowd_out()
    assert.same({}, changes(shadows:cull(lamp)))
    assert.equal("east", shadows:explain(EAST_CRATE, lamp, EAST).occluder)
    crowd_out()
    scene:set_position(EAST_CRATE, 12, 1, 0):set_position(48, -2, 0, 0)
    assert.same({ 48 }, crates_in(shadows:cull(lamp)))
    crowd_out()
    scene:set("east", { visible = false })
    assert.is_true(lists.set(shadows:cull(lamp)[EAST].casters)[EAST_CRATE])
  end)

  it("allocates nothing in a steady frame", function()
    local view, lamps, out = cull.View.new(scene, { occlusion = true }), { lamp }, {}
    view:cull(OUTSIDE)
    shadows:set { receivers = true }
    steady.expect_no_garbage(function(frame)
      scene:set_position("east", frame % 2 / 10, 0, 0)
      shadows:visible_lights(lamps, view, out)
      shadows:cull(lamp, view)
    end)
  end)

  it("has options like a view's, with a lower resolution", function()
    assert.equal(256, shadows:get().occlusion.resolution)
    assert.equal(64, shadows:set({ occlusion = { resolution = 64 } }):get().occlusion.resolution)
    expect.refusal("resolution", shadows, "set", { occlusion = { resolution = 1 } })
    assert.equal(96, #crates_in(shadows:set({ occlusion = { max_triangles = 0 } }):cull(lamp)))
    assert.is_nil(shadows:set({ occlusion = false }):get().occlusion)
  end)
end)

describe("other lights with occlusion", function()
  it("stop at a wall, for a spot", function()
    local spot = cull.Light.spot { direction = { 1, 0, 0 }, half_angle = 0.6, range = 30 }
    assert.same({ "east" }, renderer(room.scene()):cull(spot)[1].casters)
  end)

  it("stop at a roof however high, for a sun, whose depth range holds that roof", function()
    local sun = cull.Light.directional { direction = { 0, -1, 0 }, cascades = 1 }
    local scene = fixtures.scene { under = { 0, 0, -30 }, beside = { 40, 0, -50 } }
    scene:add_occluder("roof", cull.Aabb.from_center({ 0, 5000, -30 }, { 20, 1, 20 }))
    local shadows = renderer(scene)
    local pass = shadows:cull(sun, fixtures.camera())[1]
    assert.same({ "beside" }, pass.casters)
    assert.is_true(fixtures.pass_draws(pass, { 0, 5001, -30 }))
    assert.equal("roof", shadows:explain("under", sun, 1).occluder)
  end)
end)

describe("a lamp's resolution", function()
  it("pads receivers by 3 texels, for a filter", function()
    local camera = cull.Frustum.orthographic {
      position = { -5, 0, 0 },
      width = 10,
      height = 10,
      near = 0,
      far = 100,
    }
    local function casts(texels_outside, resolution)
      local lamp = cull.Light.omni { position = { 0, 0, 0 }, range = 20, resolution = resolution }
      local x = texels_outside * 2 * 19 / (resolution or 512)
      local scene = cull.Scene.new():add(1, cull.Aabb.from_min_max({ x, -1, -19 }, { 5, 1, -18.9 }))
      return cull.ShadowRenderer.new(scene, { receivers = true }):cull(lamp, camera)[6].count == 1
    end
    assert.same({ true, true, false }, { casts(1), casts(2.9), casts(4) })
    assert.same({ true, false }, { casts(2.9, 64), casts(4, 4096) })
    assert.equal(512, cull.Light.omni({ range = 1 }):get().resolution)
  end)
end)
