-- Finds where in a level a person could stand. Lengths are in metres, as glTF has them.

local CELL = 0.3
local EYE_HEIGHT, KNEE_HEIGHT = 1.6, 0.6
local HIGHEST_STEP = 0.45
local ELBOW_ROOM = 0.2 -- over half a cell, so that no wall fits between two neighbours
local LEAST_FACING = 0.7 -- of a floor: a slope of about 45 degrees

local PROBES, MOST_STOREYS = 120, 12
local FEWEST_CELLS, PATCH_CELLS, MOST_CELLS = 40, 2000, 24000
local SAMPLES = 24 -- of a floor's cells, to judge its outlook

local UP, DOWN = { 0, 1, 0 }, { 0, -1, 0 }
local STEPS = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }
local COMPASS, LOOKS = {}, {}
for i = 1, 8 do
  COMPASS[i] = { math.cos(i * math.pi / 4), 0, math.sin(i * math.pi / 4) }
end
for i = 1, 64 do
  local turn, rise = i * 2.39996, 0.3 * i / 64 -- the golden angle spreads them evenly
  LOOKS[i] = { math.cos(turn) * math.cos(rise), math.sin(rise), math.sin(turn) * math.cos(rise) }
end

---@class tools.Cell
---@field column integer
---@field row integer
---@field eye number[]
---@field neighbours tools.Cell[]
---@field floor tools.Cell[]?
---@field is_explored boolean?

---@class tools.Foothold
---@field column integer
---@field row integer
---@field eye_y number
---@field promise number?

---@class tools.Survey
---@field solids tools.Solids
---@field region cull.Aabb Where to look.
---@field origin number[] Of the grid.
---@field cells table<string, tools.Cell[]> By column and row, one for each storey.
---@field count integer
local Survey = {}
Survey.__index = Survey

---@param column integer
---@param row integer
---@param y number
---@return number[]
function Survey:point(column, row, y)
  return { self.origin[1] + column * CELL, y, self.origin[3] + row * CELL }
end

---@param eye number[]
---@return boolean
function Survey:has_room(eye)
  local knee = { eye[1], eye[2] - EYE_HEIGHT + KNEE_HEIGHT, eye[3] }
  if self.solids:distance(knee, UP, EYE_HEIGHT - KNEE_HEIGHT + ELBOW_ROOM) then
    return false
  end
  for i, direction in ipairs(COMPASS) do
    local is_blocked = self.solids:distance(eye, direction, ELBOW_ROOM)
      or i % 2 == 0 and self.solids:distance(knee, direction, ELBOW_ROOM)
    if is_blocked then
      return false
    end
  end
  return true
end

---@param column integer
---@param row integer
---@param eye_y number Of someone who steps there.
---@return tools.Cell? cell, boolean? is_new
function Survey:step_to(column, row, eye_y)
  local key = column .. " " .. row
  for _, cell in ipairs(self.cells[key] or {}) do
    local rise = math.abs(cell.eye[2] - eye_y)
    if rise < EYE_HEIGHT / 2 then
      return rise <= HIGHEST_STEP and cell or nil, false
    end
  end
  local eye = self:point(column, row, eye_y)
  local drop, facing = self.solids:feel(eye, DOWN, EYE_HEIGHT + HIGHEST_STEP)
  if not (drop and drop >= EYE_HEIGHT - HIGHEST_STEP and facing >= LEAST_FACING) then
    return nil
  end
  eye[2] = eye_y - drop + EYE_HEIGHT
  if not self:has_room(eye) then
    return nil
  end
  local cell = { column = column, row = row, eye = eye, neighbours = {} }
  self.cells[key], self.count = self.cells[key] or {}, self.count + 1
  table.insert(self.cells[key], cell)
  return cell, true
end

