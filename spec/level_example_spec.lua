local bytes = require "examples.support.bytes"
local cull = require "cull"
local depth_picture = require "examples.support.depth_picture"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local levels = require "examples.support.level"
local quoted = require("pl.utils").quote_arg
local readfile = require("pl.utils").readfile
local reference_data = require "spec.support.reference_data"
local sample = require "spec.support.gltf_sample"
local vector = require "spec.support.vector"

local function load_document(changes)
  return sample.with_file(sample.document(changes), levels.load)
end

local function count_in_view(level, t)
  local camera, count = cull.Frustum.perspective(level.camera_at(t)), 0
  for _, object in ipairs(level.objects) do
    count = count + (camera:contains_aabb_exact(object.bounds, object.transform) and 1 or 0)
  end
  return count
end

local function wall_and_prop(alpha_mode, indices)
  local corners = { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 }, { -1, 1, 0 } }
  local function mesh(material)
    return { primitives = { { attributes = { POSITION = 0 }, indices = 1, material = material } } }
  end
  return sample.binary({ corners, indices or { 0, 1, 2, 0, 2, 3 } }, {
    scenes = { { nodes = { 0, 1, 2 } } },
    nodes = {
      { mesh = 0, translation = { 0, 0, -5 } },
      { mesh = 1, translation = { 0, 0, -20 } },
      { camera = 0 },
    },
    meshes = { mesh(0), mesh(nil) },
    materials = { { alphaMode = alpha_mode } },
    cameras = { { type = "perspective", perspective = { yfov = 1, znear = 0.1 } } },
  })
end

