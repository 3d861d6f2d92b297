-- After scene:translate, a view stands for the same camera, moved with the world.
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local walls = require "spec.support.walls"

describe("a view whose scene has been translated", function()
  local sun = cull.Light.directional { direction = { 0, -1, 0 }, cascades = 1 }
  local scene, view

  before_each(function()
    scene = walls.scene():add("crate", fixtures.cube(0, 0, -5), { lods = { 8 } })
    scene:add("distant", fixtures.cube(50, 0, -60))
    view = walls.culled_view(scene, { max_distance = 50 })
    scene:translate(4000, 0, 0):translate(96, -30, 2048)
  end)

  it("gives a light the same casters, at the same levels", function()
    local pass = cull.ShadowRenderer.new(scene):cull(sun, view)[1]
    expect.items({ "crate", "cube", "wall" }, pass.casters)
    assert.same({ 1, 1, 1 }, pass.lods)
  end)

  it("sees and explains the same", function()
    assert.is_true(view:sees(scene:world_bounds "crate"))
    assert.is_false(view:sees(scene:world_bounds "cube"))
    assert.is_false(view:sees(fixtures.cube(0, 0, -5)))
    assert.equal("visible", view:explain("crate").reason)
    assert.equal("wall", view:explain("cube").occluder)
    assert.same({}, cull.debug.audit(view, 32).missed)
  end)

  it("keeps the same instances", function()
    local trees = fixtures.instances { { 0, 0, -5 }, { 0, 0, -20 }, { 15, 0, -20 }, { 50, 0, -60 } }
    trees:set_batch_transform(fixtures.at(4096, -30, 2048))
    expect.items({ 1, 3 }, fixtures.survivors(trees, view))
  end)
end)
