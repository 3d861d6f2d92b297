-- A correct call of every public function, with as many of its options as can go together.
local cull = require "cull"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"

local function v(x, y, z)
  return { x or 0, y or 0, z or -1 }
end

local function m()
  return fixtures.at(1, 2, -9)
end

local function projection()
  return cull.mat4.perspective(1, 1, 1, 100)
end

local function convention()
  return { layout = lists.range(1, 16), depth = "-1..1", reversed = false, flip_y = false }
end

local function query(w, more)
  return lists.with({ layers = 1, filter = w.callback }, more)
end

local function sorted(w)
  return query(w, { sort = "near", eye = v(), measure = "bounds", max_count = 4 })
end

local function item_options(w)
  return {
    transform = m(),
    margin = 1,
    layers = 3,
    visible = true,
    group = "group",
    cull = true,
    is_visible = w.callback,
    cast_shadows = true,
    occludable = true,
    cascade_mask = 3,
    sort_key = 2,
    lods = { 5, 9 },
    min_distance = 1,
    max_distance = 50,
    occluder = cull.Mesh.new { 0, 0, -3, 0.1, 0, -3, 0, 0.1, -3 },
  }
end

local function policies(w)
  return {
    sort = "size",
    max_count = 3,
    measure = "depth",
    group = "group",
    mark_visible = false,
    distance_scale = 2,
    limit_hysteresis = 0.1,
    fade = 0.1,
    policy = w.callback,
    on_lod = w.callback,
    occlusion = { resolution = 16, max_triangles = 20 },
  }
end

local function renderer_options(w)
  return {
    convention = "vulkan",
    sort = "key",
    exact = true,
    filter = w.callback,
    receivers = true,
    min_screen_size = 0.01,
    buffers = true,
  }
end

local function view_options(w)
  return query(w, {
    sort = "far",
    eye = v(),
    exact = true,
    max_distance = 50,
    min_screen_size = 0.01,
    lod_scale = 2,
    hysteresis = 0.1,
    on_enter = w.callback,
    on_leave = w.callback,
  })
end

