---@meta bench.support.native

---@alias bench.WordType "float32"|"uint32"

---The functions of native.c.
---@class bench.Native
---@field now fun(): number Seconds on the monotonic clock.
---@field flush_caches fun() Reads 128 MB of other memory.
---@field pack fun(type: bench.WordType, numbers: number[]): string
---@field unpack fun(type: bench.WordType, words: lightuserdata, count: integer): number[]
---Writes the float32 values `start + velocity * time`.
---@field extrapolate fun(start: string, velocity: string, time: number, out: lightuserdata)
---Bytes asked of the state's allocator, and bytes it has lent, since the first call.
---@field allocated fun(): number, number
local native = {}

return native
