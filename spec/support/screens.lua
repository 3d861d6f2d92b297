-- Random occluders that nearly fill the square from -1 to 1 in X and Y, with gaps of any width.
-- Each is a list of pieces: a `box`, or `triangles` whose fronts mostly face +Z.
local lists = require "spec.support.lists"
local triangles = require "spec.support.triangles"
local vector = require "spec.support.vector"

local screens = {}

-- Often none, so that joins are made beside the gaps that must stay open.
local function gap(random)
  return random:chance(0.6) and 0 or random:magnitude(1e-6, 0.03)
end

-- Ascending from -1 to 1, with some steps far smaller than a pixel.
local function cuts(random, count)
  local places = { 0 }
  for i = 1, count do
    places[i + 1] = places[i] + (random:chance(0.3) and random:magnitude(1e-5, 0.1) or 1)
  end
  return lists.map(places, function(place)
    return 2 * place / places[count + 1] - 1
  end)
end

local function fan(polygon)
  return lists.generate(#polygon - 2, function(i)
    return { polygon[1], polygon[i + 1], polygon[i + 2] }
  end)
end

-- Deals faces out to a few meshes. Some are left out, some turned over and some given twice.
local function dealt(random, faces)
  local pieces = lists.generate(random:pick { 1, 2, 5, #faces }, function()
    return { triangles = {} }
  end)
  for _, face in ipairs(faces) do
    for _ = 1, random:chance(0.04) and 0 or random:chance(0.06) and 2 or 1 do
      local list, is_turned = random:pick(pieces).triangles, random:chance(0.03)
      for _, t in ipairs(fan(face)) do
        list[#list + 1] = is_turned and { t[1], t[3], t[2] } or t
      end
    end
  end
  return lists.filter(pieces, function(piece)
    return #piece.triangles > 0
  end)
end

-- Courses of boxes, which abut, overlap, stand apart or stand back.
function screens.bricks(random)
  local pieces, rows, thickness = {}, cuts(random, 4), random:pick { 0, 0.001, 0.1 }
  for row = 1, 4 do
    local columns = cuts(random, random:integer(2, 4))
    for column = 1, #columns - 1 do
      local z = random:chance(0.15) and -gap(random) or 0
      local min = { columns[column], rows[row], z - thickness }
      local max = { columns[column + 1], rows[row + 1], z }
      for axis = 1, 2 do
        local change = gap(random) * random:pick { -1, -1, -1, 1 }
        max[axis] = math.max(min[axis], max[axis] + (random:chance(0.5) and change or 0))
      end
      pieces[#pieces + 1] = { box = { min = min, max = max } }
    end
  end
  return pieces
end

local function split(random, polygon)
  local first = random:integer(1, #polygon)
  local function corner(step)
    return polygon[(first + step - 1) % #polygon + 1]
  end
  local function along(step)
    local share = random:chance(0.2) and random:magnitude(1e-5, 0.1) or random:number(0.2, 0.8)
    return vector.lerp(corner(step), corner(step + 1), share)
  end
  local steps = random:integer(1, #polygon - 1)
  local from, to = along(0), along(steps)
  local one, other = { from }, { to }
  for step = 1, #polygon do
    table.insert(step <= steps and one or other, corner(step))
  end
  one[#one + 1], other[#other + 1] = to, from
  return one, other
end

-- A pane cut again and again, which makes T-junctions and slivers. A corner that is drawn in opens
-- wedges that narrow to nothing.
function screens.shards(random)
  local faces = { { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 }, { -1, 1, 0 } } }
  for _ = 1, 18 do
    local at = random:integer(1, #faces)
    faces[at], faces[#faces + 1] = split(random, faces[at])
  end
  for _, face in ipairs(faces) do
    if random:chance(0.4) then
      local inside = vector.lerp(face[2], face[#face], 0.5)
      face[1] = vector.lerp(face[1], random:pick { inside, { 0, 0, -1 } }, gap(random))
    end
  end
  return dealt(random, faces)
end

-- A grid, flat or crumpled until it folds over itself. Its smallest cells are often pinholes.
function screens.cloth(random)
  local xs, ys, faces = cuts(random, 6), cuts(random, 6), {}
  local relief, drift = random:pick { 0, 1e-4, 0.05, 0.6 }, random:pick { 0, 0, 0.3 }
  local points = lists.generate(49, function(i)
    local place = { xs[(i - 1) % 7 + 1], ys[math.ceil(i / 7)], random:number(-1, 1) * relief }
    return vector.along(place, random:vector(-1, 1), drift)
  end)
  for row = 1, 6 do
    for column = 1, 6 do
      local i = 7 * (row - 1) + column
      local a, b, c, d = points[i], points[i + 1], points[i + 8], points[i + 7]
      local is_tiny = xs[column + 1] - xs[column] < 0.05 and ys[row + 1] - ys[row] < 0.05
      faces[#faces + 1] = { a, b, c }
      faces[#faces + 1] = not (is_tiny and random:chance(0.6)) and { a, c, d } or nil
    end
  end
  return dealt(random, faces)
end

-- Blades that overlap, each at its own depth or all at one, round a pinhole.
function screens.iris(random)
  local count, radius, step = random:integer(3, 7), random:magnitude(1e-6, 0.03), gap(random)
  local middle = { random:number(-0.3, 0.3), random:number(-0.3, 0.3), 0 }
  return lists.generate(count, function(i)
    local x, y = math.cos(2 * math.pi * i / count), math.sin(2 * math.pi * i / count)
    local function at(out, across)
      return vector.add(middle, { x * out - y * across, y * out + x * across, -i * step * radius })
    end
    return { triangles = fan { at(radius, -1), at(1, -1), at(1, 1), at(radius, 1) } }
  end)
end

-- A fan that nearly closes, or winds on over itself as a stair does, with fins on some spokes.
function screens.stair(random)
  local turns = random:pick { 1 - gap(random), 1 - gap(random), random:number(1, 2.2) }
  local middle, rise = { 0, 0, random:pick { 0, 0.5, -0.5 } }, random:pick { 0, 0, 0.2 }
  local faces, previous = {}, nil
  for _, place in ipairs(cuts(random, 16)) do
    local angle = math.pi * turns * place
    local rim = { math.cos(angle), math.sin(angle), rise * place }
    faces[#faces + 1] = previous and { middle, previous, rim } or nil
    faces[#faces + 1] = random:chance(0.15) and { middle, rim, random:vector(-1, 1) } or nil
    previous = rim
  end
  return dealt(random, faces)
end

-- A closed surface with dents, so that it has outlines inside its own.
function screens.rock(random)
  local wave = random:vector(-6, 6)
  local faces = triangles.ball(2, function(point)
    return vector.scale(point, 1 + 0.4 * math.sin(vector.dot(wave, point)))
  end)
  return dealt(random, faces)
end

return screens
