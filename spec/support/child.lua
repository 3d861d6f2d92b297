-- Runs Lua in a new process, for what a process decides once or may not survive.
local child = {}

local function quoted(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

local function interpreter()
  local first = 0
  while arg[first - 1] do
    first = first - 1
  end
  return arg[first]
end

-- What `code` prints, errors included, and whether it ran to its end.
-- `simd` is the child's CULL_SIMD; without it the child inherits ours.
function child.run(code, simd)
  local paths = ("package.path, package.cpath = %q, %q"):format(package.path, package.cpath)
  local command = ("%s %s -e %s -e %s 2>&1; echo status $?"):format(
    simd and "CULL_SIMD=" .. quoted(simd) or "",
    quoted(interpreter()),
    quoted(paths),
    quoted(code)
  )
  local pipe = assert(io.popen(command))
  local output, status = pipe:read("*a"):match "^(.*)status (%d+)\n$"
  pipe:close()
  return output, status == "0"
end

return child
