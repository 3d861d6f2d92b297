#include "core/occlusion/depth_buffer.h"

bool cull_depth_begin(DepthBuffer *buffer, Memory *memory, const Frustum *frustum, int resolution,
                      const struct Raster *raster) {
    const Projection *projection = &buffer->projection;
    cull_projection_fit(&buffer->projection, frustum);
    const Point across = projection->across, down = projection->down;
    buffer->raster = raster;
    buffer->work = 0;
    buffer->width = (int)clamped(
        resolution * hypot(across.x, across.y) / hypot(down.x, down.y) + 0.5, 1, MAX_WIDTH);
    buffer->height = resolution;
    buffer->pixel_area = rectangle_area(&projection->picture) / (float)(buffer->width * resolution);

    const double turn = down.y > 0; // a mirror's picture runs the other way round
    const Point last = picture_point(projection, 1 - turn, turn);
    const Fragment open = {{picture_point(projection, 0, 0),
                            picture_point(projection, turn, 1 - turn),
                            picture_point(projection, 1, 1), last, last, last},
                           {.c = projection_horizon(projection)},
                           NO_ID,
                           4};
    return cull_fragments_begin(&buffer->fragments, memory, &open, &projection->picture);
}

void cull_depth_free(DepthBuffer *buffer) {
    cull_fragments_free(&buffer->fragments);
}

// In cells, from the picture's top left.
static void to_cells(const Projection *projection, Point size, Fragment *fragment) {
    const Point corner = projection->corner, across = projection->across, down = projection->down;
    for (int i = 0; i < FRAGMENT_CORNERS; i++) {
        Point *point = &fragment->corners[i];
        const double y = (point->y - corner.y) / down.y; // `across` is along x
        *point = xy((point->x - corner.x - y * down.x) / across.x * size.x, y * size.y);
    }
    const Line plane = fragment->nearness;
    fragment->nearness =
        (Line){plane.a * across.x / size.x, (plane.a * down.x + plane.b * down.y) / size.y,
               line_at(&plane, corner)};
}

// The x of all of a fragment that is in a row.
static Span span_in_row(const Fragment *fragment, int row) {
    Span span = {INFINITY, -INFINITY};
    for (int i = 0, last = FRAGMENT_CORNERS - 1; i < FRAGMENT_CORNERS; last = i++) {
        const Point from = fragment->corners[last], to = fragment->corners[i];
        if (larger(from.y, to.y) < row || smaller(from.y, to.y) > row + 1) {
            continue;
        }
        for (int end = 0; end < 2; end++) {
            const double share =
                from.y == to.y ? end : clamped((row + end - from.y) / (to.y - from.y), 0, 1);
            const double x = point_between(from, to, share).x;
            span = (Span){smaller(span.low, x), larger(span.high, x)};
        }
    }
    return span;
}

static int cell_at(double coordinate, int count) {
    return (int)clamped(coordinate, 0, count - 1);
}

static void read_fragment(const Projection *projection, Fragment fragment, int columns, int rows,
                          char *depths) {
    to_cells(projection, xy(columns, rows), &fragment);
    const Line *plane = &fragment.nearness;
    Span heights = {INFINITY, -INFINITY};
    double farthest = INFINITY;
    for (int i = 0; i < FRAGMENT_CORNERS; i++) {
        heights = (Span){smaller(heights.low, fragment.corners[i].y),
                         larger(heights.high, fragment.corners[i].y)};
        farthest = smaller(farthest, line_at(plane, fragment.corners[i]));
    }
    for (int y = cell_at(heights.low, rows); y <= cell_at(heights.high, rows); y++) {
        const Span span = span_in_row(&fragment, y);
        for (int x = cell_at(span.low, columns); x <= cell_at(span.high, columns); x++) {
            const double nearness = line_at(plane, xy(x + (plane->a < 0), y + (plane->b < 0)));
            const float own = padded_up(projection_depth(projection, larger(nearness, farthest)));
            char *cell = depths + ((size_t)y * (size_t)columns + (size_t)x) * sizeof own;
            float depth = 0;
            memcpy(&depth, cell, sizeof depth);
            memcpy(cell, own > depth ? &own : &depth, sizeof depth);
        }
    }
}

void cull_depth_read(const DepthBuffer *buffer, int columns, int rows, void *depths) {
    const bool is_sound = buffer->projection.is_sound;
    const float start = is_sound ? -INFINITY : INFINITY;
    for (size_t i = 0; i < (size_t)columns * (size_t)rows; i++) {
        memcpy((char *)depths + i * sizeof start, &start, sizeof start);
    }
    for (size_t i = 0; is_sound && i < buffer->fragments.all.count; i++) {
        read_fragment(&buffer->projection, buffer->fragments.all.at[i], columns, rows, depths);
    }
}
