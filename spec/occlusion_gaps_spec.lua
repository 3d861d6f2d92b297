-- Occlusion loses nothing that a sight line reaches, for any pose, lens, gap and resolution.
local Lens = require "spec.support.lens"
local Random = require "spec.support.random"
local child = require "spec.support.child"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local gap_trial = require "spec.support.gap_trial"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local EVERY_PAIR = 42

describe("occlusion keeps what shows through any gap", function()
  it("in bricks, shards, cloth, irises, stairs and rocks", function()
    gap_trial.run(1, 2 * EVERY_PAIR)
  end)

  it("just past the tip of a sliver", function()
    gap_trial.play(12233, { witnesses = 0, hidden = 0 })
  end)

  for number, kernel in ipairs { "scalar", "sse2", "avx2", "neon" } do
    if
      kernel ~= cull.simd() and child.run('io.write(require("cull").simd())', kernel) == kernel
    then
      it("with " .. kernel, function()
        local code = ('require("spec.support.gap_trial").run(%d, %d)'):format(
          1000 * number,
          EVERY_PAIR
        )
        assert.same({ "", true }, { child.run(code, kernel) })
      end)
    end
  end
end)

describe("two triangles that are folded along their edge", function()
  local function seen(vertices, probe, eye)
    local scene = cull.Scene.new()
    scene:add_occluder("fold", cull.Mesh.new(vertices, { 1, 2, 3, 1, 3, 4 }, { side = "both" }))
    local view = cull.View.new(scene, { occlusion = true })
    view:cull(cull.Frustum.perspective {
      position = eye,
      target = { 0, 0, -10 },
      fov = 1,
      aspect = 1,
      near = 0.1,
      far = 100,
    })
    return view:sees(cull.Aabb.from_center(probe, { 0.001, 0.001, 0.001 }))
  end

  it("hide nothing that is before the corner that sinks away", function()
    for corner, side in pairs { [2] = 1, [4] = -1 } do
      local vertices = { { -1, -1, -10 }, { 1, -1, -10 }, { 1, 1, -10 }, { -1, 1, -10 } }
      vertices[corner][3] = -10.1
      assert.is_true(seen(vertices, { 0.8 * side, -0.8 * side, -10.05 }, { 0, 0, 0 }))
      assert.is_false(seen(vertices, { 0.8 * side, -0.8 * side, -10.5 }, { 0, 0, 0 }))
    end
  end)

  it("hide all that they cover from where their outline has a dent", function()
    local vertices = { { 0, -2, -10 }, { 2, -1.99, -10 }, { 0, 2, -10 }, { -2, -1.99, -10.1 } }
    local eye = { 0, -10, 0 }
    for _, x in ipairs { -1.5, 1.5 } do
      assert.is_false(seen(vertices, { 2 * x, 10 - 2 * 1.8, -20 }, eye))
    end
    assert.is_true(seen(vertices, { -3, 10 - 2 * 2.2, -20 }, eye))
  end)
end)

describe("a solid ball", function()
  -- The depth at which a ray enters the unit ball under a turn and a scale, or math.huge.
  local function entry(ball, ray)
    local function to_local(v)
      local turned = matrix.apply(matrix.transpose(ball.turn), v)
      return lists.generate(3, function(axis)
        return turned[axis] / ball.scale[axis]
      end)
    end
    local origin = to_local(vector.subtract(ray.origin, ball.center))
    local direction = to_local(ray.direction)
    local a, b = vector.dot(direction, direction), vector.dot(origin, direction)
    local room = b * b - a * (vector.dot(origin, origin) - 1)
    return room >= 0 and (-b - math.sqrt(room)) / a or math.huge
  end

  -- How far the ball reaches from the middle of the picture toward (x, y), as a share of that.
  local function limb(ball, lens, x, y)
    local inside, outside = 0, 1
    for _ = 1, 30 do
      local middle = (inside + outside) / 2
      if entry(ball, lens:ray(middle * x, middle * y)) < math.huge then
        inside = middle
      else
        outside = middle
      end
    end
    return outside
  end

  for seed, kind in ipairs(Lens.KINDS) do
    it("hides nothing beside it or before it, with a lens that is " .. kind, function()
      local random, specks, hidden = Random.new(seed), 0, 0
      for _, distance in ipairs { 0, 100, 1e4, 1e6 } do
        local lens, scene, points = Lens.new(random, kind, distance), cull.Scene.new(), {}
        local radius = math.min(lens.camera:half_size(25)) / 4
        local scale = random:chance(0.5) and { 1, 1, 1 } or random:vector(0.5, 1)
        local ball = { center = lens:point(0, 0, 25), turn = generate.rotation(random) }
        ball.scale = vector.scale(scale, radius)
        local transform = matrix.multiply(
          matrix.translation(ball.center),
          ball.turn,
          matrix.scaling(ball.scale[1], ball.scale[2], ball.scale[3])
        )
        scene:add_occluder("ball", cull.Sphere.new(0, 0, 0, 1), { transform = transform })
        for _ = 1, 20 do
          local angle = random:number(0, 7)
          local x, y = math.cos(angle), math.sin(angle)
          local share = limb(ball, lens, x, y)
          local past, within =
            share * (1 + random:magnitude(1e-5, 0.1)), share * random:number(0, 1)
          if past < 1 and lens:ray(past * x, past * y).last > 45 then
            points[#points + 1] = lens:point(past * x, past * y, 40)
          end
          local ray = lens:ray(within * x, within * y)
          points[#points + 1] = vector.along(ray.origin, ray.direction, entry(ball, ray) - 1e-3)
        end
        for item, point in ipairs(points) do
          scene:add(item, fixtures.cube(0, 0, 0, 0)):set_position(item, point)
        end
        local resolution = math.floor(random:magnitude(16, 1000))
        local view = cull.View.new(scene, { occlusion = { resolution = resolution } })
        expect.items(lists.range(1, #points), (view:cull(lens.frustum)))
        specks = specks + #points
        view:set({ occlusion = { resolution = 400 } }):cull(lens.frustum)
        hidden = hidden + (view:sees(cull.Sphere.new(lens:point(0, 0, 40), 0)) and 0 or 1)
      end
      expect.at_least(100, specks, "specks")
      assert.equal(4, hidden)
    end)
  end
end)
