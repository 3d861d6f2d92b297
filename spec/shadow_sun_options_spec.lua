local Camera = require "spec.support.camera"
local Lens = require "spec.support.lens"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lights = require "spec.support.lights"
local lists = require "spec.support.lists"
local vector = require "spec.support.vector"

local empty = cull.Scene.new()

local function cascades(scene, sun_options, camera, options)
  local sun = lights.new("directional", sun_options)
  return cull.ShadowRenderer.new(scene, options):cull(sun, camera or fixtures.camera())
end

local function slice(pass)
  return { pass.split_near, pass.split_far }
end

local function width(pass)
  return 2 / pass.projection[1]
end

local function depth_range(pass)
  return -2 / pass.projection[11]
end

describe("a sun's `splits`", function()
  it("end the cascades, whatever the other options and the far plane", function()
    local options = { splits = { 5, 20, 300 }, cascades = 2, lambda = 1, distance = 10 }
    for _, far in ipairs { 100, math.huge } do
      local passes = cascades(empty, options, fixtures.camera { far = far })
      assert.same({ { 1, 5 }, { 5, 20 }, { 20, 300 } }, lists.map(passes, slice))
    end
  end)

  it("may start before the near plane, but not end there", function()
    local passes = cascades(empty, { splits = { 0.5, 20 } })
    assert.same({ { 0.5, 0.5 }, { 0.5, 20 } }, lists.map(passes, slice))
    assert.is_true(fixtures.pass_draws(passes[1], { 0.5, 0.5, -0.5 }))
    expect.error({ "last split", "near" }, cascades, empty, { splits = { 0.5 } })
  end)

  it("are read back, and cleared, like `overlap` and `reach`", function()
    local sun = lights.new "directional"
    local plain, more = sun:get(), { splits = { 5, 20 }, overlap = 0.1, reach = 0 }
    assert.same(lists.with(plain, more), sun:set(more):get())
    assert.same(lists.with(plain, more), cull.Light.directional(sun:get()):get())
    assert.matches("2 cascades", tostring(sun))
    assert.same(plain, sun:set({ splits = false, overlap = 0, reach = false }):get())
  end)

  it("are refused when wrong, like `overlap` and `reach`", function()
    local sun = lights.new "directional"
    local plain = sun:get()
    expect.refusal({ "splits[2]", "ascending" }, sun, "set", { splits = { 5, 5 } })
    expect.refusal("splits[1]", sun, "set", { splits = { math.huge } })
    expect.refusal("1 to 8", sun, "set", { splits = {} })
    expect.refusal("1 to 8", sun, "set", { splits = lists.range(1, 9) })
    expect.refusal({ "overlap", "below 1" }, sun, "set", { overlap = 1 })
    expect.refusal("reach", sun, "set", { splits = { 5 }, reach = -1 })
    expect.error("reach", lights.new, "spot", { reach = 1 })
    assert.same(plain, sun:get())
  end)
end)

describe("a sun's `overlap`", function()
  it("lists a caster in both cascades that blend where its shadow falls", function()
    local scene = fixtures.scene { late = { 0, 30, -19 }, early = { 0, 30, -15 } }
    local function passes(overlap)
      return cascades(scene, { splits = { 20, 100 }, overlap = overlap }, nil, { receivers = true })
    end
    assert.same({ 1 }, lights.passes_with(passes(0), "late"))
    assert.same({ 1, 2 }, lights.passes_with(passes(0.2), "late"))
    assert.same({ 1 }, lights.passes_with(passes(0.2), "early"))
    assert.same(lists.map(passes(0), slice), lists.map(passes(0.2), slice))
  end)
end)

describe("a sun's `reach`", function()
  it("keeps a planet from stretching the depth range", function()
    local scene = cull.Scene.new():add("planet", cull.Sphere.new(0, -6.4e6, 0, 6.4e6))
    for _, pass in ipairs(cascades(scene, { reach = 200 })) do
      assert.equal(1, pass.count)
      expect.close(width(pass) + 200, depth_range(pass), 1e-6)
    end
  end)

  it("gives still and moving casters the same matrices, and lists those beyond it", function()
    local scene = fixtures.scene { still = { 0, 900, -10 }, moving = { 0, 0, -10, layers = 2 } }
    local still = cascades(scene, { reach = 50, layers = 1 })
    local moving = cascades(scene, { reach = 50, layers = 2 })
    assert.same({ "still" }, still[1].casters)
    for i, pass in ipairs(still) do
      assert.same({ pass.view, pass.projection }, { moving[i].view, moving[i].projection })
    end
  end)
end)

describe("cascades under an oblique near plane", function()
  it("keep their splits and widths as it tilts", function()
    local reference = Camera.new(fixtures.LENS)
    local function measures(tilt, offset)
      local projection = reference:projection()
      Lens.clip_obliquely(projection, { 0, math.sin(tilt), -math.cos(tilt), -offset })
      local camera = cull.Frustum.from_camera(projection, reference:view())
      local passes = cascades(empty, { distance = 80 }, camera)
      return { lists.map(passes, slice), lists.map(passes, width) }
    end
    for tilt = 0.1, 0.65, 0.1 do
      expect.close(measures(0.1, 3), measures(tilt, 3))
      expect.close(measures(0.1, 3), measures(tilt, 3 * math.cos(tilt)))
    end
  end)
end)

describe("a cascade with all three options", function()
  for seed, kind in ipairs(Lens.KINDS) do
    it("draws its slice, its overlap and its reach, for a lens that is " .. kind, function()
      local random = Random.new(seed)
      for _ = 1, 12 do
        local lens = Lens.new(random, kind, 100)
        local sun = {
          direction = random:direction(),
          distance = 55,
          splits = random:chance(0.5) and { 9, random:number(10, 40), 55 },
          overlap = random:number(0, 0.9),
          reach = random:magnitude(0.1, 500),
        }
        local before = 0
        for _, pass in ipairs(cascades(empty, sun, lens.frustum)) do
          for _, depth in ipairs { pass.split_near - sun.overlap * before, pass.split_far } do
            local point = lens:point(random:pick { -1, 1 }, random:pick { -1, 1 }, depth)
            assert(fixtures.pass_draws(pass, point), "a corner is lost")
            local caster = vector.along(point, sun.direction, -sun.reach)
            assert(fixtures.pass_draws(pass, caster), "a caster is clipped")
          end
          before = pass.split_far - pass.split_near
        end
      end
    end)
  end
end)

describe("the cures that the manual gives", function()
  it("even an orthographic camera's texels with `lambda = 0`", function()
    local camera = cull.Frustum.orthographic { width = 20, height = 20, near = 1, far = 100 }
    local uneven = lists.map(cascades(empty, {}, camera), width)
    assert.is_true(uneven[4] > 1.5 * uneven[1])
    local even = lists.map(cascades(empty, { lambda = 0 }, camera), width)
    expect.close({ even[1], even[1], even[1], even[1] }, even)
  end)

  it("bring back a wall next to a lamp with a smaller `near`", function()
    local wall = cull.Aabb.from_min_max({ 0.05, -9, -9 }, { 0.06, 9, 9 })
    local scene = cull.Scene.new():add("wall", wall)
    assert.same({}, (fixtures.casters(scene, cull.Light.omni { range = 100 })))
    assert.same({ "wall" }, (fixtures.casters(scene, cull.Light.omni { range = 100, near = 0.01 })))
  end)
end)
