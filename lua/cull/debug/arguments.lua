-- Finds what is wrong with the arguments of cull.debug's functions.

local core = require "cull.core"
local cull = require "cull"

local arguments = {}

local MOST_FRUSTUMS = 8
local OPTION_NAMES = "scene, camera, view, lights, shadows or up"

---The name of each type by its metatable, which only a value of that type can lead to.
---@return table<any, string>
local function learn_types()
  local scene = cull.Scene.new()
  local samples = {
    Aabb = cull.Aabb.empty(),
    Frustum = cull.Frustum.from_planes { { 1, 0, 0, 0 } },
    Light = cull.Light.directional { direction = { 0, -1, 0 } },
    Scene = scene,
    ShadowRenderer = cull.ShadowRenderer.new(scene),
    Sphere = cull.Sphere.new(0, 0, 0, 1),
    View = cull.View.new(scene),
  }
  local names = {}
  for name, sample in pairs(samples) do
    names[getmetatable(sample)] = name
  end
  return names
end

local type_names = learn_types()

---@param value any
---@return string name Of one of the library's types, or else of a Lua type.
function arguments.type_of(value)
  return type(value) == "userdata" and type_names[getmetatable(value)] or type(value)
end

---@param value any
---@return string
local function describe(value)
  local name = arguments.type_of(value)
  if name == "string" then
    return ("%q"):format(value:sub(1, 40))
  elseif name == "nil" or name == "number" or name == "boolean" then
    return tostring(value)
  end
  return (name == "Aabb" and "an " or "a ") .. name
end

---@param name string
---@param value any
---@param wanted string
---@return string
local function complaint(name, value, wanted)
  return ("%s is %s; pass %s"):format(name, describe(value), wanted)
end

---@param name string
---@param value any
---@param type_name string
---@return string?
local function object_problem(name, value, type_name)
  if arguments.type_of(value) ~= type_name then
    return complaint(name, value, "a " .. type_name)
  end
end

---@param name string
---@param list any
---@param type_name string
---@return string?
local function array_problem(name, list, type_name)
  if type(list) ~= "table" then
    return complaint(name, list, "an array of " .. type_name .. "s")
  end
  local index = 0
  for _ in pairs(list) do
    index = index + 1
    local problem = object_problem(("%s[%d]"):format(name, index), list[index], type_name)
    if problem then
      return problem
    end
  end
end

---@type table<any, fun(value: any): string?>
local option_problems = {}

function option_problems.scene(scene)
  return object_problem("scene", scene, "Scene")
end

function option_problems.shadows(shadows)
  return object_problem("shadows", shadows, "ShadowRenderer")
end

function option_problems.lights(lights)
  return array_problem("lights", lights, "Light")
end

function option_problems.camera(camera)
  if type(camera) ~= "table" then
    return object_problem("camera", camera, "Frustum")
  elseif #camera < 1 or #camera > MOST_FRUSTUMS then
    return ("camera has %d frustums; pass 1 to %d"):format(#camera, MOST_FRUSTUMS)
  end
  return array_problem("camera", camera, "Frustum")
end

function option_problems.view(view)
  local problem = object_problem("view", view, "View")
  if not problem and not core.latest_camera(view) then
    return "view has no camera yet; call view:cull first"
  end
  return problem
end

function option_problems.up(up)
  local is_vector, point = pcall(cull.Sphere.new, up, 0)
  local axes = 0
  for _, component in ipairs(is_vector and { point:center() } or {}) do
    axes = axes + (component == 0 and 0 or 1)
  end
  if axes ~= 1 then
    return complaint("up", up, "a vector along one axis, such as {0, 0, 1}")
  end
end

---@param options table With a camera or a view.
---@return boolean
local function has_eye(options)
  local camera = options.camera or core.latest_camera(options.view)
  return (type(camera) == "table" and camera[1] or camera):eye() ~= nil
end

---@param options table
---@return string?
local function combination_problem(options)
  if options.scene == nil then
    return option_problems.scene(nil)
  elseif options.camera and options.view then
    return "camera and view are both given; pass one of them"
  elseif not options.camera and not options.view then
    return "neither camera nor view is given; pass one of them"
  elseif options.shadows and not options.lights then
    return "shadows is given without lights; pass the lights whose casters to show"
  elseif options.lights and #options.lights > 0 and not has_eye(options) then
    return "the camera is made from planes, and lights need one with an eye; leave out lights"
  end
end

---@param options any
---@return string?
function arguments.svg_problem(options)
  if type(options) ~= "table" then
    return complaint("options", options, "a table such as {scene = scene, camera = frustum}")
  end
  for key, value in pairs(options) do
    if not option_problems[key] then
      return ("unknown option %s; use %s"):format(describe(key), OPTION_NAMES)
    end
    local problem = option_problems[key](value)
    if problem then
      return problem
    end
  end
  return combination_problem(options)
end

---@param shape any
---@param out any
---@return string?
function arguments.lines_problem(shape, out)
  local name = arguments.type_of(shape)
  if name ~= "Frustum" and name ~= "Aabb" and name ~= "Sphere" then
    return complaint("shape", shape, "a Frustum, an Aabb or a Sphere")
  elseif out ~= nil and type(out) ~= "table" then
    return complaint("out", out, "a table or nil")
  end
end

return arguments
