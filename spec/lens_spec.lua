local cull = require "cull"
local expect = require "spec.support.expect"
local lists = require "spec.support.lists"

local Frustum = cull.Frustum
local WIDE = { fov = 1, aspect = 16 / 9, near = 0.1, far = 500 }
local WINDOW = { width = 32, height = 18, near = -1, far = 50 }

describe("a lens option that a setter leaves out", function()
  for kind, lens in pairs { perspective = WIDE, orthographic = WINDOW } do
    it("keeps its value: " .. kind, function()
      local frustum, expected = Frustum[kind](lens), lens
      for key, value in pairs(lens) do
        local change = { position = { 1, 2, 3 }, [key] = value * 1.5 }
        expected = lists.with(expected, change)
        frustum["set_" .. kind](frustum, change)
        assert.same(Frustum[kind](expected):planes(), (frustum:planes()))
      end
    end)
  end

  it("is measured from a frustum that a matrix made", function()
    local moved = { position = { 1, 2, 3 }, far = 9 }
    local frustum = Frustum.perspective { fov = 2, near = 1, far = 2 }
    frustum:set_matrix(cull.mat4.perspective(1, 16 / 9, 0.1, 500)):set_perspective(moved)
    expect.close(Frustum.perspective(lists.with(WIDE, moved)):corners(), (frustum:corners()), 1e-9)
    frustum
      :set_camera(cull.mat4.orthographic(-16, 16, -9, 9, -1, 50), cull.mat4.trs(0, 0, 0))
      :set_orthographic(moved)
    expect.close(
      Frustum.orthographic(lists.with(WINDOW, moved)):corners(),
      (frustum:corners()),
      1e-9
    )
  end)

  it("is an error where there is none to keep", function()
    local window = Frustum.orthographic(WINDOW)
    expect.refusal("fov", window, "set_perspective", { near = 1 })
    expect.refusal("near", window, "set_perspective", { fov = 1 })
    expect.refusal("far", window, "set_orthographic", { near = 60 })
    expect.refusal(
      "fov",
      Frustum.perspective(WIDE):set_planes { { 1, 0, 0, 0 } },
      "set_perspective",
      {}
    )
    assert.same(Frustum.orthographic(WINDOW):planes(), (window:planes()))
  end)
end)
