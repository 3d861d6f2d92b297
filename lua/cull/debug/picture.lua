-- Puts the top-down picture together.

local Map = require "cull.debug.map"
local core = require "cull.core"
local cull = require "cull"
local legend = require "cull.debug.legend"
local lighting = require "cull.debug.lighting"
local markup = require "cull.debug.markup"
local region = require "cull.debug.region"
local shapes = require "cull.debug.shapes"
local style = require "cull.debug.style"
local survey = require "cull.debug.survey"

local picture = {}

local ALL_LAYERS = 0xFFFFFFFF
local OPENING =
  '<svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" viewBox="0 0 %s %s">'

---A view that can explain the camera. Its one cull matches no layer, so that it returns no item
---and leaves `visible_this_frame` alone.
---@param scene cull.Scene
---@param camera cull.Camera
---@return cull.View
local function view_through(scene, camera)
  local view = cull.View.new(scene, { layers = 0, eye = { 0, 0, 0 } })
  view:cull(camera)
  view:set { layers = ALL_LAYERS }
  return view
end

---Explains as `scene:cull` judges, which knows no distances. A view judges those after the frustum.
---@param view cull.View
---@param item cull.Item
---@return cull.Explanation
local function explain_without_distances(view, item)
  local explanation = view:explain(item)
  return explanation.reason == "distance" and { visible = true, reason = "visible" } or explanation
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
  for _, mark in ipairs(items.marks) do
    shapes.item(parts, mark)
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
  local view = options.view or view_through(scene, options.camera)
  local frustums = core.latest_camera(view)
  local lights = lighting.study(options.lights or {}, options.shadows, frustums[1])
  local items = scene:items()
  local map = Map.new(region.choose(scene, items, frustums), options.up or { 0, 1, 0 })
  local subject = { scene = scene, items = items, view = view, map = map, casters = lights.casters }
  subject.explain = options.view and view.explain or explain_without_distances
  return render(map, survey.take(subject), lights, frustums)
end

return picture
