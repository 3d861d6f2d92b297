-- Which faces of a large mesh are drawn: those of wide things, however they were put together.
local cull = require "cull"
local fixtures = require "spec.support.fixtures"
local walls = require "spec.support.walls"

-- Each piece has a `section` of points (y, z), and runs along X from `-reach` to `reach`.
local function extruded(pieces, turn)
  local vertices, cosine, sine = {}, math.cos(turn or 0), math.sin(turn or 0)
  for _, piece in ipairs(pieces) do
    local section = piece.section
    for i = 1, #section - 1 do
      for _, corner in ipairs {
        { i, -1 },
        { i, 1 },
        { i + 1, 1 },
        { i, -1 },
        { i + 1, 1 },
        { i + 1, -1 },
      } do
        local x, y, z = corner[2] * piece.reach, section[corner[1]][1], section[corner[1]][2]
        vertices[#vertices + 1] = { cosine * x + sine * z, y, cosine * z - sine * x }
      end
    end
  end
  return cull.Mesh.new(vertices, nil, { side = "both" })
end

-- Round bars, one above the other, no two of which share a vertex.
local function bars(count, spacing, radius, turn)
  local pieces = {}
  for bar = 1, count do
    local section = {}
    for i = 0, 8 do
      local angle = i % 8 * math.pi / 4
      section[i + 1] = {
        (bar - (count + 1) / 2) * spacing + radius * math.cos(angle),
        radius * math.sin(angle),
      }
    end
    pieces[bar] = { section = section, reach = 3 + bar / 100 }
  end
  return extruded(pieces, turn)
end

local function camera(distance)
  return fixtures.camera { position = { 0, 0, distance }, fov = math.pi / 3, near = 0.01 }
end

local function view_of(mesh, lens, options, scale)
  local scene = cull.Scene.new()
  scene:add("crate", cull.Aabb.from_center({ 0, 0, -3 }, { 0.5, 0.5, 0.5 }))
  local transform = cull.mat4.trs({ 0, 0, 0 }, nil, scale and { scale, scale, scale })
  scene:add("mesh", mesh, { occluder = true, transform = transform })
  return walls.culled_view(scene, { occlusion = options or true }, lens)
end

local function hides(mesh, distance)
  return view_of(mesh, camera(distance)):explain("crate").occluder == "mesh"
end

describe("a large mesh's narrow pieces", function()
  local rails = bars(12, 0.5, 0.03)

  local function are_drawn(...)
    return view_of(rails, ...):stats().triangles > 0
  end

  it("are left out, until the eye is near or the resolution high", function()
    assert.is_false(are_drawn(camera(3)))
    assert.is_true(are_drawn(camera(0.5)))
    assert.is_true(are_drawn(camera(3), { resolution = 4320 }))
  end)

  it("are measured as the transform has scaled them", function()
    assert.is_true(are_drawn(camera(3), nil, 6))
    assert.is_false(are_drawn(camera(0.05), nil, 1 / 60))
  end)

  it("are as wide at any distance from an orthographic lens", function()
    for _, distance in ipairs { 2, 200 } do
      local function lens(height)
        local position = { 0, 0, distance }
        return cull.Frustum.orthographic {
          position = position,
          width = height,
          height = height,
          near = 0,
          far = 500,
        }
      end
      assert.is_false(are_drawn(lens(4)))
      assert.is_true(are_drawn(lens(0.6)))
    end
  end)
end)

describe("narrow faces hide things", function()
  it("in a flat disc of slivers", function()
    local vertices = {}
    for i = 1, 96 do
      vertices[3 * i - 2] = { 0, 0, 0 }
      for k = 0, 1 do
        local angle = (i + k) % 96 * math.pi / 48
        vertices[3 * i - 1 + k] = { 2 * math.cos(angle), 2 * math.sin(angle), 0 }
      end
    end
    assert.is_true(hides(cull.Mesh.new(vertices), 20))
  end)

  it("in a corrugated sheet", function()
    local section = {}
    for i = 0, 60 do
      section[i + 1] = { i / 10 - 3, i % 2 / 10 }
    end
    assert.is_true(hides(extruded { { section = section, reach = 3 } }, 12))
  end)

  it("in a wall of separate logs, along an axis or not", function()
    assert.is_true(hides(bars(12, 0.25, 0.15), 12))
    assert.is_true(hides(bars(12, 0.25, 0.15, 0.6), 12))
  end)
end)
