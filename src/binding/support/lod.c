#include "binding/support/lod.h"

#include "binding/support/list.h"

static bool is_by_size(const Option *option) {
    return option->type == &CULL_AS_LOD_SIZES;
}

static double read_threshold(Argument threshold, const double *previous, bool by_size) {
    if (by_size) {
        return cull_read_number(threshold, 0, previous ? nextafter(*previous, -1) : INFINITY,
                                "descending screen sizes, down to 0");
    }
    return cull_read_number(threshold, previous ? nextafter(*previous, INFINITY) : 0, INFINITY,
                            "ascending distances, from 0 up");
}

// False clears only its own kind.
static void read_thresholds(Argument array, const Option *option, void *fields) {
    Lod *lod = field_of(option, fields);
    bool by_size = is_by_size(option);
    if (!is_set(array) && lod->by_size != by_size) {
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

static bool push_thresholds(lua_State *L, const Option *option, const void *fields) {
    const Lod *lod = field_of(option, fields);
    if (lod->threshold_count == 0 || lod->by_size != is_by_size(option)) {
        return false;
    }
    cull_push_numbers(L, lod->thresholds, (size_t)lod->threshold_count);
    return true;
}

const OptionType CULL_AS_LOD_DISTANCES = {read_thresholds, push_thresholds, false};
const OptionType CULL_AS_LOD_SIZES = {read_thresholds, push_thresholds, false};
