-- What a level's cameras see, by Embree. Casting takes minutes, so the answers are kept.
local embree = require "bench.peers.embree"
local files = require "bench.support.files"
local json = require "dkjson"

local sightings = {}

---@param level bench.Level
---@return string checksum Of the caster and the level.
local function fingerprint(level)
  local data = ('"$CULL_REFERENCE_DATA"/levels/%s.*'):format(level.name)
  return files.first_line(("cat bench/peers/embree_sight.h %s | cksum"):format(data))
end

---@param level bench.Level
---@param rows integer
---@return bench.Sighting[] sightings One for each camera.
function sightings.of(level, rows)
  local path, key = files.built(("seen-%s-%d.json"):format(level.name, rows)), fingerprint(level)
  local kept = files.exists(path) and json.decode(files.read(path))
  if type(kept) == "table" and kept.key == key then
    return kept.sightings
  end
  io.stderr:write(("Casting %s at %d rows, once\n"):format(level.name, rows))
  local cast = embree.sightings(level, rows)
  files.write(path, json.encode { key = key, sightings = cast } .. "\n")
  return cast
end

return sightings
