// An object whose fate callbacks may still change.
#pragma once

#include "core/base/array.h"

typedef enum {
    REASON_VISIBLE,
    REASON_HIDDEN,
    REASON_LAYERS,
    REASON_FRUSTUM,
    REASON_CALLBACK,
    REASON_DISTANCE,
    REASON_SCREEN_SIZE,
    REASON_FILTER,
} Reason;

typedef struct {
    uint32_t slot, birth;
    uint8_t kept;   // a bit for each frustum that keeps it so far
    uint8_t ask;    // a bit for each frustum about which `is_visible` is yet to be asked
    uint8_t reason; // why it is dropped, if it is
} Candidate;

typedef ARRAY(Candidate) Candidates;

static inline void candidate_drop(Candidate *candidate, unsigned frustums, Reason reason) {
    candidate->kept &= (uint8_t)~frustums;
    candidate->reason = (uint8_t)reason;
}
