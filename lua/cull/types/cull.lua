---@meta

---Visibility culling for games.
---@class cull
---@field _VERSION string
---@field Aabb cull.AabbConstructors
---@field Buffer cull.BufferConstructors
---@field Frustum cull.FrustumConstructors
---@field Instances cull.InstancesConstructors
---@field Light cull.LightConstructors
---@field Mesh cull.MeshConstructors
---@field Scene cull.SceneConstructors
---@field ShadowRenderer cull.ShadowRendererConstructors
---@field Sphere cull.SphereConstructors
---@field View cull.ViewConstructors
---@field debug table|cull.debug The module `cull.debug`, loaded when it is first read.
---@field love table|cull.love The module `cull.love`, likewise.
---@field mat4 cull.mat4
local cull = {}

---The instruction set that bulk culls use. The environment variable `CULL_SIMD` caps it.
---@return "avx512"|"avx2"|"sse2"|"neon"|"simd128"|"scalar"
function cull.simd() end

---One value with `.x .y .z`, or else `[1] [2] [3]`. In an argument list, three numbers do too.
---@alias cull.Vector { x: number, y: number, z: number }|number[]|userdata

---Indexable by 1..16 in column-major order, unless a convention says otherwise.
---@alias cull.Matrix table|userdata

---Any value but nil, false and NaN. Items compare as table keys.
---@alias cull.Item any

---@alias cull.Bounds cull.Aabb|cull.Sphere

---One frustum, or the union of 1 to 8.
---@alias cull.Camera cull.Frustum|cull.Frustum[]

---By distance, by `sort_key`, or largest on screen first.
---@alias cull.Sort "near"|"far"|"key"|"size"

---@alias cull.Measure
---| "center" # To the centre of the world bounds.
---| "bounds" # To their nearest point; 0 from inside.
---| "depth" # Of their centre, along the camera's axis.

---@alias cull.Preset
---| "opengl"
---| "vulkan"
---| "cpml"
---| "g3d"
---| "3dreamengine"
---| "menori"
---| "lovr"
---| "defold"
---| "raylib"

---@class cull.ConventionOptions
---@field layout? "column"|"row"|"nested_row"|"nested_column"|(string|integer)[] A name, or the 16 keys in column-major order. Default "column".
---@field depth? "-1..1"|"0..1" The clip depth range. Default "-1..1".
---@field reversed? boolean Near is at depth 1.
---@field flip_y? boolean Clip Y points down.

---How a host lays out and projects its matrices.
---@alias cull.Convention cull.Preset|cull.ConventionOptions
