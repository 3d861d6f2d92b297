// Testing a run of boxes. If they are on few fragments, as what is far or in the open is, each of
// those settles most of them at once, one in each lane. The rest are tested one by one. Include a
// wide_*.h first.
#pragma once

#include "core/occlusion/kernel_boxes.h"
#include "core/occlusion/kernel_shows.h"

// More than float32 errs by in a line's value, as a share of its terms.
#define SIFT_ROUNDING 0x1p-20

// Holding a run against a fragment takes about as long as testing one box alone, and does not
// settle them all.
enum { LEAST_SIFTED = 12, BOXES_PER_FRAGMENT = 2 };

WIDE ScreenRect rectangle_round(const ScreenRects *all, uint32_t rows) {
    ScreenRect round = rectangle_at(all, lowest_bit(rows));
    while ((rows &= rows - 1) != 0) {
        const ScreenRect own = rectangle_at(all, lowest_bit(rows));
        round = (ScreenRect){glm_min(round.left, own.left), glm_max(round.right, own.right),
                             glm_min(round.top, own.top), glm_max(round.bottom, own.bottom),
                             glm_max(round.nearest, own.nearest)};
    }
    return round;
}

typedef struct {
    uint32_t missing;    // their rectangles are outside the fragment, or behind it
    uint32_t off_center; // their centres may be
} Sifted;

// With `is_depth` a box's nearness is added to the line.
WIDE void sift_by(const ScreenRects *all, Line line, bool is_depth, double extent, Sifted *sifted) {
    const double error = SIFT_ROUNDING * ((fabs(line.a) + fabs(line.b)) * extent + fabs(line.c)) +
                         (is_depth ? 0 : EDGE_NOISE * extent * extent);
    const Wide a = wide_splat((float)line.a), b = wide_splat((float)line.b);
    const float *xs = line.a < 0 ? all->left : all->right,
                *ys = line.b < 0 ? all->top : all->bottom;
    uint32_t inside = 0;
    for (int i = 0; i < MAX_BOXES; i += LANES) {
        Wide most = wide_add(wide_mul(a, wide_load(xs + i)), wide_mul(b, wide_load(ys + i)));
        Wide center = wide_add(wide_mul(a, wide_load(all->center_x + i)),
                               wide_mul(b, wide_load(all->center_y + i)));
        if (is_depth) {
            most = wide_add(most, wide_load(all->nearest + i));
            center = wide_add(center, wide_load(all->center_nearness + i));
        }
        sifted->missing |= mask_bits(wide_less(most, wide_splat((float)(-line.c - error)))) << i;
        inside |= mask_bits(wide_less(wide_splat((float)(error - line.c)), center)) << i;
    }
    sifted->off_center |= ~inside;
}

WIDE Sifted sift_by_fragment(const ScreenRects *all, uint32_t rows, const Fragment *fragment,
                             double extent) {
    const Line *plane = &fragment->nearness;
    Sifted sifted = {~rows, ~rows};
    sift_by(all, (Line){-plane->a, -plane->b, -plane->c}, true, extent, &sifted);
    for (int i = 0, last = fragment->count - 1; i < fragment->count && ~sifted.missing;
         last = i++) {
        sift_by(all, line_through(fragment->corners[last], fragment->corners[i]), false, extent,
                &sifted);
    }
    sifted.off_center |= sifted.missing;
    return sifted;
}

// Returns the rows that show, and leaves in `rows` those that are still in doubt.
WIDE uint32_t sift(const DepthBuffer *buffer, const ScreenRects *all, uint32_t *rows) {
    const ScreenRect round = rectangle_round(all, *rows);
    const Fragment *found[MAX_BOXES];
    const Probe probe = probe_of(buffer, &round);
    Survey survey = survey_for(buffer, &probe);
    int count = 0;
    for (const int most = bit_count(*rows) / BOXES_PER_FRAGMENT;
         (found[count] = next_fragment(&survey)); count++) {
        if (count + bit_count(survey.rows) >= most) {
            return 0;
        }
    }
    uint32_t shown = 0, doubtful = 0;
    for (int i = 0; i < count && shown != *rows; i++) {
        const Sifted sifted =
            sift_by_fragment(all, *rows & ~shown, found[i], buffer->projection.extent);
        shown |= ~sifted.off_center;
        doubtful |= ~sifted.missing;
    }
    *rows = doubtful & ~shown;
    return shown;
}

static WIDE_TARGET uint32_t hidden_boxes(const DepthBuffer *buffer, const BoxProjection *projection,
                                         const BoxAxes *axes, Boxes boxes) {
    ScreenRects all;
    const bool is_sifted = bit_count(boxes.rows) >= LEAST_SIFTED;
    if (is_sifted) {
        memset(&all, 0, sizeof all);
    }
    uint32_t rows = project_boxes(projection, &buffer->projection.picture, boxes, &all);
    uint32_t shown = is_sifted && rows ? sift(buffer, &all, &rows) : 0;
    for (; rows; rows &= rows - 1) {
        const Fragment *opening = NULL; // an index's rows are seldom in the same one
        const unsigned row = lowest_bit(rows);
        shown |= (uint32_t)shows_box(buffer, axes, &all, boxes, row, &opening) << row;
    }
    return boxes.rows & ~shown;
}
