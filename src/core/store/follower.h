// The tie between a batch of instances and an item of a scene whose bounds are the batch's.
//
// A scene keeps its batches alive, but a batch may outlive a scene whose finalizer Lua has failed
// to run. So all that a batch can reach from here is on the heap, and none of it is the scene
// itself.
#pragma once

#include "core/geometry/shape.h"
#include "core/mesh/mesh.h"
#include "core/store/space.h"

// What hides things, in an object's local space.
typedef struct {
    Mesh *mesh;  // one reference; NULL for a solid
    Shape local; // the solid, or the box round the mesh
} Occluder;

typedef ARRAY(Occluder) Occluders;

typedef struct Follower Follower;

// A follower is on a list of its batch's, and while it is stale on its scene's.
enum { LIST_OF_BATCH, LIST_OF_STALE };

typedef struct {
    Follower *stale;       // those whose batches have changed since the scene's latest update
    uint32_t shared_count; // those whose batches have another follower, in any scene
} Inbox;

struct Follower {
    struct Instances *instances;
    Inbox *inbox;       // its scene's
    const Space *space; // its group's, or NULL; it has no transform while the batch is shared
    uint32_t slot;
    Occluders occluders; // one for each geometry, if the item was given an array
    struct {
        Follower *next;
        Follower **source; // what points to it; NULL while it is not on the list
    } links[2];
};

static inline void follower_link(Follower *follower, int list, Follower **head) {
    ASSERT(!follower->links[list].source);
    follower->links[list].next = *head;
    follower->links[list].source = head;
    if (*head) {
        (*head)->links[list].source = &follower->links[list].next;
    }
    *head = follower;
}

static inline void follower_unlink(Follower *follower, int list) {
    Follower *next = follower->links[list].next;
    Follower **source = follower->links[list].source;
    if (source) {
        *source = next;
    }
    if (source && next) {
        next->links[list].source = source;
    }
    follower->links[list].source = NULL;
}

static inline Follower *next_of_batch(const Follower *follower) {
    return follower->links[LIST_OF_BATCH].next;
}

static inline void follower_mark_stale(Follower *follower) {
    if (!follower->links[LIST_OF_STALE].source) {
        follower_link(follower, LIST_OF_STALE, &follower->inbox->stale);
    }
}

static inline void occluders_release(Occluders *occluders, Memory *memory) {
    for (size_t i = 0; i < occluders->count; i++) {
        cull_mesh_release(occluders->at[i].mesh);
    }
    ARRAY_FREE(memory, occluders);
}
