// Distance and size limits, and levels of detail. This gathers the objects into columns for the
// kernel, which judges them, and keeps those that pass.
#include "core/kernels/kernels.h"
#include "core/pipeline/stage.h"

static LodSettings lod_settings_of(const Request *request) {
    const Query *query = &request->query;
    return (LodSettings){
        .rows = request->source->lod_table.rows.at,
        .has_sizes = request->source->lod_table.size_user_count > 0,
        .has_squares = measures_squares(&request->viewpoint),
        .height_base = (float)request->viewpoint.height.base,
        .height_slope = (float)request->viewpoint.height.slope,
        .max_distance = (float)query->max_distance,
        .min_screen_size = (float)query->min_screen_size,
        .lod_scale = (float)query->lod_scale,
        .distance_scale = (float)query->distance_scale,
        .limit_hysteresis = (float)query->limit_hysteresis,
        .held_share = (float)(1 - query->hysteresis),
    };
}

// From `first` on, as many as fit.
static void gather(const Request *request, IdList slots, size_t first, LodColumns *columns) {
    const Collection *source = request->source;
    const BoundingSphere *spheres = source->spheres.at;
    const Viewpoint from = request->viewpoint;
    const ViewResult *view = view_of_source(request);
    const ItemState *states = view ? view->states.at : NULL;
    const size_t state_count = view ? view->states.capacity : 0;
    size_t count = slots.count - first < LOD_COLUMN_ROWS ? slots.count - first : LOD_COLUMN_ROWS;
    const uint32_t first_lod = spheres[slots.at[first]].lod;
    uint32_t other_lods = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = slots.at[first + i];
        uint32_t ahead = id_ahead(slots, first + i);
        PREFETCH(&spheres[ahead]);
        if (ahead < state_count) {
            PREFETCH(&states[ahead]);
        }
        columns->measures[i] = measure_of(&from, source, slot, spheres[slot].center);
        columns->diameters[i] = spheres[slot].diameter;
        columns->rows[i] = spheres[slot].lod * LOD_FLOATS;
        columns->previous_levels[i] = slot < state_count ? states[slot].level : 0;
        other_lods |= spheres[slot].lod ^ first_lod;
    }
    columns->share_a_row = !other_lods;
    columns->count = count;
}

// Field by field: a whole Detail is put together on the stack, and reading that back stalls.
static void copy_detail(Detail *detail, const LodColumns *columns, size_t i) {
    detail->distance = columns->distances[i];
    detail->screen_size = columns->screen_sizes[i];
    detail->level = (uint8_t)columns->levels[i];
    detail->is_forced = false;
}

static bool is_batch(const Collection *source, uint32_t slot) {
    return as_scene(source) && scene_flag(as_scene(source), slot, OBJECT_FOLLOWS);
}

// Leaves in `alone` the kernel's verdict on one row, as if it had another measure.
static void judge_at(const LodSettings *settings, const LodColumns *columns, unsigned row,
                     double measure, LodColumns *alone) {
    alone->measures[0] = measure;
    alone->diameters[0] = columns->diameters[row];
    alone->previous_levels[0] = columns->previous_levels[row];
    alone->rows[0] = columns->rows[row];
    alone->count = 1;
    alone->share_a_row = true;
    cull_lod_judge(SIMD_SCALAR, settings, alone);
}

static void copy_bit(uint64_t *bits, unsigned row, uint64_t lowest) {
    *bits = (*bits & ~(UINT64_C(1) << row)) | (lowest & 1) << row;
}

// Reading bounds is slow, so the kernel judges all by their centres, and only those on which a
// limit may fall are judged again. A batch must pass wherever one of its instances could.
static void judge_by_bounds(const Request *request, const LodSettings *settings,
                            const uint32_t *slots, LodColumns *columns) {
    const Collection *source = request->source;
    const bool has_batches = as_scene(source) && as_scene(source)->followers.count > 0;
    const bool goes_by_nearest = request->viewpoint.measure == MEASURE_NONE;
    uint64_t rows = goes_by_nearest ? columns->borderline : 0;
    rows |= has_batches ? columns->borderline | columns->too_small : 0;
    for (rows &= low_bits(columns->count); rows; rows &= rows - 1) {
        const unsigned row = lowest_bit(rows);
        const bool stands_for_many = is_batch(source, slots[row]);
        if (!stands_for_many && !(goes_by_nearest && columns->borderline >> row & 1)) {
            continue;
        }
        const Span measures = measures_of_bounds(&request->viewpoint, source, slots[row]);
        LodColumns alone;
        judge_at(settings, columns, row, measures.low, &alone);
        copy_bit(&columns->too_far, row, alone.too_far);
        if (stands_for_many) {
            copy_bit(&columns->too_small, row, alone.too_small);
            judge_at(settings, columns, row, measures.high, &alone);
        }
        copy_bit(&columns->too_near, row, alone.too_near);
    }
}

