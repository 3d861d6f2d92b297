// Groups, as linked lists of members. Nesting is walked by those links and never by recursion.
#pragma once

#include "core/store/object.h"

// Whether `outer` is the object or holds it at some depth. Only `inner` need be in the scene.
bool cull_scene_holds(const Scene *scene, uint32_t outer, uint32_t inner);

// The same, for two that are in the scene, in time that is short if `inner` is shallow or `outer`
// holds little. So a chain of groups takes linear time to build, from either end.
bool cull_scene_would_nest(const Scene *scene, uint32_t outer, uint32_t inner);

// The nearest of the groups that hold it to have a proxy, or NO_ID.
uint32_t cull_scene_group_with_proxy(const Scene *scene, uint32_t slot);

// Whether it is, or holds, the item of a batch that has another item too. That cannot move.
bool cull_scene_holds_shared_batch(const Scene *scene, uint32_t top);

// The next of all that is in `top`, at any depth, each group before its members; NO_ID at the end.
uint32_t cull_scene_next_within(const Scene *scene, uint32_t top, uint32_t slot);

// Whether the group `from`, or its proxy, is in `to`, or in a group that leads there in turn.
// `marks` are all zero before and after. False when out of memory.
bool cull_scene_leads_to(const Scene *scene, uint32_t from, uint32_t to, IdList *marks,
                         bool *leads);

// Moves it into a group, or out of any with NO_ID, and passes on whether it is hidden.
void cull_object_join(Scene *scene, uint32_t slot, uint32_t group);
