// A view's result, from one cull to the next.
#include "core/frame/view.h"

#include "core/frame/fades.h"

void cull_view_init(View *view, Memory *memory) {
    view->memory = view->latest.occlusion.memory = view->next_occlusion.memory = memory;
    view->query = QUERY_DEFAULTS;
}

void cull_view_free(View *view) {
    cull_occlusion_free(&view->latest.occlusion);
    cull_occlusion_free(&view->next_occlusion);
    ARRAY_FREE(view->memory, &view->latest.sightlines);
    ARRAY_FREE(view->memory, &view->shown_groups);
    ARRAY_FREE(view->memory, &view->latest.slots);
    ARRAY_FREE(view->memory, &view->keys);
    ARRAY_FREE(view->memory, &view->fades);
    ARRAY_FREE(view->memory, &view->latest.details);
    ARRAY_FREE(view->memory, &view->latest.states);
    ARRAY_FREE(view->memory, &view->leaving);
    ARRAY_FREE(view->memory, &view->changing);
}

static void leave(View *view, uint32_t slot, uint32_t key) {
    ItemState *state = &view->latest.states.at[slot];
    state->level = 0;
    if (state->announced_level && !state->is_leaving) {
        ASSERT(view->leaving.count < view->leaving.capacity);
        state->is_leaving = true;
        view->leaving.at[view->leaving.count++] =
            (Event){.kind = EVENT_LEAVE, .slot = slot, .key = key};
    }
}

// A removed object's slot may be another's by now, and that one must not inherit its state.
void cull_view_follow_origin(View *view) {
    ViewResult *latest = &view->latest;
    const Vec3 shift = latest->camera.count ? as_scene(latest->source)->shift : view->shift;
    const Vec3 offset = vec3_sub(shift, view->shift);
    if (vec3_largest(offset) == 0) {
        return;
    }
    view->shift = shift;
    latest->viewpoint.eye = vec3_add(latest->viewpoint.eye, offset);
    for (int i = 0; i < latest->camera.count; i++) {
        cull_frustum_translate(&view->frustums[i], offset);
    }
    // Depths are from the eye, so they hold.
    for (size_t i = 0; i < latest->occlusion.buffers.count; i++) {
        DepthBuffer *buffer = &latest->occlusion.buffers.at[i];
        cull_projection_fit(&buffer->projection, &view->frustums[i]);
    }
}

void cull_view_forget_removed(View *view) {
    const Collection *collection = view->latest.source;
    bool any_removed = view->removals != collection->removals;
    for (size_t i = 0; any_removed && i < view->latest.slots.count; i++) {
        uint32_t slot = view->latest.slots.at[i];
        if (slot != NO_ID && !collection_has_since(collection, slot, view->latest_generation)) {
            leave(view, slot, view->keys.at[i]);
            view->latest.slots.at[i] = NO_ID;
            view->has_gaps = true;
        }
    }
    for (size_t i = 0; any_removed && i < view->leaving.count; i++) {
        Event *event = &view->leaving.at[i];
        if (!event->is_gone &&
            !collection_has_since(collection, event->slot, view->latest_generation)) {
            event->is_gone = true;
            view->latest.states.at[event->slot] = (ItemState){0};
        }
    }
    for (size_t i = view->shown_groups.count; any_removed && i-- > 0;) {
        uint32_t *group = &view->shown_groups.at[i];
        if (!collection_has_since(collection, *group, view->latest_generation)) {
            view->latest.states.at[*group].level = 0;
            *group = view->shown_groups.at[--view->shown_groups.count];
        }
    }
    view->removals = collection->removals;
    view->latest_generation = collection->latest_generation;
}

void cull_view_drop_removed(View *view) {
    cull_view_forget_removed(view);
    if (!view->has_gaps) {
        return;
    }
    view->has_gaps = false;
    size_t kept = 0;
    for (size_t i = 0; i < view->latest.slots.count; i++) {
        view->keys.at[kept] = view->keys.at[i];
        if (view->fades.count > 0) {
            view->fades.at[kept] = view->fades.at[i];
        }
        view->latest.details.at[kept] = view->latest.details.at[i];
        view->latest.slots.at[kept] = view->latest.slots.at[i];
        kept += view->latest.slots.at[kept] != NO_ID;
    }
    view->latest.slots.count = view->keys.count = kept;
    view->fades.count = view->fades.count > 0 ? kept : 0;
}

bool cull_view_request(View *view, Scene *scene, const Frustums *camera, Request *request) {
    view->latest.source = &scene->collection;
    cull_view_follow_origin(view);
    cull_view_forget_removed(view);
    cull_request_camera(request, &scene->collection, &view->query, camera);
    request->has_limits = true;
    request->view = &view->latest;
    request->occlusion = &view->next_occlusion;
    return cull_collection_keep_spheres(&scene->collection);
}

