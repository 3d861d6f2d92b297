-- What the figures were measured on.
local cull = require "cull"
local files = require "bench.support.files"

local machine = {}

---@return string
local function processor()
  return files.first_line("LC_ALL=C lscpu | sed -n 's/^Model name: *//p'")
end

---@return string[][] facts Pairs of a label and a value.
function machine.facts()
  local line = files.first_line
  return {
    { "CPU", processor() },
    { "SIMD path", cull.simd() },
    { "cull", cull._VERSION .. ", built by " .. line("${CC:-cc} --version") },
    { "Peers", line("gcc --version") .. "; " .. line("clang --version") },
    { "Lua", line("lua5.4 -v"):match("%S+ %S+") .. "; " .. line("luajit -v"):match("%S+ %S+") },
  }
end

---@return string
function machine.caption()
  return ("%s, %s, one thread, through the Lua API"):format(processor(), cull.simd():upper())
end

return machine
