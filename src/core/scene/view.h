// A camera's policy, and what it remembers from one cull to the next. Its work follows what is
// visible: nothing here visits every slot.
#pragma once

#include "core/scene/selection.h"

typedef struct {
    Query query; // with the eye as it was given, if it was
    double min_screen_size, lod_scale, hysteresis;
} Policy;

#define POLICY_DEFAULTS ((Policy){.query = QUERY_DEFAULTS, .lod_scale = 1})

// What is known of the object that was last seen in a slot.
typedef struct {
    uint32_t birth, frame;
    uint8_t level;
    uint8_t next_level; // of whatever is in the slot now, until the cull commits
    bool announced;     // its `enter` has been delivered, and its `leave` has not
} Sighting;

// An announced object, which may since have been removed from the scene.
typedef struct {
    uint32_t slot, birth, key;
} Member;

typedef struct {
    Memory *memory;
    Policy policy;
    uint32_t frame;
    ARRAY(Sighting) sightings; // by slot
    IdList visible, levels;

    ARRAY(Member) members;
    IdList entering;
    size_t next_member, next_entering; // how far the events have been delivered

    int frustum_count;
    Frustum frustums[MAX_FRUSTUMS]; // of the latest cull
} View;

void cull_view_free(View *view);

// Whether the policy or the scene has a rule that measures from an eye.
bool cull_view_needs_eye(const View *view, const Scene *scene);

void cull_view_aim(View *view, const Frustums *camera);
Frustums cull_view_camera(const View *view);

// Applies the limits to the scene's list and questions, and picks levels for what is left.
bool cull_view_judge(View *view, Scene *scene, Vec3 eye);

// Makes the scene's list the visible set and, if wanted, queues the events that lead to it.
bool cull_view_commit(View *view, const Scene *scene, bool wants_events);

// Takes what has been removed from the scene out of the visible set.
void cull_view_prune(View *view, const Scene *scene);

// events.c

typedef enum { EVENT_NONE, EVENT_LEAVE, EVENT_ENTER } EventKind;

typedef struct {
    EventKind kind;
    Member member;
} Event;

// The next event to deliver; all leaves come before any enter. It stays next until it is taken.
Event cull_view_peek_event(View *view, const Scene *scene);
void cull_view_take_event(View *view, const Event *event);
