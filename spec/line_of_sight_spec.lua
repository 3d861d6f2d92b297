-- Occluders that meet let no line through, and a surface does not block what lies on it.
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local trs = cull.mat4.trs
local UNIT = cull.Aabb.from_center({ 0, 0, 0 }, { 0.5, 0.5, 0.5 })
local BEFORE, BEHIND = { 0, 1.6, 5 }, { 0, 1.6, -5 }

local function quad(half)
  local corners = { { -half, 0, 0 }, { half, 0, 0 }, { half, 3, 0 }, { -half, 3, 0 } }
  return cull.Mesh.new(corners, { 1, 2, 3, 1, 3, 4 })
end

local function slab(half)
  return cull.Aabb.from_min_max({ -half, 0, -0.1 }, { half, 3, 0.1 })
end

local function scene_of(...)
  local scene = cull.Scene.new()
  for item, placed in ipairs { ... } do
    scene:add_occluder(item, placed[1], { transform = placed[2] })
  end
  return scene
end

local function yaw(angle)
  return { 0, math.sin(angle / 2), 0, math.cos(angle / 2) }
end

local function keep()
  return true
end

describe("a line of sight through a seam", function()
  it("is blocked, between quads, boxes or one of each", function()
    for _, half in ipairs { 0.35, 0.45, 0.9, 1.3 } do
      for _, shapes in ipairs { { quad, quad }, { slab, slab }, { quad, slab } } do
        local scene = scene_of(
          { shapes[1](half), trs { -half, 0, 0 } },
          { shapes[2](half), trs { half, 0, 0 } }
        )
        assert.is_false((scene:line_of_sight(BEFORE, BEHIND)))
        assert.is_false((scene:line_of_sight(BEHIND, BEFORE, { filter = keep })))
      end
    end
  end)

  it("is blocked between scaled boxes, even on its way to their far side", function()
    local scale = { 1.8, 1.8, 1.8 }
    local scene = scene_of(
      { UNIT, trs({ -0.9, 1, 0 }, nil, scale) },
      { UNIT, trs({ 0.9, 1, 0 }, nil, scale) }
    )
    assert.is_false((scene:line_of_sight(BEFORE, BEHIND)))
    assert.is_false((scene:line_of_sight(BEFORE, { 0, 1.6, -0.9 })))
    assert.is_true(scene:line_of_sight(BEFORE, { 0, 1.6, 0.9 }))
  end)

  it("is blocked in a wall that is turned and far away, but a narrow gap is clear", function()
    local random = Random.new(18)
    for trial = 1, 400 do
      local half, shape = random:number(0.3, 5), random:pick { quad, slab }
      local pose = trs(random:vector(-100, 100), yaw(random:number(0, 7)))
      local function is_clear(gap)
        local left = matrix.multiply(pose, trs { -half - gap, 0, 0 })
        local right = matrix.multiply(pose, trs { half + gap, 0, 0 })
        local scene = scene_of({ shape(half), left }, { shape(half), right })
        return (scene:line_of_sight((matrix.apply(pose, BEFORE)), (matrix.apply(pose, BEHIND))))
      end
      expect.that(not is_clear(0), "trial %d slips through", trial)
      expect.that(is_clear(0.001), "trial %d is blocked in a gap", trial)
    end
  end)
end)

describe("a line of sight to a surface", function()
  it("is clear at every height of a floor, and blocked just past it", function()
    for step = 1, 200 do
      local y = step / 10
      local triangle = cull.Mesh.new { { -5, y, 5 }, { 5, y, 5 }, { 0, y, -5 } }
      local box = cull.Aabb.from_min_max({ -5, y - 1, -5 }, { 5, y, 5 })
      for _, floor in ipairs {
        { triangle },
        { box },
        { UNIT, trs({ 0, 0, 0 }, nil, { 9, 2 * y, 9 }) },
      } do
        local scene = scene_of(floor)
        assert.is_true(scene:line_of_sight(0, y + 1.9, 0, 1, y, 0))
        assert.is_true(scene:line_of_sight(1, y, 0, 400, y + 0.1, 0))
        assert.is_false((scene:line_of_sight(0, y + 1.9, 0, 1, y - 0.001, 0)))
      end
    end
  end)

  it("is clear for any point of a turned wall", function()
    local random = Random.new(19)
    for trial = 1, 400 do
      local pose = trs(random:vector(-100, 100), yaw(random:number(0, 7)), random:vector(0.5, 3))
      local is_solid = random:chance(0.5)
      local on_it = { random:number(-1, 1), random:number(0, 3), is_solid and 0.1 or 0 }
      local eye = vector.add(on_it, { random:number(-50, 50), 1, random:magnitude(0.01, 10) })
      local scene = scene_of { (is_solid and slab or quad)(1), pose }
      local is_clear = scene:line_of_sight((matrix.apply(pose, eye)), (matrix.apply(pose, on_it)))
      expect.that(is_clear, "trial %d is blocked", trial)
    end
  end)

  it("is clear along a floor of tiles", function()
    local scene = cull.Scene.new()
    for i = 1, 10 do
      scene:add_occluder(i, UNIT, { transform = trs({ i * 1.8, 0, 0 }, nil, { 1.8, 0.2, 1.8 }) })
    end
    assert.is_true(scene:line_of_sight(2, 0.1, 0, 17, 0.1, 0.3))
  end)
end)
