// A pass's pyramid is cut into pieces, each as deep as the light goes in it. One that the view may
// see is cut further, until it is so small that it counts as seen.
#include "core/frame/lit_space.h"

#include "core/occlusion/seen_bounds.h"

// A lamp that takes more tests than this is listed.
enum { MOST_TESTS = 256 };

// The squares of the level that has `across` of them on a side follow those of the coarser ones.
static size_t place_of_square(int across, int x, int y) {
    return (size_t)((across * across - 1) / 3) + (size_t)(y * across + x);
}

// Rooms are mostly boxes, and a box that is turned as the largest faces are stays within the walls.
static Pose pose_of_room(const ShadowPlan *plan, const PassOcclusion *passes) {
    SeenFace first = {xyz(0, 0, 1), 0}, second = {xyz(0, 1, 0), 0};
    for (int i = 0; i < 2 * plan->count; i++) {
        const PassOcclusion *pass = &passes[i % plan->count];
        const bool is_first = i < plan->count;
        if (pass_has_buffer(pass)) {
            cull_depth_find_largest_face(pass->occlusion.buffers.at,
                                         is_first ? vec3_splat(0) : first.normal,
                                         is_first ? &first : &second);
        }
    }
    return cull_pose_looking(plan->light.position, first.normal, second.normal);
}

static Mat4 transform_of(const Pose *pose) {
    Mat4 transform = MAT4_IDENTITY;
    const Vec3 columns[4] = {pose->right, pose->up, pose->forward, pose->position};
    for (int column = 0; column < 4; column++) {
        mat4_set_column(&transform, column, columns[column]);
    }
    return transform;
}

// Its Y runs down the picture, as the rows of depths do.
static Pose pose_of_pass(const PassOcclusion *pass) {
    Pose pose = pass->camera.pose;
    pose.up = vec3_scale(pose.up, -1);
    return pose;
}

static bool read_depths(const PassOcclusion *pass, Pose room, LitDepths *lit) {
    if (!ARRAY_RESERVE(pass->occlusion.memory, &lit->depths,
                       place_of_square(2 * LIT_CELLS, 0, 0))) {
        return false;
    }
    float *depths = lit->depths.at;
    cull_depth_read(pass->occlusion.buffers.at, LIT_CELLS, LIT_CELLS,
                    depths + place_of_square(LIT_CELLS, 0, 0));
    for (int across = LIT_CELLS / 2; across > 0; across /= 2) {
        for (int cell = 0; cell < across * across; cell++) {
            const float *upper =
                depths + place_of_square(2 * across, cell % across * 2, cell / across * 2);
            const float *lower = upper + (ptrdiff_t)2 * across;
            depths[place_of_square(across, cell, 0)] =
                glm_max(glm_max(upper[0], upper[1]), glm_max(lower[0], lower[1]));
        }
    }
    const Pose own = pose_of_pass(pass);
    const double range = pass->camera.lens.far_depth;
    lit->bounds = cull_depth_seen_bounds(pass->occlusion.buffers.at, &own, range);
    lit->room_bounds = cull_depth_seen_bounds(pass->occlusion.buffers.at, &room, range);
    lit->room = room;
    lit->drawings = pass->drawings;
    return true;
}

typedef struct {
    const View *view;
    const Camera *camera;
    const LitDepths *lit;
    PlacedShape shape; // in the pass's space: rightward, downward and away from the light
    int tests_left;
} Survey;

// NOLINTNEXTLINE(misc-no-recursion): a piece halves each time, down to a cell of the grid
static bool may_see_piece(Survey *survey, int across, int x, int y, Span depths) {
    const Lens *lens = &survey->camera->lens;
    depths.high = smaller(depths.high, survey->lit->depths.at[place_of_square(across, x, y)]);
    if (depths.high < depths.low) {
        return false;
    }
    const double side = 2 * lens->right / across;
    const Vec3 first = xyz(x * side - lens->right, y * side - lens->right, 1);
    const Vec3 last = vec3_add(first, xyz(side, side, 0));
    survey->shape.local.box =
        (Aabb){vec3_min(vec3_scale(first, depths.low), vec3_scale(first, depths.high)),
               vec3_max(vec3_scale(last, depths.low), vec3_scale(last, depths.high))};
    Aabb *box = &survey->shape.local.box;
    *box = (Aabb){vec3_max(box->min, survey->lit->bounds.min),
                  vec3_min(box->max, survey->lit->bounds.max)};
    if (--survey->tests_left < 0) {
        return true;
    }
    if (!cull_view_sees_placed(survey->view, &survey->shape)) {
        return false;
    }
    const double length = depths.high - depths.low,
                 width = side * larger(depths.high, lens->near_depth);
    if (length > (across < LIT_CELLS ? 2 : 0.25) * width) {
        const double middle = depths.low + length / 2;
        return may_see_piece(survey, across, x, y, (Span){middle, depths.high}) ||
               may_see_piece(survey, across, x, y, (Span){depths.low, middle});
    }
    bool may_see = across == LIT_CELLS;
    for (int quarter = 0; quarter < 4 && !may_see; quarter++) {
        may_see =
            may_see_piece(survey, 2 * across, 2 * x + quarter % 2, 2 * y + quarter / 2, depths);
    }
    return may_see;
}

bool cull_view_sees_lit_space(const View *view, const ShadowPlan *plan, const PassOcclusion *passes,
                              LitDepths *lit, bool *may_see) {
    ASSERT(plan->light.kind != LIGHT_DIRECTIONAL);
    Survey survey = {view, .tests_left = MOST_TESTS};
    *may_see = false;
    for (int i = 0; i < plan->count && !*may_see; i++) {
        if (lit[i].drawings != passes[i].drawings &&
            !read_depths(&passes[i], pose_of_room(plan, passes), &lit[i])) {
            return false;
        }
        const PlacedShape room = {.local.box = lit[i].room_bounds,
                                  .transform = transform_of(&lit[i].room)};
        const Pose own = pose_of_pass(&passes[i]);
        survey.shape.transform = transform_of(&own);
        survey.camera = &plan->cameras[i];
        survey.lit = &lit[i];
        *may_see = cull_view_sees_placed(view, &room) &&
                   may_see_piece(&survey, 1, 0, 0, (Span){0, plan->light.range});
    }
    return true;
}
