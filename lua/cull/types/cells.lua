---@meta

---A static batch sorted into cells. Using it after its instances have changed is an error.
---@class cull.Cells: userdata
local Cells = {}

---Writes every record, in cell order.
---@param buffer cull.Buffer
---@return integer count
function Cells:write(buffer) end

---The runs of records to draw, with neighbouring cells merged. The next cull overwrites `draws`.
---@param camera cull.Camera|cull.View
---@param options? cull.CellsQuery
---@return integer count, cull.Draw[] draws
function Cells:cull(camera, options) end

---@return number
function Cells:cell_size() end

---Frees the cells' memory now. Any later use is an error.
function Cells:close() end
