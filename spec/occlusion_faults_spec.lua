-- Ways in which occlusion fails people: it loses what shows, or keeps what plainly does not.
local Lens = require "spec.support.lens"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local packing = require "spec.support.packing"
local reference_level = require "spec.support.reference_level"
local vector = require "spec.support.vector"
local walls = require "spec.support.walls"

local box, crate = cull.Aabb.from_min_max, fixtures.cube
local LENS = { fov = 1, aspect = 16 / 9, near = 0.1, far = 500 }
local SOLID = { occluder = true }

local function camera(changes)
  return cull.Frustum.perspective(lists.with(LENS, changes))
end

local function keeps(view, frustum, item)
  return lists.set(view:cull(frustum))[item or "crate"] or false
end

local function quad(a, b, c, d, side)
  return cull.Mesh.new({ a, b, c, d }, { 1, 2, 3, 1, 3, 4 }, { side = side })
end

local function rectangle(left, right, bottom, top, z, side)
  return quad({ left, bottom, z }, { right, bottom, z }, { right, top, z }, { left, top, z }, side)
end

local function square(half, z, side)
  return rectangle(-half, half, -half, half, z, side)
end

describe("occlusion keeps", function()
  it("a lorry behind a plank fence, in every frame", function()
    local scene = cull.Scene.new():add("lorry", box({ -4, 0.2, -17 }, { 4, 3, -15 }))
    for i = 0, 200 do
      scene:add(i, box({ -12, i * 0.02, -12.472 }, { 12, i * 0.02 + 0.01, -12.47 }), SOLID)
    end
    local view = walls.view(scene)
    for frame = 0, 39 do
      local frustum = camera { fov = math.pi / 3, position = { 0, 1.6 + 0.001 * frame, 0 } }
      expect.that(keeps(view, frustum, "lorry"), "it is lost in frame %d", frame)
    end
  end)

  for _, door in ipairs { { gap = 0.005, z = -5 }, { gap = 0.04, z = -30 } } do
    it(("a crate behind a door that is %g ajar"):format(door.gap), function()
      local half, z, thickness = door.gap / 2, door.z, 0.02
      local scene = cull.Scene.new():add("crate", crate(0, 0, z - 5))
      scene:add("left", box({ -50, -50, z - thickness }, { -half, 50, z }), SOLID)
      scene:add("right", box({ half, -50, z - thickness }, { 50, 50, z }), SOLID)
      -- From within this reach, the line through the middle of the gap meets the crate's face.
      local reach = math.min(0.5 / 4.5, door.gap / thickness) * -z
      for _, occlusion in ipairs { true, { resolution = 16 }, { resolution = 2160 } } do
        local view = walls.view(scene, { occlusion = occlusion })
        for step = -40, 40 do
          local x = reach * step / 41
          expect.that(keeps(view, camera { position = { x, 0, 0 } }), "it is lost from x = %g", x)
        end
      end
      assert.is_false(keeps(walls.view(scene), camera { position = { -0.5 * z, 0, 0 } }))
    end)
  end

  it("what a mirror shows", function()
    local scene = cull.Scene.new():add("crate", crate(0, 0, -10))
    local view = walls.view(scene:add("wall", square(9, -5, "both"), SOLID))
    local glass = camera():through { { -1, -1, -5 }, { 1, -1, -5 }, { 1, 1, -5 }, { -1, 1, -5 } }
    assert.is_true(keeps(view, glass))
    assert.is_false(keeps(view, camera()))
    scene:add("screen", square(9, -7), SOLID)
    assert.is_false(keeps(view, glass))
  end)

  it("what a floor that lies in an oblique near plane reflects", function()
    local floor = quad({ -90, 0, 90 }, { 90, 0, 90 }, { 90, 0, -90 }, { -90, 0, -90 }, "both")
    local scene = cull.Scene.new():add("crate", crate(0, 2, -10)):add("floor", floor, SOLID)
    local view, random = walls.view(scene), Random.new(1)
    for _ = 1, 40 do
      local eye = { random:number(-3, 3), -random:number(0.5, 4), random:number(-3, 3) }
      local look = cull.mat4.look_at(eye, { 0, 2, -10 }, { 0, 1, 0 })
      local projection = cull.mat4.perspective(LENS.fov, LENS.aspect, LENS.near, LENS.far)
      assert.is_false(keeps(view, cull.Frustum.from_camera(projection, look)))
      Lens.clip_obliquely(projection, { look[5], look[6], look[7], eye[2] })
      assert.is_true(keeps(view, cull.Frustum.from_camera(projection, look)))
      local as_a_host_has_it = packing.to_float32(projection)
      assert.is_true(keeps(view, cull.Frustum.from_camera(as_a_host_has_it, look)))
    end
  end)

  -- bench/ casts every ray of larger pictures too.
  for _, name in ipairs(reference_level.NAMES) do
    it("what shows through the cracks of " .. name .. ", in a buffer of any size", function()
      local scene, cameras = reference_level.open(name, pending)
      for _, resolution in ipairs { 16, 90, 333 } do
        local view = walls.view(scene, { occlusion = { resolution = resolution } })
        for number, shot in ipairs(cameras) do
          local kept = lists.set(view:cull(shot.frustum))
          for item, pixels in pairs(shot.seen) do
            expect.that(kept[item] or pixels <= 2, "camera %d loses item %d", number, item)
          end
        end
      end
    end)
  end
end)

