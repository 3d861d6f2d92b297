-- The recipes of docs/hosts.md, run against stand-ins for each host.
local Camera = require "spec.support.camera"
local cull = require "cull"
local expect = require "spec.support.expect"
local hosts_page = require "spec.support.hosts_page"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local packing = require "spec.support.packing"
local vector = require "spec.support.vector"

local CAMERA = Camera.new {
  position = { 0, 0, 0 },
  direction = { 0, 0, -1 },
  fov = 1,
  aspect = 1,
  near = 1,
  far = 50,
}
local CUBE = cull.Aabb.from_center({ 0, 0, 0 }, { 0.5, 0.5, 0.5 })

local function constant(value)
  return function()
    return value
  end
end

describe("the occluder made of a g3d model", function()
  it("reads vertices that go on with a texel and a normal, and hides from either side", function()
    local verts = lists.map({ { -9, -9 }, { 9, -9 }, { 0, 9 } }, function(corner)
      return { corner[1], corner[2], 0, 0.5, 0.5, 0, 0, 1 }
    end)
    local mesh = hosts_page.evaluate(
      hosts_page.TEXT:match "`(cull.Mesh.new%(model.-)`",
      { model = { verts = verts } }
    )
    for _, side in ipairs { -1, 1 } do
      local scene = cull.Scene.new()
      scene:add("wall", mesh, { occluder = true })
      scene:add("behind", CUBE, { transform = matrix.translation { 0, 0, -5 * side } })
      local camera = cull.Frustum.perspective {
        position = { 0, 0, 10 * side },
        direction = { 0, 0, -side },
        fov = 1,
        near = 1,
        far = 100,
      }
      expect.items({ "wall", "behind" }, scene:cull(camera))
      expect.items({ "wall" }, cull.View.new(scene, { occlusion = true }):cull(camera))
    end
  end)
end)

describe("the recipe for skinned models", function()
  local function node(world, fields)
    return lists.with(fields, {
      recursive_update_transform = function(self)
        self.world_matrix = setmetatable({}, { __index = world })
      end,
    })
  end

  local function corners_of_pose(joint_fields, model_fields)
    local model = node(matrix.translation { 0, 0, 1 }, model_fields)
    model.mesh = { bound = { min = { x = -1, y = 0, z = -1 }, max = { x = 1, y = 2, z = 1 } } }
    local joint =
      lists.with(joint_fields, { inverse_bind_matrix = matrix.translation { 0, -1, 0 } })
    model.joints = {
      node(matrix.scaling(1, 2, 2), joint),
      node(matrix.translation { 5, 3, -2 }, joint),
    }
    local bounds = hosts_page.find_function("pose_bounds", {})(model)
    return { { bounds:min() }, { bounds:max() } }
  end

  it("bounds the mesh where its node, and then each joint, takes it", function()
    expect.close({ { -1, -2, -2 }, { 6, 4, 4 } }, corners_of_pose({ joint_matrix = {} }, {}))
  end)

  it("undoes the root in between, where Menori does", function()
    expect.close({ { -1, -2, -3 }, { 6, 4, 2 } }, corners_of_pose({}, {}))
    local skeleton = { skeleton_node = node(matrix.translation { 10, 0, 0 }, {}) }
    expect.close({ { -11, -2, -2 }, { -4, 4, 4 } }, corners_of_pose({}, skeleton))
  end)
end)

describe("the recipe for Defold's scripts", function()
  it("gives the view from where the camera has just been moved", function()
    local function vector3(x, y, z)
      return setmetatable({ x, y, z }, { __add = vector.add })
    end
    local eye, turn, stored =
      vector3(1, 2, 3), matrix.rotation({ 0.6, 0.8, 0 }, 1), vector3(0, 0, 0)
    local go = { get_world_rotation = constant(turn) }
    function go.update_world_transform()
      stored = eye
    end
    function go.get_world_position()
      return stored
    end
    local vmath = { vector3 = vector3, matrix4_look_at = cull.mat4.look_at }
    function vmath.rotate(rotation, v)
      return (matrix.apply(rotation, v))
    end
    local view = hosts_page.find_function("current_view", { go = go, vmath = vmath }) "camera"
    expect.close(matrix.scaling(1, 1, 1), matrix.multiply(view, matrix.translation(eye), turn))
  end)
end)

describe("the uploader for LÖVE", function()
  it("draws each range from the front of the mesh, with its extra values", function()
    local uploaded, drawn = nil, {}
    local love = {
      data = {
        newByteData = function(size)
          local memory = cull.Buffer.new(size)
          local pointer = constant(memory:pointer())
          return { memory = memory, getPointer = pointer, getSize = constant(size) }
        end,
        newDataView = function(data, offset, size)
          return {
            bytes = data.memory:string():sub(offset + 1, offset + size),
            release = constant(),
          }
        end,
      },
      graphics = {
        drawInstanced = function(model, count)
          assert.are.equal(count * 68, #uploaded)
          drawn[model] = packing.unpack_floats(uploaded:sub(65, 68))
        end,
      },
    }
    local records = {
      getVertexCount = constant(3),
      setVertices = function(_, range)
        uploaded = range.bytes
      end,
    }
    local forest = cull.Instances.new({ CUBE, CUBE }, { extra = 1 })
    forest:add(matrix.translation(CAMERA:point(0, 0, 20)), { data = { 7 } })
    forest:add(matrix.translation(CAMERA:point(0, 0, 30)), { data = { 9 }, geometry = 2 })
    forest:add(matrix.translation(CAMERA:point(0, 0, 40)), { data = { 9 }, geometry = 2 })
    local new_drawer = hosts_page.find_function("new_drawer", { love = love })
    new_drawer(forest, 1, records, { { "pine" }, { "bush" } })(
      cull.Frustum.perspective(CAMERA.options)
    )
    assert.are.same({ pine = { 7 }, bush = { 9 } }, drawn)
  end)
end)
