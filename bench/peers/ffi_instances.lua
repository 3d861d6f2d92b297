-- Instances on LuaJIT's FFI: the matrices in one array, and their world boxes kept beside them.
local ffi = require "ffi"
local ffi_boxes = require "bench.peers.ffi_boxes"
local worlds = require "bench.support.worlds"

local FLOATS, RECORD_BYTES = 16, 64

---@class bench.FfiInstances
---@field package count integer
---@field package matrices any Instance i starts at float 16 i.
---@field package columns table
---@field package packed any The survivors' matrices.
local FfiInstances = {}
FfiInstances.__index = FfiInstances

---@param world bench.World
---@return bench.FfiInstances instances Of one cube, each under its `worlds.turned_matrix`.
function FfiInstances.new(world)
  local self = { count = world.count, columns = ffi_boxes.columns(worlds.turned(world)) }
  self.matrices = ffi.new("float[?]", FLOATS * (world.count + 1))
  self.packed = ffi.new("float[?]", FLOATS * world.count)
  for item = 1, world.count do
    for i, value in ipairs(worlds.turned_matrix(world, item)) do
      self.matrices[FLOATS * item + i - 1] = value
    end
  end
  return setmetatable(self, FfiInstances)
end

---@param count integer
---@param items any
function FfiInstances:pack(count, items)
  local packed, matrices = self.packed, self.matrices
  for i = 1, count do
    ffi.copy(packed + FLOATS * (i - 1), matrices + FLOATS * items[i], RECORD_BYTES)
  end
end

---@return fun(records: any, count: integer): integer[] identify Says whose matrices were packed.
function FfiInstances:identifier()
  local items = {}
  for item = 1, self.count do
    items[ffi.string(self.matrices + FLOATS * item, RECORD_BYTES)] = item
  end
  return function(records, count)
    local list, floats = {}, ffi.cast("float *", records)
    for i = 1, count do
      local record = ffi.string(floats + FLOATS * (i - 1), RECORD_BYTES)
      list[i] = assert(items[record], "a packed record is no instance's matrix")
    end
    return list
  end
end

---@param frames bench.Frame[]
---@param identify fun(records: any, count: integer): integer[]
---@return bench.Contender[] contenders Each loop, followed by packing.
function FfiInstances:contenders(frames, identify)
  local contenders = ffi_boxes.contenders(frames, self.columns)
  for _, contender in ipairs(contenders) do
    local find_items = contender.run
    function contender.run(frame)
      local count, items = find_items(frame)
      self:pack(count, items)
      return count
    end
    function contender.lists(frame)
      return { identify(self.packed, contender.run(frame)) }
    end
  end
  return contenders
end

---@param counts integer[] Survivors, by frame.
---@return bench.Contender contender One memcpy of as many bytes as they take.
function FfiInstances:plain_copy(counts)
  return {
    name = "plain copy of the survivors",
    run = function(frame)
      ffi.copy(self.packed, self.matrices, RECORD_BYTES * counts[frame])
    end,
  }
end

---@param low any
---@param high any
---@param item integer
---@param row any The matrix, offset to the row of this axis.
local function bound_axis(low, high, item, row)
  local reach = math.abs(row[0]) + math.abs(row[4]) + math.abs(row[8])
  low[item], high[item] = row[12] - reach, row[12] + reach
end

---@param items integer[]
---@param data lightuserdata A matrix for each.
function FfiInstances:set_transforms(items, data)
  local source, matrices, columns = ffi.cast("float *", data), self.matrices, self.columns
  for i = 1, #items do
    local item, matrix = items[i], source + FLOATS * (i - 1)
    ffi.copy(matrices + FLOATS * item, matrix, RECORD_BYTES)
    bound_axis(columns[1], columns[4], item, matrix)
    bound_axis(columns[2], columns[5], item, matrix + 1)
    bound_axis(columns[3], columns[6], item, matrix + 2)
  end
end

return FfiInstances
