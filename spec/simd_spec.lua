local child = require "spec.support.child"
local expect = require "spec.support.expect"

local X86 = { "scalar", "sse2", "avx2", "avx512" }

local function chosen_under(cap)
  return child.run('io.write(require("cull").simd())', cap)
end

local function lines_under(cap)
  local output, finished = child.run('require "spec.support.print_lists"', cap)
  assert(finished, output:sub(-2000))
  local lines = {}
  for line in output:gmatch "[^\n]+" do
    lines[#lines + 1] = line
  end
  return lines
end

describe("the kernels", function()
  local is_arm, scalar = chosen_under "neon" == "neon", nil
  setup(function()
    scalar = lines_under "scalar"
  end)

  it("are compared on long lists of every kind", function()
    local longest = {}
    for _, line in ipairs(scalar) do
      local kind, list = line:match "^(.-):(.*)"
      longest[kind] = math.max(longest[kind] or 0, select(2, list:gsub("%S+", "")))
    end
    assert.is_number(longest["cascade receivers"])
    for kind, length in pairs(longest) do
      expect.at_least(5, length, "items for " .. kind)
    end
  end)

  for _, kernel in ipairs(is_arm and { "neon" } or { "sse2", "avx2", "avx512" }) do
    it("give the scalar lists, in the same order, with " .. kernel, function()
      if chosen_under(kernel) ~= kernel then
        return pending("needs a processor and a build with " .. kernel)
      end
      local lines = lines_under(kernel)
      assert.equal(#scalar, #lines)
      for i, line in ipairs(lines) do
        expect.that(line == scalar[i], "line %d differs: %s", i, line:sub(1, 200))
      end
    end)
  end

  it("are capped by CULL_SIMD", function()
    local best, expected = chosen_under "avx512", nil
    for _, cap in ipairs(is_arm and { "scalar" } or X86) do
      expected = expected == best and best or cap
      assert.equal(expected, (chosen_under(cap)))
    end
  end)

  it("make `require` fail on an unknown CULL_SIMD", function()
    local output, finished = chosen_under "mmx"
    assert.is_false(finished)
    for _, word in ipairs { "CULL_SIMD", "mmx", "scalar" } do
      assert.matches(word, output)
    end
  end)
end)
