// The first stage: turns a request into a search, and fills the lists with what the index finds.
#include "core/kernels/kernels.h"
#include "core/occlusion/visible.h"
#include "core/pipeline/occlusion.h"
#include "core/shadow/receiver_hull.h"

// No object farther than this is kept. An explanation must reach the stage that says so.
static double reach_of(const Request *request) {
    if (!request->has_limits || request->only != NO_ID) {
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
// reach: short of a far plane there and, unless depth is all that counts, in the cube round the
// eye.
static Volume *add_frustum(Search *search, const Request *request, const Frustum *frustum) {
    const Viewpoint *from = &request->viewpoint;
    double reach = reach_of(request);
    Aabb bounds = frustum->bounds;
    if (isfinite(reach)) {
        reach += 4 * DBL_EPSILON * vec3_manhattan(from->eye);
    }
    if (isfinite(reach) && from->measure != MEASURE_DEPTH) {
        bounds.min =
            vec3_max(bounds.min, vec3_min(vec3_sub(from->eye, vec3_splat(reach)), bounds.max));
        bounds.max =
            vec3_min(bounds.max, vec3_max(vec3_add(from->eye, vec3_splat(reach)), bounds.min));
    }
    Volume *volume = cull_search_add_box(search, &bounds);
    cull_volume_cut(volume, frustum->planes, frustum->plane_count);
    if (isfinite(reach) && vec3_largest(from->axis) > 0) {
        Plane limit =
            plane_through(vec3_along(from->eye, from->axis, reach), vec3_scale(from->axis, -1));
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
    if (request->receivers) {
        Hull hull;
        if (light->kind == LIGHT_DIRECTIONAL) {
            cull_hull_of_slice(&hull, light, request->receivers, plan->slices[pass],
                               &plan->cameras[pass]);
        } else {
            cull_hull_of_frustum(&hull, light, request->receivers);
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

bool cull_append(const Run *run, int list, uint32_t slot) {
    Context *context = run->context;
    IdList *ids = &context->hits.lists[list];
    if (!context_reserve(context, list, ids->count + 1)) {
        return false;
    }
    if (context->has_details) {
        context->details[list].at[ids->count] = cull_detail_of(run, slot);
        context->details[list].at[ids->count].is_forced = true;
    }
    context->hits.reaches[list] = REACH_UNKNOWN;
    ids->at[ids->count++] = context->has_keys ? run->scene->keys.at[slot] : slot;
    return true;
}

// Lists an item of a scene where the index would have. One that is not culled has its own stage.
static bool walk_to(const Run *run, uint32_t slot) {
    if (scene_flag(run->scene, slot, OBJECT_GROUP | OBJECT_UNLISTED)) {
        run->context->reason = REASON_HIDDEN;
        return true;
    }
    const Request *request = run->request;
    Context *context = run->context;
    bool is_unculled = scene_flag(run->scene, slot, OBJECT_UNCULLED);
    unsigned found = is_unculled ? 0 : cull_frustums_found(run, slot);
    for (int list = request->first_list; list < request->end_list; list++) {
        Reason reason = cull_masks_rule(run, list, slot);
        context->reason = reason == REASON_VISIBLE ? REASON_FRUSTUM : reason;
        if (reason == REASON_VISIBLE && (found & frustums_of_list(request, list)) &&
            !cull_append(run, list, slot)) {
            return false;
        }
    }
    return true;
}

static bool walk_group(const Run *run) {
    uint32_t group = run->request->query.group;
    for (uint32_t slot = group; slot != NO_ID;
         slot = cull_scene_next_within(run->scene, group, slot)) {
        run->context->hits.work.boxes_tested += !scene_flag(run->scene, slot, OBJECT_GROUP);
        if (!walk_to(run, slot)) {
            return false;
        }
    }
    return true;
}

// Items with overrides are hidden in the index, so that the kernels never branch on a rule.
bool cull_walk(const Run *run) {
    const Request *request = run->request;
    Hits *hits = &run->context->hits;
    if (request->only != NO_ID) {
        hits->lists[request->first_list].count = 0;
        return walk_to(run, request->only);
    }
    const Filter filter = filter_of(&request->query);
    if (filter_has_small_group(&filter, run->scene)) {
        hits->lists[0].count = 0;
        hits->work = (Work){0};
        return walk_group(run);
    }
    const Index *index = &request->source->index;
    const DepthBuffer *buffers = buffers_for_walk(request);
    run->context->has_visible_boxes = buffers;
    bool walked = buffers
                      ? cull_search_visible(buffers, index, run->search, hits, run->context->memory)
                      : cull_index_search(index, run->search, hits, run->context->memory);
    for (size_t i = 0; walked && run->scene && i < run->scene->overrides.count; i++) {
        walked = walk_to(run, run->scene->overrides.at[i]);
    }
    return walked;
}
