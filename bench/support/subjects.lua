-- cull as a contender.
local cull = require "cull"
local native = require "bench.support.native"

local subjects = {}

---@param name string
---@param culler cull.Scene|cull.View
---@param cameras cull.Frustum[]
---@param out table|cull.Buffer
---@return bench.Contender
local function contender(name, culler, cameras, out)
  return {
    name = name,
    run = function(frame)
      culler:cull(cameras[frame], out)
    end,
    lists = function(frame)
      local _, count = culler:cull(cameras[frame], out)
      return { subjects.list(out, count) }
    end,
  }
end

---@param out table|cull.Buffer
---@param count integer
---@return integer[]
function subjects.list(out, count)
  return type(out) == "table" and out or native.unpack("uint32", out:pointer(), count)
end

---@param scene cull.Scene
---@param cameras cull.Frustum[]
---@return bench.Contender
function subjects.into_buffer(scene, cameras)
  return contender("scene:cull into a Buffer", scene, cameras, cull.Buffer.new())
end

---@param scene cull.Scene
---@param cameras cull.Frustum[]
---@return bench.Contender
function subjects.into_table(scene, cameras)
  return contender("scene:cull into a table", scene, cameras, {})
end

---@param name string
---@param view cull.View
---@param cameras cull.Frustum[]
---@return bench.Contender
function subjects.view_into_buffer(name, view, cameras)
  return contender(name, view, cameras, cull.Buffer.new())
end

---@param name string
---@param view cull.View
---@param cameras cull.Frustum[]
---@return bench.Contender
function subjects.view_into_table(name, view, cameras)
  return contender(name, view, cameras, {})
end

---@param count integer
---@return cull.Buffer items From 1 to `count`.
function subjects.item_buffer(count)
  local items = {}
  for item = 1, count do
    items[item] = item
  end
  return cull.Buffer.from_string(native.pack("uint32", items))
end

---@param passes cull.Pass[]
---@return integer[][]
function subjects.casters(passes)
  local lists = {}
  for i, pass in ipairs(passes) do
    lists[i] = subjects.list(pass.casters, pass.count)
  end
  return lists
end

return subjects
