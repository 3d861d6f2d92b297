-- Draws items, cameras and lights on the map. Each function appends elements to `parts`.

local Map = require "cull.debug.map"
local cull = require "cull"
local hull = require "cull.debug.hull"
local markup = require "cull.debug.markup"

local shapes = {}

local LONGEST_NAME = 60
local SMALLEST_SIDE = 1.6 -- Pixels, so that points and flat boxes show.
local CONE_SIDES = 24

---@param mark cull.debug.Mark
---@return string
local function hover_text(mark)
  local explanation = mark.explanation
  local text = markup.shorten(tostring(mark.item), LONGEST_NAME) .. ": " .. explanation.reason
  if explanation.plane then
    text = text .. (" (%s, by %.3g)"):format(explanation.plane, explanation.margin)
  elseif explanation.occluder ~= nil then
    text = text .. " by " .. markup.shorten(tostring(explanation.occluder), LONGEST_NAME)
  end
  return mark.only_casts and text .. ", casts a shadow" or text
end

---@param parts string[]
---@param mark cull.debug.Mark
function shapes.item(parts, mark)
  local width, height = math.max(mark.width, SMALLEST_SIDE), math.max(mark.height, SMALLEST_SIDE)
  parts[#parts + 1] = markup.fill(
    '<rect class="%s" x="%s" y="%s" width="%s" height="%s"><title>%s</title></rect>',
    mark.shade and mark.class .. " " .. mark.shade or mark.class,
    mark.x - (width - mark.width) / 2,
    mark.y - (height - mark.height) / 2,
    width,
    height,
    markup.escape(hover_text(mark))
  )
end

---@param parts string[]
---@param map cull.debug.Map
---@param frustum cull.Frustum
function shapes.camera(parts, map, frustum)
  parts[#parts + 1] = markup.polygon("camera", map:outline((frustum:planes())))
  if frustum:eye() then
    local x, y = map:project(frustum:eye())
    parts[#parts + 1] = markup.circle("eye", x, y, 5)
  end
end

---The outline of a spot's cone: its apex, and the rim of its base.
---@param map cull.debug.Map
---@param spot cull.LightOptions
---@return number[][]
local function cone_outline(map, spot)
  local ahead = cull.mat4.look_at({ 0, 0, 0 }, spot.direction, { 0, 1, 0 })
  local radius = spot.range * math.tan(spot.half_angle)
  local apex = spot.position --[[@as number[] ]]
  local points = { { map:project(apex[1], apex[2], apex[3]) } }
  for side = 1, CONE_SIDES do
    local angle = 2 * math.pi * side / CONE_SIDES
    local x, y, rim = radius * math.cos(angle), radius * math.sin(angle), {}
    for axis = 1, 3 do
      -- The rows of a view matrix are its right, up and backward axes.
      local right, up, back = ahead[4 * axis - 3], ahead[4 * axis - 2], ahead[4 * axis - 1]
      rim[axis] = apex[axis] + x * right + y * up - spot.range * back
    end
    points[side + 1] = { map:project(rim[1], rim[2], rim[3]) }
  end
  return hull(points)
end

---@param parts string[]
---@param map cull.debug.Map
---@param cascades cull.Pass[]
local function draw_cascades(parts, map, cascades)
  for number, pass in ipairs(cascades) do
    local outline = map:outline((pass.frustum:planes()))
    parts[#parts + 1] = markup.polygon("cascade", outline)
    if #outline > 0 then
      local x = math.max(4, math.min(outline[1][1] + 6, Map.WIDTH - 12))
      local y = math.max(16, math.min(outline[1][2] + 4, Map.HEIGHT - 6))
      parts[#parts + 1] = markup.text("cascade-number", x, y, tostring(number))
    end
  end
end

---@param parts string[]
---@param map cull.debug.Map
---@param lamp cull.debug.Lamp
function shapes.lamp(parts, map, lamp)
  if lamp.kind == "directional" then
    return draw_cascades(parts, map, lamp.cascades)
  end
  local position = lamp.options.position --[[@as number[] ]]
  local x, y = map:project(position[1], position[2], position[3])
  local class = lamp.in_view and "light" or "idle-light"
  parts[#parts + 1] = lamp.kind == "spot" and markup.polygon(class, cone_outline(map, lamp.options))
    or markup.circle(class, x, y, map:pixels(lamp.options.range))
  parts[#parts + 1] = markup.circle(class .. " bulb", x, y, 2.5)
end

return shapes
