-- Ways in which occlusion culling goes wrong, each at the origin and far from it.
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"
local walls = require "spec.support.walls"

local cube, slab, box = fixtures.cube, walls.slab, cull.Aabb.from_min_max
local BEHIND = cube(0, 0, -20)

local function tiles()
  return lists.generate(100, function(i)
    local x, y = i % 10 - 5, math.ceil(i / 10) - 6
    return slab(x, x + 1, y, y + 1)
  end)
end

local function facing_away(side)
  local corners = { { -5, -5, -10 }, { -5, 5, -10 }, { 5, 5, -10 }, { 5, -5, -10 } }
  return cull.Mesh.new(corners, { 1, 2, 3, 1, 3, 4 }, { side = side })
end

local function floor_quad()
  local corners = { { -100, -2, 50 }, { 100, -2, 50 }, { 100, -2, -90 }, { -100, -2, -90 } }
  return cull.Mesh.new(corners, { 1, 2, 3, 1, 3, 4 })
end

-- The wall's outline is that of its front face, and the cube's that of its own.
local function peeking_by(gap)
  return cube(5 * 19.5 / 9.9 + gap - 0.5, 0, -20)
end

-- A projection whose near plane is the slanted plane 0.2 x - z = 15.
local function beyond_a_mirror(origin)
  local projection = cull.mat4.perspective(math.pi / 2, 1, 1, 100)
  projection[3], projection[11], projection[15] = 0.2, 0, -15
  return cull.Frustum.from_camera(projection, matrix.translation(vector.scale(origin, -1)))
end

local function from(...)
  local eyes = { ... }
  return function(origin)
    return lists.map(eyes, function(eye)
      local position = vector.add(origin, eye.position)
      return fixtures.camera(lists.with(eye, { position = position }))
    end)
  end
end

local DECAL = box({ -1, -1, -9.9 }, { 1, 1, -9.9 })

-- Each has its occluders first, then the bounds that are `kept` and those that are `dropped`.
local CASES = {
  ["drops what is behind a wall, and keeps what is before and beside it"] = {
    { slab() },
    dropped = { BEHIND },
    kept = { cube(0, 0, -5), cube(15, 0, -20) },
  },
  ["keeps what barely shows past an edge"] = { { slab() }, kept = { peeking_by(0.001) } },
  ["joins the halves of a wall"] = { { slab(-5, 0), slab(0, 5) }, dropped = { BEHIND } },
  ["joins a hundred tiles"] = { tiles(), dropped = { BEHIND } },
  ["sees through a slit"] = { { slab(-5, -0.05), slab(0.05, 5) }, kept = { BEHIND } },
  ["keeps a decal"] = { { slab() }, kept = { DECAL } },
  ["keeps a decal that is seen at a slant"] = {
    { slab() },
    kept = { DECAL },
    camera = from { position = { 12, 3, -8 }, direction = { -12, -3, -2 } },
  },
  ["sees out of a box that holds the eye"] = { { cube(0, 0, 0, 3) }, kept = { BEHIND } },
  ["sees through what is nearer than the near plane"] = {
    { box({ -5, -5, -0.6 }, { 5, 5, -0.4 }) },
    kept = { BEHIND },
  },
  ["clips a flat box that crosses the near plane"] = {
    { box({ -100, -2, -90 }, { 100, -2, 50 }) },
    dropped = { cube(0, -5, -20) },
    kept = { cube(0, -1, -20) },
  },
  ["clips triangles that cross the near plane"] = {
    { floor_quad() },
    dropped = { cube(0, -5, -20) },
    kept = { cube(0, -1, -20) },
  },
  ["sees through what an oblique near plane cuts off"] = {
    { slab() },
    kept = { BEHIND },
    camera = beyond_a_mirror,
  },
  ["sees through the back of a triangle"] = { { facing_away "front" }, kept = { BEHIND } },
  ["sees through the front of one that hides from the back"] = {
    { walls.quad "back" },
    kept = { BEHIND },
  },
  ["hides with the back if told to"] = { { facing_away "back" }, dropped = { BEHIND } },
  ["hides with both sides if told to"] = { { facing_away "both" }, dropped = { BEHIND } },
  ["hides with the front of a mirrored triangle"] = {
    { walls.quad() },
    dropped = { BEHIND },
    scale = { -1, 1, 1 },
  },
  ["sees through the back of a mirrored triangle"] = {
    { facing_away "front" },
    kept = { BEHIND },
    scale = { -1, 1, 1 },
  },
  ["hides with a mirrored box"] = { { slab() }, dropped = { BEHIND }, scale = { 1, -1, 1 } },
  ["keeps what only one of two eyes sees"] = {
    { slab() },
    kept = { cube(8.5, 0, -20), cube(-8.5, 0, -20) },
    dropped = { BEHIND },
    camera = from({ position = { -2, 0, 0 } }, { position = { 2, 0, 0 } }),
  },
}

