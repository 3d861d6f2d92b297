-- What `receivers = true` drops. What it must keep is in shadow_promise_spec.lua.
local Box = require "spec.support.box"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lights = require "spec.support.lights"
local lists = require "spec.support.lists"

local function tight_passes(scene, light, camera)
  return cull.ShadowRenderer
    .new(scene, { receivers = true })
    :cull(light, camera or fixtures.camera())
end

describe("receivers", function()
  local LAMPS = {
    omni = { position = { 0, 0, 20 }, range = 200 },
    spot = { position = { 0, 0, 20 }, direction = { 0, 0, -1 }, half_angle = 1.4, range = 200 },
  }

  for _, kind in ipairs(lists.keys(LAMPS)) do
    it(("drops what is outside the hull of the view and the %s light"):format(kind), function()
      local scene = fixtures.scene {
        between = { 3, 0, 10 },
        in_view = { 0, 0, -50 },
        past_the_silhouette = { 15, 0, 4 },
        past_the_far_plane = { 0, 0, -110 },
      }
      local light, number =
        cull.Light[kind](LAMPS[kind]):set { resolution = 4096 }, kind == "omni" and 6 or 1
      assert.equal(4, #fixtures.casters(scene, light, nil, number))
      expect.items({ "between", "in_view" }, tight_passes(scene, light)[number].casters)

      local endless = tight_passes(scene, light, fixtures.camera { far = math.huge })[number]
      assert.is_true(lists.set(endless.casters).past_the_far_plane)
    end)
  end

  it("keeps only what is in view when the light is, with or without a far plane", function()
    local scene = fixtures.scene { in_view = { 0, 0, -5 }, behind = { 0, 0, 5 } }
    for _, far in ipairs { 100, math.huge } do
      local lamp = cull.Light.omni { position = { 0, 0, -10 }, range = 50 }
      expect.items(
        { "in_view" },
        tight_passes(scene, lamp, fixtures.camera { far = far })[5].casters
      )
    end
  end)

  it("lists a sun's caster only in the cascades whose slices it shades", function()
    local scene =
      fixtures.scene { near = { 0, 50, -5 }, far = { 0, 500, -90 }, under = { 0, -12, -5 } }
    local passes = tight_passes(scene, lights.new "directional")
    for item, numbers in pairs { near = { 1 }, far = { 4 }, under = {} } do
      assert.same(numbers, lights.passes_with(passes, item))
    end
  end)

  it("leaves alone what `cull = false` or is_visible keeps", function()
    local scene = fixtures.scene {
      plain = { 0, 0, 30 },
      forced = { 0, 0, 30, cull = false },
      asked = {
        0,
        0,
        30,
        is_visible = function()
          return true
        end,
      },
      undecided = { 0, 0, 30, is_visible = function() end },
    }
    expect.items({ "forced", "asked" }, tight_passes(scene, cull.Light.omni(LAMPS.omni))[5].casters)
  end)

  it("needs a camera for every kind of light", function()
    local shadows = cull.ShadowRenderer.new(cull.Scene.new(), { receivers = true })
    for _, kind in ipairs(lights.KINDS) do
      expect.refusal("camera", shadows, "cull", lights.new(kind))
    end
  end)

  it("drops at least 70% of the cascades' entries in an open world, and adds none", function()
    local random = Random.new(8)
    local scene = fixtures.scene_of_boxes(lists.generate(4900, function()
      local center = { random:number(-350, 350), random:number(0, 20), random:number(-350, 350) }
      return Box.around(center, random:vector(0.5, random:chance(0.01) and 20 or 2.5))
    end))
    local sun, all, kept = cull.Light.directional { direction = { 1, -2, 0.5 } }, 0, 0
    for heading = 1, 6 do
      local camera = fixtures.camera {
        position = { 0, 12, 0 },
        direction = { math.cos(heading), 0, math.sin(heading) },
        fov = 1,
        aspect = 16 / 9,
        far = 150,
      }
      local loose = cull.ShadowRenderer.new(scene):cull(sun, camera)
      for number, pass in ipairs(tight_passes(scene, sun, camera)) do
        local listed = lists.set(loose[number].casters)
        for _, item in ipairs(pass.casters) do
          expect.that(listed[item], "%d is listed only with receivers", item)
        end
        all, kept = all + loose[number].count, kept + pass.count
      end
    end
    expect.at_least(1000, kept, "casters")
    expect.that(kept <= 0.3 * all, "%d entries of %d were kept", kept, all)
  end)
end)
