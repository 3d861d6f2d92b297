#include "binding/support/lod.h"

#include "binding/support/list.h"

enum { LODS, MAX_DISTANCE, MIN_DISTANCE, LOD_SIZES };

static const char *const KEYS[] = {LOD_KEY_NAMES};

static double read_threshold(Argument threshold, const double *previous, bool by_size) {
    if (by_size) {
        return cull_read_number(threshold, 0, previous ? nextafter(*previous, -1) : INFINITY,
                                "descending screen sizes, down to 0");
    }
    return cull_read_number(threshold, previous ? nextafter(*previous, INFINITY) : 0, INFINITY,
                            "ascending distances, from 0 up");
}

// False clears only its own kind.
static void read_thresholds(Argument array, bool by_size, Lod *lod) {
    if (!is_given(array) || (!is_set(array) && lod->by_size != by_size)) {
        return;
    }
    lod->threshold_count =
        is_set(array)
            ? (int)cull_read_array(array, 0, MAX_THRESHOLDS, by_size ? "screen sizes" : "distances")
            : 0;
    lod->by_size = by_size && lod->threshold_count > 0;
    for (int i = 0; i < lod->threshold_count; i++) {
        lod->thresholds[i] = read_threshold(push_element(array, (uint32_t)i + 1),
                                            i > 0 ? &lod->thresholds[i - 1] : NULL, by_size);
        lua_pop(array.L, 1);
    }
}

static double read_min_distance(Argument distance) {
    return is_set(distance) ? cull_read_length(distance) : 0;
}

void cull_read_lod(const Options *options, int first, Lod *lod) {
    if (is_set(option(options, first + LODS)) && is_set(option(options, first + LOD_SIZES))) {
        cull_fail(options->L, "lods and lod_sizes both choose the level; give only one of them");
    }
    read_thresholds(option(options, first + LODS), false, lod);
    read_thresholds(option(options, first + LOD_SIZES), true, lod);
    READ_OPTION(options, first + MAX_DISTANCE, cull_read_limit, lod->max_distance);
    READ_OPTION(options, first + MIN_DISTANCE, read_min_distance, lod->min_distance);
}

void cull_set_lod_fields(lua_State *L, const Lod *lod) {
    if (lod->threshold_count) {
        cull_set_numbers(L, KEYS[lod->by_size ? LOD_SIZES : LODS], lod->thresholds,
                         (size_t)lod->threshold_count);
    }
    if (isfinite(lod->max_distance)) {
        cull_set_number(L, KEYS[MAX_DISTANCE], lod->max_distance);
    }
    if (lod->min_distance > 0) {
        cull_set_number(L, KEYS[MIN_DISTANCE], lod->min_distance);
    }
}
