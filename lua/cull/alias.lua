-- Lets the folder go by another name, such as vendor.cull. Its files still ask for "cull.*".

---@param real string
---@return function|string loader Or where it looked.
local function find_core(real)
  for template in package.cpath:gmatch "[^;]+" do
    local path = template:gsub("%?", (real:gsub("%.", "/"):gsub("%%", "%%%%")))
    local open = package.loadlib(path, "luaopen_cull_core")
    if open then
      return open
    end
  end
  return ("\n\tno library '%s' in package.cpath"):format(real)
end

---@param name string What `require` was given for init.lua.
return function(name)
  local folder = name:gsub("[./]init$", "")
  table.insert(rawget(package, "searchers") or rawget(package, "loaders"), 2, function(wanted)
    local part = wanted:match "^cull(%..+)"
    if part == ".core" then
      return find_core(folder .. part)
    end
    return (part or wanted == "cull")
        and function()
          return require(part and folder .. part or name)
        end
      or nil
  end)
end
