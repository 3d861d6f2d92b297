#include "core/frame/fades.h"

// From 0 at the start of the band before `end`, to 1 there. Both are distances, or inverse sizes.
static float fade_toward(float end, float remoteness, float band) {
    return end > 0 && end < INFINITY ? glm_clamp_zo(1 - (1 - remoteness / end) / band) : 0;
}

// A policy may hold a level past its end. It then decides when that changes, and nothing fades.
static float fade_of_level(const Request *request, const float *row, const Detail *detail) {
    const float remoteness = (float)request->query.lod_scale *
                             (row[LOD_BY_SIZE] > 0 ? 1 / detail->screen_size : detail->distance);
    const float end = row[LOD_THRESHOLDS + detail->level - 1];
    return remoteness <= end ? fade_toward(end, remoteness, (float)request->query.fade) : 0;
}

static float fade_of_limits(const Request *request, const float *row, const Detail *detail,
                            uint32_t slot) {
    const Query *query = &request->query;
    const Viewpoint *from = &request->viewpoint;
    const float band = (float)query->fade;
    const float end = (float)smaller(
        query->max_distance,
        query->distance_scale > 0 ? row[LOD_MAX_DISTANCE] / query->distance_scale : INFINITY);
    float by_distance = fade_toward(end, detail->distance, band);
    const bool is_batch = scene_flag(as_scene(request->source), slot, OBJECT_FOLLOWS);
    if (by_distance > 0 && (from->measure == MEASURE_NONE || is_batch)) {
        const double nearest = measures_of_bounds(from, request->source, slot).low;
        by_distance =
            fade_toward(end, (float)(measures_squares(from) ? sqrt(nearest) : nearest), band);
    }
    return query->min_screen_size > 0 && !is_batch
               ? glm_max(by_distance, fade_toward((float)(1 / query->min_screen_size),
                                                  1 / detail->screen_size, band))
               : by_distance;
}

void cull_find_fades(const Request *request, const Context *context, float *fades) {
    ASSERT(request->query.fade > 0 && context->has_details);
    const Collection *source = request->source;
    const IdList slots = context->hits.lists[0];
    for (size_t i = 0; i < slots.count; i++) {
        const Detail *detail = &context->details[0].at[i];
        const float *row =
            source->lod_table.rows.at + (size_t)source->spheres.at[slots.at[i]].lod * LOD_FLOATS;
        fades[i] =
            glm_max(fade_of_level(request, row, detail),
                    detail->is_forced ? 0 : fade_of_limits(request, row, detail, slots.at[i]));
    }
}
