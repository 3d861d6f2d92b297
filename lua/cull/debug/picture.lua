-- Puts the top-down picture together.

local Map = require "cull.debug.map"
local core = require "cull.core"
local dispatch = require "cull.dispatch"
local legend = require "cull.debug.legend"
local lighting = require "cull.debug.lighting"
local markup = require "cull.debug.markup"
local region = require "cull.debug.region"
local shapes = require "cull.debug.shapes"
local style = require "cull.debug.style"
local survey = require "cull.debug.survey"

local picture = {}

local explain_cull = dispatch(core.explain_cull)

local OPENING =
  '<svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" viewBox="0 0 %s %s">'

---@param options cull.SvgOptions
---@return cull.Frustum[] frustums
---@return fun(item: cull.Item): cull.Explanation explain
local function judge_of(options)
  local scene, view, camera = options.scene, options.view, options.camera
  local function explain(item)
    return view and view:explain(item) or explain_cull(scene, camera, item)
  end
  if view then
    return core.latest_camera(view), explain
  end
  return type(camera) == "table" and camera or { camera }, explain
end

---@param map cull.debug.Map
---@param items cull.debug.Survey
---@param lights cull.debug.Lighting
---@param frustums cull.Frustum[]
---@return string
local function render(map, items, lights, frustums)
  local width, height = Map.WIDTH + legend.WIDTH, Map.HEIGHT
  local parts = {
    markup.fill(OPENING, width, height, width, height),
    style.sheet(),
    markup.fill('<rect class="ground" width="%s" height="%s"/>', width, height),
  }
  for _, visible in ipairs { false, true } do -- What is kept must show through upper storeys.
    for _, mark in ipairs(items.marks) do
      if mark.explanation.visible == visible then
        shapes.item(parts, mark)
      end
    end
  end
  for _, lamp in ipairs(lights.lamps) do
    shapes.lamp(parts, map, lamp)
  end
  for _, frustum in ipairs(frustums) do
    shapes.camera(parts, map, frustum)
  end
  legend.draw(parts, map, items, lights, #frustums)
  parts[#parts + 1] = "</svg>\n"
  return table.concat(parts, "\n")
end

---@param options cull.SvgOptions Already checked.
---@return string
function picture.draw(options)
  local scene = options.scene
  local frustums, explain = judge_of(options)
  local camera = #frustums == 1 and options.view or frustums[1]
  local lights = lighting.study(options.lights or {}, options.shadows, camera)
  local items = scene:items()
  local map = Map.new(region.choose(scene, items, frustums), options.up or { 0, 1, 0 })
  local subject =
    { scene = scene, items = items, explain = explain, map = map, casters = lights.casters }
  return render(map, survey.take(subject), lights, frustums)
end

return picture
