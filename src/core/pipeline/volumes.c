// The volumes in which the walk looks.
#include "core/kernels/kernels.h"
#include "core/pipeline/stage.h"
#include "core/shadow/receiver_hull.h"

// No object farther than this is kept.
static double cutoff_of(const Request *request) {
    if (!request->has_limits) {
        return INFINITY;
    }
    const Collection *source = request->source;
    const Query *query = &request->query;
    double own = INFINITY;
    if (source->common_lod && query->distance_scale > 0) {
        own = source->lod_table.shared.at[source->common_lod].lod.max_distance /
              query->distance_scale;
    }
    return smaller(query->max_distance, own) * (1 + query->limit_hysteresis) * (1 + 1e-6);
}

// The point to which a distance is measured is in the object's box, so that box must come within
// the cutoff: short of a far plane there and, unless depth is all that counts, in the cube round
// the eye.
static Volume *add_frustum(Search *search, const Request *request, const Frustum *frustum) {
    const Viewpoint *from = &request->viewpoint;
    double cutoff = cutoff_of(request);
    Aabb bounds = frustum->bounds;
    if (isfinite(cutoff)) {
        cutoff += 4 * DBL_EPSILON * vec3_manhattan(from->eye);
    }
    if (isfinite(cutoff) && from->measure != MEASURE_DEPTH) {
        bounds.min =
            vec3_max(bounds.min, vec3_min(vec3_sub(from->eye, vec3_splat(cutoff)), bounds.max));
        bounds.max =
            vec3_min(bounds.max, vec3_max(vec3_add(from->eye, vec3_splat(cutoff)), bounds.min));
    }
    Volume *volume = cull_search_add_box(search, &bounds);
    cull_volume_cut(volume, frustum->planes, frustum->plane_count);
    if (isfinite(cutoff) && vec3_largest(from->axis) > 0) {
        Plane limit =
            plane_through(vec3_along(from->eye, from->axis, cutoff), vec3_scale(from->axis, -1));
        cull_volume_cut(volume, &limit, 1);
    }
    return volume;
}

static void add_pass(Search *search, const Request *request, int pass) {
    const ShadowPlan *plan = &request->shadow;
    const Light *light = &plan->light;
    const Lens *lens = &plan->cameras[pass].lens;
    Volume *volume = light->kind == LIGHT_OMNI
                         ? cull_search_add_cube_map(search, light->position, lens->near_depth,
                                                    lens->far_depth, lens->right)
                         : add_frustum(search, request, request->frustums.at[pass]);
    if (request->receivers && !request->query.resolution) {
        Hull hull;
        if (light->kind == LIGHT_DIRECTIONAL) {
            cull_hull_of_slice(&hull, light, request->receivers, plan->slices[pass],
                               &plan->cameras[pass]);
        } else {
            cull_hull_of_frustum(&hull, light, request->receivers, &plan->cameras[pass]);
        }
        cull_volume_cut(volume, hull.planes, hull.count);
    }
}

void cull_plan_search(const Request *request, Search *search) {
    cull_search_begin(search, SEARCH_UNION, request->query.layers);
    if (request->kind == REQUEST_CAMERA) {
        for (int i = 0; i < request->frustums.count; i++) {
            add_frustum(search, request, request->frustums.at[i]);
        }
    } else {
        bool is_omni = request->shadow.light.kind == LIGHT_OMNI;
        search->mode = is_omni ? SEARCH_CUBE_MAP : SEARCH_UNION;
        if (request->shadow.light.kind == LIGHT_DIRECTIONAL) {
            cull_search_along(search, request->shadow.cameras[0].pose.forward);
        }
        for (int pass = 0; pass < (is_omni ? 1 : request->frustums.count); pass++) {
            add_pass(search, request, pass);
        }
    }
}

unsigned cull_frustums_found(const Run *run, uint32_t slot) {
    Aabb bounds = collection_bounds(run->request->source, slot);
    FloatBox box = float_box_padded(&bounds);
    return aabb_is_empty(&bounds) ? 0 : cull_search_probe(run->search, &box);
}