// What the view that is the camera has kept is kept, at the level that it has there, which its
// policy may have set.
static uint64_t defer_to_view(LodColumns *columns) {
    uint64_t kept = 0;
    for (size_t i = 0; i < columns->count; i++) {
        if (columns->previous_levels[i] > 0) {
            columns->levels[i] = columns->previous_levels[i];
            kept |= UINT64_C(1) << i;
        }
    }
    return kept;
}

// Returns a bit for each object that passes.
static uint64_t judge(const Request *request, Simd simd, const LodSettings *settings,
                      const uint32_t *slots, LodColumns *columns) {
    cull_lod_judge(simd, settings, columns);
    judge_by_bounds(request, settings, slots, columns);
    bool defers = request->view_is_camera && view_of_source(request);
    return (defers ? defer_to_view(columns) : 0) |
           ~(columns->too_near | columns->too_far | columns->too_small);
}

static bool judge_one(const Request *request, uint32_t slot, LodColumns *columns) {
    LodSettings settings = lod_settings_of(request);
    gather(request, (IdList){&slot, 1, 1}, 0, columns);
    return judge(request, SIMD_SCALAR, &settings, &slot, columns) & 1;
}

Detail cull_detail_of(const Run *run, uint32_t slot) {
    Detail detail = {.level = 1};
    if (run->request->has_limits) {
        LodColumns columns;
        judge_one(run->request, slot, &columns);
        copy_detail(&detail, &columns, 0);
        detail.is_forced = run_flag(run, slot, OBJECT_UNCULLED);
    }
    return detail;
}

static bool can_drop(const Query *query, Lod lod) {
    return lod.min_distance > 0 || isfinite(lod.max_distance) || isfinite(query->max_distance) ||
           query->min_screen_size > 0;
}

// The judge reads only these fields. With no view there is no eye for the batch's own limits.
bool cull_limits_keep_instance(const Run *run, OccluderId id) {
    const Request *outer = run->request;
    const Collection *batch = &object_batch(run->scene, id.slot)->collection;
    if (!can_drop(&outer->query, collection_lod(batch, batch->common_lod))) {
        return true;
    }
    if (!outer->has_limits || !batch->has_spheres) {
        return false;
    }
    Request request;
    request.source = batch;
    request.query = outer->query;
    request.query.hysteresis = request.query.limit_hysteresis = 0;
    request.viewpoint = outer->viewpoint;
    request.view = NULL;
    request.view_is_camera = false;
    LodColumns columns;
    return judge_one(&request, id.member, &columns);
}

static Reason judge_limits(const Run *run, int list, uint32_t slot) {
    (void)list;
    const Collection *source = run->request->source;
    LodColumns columns;
    if (!can_drop(&run->request->query, collection_lod(source, source->spheres.at[slot].lod)) ||
        judge_one(run->request, slot, &columns)) {
        return REASON_VISIBLE;
    }
    return columns.too_near || columns.too_far ? REASON_DISTANCE : REASON_SCREEN_SIZE;
}

static bool apply_limits(const Run *run, int list) {
    const Request *request = run->request;
    Context *context = run->context;
    ASSERT(request->source->has_spheres);
    context->has_details = true;
    if (!context_reserve(context, list, context->hits.lists[list].count)) {
        return false;
    }
    const LodSettings settings = lod_settings_of(request);
    const IdList slots = context->hits.lists[list];
    Detail *details = context->details[list].at;
    LodColumns columns = {0};
    size_t kept = 0;
    for (size_t first = 0; first < slots.count; first += columns.count) {
        gather(request, slots, first, &columns);
        uint64_t passed =
            judge(request, request->source->index.simd, &settings, slots.at + first, &columns);
        for (size_t i = 0, count = columns.count; i < count; i++, passed >>= 1) {
            slots.at[kept] = slots.at[first + i];
            copy_detail(&details[kept], &columns, i);
            kept += passed & 1;
        }
    }
    context->hits.lists[list].count = kept;
    return true;
}

static bool needs_limits(const Run *run) {
    return run->request->has_limits;
}

const Stage CULL_LIMITS_STAGE = {needs_limits, judge_limits, apply_limits};
