// A coarse grid of posts starts on the ground. Posts are lowered until the bilinear patch between
// each four is below all of its samples, and then each is raised again as far as that allows.
//
// A patch is drawn as two triangles that fold along its lower diagonal. They are below the patch,
// so below its samples, and they are convex, so below any triangle that joins three of those
// samples.
#include "core/mesh/heights.h"

#include "core/mesh/draft.h"

typedef struct {
    const HeightField *field;
    double *heights; // row by row
    uint32_t columns, rows;
    double lowest;
} Posts;

// The samples from one post to the next, both included, along one axis.
typedef struct {
    uint32_t first, cells;
} SampleSpan;

// Its corners go along X first.
typedef struct {
    double *corners[4];
    SampleSpan x, z;
} Patch;

static uint32_t sample_at_post(uint32_t post, uint32_t step, uint32_t samples) {
    return (uint64_t)post * step < samples ? post * step : samples - 1;
}

static SampleSpan span_after(uint32_t post, uint32_t step, uint32_t samples) {
    uint32_t first = sample_at_post(post, step, samples);
    return (SampleSpan){first, sample_at_post(post + 1, step, samples) - first};
}

static Patch patch_at(const Posts *posts, uint32_t column, uint32_t row) {
    const HeightField *field = posts->field;
    double *first = &posts->heights[(size_t)row * posts->columns + column];
    return (Patch){{first, first + 1, first + posts->columns, first + posts->columns + 1},
                   span_after(column, field->step, field->columns),
                   span_after(row, field->step, field->rows)};
}

// How far one of its samples is above the patch, and each corner's share in the patch there.
FORCE_INLINE double clearance(const HeightField *field, const Patch *patch, uint32_t x, uint32_t z,
                              double weights[4]) {
    double u = (double)x / patch->x.cells, v = (double)z / patch->z.cells;
    double ground =
        field->heights[(size_t)(patch->z.first + z) * field->columns + patch->x.first + x];
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        weights[i] = (i & 1 ? u : 1 - u) * (i & 2 ? v : 1 - v);
        sum += weights[i] * (ground - *patch->corners[i]);
    }
    return sum;
}

// By the least sum of squares. What a corner cannot take, as it reaches the floor, the others do.
static void lower_below_sample(const Posts *posts, const Patch *patch, uint32_t x, uint32_t z) {
    for (int round = 0; round < 4; round++) {
        double weights[4], squares = 0;
        double excess = -clearance(posts->field, patch, x, z, weights);
        if (excess <= 0) {
            return;
        }
        for (int i = 0; i < 4; i++) {
            squares += *patch->corners[i] > posts->lowest ? weights[i] * weights[i] : 0;
        }
        for (int i = 0; i < 4 && squares > 0; i++) {
            *patch->corners[i] =
                larger(*patch->corners[i] - excess * weights[i] / squares, posts->lowest);
        }
    }
}

static void lower_patch(const Posts *posts, const Patch *patch) {
    for (uint32_t z = 0; z <= patch->z.cells; z++) {
        for (uint32_t x = 0; x <= patch->x.cells; x++) {
            lower_below_sample(posts, patch, x, z);
        }
    }
}

static double headroom(const HeightField *field, const Patch *patch, int corner) {
    double least = INFINITY;
    for (uint32_t z = 0; z <= patch->z.cells; z++) {
        for (uint32_t x = 0; x <= patch->x.cells; x++) {
            double weights[4];
            double room = clearance(field, patch, x, z, weights);
            least = weights[corner] > 0 ? smaller(least, room / weights[corner]) : least;
        }
    }
    return least;
}

static void raise_post(const Posts *posts, uint32_t column, uint32_t row) {
    double room = INFINITY;
    for (uint32_t corner = 0; corner < 4; corner++) {
        uint32_t x = column - (corner & 1), z = row - (corner >> 1); // these wrap at the rim
        if (x < posts->columns - 1 && z < posts->rows - 1) {
            Patch patch = patch_at(posts, x, z);
            room = smaller(room, headroom(posts->field, &patch, (int)corner));
        }
    }
    posts->heights[(size_t)row * posts->columns + column] += larger(room, 0);
}

