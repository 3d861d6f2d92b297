local lists = require "spec.support.lists"
local love_run = require "spec.support.love_run"

local MAPS = { sun = 4, lamps = 6 * 6 }

local function hashes(frames)
  return lists.map(frames, function(frame)
    return frame.hash
  end)
end

local function total(frames, part, count)
  local sum = 0
  for _, frame in ipairs(frames) do
    sum = sum + frame[part][count]
  end
  return sum
end

describe("the LÖVE example #external", function()
  if not love_run.is_possible(pending) then
    return
  end

  local report

  lazy_setup(function()
    report = love_run.report ""
  end)

  it("draws the same pixels with and without culling", function()
    assert.are.same(hashes(report.unculled), hashes(report.culled))
  end)

  it("draws the same pixels, with fewer casters, when shadows stop at walls", function()
    assert.are.same(hashes(report.culled), hashes(report.stopped_at_walls))
    local with, without = report.stopped_at_walls, report.culled
    assert.is_true(total(with, "lamps", "objects") < total(without, "lamps", "objects"))
  end)

  it("fades the flowers that are near their distance limit", function()
    assert.are_not.equal(report.culled[1].hash, report.without_fades.hash)
  end)

  it("draws a new picture in every frame but the one in which nothing moves", function()
    assert.are.equal(report.culled[2].hash, report.culled[3].hash)
    assert.are.equal(#report.culled - 1, #lists.keys(lists.set(hashes(report.culled))))
  end)

  it("draws everything into the view and into every map without culling", function()
    for _, frame in ipairs(report.unculled) do
      for part, targets in pairs(lists.with(MAPS, { camera = 1 })) do
        assert.are.equal(targets * report.world.objects, frame[part].objects)
        assert.are.equal(targets * report.world.trees, frame[part].trees)
        assert.are.equal(0, frame[part].maps_reused)
      end
    end
  end)

  for _, part in ipairs { "camera", "sun", "lamps" } do
    it("draws some objects and trees for the " .. part .. ", but under half", function()
      for _, count in ipairs { "objects", "trees" } do
        local culled = total(report.culled, part, count)
        assert.is_true(culled > 0 and culled < total(report.unculled, part, count) / 2, count)
      end
    end)

    it("draws other pixels when shrunken bounds cull only for the " .. part, function()
      assert.are_not.equal(report.shrunken.none.hash, report.shrunken[part].hash)
    end)
  end

  for part, maps in pairs(MAPS) do
    it("redraws some maps of the " .. part .. " when the van moves, and reuses others", function()
      local counts = report.culled[2][part]
      assert.is_true(counts.maps_drawn > 0 and counts.maps_reused > 0)
      assert.are.equal(maps, counts.maps_drawn + counts.maps_reused)
    end)

    it("reuses every map of the " .. part .. " when nothing moves", function()
      assert.are.equal(maps, report.culled[3][part].maps_reused)
    end)

    it("drops casters of the " .. part .. " whose shadows are out of view", function()
      assert.is_true(
        report.casters[part].without_occlusion < report.casters[part].without_receivers
      )
    end)
  end

  it("draws far less behind a house with occlusion than without", function()
    local with, without = report.culled[#report.culled], report.without_occlusion
    assert.is_true(with.camera.trees < without.camera.trees / 2)
    assert.is_true(with.camera.objects < without.camera.objects)
    assert.is_true(report.casters.sun.example < report.casters.sun.without_occlusion)
  end)

  it("draws other pixels when occluders are too large", function()
    assert.are_not.equal(report.oversized.none.hash, report.oversized.camera.hash)
  end)

  it("picks by triangles, so that the pointer passes through the corner of a box", function()
    assert.are.same({ tower = "tower", beside_the_spire = "pine", sky = "nothing" }, report.picked)
  end)

  it("shows the depth buffer until a press of O, which brings back the hidden trees", function()
    assert.are.same({ 1280, 720 }, report.keys.thawed.inset)
    assert.is_nil(report.keys.unoccluded.inset)
    assert.is_true(report.keys.thawed.trees < report.keys.unoccluded.trees)
  end)

  it("skips the lamps that are out of view", function()
    local maps = total(report.culled, "lamps", "maps_drawn")
      + total(report.culled, "lamps", "maps_reused")
    assert.is_true(maps < MAPS.lamps * #report.culled)
  end)

  it("leaves old shadows behind when the scene is not told of a move", function()
    assert.are.equal(report.unculled[1].hash, report.untold[1].hash)
    assert.are_not.equal(report.unculled[2].hash, report.untold[2].hash)
  end)

  it("keeps the culling camera in place from one press of F to the next", function()
    assert.are.equal(report.keys.frozen.trees, report.keys.flown.trees)
    assert.are_not.equal(report.keys.frozen.trees, report.keys.thawed.trees)
  end)

  it("draws every tree after a press of C", function()
    assert.is_true(report.keys.thawed.trees < report.keys.thawed.world)
    assert.are.equal(report.keys.unculled.world, report.keys.unculled.trees)
  end)
end)
