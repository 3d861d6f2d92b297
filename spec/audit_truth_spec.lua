-- The audit's picture is one that the policy cannot influence.
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"

local audit = require("cull.debug").audit

local FLAT = cull.Frustum.orthographic { width = 10, height = 10, near = 0, far = 100 }

-- A slab that covers so many pixels of FLAT's picture, if that is 10 high.
local function slab(left, right, z)
  return cull.Aabb.from_min_max({ left, -5, z - 1 }, { right, 5, z })
end

local function sheet(left, right, z)
  local corners = { { left, -5, z }, { right, -5, z }, { right, 5, z }, { left, 5, z } }
  return cull.Mesh.new(corners, { 1, 2, 3, 1, 3, 4 })
end

local function audited(scene, view_options, options, camera)
  local view = cull.View.new(scene, view_options)
  view:cull(camera or FLAT)
  return audit(view, 10, options)
end

describe("cull.debug.audit", function()
  it("scores a nearer far plane as a loss, against the camera that is given", function()
    local scene = cull.Scene.new():add("near", slab(-5, 0, -10)):add("far", slab(0, 3, -50))
    local short = cull.Frustum.orthographic { width = 10, height = 10, near = 0, far = 30 }
    assert.equal(0, audited(scene, nil, nil, short).pixels_lost)
    local report = audited(scene, nil, { camera = FLAT }, short)
    assert.same({ { item = "far", pixels = 30, reason = "frustum" } }, report.missed)
    assert.equal(audited(scene, { max_distance = 30 }).pixels_lost, report.pixels_lost)
    assert.equal(60, audited(scene, nil, { camera = { FLAT, FLAT } }, short).missed[1].pixels)
  end)

  it("scores narrower layers or a group as a loss, against those that are given", function()
    local scene = cull.Scene.new():add_group("room"):add_group("hall")
    scene:add("in", slab(-5, 0, -10), { group = "room" })
    scene:add("out", slab(0, 2, -10), { layers = 2, group = "hall" })
    local function missed(view_options, options)
      return audited(scene, view_options, options).missed
    end
    assert.same({}, missed { layers = 1 })
    assert.same(
      { { item = "out", pixels = 20, reason = "layers" } },
      missed({ layers = 1 }, { layers = 3 })
    )
    local by_group = { { item = "out", pixels = 20, reason = "group" } }
    assert.same(by_group, missed({ group = "room" }, { group = false }))
    assert.same(by_group, missed({ group = "room" }, { group = "hall" }))
    expect.items({ "out" }, audited(scene, nil, { layers = 2 }).seen)
  end)

  it("counts a pixel once, however many dropped items would show in it", function()
    local scene = cull.Scene.new():add(1, slab(-5, 1, -40)):add(2, slab(-1, 3, -50))
    local report = audited(scene:add(3, slab(-5, 5, -10)), { max_distance = 30 })
    assert.same(
      { 60, 40, 80 },
      { report.missed[1].pixels, report.missed[2].pixels, report.pixels_lost }
    )
  end)

  it("stops rays at what is drawn, so that an occluder that sticks out is a loss", function()
    local posts = { -5, -5, -10, -3, -5, -10, -3, 5, -10, 3, -5, -10, 5, -5, -10, 5, 5, -10 }
    local scene = cull.Scene.new():add("crate", fixtures.cube(0, 0, -20, 1))
    scene:add("arch", cull.Mesh.new(posts), { occluder = sheet(-5, 5, -10) })
    local report = audited(scene, { occlusion = true })
    assert.same({ { item = "crate", pixels = 4, reason = "occluded" } }, report.missed)
    scene:set_bounds("arch", sheet(-5, 5, -10))
    assert.same({}, audited(scene, { occlusion = true }).missed)
  end)

  it("stops rays at a ball, and not at the corners of its box", function()
    local ball = cull.Sphere.new(0, 0, -10, 4)
    local own = cull.Scene.new():add("ball", ball, { occluder = true })
    for _, scene in ipairs { own, cull.Scene.new():add_occluder("ball", ball) } do
      scene:add("behind", fixtures.cube(0, 0, -20, 1)):add("corner", fixtures.cube(3.5, 3.5, -20))
      expect.items({ "behind" }, audited(scene).wasted)
      local report = audited(scene, { occlusion = true })
      assert.same({ {}, {} }, { report.missed, report.wasted })
    end
  end)

  describe("on a batch", function()
    local function forest(options)
      local trees = cull.Instances.new(slab(0, 1, 0), options)
      for _, place in ipairs { { -5, -10 }, { -2, -40 }, { -2, -50 }, { 3, -60 }, { 30, -10 } } do
        trees:add(fixtures.at(place[1], 0, place[2]))
      end
      return trees
    end

    it("judges each instance as the batch's own cull would", function()
      local trees = forest { max_distance = 30 }
      trees:set(4, { visible = false })
      local report = audited(cull.Scene.new():add("forest", trees))
      assert.same({
        seen = { "forest" },
        missed = {
          { item = "forest", index = 2, pixels = 10, reason = "distance" },
          { item = "forest", index = 3, pixels = 10, reason = "distance" },
        },
        wasted = {},
        pixels_lost = 10,
      }, report)
    end)

    it("misses every instance of an item that is dropped, and counts shared pixels once", function()
      local scene = cull.Scene.new():add("forest", forest()):add("rock", slab(-5, -3, -70))
      local report = audited(scene, { filter = function() end })
      assert.same({ 5, 40 }, { #report.missed, report.pixels_lost })
      assert.same({ item = "forest", index = 1, pixels = 10, reason = "filter" }, report.missed[2])
    end)

    it("leaves the draws of the batch's latest cull as they were", function()
      local trees = forest()
      local view = cull.View.new(cull.Scene.new():add("forest", trees), { max_distance = 30 })
      view:cull(FLAT)
      local _, draws = trees:cull(FLAT, cull.Buffer.new())
      assert.equal(3, #audit(view, 10).missed)
      assert.equal(4, draws[1].count)
    end)

    it("stops rays at the instances that occlude, and not between them", function()
      local scene = cull.Scene.new():add("forest", forest(), { occluder = true })
      scene:add("behind", slab(-5, -4, -70)):add("between", slab(-4, -3, -70))
      local report = audited(scene, { filter = function() end })
      expect.items({ "forest", "between" }, report.seen)
      assert.equal(4, #report.missed) -- the third tree is behind the second
    end)
  end)

  it("refuses options that it cannot use", function()
    local view = cull.View.new(cull.Scene.new())
    view:cull(FLAT)
    expect.error({ "cull.debug.audit", "far" }, audit, view, 10, { far = 3 })
    expect.error({ "camera", "Frustum" }, audit, view, 10, { camera = view })
    expect.error(
      "planes",
      audit,
      view,
      10,
      { camera = cull.Frustum.from_planes { { 0, 0, 1, 0 } } }
    )
    expect.error("group", audit, view, 10, { group = "nowhere" })
    expect.error("layers", audit, view, 10, { layers = 0.5 })
  end)
end)
