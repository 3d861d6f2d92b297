-- A view's depth buffer as a BMP file: light is near, dark is far, and blue is where nothing hides.

local bytes = require "examples.support.bytes"
local cull = require "cull"

local SHADES = 255 -- The palette's last entry is for the open pixels.
local NEAR, FAR, OPEN = { 255, 246, 224 }, { 52, 30, 44 }, { 70, 120, 190 }
local FILE_HEADER_BYTES, INFO_HEADER_BYTES, PALETTE_BYTES = 14, 40, 4 * 256

---@param view cull.View
---@return number[] depths, integer width, integer height
local function read_depths(view)
  local buffer, depths = cull.Buffer.new(), {}
  local width, height = view:depth(buffer)
  local data = buffer:string()
  for pixel = 1, width * height do
    depths[pixel] = bytes.float32(data, 4 * (pixel - 1))
  end
  return depths, width, height
end

---Shades follow the logarithm of depth, so that what is close does not come out flat.
---@param depths number[]
---@return fun(depth: number): integer # its entry in the palette
local function shading(depths)
  local least, most = math.huge, -math.huge
  for _, depth in ipairs(depths) do
    if depth < math.huge then
      least, most = math.min(least, depth), math.max(most, depth)
    end
  end
  local unit = math.max(least, (most - least) / 100, 1e-30)
  local span = math.log(1 + math.max(most - least, unit / 100) / unit)
  return function(depth)
    if depth == math.huge then
      return SHADES
    end
    return math.floor((SHADES - 1) * math.log(1 + (depth - least) / unit) / span)
  end
end

---@return string
local function palette()
  local entries = {}
  for shade = 0, SHADES do
    local colour = {}
    for channel = 1, 3 do
      local mixed = NEAR[channel] + (FAR[channel] - NEAR[channel]) * shade / SHADES
      colour[channel] = shade == SHADES and OPEN[channel] or math.floor(mixed)
    end
    entries[shade + 1] = string.char(colour[3], colour[2], colour[1], 0)
  end
  return table.concat(entries)
end

---@param width integer
---@param height integer
---@param pixel_bytes integer
---@return string
local function header(width, height, pixel_bytes)
  local start = FILE_HEADER_BYTES + INFO_HEADER_BYTES + PALETTE_BYTES
  local one_plane_of_8_bits, parts = 0x00080001, { "BM" }
  local fields = { start + pixel_bytes, 0, start, INFO_HEADER_BYTES, width, height }
  for _, field in ipairs(fields) do
    parts[#parts + 1] = bytes.of_uint32(field)
  end
  return table.concat(parts) .. bytes.of_uint32(one_plane_of_8_bits) .. ("\0"):rep(24)
end

---@param view cull.View After a cull with occlusion.
---@return string
return function(view)
  local depths, width, height = read_depths(view)
  local shade_of, rows = shading(depths), {}
  for y = height - 1, 0, -1 do -- A BMP starts at the bottom, and pads its rows to four bytes.
    local row = {}
    for x = 1, width do
      row[x] = string.char(shade_of(depths[y * width + x]))
    end
    rows[#rows + 1] = table.concat(row) .. ("\0"):rep(-width % 4)
  end
  local pixels = table.concat(rows)
  return header(width, height, #pixels) .. palette() .. pixels
end
