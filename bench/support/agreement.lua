-- Checks that cull and a peer return the same objects. Each difference is judged in double
-- precision, and must come from the frustum's own bounding box or from float32 rounding.
local worlds = require "bench.support.worlds"

-- Eight steps that cull pads its boxes by, and eight for rounding a plane and summing its terms.
local MARGIN = 16 * 2 ^ -24

local agreement = {}

---@param box number[]
---@param plane number[]
---@return number miss How far outside the plane the box is; negative if it reaches in.
---@return number margin The float32 margin at these coordinates.
local function miss_of(box, plane)
  local reach, magnitude = plane[4], math.abs(plane[4])
  for axis = 1, 3 do
    local low, high = plane[axis] * box[axis], plane[axis] * box[axis + 3]
    reach = reach + math.max(low, high)
    magnitude = magnitude + math.max(math.abs(low), math.abs(high))
  end
  return -reach, MARGIN * magnitude
end

---@param box number[]
---@param volume bench.Volume
---@return "in"|"just in"|"just out"|"out" verdict "just" is within the float32 margin.
function agreement.plane_test(box, volume)
  local is_out, is_close = false, false
  for _, plane in ipairs(volume.planes) do
    local miss, margin = miss_of(box, plane)
    if miss > margin then
      return "out"
    end
    is_out, is_close = is_out or miss >= 0, is_close or miss >= -margin
  end
  return is_out and "just out" or is_close and "just in" or "in"
end

---@param box number[]
---@param volume bench.Volume
---@return boolean
local function cull_may_drop(box, volume)
  local verdict = agreement.plane_test(box, volume)
  if verdict == "out" then
    return false -- cull is right, but the peer is not doing the same job.
  end
  for axis = 1, 3 do
    if box[axis] >= volume.max[axis] or box[axis + 3] <= volume.min[axis] then
      return true
    end
  end
  return verdict == "just out"
end

---@param box number[]
---@param volume bench.Volume
---@return boolean
local function cull_may_keep(box, volume)
  local verdict = agreement.plane_test(box, volume)
  return verdict == "just in" or verdict == "just out"
end

---@param list integer[]
---@return table<integer, true>
local function set_of(list)
  local set = {}
  for _, item in ipairs(list) do
    if set[item] then
      error(("item %d is listed twice"):format(item))
    end
    set[item] = true
  end
  return set
end

---@param list integer[]
---@param other integer[]
---@return integer[] items Those of `list` that `other` lacks.
function agreement.missing(list, other)
  local present, items = set_of(other), {}
  for _, item in ipairs(list) do
    if not present[item] then
      items[#items + 1] = item
    end
  end
  return items
end

---@param world bench.World
---@param volume bench.Volume
---@param ours integer[]
---@param theirs integer[]
---@return string? complaint
local function compare(world, volume, ours, theirs)
  for _, item in ipairs(agreement.missing(theirs, ours)) do
    if not cull_may_drop(worlds.corners(world, item), volume) then
      return ("only the peer returns item %d"):format(item)
    end
  end
  for _, item in ipairs(agreement.missing(ours, theirs)) do
    if not cull_may_keep(worlds.corners(world, item), volume) then
      return ("only cull returns item %d"):format(item)
    end
  end
  return nil
end

---@param frame bench.Frame
---@param number integer
---@param ours integer[][]
---@param peer bench.Contender
local function check_frame(frame, number, ours, peer)
  local theirs = peer.lists(number)
  for i, volume in ipairs(frame.volumes) do
    local complaint = compare(frame.world, volume, ours[i], theirs[i])
    if complaint then
      error(("cull and %s differ in frame %d, list %d: %s"):format(peer.name, number, i, complaint))
    end
  end
end

---Raises unless every peer that gives lists agrees with cull on every frame.
---@param frames bench.Frame[]
---@param contenders bench.Contender[] cull, then its peers.
---@return number entries The mean number that cull lists in a frame.
function agreement.check(frames, contenders)
  local entries = 0
  for number, frame in ipairs(frames) do
    local ours = contenders[1].lists(number)
    for _, list in ipairs(ours) do
      entries = entries + #list
    end
    for rank = 2, #contenders do
      if contenders[rank].lists then
        check_frame(frame, number, ours, contenders[rank])
      end
    end
  end
  assert(entries > 0, "nothing is visible, so nothing was compared")
  return entries / #frames
end

return agreement
