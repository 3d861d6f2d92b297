local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lights = require "spec.support.lights"
local lists = require "spec.support.lists"
local steady = require "spec.support.steady"

local function omni(x, y, z, range)
  return cull.Light.omni { position = { x, y, z }, range = range }
end

describe("ShadowRenderer:visible_lights", function()
  local shadows, camera = cull.ShadowRenderer.new(cull.Scene.new()), fixtures.camera()

  -- The positions in `candidates` of the lights returned.
  local function chosen(candidates, frustum)
    local positions = {}
    for position, light in ipairs(candidates) do
      positions[light] = position
    end
    local found, count = shadows:visible_lights(candidates, frustum or camera)
    assert.equal(#found, count)
    return lists.map(found, function(light)
      return positions[light]
    end)
  end

  it("keeps the omni lights that reach into the view", function()
    expect.items(
      { 1, 3 },
      chosen { omni(0, 0, 5, 7), omni(0, 0, 5, 5), omni(0, 0, -104, 5), omni(40, 0, -20, 5) }
    )
    assert.same({}, chosen {})
  end)

  it("keeps a spot that points into the view, and not one that points away", function()
    local function spot(z)
      return lights.new(
        "spot",
        { position = { 0, 0, 5 }, direction = { 0, 0, z }, half_angle = 0.3 }
      )
    end
    assert.same({ 2 }, chosen { spot(1), spot(-1) })
  end)

  it("puts the largest on screen first", function()
    local candidates = {
      omni(0, 0, -90, 9),
      omni(0, 0, -10, 3),
      lights.new "directional",
      omni(0, 0, -10, 0.5),
      omni(0, 0, -50, 30),
    }
    assert.same({ 3, 5, 2, 1, 4 }, chosen(candidates))
    assert.same({ 2, 1 }, chosen { omni(0, 0, -50, 30), omni(0, 0, 0, 3) })
  end)

  it("goes by size alone for an orthographic camera", function()
    local map = cull.Frustum.orthographic { width = 50, height = 50, near = 0, far = 100 }
    assert.same({ 2, 1 }, chosen({ omni(0, 0, -5, 3), omni(0, 0, -90, 9) }, map))
  end)

  it("names what is not a light or a camera", function()
    expect.refusal("lights", shadows, "visible_lights", { omni(0, 0, 0, 1), camera }, camera)
    expect.refusal("camera", shadows, "visible_lights", {})
  end)

  it("orders hundreds, with no garbage", function()
    local row, out = {}, {}
    for i = 1, 300 do
      row[i * 7 % 300 + 1] = omni(0, 0, -5 - i / 4, 1)
    end
    steady.expect_no_garbage(function()
      shadows:visible_lights(row, camera, out)
    end)
    for i = 1, 300 do
      expect.that(out[i] == row[i * 7 % 300 + 1], "light %d is out of order", i)
    end
  end)
end)
