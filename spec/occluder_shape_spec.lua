-- An occluder is never larger or nearer than what was given, nor than its item.
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local matrix = require "spec.support.matrix"
local walls = require "spec.support.walls"

local box, cube = cull.Aabb.from_min_max, fixtures.cube

-- Each adds the item "wall".
local MARKINGS = {
  add = function(scene, bounds, transform)
    scene:add("wall", bounds, { transform = transform, occluder = true })
  end,
  set = function(scene, bounds, transform)
    scene:add("wall", bounds, { transform = transform }):set("wall", { occluder = true })
  end,
  ["add, in a group"] = function(scene, bounds, transform)
    scene:add_group("house", { transform = transform })
    scene:add("wall", bounds, { group = "house", occluder = true })
  end,
}

for name, add_wall in pairs(MARKINGS) do
  describe("a wall marked by " .. name, function()
    for _, back in ipairs { 0.005, 0.025 } do
      it(
        ("that float32 cannot place, %g thick, hides only what is behind"):format(0.025 - back),
        function()
          local scene, sign = cull.Scene.new(), box(-0.5, -0.5, 0, 0.5, 0.5, 0)
          add_wall(scene, box(-10, -10, 1e6 + back, 10, 10, 1e6 + 0.025))
          local turned = matrix.rotation({ 0, 0, 1 }, 0.3)
          scene:add(
            "sign",
            sign,
            { transform = matrix.multiply(fixtures.at(0, 0, 1e6 + 0.04), turned) }
          )
          scene:add("crate", cube(), { transform = fixtures.at(0, 0, 1e6 - 5) })
          local camera = fixtures.camera { position = { 0, 0, 1e6 + 3 } }
          expect.items({ "wall", "sign" }, walls.kept(scene, nil, camera))
          assert.is_true(scene:line_of_sight(0, 0, 1e6 + 3, 0, 0, 1e6 + 0.04))
        end
      )
    end

    it("and turned does not hide a poster in its face, far from its middle", function()
      local random = Random.new(1)
      for trial = 1, 60 do
        local degrees, along = 40, 331
        if trial > 1 then
          degrees, along = random:number(0, 360), random:number(-490, 490)
        end
        local scene, turned = cull.Scene.new(), matrix.rotation({ 0, 1, 0 }, math.rad(degrees))
        add_wall(scene, box(-500, -5, -0.2, 500, 5, 0.1), turned)
        local place = matrix.multiply(turned, fixtures.at(along, 0, 0.1))
        scene:add("poster", box(-0.1, -0.1, 0, 0.1, 0.1, 0), { transform = place })
        scene:add("crate", cube(0, 0, -5), { transform = place })
        local camera = cull.Frustum.perspective {
          fov = 1,
          aspect = 16 / 9,
          near = 0.1,
          far = 500,
          position = matrix.apply(place, { 0, 0, 0.3 }),
          target = matrix.apply(place, { 0, 0, 0 }),
        }
        expect.items({ "wall", "poster" }, walls.kept(scene, nil, camera))
      end
    end)
  end)
end

describe("an occluder that sticks out of its item", function()
  local OUT, WIDE = "sticks out", box(-1, -1, -1, 1.01, 1, 1)
  local scene

  before_each(function()
    scene = cull.Scene.new():add("house", cube(0, 0, 0, 1), { occluder = cube(0, 0, 0, 1) })
  end)

  it("is refused by add, set and set_bounds, which change nothing", function()
    expect.refusal(OUT, scene, "add", "shed", cube(0, 0, 0, 1), { occluder = WIDE })
    expect.refusal(OUT, scene, "add", "shed", cull.Aabb.empty(), { occluder = cube() })
    expect.refusal(OUT, scene, "set", "house", { occluder = walls.quad() })
    expect.refusal({ OUT, "occluder to false" }, scene, "set_bounds", "house", cube(0, 0, 0, 0.9))
    assert.same({ 1, 1, 1 }, { scene:get("house").occluder:max() })
    assert.same({ 1, 1, 1 }, { scene:world_bounds("house"):max() })
    assert.equal(1, #scene)
  end)

  it("may reach into the margin, which is in world units", function()
    scene:set("house", { occluder = WIDE, margin = 0.011 })
    expect.refusal(OUT, scene, "set", "house", { margin = 0 })
    local scaled = { occluder = WIDE, transform = matrix.scaling(10, 10, 10) }
    expect.refusal(OUT, scene, "set", "house", scaled)
  end)

  it("is let through if only rounding put it there", function()
    local far = 1000.1
    local mesh = cull.Mesh.new { -far, 0.1, 0.7, far, 0.1, 0.7, 0.3, 0.9, 0.7 }
    scene:add("sign", box(-far, 0.1, 0.7, far, 0.9, 0.7), { occluder = mesh })
    assert.is_truthy(scene:get("sign").occluder)
  end)

  it("is judged against a sphere by its corners, or a mesh's vertices", function()
    local ball = cull.Sphere.new(0, 0, 0, 1)
    expect.refusal(OUT, scene, "add", "ball", ball, { occluder = cube(0, 0, 0, 0.6) })
    scene:add("ball", ball, { occluder = cube(0, 0, 0, 0.57) })
    scene:set("ball", { occluder = cull.Mesh.new { 1, 0, 0, 0, 1, 0, 0, 0, 1 } })
    local poking = cull.Mesh.new { 0.8, 0.8, 0, 0, 1, 0, 0, 0, 1 }
    expect.refusal(OUT, scene, "set", "ball", { occluder = poking })
  end)
end)
