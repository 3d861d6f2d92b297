-- Thins a long list, so that the work on it is bounded.

---At most `most` entries, one from each equal stretch of the list.
---@generic T
---@param list T[]
---@param most integer
---@return T[]
return function(list, most)
  if #list <= most then
    return list
  end
  local sample, stride = {}, #list / most
  for index = 0, most - 1 do
    -- A fixed place in each stretch would pick stripes out of a world laid out in rows.
    local first, last = math.floor(index * stride), math.floor((index + 1) * stride)
    sample[index + 1] = list[first + 1 + math.floor((index * 0.618034) % 1 * (last - first))]
  end
  return sample
end
