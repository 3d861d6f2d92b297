// What a view remembers from one cull to the next: its result, and the events that are due. Its
// work follows what is visible: nothing here visits every slot.
#pragma once

#include "core/pipeline/pipeline.h"
#include "core/store/scene.h"

typedef enum { EVENT_NONE, EVENT_LEAVE, EVENT_ENTER, EVENT_LOD } EventKind;

typedef struct {
    EventKind kind;
    uint32_t slot, key;
    uint8_t level, previous_level;
    bool is_gone; // it has been removed from the scene, and the slot may be another's
} Event;

typedef struct {
    Memory *memory;
    Query query;
    uint64_t culls; // that have been committed

    ViewResult latest;
    Frustum frustums[MAX_FRUSTUMS]; // of its camera: copies, since the user's own may change
    Vec3 shift;                     // the scene's, when they were last placed
    IdList keys;                    // beside its slots
    ARRAY(float) fades;             // likewise; none unless it had a `fade`
    IdList shown_groups;            // that have a member in it, if the scene has proxies
    Occlusion next_occlusion;       // which a run draws, and a commit takes

    // The scene's counts when the view last looked for removed objects. A slot with a later
    // generation has been given to another object since.
    uint64_t removals;
    uint32_t latest_generation;
    bool has_gaps; // its slots may hold NO_ID

    ARRAY(Event) leaving; // it always has room for the whole result
    IdList changing;      // those of the result whose level is not the one announced
    size_t next_enter, next_lod;
} View;

void cull_view_init(View *view, Memory *memory);
void cull_view_free(View *view);

bool cull_view_request(View *view, Scene *scene, const Frustums *camera, Request *request);

// Makes the context's list the result, and queues the events.
bool cull_view_commit(View *view, const Request *request, const Context *context);

// Takes what has been removed from the scene out of the result.
void cull_view_drop_removed(View *view);

// Makes the states those of the objects that are in the slots now.
void cull_view_forget_removed(View *view);

// Moves its camera by as much as the scene has been translated since.
void cull_view_follow_origin(View *view);

// as_camera.c, for a view that has culled.

// For a cull of a batch by the view's own camera.
void cull_view_as_batch_camera(const View *view, Request *request);

// For a light's cull, whose `receivers` have been set.
bool cull_view_as_light_camera(View *view, Scene *scene, Request *request);

// By its frustums and occluders. The shape is in world space.
bool cull_view_sees(const View *view, const Shape *shape);
bool cull_view_sees_placed(const View *view, const PlacedShape *shape);
bool cull_view_sees_light(const View *view, const Light *light);

// events.c

// The next event to deliver; leaves come first, then enters, then changes of level. It stays next
// until it is taken.
Event cull_view_peek_event(View *view, const Scene *scene);
void cull_view_take_event(View *view, const Event *event);
