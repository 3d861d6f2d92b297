// What a walk of the index looks for, and what it finds.
#pragma once

#include "core/base/array.h"
#include "core/geometry/frustum.h"
#include "core/spatial/float_box.h"

enum { MAX_VOLUMES = MAX_FRUSTUMS, MAX_VOLUME_PLANES = 25, CUBE_FACES = 6 };

// A set of tests has a bit for each side of the volume's box, then one for each plane.
#define SIDE_TESTS ((1U << SIDES) - 1)

// A convex volume: a box cut by planes. Each test is a column of these rows, a side of the box too.
// A box fails one when `normal . corner` is below `least` for its corner farthest along the normal.
typedef struct {
    float normal[3][32];
    float least[32];
    uint32_t tests;
    int next_test;
} Volume;

// The six pyramids round an omni light, every value rounded so that they grow.
typedef struct {
    FloatBox center;
    float near_depth, far_depth;
    float depth_per_offset; // 1 / tan(fov / 2)
} CubeFaces;

typedef enum {
    SEARCH_UNION,    // one list of what any volume holds
    SEARCH_CASCADES, // a list for each volume, and its DepthRange
    SEARCH_CUBE_MAP, // of what one volume holds, a list for each of `faces`
} SearchMode;

typedef struct {
    SearchMode mode;
    uint32_t layers;
    bool wants_keys; // lists of keys, in place of slots
    int volume_count;
    CubeFaces faces;
    float depth_axis[3];
    Volume volumes[MAX_VOLUMES];
} Search;

typedef struct {
    size_t nodes_visited, boxes_tested;
} Work;

// Covers a list's boxes along the search's `depth_axis`, from the world's origin.
typedef struct {
    Span depths;
    size_t count; // of the list, when they were measured
} DepthRange;

#define DEPTHS_NONE ((DepthRange){{INFINITY, -INFINITY}, 0})
#define DEPTHS_UNKNOWN ((DepthRange){{-INFINITY, INFINITY}, 0})

typedef struct {
    IdList lists[MAX_VOLUMES];
    DepthRange depth_ranges[MAX_VOLUMES];
    IdList visits; // the walk's own queues
    Work work;
} Hits;

static inline int search_list_count(const Search *search) {
    if (search->mode == SEARCH_CUBE_MAP) {
        return CUBE_FACES;
    }
    return search->mode == SEARCH_CASCADES ? search->volume_count : 1;
}

void cull_search_begin(Search *search, SearchMode mode, uint32_t layers);

// Makes it a search for cascades, under a light that travels along the unit `direction`.
void cull_search_along(Search *search, Vec3 direction);

// Adds a volume and returns it, to be cut further.
Volume *cull_search_add_box(Search *search, const Aabb *box);

// Adds the cube round an omni light's faces. `slope` is tan(fov / 2).
Volume *cull_search_add_cube_map(Search *search, Vec3 center, double near_depth, double far_depth,
                                 double slope);

// Planes past the volume's capacity are left out, which can only keep more.
void cull_volume_cut(Volume *volume, const Plane *planes, int count);

void cull_hits_free(Hits *hits, Memory *memory);
