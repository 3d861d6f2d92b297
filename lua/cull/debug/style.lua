-- The picture's colours, and the names that the legend gives them.

local style = {}

---@type { class: string, colour: string, label: string }[]
style.ITEMS = {
  { class = "visible", colour = "#3ddc97", label = "visible" },
  { class = "occluded", colour = "#e0527e", label = "behind occluders" },
  { class = "caster", colour = "#f0a04b", label = "unseen, casts a shadow" },
  { class = "frustum", colour = "#566379", label = "outside the frustum" },
  { class = "distance", colour = "#4c9aff", label = "too far" },
  { class = "screen_size", colour = "#b18cff", label = "too small on screen" },
  { class = "callback", colour = "#ff5c5c", label = "dropped by is_visible" },
  { class = "filter", colour = "#ff8ad8", label = "dropped by the filter" },
  { class = "policy", colour = "#ffc9a8", label = "dropped by the policy" },
  { class = "budget", colour = "#d9e04f", label = "over max_count" },
  { class = "proxy", colour = "#3fb8c4", label = "left to its proxy or group" },
  { class = "layers", colour = "#a39455", label = "on other layers" },
  { class = "group", colour = "#7f9c6b", label = "outside the view's group" },
  { class = "hidden", colour = "#d5dbe5", label = "hidden" },
}

local RULES = [[
text{font-family:Helvetica,Arial,sans-serif;font-size:13px;fill:#d5dbe5}
rect{fill-opacity:.55;stroke-width:.6}
polygon,circle,path{pointer-events:none;stroke-linejoin:round}
.ground{fill:#10151d;fill-opacity:1}
.panel{fill:#1a212c;fill-opacity:1}
.hidden{fill-opacity:.05;stroke-dasharray:2 1}
.hollow{fill-opacity:.05;stroke-opacity:.55}
.faint{fill-opacity:.008;stroke-opacity:.2}
.camera{fill:#fff;fill-opacity:.05;stroke:#fff;stroke-width:1.5}
.eye{fill:#fff;stroke:#10151d;stroke-width:2}
.light{fill:#ffe27a;fill-opacity:.04;stroke:#ffe27a;stroke-opacity:.6}
.idle-light{fill:#8d99ad;fill-opacity:0;stroke:#8d99ad;stroke-opacity:.4;stroke-dasharray:3 4}
.bulb{fill-opacity:1;stroke:none}
.cascade{fill:none;stroke:#6fd6ff;stroke-width:1.2;stroke-dasharray:7 4}
.cascade-number{fill:#6fd6ff;font-weight:bold}
.heading{font-size:17px;font-weight:bold;fill:#fff}
.count{text-anchor:end}
.note{font-size:12px;fill:#9aa6b8}
.rule{fill:none;stroke:#d5dbe5;stroke-width:1.5}
]]

---@return string
function style.sheet()
  local colours = {}
  for index, entry in ipairs(style.ITEMS) do
    colours[index] = (".%s{fill:%s;stroke:%s}\n"):format(entry.class, entry.colour, entry.colour)
  end
  return "<style>\n" .. RULES .. table.concat(colours) .. "</style>"
end

return style
