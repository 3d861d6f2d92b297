local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local packing = require "spec.support.packing"
local triangles = require "spec.support.triangles"
local vector = require "spec.support.vector"

local Mesh = cull.Mesh

local CORNERS = { { -1, -1, -5 }, { 1, -1, -5 }, { 1, 1, -5 }, { -1, 1, -5 } }
local QUAD = { 1, 2, 3, 1, 3, 4 }

local floats, uints = fixtures.float_buffer, fixtures.uint_buffer

local function expect_quad(mesh)
  assert.equal(2, #mesh)
  assert.same({ min = { -1, -1, -5 }, max = { 1, 1, -5 } }, fixtures.box(mesh:bounds()))
  assert.same({ 5, 1 }, { mesh:raycast(0.5, -0.5, 0, 0, 0, -3) })
  assert.same({ 2, 2 }, { mesh:raycast({ -0.5, 0.5, -7 }, { 0, 0, 1 }) })
  assert.is_nil(mesh:raycast(0, 0, 0, 0, 0, 1))
  assert.is_nil(mesh:raycast(1.01, 0, 0, 0, 0, -1))
end

describe("Mesh.new", function()
  it("takes vectors, numbers or a Buffer, with indices or without", function()
    local loose = lists.map(QUAD, function(index)
      return CORNERS[index]
    end)
    expect_quad(Mesh.new(CORNERS, QUAD))
    expect_quad(Mesh.new(lists.flatten(CORNERS), QUAD))
    expect_quad(Mesh.new(floats(lists.flatten(CORNERS)), uints { 0, 1, 2, 0, 2, 3 }))
    expect_quad(Mesh.new(loose))
    expect_quad(Mesh.new(floats(lists.flatten(loose))))
  end)

  it("reads interleaved vertices and 16-bit indices", function()
    local interleaved = lists.flatten(lists.map(CORNERS, function(corner)
      return { fixtures.NAN, corner[1], corner[2], corner[3], 7 }
    end))
    local indices = cull.Buffer.from_string "\0\0\1\0\2\0\0\0\2\0\3\0"
    expect_quad(Mesh.new(floats(interleaved), indices, { stride = 20, offset = 4, index_size = 2 }))
  end)

  it("copies what it is given", function()
    local vertices = floats(lists.flatten(CORNERS))
    local mesh = Mesh.new(vertices, QUAD)
    vertices:close()
    expect_quad(mesh)
  end)

  it("bounds only the vertices that are used", function()
    expect_quad(Mesh.new(lists.flatten { CORNERS, { { 50, 50, 50 } } }, QUAD))
  end)

  it("counts and numbers triangles without area like the rest", function()
    local mesh = Mesh.new(CORNERS, { 1, 1, 1, 1, 2, 2, 1, 2, 3 })
    assert.equal("Mesh(3 triangles)", tostring(mesh))
    assert.same({ 5, 3 }, { mesh:raycast(0.5, -0.5, 0, 0, 0, -1) })
    assert.is_nil(Mesh.new(CORNERS, { 1, 2, 2 }):raycast(0, -1, 0, 0, 0, -1))
  end)

  it("makes an empty mesh of no triangles", function()
    for _, mesh in ipairs { Mesh.new {}, Mesh.new(CORNERS, {}), Mesh.new(cull.Buffer.new()) } do
      assert.equal(0, #mesh)
      assert.is_true(mesh:bounds():is_empty())
      assert.is_nil(mesh:raycast(0, 0, 0, 0, 0, -1))
    end
  end)

  it("names the place of a fault", function()
    local nan = { 0, 0, 0, 1, fixtures.NAN, 0, 0, 1, 0 }
    expect.error({ "indices[5]", "9" }, Mesh.new, CORNERS, { 1, 2, 3, 1, 9, 4 })
    expect.error({ "indices[1]", "0" }, Mesh.new, CORNERS, { 0, 1, 2 })
    expect.error({ "indices[3] is 4", "from 0" }, Mesh.new, CORNERS, uints { 2, 3, 4 })
    expect.error({ "indices holds 4", "three" }, Mesh.new, CORNERS, { 1, 2, 3, 4 })
    expect.error({ "vertices holds 4", "indices" }, Mesh.new, CORNERS)
    expect.error("4 numbers", Mesh.new, { 1, 2, 3, 4 })
    expect.error({ "vertices[5]", "nan" }, Mesh.new, nan)
    expect.error({ "vertex 2", "nan" }, Mesh.new, floats(nan))
    expect.error({ "vertex 1", "1e30" }, Mesh.new, floats { 1e35, 0, 0 })
    expect.error("vertices[2]", Mesh.new, { CORNERS[1], { 0, math.huge, 0 }, CORNERS[3] })
    expect.error("index_size", Mesh.new, CORNERS, cull.Buffer.from_string "\0\0\1\0\2\0")
  end)

  it("refuses options that are wrong or misplaced", function()
    expect.error({ "side", '"both"' }, Mesh.new, CORNERS, QUAD, { side = "two" })
    expect.error("2 or 4", Mesh.new, CORNERS, QUAD, { index_size = 3 })
    expect.error({ "stride", "Buffer" }, Mesh.new, CORNERS, QUAD, { stride = 16 })
    expect.error("nil before the options", Mesh.new, CORNERS, { side = "both" })
  end)

  it("states its limit", function()
    local indices = cull.Buffer.new(2 * (3 * 2 ^ 24 + 3))
    expect.error("16777216 triangles", Mesh.new, CORNERS, indices, { index_size = 2 })
    indices:close()
  end)
end)

describe("mesh:raycast", function()
  it("hits both sides, whatever the mesh's side", function()
    for _, side in ipairs { "front", "back", "both" } do
      expect_quad(Mesh.new(CORNERS, QUAD, { side = side }))
    end
  end)

  it("is an error once the mesh is closed", function()
    local mesh = Mesh.new(CORNERS, QUAD)
    mesh:close()
    expect.refusal("closed", mesh, "raycast", 0, 0, 0, 0, 0, -1)
  end)

  it("finds what a test of every triangle does, at any scale", function()
    local random, hits = Random.new(1), 0
    for _ = 1, 30 do
      local size = random:magnitude(1e-12, 1e12)
      local center = vector.scale(random:direction(), size * random:magnitude(0.1, 1000))
      local function near(point, reach)
        return packing.to_float32(vector.along(point, random:vector(-1, 1), reach * size))
      end
      local soup = lists.generate(random:integer(1, 120), function()
        local a, reach = near(center, 1), random:magnitude(0.05, 2)
        return { a, near(a, reach), near(a, reach) }
      end)
      local mesh = triangles.mesh(soup)
      for _ = 1, 30 do
        local origin = near(center, random:magnitude(0.1, 100))
        local direction = random:chance(0.2) and random:pick(vector.AXES)
          or vector.unit(vector.subtract(near(center, 1), origin))
        local expected = { triangles.raycast(soup, origin, direction) }
        local distance, number = mesh:raycast(origin, direction)
        assert(number == expected[2], "another triangle")
        expect.close(expected[1], distance, size * 1e-8)
        hits = hits + (number and 1 or 0)
      end
    end
    expect.at_least(200, hits, "hits")
  end)

  it("lets no ray out through the edges and corners of a closed mesh", function()
    local random = Random.new(2)
    for _, away in ipairs { 0, 10, 1e5 } do
      local center = vector.scale(random:direction(), away)
      local ball = triangles.ball(3, function(point)
        return packing.to_float32(vector.along(center, point, 3))
      end)
      local mesh = triangles.mesh(ball)
      for _, triangle in ipairs(ball) do
        for i = 1, 3 do
          local origin = i == 1 and center or vector.add(center, random:vector(-1, 1))
          for _, share in ipairs { 0, 0.5, random:number(0, 1) } do
            local aim = vector.lerp(triangle[i], triangle[i % 3 + 1], share)
            local distance = mesh:raycast(origin, vector.subtract(aim, origin))
            expect.close(vector.distance(aim, origin), distance, 1e-8)
          end
        end
      end
    end
  end)

  it("hits along the lines of a grid, in which the hierarchy's boxes meet", function()
    local grid = {}
    for cell = 0, 255 do
      local x, z = cell % 16, math.floor(cell / 16)
      grid[#grid + 1] = { { x, 0, z }, { x, 0, z + 1 }, { x + 1, 0, z } }
      grid[#grid + 1] = { { x + 1, 0, z }, { x, 0, z + 1 }, { x + 1, 0, z + 1 } }
    end
    local mesh = triangles.mesh(grid)
    for x = 0, 16, 0.5 do
      for z = 0, 16, 0.5 do
        expect.close(2, (mesh:raycast(x, 2, z, 0, -1, 0)))
        expect.close(0, (mesh:raycast(x, 0, z, 0, 1, 0)))
      end
    end
  end)

  it("copes with triangles that are all alike, or of every size", function()
    local alike = lists.generate(3000, function()
      return { CORNERS[1], CORNERS[2], CORNERS[3] }
    end)
    assert.equal(5, (triangles.mesh(alike):raycast(0.5, -0.5, 0, 0, 0, -1)))
    local growing = lists.generate(190, function(i)
      local x = 2 ^ (i - 95)
      return { { x, -x, -x }, { x, x, -x }, { x, 0, x } }
    end)
    local mesh = triangles.mesh(growing)
    for i = 1, 190 do
      assert.equal(i, select(2, mesh:raycast(0.75 * 2 ^ (i - 95), 0, 0, 1, 0, 0)))
    end
  end)
end)
