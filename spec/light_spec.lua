local Camera = require "spec.support.camera"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lights = require "spec.support.lights"
local lists = require "spec.support.lists"
local vector = require "spec.support.vector"

local NAN = fixtures.NAN

describe("Light", function()
  it("has the documented defaults", function()
    expect.close({ near = 0.04, fov = math.pi / 2 }, lights.new("omni"):get())
    expect.close({ near = 0.04 }, lights.new("spot"):get())
    expect.close({ cascades = 4, lambda = 0.5, resolution = 2048 }, lights.new("directional"):get())
  end)

  local CHANGES = {
    omni = { range = 9, near = 0.5, fov = 1.75, layers = 6 },
    spot = { direction = { 1, 0, 0 }, half_angle = 0.25, near = 2, layers = 6 },
    directional = { cascades = 8, distance = 70, lambda = 1, resolution = 512, layers = 6 },
  }

  local BAD = {
    omni = {
      position = { { 0, NAN, 0 }, 3 },
      range = { 0, -1, NAN, math.huge },
      near = { 0, -1, 41 },
      fov = { 0, math.pi },
      layers = { 0.5 },
      half_angle = { 1 },
    },
    spot = {
      direction = { { 0, 0, 0 }, { NAN, 1, 0 } },
      half_angle = { 0, -1, NAN, math.pi / 2 },
      range = { 0 },
      cascades = { 2 },
    },
    directional = {
      direction = { { 0, 0, 0 } },
      cascades = { 0, 9, 1.5 },
      distance = { 0, NAN },
      lambda = { -0.1, 1.1, NAN },
      resolution = { 0, 100.5 },
      position = { { 0, 0, 0 } },
    },
  }

  for _, kind in ipairs(lights.KINDS) do
    describe(kind, function()
      it("changes the options given and keeps the others", function()
        local light = lights.new(kind)
        assert.equal(light, light:set(CHANGES[kind]))
        expect.close(lists.with(lights.OPTIONS[kind], CHANGES[kind]), light:get())
      end)

      it("can be made again from its own options", function()
        local options = lights.new(kind):get()
        assert.same(options, cull.Light[kind](options):get())
      end)

      it("names a missing option", function()
        for name in pairs(lights.OPTIONS[kind]) do
          local options = lists.with(lights.OPTIONS[kind])
          options[name] = nil
          if name ~= "position" then
            expect.error(name, cull.Light[kind], options)
          end
        end
      end)

      it("names a bad option, and stays as it was", function()
        local light = lights.new(kind)
        local before = light:get()
        for name, values in pairs(BAD[kind]) do
          for _, value in ipairs(values) do
            expect.error(name, lights.new, kind, { [name] = value })
            expect.refusal(name, light, "set", lists.with({ layers = 2 }, { [name] = value }))
            assert.same(before, light:get())
          end
        end
      end)
    end)
  end

  it("points to an omni light when a spot is too wide", function()
    expect.error({ "half_angle", "Light.omni" }, lights.new, "spot", { half_angle = 2 })
  end)

  it("moves, unless it is directional", function()
    for _, kind in ipairs { "omni", "spot" } do
      local light = lights.new(kind)
      assert.equal(light, light:set_position(1, 2, 3))
      expect.refusal("position", light, "set_position", 0, NAN, 0)
      expect.close({ 1, 2, 3 }, light:get().position)
    end
    expect.refusal("directional", lights.new "directional", "set_position", 1, 2, 3)
  end)

  describe("bounding_sphere", function()
    it("is an omni light's range, written into `out`", function()
      local out = cull.Sphere.new(0, 0, 0, 1)
      assert.equal(out, lights.new("omni"):bounding_sphere(out))
      expect.close({ 40, 0, 20, -10 }, { out:radius(), out:center() })
    end)

    it("is nil for a directional light", function()
      assert.is_nil(lights.new("directional"):bounding_sphere())
    end)

    it("is the smallest round a spot's cone, narrow or wide", function()
      local random = Random.new(1)
      for _ = 1, 100 do
        local position, direction = random:vector(-50, 50), random:direction()
        local angle, range = random:number(0.02, 1.5), random:magnitude(1, 100)
        local sphere = cull.Light
          .spot({
            position = position,
            direction = vector.scale(direction, 3),
            half_angle = angle,
            range = range,
          })
          :bounding_sphere()
        local smallest = angle > math.pi / 4 and range * math.tan(angle)
          or range / (2 * math.cos(angle) ^ 2)
        expect.close(smallest, sphere:radius(), 1e-6 * smallest)

        local cone = Camera.new { position = position, direction = direction, fov = 2 * angle }
        local extremes = { position, cone:point(1, 0, range), cone:point(-0.6, 0.8, range) }
        for _, point in ipairs(extremes) do
          local outside = vector.distance(point, { sphere:center() }) - sphere:radius()
          expect.that(outside < 1e-9, "the cone sticks out by %g", outside)
        end
      end
    end)
  end)
end)
