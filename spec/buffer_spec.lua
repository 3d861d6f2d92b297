local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"

local Buffer = cull.Buffer

local function row_of(count)
  return lists.generate(count, function(i)
    return { 0, 0, -5 - i / 100 }
  end)
end

describe("Buffer", function()
  it("starts empty, or with zeroed bytes", function()
    assert.same({ 0, "" }, { Buffer.new():size(), Buffer.new():string() })
    assert.equal(("\0"):rep(10), Buffer.new(10):string())
  end)

  it("copies a string's bytes", function()
    local buffer = Buffer.from_string "a\0b"
    assert.same({ 3, "a\0b" }, { buffer:size(), buffer:string() })
    assert.equal("userdata", type(buffer:pointer()))
  end)

  it("grows when it owns its memory, and has the size last written", function()
    local scene, buffer = fixtures.scene(row_of(500)), Buffer.new(4)
    scene:cull(fixtures.camera(), buffer)
    expect.items(lists.range(1, 500), fixtures.uints(buffer))
    scene:cull(fixtures.camera { direction = { 0, 0, 1 } }, buffer)
    assert.equal(0, buffer:size())
  end)

  it("refuses a bad size or pointer", function()
    expect.error({ "bytes", "-1" }, Buffer.new, -1)
    expect.error({ "bytes", "1.5" }, Buffer.new, 1.5)
    expect.error("pointer", Buffer.wrap, "text", 4)
    expect.error("pointer", Buffer.wrap, Buffer.new(4), 4)
    expect.error("bytes", Buffer.wrap, Buffer.new(4):pointer())
  end)

  describe("wrapped round a host's memory", function()
    local camera = fixtures.camera()

    -- Each writes `count` values of `bytes` each.
    local WRITERS = {
      ["Scene:cull"] = function(count, buffer)
        fixtures.scene(row_of(count)):cull(camera, buffer)
      end,
      ["Scene:cull on a flat index"] = function(count, buffer)
        fixtures.scene(row_of(count), { index = "flat" }):cull(camera, buffer)
      end,
      ["Scene:query_aabb"] = function(count, buffer)
        fixtures.scene(row_of(count)):query_aabb(fixtures.cube(0, 0, 0, 50), buffer)
      end,
      ["Instances:cull of indices"] = function(count, buffer)
        fixtures.instances(row_of(count)):cull(camera, buffer, { format = "index" })
      end,
      ["Instances:cull of records"] = function(count, buffer)
        fixtures.instances(row_of(count), { extra = 1 }):cull(camera, buffer)
      end,
      ["cells:write"] = function(count, buffer)
        fixtures.instances(row_of(count)):partition({ cell_size = 1 }):write(buffer)
      end,
    }

    -- A buffer of `bytes`, and a function that checks the guard bytes after it.
    local function guarded(bytes)
      local memory = Buffer.from_string(("#"):rep(bytes + 256))
      return Buffer.wrap(memory:pointer(), bytes, memory),
        function()
          assert.equal(("#"):rep(256), memory:string():sub(bytes + 1))
        end
    end

    for _, name in ipairs(lists.keys(WRITERS)) do
      it("is never written past its end by " .. name, function()
        for _, count in ipairs { 1, 3, 7, 8, 9, 15, 17, 33, 65, 700 } do
          local owned = Buffer.new()
          WRITERS[name](count, owned)
          local exact, expect_guard = guarded(owned:size())
          WRITERS[name](count, exact)
          assert.equal(owned:string(), exact:string())
          expect_guard()
          local short, expect_short_guard = guarded(owned:size() - 1)
          expect.error(("%d"):format(owned:size()), WRITERS[name], count, short)
          expect_short_guard()
        end
      end)
    end

    it("shares that memory, and keeps its capacity after a shorter write", function()
      local memory = Buffer.new(12)
      local wrapped = Buffer.wrap(memory:pointer(), 12, memory)
      assert.same({ 12, memory:pointer() }, { wrapped:size(), wrapped:pointer() })
      WRITERS["Scene:cull"](1, wrapped)
      assert.same({ 1 }, fixtures.uints(wrapped))
      WRITERS["Scene:cull"](3, wrapped)
      expect.items({ 1, 2, 3 }, fixtures.uints(memory))
    end)

    it("keeps its owner alive, and no longer than itself", function()
      local weak = setmetatable({}, { __mode = "v" })
      local function wrap()
        local owner = { memory = Buffer.from_string "data" }
        weak.owner = owner
        return Buffer.wrap(owner.memory:pointer(), 4, owner)
      end
      local held = { wrap() }
      collectgarbage()
      assert.is_table(weak.owner)
      assert.equal("data", table.remove(held):string())
      collectgarbage()
      collectgarbage()
      assert.is_nil(weak.owner)
    end)

    it("notices that a Buffer that owns the memory has closed or moved", function()
      local closed, moved = Buffer.new(8), Buffer.new(8)
      local of_closed = Buffer.wrap(closed:pointer(), 8, closed)
      local of_moved = Buffer.wrap(moved:pointer(), 8, moved)
      closed:close()
      expect.refusal("owner", of_closed, "string")
      WRITERS["Instances:cull of records"](700, moved)
      local readable = pcall(of_moved.string, of_moved)
      assert.is_true(not readable or of_moved:pointer() == moved:pointer())
    end)
  end)
end)
