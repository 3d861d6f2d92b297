local has_ffi, ffi = pcall(require, "ffi")
if not has_ffi then
  return
end

local child = require "spec.support.child"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"

local wrap, camera = cull.Buffer.wrap, fixtures.camera()

local function write_one(buffer)
  cull.Scene.new():add(77, fixtures.cube(0, 0, -5)):cull(camera, buffer)
end

describe("Buffer.wrap, on LuaJIT,", function()
  it("writes into FFI arrays, and through pointers into them", function()
    local fixed, varying = ffi.new "uint32_t[4]", ffi.new("uint32_t[?]", 4)
    local record = ffi.new "struct { double before; uint32_t ids[2]; }"
    write_one(wrap(fixed, 16))
    write_one(wrap(varying + 2, 8, varying))
    write_one(wrap(ffi.cast("void *", fixed + 3), 4))
    write_one(wrap(record.ids, 8, record))
    assert.same({ 77, 0, 0, 77 }, { fixed[0], fixed[1], fixed[2], fixed[3] })
    assert.same({ 0, 77, 0, 77 }, { varying[0], varying[2], record.before, record.ids[0] })
  end)

  it("reads vertices from an array of structs, and from a pointer to one", function()
    local vertices = ffi.new("struct { float x, y, z, u; }[?]", 2, { { 1, 2, 3 }, { 4, 5, 6 } })
    assert.same({ 4, 5, 6 }, { cull.Aabb.from_points(wrap(vertices, 32), 16):max() })
    assert.same({ 4, 5, 6 }, { cull.Aabb.from_points(wrap(vertices + 1, 16, vertices), 16):min() })
  end)

  -- In a new process, as busted remembers every argument of `ffi.typeof`.
  it("keeps the memory alive, also for a part of it, and no longer", function()
    local output = child.run [[
      local ffi, wrap = require "ffi", require("cull").Buffer.wrap
      local alive = setmetatable({}, { __mode = "v" })
      local part = coroutine.wrap(function()
        local array = ffi.new "uint32_t[4]"
        local whole = wrap(array, 16)
        alive[1] = array
        return wrap(whole:pointer(), 8, whole), whole:close()
      end)()
      for _ = 1, 2 do
        collectgarbage()
        collectgarbage()
        io.write(next(alive) and "kept " or "freed")
        part:close()
      end
    ]]
    assert.equal("kept freed", output)
  end)

  it("refuses more than an array holds, NULL, and what is no memory", function()
    expect.error({ "bytes", "17", "16" }, wrap, ffi.new "float[4]", 17)
    expect.error({ "bytes", "12" }, wrap, ffi.new("float[?]", 3), 16)
    for _, value in ipairs {
      ffi.cast("float *", 0),
      ffi.new("int64_t", 4096),
      ffi.new "struct { int a; }",
      ffi.cast("void (*)(void)", 4096),
      ffi.typeof "float *",
      ffi.typeof "float[4]",
    } do
      expect.error({ "pointer", "FFI pointer or array" }, wrap, value, 4)
    end
  end)
end)
