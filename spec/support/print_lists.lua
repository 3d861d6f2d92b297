-- A script: prints the lists of every kind of cull over seeded worlds, one a line, in their order.
local Random = require "spec.support.random"
local cull = require "cull"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local triangles = require "spec.support.triangles"
local vector = require "spec.support.vector"

local random = Random.new(16)

local function show(label, list)
  print(label .. ": " .. table.concat(list, " "))
end

-- Pushed out of view by about the padding, where a kernel that rounds differently would disagree.
local function borderline_box(camera)
  local point = generate.point_in_view(random, camera)
  local padding = vector.length(point) * 2 ^ -20
  return generate.box_from(random, vector.along(point, random:direction(), padding), 0.01)
end

local function any_bounds(camera)
  if random:chance(0.01) then
    return random:pick { cull.Aabb.empty(), fixtures.infinite_box() }
  end
  return fixtures.aabb(
    random:chance(0.4) and borderline_box(camera) or generate.box_near_view(random, camera)
  )
end

local function show_cameras(scene, frustum, other)
  show("camera", scene:cull(frustum))
  show("buffer", fixtures.uints((scene:cull(frustum, cull.Buffer.new()))))
  show("layers", scene:cull(frustum, nil, { layers = 2 }))
  show("sorted", scene:cull(frustum, nil, { sort = "near", exact = true }))
  show("stereo", scene:cull { frustum, other })
  show(
    "planes",
    scene:cull(cull.Frustum.from_planes(lists.flatten { frustum:planes(), (other:planes()) }))
  )
  show("view", cull.View.new(scene, { min_screen_size = 0.01 }):cull(frustum))
  show("budget", scene:cull(frustum, nil, { sort = "size", max_count = 40 }))
  for _, measure in ipairs { "center", "bounds", "depth" } do
    local view = cull.View.new(scene, { measure = measure, max_distance = 150 })
    show("by " .. measure, view:cull(frustum))
    show("levels", view:levels())
    show("distances", fixtures.uints((view:distances(cull.Buffer.new()))))
  end
end

local function show_queries(scene, camera)
  local middle = camera:point(0, 0, camera.far / 2)
  local sphere = cull.Sphere.new(middle, camera.far / 2)
  show("box", scene:query_aabb(sphere:bounding_box()))
  show("sphere", scene:query_sphere(sphere))
  show("ray", scene:raycast_all(camera.position, camera.forward))
  show("nearest", scene:nearest(middle, 12))
end

local function show_shadows(scene, camera, frustum)
  local position, range = camera:point(0.5, 1.5, camera.far / 3), camera.far
  local lights = {
    omni = cull.Light.omni {
      position = position,
      range = range,
      fov = random:pick { math.pi / 2, 1.7 },
    },
    spot = cull.Light.spot {
      position = position,
      direction = camera.forward,
      half_angle = 1,
      range = range,
    },
    cascade = cull.Light.directional {
      direction = random:direction(),
      cascades = random:integer(1, 8),
    },
  }
  for _, receivers in ipairs { false, true } do
    local shadows = cull.ShadowRenderer.new(scene, { receivers = receivers })
    for _, kind in ipairs(lists.keys(lights)) do
      for _, pass in ipairs(shadows:cull(lights[kind], frustum)) do
        show(receivers and kind .. " receivers" or kind, pass.casters)
      end
    end
  end
end

local function show_instances(count, camera, frustum)
  local instances = cull.Instances.new(
    { fixtures.cube(), fixtures.cube(0, 1, 0, 0) },
    { extra = 1, lods = { 30 } }
  )
  for index = 1, count do
    local transform = generate.transform(random, borderline_box(camera).min)
    instances:add(transform, { geometry = random:integer(1, 2), data = { index } })
  end
  local buffer = cull.Buffer.new()
  instances:cull(frustum, buffer)
  show("records", fixtures.uints(buffer))
  show("instances", fixtures.survivors(instances, frustum))
  local _, draws = instances:partition({ cell_size = 10 }):cull(frustum)
  show(
    "cells",
    lists.map(draws, function(draw)
      return draw.first .. "+" .. draw.count
    end)
  )
