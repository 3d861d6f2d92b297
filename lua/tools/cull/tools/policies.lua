-- The policies to compare: those of a user's file, or a few that suit the level.

local levels = require "cull.tools.level"

local MOST_POLICIES = 32
local FIELDS = {
  name = "string",
  view = "table",
  far = "number",
  parts = "boolean",
  setup = "function",
}
local EXAMPLE = 'return { { name = "walls", view = { occlusion = true } } }'

---@class tools.Policy
---@field name string
---@field view cull.ViewOptions?
---@field far number? In place of each camera's.
---@field parts boolean? Draws only the ranges that `scene:cull_mesh` gives.
---@field setup (fun(scene: cull.Scene, names: string[]))? Runs once, on a scene of its own.

local policies = {}

---@param policy any
---@param taken table<string, true> Names.
---@return string? # What is wrong with it.
local function problem_of(policy, taken)
  if type(policy) ~= "table" then
    return ("is a %s; make it a table with a name"):format(type(policy))
  elseif policy.name == nil or policy.name == "" then
    return "has no name; give it one"
  end
  for key, value in pairs(policy) do
    if not FIELDS[key] then
      local complaint = "has the field %s; use name, view, far, parts or setup, and put a view's "
        .. "options in view"
      return complaint:format(tostring(key))
    elseif type(value) ~= FIELDS[key] then
      return ("has a %s as its %s; give a %s"):format(type(value), key, FIELDS[key])
    end
  end
  if policy.far and (policy.far <= 0 or policy.far ~= policy.far) then
    return ("has far = %s; give a distance above 0"):format(tostring(policy.far))
  end
  return taken[policy.name] and ('is the second called "%s"; rename it'):format(policy.name) or nil
end

---@param list any What the file returned.
---@return string?
local function problem_of_list(list)
  if type(list) ~= "table" or next(list) == nil then
    local given = type(list) == "table" and "no policy" or list == nil and "nothing"
    return ("it returns %s; end it as in: %s"):format(given or ("a " .. type(list)), EXAMPLE)
  end
  local count, taken = 0, {}
  for _ in ipairs(list) do
    count = count + 1
  end
  for key in pairs(list) do
    if type(key) ~= "number" or key % 1 ~= 0 or key < 1 or key > count then
      local complaint = "it returns a table with the key %s; return an array with no gap, as in: %s"
      return complaint:format(tostring(key), EXAMPLE)
    end
  end
  for number, policy in ipairs(list) do
    local problem = problem_of(policy, taken)
    if problem then
      return ("policy %d %s"):format(number, problem)
    end
    taken[policy.name] = true
  end
  local complaint = "it has %d policies, over the limit of %d"
  return count > MOST_POLICIES and complaint:format(count, MOST_POLICIES) or nil
end

---Raises `path: cause` for a file that cannot be used.
---@param path string
---@return tools.Policy[]
function policies.load(path)
  local chunk, problem = loadfile(path, "t")
  if chunk then
    local has_run, list = pcall(chunk)
    problem = not has_run and tostring(list) or problem_of_list(list)
    if not problem then
      return list
    end
  end
  assert(problem)
  local is_named = problem:find(path:sub(-40), 1, true) -- Lua cuts a long path's start
  error(is_named and problem or ("%s: %s"):format(path, problem), 0)
end

---@param level tools.Level
---@return tools.Policy[]
function policies.default(level)
  local reach = tonumber(("%.2g"):format(levels.radius(level) / 3))
  local budget = math.ceil(#level.plan.entries / 20)
  return {
    { name = "frustum" },
    { name = "occlusion", view = { occlusion = true } },
    { name = "occlusion with parts", view = { occlusion = true }, parts = true },
    {
      name = ("parts, far %g"):format(reach),
      view = { occlusion = true },
      parts = true,
      far = reach,
    },
    {
      name = ("occlusion, within %g"):format(reach),
      view = { occlusion = true, max_distance = reach },
    },
    {
      name = "occlusion, over 2% of the screen",
      view = { occlusion = true, min_screen_size = 0.02 },
    },
    {
      name = ("occlusion, largest %d"):format(budget),
      view = { occlusion = true, sort = "size", max_count = budget },
    },
  }
end

return policies
