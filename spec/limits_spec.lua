-- Each documented limit is reached, and the step past it is refused by name.
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"

local cube, camera = fixtures.cube, fixtures.camera()

local function copies(count, value)
  return lists.generate(count, function()
    return value
  end)
end

describe("the limit", function()
  -- The name in the message, the limit, and a call of that size.
  for _, case in ipairs {
    {
      "camera",
      8,
      function(n)
        cull.Scene.new():cull(copies(n, camera))
      end,
    },
    {
      "cascades",
      8,
      function(n)
        cull.Light.directional { direction = { 0, -1, 0 }, cascades = n }
      end,
    },
    {
      "planes",
      16,
      function(n)
        cull.Frustum.from_planes(copies(n, { 1, 0, 0, 0 }))
      end,
    },
    {
      "lods",
      15,
      function(n)
        cull.Scene.new():add(1, cube(), { lods = lists.range(1, n) })
      end,
    },
    {
      "extra",
      256,
      function(n)
        cull.Instances.new(cube(), { extra = n })
      end,
    },
    {
      "bounds",
      65536,
      function(n)
        cull.Instances.new(copies(n, cube()))
      end,
    },
    {
      "layout",
      31,
      function(n)
        local keys = lists.with(lists.range(1, 16), { ("k"):rep(n) })
        cull.Scene.new { convention = { layout = keys } }
      end,
    },
  } do
    local name, limit, call = case[1], case[2], case[3]
    it(("on %s is %d"):format(name, limit), function()
      call(limit)
      expect.error({ name, tostring(limit) }, call, limit + 1)
    end)
  end

  it("on a Buffer is below 2^31 bytes", function()
    local owner = cull.Buffer.new(4)
    for _, bytes in ipairs { 2 ^ 31, 2 ^ 53, 1e300, math.huge } do
      expect.error("bytes", cull.Buffer.new, bytes)
      expect.error("bytes", cull.Buffer.wrap, owner:pointer(), bytes, owner)
    end
  end)

  it("on positions and matrix entries is 1e30", function()
    local scene = fixtures.scene { a = { 0, 0, 0 } }
    scene:set_position("a", 0, 0, -1e30)
    expect.refusal("e+30", scene, "set_position", "a", 0, 0, 2e30)
    expect.refusal("e+30", scene, "set_positions", { "a" }, { 0, 0, 2e30 })
    expect.refusal("e+30", scene, "set_transform", "a", matrix.scaling(1, -2e30, 1))
    expect.items({ "a" }, scene:cull(fixtures.camera { far = math.huge }))
  end)

  for _, index in ipairs(fixtures.INDEXES) do
    it("spares bounds, which the " .. index .. " index keeps beyond it", function()
      local scene = cull.Scene.new { index = index }
      scene:add("vast", cube(0, 0, 0, 1e300))
      scene:add("remote", cube(0, 0, 1e35))
      scene:add("scaled", cube(0, 0, 0, 1e30), { transform = matrix.scaling(1e30, 1e30, 1e30) })
      expect.items({ "vast", "remote", "scaled" }, scene:cull(camera))
    end)
  end
end)

describe("groups nested 200,000 deep", function()
  it("hide, show, refuse a cycle and come apart, with no stack to overflow", function()
    local DEPTH, scene = 200000, cull.Scene.new()
    scene:add_group(1)
    for level = 2, DEPTH do
      scene:add_group(level, { group = level - 1 })
    end
    scene:add("crate", cube(0, 0, -10), { group = DEPTH })
    scene:set(1, { visible = false })
    expect.items({}, scene:cull(camera))
    expect.refusal("group", scene, "set", 1, { group = DEPTH })
    scene:set(1, { visible = true })
    expect.items({ "crate" }, scene:cull(camera))
    scene:set(1, { visible = false })
    scene:remove(2)
    expect.items({ "crate" }, scene:cull(camera))
    scene:clear()
    assert.equal(0, #scene)
  end)
end)
