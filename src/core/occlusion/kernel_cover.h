// Covering the fragments that a face is before. Include a wide_*.h first.
#pragma once

#include "core/occlusion/kernel_bins.h"

// Within this share of the slack inside an edge, a corner counts as on it. The face's neighbour
// closes that much with its own slack, and has the rest for the gap between them.
#define INNER_SLACK 0.25

// From `slack` outside an edge to a little inside it. Corners that are so near are taken to be on
// the edge, so that faces that meet leave no slivers. `grown` is the edge plus the slack.
WIDE Band band_of(Line grown, const Line *slack) {
    const double width = 1 + INNER_SLACK;
    return (Band){xy(grown.a, slack->a * width - grown.a), xy(grown.b, slack->b * width - grown.b),
                  xy(grown.c, slack->c * width - grown.c)};
}

WIDE bool passes_horizon(const Polygon *polygon, const ScreenFace *face) {
    double least = 0;
    for (int i = 0; i < polygon->count; i++) {
        least = smaller(least, line_at(&face->slack, polygon->corners[i]));
    }
    return least < 0;
}

// The slack shrinks with distance, and is negative past the face's horizon. A polygon that goes so
// far gets the least that the face has, all over.
WIDE Band band_of_edge(const ScreenFace *face, unsigned edge, bool is_past_horizon) {
    Line grown = lines_at(&face->edges, edge);
    if (!is_past_horizon) {
        return band_of(grown, &face->slack);
    }
    grown = line_blend(grown, 1, face->slack, -1);
    grown.c += face->least_slack;
    return band_of(grown, &(Line){.c = face->least_slack});
}

// Stores a polygon at `place`, and at the end what a fragment has no room for.
WIDE void store_fragment(Fragments *fragments, size_t place, Polygon *polygon, const Line *nearness,
                         uint32_t slot) {
    while (polygon->count > USUAL_CORNERS) {
        const Point first = polygon->corners[0], *last = &polygon->corners[polygon->count - 3];
        fragments->all.at[fragments->all.count++] =
            (Fragment){{last[0], last[1], last[2], first, first, first}, *nearness, slot, 4};
        polygon->count -= 2;
        polygon->corners[polygon->count] = last[0];
    }
    Fragment *fragment = &fragments->all.at[place];
    copy_corners(fragment->corners, polygon->corners, USUAL_CORNERS);
    fragment->nearness = *nearness;
    fragment->slot = slot;
    fragment->count = polygon->count;
}

// A fragment while a face cuts it. Its pieces go to the end of the list as they come, and are taken
// back if none of it turns out to be covered.
typedef struct {
    Fragments *fragments;
    const Fragment *whole;
    Polygon *inside, *spare;
} Cutting;

// False if nothing is inside.
WIDE bool cut_in_turns(Cutting *cutting, const Band *band, int turns) {
    Polygon *whole = cutting->inside;
    const Cut cut = find_cut(whole, band, 1 / (1 + INNER_SLACK), turns);
    if (!cut.outs || !cut.ins) {
        return !cut.outs;
    }
    keep_outside(cutting->spare, whole, &cut, turns);
    store_fragment(cutting->fragments, cutting->fragments->all.count++, cutting->spare,
                   &cutting->whole->nearness, cutting->whole->slot);
    keep_inside(cutting->spare, whole, &cut, turns);
    cutting->inside = cutting->spare;
    cutting->spare = whole;
    return true;
}

static WIDE_TARGET bool cut_any(Cutting *cutting, const Band *band) {
    return cut_in_turns(cutting, band, cutting->inside->count);
}

// Returns whether the face takes any of it. There must be room for the pieces.
WIDE bool cover_fragment(Fragments *fragments, uint32_t id, const ScreenFace *face) {
    const Fragment *fragment = &fragments->all.at[id];
    double lows[MAX_LINES + 1];
    lows[MAX_LINES] = 0;
    Sides sides = sides_of(fragment, &face->edges, face->least_slack * (1 + INNER_SLACK), lows);
    if (sides.missing) {
        return false;
    }
    // The last edge is where the face comes before what is there. Either depth would be right, so
    // its band is as wide as a gain must be to be worth a cut.
    const Line gain = line_blend(face->nearness, 1, fragment->nearness, -1);
    if (fragment->slot != NO_ID) {
        const Span gains = span_over(&gain, fragment);
        if (!(gains.high > face->least_gain)) {
            return false;
        }
        sides.crossing |= (uint32_t)(gains.low < face->least_gain) << MAX_LINES;
    }
    const size_t first_piece = fragments->all.count;
    Polygon polygons[2];
    Cutting cutting = {fragments, fragment, polygons, polygons + 1};
    load_polygon(polygons, fragment);
    bool is_past_horizon = sides.crossing && span_over(&face->slack, fragment).low < 0;
    for (uint32_t edges = sides.crossing; edges;) {
        const unsigned edge = deepest_cut(edges, lows);
        edges ^= 1U << edge;
        const Band band = edge < MAX_LINES
                              ? band_of_edge(face, edge, is_past_horizon)
                              : band_of(gain, &(Line){.c = face->least_gain / (1 + INNER_SLACK)});
        if (!(USUALLY(cutting.inside->count <= USUAL_CORNERS)
                  ? cut_in_turns(&cutting, &band, USUAL_CORNERS)
                  : cut_any(&cutting, &band))) {
            fragments->all.count = first_piece;
            return false;
        }
        is_past_horizon = is_past_horizon && passes_horizon(cutting.inside, face);
    }
    store_fragment(fragments, id, cutting.inside, &face->nearness, face->slot);
    return true;
}

WIDE bool cover_bin(DepthBuffer *buffer, uint32_t number, const ScreenFace *face) {
    // Each cut leaves a piece and adds a corner, and two corners too many make one more fragment.
    const size_t cuts = (size_t)face->edges.count + 1, most_pieces = (cuts + 1) * (cuts + 3) / 2;
    Fragments *fragments = &buffer->fragments;
    Bin *bin = &fragments->bins.at[number];
    const size_t first_piece = fragments->all.count;
    bool has_changed = false;
    for (uint32_t rows = rows_behind(&bin->bounds, &face->rectangle); rows; rows &= rows - 1) {
        const uint32_t row = lowest_bit(rows), id = bin->fragments[row];
        if (!ARRAY_RESERVE_BLANK(fragments->memory, &fragments->all,
                                 fragments->all.count + most_pieces)) {
            return false;
        }
        buffer->work++;
        if (cover_fragment(fragments, id, face)) {
            bin_set_row(bin, row, &fragments->all.at[id]);
            has_changed = true;
        }
    }
    return !has_changed || bin_pieces(fragments, number, first_piece);
}

// Bins that are added on the way hold nothing that the face has not had its turn at.
static WIDE_TARGET bool cover_face(DepthBuffer *buffer, const ScreenFace *face) {
    const size_t end = buffer->fragments.bins.count;
    for (size_t first = 0; first < end; first += BIN_ROWS) {
        uint32_t bins =
            rows_behind(&buffer->fragments.bin_bounds.at[first / BIN_ROWS], &face->rectangle);
        for (; bins && first + lowest_bit(bins) < end; bins &= bins - 1) {
            if (!cover_bin(buffer, (uint32_t)first + lowest_bit(bins), face)) {
                return false;
            }
        }
    }
    return true;
}
