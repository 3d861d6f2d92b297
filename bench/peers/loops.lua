-- Culling loops written in Lua, for Lua tables and FFI arrays alike. Boxes are six columns, the
-- planes are unrolled, and each plane picks its three columns once, outside the loop.
local worlds = require "bench.support.worlds"

---@alias bench.Loop fun(columns: table, count: integer, planes: number[][], out: any): integer

local loops = {}

---@param world bench.World
---@param new_column fun(): any
---@return table columns Minimum x, y, z, then maximum, each indexed from 1.
function loops.columns(world, new_column)
  local columns = {}
  for i = 1, 6 do
    columns[i] = new_column()
  end
  for item = 1, world.count do
    for i, value in ipairs(worlds.corners(world, item)) do
      columns[i][item] = value
    end
  end
  return columns
end

---@param columns table
---@param plane number[]
---@return number a, number b, number c, number threshold, any xs, any ys, any zs
local function facing(columns, plane)
  local a, b, c = plane[1], plane[2], plane[3]
  local x, y, z = a > 0 and 4 or 1, b > 0 and 5 or 2, c > 0 and 6 or 3
  return a, b, c, -plane[4], columns[x], columns[y], columns[z]
end

-- The loops differ only in their test, which must be inline to be fast.
local TEMPLATE = [[
  local facing, min = ...
  return function(columns, count, planes, out)
    %s
    local kept = 0
    for i = 1, count do
      if %s then
        kept = kept + 1
        out[kept] = i
      end
    end
    return kept
  end
]]
local PLANE = "local a#, b#, c#, d#, x#, y#, z# = facing(columns, planes[#])"
local REACH = "a# * x#[i] + b# * y#[i] + c# * z#[i]"

---@param code string With # for the plane's number.
---@param separator string
---@return string
local function unroll(code, separator)
  local copies = {}
  for plane = 1, 6 do
    copies[plane] = code:gsub("#", tostring(plane))
  end
  return table.concat(copies, separator)
end

---@param test string
---@return bench.Loop
local function compile(test)
  return assert(load(TEMPLATE:format(unroll(PLANE, "\n"), test)))(facing, math.min)
end

---Stops at the first plane that rejects: the least work for an interpreter.
---@return bench.Loop
function loops.early_out()
  return compile(unroll(REACH .. " > d#", " and "))
end

---Takes one branch a box: more arithmetic, but a single trace for a compiler.
---@return bench.Loop
function loops.one_branch()
  return compile("min(" .. unroll(REACH .. " - d#", ", ") .. ") > 0")
end

return loops