describe("a wall of many pieces", function()
  local PIECES = {
    boxes = function(column, row)
      return box({ column, row, -10.2 }, { column + 1, row + 1, -10 })
    end,
    ["quads with T-junctions"] = function(column, row)
      local left = column + row % 2 * 0.37
      return rectangle(left, left + 1, row, row + 1, -10)
    end,
  }
  local TURN = matrix.rotation(vector.unit { 1, 2, 3 }, 0.7)
  local PLACES = {
    ["at the origin"] = fixtures.at(0, 0, 0),
    turned = TURN,
    ["turned and far away"] = matrix.multiply(fixtures.at(1e5, -2e5, 3e5), TURN),
  }
  local OPENINGS = {
    function(scene)
      scene:set("0 0", { visible = false })
    end,
    function(scene, _, place)
      scene:set_transform("0 0", matrix.multiply(place, fixtures.at(0, 0.01, 0)))
    end,
    function(scene)
      scene:remove "0 0"
    end,
    function(_, view)
      view:set {
        filter = function(item)
          return item ~= "0 0"
        end,
      }
    end,
  }

  local function build(piece, place)
    local scene = cull.Scene.new():add("crate", crate(0.5, 0.2, -20), { transform = place })
    for row = -5, 4 do
      for column = -5, 4 do
        scene:add(column .. " " .. row, piece(column, row), { occluder = true, transform = place })
      end
    end
    local direction, up = vector.scale(lists.slice(place, 9, 11), -1), lists.slice(place, 5, 7)
    return scene, camera { position = lists.slice(place, 13, 15), direction = direction, up = up }
  end

  for _, pieces in ipairs(lists.keys(PIECES)) do
    for _, where in ipairs(lists.keys(PLACES)) do
      it(("hides a crate until one of its %s goes, %s"):format(pieces, where), function()
        for number, open in ipairs(OPENINGS) do
          local scene, frustum = build(PIECES[pieces], PLACES[where])
          local view = walls.view(scene)
          assert.is_false(keeps(view, frustum))
          open(scene, view, PLACES[where])
          expect.that(keeps(view, frustum), "opening %d shows nothing", number)
        end
      end)
    end
  end
end)

