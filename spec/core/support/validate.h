// Recounts a structure from scratch. Each returns the first broken invariant, or NULL.
#pragma once

#include "core/store/scene.h"
#include "support/check.h"

// `rows` is how many the index should hold.
const char *index_flaw(const Index *index, uint32_t rows);

const char *scene_flaw(const Scene *scene);

// For the validators themselves: notes the flaw unless there is one, and says if all is well.
static inline bool expect(const char **flaw, bool holds, const char *otherwise) {
    if (!holds && !*flaw) {
        *flaw = otherwise;
    }
    return !*flaw;
}

static inline void check_sound(const char *file, int line, const char *flaw) {
    if (flaw) {
        check_failed(file, line, flaw);
    }
}

#define CHECK_SOUND(flaw) check_sound(__FILE__, __LINE__, flaw)
