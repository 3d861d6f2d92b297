local expect = require "spec.support.expect"
local love_run = require "spec.support.love_run"
local packing = require "spec.support.packing"
local reference_data = require "spec.support.reference_data"
local sample = require "spec.support.gltf_sample"

-- A street of one-sided boxes on a floor, all in one mesh, and its mirror image.
local function write_street(path)
  local positions = { -99, 0, -99, -99, 0, 99, 99, 0, 99, -99, 0, -99, 99, 0, 99, 99, 0, -99 }
  local corners = "021123456576042246135375263367"
  for house = 0, 255 do
    local x, z = 12 * (house % 16) - 93, 12 * math.floor(house / 16) - 93
    for digit in corners:gmatch "." do
      local corner = tonumber(digit)
      positions[#positions + 1] = x + 7 * (corner % 2)
      positions[#positions + 1] = (4 + house % 5) * (math.floor(corner / 2) % 2)
      positions[#positions + 1] = z + 7 * math.floor(corner / 4)
    end
  end
  local binary = packing.pack_floats(positions)
  local accessor = { bufferView = 0, componentType = 5126, type = "VEC3", count = #positions / 3 }
  accessor.min, accessor.max = { -99, 0, -99 }, { 99, 8, 99 }
  local file = assert(io.open(path, "wb"))
  file:write(sample.glb(
    sample.document {
      scenes = { { nodes = { 0, 1 } } },
      nodes = { { mesh = 0 }, { mesh = 0, scale = { -1, 1, 1 }, translation = { 1, 0, 2 } } },
      accessors = { accessor },
      bufferViews = { { buffer = 0, byteLength = #binary } },
      buffers = { { byteLength = #binary } },
    },
    binary
  ))
  file:close()
end

describe("cull.love #external", function()
  if not love_run.is_possible(pending) then
    return
  end

  local report

  lazy_setup(function()
    local street = os.tmpname()
    write_street(street)
    report = love_run.report("level " .. street)
    os.remove(street)
  end)

  it("keeps what a list, a strip, a fan or a range draws, from each side", function()
    for mode, triangles in pairs { triangles = 40, strip = 118, fan = 118, ranged = 3 } do
      local wanted = { triangles = triangles, is_same = true, is_in_order = true }
      assert.same(wanted, report.converted[mode], mode)
    end
  end)

  it("finds the positions in any vertex format", function()
    assert.same({ { 2, 3, 4 }, { 5, 9, 6 } }, report.bounds)
    assert.same({ { 1, 2, 0 }, { 5, 7, 0 } }, report.flat_bounds)
  end)

  it("draws the ranges alone, and leaves the draw range as it was", function()
    assert.equal(report.pictures.whole, report.pictures.all)
    assert.are_not.equal(report.pictures.whole, report.pictures.half)
    assert.same({ unset = {}, set = { 4, 6 } }, report.ranges)
  end)

  it("names the fix for what it cannot use", function()
    local fixes = { no_mesh = "newMesh", points = '"strip"', no_position = "VertexPosition" }
    fixes.side, fixes.count = '"both"', "second result"
    for mistake, fix in pairs(fixes) do
      expect.that(report.errors[mistake]:find(fix, 1, true), "%s", report.errors[mistake])
    end
  end)

  local function assert_same_pixels_from_half(frames)
    local on, off = 0, 0
    for i, frame in ipairs(frames) do
      assert.equal(frame.off.hash, frame.on.hash)
      assert.are_not.equal(frames[i % #frames + 1].on.hash, frame.on.hash)
      on, off = on + frame.on.triangles, off + frame.off.triangles
    end
    assert.is_true(on > 0 and on < off / 2)
  end

  it("draws a level with the same pixels from under half of its triangles", function()
    assert_same_pixels_from_half(report.walks[1])
  end)

  for _, name in ipairs { "zdm2", "apartment", "tokyo" } do
    it("does so in " .. name, function()
      local path = reference_data.path("exported/" .. name .. ".glb", pending)
      assert_same_pixels_from_half(love_run.report(("level '%s'"):format(path)).walks[1])
    end)
  end

  it("shows the triangles, draws and frame time with culling on and off", function()
    assert.matches("Culling on\n%d+ triangles, %d+ draws, 10.0 ms", report.shown)
    assert.matches("Culling off\n5124 triangles, 2 draws, 10.0 ms", report.shown)
  end)
end)
