-- Short ways to make the library's objects, and to read them back.
local conventions = require "spec.support.conventions"
local cull = require "cull"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local packing = require "spec.support.packing"

local fixtures = {}

fixtures.NAN = 0 / 0
fixtures.INDEXES = { "flat", "octree" }
fixtures.LENS = { fov = math.pi / 2, aspect = 1, near = 1, far = 100 }

-- At the origin, looking down -Z, unless `changes` says otherwise.
function fixtures.camera(changes)
  return cull.Frustum.perspective(lists.with(fixtures.LENS, changes))
end

function fixtures.cube(x, y, z, half)
  half = half or 0.5
  return cull.Aabb.from_center({ x or 0, y or 0, z or 0 }, { half, half, half })
end

function fixtures.infinite_box()
  local huge = math.huge
  return cull.Aabb.from_min_max({ -huge, -huge, -huge }, { huge, huge, huge })
end

function fixtures.at(x, y, z)
  return matrix.translation { x, y, z }
end

-- The Aabb of a reference box.
function fixtures.aabb(box)
  return cull.Aabb.from_min_max(box.min, box.max)
end

-- The reference box of an Aabb.
function fixtures.box(aabb)
  return { min = { aabb:min() }, max = { aabb:max() } }
end

-- The Frustum of a reference camera.
function fixtures.frustum(camera)
  return cull.Frustum[camera.fov and "perspective" or "orthographic"](camera.options)
end

-- The projection and view of a reference camera, as a host with that convention holds them.
function fixtures.matrices(camera, convention)
  return conventions.lay_out(camera:projection(convention), convention),
    conventions.lay_out(camera:view(), convention)
end

-- A scene of cubes, from {item = {x, y, z, option = value, ...}, ...}.
function fixtures.scene(cubes, scene_options)
  local scene = cull.Scene.new(scene_options)
  for _, item in ipairs(lists.keys(cubes)) do
    local options = lists.with(cubes[item])
    options.transform = fixtures.at(options[1], options[2], options[3])
    options[1], options[2], options[3] = nil, nil, nil
    scene:add(item, fixtures.cube(), options)
  end
  return scene
end

-- A scene in which item i has the reference box boxes[i].
function fixtures.scene_of_boxes(boxes, scene_options)
  local scene = cull.Scene.new(scene_options)
  for item, box in ipairs(boxes) do
    scene:add(item, fixtures.aabb(box))
  end
  return scene
end

-- A batch with a cube at each position.
function fixtures.instances(positions, options)
  local instances = cull.Instances.new(fixtures.cube(), options)
  for _, position in ipairs(positions) do
    instances:add(matrix.translation(position))
  end
  return instances
end

function fixtures.float_buffer(numbers)
  return cull.Buffer.from_string(packing.pack_floats(numbers))
end

function fixtures.uint_buffer(numbers)
  return cull.Buffer.from_string(packing.pack_uints(numbers))
end

function fixtures.floats(buffer)
  return packing.unpack_floats(buffer:string())
end

function fixtures.uints(buffer)
  return packing.unpack_uints(buffer:string())
end

-- The Lua indices of the instances that survive, in the order written, then count and draws.
function fixtures.survivors(instances, camera, options)
  local buffer = cull.Buffer.new()
  local count, draws = instances:cull(camera, buffer, lists.with({ format = "index" }, options))
  local indices = lists.map(fixtures.uints(buffer), function(index)
    return index + 1
  end)
  return indices, count, draws
end

-- The casters of one pass of a new renderer, and their count.
function fixtures.casters(scene, light, camera, pass_number)
  local pass = cull.ShadowRenderer.new(scene):cull(light, camera)[pass_number or 1]
  return pass.casters, pass.count
end

-- Whether a pass, in the default convention, draws a point into its map.
function fixtures.pass_draws(pass, point)
  local clip, w = matrix.apply(pass.projection, (matrix.apply(pass.view, point)))
  return w > 0 and math.max(math.abs(clip[1]), math.abs(clip[2]), math.abs(clip[3])) <= 1 + 1e-9
end

return fixtures
