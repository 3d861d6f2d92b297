-- Summaries of a list of measurements.
local statistics = {}

---@param values number[]
---@param share number From 0, the least, to 1, the greatest.
---@return number
local function quantile(values, share)
  local sorted = {}
  for i, value in ipairs(values) do
    sorted[i] = value
  end
  table.sort(sorted)
  local rank = 1 + share * (#sorted - 1)
  local below, above = sorted[math.floor(rank)], sorted[math.ceil(rank)]
  return below + (above - below) * (rank % 1)
end

---@param values number[]
---@return number
function statistics.median(values)
  return quantile(values, 0.5)
end

---@param values number[]
---@return number
function statistics.greatest(values)
  return quantile(values, 1)
end

---@param values number[]
---@return number share Half the interquartile range, over the median.
function statistics.spread(values)
  return (quantile(values, 0.75) - quantile(values, 0.25)) / 2 / statistics.median(values)
end

return statistics
