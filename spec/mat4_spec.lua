local Camera = require "spec.support.camera"
local Random = require "spec.support.random"
local conventions = require "spec.support.conventions"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local mat4 = require("cull").mat4
local matrix = require "spec.support.matrix"

local IDENTITY = matrix.scaling(1, 1, 1)

describe("mat4", function()
  it("makes an OpenGL perspective, also without a far plane", function()
    for _, far in ipairs { 80, math.huge } do
      local camera = Camera.new { fov = 1.1, aspect = 1.5, near = 0.2, far = far }
      expect.close(camera:projection(), mat4.perspective(1.1, 1.5, 0.2, far))
    end
  end)

  it("makes an OpenGL orthographic projection", function()
    local projection = mat4.orthographic(-1, 5, 2, 4, -3, 9)
    expect.close({ -1, -1, -1 }, (matrix.apply(projection, { -1, 2, 3 })))
    expect.close({ 1, 1, 1 }, (matrix.apply(projection, { 5, 4, -9 })))
  end)

  it("makes a view matrix", function()
    local camera = Camera.new { position = { 1, 2, 3 }, direction = { 3, -2, 6 }, up = { 0, 1, 1 } }
    expect.close(camera:view(), mat4.look_at({ 1, 2, 3 }, { 4, 0, 9 }, { 0, 1, 1 }))
  end)

  it("composes a translation, an xyzw quaternion and a scale", function()
    local quaternion = { 0.6 * math.sin(0.5), 0, 0.8 * math.sin(0.5), math.cos(0.5) }
    local turned = matrix.multiply(fixtures.at(1, 2, 3), matrix.rotation({ 0.6, 0, 0.8 }, 1))
    local scaled = matrix.multiply(turned, matrix.scaling(2, -3, 4))
    expect.close(fixtures.at(1, 2, 3), mat4.trs { 1, 2, 3 })
    expect.close(turned, mat4.trs({ 1, 2, 3 }, quaternion))
    expect.close(scaled, mat4.trs({ 1, 2, 3 }, quaternion, { 2, -3, 4 }))
    expect.close(matrix.scaling(2, 3, 4), mat4.trs({ 0, 0, 0 }, nil, { 2, 3, 4 }))
  end)

  it("multiplies and inverts in double precision", function()
    local random = Random.new(5)
    for _ = 1, 100 do
      local a = generate.camera(random, 10):projection()
      local b = generate.transform(random, random:vector(-9, 9))
      local product = mat4.multiply(a, b)
      expect.close(matrix.multiply(a, b), product)
      expect.close(IDENTITY, matrix.multiply(mat4.invert(product), product))
    end
  end)

  it("converts every layout to column-major, and nothing else", function()
    local projection = Camera.new(fixtures.LENS):projection()
    for _, convention in ipairs(conventions.ALL) do
      expect.close(
        projection,
        mat4.from(conventions.lay_out(projection, convention), convention),
        0
      )
    end
  end)

  it("fills a last `out`", function()
    local function expect_filled(make, ...)
      local arguments = { ... }
      local out = arguments[select("#", ...)]
      assert.equal(out, make(...))
      assert.equal(16, #out)
    end
    expect_filled(mat4.perspective, 1, 1, 1, 10, {})
    expect_filled(mat4.orthographic, -1, 1, -1, 1, 0, 10, {})
    expect_filled(mat4.look_at, { 0, 0, 5 }, { 0, 0, 0 }, { 0, 1, 0 }, {})
    expect_filled(mat4.trs, { 0, 0, 5 }, nil, nil, {})
    expect_filled(mat4.multiply, IDENTITY, IDENTITY, {})
    expect_filled(mat4.invert, IDENTITY, {})
    expect_filled(mat4.from, IDENTITY, "g3d", {})
  end)

  it("lets `out` be an operand", function()
    local m = fixtures.at(1, 2, 3)
    expect.close(fixtures.at(2, 4, 6), mat4.multiply(m, m, m))
    expect.close(fixtures.at(-2, -4, -6), mat4.invert(m, m))
  end)

  it("refuses what has no answer", function()
    expect.error("singular", mat4.invert, matrix.scaling(1, 0, 1))
    expect.error("fov", mat4.perspective, 60, 1, 1, 10)
    expect.error("near", mat4.perspective, 1, 1, 0, 10)
    expect.error("left", mat4.orthographic, 1, 1, -1, 1, 0, 10)
    expect.error("target", mat4.look_at, { 1, 1, 1 }, { 1, 1, 1 }, { 0, 1, 0 })
    expect.error("nan", mat4.trs, { 0, fixtures.NAN, 0 })
  end)
end)
