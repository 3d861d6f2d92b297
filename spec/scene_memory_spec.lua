local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"

local cube = fixtures.cube

describe("stats().bytes", function()
  local TRIANGLES = 5000
  local LEAST = TRIANGLES * 3 * 12 -- for its vertices alone
  local mesh = cull.Mesh.new(lists.generate(9 * TRIANGLES, math.sin))

  it("counts a mesh once, for as long as any item or occluder has it", function()
    local scene = cull.Scene.new():add(1, mesh)
    local bytes = scene:stats().bytes
    assert.is_true(bytes > LEAST)
    scene:add(2, mesh, { occluder = true }):add(3, cube(0, 0, 0, 1), { occluder = mesh })
    assert.is_true(scene:stats().bytes < bytes + LEAST / 2)
    assert.is_true(scene:remove(1):set_bounds(2, cube()):stats().bytes >= bytes)
    assert.is_true(scene:set(3, { occluder = false }):stats().bytes < LEAST / 2)
  end)

  it("counts a batch once, with its meshes, as it grows", function()
    local batch = cull.Instances.new { mesh, mesh }
    local scene = cull.Scene.new():add(1, batch):add(2, batch):add(3, mesh)
    local bytes = scene:stats().bytes
    assert.is_true(bytes < cull.Scene.new():add(1, mesh):stats().bytes + LEAST / 2)
    assert.is_true(scene:remove(3):stats().bytes > LEAST)
    for i = 1, 1000 do
      batch:add(fixtures.at(i, 0, 0))
    end
    assert.is_true(scene:stats().bytes > bytes + 64 * 1000)
    assert.is_true(scene:clear():stats().bytes < 1000)
  end)
end)

describe("a bulk move whose lists claim a vast length", function()
  local function claiming(length)
    return setmetatable({}, {
      __len = function()
        return length
      end,
      __index = function()
        error "it was read"
      end,
    })
  end

  it("is refused before any of them is read", function()
    local scene = cull.Scene.new():add(1, cube())
    expect.refusal("length", scene, "set_positions", claiming(2 ^ 30), { 1, 2, 3 })
    expect.refusal("length", scene, "set_positions", claiming(2 ^ 26), { 1, 2, 3 })
    expect.refusal("length", scene, "set_transforms", { 1 }, claiming(2 ^ 30))
  end)
end)
