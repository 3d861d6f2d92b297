---@meta

---@class cull.SphereConstructors
local constructors = {}

---@param center cull.Vector
---@param radius number
---@return cull.Sphere
---@overload fun(x: number, y: number, z: number, radius: number): cull.Sphere
function constructors.new(center, radius) end

---A sphere round an array of vectors, or round the float32 vertices in a buffer.
---@param points cull.Vector[]|cull.Buffer
---@param stride? integer Bytes from one vertex of a buffer to the next. Default 12.
---@param offset? integer Bytes before the first position. Default 0.
---@return cull.Sphere
function constructors.from_points(points, stride, offset) end

---A sphere, in double precision.
---@class cull.Sphere: userdata
local Sphere = {}

---@param center cull.Vector
---@param radius number
---@return cull.Sphere self
---@overload fun(self: cull.Sphere, x: number, y: number, z: number, radius: number): cull.Sphere
function Sphere:set(center, radius) end

---@return number x, number y, number z
function Sphere:center() end

---@return number
function Sphere:radius() end

---A sphere round this one after an affine transform: safe under shear, and tight without it.
---@param matrix cull.Matrix
---@param out? cull.Sphere
---@param convention? cull.Convention
---@return cull.Sphere
function Sphere:transformed(matrix, out, convention) end

---The sphere round both.
---@param sphere cull.Sphere
---@param out? cull.Sphere
---@return cull.Sphere
function Sphere:merged(sphere, out) end

---@param margin number Added to the radius; a negative one shrinks.
---@param out? cull.Sphere
---@return cull.Sphere
function Sphere:expanded(margin, out) end

---@param out? cull.Aabb
---@return cull.Aabb
function Sphere:bounding_box(out) end

---@param point cull.Vector
---@return boolean
---@overload fun(self: cull.Sphere, x: number, y: number, z: number): boolean
function Sphere:contains_point(point) end

---@param box cull.Aabb
---@return boolean
function Sphere:intersects_aabb(box) end

---@param sphere cull.Sphere
---@return boolean
function Sphere:intersects_sphere(sphere) end
