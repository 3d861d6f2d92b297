// A camera's policy, and what it remembers from one cull to the next. Its work follows what is
// visible: nothing here visits every slot.
#pragma once

#include "core/scene/selection.h"

typedef struct {
    Query query; // with the eye as it was given, if it was
    double min_screen_size, lod_scale, hysteresis;
} Policy;

#define POLICY_DEFAULTS ((Policy){.query = QUERY_DEFAULTS, .lod_scale = 1})

// What the events have said of an object.
typedef enum { UNANNOUNCED, ANNOUNCED, LEAVE_QUEUED } Notice;

// Kept small, since a cull visits these in no order. Levels count from 1 here.
typedef struct {
    uint32_t key;       // which the scene no longer has once it is removed
    float due;          // the eye's travel up to which its verdict stands; 0 when out of sight
    uint8_t level;      // 0 unless it is in the visible set
    uint8_t next_level; // from judging to committing
    uint8_t notice;
    bool is_out_of_order; // within a commit: still visible, but elsewhere in the list
} Sighting;

// An announced object.
typedef struct {
    uint32_t slot, key;
    bool is_gone; // it has been removed from the scene, and the slot may be another's
} Member;

// A policy for one camera, in the form that judging needs. Lengths and their factors are squared.
typedef struct {
    double max_distance, lod_scale;
    double kept_share;   // of a step's distance, down to which its level is held
    ViewHeight smallest; // the least diameter that is kept; one of its two terms is zero
} Terms;

// The latest time that the view judged the scene.
typedef struct {
    uint64_t number; // the scene's count of looks
    Vec3 eye;
    double travel; // of the eye, since the terms last changed
    Terms terms;   // with `smallest` a little high, so that noise in the camera is no change
} Look;

// A copy of a camera.
typedef struct {
    int count;
    Frustum frustums[MAX_FRUSTUMS];
} Aim;

typedef struct {
    Memory *memory;
    Policy policy;
    Look look;
    uint64_t committed_look;   // the number of the one that gave the visible set
    ARRAY(Sighting) sightings; // by slot
    IdList open;               // working space for judging
    IdList visible, keys;
    ARRAY(uint8_t) levels;

    // The scene's counts when the view last forgot removed objects. All that it lists are older.
    uint64_t removals;
    uint32_t latest_birth;

    ARRAY(Member) leaving; // it always has room for the whole visible set
    IdList entering;
    size_t next_entering;

    Aim pending, latest; // of the cull under way, and of the last that was committed
} View;

void cull_view_free(View *view);

void cull_aim_at(Aim *aim, const Frustums *camera);
Frustums cull_aim_camera(const Aim *aim);

// Takes what has been removed from the scene out of the visible set.
void cull_view_forget_removed(View *view, const Scene *scene);

// Makes the scene's list, as judged in a look, the visible set, and queues the events.
// The pending aim becomes the latest.
bool cull_view_commit(View *view, const Scene *scene, uint64_t look);

// policy.c

// Whether the policy or the scene has a rule that measures from an eye.
bool cull_view_needs_eye(const View *view, const Scene *scene);

// Applies the limits to the scene's list and questions, and picks levels for what is left.
bool cull_view_judge(View *view, Scene *scene, const Frustum *camera, Vec3 eye);

// events.c

typedef enum { EVENT_NONE, EVENT_LEAVE, EVENT_ENTER } EventKind;

typedef struct {
    EventKind kind;
    Member member;
} Event;

// The next event to deliver; all leaves come before any enter. It stays next until it is taken.
Event cull_view_peek_event(View *view, const Scene *scene);
void cull_view_take_event(View *view, const Event *event);
