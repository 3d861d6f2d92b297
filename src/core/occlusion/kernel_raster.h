// All of the kernels, for one instruction set. Include a wide_*.h and a double4_*.h first.
#pragma once

#include "core/occlusion/kernel_part.h"
#include "core/occlusion/kernel_sift.h"

static const Raster RASTER = {
    .draw_faces = draw_faces,
    .draw_polygon = draw_polygon,
    .find = find_boxes,
    .find_tests = find_tests,
    .project = project_boxes,
    .hidden_boxes = hidden_boxes,
    .shows_box = shows_box,
    .shows_rectangle = shows_rectangle,
    .shows = shows_solid,
    .shows_in = shows_in,
};
