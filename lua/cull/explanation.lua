-- Puts the result of `explain` into a sentence.

---@type table<cull.Reason, string>
local SENTENCES = {
  visible = "It is visible.",
  hidden = "It is hidden: it or its group has visible = false, or it is a group or only occludes.",
  layers = "It is dropped: it shares no layer with the view or the light.",
  callback = "It is dropped: its is_visible callback returned false.",
  distance = "It is dropped: it is beyond its or the view's max_distance, or within min_distance.",
  screen_size = "It is dropped: it is smaller on screen than min_screen_size.",
  filter = "It is dropped: the filter did not return true.",
  no_shadow = "It is dropped: it has cast_shadows = false.",
  cascade_mask = "It is dropped: its cascade_mask leaves this cascade out.",
  group = "It is dropped: it is outside the view's group.",
  proxy = "It is dropped: of a group and its proxy, the other is drawn at this distance.",
  policy = "It is dropped: the view's policy returned false.",
  receivers = "It is dropped: its shadow cannot fall on anything in view.",
  budget = "It is dropped: max_count others come before it.",
}

---@param explanation cull.Explanation
---@return string
return function(explanation)
  local plane, margin = explanation.plane, explanation.margin
  if explanation.reason == "occluded" then
    local occluder = explanation.occluder
    local name = type(occluder) == "string" and ('"%s"'):format(occluder) or occluder
    return ("It is hidden behind %s."):format(tostring(name or "what has since moved or gone"))
  elseif explanation.reason ~= "frustum" then
    return SENTENCES[explanation.reason]
  elseif plane then
    local name = plane:find "^plane" and plane or ("the %s plane"):format(plane)
    return ("It is outside the frustum: it misses %s by %.4g."):format(name, margin)
  elseif margin == math.huge then
    return "It is outside the frustum: its bounds, or the frustum, are empty."
  end
  return ("It is outside the frustum: it passes beside an edge or corner, by %.4g."):format(margin)
end
