// A face taking what it covers of one fragment. Include a wide_*.h and a double4_*.h first.
#pragma once

#include "core/occlusion/kernel_cut.h"

// A face's corners go four to each, and the first corner fills what is left of the last.
typedef struct {
    Double4 x, y, z;
} FourPoints;

enum { MAX_FOURS = (MAX_VIEW_CORNERS + 3) / 4 };

// A convex face in the picture.
typedef struct {
    FourPoints corners[MAX_FOURS]; // z is the nearness that each counts as having
    Lines edges;                   // each scaled to its own rounding, and then grown by `slack`
    Line slack;                    // how far from an edge a point still counts as on it
    double least_slack;            // within the face
    Line nearness;
    double least_gain; // in nearness, below which either depth would be right
    double worth_gain; // for which a covered fragment is worth cutting
    Point low, high;   // round its corners
    double padding;    // by which that rectangle may be passed
    uint32_t slot;
} ScreenFace;

// After the edges comes the line where the face gets before what is there, and then the four sides
// of its rectangle.
enum { GAIN_LINE = MAX_LINES, FIRST_SIDE, ALL_LINES = FIRST_SIDE + 4 };

// Where a fragment is kept.
typedef struct {
    uint32_t bin, row, id;
} Seat;

// A fragment that a face may take some of.
typedef struct {
    double shares[MAX_LINES]; // of its width, that are outside each edge
    uint32_t crossing;        // a bit for each line that has a corner outside it
    Seat seat;
    bool may_pass_horizon;
} Target;

// Whether any corner counts as before a plane. That settles most fragments, and reads little of
// them.
WIDE bool is_before(const ScreenFace *face, int corner_count, const Line *plane) {
    uint32_t before = 0;
    for (int i = 0; 4 * i < corner_count; i++) {
        const FourPoints *four = &face->corners[i];
        const Double4 behind =
            double4_add(double4_times(four->x, plane->a), double4_times(four->y, plane->b));
        before |= double4_less(double4_plus(behind, plane->c), four->z);
    }
    return before;
}

// False if the face is sure to take none of the fragment.
WIDE bool aim_at(const Fragment *fragment, const ScreenFace *face, int edge_count, Target *target) {
    const Double4 least_inside = double4_splat(face->least_slack * (1 + INNER_SLACK));
    uint32_t crossing = 0, outside = 0;
    for (int i = 0; i < edge_count; i += LINE_STEP) {
        const FourSpans heights = spans_over(four_lines(&face->edges, i), fragment);
        double4_store(target->shares + i,
                      double4_div(heights.low, double4_sub(heights.low, heights.high)));
        crossing |= double4_less(heights.low, double4_splat(0)) << i;
        outside |= double4_less(heights.high, least_inside) << i;
    }
    crossing &= (uint32_t)low_bits((uint64_t)face->edges.count);
    const Line gain = line_blend(face->nearness, 1, fragment->nearness, -1);
    const Span gains = span_over(&gain, fragment->corners);
    const bool is_open = fragment->slot == NO_ID;
    target->may_pass_horizon = gains.low < face->least_gain;
    target->crossing = crossing | (uint32_t)(!is_open & target->may_pass_horizon) << GAIN_LINE;
    return ((crossing & outside) == 0) & (is_open | (gains.high > face->worth_gain));
}

// Of some lines, the edge that cuts off most. Taking that first leaves fewer and plumper pieces.
WIDE unsigned deepest_cut(uint32_t lines, const double *shares) {
    unsigned deepest = lowest_bit(lines);
    for (lines &= (1U << GAIN_LINE) - 1; (lines &= lines - 1) != 0;) {
        deepest = shares[lowest_bit(lines)] > shares[deepest] ? lowest_bit(lines) : deepest;
    }
    return deepest;
}

// The slack shrinks with distance, and is negative past the face's horizon. A polygon that goes so
// far gets the least that the face has, all over.
WIDE Band band_past_horizon(const ScreenFace *face, unsigned edge) {
    Line outer = line_blend(lines_at(&face->edges, edge), 1, face->slack, -1);
    outer.c += face->least_slack;
    const Band widths = widths_of((Line){.c = face->least_slack});
    return band_of(outer, &widths);
}

// At the gain's line either depth would be right, so its band is as wide as the least gain.
WIDE Band band_after_edges(const ScreenFace *face, const Fragment *fragment, unsigned line) {
    Line outer = line_blend(face->nearness, 1, fragment->nearness, -1);
    double width = face->least_gain / (1 + INNER_SLACK);
    if (line != GAIN_LINE) {
        const Line sides[4] = {{1, 0, -face->low.x},
                               {0, 1, -face->low.y},
                               {-1, 0, face->high.x},
                               {0, -1, face->high.y}};
        outer = sides[line - FIRST_SIDE];
        outer.c += face->padding;
        width = face->padding / 2;
    }
    const Band widths = widths_of((Line){.c = width});
    return band_of(outer, &widths);
}

