-- Programs rely on every public name, so adding one has to be a decision: it takes an entry here,
-- in the reference and in the annotations.
local cull = require "cull"
local dir = require "pl.dir"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local pictures = require "cull.debug"

-- "Name." holds the functions of a table, and "Name:" the methods of a type.
local PUBLIC = {
  ["cull."] = "_VERSION simd",
  ["pictures."] = "audit lines svg",
  ["mat4."] = "from invert look_at multiply orthographic perspective trs",
  ["Aabb."] = "empty from_center from_min_max from_points",
  ["Aabb:"] = [[bounding_sphere center contains_point expanded half_extents intersects_aabb
    intersects_sphere is_empty max merged min raycast set_from_center set_from_min_max
    transformed]],
  ["Sphere."] = "from_points new",
  ["Sphere:"] = [[bounding_box center contains_point expanded intersects_aabb intersects_sphere
    merged radius set transformed]],
  ["Mesh."] = "from_heights from_voxels new",
  ["Mesh:"] = "bounds close indices raycast",
  ["Frustum."] = "enclosing from_camera from_matrix from_planes orthographic perspective",
  ["Frustum:"] = [[bounds classify_aabb classify_sphere contains_aabb contains_aabb_exact
    contains_point contains_sphere corners cull eye planes set_camera set_enclosing set_matrix
    set_orthographic set_perspective set_planes through]],
  ["Scene."] = "new",
  ["Scene:"] = [[add add_group add_occluder begin_frame clear close cull cull_mesh
    get has items line_of_sight
    members nearest query_aabb query_sphere raycast raycast_all remove remove_group set
    set_bounds set_position set_positions set_transform
    set_transforms shrink stats touch translate visible_this_frame world_bounds
    world_transform]],
  ["View."] = "new",
  ["View:"] = "close cull depth distances explain fades get levels screen_sizes sees set stats",
  ["Light."] = "directional omni spot",
  ["Light:"] = "bounding_sphere get set set_position",
  ["ShadowRenderer."] = "new",
  ["ShadowRenderer:"] = "close cull explain get set visible_lights",
  ["Instances."] = "new",
  ["Instances:"] = [[add bounds close cull explain get partition raycast raycast_all remove set
    set_batch_transform set_transform set_transforms shrink]],
  ["Cells:"] = "cell_size close cull write",
  ["glue."] = "draw mesh",
  ["Buffer."] = "from_string new wrap",
  ["Buffer:"] = "close pointer size string",
}

local function fixed_names()
  local names = {}
  for owner, members in pairs(PUBLIC) do
    for member in members:gmatch "%S+" do
      names[#names + 1] = owner .. member
    end
  end
  return names
end

local function one_of_each_type()
  local scene, instances = cull.Scene.new(), fixtures.instances { { 0, 0, 0 } }
  return {
    Aabb = fixtures.cube(),
    Buffer = cull.Buffer.new(),
    Cells = instances:partition { cell_size = 10 },
    Frustum = fixtures.camera(),
    Instances = instances,
    Light = cull.Light.omni { position = { 0, 0, 0 }, range = 1 },
    Mesh = cull.Mesh.new {},
    Scene = scene,
    ShadowRenderer = cull.ShadowRenderer.new(scene),
    Sphere = cull.Sphere.new(0, 0, 0, 1),
    View = cull.View.new(scene),
  }
end

local function live_names()
  local names = {}
  local function add_members(owner, members)
    for name, value in pairs(members) do
      if type(value) == "table" then
        add_members(name .. ".", value)
      else
        names[#names + 1] = owner .. name
      end
    end
  end
  add_members("cull.", cull)
  add_members("pictures.", pictures)
  add_members("glue.", require "cull.love")
  for name, object in pairs(one_of_each_type()) do
    add_members(name .. ":", debug.getmetatable(object).__index)
  end
  return names
end

-- The names in the first column of the reference's tables, where a method follows a variable.
local function documented_names()
  local types, names = { box = "Aabb", shadows = "ShadowRenderer" }, {}
  for line in io.lines "docs/api.md" do
    for owner, mark, member in (line:match "^|[^|]*" or ""):gmatch "`(%w+)([.:])([%w_]+)" do
      local name = mark == ":" and (types[owner] or owner:gsub("^%l", string.upper)) or owner
      names[name .. mark .. member] = true
    end
  end
  return lists.keys(names)
end

local function add_annotated(names, path)
  local class
  for line in io.lines(path) do
    class = line:match "^%-%-%-@class ([%w.]+)" or class
    local owner, member = line:match "^function (%w+[.:])([%w_]+)"
    local field = class == "cull" and line:match "^%-%-%-@field ([%w_]+) %l+$"
    if field then
      names[#names + 1] = "cull." .. field
    elseif owner == "constructors." then
      names[#names + 1] = class:match "^cull%.(%w+)Constructors$" .. "." .. member
    elseif owner then
      names[#names + 1] = owner .. member
    end
  end
end

local function annotated_names()
  local names = {}
  add_annotated(names, "lua/cull/debug.lua")
  add_annotated(names, "lua/cull/love.lua")
  for _, path in ipairs(dir.getfiles("lua/cull/types", "*.lua")) do
    add_annotated(names, path)
  end
  return names
end

describe("the public names", function()
  it("are these and no others", function()
    expect.items(fixed_names(), live_names())
  end)

  it("are those of the reference", function()
    expect.items(fixed_names(), documented_names())
  end)

  it("are those of the annotations", function()
    expect.items(fixed_names(), annotated_names())
  end)

  it("include no table that the annotations lack", function()
    local annotated = {}
    for line in io.lines "lua/cull/types/cull.lua" do
      annotated[#annotated + 1] = line:match "^%-%-%-@field ([%w_]+) cull%."
    end
    local tables = lists.filter(lists.keys(cull), function(name)
      return type(cull[name]) == "table"
    end)
    expect.items(tables, annotated)
  end)
end)
