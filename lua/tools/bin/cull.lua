#!/usr/bin/env lua

-- Installed with `--deps-mode none`, LuaRocks' launcher leaves its own tree off the paths.
local tree, version = arg[0]:match "^(.*)/lib/luarocks/rocks%-([%d.]+)/"
if tree then
  local modules = ("%s/share/lua/%s"):format(tree, version)
  package.path = ("%s/?.lua;%s/?/init.lua;%s"):format(modules, modules, package.path)
  package.cpath = ("%s/lib/lua/%s/?.so;%s"):format(tree, version, package.cpath)
end

os.exit(require "cull.tools.command"(arg))
