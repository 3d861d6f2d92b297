local cull = require "cull"
local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local packing = require "spec.support.packing"

local function floats(numbers)
  return cull.Buffer.from_string(packing.pack_floats(numbers))
end

-- Valleys, cliffs and pits of one cell.
local function rough_ground(random, columns, rows)
  local heights, phase, roughness = {}, random:number(0, 6), random:pick { 0, 0.3, 5 }
  for z = 0, rows - 1 do
    for x = 0, columns - 1 do
      local height = 6 * math.sin(x / 7 + phase) * math.cos(z / 5) + random:number(0, 1) * roughness
      height = height + (x + z / 2 > columns * 0.6 and 9 or 0)
      heights[#heights + 1] = height - (random:chance(0.01) and 12 or 0)
    end
  end
  return heights
end

-- The lower of the two ways to cut the cell.
local function ground_at(heights, columns, x, z)
  local first, u, v = math.floor(z) * columns + math.floor(x) + 1, x % 1, z % 1
  local a, b = heights[first], heights[first + 1]
  local c, d = heights[first + columns], heights[first + columns + 1]
  local one = u > v and a + u * (b - a) + v * (d - b) or a + v * (c - a) + u * (d - c)
  local other = u + v < 1 and a + u * (b - a) + v * (c - a)
    or d + (1 - u) * (c - d) + (1 - v) * (b - d)
  return math.min(one, other)
end

local function surface_at(mesh, x, z)
  return 100 - assert(mesh:raycast(x, 100, z, 0, -1, 0), "the surface has a hole")
end

describe("Mesh.from_heights", function()
  it("covers the ground, and is nowhere above it nor below its lowest point", function()
    for seed = 1, 60 do
      local random = Random.new(seed)
      local columns, rows = random:integer(2, 40), random:integer(2, 40)
      local heights, spacing = rough_ground(random, columns, rows), random:pick { 1, 0.25, 32 }
      local step = random:pick { 1, 2, 3, 8, 100 }
      local source = seed % 2 == 0 and heights or floats(heights)
      local options = { columns = columns, spacing = spacing, step = step }
      local mesh, lowest = cull.Mesh.from_heights(source, options), math.huge
      for i, height in ipairs(heights) do
        lowest = math.min(lowest, height)
        local x, z = (i - 1) % columns, math.floor((i - 1) / columns)
        expect.that(surface_at(mesh, x * spacing, z * spacing) <= height + 1e-5, "seed %d", seed)
        if x < columns - 1 and z < rows - 1 then
          x, z = x + random:pick { 0.5, random:number(0, 1) }, z + 0.5
          local ground = ground_at(heights, columns, x, z)
          expect.that(surface_at(mesh, x * spacing, z * spacing) <= ground + 1e-5, "seed %d", seed)
        end
      end
      local _, bottom = mesh:bounds():min()
      expect.that(bottom >= lowest - 1e-5, "seed %d sinks to %g", seed, bottom)
    end
  end)

  it("follows a plain slope exactly, with few faces", function()
    local heights = {}
    for i = 0, 33 * 17 - 1 do
      heights[i + 1] = i % 33 / 2 + math.floor(i / 33)
    end
    local mesh = cull.Mesh.from_heights(heights, { columns = 33, step = 16 })
    expect.close(10.25 + 7, surface_at(mesh, 20.5, 7), 1e-5)
    assert.equal(2 * (2 + 6), #mesh) -- Two faces, and their skirt.
  end)

  it("hides from above and through its rim", function()
    local heights = { 0, 9, 9, 0, 0, 9, 9, 0 }
    local scene = cull.Scene.new()
    local options = { columns = 4, spacing = 10, step = 1 }
    scene:add_occluder("ridge", cull.Mesh.from_heights(heights, options))
    scene:add("buried", cull.Aabb.from_center({ 15, 4, 5 }, { 0.5, 0.5, 0.5 }))
    local view = cull.View.new(scene, { occlusion = true })
    for _, eye in ipairs { { 15, 30, 5 }, { 15, 4, -20 }, { 15, 4, 30 }, { -20, 4, 5 } } do
      local lens = { position = eye, target = { 15, 4, 5 }, fov = 1, near = 0.1, far = 500 }
      assert.same({}, (view:cull(cull.Frustum.perspective(lens))))
    end
  end)

  it("drops no tree that shows, on 513 by 513 heights", function()
    local random, size = Random.new(3), 513
    local heights, scene = rough_ground(random, size, size), cull.Scene.new()
    scene:add_occluder("ground", cull.Mesh.from_heights(heights, { columns = size }))
    local function on_ground(height)
      local x, z = random:number(1, size - 2), random:number(1, size - 2)
      return { x, ground_at(heights, size, x, z) + height, z }
    end
    local tops = {}
    for tree = 1, 600 do
      tops[tree] = on_ground(3)
      scene:add(tree, cull.Aabb.from_center({ 0, -1.5, 0 }, { 0.5, 1.5, 0.5 }))
      scene:set_position(tree, tops[tree])
    end
    -- Short steps can only miss ground, so this errs toward seen.
    local function is_clear(eye, top)
      for t = 0.0005, 1, 0.0005 do
        local x, z = eye[1] + t * (top[1] - eye[1]), eye[3] + t * (top[3] - eye[3])
        if eye[2] + t * (top[2] - eye[2]) < ground_at(heights, size, x, z) then
          return false
        end
      end
      return true
    end
    local view, seen, hidden = cull.View.new(scene, { occlusion = true }), 0, 0
    for _ = 1, 8 do
      local eye = on_ground(random:pick { 1.7, 12 })
      local lens = { position = eye, target = { 256, 0, 256 }, fov = 1, near = 0.1, far = 900 }
      view:cull(cull.Frustum.perspective(lens))
      for tree, top in ipairs(tops) do
        local reason = view:explain(tree).reason
        if reason == "occluded" then
          hidden = hidden + 1
          expect.that(not is_clear(eye, top), "tree %d shows", tree)
        elseif reason == "visible" then
          seen = seen + 1
        end
      end
    end
    expect.at_least(100, hidden, "hidden trees")
    expect.at_least(100, seen, "trees kept")
  end)

  it("refuses what is no ground", function()
    local new, four = cull.Mesh.from_heights, { 0, 0, 0, 0 }
    expect.error("columns", new, four)
    expect.error({ "holds 4", "columns is 3", "whole rows" }, new, four, { columns = 3 })
    expect.error("two or more", new, four, { columns = 4 })
    expect.error({ "heights[3]", "nan" }, new, { 0, 0, 0 / 0, 0 }, { columns = 2 })
    expect.error({ "heights[3]", "nan" }, new, floats { 0, 0, 0 / 0, 0 }, { columns = 2 })
    expect.error("whole float32", new, cull.Buffer.new(17), { columns = 2 })
    expect.error("Buffer of float32", new, "0000", { columns = 2 })
    expect.error("step", new, four, { columns = 2, step = 0 })
    expect.error("spacing", new, { 0, 0, 0, 0, 0, 0 }, { columns = 3, spacing = 9e29 })
    local strip = cull.Buffer.new(4 * 6e6)
    expect.error({ "step is 1", "larger" }, new, strip, { columns = 2, step = 1 })
  end)
end)

local function voxel_at(voxels, size, at)
  for axis = 1, 3 do
    if at[axis] < 0 or at[axis] >= size[axis] then
      return false
    end
  end
  return voxels[(at[3] * size[2] + at[2]) * size[1] + at[1] + 1] ~= 0
end

describe("Mesh.from_voxels", function()
  it("has a face wherever solid meets empty, and nowhere else", function()
    local faces = 0
    for seed = 1, 40 do
      local random, voxels, bytes = Random.new(seed), {}, {}
      local size = { random:integer(1, 6), random:integer(1, 6), random:integer(1, 6) }
      local density = random:pick { 0.2, 0.5, 0.9 }
      for i = 1, size[1] * size[2] * size[3] do
        voxels[i] = random:chance(density) and random:integer(1, 255) or 0
        bytes[i] = string.char(voxels[i])
      end
      local text = table.concat(bytes)
      local source = random:pick { voxels, text, cull.Buffer.from_string(text) }
      local mesh = cull.Mesh.from_voxels(source, { size = size })
      for _ = 1, 300 do
        local at, origin, direction = {}, {}, { 0, 0, 0 }
        for axis = 1, 3 do
          at[axis] = random:integer(-1, size[axis])
          origin[axis] = at[axis] + random:number(0, 1)
        end
        local axis, here = random:integer(1, 3), voxel_at(voxels, size, at)
        direction[axis], origin[axis], at[axis] = 1, at[axis] + 0.5, at[axis] + 1
        local is_face = here ~= voxel_at(voxels, size, at)
        local distance = mesh:raycast(origin, direction) or math.huge
        expect.that(is_face == (distance < 1), "seed %d", seed)
        expect.that(not is_face or math.abs(distance - 0.5) < 1e-9, "seed %d", seed)
        faces = faces + (is_face and 1 or 0)
      end
    end
    expect.at_least(1000, faces, "faces")
  end)

  it("makes a solid block six rectangles, which face outward", function()
    local mesh = cull.Mesh.from_voxels(("x"):rep(4 * 5 * 6), { size = { 4, 5, 6 } })
    assert.equal(12, #mesh)
    local scene = cull.Scene.new()
    scene:add_occluder("block", mesh)
    scene:add("inside", cull.Aabb.from_center({ 2, 2, 2 }, { 0.5, 0.5, 0.5 }))
    local view = cull.View.new(scene, { occlusion = true })
    for side = 0, 5 do
      local eye = { 2, 2, 2 }
      eye[side % 3 + 1] = side < 3 and -9 or 15
      local lens = { position = eye, target = { 2, 2, 2 }, fov = 1, near = 0.1, far = 50 }
      assert.same({}, (view:cull(cull.Frustum.perspective(lens))))
    end
  end)

  it("is empty with no solid voxel", function()
    local mesh = cull.Mesh.from_voxels({ 0, 0 }, { size = { 2, 1, 1 } })
    assert.equal(0, #mesh)
    assert.is_true(mesh:bounds():is_empty())
  end)

  it("keeps the chunks along a tunnel one voxel wide, and hides the rest", function()
    local rock = ("\1"):rep(256)
    local bored = (rock:sub(1, 8 * 16 + 8) .. "\0" .. rock:sub(8 * 16 + 10)):rep(16)
    local scene, tunnel, size = cull.Scene.new(), {}, { size = { 16, 16, 16 } }
    for chunk = 0, 5 * 5 * 4 - 1 do
      local x, y, z = chunk % 5, math.floor(chunk / 5) % 5, math.floor(chunk / 25)
      local is_bored = x == 2 and y == 2
      scene:add(chunk, cull.Aabb.from_min_max({ 0, 0, 0 }, { 16, 16, 16 }), {
        transform = cull.mat4.trs { 16 * x, 16 * y, 16 * z },
        occluder = cull.Mesh.from_voxels(is_bored and bored or rock:rep(16), size),
      })
      tunnel[#tunnel + 1] = is_bored and chunk or nil
    end
    local lens = { position = { 40.5, 40.5, 62 }, fov = 1, aspect = 16 / 9, near = 0.1, far = 500 }
    local view = cull.View.new(scene, { occlusion = true })
    expect.items(tunnel, view:cull(cull.Frustum.perspective(lens)))
  end)

  it("refuses what does not match its size, or is past the limits", function()
    local new, size = cull.Mesh.from_voxels, { size = { 2, 1, 1 } }
    expect.error("size", new, "ab")
    expect.error({ "holds 3", "makes 2" }, new, "abc", size)
    expect.error({ "voxels[2]", "a number" }, new, { 1, true }, size)
    expect.error("voxels[1]", new, { 0 / 0, 1 }, size)
    expect.error("string or Buffer", new, 12, size)
    expect.error("whole numbers", new, "ab", { size = { 0.5, 4, 1 } })
    expect.error("split", new, "ab", { size = { 1e9, 1e9, 1e9 } })
    expect.error("exposed faces", new, ("\1\0"):rep(1.5e6), { size = { 3e6, 1, 1 } })
  end)
end)
