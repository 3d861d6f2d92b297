// All of the kernels, for one instruction set. Include a wide_*.h first.
#pragma once

#include "core/occlusion/kernel_cover.h"
#include "core/occlusion/kernel_sift.h"

static const Raster RASTER = {
    .cover = cover_face,
    .find = find_boxes,
    .find_tests = find_tests,
    .project = project_boxes,
    .hidden_boxes = hidden_boxes,
    .shows_rectangle = shows_rectangle,
    .shows = shows_solid,
    .shows_in = shows_outline,
};
