// Drops the casters that a pass's own occluders hide from the light. Those are the ones in its
// list, so they are drawn after the callbacks, and only when they or the light have changed.
#include "core/pipeline/light_occlusion.h"
#include "core/kernels/kernels.h"
#include "core/pipeline/stage.h"

// An object's mark, while a list is compared with the one that was tested last time.
enum { UNTESTED, WAS_HIDDEN, WAS_LIT };

static bool is_as_drawn(const PassOcclusion *pass, const Request *request, int list) {
    return pass->resolution == request->query.resolution &&
           pass->is_limited == (bool)isfinite(request->query.max_distance) &&
           pass->max_triangles == request->query.max_triangles &&
           camera_equal(&pass->camera, &request->shadow.cameras[list]);
}

// Whether it is a batch of which the host draws other instances as the eye moves. That hides
// nothing, or no drawing could be kept.
static bool follows_eye(const Run *run, uint32_t slot) {
    const Instances *batch = object_batch(run->scene, slot);
    return batch && (batch->collection.common_lod || isfinite(run->request->query.max_distance));
}

static bool is_listed(const void *judge, OccluderId id) {
    const Run *run = judge;
    return run->context->marks.at[id.slot] && !follows_eye(run, id.slot);
}

static bool draw_listed(const Run *run, int list, PassOcclusion *pass) {
    const Request *request = run->request;
    Context *context = run->context;
    Frustum frustum;
    Search search;
    pass->camera = request->shadow.cameras[list];
    pass->resolution = request->query.resolution;
    pass->max_triangles = request->query.max_triangles;
    pass->is_limited = isfinite(request->query.max_distance);
    pass->is_unread = false;
    pass->drawings++;
    cull_frustum_from_camera(&frustum, &pass->camera);
    cull_search_begin(&search, SEARCH_UNION, request->query.layers);
    cull_volume_cut(cull_search_add_box(&search, &frustum.bounds), frustum.planes,
                    frustum.plane_count);
    const DrawOrder order = {
        .set = collection_occluders(request->source),
        .raster = cull_raster(request->source->index.simd),
        .volume = search.volumes,
        .layers = request->query.layers,
        .max_triangles = pass->max_triangles / (size_t)request->list_count,
        .admits = is_listed,
        .judge = run,
    };
    occlusion_reset(&pass->occlusion);
    mark_slots(context, pass->tested, true);
    const bool has_room = cull_occlusion_draw(&pass->occlusion, &context->draw_queue,
                                              context->memory, &order, &frustum, pass->resolution);
    mark_slots(context, pass->tested, false);
    if (!has_room) {
        occlusion_reset(&pass->occlusion);
        pass->resolution = 0;
    }
    return has_room;
}

// Some places in `tested`, which are put to the depth buffer together.
typedef struct {
    uint32_t places[MAX_BOXES], slots[MAX_BOXES];
    size_t count;
    bool needs_drawing; // an occluder among them is lit, or there is no buffer to test them by
} Tests;

static void run_tests(const Run *run, PassOcclusion *pass, Tests *tests) {
    uint32_t lit =
        tests->count && pass->occlusion.drawn.count
            ? cull_rows_seen(run, &pass->occlusion, (IdList){tests->slots, tests->count, MAX_BOXES})
            : UINT32_MAX;
    for (size_t i = 0; i < tests->count; i++, lit >>= 1) {
        pass->is_lit.at[tests->places[i]] = lit & 1;
        tests->needs_drawing |= lit & 1 && scene_flag(run->scene, tests->slots[i], OBJECT_OCCLUDER);
    }
    tests->needs_drawing |= tests->count > 0 && !pass_has_buffer(pass);
    tests->count = 0;
}

static void add_test(const Run *run, PassOcclusion *pass, Tests *tests, uint32_t place) {
    tests->places[tests->count] = place;
    tests->slots[tests->count++] = pass->tested.at[place];
    if (tests->count == MAX_BOXES) {
        run_tests(run, pass, tests);
    }
}

static IdList drawn_for(const PassOcclusion *pass) {
    return pass_has_buffer(pass) ? pass->occlusion.drawn : pass->released;
}

// Makes `now` what is tested, with the old answers for what was there before.
static bool carry_over(const Run *run, PassOcclusion *pass, IdList now, Tests *tests) {
    uint32_t *marks = run->context->marks.at;
    const size_t slots = run->context->marks.capacity;
    const IdList before = pass->tested, drawn = drawn_for(pass);
    mark_slots(run->context, now, WAS_LIT);
    bool holds = true;
    for (size_t i = 0; i < drawn.count; i++) {
        holds &= drawn.at[i] < slots && marks[drawn.at[i]];
    }
    mark_slots(run->context, now, UNTESTED);
    if (!holds) {
        return false;
    }
    for (size_t i = 0; i < before.count; i++) {
        if (before.at[i] < slots) {
            marks[before.at[i]] = pass->is_lit.at[i] ? WAS_LIT : WAS_HIDDEN;
        }
    }
    bool *is_new = pass->is_lit.at + now.count;
    for (size_t i = 0; i < now.count; i++) {
        pass->is_lit.at[i] = marks[now.at[i]] == WAS_LIT;
        is_new[i] = marks[now.at[i]] == UNTESTED;
    }
    for (size_t i = 0; i < before.count; i++) {
        if (before.at[i] < slots) {
            marks[before.at[i]] = UNTESTED;
        }
    }
    copy_ids_into(&pass->tested, &now);
    for (uint32_t i = 0; i < now.count; i++) {
        if (is_new[i]) {
            add_test(run, pass, tests, i);
        }
    }
    return true;
}

