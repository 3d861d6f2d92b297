-- Stand-ins that behave as each host's values do, driven by what docs/hosts.md tells its users.
local Camera = require "spec.support.camera"
local compat = require "spec.support.compat"
local conventions = require "spec.support.conventions"
local cull = require "cull"
local expect = require "spec.support.expect"
local hosts_page = require "spec.support.hosts_page"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"

local ffi = compat.jit and require "ffi"

local PAGE, evaluate = hosts_page.TEXT, hosts_page.evaluate

local function documented_presets()
  local presets = {}
  for name, cells in PAGE:gmatch '\n| `"([%w]+)"` | ([^\n]+) |' do
    local values = evaluate("{" .. cells:gsub("`", ""):gsub(" |", ",") .. "}", {})
    presets[name] =
      { layout = values[1], depth = values[2], reversed = values[3], flip_y = values[4] }
  end
  return presets
end

local function documented_camera(host)
  return assert(PAGE:match("\n| " .. host:gsub("%-", "%%-") .. " | `(cull%.Frustum[^`]+)` |"))
end

-- A value with no contents of its own, which raises on every key but those of `fields`.
local function strict(fields)
  local value = compat.version == 5.1 and rawget(_G, "newproxy")(true) or setmetatable({}, {})
  getmetatable(value).__index = function(_, key)
    return fields[key] or error("no field " .. tostring(key))
  end
  return value
end

-- Cdata on LuaJIT. Lua 5.4 has none, and gets a value that raises as cdata does.
local function struct(members, fields)
  return ffi and ffi.new("struct {" .. members .. "}", fields) or strict(fields)
end

-- All light userdata shares one metatable, so its values are told apart by their address.
local readers = {}
local LIGHT_METATABLE = {
  __index = function(address, key)
    return readers[address](key)
  end,
}

local function light_userdata(fields)
  local value = strict(fields)
  local function read(key)
    return value[key]
  end
  local memory = cull.Buffer.new(1)
  local address = memory:pointer()
  readers[memory] = true -- kept, so that the address stays unique
  readers[address] = read
  return address
end

local function xyz(v)
  return { x = v[1], y = v[2], z = v[3] }
end

local function same(value)
  return value
end

local function constant(value)
  return function()
    return value
  end
end

local function with_length(length, values)
  return setmetatable(values, { __len = constant(length) })
end

local function keyed(m, key_of)
  local fields = {}
  for column = 0, 3 do
    for row = 0, 3 do
      fields[key_of(row, column)] = m[4 * column + row + 1]
    end
  end
  return fields
end

-- `matrix` takes 16 numbers in column-major order, and `adjust` makes a projection and a view of
-- OpenGL's into the host's. `globals` has what the documented call refers to.
local HOSTS = {
  {
    name = "CPML",
    preset = "cpml",
    vector = function(v)
      return struct("double x, y, z;", xyz(v))
    end,
    matrix = same,
    globals = function(projection, view)
      return { projection = projection, view = view }
    end,
  },
  {
    name = "g3d",
    preset = "g3d",
    vector = same,
    matrix = matrix.transpose,
    globals = function(projection, view)
      return { g3d = { camera = { projectionMatrix = projection, viewMatrix = view } } }
    end,
  },
  {
    name = "3DreamEngine",
    preset = "3dreamengine",
    vector = function(v)
      return setmetatable(lists.with(v, {}), { __index = xyz(v) })
    end,
    matrix = function(m)
      return with_length(4, matrix.transpose(m))
    end,
    adjust = function(projection, view)
      return matrix.multiply(matrix.scaling(1, -1, 1), projection, view), view
    end,
    globals = function(view_projection)
      return { camera = { transformProj = view_projection } }
    end,
  },
  {
    name = "Menori",
    preset = "menori",
    vector = xyz,
    matrix = function(m)
      return setmetatable({ e = m }, { __index = m })
    end,
    adjust = function(projection, view)
      local half_turn = matrix.scaling(-1, 1, -1)
      return matrix.multiply(projection, matrix.scaling(1, 1, -1)), matrix.multiply(half_turn, view)
    end,
    globals = function(projection, view)
      return { camera = { m_projection = projection, m_view = view } }
    end,
  },
  {
    name = "LÖVR",
    preset = "lovr",
    infinite = true,
    vector = function(v)
      return light_userdata(xyz(v))
    end,
    matrix = light_userdata,
    adjust = function(projection, view)
      local near = projection[15] / (projection[11] - 1)
      return lists.with(projection, { [6] = -projection[6], [11] = 0, [15] = near }), view
    end,
    globals = function(projection, view)
      return { pass = { getProjection = constant(projection), getViewPose = constant(view) } }
    end,
  },
  {
    name = "Defold",
    preset = "defold",
    vector = function(v)
      return strict(xyz(v))
    end,
    matrix = function(m)
      return strict(keyed(m, function(row, column)
        return "m" .. row .. column
      end))
    end,
    globals = function(projection, view)
      return { camera = { get_projection = constant(projection), get_view = constant(view) } }
    end,
  },
  {
    name = "raylib-lua",
    preset = "raylib",
    vector = function(v)
      return struct("float x, y, z;", xyz(v))
    end,
    matrix = function(m)
      local members = "float m0, m4, m8, m12, m1, m5, m9, m13, m2, m6, m10, m14, m3, m7, m11, m15;"
      return struct(
        members,
        keyed(m, function(row, column)
          return "m" .. 4 * column + row
        end)
      )
    end,
    globals = function(projection, view)
      return {
        rl = {
          rlGetMatrixProjection = constant(projection),
          rlGetMatrixModelview = constant(view),
        },
      }
    end,
  },
}

