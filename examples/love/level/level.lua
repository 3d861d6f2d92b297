-- A glTF level in LÖVE's meshes, drawn whole or by the parts that can be seen.
local attribute = require "examples.love.attribute"
local cull = require "cull"
local glue = require "cull.love"
local plan_flight = require "cull.tools.flight"
local reader = require "cull.gltf.reader"
local tools_level = require "cull.tools.level"

local graphics = love.graphics

-- Flat shading, lit from above and from the eye.
local SHADER = [[
#pragma language glsl3
varying vec3 place;
#ifdef VERTEX
uniform mat4 projection, model_view;
vec4 position(mat4 unused, vec4 vertex) {
  place = (model_view * vertex).xyz;
  return projection * vec4(place, 1.0);
}
#else
uniform vec3 up;
vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
  vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
  normal = faceforward(normal, place, normal);
  float light = 0.45 + 0.2 * dot(normal, up) - 0.35 * dot(normal, normalize(place));
  return vec4(color.rgb * light, 1.0);
}
#endif
]]

---@class walk.Model
---@field mesh love.Mesh
---@field triangles integer
---@field transform number[]
---@field is_mirrored boolean
---@field is_two_sided boolean

---What one frame drew.
---@class walk.Counts
---@field triangles integer
---@field draws integer

---@class walk.Level
---@field scene cull.Scene Item `i` is `models[i]`.
---@field view cull.View
---@field models walk.Model[]
---@field notes string[]
---@field start tools.Camera Where the command `cull` begins its flight.
---@field private shader love.Shader
---@field private visible integer[]
---@field private model_view number[]
local Level = {}
Level.__index = Level

---@param triangles gltf.Triangles
---@return { drawn: love.Mesh, culled: cull.Mesh }
local function upload(triangles)
  local flat, vertices = triangles:vertices(), {}
  for i = 3, #flat, 3 do
    vertices[#vertices + 1] = { flat[i - 2], flat[i - 1], flat[i] }
  end
  local mesh = graphics.newMesh({ attribute("VertexPosition", 3) }, vertices, "triangles", "static")
  mesh:setVertexMap(triangles:indices())
  return { drawn = mesh, culled = glue.mesh(mesh, { side = triangles.side }) }
end

---@param m number[]
---@return boolean
local function mirrors(m)
  local x, y = m[6] * m[11] - m[7] * m[10], m[7] * m[9] - m[5] * m[11]
  return m[1] * x + m[2] * y + m[3] * (m[5] * m[10] - m[6] * m[9]) < 0
end

---@param path string
---@return walk.Level
function Level.load(path)
  local content, scene, models, uploads = reader.read(path), cull.Scene.new(), {}, {}
  for _, object in ipairs(content.objects) do
    local triangles, item = object.triangles, #models + 1
    if triangles and object.visible then
      uploads[triangles] = uploads[triangles] or upload(triangles)
      models[item] = {
        mesh = uploads[triangles].drawn,
        triangles = triangles.count,
        transform = object.transform,
        is_mirrored = mirrors(object.transform),
        is_two_sided = triangles.side == "both",
      }
      local options = { transform = object.transform, occluder = object.occluder, sort_key = item }
      scene:add(item, uploads[triangles].culled, options)
    end
  end
  if #models == 0 then
    error(("%s: it has no triangles to draw. %s"):format(path, content.notes[1] or ""), 0)
  end
  return setmetatable({
    scene = scene,
    -- Where two surfaces have the same depth, the order of drawing decides the pixel.
    view = cull.View.new(scene, { occlusion = true, sort = "key" }),
    models = models,
    notes = content.notes,
    start = plan_flight(tools_level.open(path), 1).cameras[1],
    shader = graphics.newShader(SHADER),
    visible = {},
    model_view = {},
  }, Level)
end

---@private
---@param item integer
---@param camera village.Camera
---@return love.Mesh
function Level:prepare(item, camera)
  local model = self.models[item]
  local model_view = cull.mat4.multiply(camera.view, model.transform, self.model_view)
  self.shader:send("model_view", "column", model_view)
  -- LÖVE 11 takes a canvas to be upside down, and turns the winding to match.
  local is_turned = model.is_mirrored ~= (graphics.getCanvas() ~= nil and love.getVersion() < 12)
  graphics.setFrontFaceWinding(is_turned and "cw" or "ccw")
  graphics.setMeshCullMode(model.is_two_sided and "none" or "back")
  graphics.setColor(0.85 + 0.15 * math.sin(item), 0.85 + 0.1 * math.sin(2 * item), 0.75)
  return model.mesh
end

---@param camera village.Camera
---@param is_culled boolean
---@return walk.Counts
function Level:draw(camera, is_culled)
  local counts = { triangles = 0, draws = 0 }
  graphics.push "all"
  graphics.clear(0.45, 0.6, 0.8, 1)
  graphics.setDepthMode("less", true)
  graphics.setShader(self.shader)
  self.shader:send("projection", "column", camera.projection)
  self.shader:send("up", { camera.view[5], camera.view[6], camera.view[7] })
  if is_culled then
    for _, item in ipairs((self.view:cull(camera.frustum, self.visible))) do
      local indices, draws = self.scene:cull_mesh(item, self.view)
      glue.draw(self:prepare(item, camera), draws)
      counts.triangles, counts.draws = counts.triangles + indices / 3, counts.draws + #draws
    end
  else
    for item, model in ipairs(self.models) do
      graphics.draw(self:prepare(item, camera))
      counts.triangles, counts.draws = counts.triangles + model.triangles, counts.draws + 1
    end
  end
  graphics.pop()
  return counts
end

return Level