// Tests what has come or been edited since. False if the occluders must be drawn again: because one
// that was drawn is not as it was, or because another has come into the light.
static bool update(const Run *run, PassOcclusion *pass, IdList now) {
    Tests tests;
    tests.count = 0;
    tests.needs_drawing = false;
    if (!same_ids(&now, &pass->tested) && !carry_over(run, pass, now, &tests)) {
        return false;
    }
    bool has_edits = false;
    for (uint32_t i = 0; run->scene->stamped_epoch > pass->epoch && i < now.count; i++) {
        if (is_stamped_since(run->scene, now.at[i], pass->epoch)) {
            add_test(run, pass, &tests, i);
            has_edits = true;
        }
    }
    for (size_t i = 0; has_edits && i < pass->occlusion.drawn.count; i++) {
        if (is_stamped_since(run->scene, pass->occlusion.drawn.at[i], pass->epoch)) {
            return false;
        }
    }
    run_tests(run, pass, &tests);
    return !tests.needs_drawing;
}

static bool redraw(const Run *run, int list, PassOcclusion *pass, IdList now) {
    copy_ids_into(&pass->tested, &now);
    if (!draw_listed(run, list, pass)) {
        return false;
    }
    Tests tests = {.count = 0};
    for (uint32_t i = 0; i < now.count; i++) {
        add_test(run, pass, &tests, i);
    }
    run_tests(run, pass, &tests);
    return true;
}

// They are in no list, so one search of the occluders' index finds them for all the passes.
static bool append_unlisted(const Run *run, int list) {
    Context *context = run->context;
    if (list == 0 && !cull_index_search(&run->scene->occluder_index, run->search,
                                        &context->spare_hits, context->memory)) {
        return false;
    }
    const IdList found = context->spare_hits.lists[list];
    for (size_t i = 0; i < found.count; i++) {
        if (scene_flag(run->scene, found.at[i], OBJECT_UNLISTED) &&
            cull_judge_masks(run, list, found.at[i]) == REASON_VISIBLE &&
            !ARRAY_PUSH(context->memory, &context->hits.lists[list], found.at[i])) {
            return false;
        }
    }
    return true;
}

static bool apply_light_occlusion(const Run *run, int list) {
    Context *context = run->context;
    PassOcclusion *pass = &run->request->pass_occlusions[list];
    Memory *memory = pass->occlusion.memory;
    IdList *slots = &context->hits.lists[list];
    const size_t casters = slots->count;
    if ((run->scene->unlisted_count > 0 && !append_unlisted(run, list)) ||
        !ARRAY_RESERVE(context->memory, &context->marks, run->request->source->generations.count) ||
        !ARRAY_RESERVE(memory, &pass->tested, slots->count) ||
        !ARRAY_RESERVE(memory, &pass->is_lit, 2 * slots->count) ||
        !ARRAY_RESERVE(memory, &pass->unlisted, slots->count - casters) ||
        !((is_as_drawn(pass, run->request, list) && update(run, pass, *slots)) ||
          redraw(run, list, pass, *slots))) {
        return false;
    }
    pass->epoch = run->scene->epoch - 1;
    pass->unlisted.count = 0;
    for (size_t i = casters; i < slots->count; i++) {
        pass->unlisted.at[pass->unlisted.count] = slots->at[i];
        pass->unlisted.count += pass->is_lit.at[i];
    }
    const bool has_overrides = overrides_of(run).count > 0;
    size_t kept = 0;
    for (size_t i = 0; i < casters; i++) {
        kept = keep_entry_if(
            context, list, i, kept,
            pass->is_lit.at[i] |
                (has_overrides && is_kept_regardless(run, list, i, OBJECT_UNOCCLUDED)));
    }
    slots->count = kept;
    return true;
}

bool cull_restore_pass(const Request *request, Context *context, int list) {
    PassOcclusion *pass = &request->pass_occlusions[list];
    if (pass_has_buffer(pass) || !is_as_drawn(pass, request, list)) {
        return true;
    }
    size_t present = 0;
    for (size_t i = 0; i < pass->tested.count; i++) {
        pass->tested.at[present] = pass->tested.at[i];
        present += collection_has(request->source, pass->tested.at[i]);
    }
    pass->tested.count = present;
    const bool has_room =
        ARRAY_RESERVE(context->memory, &context->marks, request->source->generations.count) &&
        draw_listed(&(Run){request, as_scene(request->source), context, NULL}, list, pass);
    pass->resolution = 0; // its answers may be from other occluders
    return has_room;
}

static bool needs_light_occlusion(const Run *run) {
    return run->request->kind == REQUEST_SHADOW && run->request->query.resolution > 0;
}

const Stage CULL_LIGHT_OCCLUSION_STAGE = {needs_light_occlusion, cull_judge_occlusion,
                                          apply_light_occlusion};
