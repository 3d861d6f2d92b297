-- cull as a contender.
local cull = require "cull"
local native = require "bench.support.native"

local subjects = {}

---@param name string
---@param scene cull.Scene
---@param cameras cull.Frustum[]
---@param out table|cull.Buffer
---@param read fun(count: integer): integer[]
---@return bench.Contender
local function scene_cull(name, scene, cameras, out, read)
  return {
    name = name,
    run = function(frame)
      scene:cull(cameras[frame], out)
    end,
    lists = function(frame)
      local _, count = scene:cull(cameras[frame], out)
      return { read(count) }
    end,
  }
end

---@param scene cull.Scene
---@param cameras cull.Frustum[]
---@return bench.Contender
function subjects.into_buffer(scene, cameras)
  local buffer = cull.Buffer.new()
  return scene_cull("scene:cull into a Buffer", scene, cameras, buffer, function(count)
    return native.unpack("uint32", buffer:pointer(), count)
  end)
end

---@param scene cull.Scene
---@param cameras cull.Frustum[]
---@return bench.Contender
function subjects.into_table(scene, cameras)
  local out = {}
  return scene_cull("scene:cull into a table", scene, cameras, out, function()
    return out
  end)
end

---@param passes cull.Pass[]
---@return integer[][]
function subjects.casters(passes)
  local lists = {}
  for i, pass in ipairs(passes) do
    lists[i] = pass.casters
  end
  return lists
end

return subjects