static void fit_posts(Posts *posts) {
    const HeightField *field = posts->field;
    for (size_t i = 0; i < (size_t)field->columns * field->rows; i++) {
        posts->lowest = smaller(posts->lowest, field->heights[i]);
    }
    uint32_t count = posts->columns * posts->rows;
    for (uint32_t i = 0; i < count; i++) {
        size_t x = sample_at_post(i % posts->columns, field->step, field->columns);
        size_t z = sample_at_post(i / posts->columns, field->step, field->rows);
        posts->heights[i] = field->heights[z * field->columns + x];
    }
    for (uint32_t row = 0; row + 1 < posts->rows; row++) {
        for (uint32_t column = 0; column + 1 < posts->columns; column++) {
            Patch patch = patch_at(posts, column, row);
            lower_patch(posts, &patch);
        }
    }
    for (uint32_t row = 0; row < posts->rows; row++) {
        for (uint32_t column = 0; column < posts->columns; column++) {
            raise_post(posts, column, row);
        }
    }
}

// The patch of which this post is the last corner.
static void add_patch(MeshDraft *draft, const Posts *posts, uint32_t last) {
    const double *heights = posts->heights;
    uint32_t right = last - posts->columns, first = right - 1, left = last - 1;
    if (heights[first] + heights[last] <= heights[left] + heights[right]) {
        draft_add_quad(draft, first, left, last, right);
    } else {
        draft_add_quad(draft, left, last, right, first);
    }
}

static void add_surface(MeshDraft *draft, const Posts *posts) {
    const HeightField *field = posts->field;
    for (uint32_t row = 0, post = 0; row < posts->rows; row++) {
        double z = sample_at_post(row, field->step, field->rows) * field->spacing;
        for (uint32_t column = 0; column < posts->columns; column++, post++) {
            double x = sample_at_post(column, field->step, field->columns) * field->spacing;
            draft_add_point(draft, xyz(x, float_at_most(posts->heights[post]), z));
            if (column > 0 && row > 0) {
                add_patch(draft, posts, post);
            }
        }
    }
}

// Between two posts of the rim, which run left to right as they are seen from outside.
static void add_skirt(MeshDraft *draft, double lowest, uint32_t left, uint32_t right) {
    if (draft->has_failed) {
        return;
    }
    Vec3 a = draft->points.at[left], b = draft->points.at[right];
    if (a.y > lowest || b.y > lowest) {
        uint32_t left_foot = draft_add_point(draft, xyz(a.x, lowest, a.z));
        uint32_t right_foot = draft_add_point(draft, xyz(b.x, lowest, b.z));
        draft_add_quad(draft, left_foot, right_foot, right, left);
    }
}

static void add_skirts(MeshDraft *draft, const Posts *posts) {
    uint32_t width = posts->columns, last_row = (posts->rows - 1) * width;
    for (uint32_t i = 0; i + 1 < width; i++) {
        add_skirt(draft, posts->lowest, i + 1, i);
        add_skirt(draft, posts->lowest, last_row + i, last_row + i + 1);
    }
    for (uint32_t i = 0; i < last_row; i += width) {
        add_skirt(draft, posts->lowest, i, i + width);
        add_skirt(draft, posts->lowest, i + 2 * width - 1, i + width - 1);
    }
}

Mesh *cull_mesh_from_heights(const Memory *memory, const HeightField *field) {
    ASSERT(field->columns > 1 && field->rows > 1 && height_field_triangles(field) <= MAX_TRIANGLES);
    MeshDraft draft = draft_begin(memory);
    Posts posts = {field, NULL, faces_along(field->columns, field->step) + 1,
                   faces_along(field->rows, field->step) + 1, INFINITY};
    size_t size = (size_t)posts.columns * posts.rows * sizeof *posts.heights;
    posts.heights = cull_allocate_blank(&draft.memory, size);
    if (!posts.heights) {
        return NULL;
    }
    fit_posts(&posts);
    add_surface(&draft, &posts);
    add_skirts(&draft, &posts);
    cull_free(&draft.memory, posts.heights, size);
    return draft_finish(&draft);
}
