// Projecting a cluster's quads, one in each lane. Include a wide_*.h first.
#pragma once

#include "core/occlusion/clip.h"
#include "core/occlusion/kernel_setup.h"

// In double precision, so that a corner lands in the same place whichever mesh it belongs to and
// however far that is from its origin. Compilers make vectors of the inner loop.
WIDE void transform_quads(const Placement *placement, const float *restrict cluster, size_t stride,
                          uint32_t count, QuadColumns *restrict to) {
    size_t rounded = (size_t)(count + LANES - 1) / LANES * LANES;
    for (int corner = 0; corner < QUAD_CORNERS; corner++, cluster += 3 * stride) {
        for (size_t i = 0; i < rounded; i++) {
            Vec3 point = xyz(cluster[i], cluster[stride + i], cluster[2 * stride + i]);
            for (int axis = 0; axis < 3; axis++) {
                to->at[corner][axis][i] = (float)plane_distance(&placement->rows[axis], point);
            }
        }
    }
}

WIDE Corners load_corners(const QuadColumns *quads, int first) {
    Corners corners;
    for (int i = 0; i < QUAD_CORNERS; i++) {
        corners.x[i] = wide_load(quads->at[i][0] + first);
        corners.y[i] = wide_load(quads->at[i][1] + first);
        corners.nearness[i] = wide_load(quads->at[i][2] + first);
    }
    return corners;
}

typedef struct {
    uint32_t outside; // of one plane altogether
    uint32_t crossing;
} Cuts;

WIDE Cuts find_cuts(const Projection *projection, uint32_t planes, const Corners *points) {
    Cuts cuts = {0};
    for (; planes; planes &= planes - 1) {
        const Plane *plane = &projection->planes[lowest_bit(planes)];
        uint32_t outside = UINT32_MAX;
        for (int i = 0; i < QUAD_CORNERS; i++) {
            Wide along = wide_add(wide_scale(points->x[i], (float)plane->normal.x),
                                  wide_scale(points->y[i], (float)plane->normal.y));
            along = wide_add(along, wide_scale(points->nearness[i], (float)plane->normal.z));
            uint32_t corner = mask_bits(wide_less(along, wide_splat((float)-plane->offset)));
            outside &= corner;
            cuts.crossing |= corner;
        }
        cuts.outside |= outside;
    }
    return cuts;
}

// From clip space to the picture. Returns the lanes that reach the guard band.
WIDE uint32_t divide(const Projection *projection, Corners *corners) {
    Wide guard = wide_splat(projection->guard_band), least = wide_splat(-projection->guard_band);
    Wide reach = wide_splat(0);
    for (int i = 0; i < QUAD_CORNERS; i++) {
        Wide depth = corners->nearness[i], scale = wide_splat(1);
        if (projection->perspective) {
            scale = wide_div(scale, wide_max(depth, wide_splat((float)LEAST_DEPTH)));
        }
        corners->nearness[i] = projection->perspective ? scale : wide_sub(wide_splat(0), depth);
        corners->x[i] = wide_clamp(wide_mul(corners->x[i], scale), least, guard);
        corners->y[i] = wide_clamp(wide_mul(corners->y[i], scale), least, guard);
        reach = wide_max(reach, wide_max(wide_abs(corners->x[i]), wide_abs(corners->y[i])));
    }
    return ~mask_bits(wide_less(reach, guard));
}

static WIDE_TARGET void draw_pieces(DepthBuffer *buffer, Pieces *pieces, Side side) {
    Setup setup;
    uint32_t quads = 0;
    for (int first = 0; first < pieces->count; first += LANES) {
        Corners corners = load_corners(&pieces->quads, first);
        uint32_t lanes = lanes_up_to((uint32_t)(pieces->count - first - 1));
        quads |= set_up(buffer, &corners, side, lanes, &setup, first) << first;
    }
    if (quads) {
        fill_quads(depth_grid(buffer), &setup, quads);
    }
    pieces->count = 0;
}

static WIDE_TARGET void draw_clipped(DepthBuffer *buffer, const Placement *placement, Side side,
                                     const float *cluster, size_t stride, uint32_t quads) {
    Pieces pieces = {0};
    for (; quads; quads &= quads - 1) {
        cull_clip_quad(&buffer->projection, placement, side, cluster + lowest_bit(quads), stride,
                       &pieces);
        if (pieces.count > MAX_PIECES - PIECES_OF_A_QUAD) {
            draw_pieces(buffer, &pieces, side);
        }
    }
    draw_pieces(buffer, &pieces, side);
}

// Returns the lanes that are off one side of the picture altogether. They are in clip space.
WIDE uint32_t lanes_aside(const Projection *projection, const Corners *points) {
    uint32_t aside = 0;
    for (int axis = 0; axis < 2; axis++) {
        const Wide *along = axis ? points->y : points->x;
        Wide past_start[QUAD_CORNERS], past_end[QUAD_CORNERS];
        for (int i = 0; i < QUAD_CORNERS; i++) {
            Wide w = projection->perspective ? points->nearness[i] : wide_splat(1);
            past_start[i] = wide_add(along[i], w);
            past_end[i] = wide_sub(
                along[i], wide_scale(w, (float)((axis ? projection->height : projection->width) +
                                                TILE_WIDTH)));
        }
        aside |= mask_bits(mask_or(wide_less(greatest_of(past_start), wide_splat(0)),
                                   wide_less(wide_splat(0), least_of(past_end))));
    }
    return aside;
}

static WIDE_TARGET void draw_cluster(DepthBuffer *buffer, const Placement *placement, Side side,
                                     const float *cluster, size_t stride, uint32_t count) {
    const Projection *projection = &buffer->projection;
    QuadColumns quads;
    transform_quads(placement, cluster, stride, count, &quads);
    Setup setup;
    uint32_t whole = 0, clipped = 0;
    for (int first = 0; first < (int)count; first += LANES) {
        Corners points = load_corners(&quads, first);
        Cuts cuts = find_cuts(projection, placement->planes, &points);
        Corners corners = points;
        cuts.crossing |= divide(projection, &corners);
        uint32_t lanes = lanes_up_to(count - (uint32_t)first - 1) & ~cuts.outside;
        if (lanes & cuts.crossing) {
            clipped |= (lanes & cuts.crossing & ~lanes_aside(projection, &points)) << first;
        }
        whole |= set_up(buffer, &corners, side, lanes & ~cuts.crossing, &setup, first) << first;
    }
    if (whole) {
        fill_quads(depth_grid(buffer), &setup, whole);
    }
    if (clipped) {
        draw_clipped(buffer, placement, side, cluster, stride, clipped);
    }
}
