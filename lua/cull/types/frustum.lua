---@meta

---A constructor needs all of a lens but `aspect`. A setter keeps what is left out of it.
---@class cull.PoseOptions
---@field position? cull.Vector Default the origin.
---@field direction? cull.Vector Default -Z.
---@field target? cull.Vector A point to look at, in place of `direction`.
---@field up? cull.Vector Default +Y.
---@field near? number
---@field far? number

---@class cull.PerspectiveOptions: cull.PoseOptions
---@field fov? number Vertical, in radians.
---@field aspect? number Width over height. Default 1.

---@class cull.OrthographicOptions: cull.PoseOptions
---@field width? number
---@field height? number

---`{a, b, c, d}`: the inside is where `a x + b y + c z + d` is positive.
---@alias cull.Plane number[]

---@alias cull.Classification "outside"|"intersects"|"inside"

---@class cull.FrustumConstructors
local constructors = {}

---The volume that a matrix clips to.
---@param view_projection cull.Matrix
---@param convention? cull.Convention
---@return cull.Frustum
function constructors.from_matrix(view_projection, convention) end

---As `from_matrix`, but multiplied in double precision: better far from the origin.
---@param projection cull.Matrix
---@param view cull.Matrix
---@param convention? cull.Convention
---@return cull.Frustum
function constructors.from_camera(projection, view, convention) end

---`far` may be `math.huge`.
---@param options cull.PerspectiveOptions
---@return cull.Frustum
function constructors.perspective(options) end

---@param options cull.OrthographicOptions
---@return cull.Frustum
function constructors.orthographic(options) end

---A convex volume, for portals, mirrors and selection.
---@param planes cull.Plane[] 1 to 16, facing inward.
---@return cull.Frustum
function constructors.from_planes(planes) end

---One frustum that holds several with a shared direction, such as two eyes.
---@param frustums cull.Frustum[]
---@return cull.Frustum
function constructors.enclosing(frustums) end

---What a camera or a light sees. Its own tests run in double precision.
---@class cull.Frustum: userdata
local Frustum = {}

---@param view_projection cull.Matrix
---@param convention? cull.Convention Default the one given last.
---@return cull.Frustum self
function Frustum:set_matrix(view_projection, convention) end

---@param projection cull.Matrix
---@param view cull.Matrix
---@param convention? cull.Convention Default the one given last.
---@return cull.Frustum self
function Frustum:set_camera(projection, view, convention) end

---@param options cull.PerspectiveOptions
---@return cull.Frustum self
function Frustum:set_perspective(options) end

---@param options cull.OrthographicOptions
---@return cull.Frustum self
function Frustum:set_orthographic(options) end

---@param planes cull.Plane[]
---@return cull.Frustum self
function Frustum:set_planes(planes) end

---@param frustums cull.Frustum[]
---@return cull.Frustum self
function Frustum:set_enclosing(frustums) end

---@param point cull.Vector
---@return boolean
---@overload fun(self: cull.Frustum, x: number, y: number, z: number): boolean
function Frustum:contains_point(point) end

---Whether any part may be inside, by the plane test.
---@param sphere cull.Sphere
---@return boolean
function Frustum:contains_sphere(sphere) end

---Whether any part may be inside, by the plane test.
---@param box cull.Aabb
---@return boolean
function Frustum:contains_aabb(box) end

---The separating-axis test, which has no false positives at the frustum's corners.
---@param box cull.Aabb
---@param matrix? cull.Matrix Orients the box; read in the frustum's convention.
---@return boolean
function Frustum:contains_aabb_exact(box, matrix) end

---@param sphere cull.Sphere
---@return cull.Classification
function Frustum:classify_sphere(sphere) end

---@param box cull.Aabb
---@return cull.Classification
function Frustum:classify_aabb(box) end

---The ascending indices of the bounds that pass the plane test.
---@param bounds cull.Bounds[]
---@param out? integer[]
---@return integer[] indices, integer count
function Frustum:cull(bounds, out) end

---What is seen through an opening, with the same eye and lens; nil if nothing is.
---@param points cull.Vector[] The 3 to 8 corners of a flat convex polygon.
---@param out? cull.Frustum It may be this one.
---@return cull.Frustum?
function Frustum:through(points, out) end

---Where distances are measured from; nil for a frustum made from planes.
---@return number? x, number? y, number? z
function Frustum:eye() end

---Left, right, bottom, top, near and (if finite) far, with unit inward normals.
---@param out? cull.Plane[]
---@return cull.Plane[] planes, integer count
function Frustum:planes(out) end

---Eight `{x, y, z}`, the near four first; nil where there are no eight finite corners.
---@param out? number[][]
---@return number[][]? corners, integer? count
function Frustum:corners(out) end

---@param out? cull.Aabb
---@return cull.Aabb
function Frustum:bounds(out) end
