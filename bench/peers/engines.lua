-- JavaScript engines as contenders. Each waits in a Node.js process and takes its turn when asked.
local files = require "bench.support.files"
local json = require "dkjson"
local worlds = require "bench.support.worlds"

local FOLDER = files.built("engines/")

---@class bench.Engine: bench.Contender
---@field close fun()

local engines = {}

---@return boolean
function engines.are_installed()
  return files.exists(FOLDER .. "node_modules/playcanvas/package.json")
end

---@param package string
---@return string
function engines.version(package)
  local manifest = ("./%snode_modules/%s/package.json"):format(FOLDER, package)
  return files.first_line(([[node -p "require('%s').version"]]):format(manifest))
end

---@param kind string
---@param world bench.World
---@param inputs table[]
---@return file* requests
---@return file* replies
local function start(kind, world, inputs)
  local base = FOLDER .. kind
  files.write(base .. ".boxes", worlds.packed(world))
  files.write(base .. ".json", json.encode(inputs) --[[@as string]])
  -- A pipe from popen goes one way, so the replies come through a named one.
  assert(os.execute((("rm -f @.fifo && mkfifo @.fifo"):gsub("@", base))))
  local command = ("node %sengines.mjs %s @.boxes @.json >@.fifo"):format(FOLDER, kind)
  return assert(io.popen(command:gsub("@", base), "w")), assert(io.open(base .. ".fifo"))
end

---@param name string
---@param kind "playcanvas"|"three"|"omni"
---@param world bench.World
---@param inputs table[] For each frame, its planes or its lights.
---@return bench.Engine
function engines.contender(name, kind, world, inputs)
  local requests, replies = start(kind, world, inputs)
  local function asker(request)
    return function(frame)
      assert(requests:write(("%s %d\n"):format(request, frame)))
      requests:flush()
      return (json.decode((assert(replies:read("*l"), name .. " stopped answering"))))
    end
  end
  return {
    name = name,
    times_itself = true,
    run = asker("time"),
    lists = asker("lists"),
    close = function()
      requests:close()
      replies:close()
    end,
  }
end

return engines