static bool reserve_result(View *view, size_t count, const Scene *scene) {
    return ARRAY_RESERVE(view->memory, &view->latest.states,
                         collection_whole_room(&scene->collection)) &&
           ARRAY_RESERVE(view->memory, &view->shown_groups,
                         scene->proxy_count ? scene->group_count : 0) &&
           ARRAY_RESERVE(view->memory, &view->latest.slots, count) &&
           ARRAY_RESERVE(view->memory, &view->keys, count) &&
           ARRAY_RESERVE(view->memory, &view->latest.details, count) &&
           ARRAY_RESERVE(view->memory, &view->changing, count) &&
           ARRAY_RESERVE(view->memory, &view->leaving,
                         view->leaving.count + view->latest.slots.count + count);
}

static void note_kept(View *view, const Scene *scene, const IdList slots, const Detail *details) {
    // Local copies, which a store of a byte cannot alias.
    ItemState *states = view->latest.states.at;
    const uint32_t *scene_keys = scene->keys.at;
    uint32_t *keys = view->keys.at;
    uint32_t *changing = view->changing.at;
    const uint8_t parity = view->culls & 1;
    size_t changed = 0;
    for (size_t i = 0; i < slots.count; i++) {
        PREFETCH(&states[id_ahead(slots, i)]);
        PREFETCH(&scene_keys[id_ahead(slots, i)]);
        uint32_t slot = slots.at[i];
        uint8_t level = details[i].level;
        keys[i] = scene_keys[slot];
        states[slot].level = level;
        states[slot].parity = parity;
        if (states[slot].announced_level != level) {
            changing[changed++] = slot;
        }
    }
    view->keys.count = slots.count;
    view->changing.count = changed;
    view->next_enter = view->next_lod = 0;
}

// Those of the previous result that this cull has not kept.
static void note_left(View *view, const Scene *scene, const IdList previous) {
    const ItemState *states = view->latest.states.at;
    const uint8_t parity = view->culls & 1;
    for (size_t i = 0; i < previous.count; i++) {
        uint32_t slot = previous.at[i];
        if (slot != NO_ID && states[slot].parity != parity) {
            leave(view, slot, scene->keys.at[slot]);
        }
    }
}

static void note_shown_groups(View *view, const Scene *scene, const IdList slots) {
    ItemState *states = view->latest.states.at;
    for (size_t i = 0; scene->proxy_count && i < slots.count; i++) {
        for (uint32_t group = extras_of(scene, slots.at[i])->group;
             group != NO_ID && !states[group].level; group = extras_of(scene, group)->group) {
            states[group].level = 1;
            view->shown_groups.at[view->shown_groups.count++] = group;
        }
    }
}

static void note_camera(View *view, const Request *request) {
    ViewResult *latest = &view->latest;
    latest->query = request->query;
    latest->viewpoint = request->viewpoint;
    view->shift = as_scene(request->source)->shift;
    latest->camera.count = request->frustums.count;
    for (int i = 0; i < latest->camera.count; i++) {
        view->frustums[i] = *request->frustums.at[i];
        latest->camera.at[i] = &view->frustums[i];
    }
    Occlusion spare = latest->occlusion;
    latest->occlusion = view->next_occlusion;
    view->next_occlusion = spare;
    latest->sightlines.count = 0;
    if (!request->query.resolution) {
        occlusion_reset(&latest->occlusion);
    }
}

bool cull_view_commit(View *view, const Request *request, const Context *context) {
    const Scene *scene = as_scene(request->source);
    const IdList slots = context->hits.lists[0];
    const size_t fade_count = request->query.fade > 0 ? slots.count : 0;
    if (!reserve_result(view, slots.count, scene) ||
        !ARRAY_RESERVE(view->memory, &view->fades, fade_count)) {
        return false;
    }
    cull_view_forget_removed(view);
    view->culls++;
    note_camera(view, request);
    while (view->shown_groups.count > 0) {
        view->latest.states.at[view->shown_groups.at[--view->shown_groups.count]].level = 0;
    }
    note_shown_groups(view, scene, slots);
    note_kept(view, scene, slots, context->details[0].at);
    note_left(view, scene, view->latest.slots);
    if (slots.count > 0) {
        memcpy(view->latest.details.at, context->details[0].at, slots.count * sizeof(Detail));
    }
    copy_ids_into(&view->latest.slots, &slots);
    view->fades.count = fade_count;
    if (fade_count > 0) {
        cull_find_fades(request, context, view->fades.at);
    }
    view->latest.over_budget = context->over_budget;
    view->latest.work = context->hits.work;
    return true;
}
