local cull = require "cull"
local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local packing = require "spec.support.packing"
local reference_data = require "spec.support.reference_data"
local steady = require "spec.support.steady"

local function camera_at(position, target)
  local lens = { position = position, target = target, fov = 1, aspect = 16 / 9, near = 0.1 }
  lens.far = 500
  return cull.Frustum.perspective(lens)
end

-- A floor with upright panels on it, in a shuffled order. No two quads share a vertex by number.
local function yard(random, side)
  local quads, vertices, indices = {}, {}, {}
  for cell = 0, 24 * 24 - 1 do
    local x, z = 2 * (cell % 24) - 24, 2 * math.floor(cell / 24) - 24
    quads[#quads + 1] = { { x, 0, z }, { x, 0, z + 2 }, { x + 2, 0, z + 2 }, { x + 2, 0, z } }
    if random:chance(0.15) then
      local a, b = x + random:number(-4, 4), z + random:number(-4, 4)
      quads[#quads + 1] = { { x, 0, z }, { a, 0, b }, { a, 5, b }, { x, 5, z } }
    end
  end
  while #quads > 0 do
    local first = #vertices
    for _, corner in ipairs(table.remove(quads, random:integer(1, #quads))) do
      vertices[#vertices + 1] = corner
    end
    for _, corner in ipairs { 1, 2, 3, 3, 4, 1 } do
      indices[#indices + 1] = first + corner
    end
  end
  return cull.Mesh.new(vertices, indices, { side = side }), vertices, indices
end

local function key_at(indices, last)
  return table.concat(indices, " ", last - 2, last)
end

local function sorted_triangles(indices)
  local keys = {}
  for last = 3, #indices, 3 do
    keys[#keys + 1] = key_at(indices, last)
  end
  table.sort(keys)
  return keys
end

-- The set of the triangles in the ranges, which it checks to be in order, apart and of that sum.
local function drawn(order, count, draws)
  local set, reached = {}, -1
  for _, draw in ipairs(draws) do
    expect.that(draw.first > reached and draw.count > 0 and draw.count % 3 == 0, "a bad range")
    reached, count = draw.first + draw.count, count - draw.count
    for last = draw.first + 3, reached, 3 do
      set[key_at(order, last)] = true
    end
  end
  assert.equal(0, count)
  return set
end

local function placed(m, p)
  local point = {}
  for row = 1, 3 do
    point[row] = m[row] * p[1] + m[row + 4] * p[2] + m[row + 8] * p[3] + m[row + 12]
  end
  return point
end

local function random_transform(random)
  local scale = { random:pick { 1, -1, 0.5 }, random:pick { 1, 2 }, random:pick { 1, -1.5 } }
  local turn = { 0, random:number(-1, 1), 0, 1 }
  local m = cull.mat4.trs({ random:pick { 0, 3000 }, 0, 0 }, turn, scale)
  m[5] = m[5] + random:pick { 0, 0.7 }
  return m
end

local function yard_scene(options)
  local mesh, scene = yard(Random.new(5), "both"), cull.Scene.new()
  return scene:add("yard", mesh, options), mesh
end

local CAMERA = camera_at({ 1, 1.7, 22 }, { 5, 1, 0 })
local TRIANGLE = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }

describe("mesh:indices", function()
  it("holds the same triangles, by the host's own numbers", function()
    local mesh, _, indices = yard(Random.new(1))
    local order, count = mesh:indices()
    assert.equal(#indices, count)
    assert.same(sorted_triangles(indices), sorted_triangles(order))
    assert.are_not.same(indices, order)
  end)

  it("numbers the vertices of a mesh with no indices, and keeps triangles without area", function()
    local mesh = cull.Mesh.new { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0 }
    assert.same({ "1 2 3", "4 5 6" }, sorted_triangles(mesh:indices { 9, 9, 9, 9, 9, 9, 9 }))
    assert.same({ {}, 0 }, { cull.Mesh.new({}):indices() })
  end)

  it("counts from 0 in a Buffer, in 4 bytes or 2", function()
    local mesh, buffer = cull.Mesh.new(TRIANGLE, { 3, 1, 2 }), cull.Buffer.new()
    assert.same({ buffer, 3 }, { mesh:indices(buffer) })
    assert.same({ 2, 0, 1 }, packing.unpack_uints(buffer:string()))
    local copy = cull.Mesh.new(TRIANGLE, mesh:indices(buffer, 2), { index_size = 2 })
    assert.equal(6, buffer:size())
    assert.same({ 3, 1, 2 }, (copy:indices()))
  end)

  it("refuses what does not fit", function()
    local mesh = cull.Mesh.new(cull.Buffer.new(12 * 65537), { 1, 2, 65537 })
    local buffer = cull.Buffer.new(8)
    expect.refusal({ "65536", "pass 4" }, mesh, "indices", buffer, 2)
    expect.refusal("2 or 4", mesh, "indices", buffer, 3)
    expect.refusal("Buffer", mesh, "indices", {}, 2)
    expect.refusal("12", mesh, "indices", cull.Buffer.wrap(buffer:pointer(), 8, buffer))
  end)
end)

describe("scene:cull_mesh", function()
  it("leaves out nothing that shows, when mirrored, sheared or swaying", function()
    local seen, in_frustum, kept, total = 0, 0, 0, 0
    for seed = 1, 16 do
      local random = Random.new(seed)
      local mesh, vertices, indices = yard(random, "both")
      local transform, margin = random_transform(random), random:pick { 0, 0, 1.5 }
      -- What is drawn is pushed about within the margin, and then it must not hide.
      local world, sway = {}, random:vector(-margin, margin)
      for i, vertex in ipairs(vertices) do
        local p = placed(transform, vertex)
        world[i] = { p[1] + sway[1], p[2] + sway[2], p[3] + sway[3] }
      end
      local truth, scene = cull.Mesh.new(world, indices), cull.Scene.new()
      scene:add(1, mesh, { transform = transform, margin = margin, occluder = margin == 0 })
      local view, order = cull.View.new(scene, { occlusion = true }), mesh:indices()
      local eye = placed(transform, { random:number(-20, 20), 2, random:number(-20, 20) })
      local camera = camera_at(eye, placed(transform, { 0, 0, 0 }))
      view:cull(camera)
      local count, draws = scene:cull_mesh(1, view)
      local set = drawn(order, count, draws)
      for _ = 1, 4000 do
        local number, u = random:integer(1, #indices / 3), random:number(0, 1)
        local v, last, point, toward = random:number(0, 1 - u), 3 * number, {}, {}
        local a, b, c = world[indices[last - 2]], world[indices[last - 1]], world[indices[last]]
        for axis = 1, 3 do
          point[axis] = a[axis] + u * (b[axis] - a[axis]) + v * (c[axis] - a[axis])
          toward[axis] = point[axis] - eye[axis]
        end
        if camera:contains_point(point) and select(2, truth:raycast(eye, toward)) == number then
          seen = seen + 1
          expect.that(set[key_at(indices, last)], "seed %d loses triangle %d", seed, number)
        end
      end
      kept, total = kept + count, total + #order
      in_frustum = in_frustum + scene:cull_mesh(1, camera)
    end
    expect.at_least(3000, seen, "points that show")
    assert.is_true(in_frustum < 0.8 * total and kept < 0.9 * in_frustum)
  end)

  it("keeps every triangle that shows of a level that is one mesh, and few others", function()
    local path = reference_data.path("exported/zdm2.glb", pending)
    local object = require("cull.gltf.reader").read(path).objects[1]
    local vertices, indices = object.triangles:vertices(), object.triangles:indices()
    for first = 1, #vertices, 3 do
      local point =
        placed(object.transform, { vertices[first], vertices[first + 1], vertices[first + 2] })
      vertices[first], vertices[first + 1], vertices[first + 2] = point[1], point[2], point[3]
    end
    local mesh, truth, scene =
      object.triangles:mesh(), cull.Mesh.new(vertices, indices), cull.Scene.new()
    scene:add(1, mesh, { transform = object.transform, occluder = true })
    local view, order, random =
      cull.View.new(scene, { occlusion = true }), mesh:indices(), Random.new(1)
    local shots, kept, hits = reference_data.load("exported/zdm2.views.lua", pending), 0, 0
    for _, shot in ipairs(shots) do
      local eye, lens = shot.position, { fov = math.pi / 3, aspect = 16 / 9, near = 0.1, far = 500 }
      lens.position, lens.direction = eye, shot.direction
      local camera = cull.Frustum.perspective(lens)
      view:cull(camera)
      local count, draws = scene:cull_mesh(1, view)
      local set = drawn(order, count, draws)
      kept = kept + count / 3
      for _ = 1, 2000 do
        local d = random:vector(-0.8, 0.8)
        for axis = 1, 3 do
          d[axis] = d[axis] + shot.direction[axis]
        end
        local distance, triangle = truth:raycast(eye, d)
        local t = distance and distance / math.sqrt(d[1] ^ 2 + d[2] ^ 2 + d[3] ^ 2)
        if t and camera:contains_point(eye[1] + t * d[1], eye[2] + t * d[2], eye[3] + t * d[3]) then
          hits = hits + 1
          expect.that(set[key_at(indices, 3 * triangle)], "triangle %d is left out", triangle)
        end
      end
    end
    expect.at_least(20000, hits, "rays that hit")
    assert.is_true(kept / #shots <= 2900)
  end)

  it("hides a swaying mesh only behind what covers its margin too", function()
    local function kept(margin)
      local scene = cull.Scene.new()
      scene:add(1, cull.Mesh.new { -1, -1, -20, 1, -1, -20, 0, 1, -20 }, { margin = margin })
      scene:add_occluder(2, cull.Aabb.from_min_max({ -1, -1, -11 }, { 1, 1, -10 }))
      local view = cull.View.new(scene, { occlusion = true })
      view:cull(camera_at({ 0, 0, 0 }, { 0, 0, -1 }))
      return (scene:cull_mesh(1, view))
    end
    assert.same({ 0, 0, 3 }, { kept(0), kept(0.5), kept(1.1) })
  end)

  it("keeps a mesh that may sway out through the wall that it is behind", function()
    local function kept(margin)
      local scene = cull.Scene.new()
      scene:add(1, cull.Mesh.new { -1, -1, -11, 1, -1, -11, 0, 1, -11 }, { margin = margin })
      scene:add_occluder(2, cull.Aabb.from_min_max({ -50, -50, -10.1 }, { 50, 50, -10 }))
      local view = cull.View.new(scene, { occlusion = true })
      local _, items = view:cull(camera_at({ 0, 0, 0 }, { 0, 0, -1 }))
      return { items, (scene:cull_mesh(1, view)) }
    end
    assert.same({ 0, 0 }, kept(0.4))
    assert.same({ 1, 3 }, kept(1.1))
  end)

  it("keeps a triangle without area, which a shader may open out", function()
    local scene = cull.Scene.new()
    scene:add(1, cull.Mesh.new { 0, 0, 1, 0, 0, 1, 0, 0, 1 }, { margin = 2 })
    assert.equal(3, (scene:cull_mesh(1, camera_at({ 0, 0, 0 }, { 0, 0, -1 }))))
  end)

  it("takes the union of several frustums, each with its own occlusion", function()
    local scene, mesh = yard_scene { occluder = true }
    local order, union = mesh:indices(), {}
    local view = cull.View.new(scene, { occlusion = true })
    local eyes = { CAMERA, camera_at({ -20, 1.7, -20 }, { 0, 1, -24 }) }
    for _, eye in ipairs(eyes) do
      view:cull(eye)
      for key in pairs(drawn(order, scene:cull_mesh("yard", view))) do
        union[key] = true
      end
    end
    view:cull(eyes)
    assert.same(union, drawn(order, scene:cull_mesh("yard", view)))
    assert.is_true(scene:cull_mesh("yard", eyes) > scene:cull_mesh("yard", eyes[2]))
  end)

  it("follows a group that has moved, and ignores the rules for whole items", function()
    local scene = yard_scene()
    local count = scene:cull_mesh("yard", CAMERA)
    scene:add_group("estate"):set("yard", { group = "estate", visible = false, layers = 0 })
    assert.equal(count, (scene:cull_mesh("yard", CAMERA)))
    scene:set_position("estate", 0, 0, 100)
    assert.same({ 0, {} }, { scene:cull_mesh("yard", CAMERA) })
  end)

  it("hides no part of an item that is not occludable", function()
    local scene = yard_scene { occluder = true, occludable = false }
    local view = cull.View.new(scene, { occlusion = true })
    view:cull(CAMERA)
    assert.equal(scene:cull_mesh("yard", CAMERA), (scene:cull_mesh("yard", view)))
  end)

  it("takes a shadow pass, with the casters that are clamped to a cascade", function()
    local scene, mesh = yard_scene()
    local shadows = cull.ShadowRenderer.new(scene)
    local pass = shadows:cull(cull.Light.omni { position = { 0, 2, 0 }, range = 6 })[1]
    local count = scene:cull_mesh("yard", pass)
    assert.is_true(count > 0 and count < #mesh)
    assert.equal(count, (scene:cull_mesh("yard", pass.frustum)))

    scene:add("cloud", cull.Mesh.new { 0, 900, 18, 2, 900, 18, 0, 900, 20 })
    local sun = cull.Light.directional { direction = { 0, -1, 0 }, splits = { 10 }, reach = 20 }
    assert.equal(3, (scene:cull_mesh("cloud", shadows:cull(sun, CAMERA)[1])))
  end)

  it("gives a pass with occlusion only the parts that its light reaches", function()
    local scene, mesh, _, indices = cull.Scene.new(), yard(Random.new(5), "both")
    scene:add("yard", mesh, { occluder = true })
    local shadows = cull.ShadowRenderer.new(scene, { occlusion = true })
    local lamp = cull.Light.omni { position = { 1, 2, 1 }, range = 40 }
    local passes, order, random = shadows:cull(lamp), mesh:indices(), Random.new(2)
    local lit, in_range, sets = 0, 0, {}
    for face, pass in ipairs(passes) do
      sets[face] = drawn(order, scene:cull_mesh("yard", pass))
      lit = lit + scene:cull_mesh("yard", pass)
      in_range = in_range + scene:cull_mesh("yard", pass.frustum)
    end
    expect.that(lit < 0.9 * in_range, "%d of %d indices are kept", lit, in_range)
    for _ = 1, 3000 do
      local d = random:direction()
      local _, triangle = mesh:raycast({ 1, 2, 1 }, d)
      for face, pass in ipairs(triangle and passes or {}) do
        local is_in_pass = pass.frustum:contains_point(1 + d[1], 2 + d[2], 1 + d[3])
        expect.that(
          not is_in_pass or sets[face][key_at(indices, 3 * triangle)],
          "a lit part is out"
        )
      end
    end
    -- A pass outlives its renderer and its light, without their occlusion.
    shadows:close()
    collectgarbage()
    collectgarbage()
    assert.is_true(scene:cull_mesh("yard", passes[1]) > 0)
  end)

  it("bridges the smallest gaps for max_draws", function()
    local scene = yard_scene()
    local count, draws = scene:cull_mesh("yard", CAMERA)
    local gaps = {}
    for i = 2, #draws do
      gaps[i - 1] = draws[i].first - draws[i - 1].first - draws[i - 1].count
    end
    table.sort(gaps)
    expect.at_least(3, #gaps, "gaps")
    for bridged, gap in ipairs(gaps) do
      count = count + gap
      local budget = #gaps + 1 - bridged
      local sum, fewer = scene:cull_mesh("yard", CAMERA, { max_draws = budget })
      assert.same({ count, budget }, { sum, #fewer })
    end
  end)

  it("writes the surviving indices, for one draw", function()
    local scene, mesh = yard_scene()
    local order, buffer, wanted = mesh:indices(), cull.Buffer.new(), {}
    local _, draws = scene:cull_mesh("yard", CAMERA, { indices = buffer })
    for _, draw in ipairs(draws) do
      assert.same({ first = draw.first, count = draw.count }, draw)
      for i = draw.first + 1, draw.first + draw.count do
        wanted[#wanted + 1] = order[i] - 1
      end
    end
    assert.same(wanted, packing.unpack_uints(buffer:string()))
    local small = { indices = cull.Buffer.wrap(buffer:pointer(), 8, buffer) }
    expect.refusal(tostring(4 * #wanted), scene, "cull_mesh", "yard", CAMERA, small)
  end)

  it("allocates nothing in a steady frame", function()
    local scene, cameras = yard_scene { occluder = true }, {}
    local view = cull.View.new(scene, { occlusion = true })
    local items, options = {}, { indices = cull.Buffer.new(), max_draws = 3 }
    for i = 1, 6 do
      cameras[i] = camera_at({ 5 * i - 16, 1.7, 21 }, { 0, 1, 0 })
    end
    steady.expect_no_garbage(function(frame)
      view:cull(cameras[frame], items)
      scene:cull_mesh("yard", view, options)
      scene:cull_mesh("yard", cameras[frame])
    end)
  end)

  it("refuses an item that is no mesh, and a camera that is none", function()
    local scene = yard_scene():add("crate", cull.Aabb.from_center({ 0, 0, 0 }, { 1, 1, 1 }))
    expect.refusal({ "crate", "Mesh" }, scene, "cull_mesh", "crate", CAMERA)
    expect.refusal("ghost", scene, "cull_mesh", "ghost", CAMERA)
    expect.refusal("shadow pass", scene, "cull_mesh", "yard", 7)
    expect.refusal("view:cull first", scene, "cull_mesh", "yard", cull.View.new(scene))
    expect.refusal("max_draws", scene, "cull_mesh", "yard", CAMERA, { max_draws = 0 })
    assert.equal(0, (scene:add("none", cull.Mesh.new {}):cull_mesh("none", CAMERA)))
  end)
end)
