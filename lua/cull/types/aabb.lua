---@meta

---@class cull.AabbConstructors
local constructors = {}

---@param min cull.Vector
---@param max cull.Vector
---@return cull.Aabb
---@overload fun(min_x: number, min_y: number, min_z: number, max_x: number, max_y: number, max_z: number): cull.Aabb
---@overload fun(min_x: number, min_y: number, min_z: number, max: cull.Vector): cull.Aabb
---@overload fun(min: cull.Vector, max_x: number, max_y: number, max_z: number): cull.Aabb
function constructors.from_min_max(min, max) end

---@param center cull.Vector
---@param half_extents cull.Vector
---@return cull.Aabb
---@overload fun(x: number, y: number, z: number, half_x: number, half_y: number, half_z: number): cull.Aabb
---@overload fun(x: number, y: number, z: number, half_extents: cull.Vector): cull.Aabb
---@overload fun(center: cull.Vector, half_x: number, half_y: number, half_z: number): cull.Aabb
function constructors.from_center(center, half_extents) end

---The box round an array of vectors, or round the float32 vertices in a buffer.
---@param points cull.Vector[]|cull.Buffer
---@param stride? integer Bytes from one vertex of a buffer to the next. Default 12.
---@param offset? integer Bytes before the first position. Default 0.
---@return cull.Aabb
function constructors.from_points(points, stride, offset) end

---A box that holds nothing and is never visible.
---@return cull.Aabb
function constructors.empty() end

---An axis-aligned box, in double precision. It may be flat, a point, empty or infinite.
---@class cull.Aabb: userdata
local Aabb = {}

---@param min cull.Vector
---@param max cull.Vector
---@return cull.Aabb self
---@overload fun(self: cull.Aabb, min_x: number, min_y: number, min_z: number, max_x: number, max_y: number, max_z: number): cull.Aabb
---@overload fun(self: cull.Aabb, min_x: number, min_y: number, min_z: number, max: cull.Vector): cull.Aabb
---@overload fun(self: cull.Aabb, min: cull.Vector, max_x: number, max_y: number, max_z: number): cull.Aabb
function Aabb:set_from_min_max(min, max) end

---@param center cull.Vector
---@param half_extents cull.Vector
---@return cull.Aabb self
---@overload fun(self: cull.Aabb, x: number, y: number, z: number, half_x: number, half_y: number, half_z: number): cull.Aabb
---@overload fun(self: cull.Aabb, x: number, y: number, z: number, half_extents: cull.Vector): cull.Aabb
---@overload fun(self: cull.Aabb, center: cull.Vector, half_x: number, half_y: number, half_z: number): cull.Aabb
function Aabb:set_from_center(center, half_extents) end

---@return number x, number y, number z
function Aabb:min() end

---@return number x, number y, number z
function Aabb:max() end

---@return number x, number y, number z
function Aabb:center() end

---@return number x, number y, number z
function Aabb:half_extents() end

---@return boolean
function Aabb:is_empty() end

---The axis-aligned box round this one after an affine transform.
---@param matrix cull.Matrix
---@param out? cull.Aabb
---@param convention? cull.Convention
---@return cull.Aabb
function Aabb:transformed(matrix, out, convention) end

---The box round both.
---@param box cull.Aabb
---@param out? cull.Aabb
---@return cull.Aabb
function Aabb:merged(box, out) end

---@param margin number Added on every side; a negative one shrinks.
---@param out? cull.Aabb
---@return cull.Aabb
function Aabb:expanded(margin, out) end

---@param out? cull.Sphere
---@return cull.Sphere
function Aabb:bounding_sphere(out) end

---@param point cull.Vector
---@return boolean
---@overload fun(self: cull.Aabb, x: number, y: number, z: number): boolean
function Aabb:contains_point(point) end

---@param box cull.Aabb
---@return boolean
function Aabb:intersects_aabb(box) end

---@param sphere cull.Sphere
---@return boolean
function Aabb:intersects_sphere(sphere) end

---@param origin cull.Vector
---@param direction cull.Vector Of any length but zero.
---@return number? distance In world units; 0 from inside, nil for a miss.
---@overload fun(self: cull.Aabb, x: number, y: number, z: number, dx: number, dy: number, dz: number): number?
function Aabb:raycast(origin, direction) end
