-- Draws into the faces of an omni light as each host does, and samples them as a GPU does.
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"

-- The preset of each, and whether it negates clip Y on the way to a texture.
local HOSTS = {
  { preset = "opengl" },
  { preset = "g3d", negates_y = true },
  { preset = "menori", negates_y = true },
  { preset = "raylib" },
  { preset = "vulkan" },
  { preset = "lovr" },
  { preset = "cpml" },
}

-- The face, s and t for a direction, by the rule that OpenGL and Vulkan share.
local function sampled(direction)
  local x, y, z = direction[1], direction[2], direction[3]
  local faces =
    { { x, -z, -y }, { -x, z, -y }, { y, x, z }, { -y, x, -z }, { z, x, -y }, { -z, -x, -y } }
  local best = 1
  for number, face in ipairs(faces) do
    best = face[1] > faces[best][1] and number or best
  end
  local face = faces[best]
  return best, { (face[2] / face[1] + 1) / 2, (face[3] / face[1] + 1) / 2 }
end

-- In both, clip Y of -1 is a texture's first row, where t is 0.
local function drawn(host, face, point)
  local shadows = cull.ShadowRenderer.new(cull.Scene.new(), { convention = host.preset })
  local pass = shadows:cull(cull.Light.omni { range = 50 })[face]
  local projection = cull.mat4.from(pass.projection, host.preset)
  local clip =
    matrix.apply(matrix.multiply(projection, cull.mat4.from(pass.view, host.preset)), point)
  return { (clip[1] + 1) / 2, ((host.negates_y and -clip[2] or clip[2]) + 1) / 2 }
end

describe("a cube map's texel is drawn where it is sampled", function()
  local random = Random.new(1)
  local points = lists.flatten {
    { { 5, 2, 1 }, { -5, 2, 1 }, { 1, 5, 2 }, { 1, -5, 2 }, { 2, 1, 5 }, { 2, 1, -5 } },
    lists.generate(20, function()
      return random:direction()
    end),
  }
  for _, host in ipairs(HOSTS) do
    it("in " .. host.preset, function()
      for _, point in ipairs(points) do
        local face, texel = sampled(point)
        expect.close(texel, drawn(host, face, point))
      end
    end)
  end
end)
