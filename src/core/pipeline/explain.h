// Why a cull keeps or drops one item or instance: each stage's judge is asked in turn.
#pragma once

#include "core/pipeline/questions.h"

typedef struct {
    Reason reason;
    uint32_t occluder; // for REASON_OCCLUDED; an instance may have NO_ID, if what hid it has gone

    // For REASON_FRUSTUM: where it missed the frustum that it came closest to, and by how much.
    int plane;              // -1 if it passed every plane, and another test dropped it
    const char *plane_name; // NULL for that, and for bare planes
    double margin;
} Explanation;

// Judges it as far as the callbacks, and leaves their questions. False when out of memory.
bool cull_explain_begin(Request *request, int list, uint32_t slot, Questions *questions);

// Once those have been answered.
Explanation cull_explain_end(const Request *request, int list, const Questions *questions);