end

-- Turned walls and lumpy rocks among small boxes.
local function occluded_scene(camera, index)
  local rock = triangles.mesh(triangles.ball(2, function(point)
    return vector.scale(point, 1 + point[1] * point[2])
  end))
  local wall = cull.Aabb.from_center({ 0, 0, 0 }, { 1, 1, 0.1 })
  local scene = cull.Scene.new { index = index }
  for item = 1, 30 do
    local depth = random:number(0.1, 0.6) * camera.far
    local size = select(2, camera:half_size(depth)) / 5
    local place = camera:point(random:number(-1, 1), random:number(-1, 1), depth)
    scene:add(item, random:pick { rock, wall }, {
      transform = matrix.multiply(
        generate.transform(random, place),
        matrix.scaling(size, size, size)
      ),
      occluder = true,
    })
  end
  for item = 31, 400 do
    local depth = random:number(0.05, 1) * camera.far
    local place = camera:point(random:number(-1, 1), random:number(-1, 1), depth)
    scene:add(item, fixtures.aabb(generate.box_from(random, place, 1)))
  end
  return scene
end

-- The bits of each row's depths, folded into a number.
local function depth_rows(view)
  local buffer = cull.Buffer.new()
  local width, height = view:depth(buffer)
  local bits = fixtures.uints(buffer)
  return lists.generate(height, function(row)
    local sum = 0.0
    for pixel = (row - 1) * width + 1, row * width do
      sum = (sum * 31 + bits[pixel]) % 2147483647
    end
    return ("%.0f"):format(sum)
  end)
end

local function show_occlusion(camera, index)
  local scene, frustum = occluded_scene(camera, index), fixtures.frustum(camera)
  local view = cull.View.new(scene, { occlusion = { resolution = random:integer(60, 120) } })
  local kept = view:cull(frustum)
  local is_kept = lists.set(kept)
  show("unoccluded", kept)
  show(
    "occluded",
    lists.filter(scene:cull(frustum), function(item)
      return not is_kept[item]
    end)
  )
  show("depths", depth_rows(view))
  show_shadows(scene, camera, view)
  local middle = cull.Sphere.new(camera:point(0, 0, camera.far / 3), camera.far / 6)
  show("shapes", scene:query_sphere(middle, nil, { shapes = true }))
  show(
    "in sight",
    lists.filter(lists.range(1, 40), function()
      return scene:line_of_sight(camera.position, generate.point_in_view(random, camera))
    end)
  )
end

-- The counts leave every kind of tail after the last full vector.
for _, count in ipairs { 1, 3, 7, 15, 16, 17, 63, 65, 333, 1201 } do
  for _, distance in ipairs { 10, 1e6 } do
    local camera = generate.camera(random, distance)
    local frustum = fixtures.frustum(camera)
    local beside = vector.along(camera.position, camera.right, 5)
    local other = fixtures.frustum {
      fov = camera.fov,
      options = lists.with(camera.options, { position = beside }),
    }
    local scenes = { cull.Scene.new { index = "flat" }, cull.Scene.new { index = "octree" } }
    for item = 1, count do
      local bounds = any_bounds(camera)
      local options = {
        layers = random:integer(1, 3),
        cascade_mask = random:integer(0, 255),
        cast_shadows = random:chance(0.9),
        lod_sizes = random:chance(0.5) and { 0.2, 0.05 } or nil,
      }
      scenes[1]:add(item, bounds, options)
      scenes[2]:add(item, bounds, options)
    end
    for _, scene in ipairs(scenes) do
      show_cameras(scene, frustum, other)
      show_queries(scene, camera)
      show_shadows(scene, camera, frustum)
    end
    show_instances(count, camera, frustum)
  end
end

for round = 1, 8 do
  show_occlusion(generate.camera(random, round <= 4 and 10 or 1e5), fixtures.INDEXES[round % 2 + 1])
end
