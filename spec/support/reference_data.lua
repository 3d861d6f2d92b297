-- Answers and scenes that are kept outside the project, in the folder CULL_REFERENCE_DATA names.
local reference_data = {}

-- `pending` is busted's: it ends the calling spec when the file is not there.
function reference_data.path(name, pending)
  local folder = os.getenv "CULL_REFERENCE_DATA"
  local file = folder and io.open(folder .. "/" .. name)
  if not file then
    return pending("needs " .. name .. " in the folder CULL_REFERENCE_DATA")
  end
  file:close()
  return folder .. "/" .. name
end

function reference_data.load(name, pending)
  return assert(loadfile(reference_data.path(name, pending), "t", {}))()
end

return reference_data
