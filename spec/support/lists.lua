local lists = {}

function lists.range(first, last)
  local list = {}
  for value = first, last do
    list[#list + 1] = value
  end
  return list
end

-- make(1), ..., make(count).
function lists.generate(count, make)
  local list = {}
  for i = 1, count do
    list[i] = make(i)
  end
  return list
end

function lists.map(list, change)
  return lists.generate(#list, function(i)
    return change(list[i])
  end)
end

function lists.filter(list, keep)
  local kept = {}
  for _, value in ipairs(list) do
    if keep(value) then
      kept[#kept + 1] = value
    end
  end
  return kept
end

function lists.slice(list, first, last)
  return lists.generate(last - first + 1, function(i)
    return list[first + i - 1]
  end)
end

function lists.flatten(rows)
  local flat = {}
  for _, row in ipairs(rows) do
    for _, value in ipairs(row) do
      flat[#flat + 1] = value
    end
  end
  return flat
end

function lists.set(list)
  local set = {}
  for _, value in ipairs(list) do
    set[value] = true
  end
  return set
end

-- Sorted by their text, so that seeded specs do not depend on the order of pairs.
function lists.keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    return tostring(a) < tostring(b)
  end)
  return keys
end

-- A copy of `base` with the fields of `changes` on top.
function lists.with(base, changes)
  local merged = {}
  for _, fields in ipairs { base, changes } do
    for key, value in pairs(fields) do
      merged[key] = value
    end
  end
  return merged
end

return lists