// The slacks of two edges that meet at a sharp corner reach far beyond it, in a needle. The
// rectangle cuts that off.
WIDE uint32_t sides_passed(const Polygon *polygon, const ScreenFace *face) {
    const Window own = window_round(polygon->corners);
    const Double4 inside =
        double4_sub(double4_of(own.low, face->high), double4_of(face->low, own.high));
    return double4_less(inside, double4_splat(-face->padding)) << FIRST_SIDE;
}

typedef enum { UNCHANGED, CHANGED, OUT_OF_MEMORY } Outcome;

static WIDE_TARGET Outcome cover_halves(Fragments *fragments, const ScreenFace *face, Target target,
                                        const Polygon *hexagon);

// The pieces that the face leaves go to the end of the list as they come, and are taken back if it
// turns out to cover nothing.
// NOLINTNEXTLINE(misc-no-recursion): a half must be cut twice before it is halved again
WIDE Outcome cover_fragment(Fragments *fragments, const ScreenFace *face, const Band *widths,
                            const Target *target) {
    if (!ARRAY_RESERVE_BLANK(fragments->memory, &fragments->all,
                             fragments->all.count + ALL_LINES + 1)) {
        return OUT_OF_MEMORY;
    }
    Fragment *fragment = &fragments->all.at[target->seat.id],
             *piece = &fragments->all.at[fragments->all.count];
    Polygon inside;
    copy_corners(inside.corners, fragment->corners);
    inside.count = (unsigned)fragment->count;
    bool is_past_horizon = target->may_pass_horizon;
    for (uint32_t lines = target->crossing, tried = 0;;) {
        lines = (lines & ~tried) ? lines & ~tried : sides_passed(&inside, face) & ~tried;
        if (!lines) {
            break;
        }
        const unsigned line = deepest_cut(lines, target->shares);
        tried |= 1U << line;
        is_past_horizon = is_past_horizon && span_over(&face->slack, inside.corners).low < 0;
        const Band band = line >= GAIN_LINE ? band_after_edges(face, fragment, line)
                          : is_past_horizon ? band_past_horizon(face, line)
                                            : band_of(lines_at(&face->edges, line), widths);
        const Sides sides = find_sides(&inside, &band);
        if (!sides.outs) {
            continue;
        }
        if (!sides.ins) {
            return UNCHANGED;
        }
        const Cut cut = find_cut(&sides, inside.count);
        if (!USUALLY(cut.is_one_run)) {
            return UNCHANGED;
        }
        if (!USUALLY(cut.length + 2 <= FRAGMENT_CORNERS &&
                     corners_inside(&cut, inside.count) <= FRAGMENT_CORNERS)) {
            Target rest = *target;
            rest.crossing = lines;
            fragments->all.count = (size_t)(piece - fragments->all.at);
            return cover_halves(fragments, face, rest, &inside);
        }
        cut_polygon(&inside, &sides, &cut, piece);
        piece->nearness = fragment->nearness;
        piece->slot = fragment->slot;
        piece++->count = (int)cut.length + 2;
    }
    fragments->all.count = (size_t)(piece - fragments->all.at);
    copy_corners(fragment->corners, inside.corners);
    fragment->nearness = face->nearness;
    fragment->slot = face->slot;
    fragment->count = (int)inside.count;
    return CHANGED;
}

// A cut may leave a hexagon with more corners than a fragment has room for, so it is halved first.
// NOLINTNEXTLINE(misc-no-recursion): as above
static WIDE_TARGET Outcome cover_halves(Fragments *fragments, const ScreenFace *face, Target target,
                                        const Polygon *hexagon) {
    const uint32_t ids[2] = {target.seat.id, (uint32_t)fragments->all.count++};
    const Fragment whole = fragments->all.at[target.seat.id];
    for (size_t half = 0; half < 2; half++) {
        const Point *own = hexagon->corners + 3 * half, last = hexagon->corners[3 - 3 * half];
        fragments->all.at[ids[half]] =
            (Fragment){{own[0], own[1], own[2], last, last, last}, whole.nearness, whole.slot, 4};
    }
    const Band widths = widths_of(face->slack);
    for (int half = 0; half < 2; half++) {
        target.seat.id = ids[half];
        if (cover_fragment(fragments, face, &widths, &target) == OUT_OF_MEMORY) {
            return OUT_OF_MEMORY;
        }
    }
    return CHANGED;
}
