-- Values that look like vectors and matrices, and are not quite.
local compat = require "spec.support.compat"
local cull = require "cull"
local expect = require "spec.support.expect"
local lists = require "spec.support.lists"

local ffi = compat.jit and require "ffi"

describe("a 2D vector", function()
  local box = cull.Aabb.from_center({ 0, 0, 0 }, { 1, 1, 1 })

  it("is told to get a z, however it is written", function()
    expect.refusal({ ".z", "In 2D" }, box, "contains_point", { x = 1, y = 2 })
    expect.refusal({ "[3]", "In 2D" }, box, "contains_point", { 1, 2 })
    expect.refusal({ ".z", "In 2D" }, box, "contains_point", 1, 2)
    expect.error("In 2D", cull.Aabb.from_center, 0, 0, 1, 1)
    expect.error("In 2D", cull.Aabb.from_points, { { 0, 0 }, { 1, 1 } })
    expect.error({ "position", "In 2D" }, cull.Light.omni, { position = { 1, 2 }, range = 1 })
  end)

  if ffi then
    it("is told so when its type raises for the z", function()
      local flat = ffi.new("struct { float x, y; }", 1, 2)
      expect.refusal({ "raised", "In 2D" }, box, "contains_point", flat)
    end)
  end
end)

if ffi then
  describe("an FFI array", function()
    local MOVE = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1 }
    local CAUSE = { "FFI array", "from 0" }
    local box = cull.Aabb.from_center({ 0, 0, 0 }, { 1, 1, 1 })

    it("is refused as a vector, whatever its type and length", function()
      local floats = ffi.new("float[3]", 1, 2, 3)
      local holder = ffi.new "struct { double at[3]; }"
      for _, array in ipairs {
        floats,
        ffi.new "double[4]",
        ffi.new("int[?]", 3),
        ffi.cast("const float *", floats),
        ffi.cast("float *", nil),
        holder.at,
      } do
        expect.error(CAUSE, cull.Sphere.new, array, 1)
        expect.error(CAUSE, cull.Sphere.from_points, { array })
      end
      expect.error(CAUSE, cull.mat4.trs, { 0, 0, 0 }, ffi.new("float[4]", 0, 0, 0, 1))
    end)

    it("is refused as a matrix, with the layout that reads it", function()
      local floats = ffi.new("float[16]", MOVE)
      expect.refusal({ "FFI array", "layout = {0, 1" }, box, "transformed", floats)
      expect.refusal(CAUSE, box, "transformed", ffi.cast("float *", floats))
      local nested, row = { layout = "nested_row" }, ffi.new "float[4]"
      expect.error(CAUSE, cull.mat4.from, ffi.new "float[4][4]", nested)
      expect.error(CAUSE, cull.mat4.from, { row, row, row, row }, nested)
      assert.same(MOVE, cull.mat4.from(floats, { layout = lists.range(0, 15) }))
    end)

    it("is a matrix if it has a spare element at 0", function()
      local spaced = ffi.new("double[17]", 0, compat.unpack(MOVE))
      assert.same({ 5, 6, 7 }, { box:transformed(spaced):center() })
    end)

    it("is read through a structure that counts from 1", function()
      local Vector = ffi.metatype("struct { float at[3]; }", {
        __index = function(self, key)
          return self.at[type(key) == "number" and key - 1 or key]
        end,
      })
      assert.same({ 1, 2, 3 }, { cull.Sphere.new(Vector { { 1, 2, 3 } }, 1):center() })
    end)
  end)
end
