local Box = require "spec.support.box"
local Camera = require "spec.support.camera"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lights = require "spec.support.lights"
local lists = require "spec.support.lists"
local reference_data = require "spec.support.reference_data"
local vector = require "spec.support.vector"

local function passes_of(scene, options, renderer_options)
  return cull.ShadowRenderer.new(scene, renderer_options):cull(cull.Light.omni(options))
end

describe("an omni light's passes", function()
  it("have the matrices and frustums of the six cube faces", function()
    for _, options in ipairs {
      { position = { 3, -4, 5 }, range = 20 },
      { position = { 0, 0, 0 }, range = 7, near = 0.5, fov = 1.7 },
    } do
      local passes = passes_of(cull.Scene.new(), options)
      assert.equal(6, #passes)
      for number, face in ipairs(Camera.omni_faces(options)) do
        local pass = passes[number]
        expect.close({ face:projection(), face:view() }, { pass.projection, pass.view }, 1e-6)
        expect.close(face:volume().planes, (pass.frustum:planes()), 1e-4)
        expect.close(options.position, { pass.frustum:eye() })
      end
    end
  end)

  for _, index in ipairs(fixtures.INDEXES) do
    describe("on the " .. index .. " index", function()
      local LAMP = { position = { 0, 0, 0 }, range = 10 }

      it("list a caster in a corner, beyond the range sphere", function()
        local scene = fixtures.scene(
          { corner = { 9, 9, 9 }, past = { 11, 0, 0 } },
          { index = index }
        )
        local passes = passes_of(scene, LAMP)
        assert.same({ 1, 3, 5 }, lights.passes_with(passes, "corner"))
        assert.same({}, lights.passes_with(passes, "past"))
      end)

      it("list a caster beyond `range` to the side of a wide face", function()
        local scene = fixtures.scene({ aside = { 9, 14, 0 } }, { index = index })
        assert.same(
          { 1 },
          lights.passes_with(passes_of(scene, lists.with(LAMP, { fov = 2.1 })), "aside")
        )
      end)

      it("list what surrounds the light six times, and an empty box never", function()
        local scene = fixtures.scene({ shade = { 0, 0, 0 } }, { index = index })
        scene:add("sky", fixtures.infinite_box())
        scene:add("nothing", cull.Aabb.empty())
        for _, pass in ipairs(passes_of(scene, LAMP)) do
          expect.items({ "shade", "sky" }, pass.casters, pass.count)
        end
        local clipped = passes_of(scene, lists.with(LAMP, { near = 1 }))
        assert.same({}, lights.passes_with(clipped, "shade"))
      end)

      it("list each of a crowd once, whatever its size", function()
        local places =
          { { 5, 0, 0 }, { -5, 0, 0 }, { 0, 5, 0 }, { 0, -5, 0 }, { 0, 0, 5 }, { 0, 0, -5 } }
        local scene, expected = cull.Scene.new { index = index }, { {}, {}, {}, {}, {}, {} }
        local shadows, lamp = cull.ShadowRenderer.new(scene), cull.Light.omni(LAMP)
        for item = 1, 1100 do
          local face = item % 6 + 1
          scene:add(item, cull.Aabb.from_center(places[face], { 1, 1, 1 }))
          table.insert(expected[face], item)
          local pass = shadows:cull(lamp)[face]
          assert.equal(#expected[face], pass.count)
        end
        for face, pass in ipairs(shadows:cull(lamp)) do
          expect.items(expected[face], pass.casters, pass.count)
        end
      end)

      it("lose nothing that overlaps a face, at 90 degrees and wider", function()
        local random, overlaps, misses = Random.new(2), 0, 0
        for _, fov in ipairs { math.pi / 2, 1.6, 2, 2.7 } do
          for _, distance in ipairs { 0, 300, 1e6 } do
            local options = { position = vector.scale(random:direction(), distance), fov = fov }
            options.range = random:number(20, 120)
            options.near = random:chance(0.5) and options.range / 10 or nil
            local faces = Camera.omni_faces(options)
            local boxes = lists.generate(120, function()
              return generate.box_near_view(random, random:pick(faces))
            end)
            local scene = fixtures.scene_of_boxes(boxes, { index = index })
            local loose, exact =
              passes_of(scene, options), passes_of(scene, options, { exact = true })
            local slack = 1e-2 + distance * 2 ^ -18
            for number, face in ipairs(faces) do
              local volume = face:volume()
              local listed, refined =
                lists.set(loose[number].casters), lists.set(exact[number].casters)
              for item, box in ipairs(boxes) do
                local gap = volume:gap(box)
                if gap < 0 then
                  overlaps = overlaps + 1
                  expect.that(
                    listed[item] and refined[item],
                    "face %d lost %d at fov %g",
                    number,
                    item,
                    fov
                  )
                elseif gap > slack then
                  misses = misses + 1
                  expect.that(not refined[item], "exact face %d kept a box %g away", number, gap)
                  local kept_far = listed[item] and volume:coarse_gap(box) > slack
                  expect.that(not kept_far, "face %d kept a box %g away", number, gap)
                end
              end
            end
          end
        end
        expect.at_least(1000, overlaps, "overlaps")
        expect.at_least(1000, misses, "misses")
      end)

      it("match PlayCanvas", function()
        local answers = reference_data.load("answers/omni.lua", pending)
        local boxes = lists.map(answers.casters, function(caster)
          return Box.around(lists.slice(caster, 1, 3), lists.slice(caster, 4, 6))
        end)
        local scene = fixtures.scene_of_boxes(boxes, { index = index })
        for _, light in ipairs(answers.lights) do
          local passes = passes_of(scene, {
            position = light.position,
            range = light.range,
            near = light.near,
            fov = math.rad(light.fov_degrees),
          })
          for number, face in ipairs { "px", "nx", "py", "ny", "pz", "nz" } do
            expect.items(light.faces[face], passes[number].casters, passes[number].count)
          end
        end
        expect.at_least(10, #answers.lights, "lights")
      end)
    end)
  end

  it("are filled in one walk", function()
    local scene = fixtures.scene(
      lists.generate(200, function(i)
        return { i / 20 - 5, 1, 1 }
      end),
      { index = "flat" }
    )
    passes_of(scene, { position = { 0, 0, 0 }, range = 10 })
    local tested = scene:stats().boxes_tested
    expect.that(tested >= 200 and tested < 400, "%d boxes were tested", tested)
  end)
end)