describe("occlusion drops", function()
  local function before_a_wall(columns, rows, height)
    local scene = cull.Scene.new():add("crate", crate(0, 5, -57))
    scene:add("wall", box({ -100, 0, -38 }, { 100, 40, -37 }), SOLID)
    for column = 0, columns - 1 do
      for row = 0, rows - 1 do
        local x, z = column - columns / 2, -37 + row
        scene:add(#scene, box({ x, height, z }, { x + 1, height + 1, z + 1 }), SOLID)
      end
    end
    return keeps(walls.view(scene), camera { position = { 0, 1.7, 0 } })
  end

  it("a crate behind a wall, past a ground of voxels", function()
    assert.is_false(before_a_wall(74, 37, -1))
    assert.is_false(before_a_wall(37, 74, -1))
  end)

  it("a crate behind a wall, under a ceiling of 5,000 boxes", function()
    assert.is_false(before_a_wall(125, 40, 6))
  end)

  it("a ball behind a square, and a lamp there", function()
    local scene = cull.Scene.new():add("square", square(1.5, -5), SOLID)
    local view = walls.view(scene:add("ball", cull.Sphere.new(0, 0, -20, 5)))
    assert.is_false(keeps(view, camera(), "ball"))
    local shadows = cull.ShadowRenderer.new(scene)
    local hidden = cull.Light.omni { position = { 0, 0, -20 }, range = 5 }
    local larger = cull.Light.omni { position = { 0, 0, -20 }, range = 5.8 }
    expect.items({ larger }, shadows:visible_lights({ hidden, larger }, view))
    scene:set_bounds("ball", cull.Sphere.new(0, 0, -20, 5.8))
    assert.is_true(keeps(view, camera(), "ball"))
  end)

  it("a large cube close behind a slanted wall", function()
    local scene = cull.Scene.new():add("cube", crate(0, 0, -13.2, 12))
    scene:add("wall", box({ -100, -50, -0.2 }, { 100, 50, 0 }), SOLID)
    for _, angle in ipairs { math.rad(30), math.rad(60) } do
      local eye = { 200 * math.sin(angle), 0, 200 * math.cos(angle) }
      local frustum = camera { position = eye, target = { 0, 0, 0 } }
      expect.that(not keeps(walls.view(scene), frustum, "cube"), "kept at %.2f radians", angle)
    end
  end)

  it("a crate just under a distant floor", function()
    local floor = quad({ -200, 0, 200 }, { 200, 0, 200 }, { 200, 0, -200 }, { -200, 0, -200 })
    local scene = cull.Scene.new():add("crate", crate(0, -0.8, -80)):add("floor", floor, SOLID)
    assert.is_false(keeps(walls.view(scene), camera { position = { 0, 1.7, 0 } }))
  end)

  it("no less when a wall is added", function()
    local scene = cull.Scene.new():add("crate", crate(1, 3.4, -20))
    scene:add("left", box({ -2, 2, -10.2 }, { 0, 4, -10 }), SOLID)
    scene:add("right", box({ 0, 2, -10.2 }, { 2, 4, -10 }), SOLID)
    local view = walls.view(scene)
    local frustum = camera { position = { -0.7, 1.7, 0 }, direction = { -0.2, 0, -1 } }
    assert.is_false(keeps(view, frustum))
    scene:add("long", box({ 3, 0, -200 }, { 3.2, 8, 20 }), SOLID)
    assert.is_false(keeps(view, frustum))
  end)

  it("a mast beyond the horizon, and not one before it", function()
    local radius = 6.4e6
    local scene = cull.Scene.new():add("planet", cull.Sphere.new(0, -radius, 0, radius), SOLID)
    for _, distance in ipairs { 50e3, 400e3 } do
      local turn = matrix.rotation({ 1, 0, 0 }, -distance / radius)
      local transform = matrix.multiply(fixtures.at(0, -radius, 0), turn, fixtures.at(0, radius, 0))
      scene:add(distance, box({ -1, 0, -1 }, { 1, 100, 1 }), { transform = transform })
    end
    local frustum = camera { position = { 0, 1000, 0 }, far = math.huge }
    expect.items({ "planet", 50e3, 400e3 }, scene:cull(frustum))
    expect.items({ "planet", 50e3 }, (walls.view(scene):cull(frustum)))
  end)
end)

describe("occluders that hide next to nothing", function()
  -- bench/ has their time. The wall behind them must still get its turn.
  local function check(scene, most_triangles)
    scene:add("wall", square(100, -250), SOLID):add("crate", crate(0, 0, -300))
    local view = walls.view(scene)
    assert.is_false(keeps(view, camera()))
    local drawn = view:stats().triangles
    expect.that(drawn <= most_triangles, "%d triangles are drawn", drawn)
  end

  it("are not drawn when they are specks", function()
    local scene, random, speck = cull.Scene.new(), Random.new(1), cull.Aabb.empty()
    for item = 1, 100000 do
      local depth = random:number(20, 200)
      local x, y = random:number(-0.9, 0.9) * depth, random:number(-0.5, 0.5) * depth
      scene:add(item, speck:set_from_center(x, y, -depth, 0.01, 0.01, 0.01), SOLID)
    end
    check(scene, 2000)
  end)

  it("stay within the budget when they are one triangle over and over", function()
    local indices = lists.generate(300000, function(i)
      return (i - 1) % 3 + 1
    end)
    local mesh = cull.Mesh.new({ 2, -3, -10, 9, -3, -10, 5, 4, -10 }, indices)
    check(cull.Scene.new():add("heap", mesh, SOLID), 16384)
  end)
end)
