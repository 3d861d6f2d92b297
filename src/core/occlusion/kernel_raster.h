// All of the kernels, for one instruction set. Include a wide_*.h first.
#pragma once

#include "core/occlusion/kernel_boxes.h"
#include "core/occlusion/kernel_cover.h"
#include "core/occlusion/kernel_shows.h"

static const Raster RASTER = {
    .cover = cover_face,
    .find = find_boxes,
    .find_tests = find_tests,
    .project = project_boxes,
    .shows_rectangle = shows_rectangle,
    .seems_to_show = seems_to_show,
    .shows = shows_occludee,
    .shows_in = shows_outline,
};