local CAMERA = Camera.new {
  position = { 5, 2, -3 },
  direction = { 1, -0.25, 2 },
  fov = 1,
  aspect = 1.5,
  near = 1,
  far = 100,
}
local CUBE = cull.Aabb.from_center({ 0, 0, 0 }, { 0.5, 0.5, 0.5 })

local function documented_frustum(host)
  local projection, view = CAMERA:projection(), CAMERA:view()
  if host.adjust then
    projection, view = host.adjust(projection, view)
  end
  return evaluate(
    documented_camera(host.name),
    host.globals(host.matrix(projection), host.matrix(view))
  )
end

local function shadow_matrices(convention)
  local scene = cull.Scene.new()
  scene:add("crate", CUBE)
  local shadows = cull.ShadowRenderer.new(scene, { convention = convention })
  local spot = shadows:cull(cull.Light.spot {
    position = { 1, 9, 2 },
    direction = { 1, -3, 0 },
    half_angle = 0.5,
    range = 20,
  })
  local sun = shadows:cull(
    cull.Light.directional { direction = { 1, -2, 1 } },
    cull.Frustum.perspective(CAMERA.options)
  )
  return { spot[1].view, spot[1].projection, sun[1].view, sun[1].projection }
end

describe("the presets", function()
  local presets = documented_presets()

  it("are all documented", function()
    assert.are.same(lists.keys(conventions.PRESETS), lists.keys(presets))
  end)

  for name, fields in pairs(presets) do
    it(name .. " equals its documented table", function()
      assert.are.same(shadow_matrices(fields), shadow_matrices(name))
      local m =
        conventions.lay_out(matrix.multiply(CAMERA:projection(fields), CAMERA:view()), fields)
      assert.are.same(
        cull.Frustum.from_matrix(m, fields):planes(),
        cull.Frustum.from_matrix(m, name):planes()
      )
    end)
  end
end)

