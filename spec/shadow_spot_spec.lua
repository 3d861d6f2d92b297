local Box = require "spec.support.box"
local Camera = require "spec.support.camera"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lights = require "spec.support.lights"
local lists = require "spec.support.lists"

describe("a spot light's pass", function()
  it("may look along `up`, either way", function()
    for _, sign in ipairs { 1, -1 } do
      local scene =
        fixtures.scene_of_boxes { Box.of_points { { 5, 0, 0 } }, Box.of_points { { 9, 0, 0 } } }
      local passes = cull.ShadowRenderer.new(scene):cull(cull.Light.spot {
        position = { 0, 10 * sign, 0 },
        direction = { 0, -sign, 0 },
        half_angle = math.rad(30),
        range = 20,
      })
      assert.equal(1, #passes)
      expect.items({ 1 }, passes[1].casters, passes[1].count)
      assert.is_true(fixtures.pass_draws(passes[1], { 5, 0, 0 }))
      assert.is_false(fixtures.pass_draws(passes[1], { 9, 0, 0 }))
    end
  end)

  it("runs from `near` to `range` along its axis", function()
    local scene = fixtures.scene {
      before = { 0, 18, -10 },
      first = { 0, 15, -10 },
      last = { 0, -20, -10 },
      rim = { 30, -19, -10 },
      past = { 0, -21, -10 },
    }
    expect.items(
      { "first", "last", "rim" },
      fixtures.casters(scene, lights.new("spot", { near = 5 }))
    )
  end)

  it("is the square pyramid round the cone, and lists what overlaps it", function()
    local random, overlaps, misses = Random.new(3), 0, 0
    for _ = 1, 20 do
      local options = {
        position = random:vector(-200, 200),
        direction = random:direction(),
        half_angle = random:number(0.05, 1.4),
        range = random:magnitude(10, 200),
      }
      local scene, light = cull.Scene.new(), cull.Light.spot(options)
      local shadows = cull.ShadowRenderer.new(scene)
      local view = shadows:cull(light)[1].view
      local pyramid = Camera.new {
        position = options.position,
        direction = options.direction,
        up = { view[2], view[6], view[10] }, -- The roll is the library's choice.
        fov = 2 * options.half_angle,
        near = options.range / 1000,
        far = options.range,
      }
      local boxes = lists.generate(80, function(item)
        local box = generate.box_near_view(random, pyramid)
        scene:add(item, fixtures.aabb(box))
        return box
      end)

      local pass, volume = shadows:cull(light)[1], pyramid:volume()
      expect.close({ pyramid:projection(), pyramid:view() }, { pass.projection, pass.view }, 1e-6)
      expect.close(volume.planes, (pass.frustum:planes()), 1e-3)
      local listed = lists.set(pass.casters)
      for item, box in ipairs(boxes) do
        if volume:gap(box) < 0 then
          overlaps = overlaps + 1
          expect.that(listed[item], "%d was lost", item)
        elseif volume:coarse_gap(box) > 0.01 then
          misses = misses + 1
          expect.that(not listed[item], "%d was kept", item)
        end
      end
    end
    expect.at_least(400, overlaps, "overlaps")
    expect.at_least(400, misses, "misses")
  end)
end)
