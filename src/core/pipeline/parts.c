// The frustums are taken into the mesh's own space, where its tree is searched as the index is. The
// tree is in the order of the triangles, so the ranges come out ascending.
#include "core/pipeline/parts.h"

#include "core/kernels/kernels.h"
#include "core/occlusion/hides.h"
#include "core/pipeline/ranges.h"

typedef struct {
    const Mesh *mesh;
    PlacedShape shape;
    const Raster *raster;
    bool can_hide;
    BoxSpace spaces[MAX_FRUSTUMS]; // the mesh's, in each depth buffer
    Search search;
    Context *context;
} PartsWalk;

// The frustums that may see a branch, and the tests that its children still need for each.
typedef struct {
    unsigned frustums;
    uint32_t tests[MAX_FRUSTUMS];
} Sight;

// Moved out by the margin, and by the padding that the mesh's boxes lack.
static Plane plane_in_mesh(const Plane *plane, const PlacedShape *shape, double margin) {
    Plane local = {.offset = plane_distance(plane, mat4_column(&shape->transform, 3)) +
                             margin * vec3_manhattan(plane->normal)};
    for (int axis = 0; axis < 3; axis++) {
        local.normal.at[axis] = vec3_dot(plane->normal, mat4_column(&shape->transform, axis));
    }
    Vec3 extent = vec3_max(vec3_abs(shape->local.box.min), vec3_abs(shape->local.box.max));
    local.offset += PADDING * vec3_dot(vec3_abs(local.normal), extent);
    double size = vec3_largest(local.normal);
    return size > DBL_MIN ? (Plane){vec3_scale(local.normal, 1 / size), local.offset / size}
                          : local;
}

// A cascade with a fixed depth range also draws what is nearer the light than that.
static bool is_clamped_to(const Frustum *pass, const Plane *plane) {
    return pass->is_camera && !pass->perspective && vec3_dot(plane->normal, pass->forward) > 0.5;
}

static Sight aim_at_mesh(PartsWalk *walk, const PartsRequest *request) {
    Sight sight = {(unsigned)low_bits((uint64_t)request->frustums.count), {0}};
    double margin = walk->shape.margin + cull_shape_rounding(&walk->shape);
    cull_search_begin(&walk->search, SEARCH_UNION, 0);
    for (int i = 0; i < request->frustums.count; i++) {
        const Frustum *frustum = request->frustums.at[i];
        Volume *volume = cull_search_add_box(&walk->search, &AABB_INFINITE);
        for (int side = 0; side < frustum->plane_count; side++) {
            if (!request->is_shadow_pass || !is_clamped_to(frustum, &frustum->planes[side])) {
                Plane plane = plane_in_mesh(&frustum->planes[side], &walk->shape, margin);
                cull_volume_cut(volume, &plane, 1);
            }
        }
        sight.tests[i] = volume->tests;
    }
    return sight;
}

static uint32_t children_seen(PartsWalk *walk, const MeshNode *node, int frustum, uint32_t tests) {
    Boxes boxes = {(const float *)node, NODE_WIDTH, (uint32_t)low_bits(node->child_count)};
    boxes.rows &= walk->raster->find(&walk->search.volumes[frustum], tests, boxes);
    return walk->can_hide ? cull_depth_children_seen(&walk->spaces[frustum], node, boxes.rows)
                          : boxes.rows;
}

static bool keep_child(const PartsWalk *walk, const MeshNode *node, unsigned child) {
    const uint32_t first = node->first_parts[child], end = node->first_parts[child + 1];
    return cull_add_range(walk->context, (Draw){.first = first, .count = end - first});
}

// Ranges are gathered in parts, so that only those at their ends are read.
static void count_in_indices(const Mesh *mesh, Draws *draws) {
    for (size_t i = 0; i < draws->count; i++) {
        Draw *draw = &draws->at[i];
        const MeshPart *first = &mesh->parts.at[draw->first], *last = first + draw->count - 1;
        draw->first = 3 * first->first;
        draw->count = 3 * (last->first + last->count - first->first);
    }
}

static bool walk_parts(PartsWalk *walk, const MeshNode *node, const Sight *sight) {
    uint32_t seen_by[MAX_FRUSTUMS] = {0}, seen = 0;
    for (int i = 0; i < walk->search.volume_count; i++) {
        seen_by[i] = sight->frustums >> i & 1 ? children_seen(walk, node, i, sight->tests[i]) : 0;
        seen |= seen_by[i];
    }
    bool has_room = true;
    for (; has_room && seen; seen &= seen - 1) {
        unsigned child = lowest_bit(seen);
        bool is_whole = mesh_child_is_part(node, child);
        Sight below = {0};
        for (int i = 0; !is_whole && i < walk->search.volume_count; i++) {
            if (seen_by[i] >> child & 1) {
                below.frustums |= 1U << i;
                below.tests[i] = walk->raster->find_tests(&walk->search.volumes[i], sight->tests[i],
                                                          (const float *)node + child, NODE_WIDTH);
                is_whole = !below.tests[i] && !walk->can_hide;
            }
        }
        has_room = is_whole ? keep_child(walk, node, child)
                            : walk_parts(walk, &walk->mesh->nodes.at[mesh_child_node(node, child)],
                                         &below);
    }
    return has_room;
}

bool cull_mesh_parts(const Scene *scene, uint32_t slot, const PartsRequest *request,
                     Context *context) {
    const Occlusion *occlusion = request->occlusion;
    bool can_hide =
        occlusion && occlusion->drawn.count > 0 && !scene_flag(scene, slot, OBJECT_UNOCCLUDED);
    ASSERT(!can_hide || occlusion->buffers.count == (size_t)request->frustums.count);
    PartsWalk walk; // its search is large, and is left to cull_search_begin
    walk.mesh = object_mesh(scene, slot);
    walk.shape = cull_object_shape(scene, slot);
    walk.raster = cull_raster(scene->collection.index.simd);
    walk.can_hide = can_hide;
    walk.context = context;
    context->draws.count = 0;
    if (walk.mesh->nodes.count == 0) {
        return true;
    }
    for (size_t i = 0; can_hide && i < occlusion->buffers.count; i++) {
        cull_depth_box_space(&walk.spaces[i], &occlusion->buffers.at[i], &walk.shape);
    }
    const Sight sight = aim_at_mesh(&walk, request);
    if (!walk_parts(&walk, walk.mesh->nodes.at, &sight)) {
        return false;
    }
    count_in_indices(walk.mesh, &context->draws);
    return cull_bridge_ranges(context, request->max_draws);
}
