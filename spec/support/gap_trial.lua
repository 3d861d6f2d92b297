-- One seeded trial of occlusion's promise: what a sight line reaches through any gap is kept.
local Box = require "spec.support.box"
local Lens = require "spec.support.lens"
local Random = require "spec.support.random"
local Solid = require "spec.support.solid"
local clutter = require "spec.support.clutter"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local gaps = require "spec.support.gaps"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local packing = require "spec.support.packing"
local screens = require "spec.support.screens"
local vector = require "spec.support.vector"

local KINDS, DISTANCES = lists.keys(screens), { 0, 0, 100, 1e4, 1e6 }
local WITNESSES, STRAYS, BEHIND = 60, 25, 50

-- The promise's small print: edges count as meeting within these shares of their coordinates and of
-- their shape's size, whichever is less. A sight line must clear them by as much.
local OF_COORDINATES, OF_SIZE = 1e-6, 1e-4

local gap_trial = {}

local function float32_points(points)
  return lists.map(points, packing.to_float32)
end

local function has_area(triangle)
  return vector.length(vector.cross(triangle[2], triangle[3])) > 0
end

-- The piece's shape about a middle of its own, and its Solid.
local function shape_of(piece, middle, transform, side)
  local function localized(points)
    return float32_points(lists.map(points, function(point)
      return vector.subtract(point, middle)
    end))
  end
  if piece.box then
    local box = Box.of_points(localized { piece.box.min, piece.box.max })
    return fixtures.aabb(box), Solid.of_box(box, transform)
  end
  local points = localized(lists.flatten(piece.triangles))
  local indices = lists.range(1, #points)
  return cull.Mesh.new(points, indices, { side = side }),
    Solid.new(points, indices, transform, side)
end

-- Across the picture at a slant, sometimes mirrored, and sometimes through the near plane.
local function place_screen(random, lens)
  local depth = random:chance(0.15) and random:number(1, 6) or random:number(8, 30)
  local size = math.min(math.max(lens.camera:half_size(depth)) * random:number(0.4, 1.6), 25)
  local camera, middle = lens.camera, lens:point(0, 0, depth)
  local transform = matrix.multiply(
    matrix.from_axes(camera.right, camera.up, vector.scale(camera.forward, -1), middle),
    matrix.rotation(random:direction(), random:pick { 0, 0.5, 1.4 } * random:number(0, 1)),
    matrix.rotation({ 0, 0, 1 }, random:chance(0.3) and 0 or random:number(0, 7)),
    matrix.scaling(size * random:pick { 1, 1, -1 }, size * random:number(0.7, 1), size)
  )
  for i, entry in ipairs(packing.to_float32(lists.slice(transform, 1, 12))) do
    transform[i] = entry
  end
  return transform, size
end

-- The occluders are the items -1, -2 and so on, and solids[i] is the twin of -i.
local function add_screen(random, scene, lens, kind, solids)
  local place, size = place_screen(random, lens)
  local side, has_own_middles = random:pick { "front", "front", "both" }, random:chance(0.5)
  for _, piece in ipairs(screens[kind](random)) do
    local middle = has_own_middles and random:vector(-1, 1) or { 0, 0, 0 }
    local transform = matrix.multiply(place, matrix.translation(middle))
    local shape, solid = shape_of(piece, middle, transform, side)
    solid.triangles = lists.filter(solid.triangles, has_area)
    local reach = vector.length(lists.slice(transform, 13, 15)) + 3 * size
    solid.rounding = math.min(OF_COORDINATES * reach, OF_SIZE * 2 * solid.radius)
    solids[#solids + 1] = solid
    if random:chance(0.5) then
      scene:add_occluder(-#solids, shape, { transform = transform })
    else
      scene:add(-#solids, shape, { transform = transform, occluder = true })
    end
  end
end

-- Bounds of some kind that hold the origin, mostly at their very edge.
local function bounds_at_origin(random)
  local size = random:magnitude(1e-4, 1)
  return random:pick {
    fixtures.cube(0, 0, 0, 0),
    fixtures.cube(0, 0, 0, 0),
    cull.Aabb.from_min_max({ 0, 0, 0 }, generate.half_extents(random, size)),
    cull.Sphere.new(0.999 * size, 0, 0, size),
    cull.Mesh.new({ 0, 0, 0, size, 0, 0, 0, size, size }, nil, { side = "both" }),
  }
end

-- In the middle of a cell, or hard by one of its corners.
local function point_in(random, cell)
  local x, y, corner = 0, 0, random:pick(cell)
  for _, point in ipairs(cell) do
    x, y = x + point[1] / #cell, y + point[2] / #cell
  end
  local share = random:pick { 0, 0, 0.9, 0.999 }
  return x + (corner[1] - x) * share, y + (corner[2] - y) * share
end

local function is_in_range(ray, depth)
  return ray.first * 1.01 < depth and depth < 0.99 * ray.last
end

-- Adds items that sight lines reach, and others at random, and checks one cull of them.
local function check_cull(random, trial, tally)
  local scene, lens, solids, witnesses, strays = trial.scene, trial.lens, trial.solids, {}, {}
  local depth = random:chance(0.7) and BEHIND or random:number(8, 30)
  local cells = gaps.find(lens, solids, depth)
  for item = 1, math.min(WITNESSES, 2 * #cells) do
    local x, y = point_in(random, random:pick(cells))
    local ray = lens:ray(x, y)
    if is_in_range(ray, depth) and math.max(math.abs(x), math.abs(y)) < 1 - 1e-9 then
      expect.that(Solid.nearest_hit(solids, ray) > depth, "the two references disagree")
      witnesses[item] = lens:point(x, y, depth)
      local transform = clutter.transform(random, witnesses[item])
      scene:add(item, bounds_at_origin(random), { transform = transform })
    end
  end
  for item = WITNESSES + 1, WITNESSES + STRAYS do
    local x, y = random:number(-0.5, 0.5), random:number(-0.5, 0.5)
    if is_in_range(lens:ray(x, y), BEHIND) then
      strays[#strays + 1] = item
      scene:add(item, fixtures.cube(0, 0, 0, 0)):set_position(item, lens:point(x, y, BEHIND))
    end
  end

  local kept = lists.set(trial.view:cull(lens.frustum))
  for _, item in ipairs(lists.keys(witnesses)) do
    expect.that(kept[item], "item %d is lost", item)
    local speck = cull.Aabb.from_min_max(witnesses[item], witnesses[item])
    expect.that(trial.view:sees(speck), "view:sees misses the place of item %d", item)
    tally.witnesses = tally.witnesses + 1
    scene:remove(item)
  end
  for _, item in ipairs(strays) do
    tally.hidden = tally.hidden + (kept[item] and 0 or 1)
    scene:remove(item)
  end
end

-- One piece stops hiding, which must undo its joins.
local function take_piece(random, trial)
  local item = -#trial.solids
  table.remove(trial.solids)
  local way = random:integer(1, 4)
  if way == 1 then
    trial.scene:remove(item)
  elseif way == 2 then
    trial.scene:set(item, { visible = false })
  elseif way == 3 then
    trial.scene:set(item, { layers = 2 })
  else
    trial.scene:set_position(item, trial.lens:point(0, 0, -1000))
  end
end

function gap_trial.play(seed, tally)
  local random = Random.new(seed)
  local lens = Lens.new(random, Lens.KINDS[seed % #Lens.KINDS + 1], random:pick(DISTANCES))
  local scene, solids = cull.Scene.new { index = random:pick(fixtures.INDEXES) }, {}
  add_screen(random, scene, lens, KINDS[seed % #KINDS + 1], solids)
  if random:chance(0.25) then
    add_screen(random, scene, lens, random:pick(KINDS), solids)
  end
  local occlusion = {
    resolution = random:chance(0.8) and math.floor(random:magnitude(16, 1500)) or nil,
    max_triangles = random:chance(0.15) and random:integer(1, 100) or nil,
  }
  local view = cull.View.new(scene, { occlusion = occlusion, layers = 1 })
  local trial = { scene = scene, lens = lens, solids = solids, view = view }
  check_cull(random, trial, tally)
  if #solids > 1 and random:chance(0.5) then
    take_piece(random, trial)
    check_cull(random, trial, tally)
  end
  view:close()
  scene:close()
end

-- Any 42 seeds in a row put each kind of screen before each kind of lens. Raises on a loss, or if
-- the trials were too easy to mean anything.
function gap_trial.run(first_seed, count)
  local tally = { witnesses = 0, hidden = 0 }
  for seed = first_seed, first_seed + count - 1 do
    local passed, problem = pcall(gap_trial.play, seed, tally)
    local screen, lens = KINDS[seed % #KINDS + 1], Lens.KINDS[seed % #Lens.KINDS + 1]
    expect.that(passed, "seed %d (%s, %s): %s", seed, screen, lens, tostring(problem))
  end
  expect.at_least(20 * count, tally.witnesses, "items in sight")
  expect.at_least(5 * count, tally.hidden, "items hidden")
  return tally
end

return gap_trial