-- Each key lists the calls that take these arguments. "Type.name" is a function, "field:name" is a
-- method of that object of the world, and a word after a slash tells two calls of one name apart.
local ARGUMENTS = {
  ["Frustum.from_matrix frustum:set_matrix"] = function()
    return projection(), convention()
  end,
  ["Frustum.from_camera frustum:set_camera"] = function()
    return projection(), m(), "opengl"
  end,
  ["Frustum.perspective frustum:set_perspective"] = function()
    return {
      position = v(1),
      direction = v(),
      up = v(0, 1),
      fov = 1,
      aspect = 2,
      near = 1,
      far = 50,
    }
  end,
  ["Frustum.orthographic frustum:set_orthographic"] = function()
    return { position = v(1), target = v(1, 0, -5), width = 9, height = 9, near = 0, far = 50 }
  end,
  ["Frustum.from_planes frustum:set_planes"] = function()
    return { { 1, 0, 0, 5 }, { 0, 0, -1, 0 } }
  end,
  ["Frustum.enclosing frustum:set_enclosing"] = function(w)
    return { w.frustum, fixtures.camera { position = v(1) } }
  end,
  ["frustum:through"] = function(w)
    return { v(-1, -1, -5), v(1, -1, -5), v(0, 1, -5) }, w.frustum
  end,
  ["mat4.perspective"] = function()
    return 1, 1, 1, 100, {}
  end,
  ["mat4.orthographic"] = function()
    return -1, 1, -1, 1, 0, 9, {}
  end,
  ["mat4.look_at"] = function()
    return v(1), v(), v(0, 1), {}
  end,
  ["mat4.trs"] = function()
    return v(), { 0, 0, 0, 1 }, v(1, 1), {}
  end,
  ["mat4.multiply"] = function()
    return m(), m(), {}
  end,
  ["mat4.invert"] = function()
    return m(), {}
  end,
  ["mat4.from"] = function()
    return { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 }, { 0, 0, 0, 1 } }, {
      layout = "nested_row",
    }, {}
  end,
  ["Aabb.from_min_max box:set_from_min_max"] = function()
    return v(), 1, 1, 1
  end,
  ["Aabb.from_center box:set_from_center"] = function()
    return v(), { x = 1, y = 1, z = 1 }
  end,
  ["Aabb.from_points Sphere.from_points"] = function()
    return { v(), v(1) }
  end,
  ["Aabb.from_points/buffer Sphere.from_points/buffer"] = function(w)
    return w.wrapped, 16, 4
  end,
  ["Mesh.new"] = function()
    return { v(), v(1), v(0, 1) }, { 1, 2, 3 }, { side = "both" }
  end,
  ["Mesh.new/flat"] = function()
    return { 0, 0, 0, 1, 0, 0, 0, 1, 0 }
  end,
  ["Mesh.new/buffers"] = function(w)
    local indices = cull.Buffer.wrap(w.buffer:pointer(), 12, w.buffer)
    return w.wrapped, indices, { stride = 16, offset = 4, index_size = 2 }
  end,
  ["Mesh.from_heights"] = function()
    return { 0, 1, 2, 0, 1, 0 }, { columns = 3, spacing = 2, step = 2 }
  end,
  ["Mesh.from_heights/buffer"] = function(w)
    return cull.Buffer.wrap(w.buffer:pointer(), 16, w.buffer), { columns = 2 }
  end,
  ["Mesh.from_voxels"] = function()
    return { 1, 0, 1, 1 }, { size = { 2, 1, 2 } }
  end,
  ["Mesh.from_voxels/buffer"] = function(w)
    return cull.Buffer.wrap(w.buffer:pointer(), 4, w.buffer), { size = { 2, 1, 2 } }
  end,
  ["mesh:indices"] = function()
    return {}
  end,
  ["mesh:indices/buffer"] = function(w)
    return w.wrapped, 2
  end,
  ["mesh:bounds"] = function(w)
    return w.box
  end,
  ["mesh:raycast"] = function()
    return v(0, 0, 0), v()
  end,
  ["Sphere.new sphere:set"] = function()
    return v(), 2
  end,
  ["box:transformed"] = function(w)
    return m(), w.box, convention()
  end,
  ["sphere:transformed"] = function(w)
    return m(), w.sphere, "opengl"
  end,
  ["box:merged"] = function(w)
    return w.box, w.box
  end,
  ["sphere:merged"] = function(w)
    return w.sphere, w.sphere
  end,
  ["box:expanded sphere:expanded"] = function()
    return 1
  end,
  ["box:raycast"] = function()
    return v(20), v(-1)
  end,
  ["box:contains_point sphere:contains_point frustum:contains_point omni:set_position"] = function()
    return v()
  end,
  ["box:intersects_aabb sphere:intersects_aabb sphere:bounding_box instances:bounds"] = function(w)
    return w.box
  end,
  ["frustum:contains_aabb frustum:classify_aabb frustum:bounds"] = function(w)
    return w.box
  end,
  ["box:intersects_sphere sphere:intersects_sphere box:bounding_sphere"] = function(w)
    return w.sphere
  end,
  ["frustum:contains_sphere frustum:classify_sphere spot:bounding_sphere"] = function(w)
    return w.sphere
  end,
  ["frustum:contains_aabb_exact"] = function(w)
    return w.box, m()
  end,
  ["frustum:cull"] = function(w)
    return { w.box, w.sphere }, {}
  end,
  ["frustum:planes frustum:corners scene:items"] = function()
    return { {}, {} }
  end,

  ["Scene.new"] = function()
    return { index = "flat", convention = convention(), capacity = 9 }
  end,
  ["scene:translate"] = function()
    return v()
  end,
  ["scene:add"] = function(w)
    return 8, w.box, item_options(w)
  end,
  ["scene:add/instances"] = function(w)
    return "forest", w.instances, { transform = w.scene:get(7).transform }
  end,
  ["scene:add_group"] = function()
    return "inner", { visible = false, group = "group", proxy = 4, proxy_distance = 9 }
  end,
  ["scene:add/mesh"] = function(w)
    return 8, w.mesh, { occluder = true, lod_sizes = { 0.2, 0.1 } }
  end,
  ["scene:add_occluder"] = function(w)
    return "door", w.mesh, { transform = m(), visible = true, layers = 3, group = "group" }
  end,
  ["scene:set/group"] = function()
    return "group", { proxy = 4, proxy_distance = 9 }
  end,
  ["scene:remove_group scene:get/group"] = function()
    return "group"
  end,
  ["scene:members"] = function()
    return "group", {}
  end,
  ["scene:set"] = function(w)
    return 1, item_options(w)
  end,
  ["scene:set_bounds"] = function(w)
    return 7, w.sphere
  end,
  ["scene:set_transform instances:set_transform"] = function()
    return 1, m()
  end,
  ["scene:set_position"] = function()
    return 1, v()
  end,
  ["scene:set_positions"] = function()
    return { 1, 6 }, { 1, 2, 3, 4, 5, 6 }
  end,
  ["scene:set_positions/buffer"] = function(w)
    return w.wrapped, lists.range(1, 192)
  end,
  ["scene:set_transforms instances:set_transforms"] = function()
    return { 1 }, m()
  end,
  ["scene:set_transforms/buffer instances:set_transforms/buffer"] = function()
    return fixtures.uint_buffer { 1 }, fixtures.float_buffer(m())
  end,
  ["scene:get scene:has scene:remove scene:touch"] = function()
    return 7
  end,
  ["scene:visible_this_frame view:explain instances:remove instances:get"] = function()
    return 3
  end,
  ["scene:world_bounds"] = function(w)
    return 7, w.box
  end,
  ["scene:world_transform"] = function()
    return 7, {}
  end,
  ["scene:set_transform/group"] = function()
    return "group", m()
  end,
  ["scene:cull"] = function(w)
    return { w.frustum, w.frustum }, {}, lists.with(sorted(w), { exact = true })
  end,
  ["scene:cull/buffer"] = function(w)
    return w.frustum, w.wrapped, query(w)
  end,
  ["scene:cull_mesh"] = function(w)
    return "wall", { w.frustum, w.frustum }, { max_draws = 2, indices = w.wrapped }
  end,
  ["scene:cull_mesh/view"] = function(w)
    return "wall", w.view, { indices = w.buffer }
  end,
  ["scene:query_aabb"] = function(w)
    return w.box, w.buffer, sorted(w)
  end,
  ["scene:query_sphere"] = function(w)
    return w.sphere, {}, lists.with(sorted(w), { shapes = true, group = "group" })
  end,
  ["scene:nearest"] = function(w)
    return v(), 3, {}, query(w, { shapes = true, max_distance = 50 }), {}
  end,
  ["scene:line_of_sight"] = function(w)
    return v(), v(0, 0, -30), query(w)
  end,
  ["scene:raycast instances:raycast"] = function(w)
    return v(), v(), { filter = w.callback, max_distance = 50, shapes = true }
  end,
  ["scene:raycast_all instances:raycast_all"] = function(w)
    return v(), v(), {}, { filter = w.callback }, {}
  end,

  ["View.new"] = function(w)
    return w.scene, view_options(w)
  end,
  ["View.new/policies"] = function(w)
    return w.scene, policies(w)
  end,
  ["view:set"] = view_options,
  ["view:set/policies"] = policies,
  ["view:distances view:screen_sizes view:levels view:fades"] = function()
    return { 1, 2 }
  end,
  ["view:depth view:distances/buffer view:levels/buffer view:fades/buffer"] = function(w)
    return w.buffer
  end,
  ["view:sees"] = function(w)
    return w.sphere
  end,
  ["view:cull"] = function(w)
    return { w.frustum }, {}
  end,

  ["debug.audit"] = function(w)
    return w.view, 8, { camera = w.frustum, layers = 1, group = "group" }
  end,

  ["Light.omni omni:set"] = function()
    return { position = v(), range = 9, near = 1, fov = 1.6, layers = 1 }
  end,
  ["Light.spot spot:set"] = function()
    return { position = v(), direction = v(), half_angle = 1, range = 9, near = 1 }
  end,
  ["Light.directional/splits sun:set/splits"] = function()
    return { direction = v(), splits = { 5, 20 }, overlap = 0.1, reach = 30 }
  end,
  ["Light.directional sun:set"] = function()
    return { direction = v(), cascades = 3, distance = 50, lambda = 0.5, resolution = 512 }
  end,
  ["ShadowRenderer.new"] = function(w)
    return w.scene, renderer_options(w)
  end,
  ["shadows:set"] = renderer_options,
  ["shadows:explain"] = function(w)
    return 3, w.sun, 1
  end,
  ["shadows:cull/omni_for_view"] = function(w)
    return w.omni, w.view
  end,
  ["shadows:cull/sun_for_view"] = function(w)
    return w.sun, w.view
  end,
  ["shadows:visible_lights/view"] = function(w)
    return { w.omni, w.spot, w.sun }, w.view, {}
  end,
  ["shadows:cull/omni"] = function(w)
    return w.omni, w.frustum
  end,
  ["shadows:cull/spot"] = function(w)
    return w.spot, w.frustum
  end,
  ["shadows:cull/sun"] = function(w)
    return w.sun, w.frustum
  end,
  ["shadows:visible_lights"] = function(w)
    return { w.omni, w.spot, w.sun }, w.frustum, {}
  end,

  ["Instances.new"] = function(w)
    return { w.box, w.sphere }, {
      convention = "opengl",
      margin = 1,
      transform = m(),
      extra = 2,
      capacity = 9,
      lods = { 5 },
      max_distance = 50,
    }
  end,
  ["Instances.new/mesh"] = function(w)
    return w.mesh, { lod_sizes = { 0.2, 0.1 }, min_distance = 1 }
  end,
  ["instances:add"] = function()
    return m(), { geometry = 1, data = { 1 }, visible = true }
  end,
  ["instances:set"] = function()
    return 1, { geometry = 1, data = { 1 }, visible = false }
  end,
  ["instances:set_batch_transform"] = m,
  ["instances:cull"] = function(w)
    return { w.frustum }, w.wrapped, { sort = "near", exact = true, filter = w.callback, eye = v() }
  end,
  ["instances:cull/view"] = function(w)
    return w.view, w.buffer, { sort = "size", max_count = 2, filter = w.callback }
  end,
  ["instances:explain"] = function(w)
    return 2, w.view
  end,
  ["instances:cull/eye"] = function(w)
    return w.frustum, w.buffer, { eye = w.view, measure = "depth", filter = w.callback }
  end,
  ["instances:cull/index"] = function(w)
    return w.frustum, w.buffer, { format = "index" }
  end,
  ["instances:partition/size"] = function()
    return { cell_size = 5 }
  end,
  ["instances:partition/budget"] = function(w)
    return { max_draws = 2, camera = w.frustum }
  end,
  ["cells:write"] = function(w)
    return w.wrapped
  end,
  ["cells:cull"] = function(w)
    return { w.frustum }, { eye = v() }
  end,
  ["cells:cull/view"] = function(w)
    return w.view, { eye = w.view, measure = "bounds" }
  end,

  ["Buffer.new"] = function()
    return 16
  end,
  ["Buffer.from_string"] = function()
    return "text"
  end,
  ["Buffer.wrap"] = function(w)
    return w.buffer:pointer(), 16, w.buffer
  end,

  [ [[simd Aabb.empty box:min box:max box:center box:half_extents box:is_empty sphere:center
    sphere:radius frustum:eye scene:clear scene:stats scene:begin_frame scene:close view:close
    sun:get shadows:close instances:close cells:cell_size cells:close buffer:close wrapped:close
    wrapped:size wrapped:pointer wrapped:string mesh:close view:get view:stats
    shadows:get scene:shrink instances:shrink]] ] = function() end,
}

local function bind(name, arguments_of)
  local owner, mark, member = name:match "^(%w*)([.:])([%w_]+)"
  return function(world)
    if mark == ":" then
      return world[owner][member], { world[owner], arguments_of(world) }
    end
    return owner and cull[owner][member] or cull[name], { arguments_of(world) }
  end
end

-- From a name to a function of a world, which gives the function to call and its arguments.
local calls = {}
for names, arguments_of in pairs(ARGUMENTS) do
  for name in names:gmatch "%S+" do
    calls[name] = bind(name, arguments_of)
  end
end

return calls
