-- Runs the command `cull` in a new process, and gives it files to work on.
local child = require "spec.support.child"
local cull = require "cull"
local gltf = require "cull.gltf"
local json = require "dkjson"

local command, folders = {}, {}

function command.read(path)
  local file = io.open(path, "rb")
  local content = file and file:read "*a"
  return content, file and file:close()
end

-- A function from a name, and perhaps content, to a path. `finally` is busted's.
function command.folder(finally)
  local folder = os.tmpname()
  os.remove(folder)
  os.execute("mkdir " .. folder)
  folders[#folders + 1] = folder
  finally(function() -- busted keeps only a spec's last one
    os.execute("rm -r " .. table.concat(folders, " "))
    folders = {}
  end)
  return function(name, content)
    local path = folder .. "/" .. name
    if content then
      local file = assert(io.open(path, "wb"))
      assert(file:write(content) and file:close())
    end
    return path
  end
end

-- Its exit status, and what it wrote to standard output and to standard error.
function command.run(...)
  local words, errors = {}, os.tmpname()
  for i, word in ipairs { ... } do
    words[i] = ("%q"):format(word)
  end
  local code = "io.stderr = io.open(%q, 'w') io.stderr:setvbuf 'no' "
    .. "io.write('exit ', require 'cull.tools.command' { %s })"
  local printed = child.run(code:format(errors, table.concat(words, ", ")))
  local output, status = printed:match "^(.*)exit (%d)$"
  local complaints = command.read(errors)
  os.remove(errors)
  return tonumber(status), output or printed, complaints
end

-- The rows of `--json`, both in their order and by name.
function command.scores(...)
  local status, output, complaints = command.run("--json", ...)
  assert(status == 0, output .. complaints)
  local rows = json.decode(output).policies
  for rank = 1, #rows do
    rows[rows[rank].name] = rows[rank]
  end
  return rows
end

-- Two cameras a step apart, at the origin, that look down -Z.
function command.cameras()
  local lens = { fov = 1, aspect = 1, near = 0.1, far = 500 }
  local first = cull.Frustum.perspective(lens)
  lens.position = { 0, 0, -1 }
  return { first, cull.Frustum.perspective(lens) }
end

function command.save(path, scene, cameras)
  assert(gltf.save(path, scene, cameras or command.cameras()))
  return path
end

return command
