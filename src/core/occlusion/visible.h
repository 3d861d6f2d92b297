// A search of an index that leaves out what occluders hide, a whole branch at a time where it can.
#pragma once

#include "core/occlusion/depth_buffer.h"
#include "core/spatial/index.h"

// Replaces the first list with the rows that some volume holds and its own buffer does not hide.
// There is a buffer for each of the search's volumes.
bool cull_search_visible(const DepthBuffer *buffers, const Index *index, const Search *search,
                         Hits *hits, Memory *memory);
