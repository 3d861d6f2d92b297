-- Pictures and audits of what a cull decides, and outlines for the host's own debug drawing.

require((... or "cull.debug"):match "^(.*)[./]debug$") -- first, as the folder may have another name

local arguments = require "cull.debug.arguments"
local core = require "cull.core"
local lines = require "cull.debug.lines"
local picture = require "cull.debug.picture"
local report = require "cull.debug.audit"

---@class cull.SvgOptions
---@field scene cull.Scene
---@field camera? cull.Camera Judged by the default rules. Give this or `view`.
---@field view? cull.View Judged by its rules, for its latest camera.
---@field lights? cull.Light[]
---@field shadows? cull.ShadowRenderer Colours the items that cast the shadows of `lights`.
---@field up? cull.Vector The axis that points at the reader. Default +Y.

---@param name string
---@param ... any What follows the call's last argument.
local function refuse_surplus_table(name, ...)
  for position = 1, select("#", ...) do
    if type((select(position, ...))) == "table" then
      error(("cull.debug.%s: a table follows the last argument; leave it out"):format(name), 3)
    end
  end
end

---@class cull.debug
local pictures = {}

---A top-down SVG picture, with items coloured by why they were kept or dropped.
---@param options cull.SvgOptions
---@return string
function pictures.svg(options, ...)
  refuse_surplus_table("svg", ...)
  local problem = arguments.svg_problem(options)
  if problem then
    error("cull.debug.svg: " .. problem, 2)
  end
  return picture.draw(options)
end

---The outline of a shape as line segments, six numbers each: x, y, z of one end, then the other.
---@param shape cull.Frustum|cull.Bounds
---@param out? number[]
---@return number[] numbers, integer count
function pictures.lines(shape, out, ...)
  refuse_surplus_table("lines", ...)
  local problem = arguments.lines_problem(shape, out)
  if problem then
    error("cull.debug.lines: " .. problem, 2)
  end
  out = out or {}
  local count = lines[arguments.type_of(shape)](shape, out)
  for index = #out, count + 1, -1 do
    out[index] = nil
  end
  return out, count
end

---Checks a view's latest cull against what its camera really sees, with a ray for each pixel.
---@param view cull.View
---@param resolution? integer The picture's height, from 1 to 4,320. Default 270.
---@param options? cull.AuditOptions
---@return cull.Audit
function pictures.audit(view, resolution, options, ...)
  refuse_surplus_table("audit", ...)
  return report(view, core.audit(view, resolution, options))
end

return pictures
