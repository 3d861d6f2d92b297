-- The two ways to draw fewer shadow casters, for each kind of light: `receivers` shortens the
-- lists, and `changed` skips whole maps. A van drives through the town in every run.
--
--   examples/run examples/shadows.lua

local cull = require "cull"

local FRAMES, LAMPS = 240, 32
local LAPS_A_FRAME = 1 / 2400

local town = require("examples.support.town").generate(LAMPS)
local scene = cull.Scene.new()
scene:add("van", cull.Aabb.from_center({ 0, 1.2, 0 }, { 2.5, 1.2, 1 }))
for _, object in ipairs(town.objects) do
  scene:add(object.name, object.bounds, { transform = object.transform })
end

local sun = cull.Light.directional { direction = { 1, -2, 0.5 }, distance = 150 }
local searchlight = cull.Light.spot {
  position = { 0, 30, 0 },
  direction = { -1, -1, 1 },
  half_angle = 0.6,
  range = 90,
}

---@param passes cull.Pass[]
---@return integer listed Casters in all the passes.
---@return integer drawn Casters in the passes whose maps must be drawn again.
local function count_casters(passes)
  local listed, drawn = 0, 0
  for _, pass in ipairs(passes) do
    listed = listed + pass.count
    if pass.changed then
      drawn = drawn + pass.count -- A game draws pass.casters with pass.view and pass.projection.
    end
  end
  return listed, drawn
end

---@param lights cull.Light[]
---@param receivers boolean
---@param pace number 0 for a camera that stands still.
---@return number listed, number drawn Casters a frame.
local function run(lights, receivers, pace)
  local shadows = cull.ShadowRenderer.new(scene, { receivers = receivers })
  local camera, lit = cull.Frustum.perspective(town.camera_at(0)), {}
  local all_listed, all_drawn = 0, 0
  for frame = 1, FRAMES do
    scene:set_position("van", -70 + frame / 3, 0, 32)
    camera:set_perspective(town.camera_at(frame * pace))
    for _, light in ipairs((shadows:visible_lights(lights, camera, lit))) do
      local listed, drawn = count_casters(shadows:cull(light, camera))
      all_listed, all_drawn = all_listed + listed, all_drawn + drawn
    end
  end
  return all_listed / FRAMES, all_drawn / FRAMES
end

---@param name string
---@param lights cull.Light[]
local function compare(name, lights)
  for _, pace in ipairs { 0, LAPS_A_FRAME } do
    local all, changed = run(lights, false, pace)
    local receivers, both = run(lights, true, pace)
    local camera = pace == 0 and "still" or "moving"
    print(("%-8s%-8s%10.0f%10.0f%10.0f%10.0f"):format(name, camera, all, receivers, changed, both))
  end
end

print(("Shadow casters drawn a frame, in a town of %d objects"):format(#scene))
print(("%-8s%-8s%10s%10s%10s%10s"):format("light", "camera", "all", "receivers", "changed", "both"))
compare("sun", { sun })
compare("spot", { searchlight })
compare("lamps", town.lights)
