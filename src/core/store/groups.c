#include "core/store/groups.h"

// The next in `top` after all that is in `slot`.
static uint32_t next_beside(const Scene *scene, uint32_t top, uint32_t slot) {
    while (slot != top && scene->extras.at[slot].next_member == NO_ID) {
        slot = scene->extras.at[slot].group;
    }
    return slot == top ? NO_ID : scene->extras.at[slot].next_member;
}

uint32_t cull_scene_next_within(const Scene *scene, uint32_t top, uint32_t slot) {
    uint32_t member = extras_of(scene, slot)->first_member;
    return member != NO_ID ? member : next_beside(scene, top, slot);
}

// In place of a slot to seek.
#define ANY_WITH_PROXY NO_ID

static bool is_sought(const Scene *scene, uint32_t slot, uint32_t sought) {
    return sought == ANY_WITH_PROXY ? scene->extras.at[slot].partner != NO_ID : slot == sought;
}

// One cull may seek both kinds by turns.
static Shortcut *shortcut_at(const Scene *scene, uint32_t slot, uint32_t sought) {
    return &scene->shortcuts.at[2 * (size_t)slot + (sought == ANY_WITH_PROXY)];
}

// Path compression: each group on the way remembers the answer. That is only a cache, so a query
// may write it, and does without if there is no memory.
static uint32_t seek_far(const Scene *scene, uint32_t from, uint32_t sought) {
    const bool has_shortcuts = ARRAY_RESERVE(scene->collection.memory, &((Scene *)scene)->shortcuts,
                                             2 * scene->collection.generations.count);
    uint32_t end = from;
    uint32_t found = NO_ID;
    for (; end != NO_ID; end = extras_of(scene, end)->group) {
        const Shortcut *shortcut = has_shortcuts ? shortcut_at(scene, end, sought) : NULL;
        bool is_known =
            shortcut && shortcut->version == scene->nesting_version && shortcut->sought == sought;
        if (is_known || is_sought(scene, end, sought)) {
            found = is_known ? shortcut->found : end;
            break;
        }
    }
    for (; has_shortcuts && from != end; from = extras_of(scene, from)->group) {
        *shortcut_at(scene, from, sought) = (Shortcut){scene->nesting_version, sought, found};
    }
    return found;
}

// The first that is sought, from `slot` upward, or NO_ID.
static inline uint32_t seek(const Scene *scene, uint32_t slot, uint32_t sought) {
    enum { USUAL_DEPTH = 32 };
    for (int depth = 0; slot != NO_ID && !is_sought(scene, slot, sought); depth++) {
        if (depth == USUAL_DEPTH) {
            return seek_far(scene, slot, sought);
        }
        slot = extras_of(scene, slot)->group;
    }
    return slot;
}

bool cull_scene_holds(const Scene *scene, uint32_t outer, uint32_t inner) {
    return outer != NO_ID && seek(scene, inner, outer) != NO_ID;
}

uint32_t cull_scene_group_with_proxy(const Scene *scene, uint32_t slot) {
    return seek(scene, extras_of(scene, slot)->group, ANY_WITH_PROXY);
}

// A path down from `outer` is no longer than the count of what is in it, which is taken alongside.
bool cull_scene_would_nest(const Scene *scene, uint32_t outer, uint32_t inner) {
    for (uint32_t counted = outer; inner != outer; inner = extras_of(scene, inner)->group) {
        counted = inner == NO_ID ? NO_ID : cull_scene_next_within(scene, outer, counted);
        if (counted == NO_ID) {
            return false;
        }
    }
    return true;
}

bool cull_scene_holds_shared_batch(const Scene *scene, uint32_t top) {
    const Space *space = extras_of(scene, top)->space;
    if (!scene_shares_batches(scene) || (space && space->has_transform)) {
        return false;
    }
    for (uint32_t slot = top; slot != NO_ID; slot = cull_scene_next_within(scene, top, slot)) {
        if (object_batch(scene, slot) && batch_is_shared(object_batch(scene, slot))) {
            return true;
        }
    }
    return false;
}

// The groups that have been reached are a list, linked through their marks.
bool cull_scene_leads_to(const Scene *scene, uint32_t from, uint32_t to, IdList *marks,
                         bool *leads) {
    *leads = from == to;
    if (*leads || from == NO_ID || extras_of(scene, to)->first_member == NO_ID) {
        return true;
    }
    if (!ARRAY_RESERVE(scene->collection.memory, marks, scene->collection.generations.count)) {
        return false;
    }
    uint32_t last = from;
    marks->at[from] = NO_ID;
    for (uint32_t group = from;; group = marks->at[group] - 1) {
        const Extras *extras = extras_of(scene, group);
        const uint32_t above[] = {extras->group, extras->partner == NO_ID
                                                     ? NO_ID
                                                     : extras_of(scene, extras->partner)->group};
        for (int i = 0; i < 2; i++) {
            if (above[i] != NO_ID && !marks->at[above[i]]) {
                marks->at[last] = above[i] + 1;
                marks->at[last = above[i]] = NO_ID;
            }
        }
        if (group == last) {
            break;
        }
    }
    *leads = marks->at[to];
    for (uint32_t next = from + 1; next != NO_ID;) {
        uint32_t *mark = &marks->at[next - 1];
        next = *mark;
        *mark = 0;
    }
    return true;
}

static void leave_group(Scene *scene, uint32_t slot) {
    Extras *extras = scene->extras.at;
    Extras *member = &extras[slot];
    if (member->previous_member == NO_ID) {
        extras[member->group].first_member = member->next_member;
    } else {
        extras[member->previous_member].next_member = member->next_member;
    }
    if (member->next_member != NO_ID) {
        extras[member->next_member].previous_member = member->previous_member;
    }
    member->group = member->next_member = member->previous_member = NO_ID;
}

static void enter_group(Scene *scene, uint32_t slot, uint32_t group) {
    ASSERT(scene_flag(scene, group, OBJECT_GROUP) && !cull_scene_would_nest(scene, slot, group));
    Extras *member = own_extras(scene, slot);
    member->group = group;
    member->next_member = scene->extras.at[group].first_member;
    if (member->next_member != NO_ID) {
        scene->extras.at[member->next_member].previous_member = slot;
    }
    scene->extras.at[group].first_member = slot;
}

// Takes on its group's state. Returns whether its own members now disagree with it.
static bool inherit(Scene *scene, uint32_t slot) {
    const Extras *extras = extras_of(scene, slot);
    bool hidden_above = extras->group != NO_ID && scene_flag(scene, extras->group, OBJECT_UNSEEN);
    set_flag(&scene->objects.at[slot], OBJECT_HIDDEN_ABOVE, hidden_above);
    update_layers(scene, slot);
    return extras->first_member != NO_ID &&
           scene_flag(scene, extras->first_member, OBJECT_HIDDEN_ABOVE) !=
               scene_flag(scene, slot, OBJECT_UNSEEN);
}

static void pass_down(Scene *scene, uint32_t top) {
    for (uint32_t slot = top; slot != NO_ID;) {
        slot = inherit(scene, slot) ? scene->extras.at[slot].first_member
                                    : next_beside(scene, top, slot);
    }
}

void cull_object_join(Scene *scene, uint32_t slot, uint32_t group) {
    uint32_t old = extras_of(scene, slot)->group;
    scene->nesting_version += old != group && scene_flag(scene, slot, OBJECT_GROUP);
    if (old != group && old != NO_ID) {
        leave_group(scene, slot);
    }
    if (old != group && group != NO_ID) {
        enter_group(scene, slot, group);
    }
    pass_down(scene, slot);
}