for _, host in ipairs(HOSTS) do
  describe(host.name, function()
    local function placed(x, y, depth)
      return host.matrix(matrix.translation(CAMERA:point(x, y, depth)))
    end

    before_each(function()
      debug.setmetatable(light_userdata {}, LIGHT_METATABLE)
    end)

    after_each(function()
      debug.setmetatable(light_userdata {}, nil)
    end)

    it("has its vectors read as arguments, options and array entries", function()
      local low, high = host.vector { 1, 2, 3 }, host.vector { 4, 6, 8 }
      expect.close({ 2.5, 4, 5.5 }, { cull.Aabb.from_min_max(low, high):center() })
      expect.close({ 4, 6, 8 }, { cull.Aabb.from_points({ low, high }):max() })
      expect.close(
        { 1, 2, 3 },
        { cull.Light.omni({ position = low, range = 5 }):bounding_sphere():center() }
      )
    end)

    it("gets the volume that its camera sees from the documented call", function()
      local frustum = documented_frustum(host)
      local function sees(x, y, depth)
        return frustum:contains_point(host.vector(CAMERA:point(x, y, depth)))
      end
      for _, side in ipairs { -1, 1 } do
        assert.is_true(sees(0.99 * side, 0.99 * side, 1.01) and sees(0.99 * side, -0.99 * side, 99))
        assert.is_false(
          sees(1.01 * side, 0, 50) or sees(0, 1.01 * side, 50) or sees(0, 0, 0.99 * side)
        )
      end
      assert.are.equal(host.infinite or false, sees(0, 0, 101))
      expect.close(CAMERA.position, { frustum:eye() }, 1e-4)
    end)

    it("places a scene's items with its matrices", function()
      local scene = cull.Scene.new { convention = host.preset }
      scene:add("ahead", CUBE, { transform = placed(0, 0, 20) })
      scene:add("beside", CUBE, { transform = placed(2, 0, 20) })
      scene:add("moved", CUBE)
      scene:set_transform("moved", placed(0.5, -0.5, 60))
      expect.items({ "ahead", "moved" }, scene:cull(documented_frustum(host)))
    end)

    it("places instances with its matrices", function()
      local instances = cull.Instances.new(CUBE, { convention = host.preset })
      instances:add(placed(0, 0, 20))
      expect.close(CAMERA:point(0, 0, 20), { instances:bounds():center() }, 1e-4)
      instances:add(placed(0, 0, -20))
      assert.are.equal(1, (instances:cull(documented_frustum(host), cull.Buffer.new())))
    end)

    it("has its matrices converted by mat4.from", function()
      local numbers = lists.range(1, 16)
      assert.are.same(numbers, cull.mat4.from(host.matrix(numbers), host.preset))
    end)

    it("gets cascades that split its camera's depth", function()
      local sun = cull.Light.directional {
        direction = host.vector { 1, -2, 1 },
        cascades = 2,
        distance = 51,
        lambda = 0,
      }
      local shadows = cull.ShadowRenderer.new(cull.Scene.new(), { convention = host.preset })
      local near, far = compat.unpack(shadows:cull(sun, documented_frustum(host)))
      expect.close({ 1, 26, 51 }, { near.split_near, far.split_near, far.split_far }, 1e-3)
    end)
  end)
end

describe("a wall hides what is behind it, and not what is before it, under LÖVR's", function()
  local plain = { 0.1, 0, 0, 0, 0, 0.1, 0, 0, 0, 0, -1 / 99, 0, 0, 0, -1 / 99, 1 }
  local with_far = { 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -100 / 99, -1, 0, 0, -100 / 99, 0 }
  local endless = lists.with(with_far, { [11] = 0, [15] = 1 })
  local swapped = lists.with(plain, { [6] = -0.1, [11] = 1 / 99, [15] = 100 / 99 })
  local view_matrix = cull.mat4.trs(0, 0, 0)

  for name, camera in pairs {
    ["orthographic matrix"] = cull.Frustum.from_camera(plain, view_matrix, "lovr"),
    ["orthographic product"] = cull.Frustum.from_matrix(plain, "lovr"),
    ["orthographic matrix with sides swapped"] = cull.Frustum.from_camera(
      swapped,
      view_matrix,
      "lovr"
    ),
    ["perspective with a far plane"] = cull.Frustum.from_camera(with_far, view_matrix, "lovr"),
    ["product with a far plane"] = cull.Frustum.from_matrix(with_far, "lovr"),
    ["perspective with none"] = cull.Frustum.from_matrix(endless, "lovr"),
  } do
    it(name, function()
      local scene = cull.Scene.new()
      scene:add_occluder("wall", cull.Aabb.from_center(0, 0, -20, 9, 9, 0.1))
      scene:add("before", cull.Aabb.from_center(0, 0, -10, 0.5, 0.5, 0.5))
      scene:add("behind", cull.Aabb.from_center(0, 0, -30, 0.5, 0.5, 0.5))
      expect.items({ "before" }, (cull.View.new(scene, { occlusion = true }):cull(camera)))
      local bottom = camera:planes()[3]
      assert.is_true(bottom[2] > 0)
    end)
  end
end)

describe("a projection that strays from its host's preset", function()
  it("keeps its volume when LÖVR's has a far plane, and so is not reversed", function()
    local frustum = cull.Frustum.from_camera(CAMERA:projection "vulkan", CAMERA:view(), "lovr")
    for depth, seen in pairs { [0.99] = false, [1.01] = true, [99.9] = true, [101] = false } do
      assert.are.equal(seen, frustum:contains_point(CAMERA:point(0.9, -0.9, depth)))
    end
  end)

  it("keeps the wider volume of older CPML's, whose last entry is 1", function()
    local projection = lists.with(CAMERA:projection(), { [16] = 1 })
    local frustum = cull.Frustum.from_camera(projection, CAMERA:view(), "cpml")
    assert.is_true(frustum:contains_point(CAMERA:point(1.09, 0, 10)))
    assert.is_false(frustum:contains_point(CAMERA:point(1.11, 0, 10)))
  end)
end)
