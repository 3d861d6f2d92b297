-- Matrix conventions, written out from their definitions.
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"

local conventions = {}

local defold_keys = lists.generate(16, function(i)
  return ("m%d%d"):format((i - 1) % 4, math.ceil(i / 4) - 1)
end)
local raylib_keys = lists.generate(16, function(i)
  return "m" .. (i - 1)
end)

conventions.LAYOUTS = { "column", "row", "nested_row", "nested_column", defold_keys }

conventions.PRESETS = {
  opengl = {},
  vulkan = { depth = "0..1", flip_y = true },
  cpml = {},
  g3d = { layout = "row" },
  ["3dreamengine"] = { layout = "row" },
  menori = {},
  lovr = { depth = "0..1", flip_y = true, reversed = true },
  defold = { layout = defold_keys },
  raylib = { layout = raylib_keys },
}

-- Every preset's name, and every combination of the four fields.
conventions.ALL = lists.keys(conventions.PRESETS)
for _, layout in ipairs(conventions.LAYOUTS) do
  for bits = 0, 7 do
    table.insert(conventions.ALL, {
      layout = layout,
      depth = bits % 2 == 0 and "-1..1" or "0..1",
      reversed = bits % 4 >= 2,
      flip_y = bits >= 4,
    })
  end
end

function conventions.fields(convention)
  return conventions.PRESETS[convention] or convention or {}
end

-- That of a cube map's faces, which the host's picture does not decide.
function conventions.of_faces(convention)
  if type(convention) ~= "string" then
    return convention
  end
  local flip_y = convention == "g3d" or convention == "menori"
  return lists.with(conventions.PRESETS[convention], { flip_y = flip_y })
end

-- The depths of the near and far planes after the division by w.
function conventions.depths(convention)
  local fields = conventions.fields(convention)
  local low = fields.depth == "0..1" and 0 or -1
  if fields.reversed then
    return 1, low
  end
  return low, 1
end

local function nest(m)
  return lists.generate(4, function(i)
    return lists.slice(m, 4 * i - 3, 4 * i)
  end)
end

-- A column-major matrix in the convention's layout.
function conventions.lay_out(m, convention)
  local layout = conventions.fields(convention).layout or "column"
  if type(layout) == "table" then
    local keyed = {}
    for i, key in ipairs(layout) do
      keyed[key] = m[i]
    end
    return keyed
  end
  local flat = layout:find "row" and matrix.transpose(m) or m
  return layout:find "nested" and nest(flat) or flat
end

return conventions
