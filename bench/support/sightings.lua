-- What a level's cameras see, by Embree. Casting takes minutes, so the answers are kept.
local embree = require "bench.peers.embree"
local files = require "bench.support.files"
local json = require "dkjson"

local sightings = {}

---@param name string
---@param sources string The files that the answers follow from, as words for the shell.
---@param cast fun(): bench.Sighting[]
---@return bench.Sighting[]
function sightings.kept(name, sources, cast)
  local path = files.built(("seen-%s.json"):format(name))
  local key = files.first_line(("cat bench/peers/embree_sight.h %s | cksum"):format(sources))
  local kept = files.exists(path) and json.decode(files.read(path))
  if type(kept) == "table" and kept.key == key then
    return kept.sightings
  end
  io.stderr:write(("Casting %s, once\n"):format(name))
  local answers = cast()
  files.write(path, json.encode { key = key, sightings = answers } .. "\n")
  return answers
end

---@param level bench.Level
---@param rows integer
---@return bench.Sighting[] sightings One for each camera.
function sightings.of(level, rows)
  local data = ('"$CULL_REFERENCE_DATA"/levels/%s.*'):format(level.name)
  return sightings.kept(level.name .. "-" .. rows, data, function()
    return embree.sightings(level, rows)
  end)
end

return sightings
