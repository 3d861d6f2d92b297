// `ints_append` for the four-lane sets, which have no shuffle by mask. It does not branch.
#pragma once

#include "core/base/compiler.h"

#include <string.h>

FORCE_INLINE uint32_t *ints_append(uint32_t *to, const uint32_t *from, uint32_t lanes) {
    for (int lane = 0; lane < 4; lane++) {
        memcpy(to, from + lane, sizeof *to);
        to += lanes >> lane & 1;
    }
    return to;
}
