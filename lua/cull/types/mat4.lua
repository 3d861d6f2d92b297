---@meta

---Column-major OpenGL matrices as plain 16-number tables, for scripts with no maths library.
---@class cull.mat4
local mat4 = {}

---@param fov number Vertical, in radians.
---@param aspect number Width over height.
---@param near number
---@param far number May be `math.huge`.
---@param out? number[]
---@return number[]
function mat4.perspective(fov, aspect, near, far, out) end

---@param left number
---@param right number
---@param bottom number
---@param top number
---@param near number
---@param far number
---@param out? number[]
---@return number[]
function mat4.orthographic(left, right, bottom, top, near, far, out) end

---A view matrix.
---@param eye cull.Vector
---@param target cull.Vector
---@param up cull.Vector
---@param out? number[]
---@return number[]
---@overload fun(x: number, y: number, z: number, target_x: number, target_y: number, target_z: number, up_x: number, up_y: number, up_z: number, out?: number[]): number[]
function mat4.look_at(eye, target, up, out) end

---A transform that scales, then rotates, then translates.
---@param position cull.Vector
---@param quaternion? table|userdata In the order x, y, z, w.
---@param scale? cull.Vector
---@param out? number[]
---@return number[]
---@overload fun(x: number, y: number, z: number, quaternion?: table|userdata, scale?: cull.Vector, out?: number[]): number[]
function mat4.trs(position, quaternion, scale, out) end

---The product `a * b`, which applies `b` first.
---@param a cull.Matrix
---@param b cull.Matrix
---@param out? number[]
---@return number[]
function mat4.multiply(a, b, out) end

---@param matrix cull.Matrix
---@param out? number[]
---@return number[]
function mat4.invert(matrix, out) end

---A host's matrix in column-major order. Only the layout is converted.
---@param matrix cull.Matrix
---@param convention cull.Convention
---@param out? number[]
---@return number[]
function mat4.from(matrix, convention, out) end
