-- What is drawn over the picture: counts, times, keys, and outlines.
local cull = require "cull"
local debug_lines = require("cull.debug").lines

local graphics = love.graphics
local MARGIN, PADDING, LINE = 14, 12, 20
local COLUMN_ENDS = { 70, 130, 195, 300, 365, 435 }
local BRIGHT, DIM, ACCENT = { 1, 1, 1 }, { 0.72, 0.76, 0.85 }, { 1, 0.8, 0.4 }
local KEYS = "C  culling     O  occlusion     F  freeze the culling camera     "
  .. "W A S D Q E  fly     drag  look     Esc  quit"

local hud = {}

---@param top number
---@param width number
---@param lines integer
local function panel(top, width, lines)
  graphics.setColor(0.04, 0.05, 0.1, 0.8)
  graphics.rectangle("fill", MARGIN, top, width + 2 * PADDING, lines * LINE + PADDING, 6)
  graphics.translate(MARGIN + PADDING, top + PADDING / 2 + 2)
end

---@param color number[]
---@param cells any[] the first may be of any width
local function row(color, cells)
  graphics.setColor(color)
  graphics.print(cells[1])
  for i = 2, #cells do
    graphics.printf(tostring(cells[i]), 0, 0, COLUMN_ENDS[i], "right")
  end
  graphics.translate(0, LINE)
end

---A software renderer takes seconds for a frame, on the processors that the culls need too.
---@return boolean
local function shows_times()
  return not select(4, graphics.getRendererInfo()):find "llvmpipe"
end

---@param name string
---@param part village.Part
local function part_row(name, part)
  local time = shows_times() and ("%.2f"):format(1000 * part.cull_seconds) or "-"
  local has_maps = name ~= "camera"
  local drawn, reused = has_maps and part.maps_drawn or "", has_maps and part.maps_reused or ""
  row(BRIGHT, { name, part.objects, part.trees, drawn, reused, time })
end

---@param renderer village.Renderer
---@param frozen boolean
function hud.draw_counts(renderer, frozen)
  local parts, world = renderer.parts, renderer.stage.world
  local state = (parts.camera.culling and "Culling on" or "Culling off")
    .. (parts.camera.culling and renderer.occlusion and ", with occlusion" or "")
    .. (frozen and ", frozen" or "")
  local frame_time = ("frame %.0f ms"):format(1000 * love.timer.getDelta())
  graphics.push "all"
  panel(MARGIN, COLUMN_ENDS[#COLUMN_ENDS], 6)
  row(ACCENT, { state, "", "", "", "", shows_times() and frame_time or "no GPU, so no times" })
  row(DIM, { "", "objects", "trees", "maps drawn", "reused", "cull ms" })
  row(DIM, { "world", #world.objects, #world.trees })
  part_row("camera", parts.camera)
  part_row("sun", parts.sun)
  part_row("lamps", parts.lamps)
  graphics.pop()
end

function hud.draw_keys()
  graphics.push "all"
  panel(graphics.getHeight() - MARGIN - LINE - PADDING, graphics.getFont():getWidth(KEYS), 1)
  row(DIM, { KEYS })
  graphics.pop()
end

---@param m number[]
---@param segments number[]
---@param first integer
---@return number x, number y, number w
local function to_clip(m, segments, first)
  local x, y, z = segments[first], segments[first + 1], segments[first + 2]
  return m[1] * x + m[5] * y + m[9] * z + m[13],
    m[2] * x + m[6] * y + m[10] * z + m[14],
    m[4] * x + m[8] * y + m[12] * z + m[16]
end

---Where a segment's end is on screen, once pulled along the segment to be in front of the eye.
---@param point number[] in clip space
---@param other number[] the segment's other end
---@return number x, number y
local function to_screen(point, other)
  local share = point[3] < 1 and (1 - point[3]) / (other[3] - point[3]) or 0
  local x, y = point[1] + share * (other[1] - point[1]), point[2] + share * (other[2] - point[2])
  local w = math.max(point[3], 1)
  return graphics.getWidth() * (1 + x / w) / 2, graphics.getHeight() * (1 - y / w) / 2
end

---@param shape cull.Frustum|cull.Aabb
---@param matrix number[] from its space to clip space
---@param color number[]
local function draw_edges(shape, matrix, color)
  local segments = debug_lines(shape)
  graphics.push "all"
  graphics.setColor(color)
  for i = 1, #segments, 6 do
    local from, to = { to_clip(matrix, segments, i) }, { to_clip(matrix, segments, i + 3) }
    if from[3] > 1 or to[3] > 1 then
      local x, y = to_screen(from, to)
      graphics.line(x, y, to_screen(to, from))
    end
  end
  graphics.pop()
end

---@param frustum cull.Frustum
---@param camera village.Camera
function hud.draw_outline(frustum, camera)
  draw_edges(frustum, cull.mat4.multiply(camera.projection, camera.view), BRIGHT)
end

---Boxes what is under the pointer, and names it.
---@param pick village.Pick
---@param camera village.Camera
function hud.draw_pick(pick, camera)
  local matrix =
    cull.mat4.multiply(camera.projection, cull.mat4.multiply(camera.view, pick.transform))
  draw_edges(pick.model.bounds:bounds(), matrix, ACCENT)
  local label, x, y =
    ("%s, %.0f m"):format(pick.model.name, pick.distance), love.mouse.getPosition()
  graphics.push "all"
  graphics.translate(x, y)
  panel(0, graphics.getFont():getWidth(label), 1)
  row(ACCENT, { label })
  graphics.pop()
end

return hud
