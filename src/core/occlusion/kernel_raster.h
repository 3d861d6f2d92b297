// All of the kernels, for one instruction set. Include a wide_*.h first.
#pragma once

#include "core/occlusion/kernel_quads.h"
#include "core/occlusion/kernel_sift.h"

static const Raster RASTER = {
    .clear = clear_tiles,
    .draw = draw_cluster,
    .find = find_boxes,
    .find_tests = find_tests,
    .project = project_boxes,
    .sift = sift_boxes,
    .hides_rectangle = hides_rectangle,
    .hides_for_good = hides_for_good,
    .hides_slabs = hides_slabs,
    .find_window = find_window,
    .meet_window = meet_window,
};