---@param cell tools.Cell
---@param floor tools.Cell[] Which gets its new neighbours, as does the queue.
---@param queue tools.Cell[]
function Survey:explore(cell, floor, queue)
  for _, step in ipairs(STEPS) do
    local other, is_new = self:step_to(cell.column + step[1], cell.row + step[2], cell.eye[2])
    if other and is_new then
      floor[#floor + 1], queue[#queue + 1], other.floor = other, other, floor
      table.insert(other.neighbours, cell)
    end
    if other and other.floor == floor and cell.neighbours[1] ~= other then
      table.insert(cell.neighbours, other)
    end
  end
  cell.is_explored = true
end

---@param floor tools.Cell[]
---@param centres tools.Cell[]
---@return tools.Cell? # Of those left to explore within the region, the furthest from any centre.
function Survey:next_centre(floor, centres)
  local best, most, middle_y = nil, 0, self.origin[2]
  for _, cell in ipairs(floor) do
    if not cell.is_explored and self.region:contains_point(cell.eye[1], middle_y, cell.eye[3]) then
      local least = math.huge
      for _, centre in ipairs(centres) do
        least = math.min(least, (cell.column - centre.column) ^ 2 + (cell.row - centre.row) ^ 2)
      end
      if least > most then
        best, most = cell, least
      end
    end
  end
  return best
end

---It spreads in patches, so that of a floor too large to know whole it finds a long stretch.
---@param first tools.Cell
---@param enough integer
---@return tools.Cell[] # Those that can be reached from it, and that no earlier floor has.
function Survey:spread(first, enough)
  local floor, centres = { first }, { first }
  first.floor = floor
  repeat
    local queue, head = { centres[#centres] }, 1
    while queue[head] and head <= PATCH_CELLS do
      self:explore(queue[head], floor, queue)
      head = head + 1
    end
    local centre = self:next_centre(floor, centres)
    centres[#centres + 1] = centre
  until not centre or #floor >= enough
  return floor
end

---A roof has nothing round it, inside a wall all is seen from behind, and the hollow under a street
---has a few vast faces. Where people go, nearly every look meets the front of another face.
---@param eye number[]
---@return number # Up to 1.
function Survey:outlook(eye)
  local sum, met = 0, {}
  for _, direction in ipairs(LOOKS) do
    local _, facing, face = self.solids:feel(eye, direction, math.huge)
    if face then
      sum, met[face] = sum + (facing < 0 and -1 or met[face] and 0 or 1), true
    end
  end
  return sum / #LOOKS
end

---@param floor tools.Cell[]
---@return number
function Survey:worth(floor)
  if #floor < FEWEST_CELLS then
    return 0
  end
  local outlook = 0
  for sample = 1, SAMPLES do
    outlook = outlook + self:outlook(floor[math.ceil(sample / SAMPLES * #floor)].eye) / SAMPLES
  end
  return math.sqrt(math.min(#floor, PATCH_CELLS)) * outlook ^ 3
end

---@return tools.Foothold[] # Scattered over the region.
function Survey:footholds()
  local footholds, half_x, _, half_z = {}, self.region:half_extents()
  local top = select(2, self.solids.bounds:max()) + 1
  for probe = 0, PROBES - 1 do
    local column = math.floor((2 * ((0.5 + probe * 0.7548776662) % 1) - 1) * half_x / CELL)
    local row = math.floor((2 * ((0.5 + probe * 0.5698402910) % 1) - 1) * half_z / CELL)
    local y = top
    for _ = 1, MOST_STOREYS do
      local drop, facing = self.solids:feel(self:point(column, row, y), DOWN, math.huge)
      if not drop then
        break
      elseif facing >= LEAST_FACING then
        footholds[#footholds + 1] = { column = column, row = row, eye_y = y - drop + EYE_HEIGHT }
      end
      y = y - drop - KNEE_HEIGHT
    end
  end
  return footholds
end

---@param solids tools.Solids
---@param region cull.Aabb
---@return tools.Survey
local function new_survey(solids, region)
  local survey = { solids = solids, region = region, origin = { region:center() } }
  survey.cells, survey.count = {}, 0
  return setmetatable(survey, Survey)
end

local floors = { CELL = CELL }

---It tries a patch round each likely foothold, and then explores only the best.
---@param solids tools.Solids
---@param region cull.Aabb Where to look.
---@return tools.Cell[]? # The connected floor that has most to see, if there is any.
function floors.best(solids, region)
  local survey = new_survey(solids, region)
  local footholds = survey:footholds()
  for rank, foothold in ipairs(footholds) do
    local eye = survey:point(foothold.column, foothold.row, foothold.eye_y)
    foothold.promise = survey:outlook(eye) - rank * 1e-9
  end
  table.sort(footholds, function(a, b)
    return a.promise > b.promise
  end)
  local best, most = nil, 0
  for _, foothold in ipairs(footholds) do
    local first, is_new = survey:step_to(foothold.column, foothold.row, foothold.eye_y)
    if first and is_new and survey.count < MOST_CELLS then
      local worth = survey:worth(survey:spread(first, PATCH_CELLS))
      if worth > most then
        best, most = foothold, worth
      end
    end
  end
  survey = new_survey(solids, region)
  local first = best and survey:step_to(best.column, best.row, best.eye_y)
  return first and survey:spread(first, MOST_CELLS)
end

return floors