local function scene_of(case, origin, index)
  local scene, place = cull.Scene.new { index = index }, matrix.translation(origin)
  local scale = case.scale or { 1, 1, 1 }
  local transform = matrix.multiply(place, matrix.scaling(scale[1], scale[2], scale[3]))
  for number, shape in ipairs(case[1]) do
    scene:add_occluder(-number, shape, { transform = transform })
  end
  for item, bounds in ipairs(lists.flatten { case.kept or {}, case.dropped or {} }) do
    scene:add(item, bounds, { transform = place })
  end
  return scene
end

local function kept_in(case, origin, index, occlusion)
  local camera = (case.camera or from { position = { 0, 0, 0 } })(origin)
  return (walls.kept(scene_of(case, origin, index), { occlusion = occlusion }, camera))
end

describe("occlusion", function()
  for _, name in ipairs(lists.keys(CASES)) do
    local case = CASES[name]
    it(name, function()
      local expected = lists.range(1, #(case.kept or {}))
      for _, index in ipairs(fixtures.INDEXES) do
        expect.items(expected, kept_in(case, { 0, 0, 0 }, index))
        local far_away = lists.set(kept_in(case, { 1e6, -1e6, 1e6 }, index))
        for _, item in ipairs(expected) do
          expect.that(far_away[item], "%d is lost far from the origin", item)
        end
      end
    end)
  end

  it("keeps what barely shows past an edge, at every resolution", function()
    local case = { { slab() }, kept = { peeking_by(0.001) }, dropped = { BEHIND } }
    local resolutions = lists.flatten { lists.range(16, 130), { 719, 1080, 2161, 4320 } }
    for _, resolution in ipairs(resolutions) do
      expect.items({ 1 }, kept_in(case, { 0, 0, 0 }, "octree", { resolution = resolution }))
    end
  end)

  it("drops what is behind a wall far from the origin", function()
    expect.items({}, kept_in({ { slab() }, dropped = { BEHIND } }, { 1e6, 0, -1e6 }))
  end)
end)

describe("what a wall hid is back in the very cull in which the wall", function()
  local function on_wall(options)
    return function(scene)
      scene:set("wall", options)
    end
  end
  local function refuse()
    return false
  end

  local CHANGES = {
    ["moves"] = on_wall { transform = fixtures.at(20, 0, 0) },
    ["is hidden"] = on_wall { visible = false },
    ["changes layer"] = on_wall { layers = 2 },
    ["is past its max_distance"] = on_wall { max_distance = 5 },
    ["is dropped by its is_visible"] = on_wall { is_visible = refuse },
    ["stops being an occluder"] = on_wall { occluder = false },
    ["gets a smaller occluder"] = on_wall { occluder = slab(3, 5) },
    ["gets smaller bounds"] = function(scene)
      scene:set_bounds("wall", slab(3, 5))
    end,
    ["is moved in bulk"] = function(scene)
      scene:set_positions({ "wall" }, { 20, 0, 0 })
    end,
    ["is removed"] = function(scene)
      scene:remove "wall"
    end,
    ["is replaced by a plain item"] = function(scene)
      scene:remove("wall"):add("glass", slab())
    end,
    ["is in a hidden group"] = function(scene)
      scene:add_group("house", { visible = false }):set("wall", { group = "house" })
    end,
    ["is filtered out"] = function(_, view)
      view:set {
        filter = function(item)
          return item ~= "wall"
        end,
      }
    end,
  }

  for _, name in ipairs(lists.keys(CHANGES)) do
    it(name, function()
      for _, index in ipairs(fixtures.INDEXES) do
        local scene, camera = walls.scene(nil, { index = index }), fixtures.camera()
        local view = walls.culled_view(scene, { layers = 1 })
        expect.items({ "wall" }, (view:cull(camera)))
        CHANGES[name](scene, view)
        assert.is_true(lists.set(view:cull(camera)).cube)
      end
    end)
  end
end)
