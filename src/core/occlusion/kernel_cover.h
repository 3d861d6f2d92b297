// Covering the fragments that a face is before. Include a wide_*.h first.
#pragma once

#include "core/occlusion/kernel_polygons.h"

// Within this share of the slack inside an edge, a corner counts as on it. The face's neighbour
// closes that much with its own slack, and has the rest for the gap between them.
#define INNER_SLACK 0.25

// A fragment while a face cuts it. Nothing is changed until some of it turns out to be covered.
typedef struct {
    Polygon *inside, *spare;
    Polygon insides[2], outsides[MAX_LINES];
    int outside_count;
} Pieces;

// `grown` is the edge plus the slack. Corners within the slack are taken to be on the edge, so that
// faces that meet leave no slivers. False if nothing is inside.
WIDE bool cut_by(Pieces *pieces, const Line *grown, const Line *slack) {
    const Polygon *whole = pieces->inside;
    const int count = whole->count;
    double heights[MAX_POLYGON_CORNERS], slacks[MAX_POLYGON_CORNERS];
    uint32_t ins = 0, outs = 0;
    for (int i = 0; i < turns_for(count); i++) {
        heights[i] = line_at(grown, whole->corners[i]);
        slacks[i] = larger(line_at(slack, whole->corners[i]), 0);
        ins |= (uint32_t)(heights[i] > slacks[i] * (1 + INNER_SLACK)) << i;
        outs |= (uint32_t)(heights[i] < 0) << i;
    }
    if (!outs || !ins) {
        return !outs;
    }
    Cut cut = cut_between(ins, outs & (uint32_t)low_bits((uint64_t)count), count);
    for (int end = 0; end < 2; end++) {
        const int in = wrapped(end ? cut.last + 1 : cut.first - 1, count);
        const int out = wrapped(end ? cut.last : cut.first, count);
        const double height = heights[in] - slacks[in];
        const double share = height / (height - (heights[out] - slacks[out]));
        cut.is_new[end] = ins >> in & 1;
        cut.ends[end] =
            point_between(whole->corners[in], whole->corners[out], cut.is_new[end] ? share : 0);
    }
    keep_outside(&pieces->outsides[pieces->outside_count++], whole, &cut);
    keep_inside(pieces->spare, whole, &cut);
    Polygon *inside = pieces->spare;
    pieces->spare = pieces->inside;
    pieces->inside = inside;
    return true;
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
    memcpy(fragment->corners, polygon->corners, sizeof fragment->corners);
    fragment->nearness = *nearness;
    fragment->slot = slot;
    fragment->count = polygon->count;
}

// Where the face is nearer than a fragment by enough to be worth a cut, as a grown edge. Either
// depth would be right, so this need not be exact.
WIDE bool find_gain(const Fragment *fragment, const ScreenFace *face, Line *gain, bool *crosses) {
    *gain = line_blend(face->nearness, 1, fragment->nearness, -1);
    double least = line_at(gain, fragment->corners[0]), most = least;
    for (int i = 1; i < USUAL_CORNERS; i++) {
        least = smaller(least, line_at(gain, fragment->corners[i]));
        most = larger(most, line_at(gain, fragment->corners[i]));
    }
    *crosses = least < face->least_gain;
    return most > face->least_gain;
}

// Returns whether the face takes any of it. There must be room for the pieces, which go to the end.
WIDE bool cover_fragment(Fragments *fragments, uint32_t id, const ScreenFace *face) {
    const Fragment *fragment = &fragments->all.at[id];
    const Sides sides = sides_of(fragment, &face->edges, face->least_slack * (1 + INNER_SLACK));
    Line gain = {0};
    bool gain_crosses = false;
    if (sides.missing ||
        (fragment->slot != NO_ID && !find_gain(fragment, face, &gain, &gain_crosses))) {
        return false;
    }
    Pieces pieces;
    pieces.inside = pieces.insides;
    pieces.spare = pieces.insides + 1;
    pieces.outside_count = 0;
    load_polygon(pieces.inside, fragment);
    for (uint32_t edges = sides.crossing; edges; edges &= edges - 1) {
        const Line edge = lines_at(&face->edges, lowest_bit(edges));
        if (!cut_by(&pieces, &edge, &face->slack)) {
            return false;
        }
    }
    if (gain_crosses &&
        !cut_by(&pieces, &gain, &(Line){.c = face->least_gain / (1 + INNER_SLACK)})) {
        return false;
    }
    for (int i = 0; i < pieces.outside_count; i++) {
        store_fragment(fragments, fragments->all.count++, &pieces.outsides[i], &fragment->nearness,
                       fragment->slot);
    }
    store_fragment(fragments, id, pieces.inside, &face->nearness, face->slot);
    return true;
}

// Puts the fragments from `first` on into the bin from which they were cut.
WIDE bool bin_pieces(Fragments *fragments, uint32_t number, size_t first) {
    for (size_t id = first; id < fragments->all.count; id++) {
        if (fragments->bins.at[number].count == BIN_ROWS &&
            !cull_fragments_split_bin(fragments, number)) {
            return false;
        }
        Bin *bin = &fragments->bins.at[number];
        bin->fragments[bin->count] = (uint32_t)id;
        bin_set_row(bin, bin->count++, &fragments->all.at[id]);
    }
    return true;
}

WIDE float least_in(const float column[BIN_ROWS], bool is_negated) {
    Wide least = wide_load(column);
    for (int i = LANES; i < BIN_ROWS; i += LANES) {
        least = is_negated ? wide_max(least, wide_load(column + i))
                           : wide_min(least, wide_load(column + i));
    }
    return is_negated ? -wide_least(wide_sub(wide_splat(0), least)) : wide_least(least);
}

WIDE void bound_bin(Fragments *fragments, uint32_t number) {
    const BoundsColumns *own = &fragments->bins.at[number].bounds;
    BoundsColumns *bounds = &fragments->bin_bounds.at[number / BIN_ROWS];
    const uint32_t row = number % BIN_ROWS;
    bounds->left[row] = least_in(own->left, false);
    bounds->right[row] = least_in(own->right, true);
    bounds->top[row] = least_in(own->top, false);
    bounds->bottom[row] = least_in(own->bottom, true);
    bounds->farthest[row] = least_in(own->farthest, false);
}

WIDE bool cover_bin(DepthBuffer *buffer, uint32_t number, const ScreenFace *face) {
    enum { MOST_PIECES = MAX_LINES * MAX_POLYGON_CORNERS / 2 };
    Fragments *fragments = &buffer->fragments;
    Bin *bin = &fragments->bins.at[number];
    const size_t first_piece = fragments->all.count, first_bin = fragments->bins.count;
    bool has_changed = false;
    for (uint32_t rows = rows_behind(&bin->bounds, &face->rectangle); rows; rows &= rows - 1) {
        const uint32_t row = lowest_bit(rows), id = bin->fragments[row];
        if (!ARRAY_RESERVE_BLANK(fragments->memory, &fragments->all,
                                 fragments->all.count + MOST_PIECES)) {
            return false;
        }
        buffer->work++;
        if (cover_fragment(fragments, id, face)) {
            bin_set_row(bin, row, &fragments->all.at[id]);
            has_changed = true;
        }
    }
    if (!has_changed) {
        return true;
    }
    if (!bin_pieces(fragments, number, first_piece)) {
        return false;
    }
    bound_bin(fragments, number);
    for (size_t added = first_bin; added < fragments->bins.count; added++) {
        bound_bin(fragments, (uint32_t)added);
    }
    return true;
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
