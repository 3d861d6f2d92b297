-- The rules of a view, stated plainly, for a world of spheres with their options as fields.
local Box = require "spec.support.box"
local lists = require "spec.support.lists"
local vector = require "spec.support.vector"

local Model = {}
Model.__index = Model

-- `things` and `groups` are by item. `levels` and `shown_groups` are of the latest result.
function Model.new(things, groups)
  return setmetatable({ things = things, groups = groups, levels = {}, shown_groups = {} }, Model)
end

-- Notes a comparison that float32 may make the other way.
function Model:below(a, b)
  self.is_close = self.is_close or math.abs(a - b) < 2e-6 * math.min(math.abs(a), math.abs(b))
  return a < b
end

local function box_of(thing)
  return Box.around(thing.position, { thing.radius, thing.radius, thing.radius })
end

function Model:distance(thing, default_measure)
  local camera, measure = self.camera, self.options.measure or default_measure
  if measure == "bounds" then
    return Box.distance(box_of(thing), camera.position)
  end
  local offset = vector.subtract(thing.position, camera.position)
  return measure == "depth" and vector.dot(offset, camera.forward) or vector.length(offset)
end

function Model:size(thing)
  return thing.radius / select(2, self.camera:half_size(self:distance(thing)))
end

-- Whether `test` holds for a group above it.
function Model:is_under(thing, test)
  local name = thing.group
  return name and (test(name, self.groups[name]) or self:is_under(self.groups[name], test))
end

function Model:is_hidden(thing)
  return not thing.visible or thing.group and self:is_hidden(self.groups[thing.group])
end

-- The first rule, but for proxies.
function Model:exclusion(thing)
  local options = self.options
  if
    self:is_hidden(thing) or thing.stands_for and self:is_hidden(self.groups[thing.stands_for])
  then
    return "hidden"
  elseif thing.layers ~= options.layers and thing.layers ~= 3 and options.layers ~= 3 then
    return "layers"
  end
  local function is_chosen(name)
    return name == options.group
  end
  return options.group and not self:is_under(thing, is_chosen) and "group"
end

function Model:choose_proxies()
  local options = self.options
  self.standing_in = {}
  for name, group in pairs(self.groups) do
    local proxy = self.things[group.proxy]
    if proxy and not self:exclusion(proxy) then
      local held = self.levels[group.proxy] and -1 or self.shown_groups[name] and 1 or 0
      local slack = held * options.limit_hysteresis
      local distance = self:distance(proxy) * options.distance_scale
      self.standing_in[name] = not self:below(distance, group.proxy_distance * (1 + slack))
    end
  end
end

function Model:is_replaced(thing)
  return thing.stands_for and not self.standing_in[thing.stands_for]
    or self:is_under(thing, function(name)
      return self.standing_in[name]
    end)
end

function Model:broken_limit(thing, is_held)
  local options, distance = self.options, self:distance(thing, "bounds")
  local slack, scaled = is_held and options.limit_hysteresis or 0, distance * options.distance_scale
  if
    options.max_distance and self:below(options.max_distance * (1 + slack), distance)
    or thing.max_distance and self:below(thing.max_distance * (1 + slack), scaled)
    or thing.min_distance and self:below(scaled, thing.min_distance * (1 - slack))
  then
    return "distance"
  end
  return self:below(self:size(thing), options.min_screen_size * (1 - slack)) and "screen_size"
end

function Model:level(thing, held)
  local options, level = self.options, 1
  for step, start in ipairs(thing.lods or thing.lod_sizes or {}) do
    local reach = thing.lods and self:distance(thing) / start or start / self:size(thing)
    if not self:below(reach * options.lod_scale, step < held and 1 - options.hysteresis or 1) then
      level = level + 1
    end
  end
  return level
end

-- The reason for which it is dropped before the budget, or else nil and its level.
function Model:judge(item, thing)
  local options, held = self.options, self.levels[item]
  local reason = self:exclusion(thing) or self:is_replaced(thing) and "proxy"
  if not reason and thing.cull then
    reason = self:below(100, 100 + self.volume:coarse_gap(box_of(thing))) and "frustum"
      or self:broken_limit(thing, held)
  end
  reason = reason or options.filter and not options.filter(item) and "filter"
  if reason then
    return reason
  end
  local answer = not options.policy or options.policy(item)
  if answer == false then
    return "policy"
  end
  return nil, type(answer) == "number" and answer or self:level(thing, held or 0)
end

function Model:rank(thing)
  local sort = self.options.sort
  return sort == "size" and -self:size(thing) or (sort == "far" and -1 or 1) * self:distance(thing)
end

function Model:sort_and_cut(items, reasons)
  local ranks, room = {}, self.options.max_count or math.huge
  for _, item in ipairs(items) do
    ranks[item] = self:rank(self.things[item])
    room = room - (self.things[item].cull and 0 or 1)
  end
  table.sort(items, function(a, b)
    return a ~= b and self:below(ranks[a], ranks[b])
  end)
  return lists.filter(items, function(item)
    if self.things[item].cull then
      room = room - 1
      reasons[item] = room < 0 and "budget" or nil
    end
    return not reasons[item]
  end)
end

-- The items kept, the level of each, and the reason for each of the others. If `is_close` is then
-- set, the library may differ by rounding.
function Model:cull(camera, options)
  self.camera, self.volume, self.options, self.is_close = camera, camera:volume(), options, false
  self:choose_proxies()
  local items, levels, reasons = {}, {}, {}
  for item, thing in ipairs(self.things) do
    reasons[item], levels[item] = self:judge(item, thing)
    items[#items + 1] = levels[item] and item
  end
  return options.sort and self:sort_and_cut(items, reasons) or items, levels, reasons
end

-- Takes a result as the one that hysteresis holds on to.
function Model:remember(items, levels)
  self.levels, self.shown_groups = {}, {}
  for i, item in ipairs(items) do
    self.levels[item] = levels[i]
    self:is_under(self.things[item], function(name)
      self.shown_groups[name] = true
    end)
  end
end

return Model
