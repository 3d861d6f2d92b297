-- The GLSL. Matrices are OpenGL's throughout, so a pass's go to the GPU as they are.
local Stage = require "examples.love.stage"

local VERTEX = [[
uniform mat4 view, projection, model;
uniform bool instanced;
layout(location = 4) in vec4 Paint;
layout(location = 5) in vec4 Column1;
layout(location = 6) in vec4 Column2;
layout(location = 7) in vec4 Column3;
layout(location = 8) in vec4 Column4;
layout(location = 9) in vec3 Tint;
varying vec3 point;
varying vec4 paint;

vec4 position(mat4 unused, vec4 vertex) {
  vec4 world = (instanced ? mat4(Column1, Column2, Column3, Column4) : model) * vertex;
  point = world.xyz;
  paint = instanced ? Paint * vec4(Tint, 1.0) : Paint;
  return projection * (view * world) * vec4(1.0, Y_SIGN, 1.0, 1.0);
}
]]

-- LÖVE 12 negates Y on a canvas. A shadow map is sampled by OpenGL's rules, so that is undone.
local TO_SCREEN = "#define Y_SIGN 1.0\n"
local TO_MAP = love.getVersion() >= 12 and "#define Y_SIGN -1.0\n" or TO_SCREEN

local DEPTH_ONLY = [[
vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) { return color; }
]]

local ATMOSPHERE = [[
uniform vec3 sunlight;

vec3 sky(vec3 ray) {
  float sunward = 0.5 - 0.5 * dot(ray, normalize(sunlight));
  vec3 horizon = mix(vec3(0.75, 0.42, 0.4), vec3(1.9, 0.75, 0.22), sunward);
  vec3 color = mix(vec3(0.04, 0.14, 0.42), horizon, exp(-8.0 * max(ray.y, 0.0)));
  color += vec3(1.6, 0.9, 0.35) * pow(sunward, 40.0);
  // Dark below the horizon, where a frozen camera's cull leaves holes in the ground.
  return mix(vec3(0.012, 0.016, 0.04), color, exp(14.0 * min(ray.y + 0.04, 0.0)));
}

vec4 develop(vec3 light) { return vec4(pow(1.0 - exp(-1.3 * light), vec3(1.0 / 2.0)), 1.0); }
]]

local SKY_VERTEX = [[
uniform mat4 view, projection;
varying vec3 ray;

vec4 position(mat4 unused, vec4 vertex) {
  ray = vec3(vertex.x / projection[0][0], vertex.y / projection[1][1], -1.0) * mat3(view);
  return vec4(vertex.xy, 0.0, 1.0);
}
]]

local SKY = [[
varying vec3 ray;

vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) { return develop(sky(normalize(ray))); }
]]

local SURFACE = [[
uniform vec3 eye;
uniform float faded; // the share of its pixels to leave out
uniform mat4 culling_view, cascade_matrices[CASCADES];
uniform float cascade_ends[CASCADES];
uniform DepthArrayImage sun_maps;
uniform vec4 lamps[LAMPS]; // w is 1 if the lamp is to be used, else 0
uniform DepthCubeImage lamp_maps[LAMPS];
varying vec3 point;
varying vec4 paint;

float sun_visibility(vec3 normal, float depth) {
  int cascade = 0;
  for (int i = 0; i < CASCADES - 1; i++) cascade += int(depth > cascade_ends[i]);
  mat4 matrix = cascade_matrices[cascade];
  float texel = 2.0 / (SUN_RESOLUTION * length(vec3(matrix[0].x, matrix[1].x, matrix[2].x)));
  vec3 at = 0.5 + 0.5 * (matrix * vec4(point + 1.7 * texel * normal, 1.0)).xyz;
  float lit = 0.0;
  for (int i = 0; i < 4; i++) {
    vec2 offset = (vec2(i & 1, i >> 1) - 0.5) / SUN_RESOLUTION;
    lit += 0.25 * texture(sun_maps, vec4(at.xy + offset, cascade, at.z));
  }
  float end = cascade_ends[CASCADES - 1];
  return mix(lit, 1.0, smoothstep(0.85 * end, end, depth));
}

// Exactly 0 beyond the lamp's range, so that skipping a lamp that is out of view changes nothing.
float lamp_light(vec4 lamp, DepthCubeImage map, vec3 normal) {
  vec3 ray = point - lamp.xyz, probe = ray + 0.012 * length(ray) * normal;
  float along_axis = max(abs(probe.x), max(abs(probe.y), abs(probe.z)));
  float depth = LAMP_RANGE * (1.0 - LAMP_NEAR / along_axis) / (LAMP_RANGE - LAMP_NEAR);
  float fade = max(1.0 - dot(ray, ray) / (LAMP_RANGE * LAMP_RANGE), 0.0);
  float facing = max(-dot(normal, normalize(ray)), 0.0);
  return lamp.w * texture(map, vec4(probe, depth)) * facing * fade / (4.0 + dot(ray, ray));
}

vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
  vec3 ray = point - eye, normal = normalize(cross(dFdx(ray), dFdy(ray)));
  normal = faceforward(normal, ray, normal);
  vec3 from_culling_eye = (culling_view * vec4(point, 1.0)).xyz;
  float facing_sun = max(-dot(normal, normalize(sunlight)), 0.0);
  vec3 light = mix(vec3(0.05, 0.05, 0.08), vec3(0.1, 0.16, 0.33), 0.5 + 0.5 * normal.y);
  light += vec3(2.5, 1.4, 0.6) * facing_sun * sun_visibility(normal, -from_culling_eye.z);
  light += vec3(60.0, 27.0, 7.0) * (SUM_OF_LAMPS);
  float haze = 1.0 - exp(-pow(length(from_culling_eye) / 300.0, 2.5));
  vec3 air = mix(vec3(0.1, 0.17, 0.3), sky(normalize(ray)), pow(haze, 3.0));
  ivec2 cell = ivec2(pixel) & 3;
  if (faded > (float((7 * cell.x + 4 * cell.y) & 15) + 0.5) / 16.0) discard;
  return develop(mix(paint.rgb * (light + paint.a), air, haze));
}
]]

---GLSL 3 cannot loop over samplers, so the sum over the lamps is written out.
---@param lamp_count integer
---@return string
local function constants(lamp_count)
  local terms = {}
  for i = 1, lamp_count do
    terms[i] = ("lamp_light(lamps[%d], lamp_maps[%d], normal)"):format(i - 1, i - 1)
  end
  return table.concat({
    ("#define CASCADES %d"):format(Stage.SUN.cascades),
    ("#define SUN_RESOLUTION %f"):format(Stage.SUN.resolution),
    ("#define LAMPS %d"):format(lamp_count),
    ("#define LAMP_NEAR %f"):format(Stage.LAMP.near),
    ("#define LAMP_RANGE %f"):format(Stage.LAMP.range),
    ("#define SUM_OF_LAMPS %s\n"):format(table.concat(terms, " + ")),
  }, "\n")
end

---@param pixel string
---@param vertex string
---@return love.Shader
local function compile(pixel, vertex)
  local language = "#pragma language glsl3\n"
  return love.graphics.newShader(language .. pixel, language .. vertex)
end

---@param lamp_count integer
---@return { depth: love.Shader, sky: love.Shader, surface: love.Shader }
return function(lamp_count)
  return {
    depth = compile(DEPTH_ONLY, TO_MAP .. VERTEX),
    sky = compile(ATMOSPHERE .. SKY, SKY_VERTEX),
    surface = compile(constants(lamp_count) .. ATMOSPHERE .. SURFACE, TO_SCREEN .. VERTEX),
  }
end
