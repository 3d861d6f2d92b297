// All of the kernels, for one instruction set. Include a wide_*.h first.
#pragma once

#include "core/occlusion/kernel_boxes.h"
#include "core/occlusion/kernel_hides.h"
#include "core/occlusion/kernel_quads.h"
#include "core/occlusion/kernel_window.h"

static const Raster RASTER = {clear_tiles,   draw_cluster,    find_boxes,
                              project_boxes, hides_rectangle, hides_for_good,
                              hides_slabs,   find_window,     meet_window};
