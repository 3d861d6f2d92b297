#include "core/store/followers.h"

bool cull_object_reserve_follower(Scene *scene, uint32_t slot) {
    Memory *memory = scene->collection.memory;
    scene->inbox = scene->inbox ? scene->inbox : cull_allocate(memory, sizeof(Inbox));
    if (!scene->spare_follower) {
        scene->spare_follower = cull_allocate(memory, sizeof(Follower));
    }
    return scene->inbox && scene->spare_follower && reserve_extras(scene, slot) &&
           ARRAY_RESERVE(memory, &scene->followers, scene->followers.count + 1);
}

// For a follower that is not on its batch's list, but is about to be or just was.
static void count_sharing(const Follower *follower, int change) {
    const Follower *other = follower->instances->followers;
    follower->inbox->shared_count += other ? (uint32_t)change : 0;
    if (other && !next_of_batch(other)) {
        other->inbox->shared_count += (uint32_t)change;
    }
}

static void let_go(Scene *scene, uint32_t slot) {
    Follower *follower = object_follower(scene, slot);
    occluders_release(&follower->occluders, scene->collection.memory);
    cull_instances_update(follower->instances);
    follower_unlink(follower, LIST_OF_BATCH);
    follower_unlink(follower, LIST_OF_STALE);
    count_sharing(follower, -1);
    cull_free(scene->collection.memory, follower, sizeof *follower);

    uint32_t vacated = scene->extras.at[slot].follower_place;
    if (vacated != --scene->followers.count) {
        Follower *last = scene->followers.at[scene->followers.count];
        scene->followers.at[vacated] = last;
        scene->extras.at[last->slot].follower_place = vacated;
    }
}

static void take_up(Scene *scene, uint32_t slot, Instances *instances) {
    Follower *follower = scene->spare_follower;
    ASSERT(follower && scene->followers.count < scene->followers.capacity);
    scene->spare_follower = NULL;
    *follower = (Follower){instances, scene->inbox, space_round(scene, slot), .slot = slot};
    count_sharing(follower, 1);
    follower_link(follower, LIST_OF_BATCH, &instances->followers);
    follower_mark_stale(follower);
    own_extras(scene, slot)->follower_place = (uint32_t)scene->followers.count;
    scene->followers.at[scene->followers.count++] = follower;
}

void cull_object_follow(Scene *scene, uint32_t slot, Instances *instances) {
    const Instances *old = object_batch(scene, slot);
    if (old == instances) {
        return;
    }
    if (old) {
        let_go(scene, slot);
    }
    if (instances) {
        take_up(scene, slot, instances);
    }
    set_flag(&scene->objects.at[slot], OBJECT_FOLLOWS, instances != NULL);
    scene->has_held_bytes = false;
}

// Somewhere on such a batch's list, one of ours has a neighbour that is not.
bool cull_scene_shares_batch_outside(const Scene *scene) {
    for (size_t i = 0; scene_shares_batches(scene) && i < scene->followers.count; i++) {
        const Follower *follower = scene->followers.at[i];
        const Follower *next = next_of_batch(follower);
        if (follower->instances->followers->inbox != scene->inbox ||
            (next && next->inbox != scene->inbox)) {
            return true;
        }
    }
    return false;
}

void cull_scene_trim_followers(Scene *scene) {
    Memory *memory = scene->collection.memory;
    ARRAY_TRIM(memory, &scene->followers, scene->followers.count);
    cull_free(memory, scene->spare_follower, sizeof(Follower));
    scene->spare_follower = NULL;
    ARRAY_FREE(memory, &scene->staged_occluders);
    if (scene->followers.count == 0) {
        cull_free(memory, scene->inbox, sizeof(Inbox));
        scene->inbox = NULL;
    }
}
