-- Finds the lights that matter, their cascades and casters, leaving the user's passes as they are.

local cull = require "cull"

local lighting = {}

local MOST_LIGHTS = 256
local MOST_ENTRIES = 2e6 -- Of caster lists read; further lights' casters are left out.

---@class cull.debug.Lamp
---@field kind "omni"|"spot"|"directional"
---@field options cull.LightOptions
---@field in_view boolean Whether it can light what the camera sees.
---@field cascades cull.Pass[]

---@class cull.debug.Lighting
---@field lamps cull.debug.Lamp[]
---@field casters table<cull.Item, boolean>
---@field undrawn integer Lights past the limit.
---@field unculled integer Lights drawn without their casters.

---@param light cull.Light
---@param in_view boolean
---@param planner cull.ShadowRenderer
---@param camera cull.Frustum|cull.View
---@return cull.debug.Lamp
local function lamp_of(light, in_view, planner, camera)
  local options = light:get()
  local kind = options.cascades and "directional" or options.half_angle and "spot" or "omni"
  local cascades = kind == "directional" and planner:cull(light, camera) or {}
  return { kind = kind, options = options, in_view = in_view, cascades = cascades }
end

---The lights to draw: first those that can light what the camera sees, then the others.
---@param lights cull.Light[]
---@param camera cull.Frustum|cull.View
---@return cull.debug.Lamp[]
local function choose_lamps(lights, camera)
  -- A cascade's square does not depend on the casters, so an empty scene gives the same one.
  local planner = cull.ShadowRenderer.new(cull.Scene.new())
  local lamps, chosen = {}, {}
  for round, list in ipairs { planner:visible_lights(lights, camera), lights } do
    for _, light in ipairs(list) do
      if not chosen[light] and #lamps < MOST_LIGHTS then
        chosen[light] = true
        lamps[#lamps + 1] = lamp_of(light, round == 1, planner, camera)
      end
    end
  end
  return lamps
end

---Culls a copy, since culling the light itself would overwrite its passes and use up `changed`.
---@param casters table<cull.Item, boolean>
---@param lamp cull.debug.Lamp
---@param shadows cull.ShadowRenderer
---@param camera cull.Frustum|cull.View
---@return integer entries
local function add_casters(casters, lamp, shadows, camera)
  local entries = 0
  for _, pass in ipairs(shadows:cull(cull.Light[lamp.kind](lamp.options), camera)) do
    for index = 1, pass.count do
      casters[pass.casters[index]] = true
    end
    entries = entries + pass.count
  end
  return entries
end

---@param lights cull.Light[]
---@param shadows cull.ShadowRenderer?
---@param camera cull.Frustum|cull.View
---@return cull.debug.Lighting
function lighting.study(lights, shadows, camera)
  local lamps = #lights > 0 and choose_lamps(lights, camera) or {}
  local casters, entries, unculled = {}, 0, 0
  for _, lamp in ipairs(lamps) do
    if shadows and lamp.in_view and entries < MOST_ENTRIES then
      entries = entries + add_casters(casters, lamp, shadows, camera)
    elseif shadows and lamp.in_view then
      unculled = unculled + 1
    end
  end
  return { lamps = lamps, casters = casters, undrawn = #lights - #lamps, unculled = unculled }
end

return lighting
