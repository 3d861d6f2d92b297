// Groups, as linked lists of members. Nesting is walked by those links and never by recursion.
#include "core/store/object.h"

bool cull_scene_holds(const Scene *scene, uint32_t slot, uint32_t group) {
    if (rules_of(scene, slot)->first_member == NO_ID) {
        return slot == group;
    }
    while (group != NO_ID && group != slot) {
        group = rules_of(scene, group)->group;
    }
    return group == slot;
}

static void leave_group(Scene *scene, uint32_t slot) {
    Rules *rules = scene->rules.at;
    Rules *member = &rules[slot];
    if (member->previous_member == NO_ID) {
        rules[member->group].first_member = member->next_member;
    } else {
        rules[member->previous_member].next_member = member->next_member;
    }
    if (member->next_member != NO_ID) {
        rules[member->next_member].previous_member = member->previous_member;
    }
    member->group = member->next_member = member->previous_member = NO_ID;
}

static void enter_group(Scene *scene, uint32_t slot, uint32_t group) {
    Rules *member = own_rules(scene, slot);
    member->group = group;
    member->next_member = scene->rules.at[group].first_member;
    if (member->next_member != NO_ID) {
        scene->rules.at[member->next_member].previous_member = slot;
    }
    scene->rules.at[group].first_member = slot;
}

// Takes on its group's state. Returns whether its own members now disagree with it.
static bool inherit(Scene *scene, uint32_t slot) {
    const Rules *rules = rules_of(scene, slot);
    bool hidden_above = rules->group != NO_ID && scene_flag(scene, rules->group, OBJECT_UNSEEN);
    set_flag(&scene->objects.at[slot], OBJECT_HIDDEN_ABOVE, hidden_above);
    update_layers(scene, slot);
    return rules->first_member != NO_ID &&
           scene_flag(scene, rules->first_member, OBJECT_HIDDEN_ABOVE) !=
               scene_flag(scene, slot, OBJECT_UNSEEN);
}

static void pass_down(Scene *scene, uint32_t top) {
    const Rules *rules = scene->rules.at;
    for (uint32_t slot = top;;) {
        if (inherit(scene, slot)) {
            slot = rules[slot].first_member;
            continue;
        }
        while (slot != top && rules[slot].next_member == NO_ID) {
            slot = rules[slot].group;
        }
        if (slot == top) {
            return;
        }
        slot = rules[slot].next_member;
    }
}

void cull_object_join(Scene *scene, uint32_t slot, uint32_t group) {
    uint32_t old = rules_of(scene, slot)->group;
    if (old != group && old != NO_ID) {
        leave_group(scene, slot);
    }
    if (old != group && group != NO_ID) {
        enter_group(scene, slot, group);
    }
    pass_down(scene, slot);
}
