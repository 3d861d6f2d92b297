rockspec_format = "3.0"
package = "cull-tools"
version = "scm-1"

-- This file is for `luarocks make rockspec/tools/cull-tools-scm-1.rockspec`, from the checkout's
-- root. rockspec/pack turns it into what `luarocks install` takes.
source = { url = "git+file://." }

description = {
  summary = "Try culling policies on your own level with one command, and see what they lose",
  detailed = [[
    The command `cull`, which flies policies through a level and writes a report, and `cull.gltf`,
    which loads glTF levels and saves snapshots of a running game's scene.
  ]],
  license = "MIT",
}

dependencies = {
  "lua >= 5.1, < 5.5",
  "cull",
  "argparse >= 0.7",
  "compat53", -- for `string.pack` and `utf8` on LuaJIT
  "dkjson >= 2.5",
  "luasocket", -- for the base64 of buffers that a .gltf file embeds
}

build = {
  type = "builtin",
  modules = {
    ["cull.gltf"] = "lua/tools/cull/gltf.lua",
    ["cull.gltf.accessor"] = "lua/tools/cull/gltf/accessor.lua",
    ["cull.gltf.binary"] = "lua/tools/cull/gltf/binary.lua",
    ["cull.gltf.buffers"] = "lua/tools/cull/gltf/buffers.lua",
    ["cull.gltf.camera"] = "lua/tools/cull/gltf/camera.lua",
    ["cull.gltf.document"] = "lua/tools/cull/gltf/document.lua",
    ["cull.gltf.field"] = "lua/tools/cull/gltf/field.lua",
    ["cull.gltf.file"] = "lua/tools/cull/gltf/file.lua",
    ["cull.gltf.instancing"] = "lua/tools/cull/gltf/instancing.lua",
    ["cull.gltf.likeness"] = "lua/tools/cull/gltf/likeness.lua",
    ["cull.gltf.limits"] = "lua/tools/cull/gltf/limits.lua",
    ["cull.gltf.marks"] = "lua/tools/cull/gltf/marks.lua",
    ["cull.gltf.mesh"] = "lua/tools/cull/gltf/mesh.lua",
    ["cull.gltf.nodes"] = "lua/tools/cull/gltf/nodes.lua",
    ["cull.gltf.objects"] = "lua/tools/cull/gltf/objects.lua",
    ["cull.gltf.reader"] = "lua/tools/cull/gltf/reader.lua",
    ["cull.gltf.skin"] = "lua/tools/cull/gltf/skin.lua",
    ["cull.gltf.snapshot"] = "lua/tools/cull/gltf/snapshot.lua",
    ["cull.gltf.triangles"] = "lua/tools/cull/gltf/triangles.lua",
    ["cull.gltf.writer"] = "lua/tools/cull/gltf/writer.lua",
    ["cull.tools.blueprint"] = "lua/tools/cull/tools/blueprint.lua",
    ["cull.tools.camera"] = "lua/tools/cull/tools/camera.lua",
    ["cull.tools.command"] = "lua/tools/cull/tools/command.lua",
    ["cull.tools.entrant"] = "lua/tools/cull/tools/entrant.lua",
    ["cull.tools.flight"] = "lua/tools/cull/tools/flight.lua",
    ["cull.tools.floors"] = "lua/tools/cull/tools/floors.lua",
    ["cull.tools.judge"] = "lua/tools/cull/tools/judge.lua",
    ["cull.tools.level"] = "lua/tools/cull/tools/level.lua",
    ["cull.tools.output"] = "lua/tools/cull/tools/output.lua",
    ["cull.tools.policies"] = "lua/tools/cull/tools/policies.lua",
    ["cull.tools.progress"] = "lua/tools/cull/tools/progress.lua",
    ["cull.tools.report"] = "lua/tools/cull/tools/report.lua",
    ["cull.tools.report.grid"] = "lua/tools/cull/tools/report/grid.lua",
    ["cull.tools.report.map"] = "lua/tools/cull/tools/report/map.lua",
    ["cull.tools.route"] = "lua/tools/cull/tools/route.lua",
    ["cull.tools.scoreboard"] = "lua/tools/cull/tools/scoreboard.lua",
    ["cull.tools.solids"] = "lua/tools/cull/tools/solids.lua",
    ["cull.tools.text"] = "lua/tools/cull/tools/text.lua",
    ["cull.tools.trial"] = "lua/tools/cull/tools/trial.lua",
    ["cull.tools.vector"] = "lua/tools/cull/tools/vector.lua",
  },
  install = {
    bin = { cull = "lua/tools/bin/cull.lua" },
    conf = { "LICENSE" },
    -- These keep their own file names, in the folder that their keys name.
    lua = {
      ["cull.tools.report.charts_js"] = "lua/tools/cull/tools/report/charts.js",
      ["cull.tools.report.drawing_js"] = "lua/tools/cull/tools/report/drawing.js",
      ["cull.tools.report.page_css"] = "lua/tools/cull/tools/report/page.css",
      ["cull.tools.report.page_html"] = "lua/tools/cull/tools/report/page.html",
      ["cull.tools.report.page_js"] = "lua/tools/cull/tools/report/page.js",
    },
  },
  copy_directories = {},
}