describe("a picture of the depth buffer", function()
  it("is upright, with near before far in its palette, and the open pixels last", function()
    local scene = cull.Scene.new()
    scene:add_occluder("top left", cull.Aabb.from_min_max({ -50, 0, -5 }, { 0, 50, -5 }))
    scene:add_occluder("top right", cull.Aabb.from_min_max({ 0, 0, -40 }, { 50, 50, -40 }))
    scene:add("behind", fixtures.cube(20, 20, -60))
    local view = cull.View.new(scene, { occlusion = { resolution = 18 } })
    view:cull(fixtures.camera())
    local picture = depth_picture(view)
    local start, row_bytes = bytes.uint32(picture, 10), 20
    local function shade(x, rows_from_the_bottom)
      return bytes.uint8(picture, start + row_bytes * rows_from_the_bottom + x)
    end
    assert.same({ 18, 18 }, { bytes.uint32(picture, 18), bytes.uint32(picture, 22) })
    assert.same({ #picture, #picture }, { bytes.uint32(picture, 2), start + 18 * row_bytes })
    assert.is_true(shade(4, 13) < 5 and shade(13, 13) > 250 and shade(13, 13) < 255)
    assert.equal(255, shade(4, 4))
  end)
end)

describe("a level", function()
  it("with an index past its vertices is refused by the file's name", function()
    sample.with_file(wall_and_prop("OPAQUE", { 0, 1, 9 }), function(path)
      expect.error(path .. ": meshes[0].primitives[0] cannot be used", function()
        levels.load(path)
      end)
    end)
  end)

  it("is the same town each time, with a part of it in view all along the flight", function()
    local town = levels.load()
    assert.equal(32, #town.lights)
    for step = 0, 10 do
      local count = count_in_view(town, step / 10)
      assert.is_true(count > 50 and count < #town.objects / 2)
    end
    local again = levels.load().objects
    assert.same(town.objects[#town.objects].transform, again[#again].transform)
  end)

  it("without a camera stays in view all along the flight, even if it is one point", function()
    local point = { min = { 3, 4, 5 }, max = { 3, 4, 5 } }
    for _, level in ipairs { load_document(), load_document { accessors = { point } } } do
      assert.is_nil(level.camera)
      assert.equal(32, #level.lights)
      for step = 0, 8 do
        assert.equal(1, count_in_view(level, step / 8))
      end
    end
  end)

  describe("of a few meshes", function()
    local function cube(x, scale)
      return { mesh = 0, translation = { x, 0, 0 }, scale = scale }
    end
    local ground, sky = cube(300, { 5000, 0, 5000 }), cube(0, { 9000, 9000, 9000 })
    for name, case in pairs {
      ["one"] = { cube(0), framed = 1 },
      ["three"] = { cube(0), cube(6), cube(-9), framed = 3 },
      ["a ground plane alone"] = { ground, framed = 1 },
      ["two on a ground plane, under a sky"] = { cube(40), cube(46), ground, sky, framed = 2 },
    } do
      local nodes, roots = {}, {}
      for i, node in ipairs(case) do
        nodes[i], roots[i] = node, i - 1
      end
      local function load_case()
        local level, box = load_document { nodes = nodes, scenes = { { nodes = roots } } }, nil
        for i = 1, case.framed do
          local own = level.objects[i].bounds:transformed(level.objects[i].transform)
          box = own:merged(box or own)
        end
        return level, box, box:bounding_sphere():radius()
      end

      it("is framed whole, and from close by: " .. name, function()
        local level, box, radius = load_case()
        for step = 0, 8 do
          local camera = cull.Frustum.perspective(level.camera_at(step / 8))
          assert.equal("inside", camera:classify_aabb(box))
          assert.is_true(box:expanded(2 * radius):contains_point(camera:eye()))
        end
      end)

      it("has its lamps spread out over it: " .. name, function()
        local level, box, radius = load_case()
        for i, light in ipairs(level.lights) do
          assert.is_true(box:intersects_sphere(light:bounding_sphere()))
          for other = 1, i - 1 do
            local gap = vector.distance(light:get().position, level.lights[other]:get().position)
            assert.is_true(gap > radius / 50)
          end
        end
      end)
    end
  end)

  it("with a camera flies from it, round the objects", function()
    local level = load_document {
      nodes = { { mesh = 0, children = { 1 } }, { camera = 0, translation = { 0, 2, 9 } } },
      cameras = { { type = "perspective", perspective = { yfov = 1, znear = 0.1 } } },
    }
    expect.close(level.camera:planes(), cull.Frustum.perspective(level.camera_at(0)):planes())
    expect.close({ 0, 2, -9 }, level.camera_at(0.5).position)
    assert.equal(1, count_in_view(level, 0.5))
  end)
end)

describe("examples/run #external", function()
  -- What it prints and its exit status, when started from `folder`.
  local function run(arguments, folder)
    local command = 'root=$PWD; cd %s && "$root/examples/run" %s 2>&1; echo "$?"'
    local pipe = assert(io.popen(command:format(quoted(folder or "."), arguments)))
    local output, status = pipe:read("*a"):match("^(.-)(%d+)\n$")
    pipe:close()
    return output, tonumber(status)
  end

  local function report_of(arguments, folder)
    local output, status = run(arguments, folder)
    assert.equal(0, status, output)
    local report = {
      objects = tonumber(output:match("(%d+) objects,")),
      simd = output:match("(%w+) kernels"),
      output = output,
      depths = output:match("Depth buffer: ([^\n]+)"),
      picture = output:match("from above: ([^\n]+)"),
    }
    for label, number in output:gmatch("\n  (%a[%a ]-)  +(%d+)") do
      report[label] = tonumber(number)
    end
    return report
  end

  it("culls the town, each test keeping less than the last, and draws it", function()
    local report = report_of("")
    assert.equal(#levels.load().objects, report.objects)
    assert.is_true(report["sphere test"] > report["box test"])
    assert.is_true(report["box test"] > report["exact test"])
    assert.is_true(report["exact test"] > 2 * report["occlusion test"])
    assert.is_true(report["objects in view"] > 2 * report["with occlusion"])
    assert.is_true(report["shadow casters"] > 0)
    assert.is_number(report["time per frame"])
    assert.matches("<svg.*market stall 1.*</svg>", readfile(report.picture))
    assert.matches('<rect class="occluded"', readfile(report.picture))
    assert.matches("^BM", readfile(report.depths, true))
  end)

  it("finds the Bistro's known counts", function()
    local report = report_of(quoted(reference_data.path("scenes/bistro.gltf", pending)))
    assert.equal(cull.simd(), report.simd)
    assert.same(
      { 2909, 2274, 2255, 2237 },
      { report.objects, report["sphere test"], report["box test"], report["exact test"] }
    )
    assert.matches(
      "2909 objects without triangles: [^\n]* is missing.*\nNo occlusion",
      report.output
    )
    assert.is_nil(report["occlusion test"] or report["with occlusion"] or report.depths)
  end)

  it("hides what is behind an opaque mesh, and not what is behind glass", function()
    for mode, kept in pairs { OPAQUE = 1, BLEND = 2 } do
      sample.with_file(wall_and_prop(mode), function(path)
        local report = report_of(quoted(path))
        assert.same({ 2, kept }, { report["exact test"], report["occlusion test"] })
      end)
    end
  end)

  it("takes a path from the user's working directory", function()
    sample.with_file(sample.glb(sample.document()), function(path)
      local folder, name = path:match("^(.*/)(.*)$")
      assert.equal(1, report_of(quoted(name), folder).objects)
    end)
  end)

  it("says what is wrong with a file in one line, and fails", function()
    sample.with_file(sample.document { scenes = false }, function(path)
      local output, status = run(quoted(path))
      assert.same({ path .. ": the document has no scene\n", 1 }, { output, status })
    end)
  end)

  it("runs a script with the module and its arguments", function()
    sample.with_file('print(require("cull")._VERSION, ...) os.exit(3)', function(path)
      assert(os.rename(path, path .. ".lua"))
      local output, status = run(quoted(path .. ".lua") .. " 'a b' c")
      os.remove(path .. ".lua")
      assert.same({ cull._VERSION .. "\ta b\tc\n", 3 }, { output, status })
    end)
  end)

  it("shows its usage for arguments that it does not know", function()
    for arguments, wanted in pairs { ["--help"] = 0, ["--fast"] = 2, ["a.gltf b.gltf"] = 2 } do
      local output, status = run(arguments)
      assert.matches("^usage: ", output)
      assert.equal(wanted, status)
    end
  end)
end)
