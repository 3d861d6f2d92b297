// Covering the fragments that a face is before. They are listed, sifted, cut and binned in separate
// loops, which leaves the processor few branches to guess. Include a wide_*.h and a double4_*.h
// first.
#pragma once

#include "core/occlusion/kernel_survey.h"
#include "core/occlusion/kernel_take.h"

enum { LEAST_BATCH = 16, MAX_BATCH = LEAST_BATCH + BIN_ROWS };

// The rows that a face may reach, in some bins.
typedef struct {
    uint32_t bins[LEAST_BATCH + 1], rows[LEAST_BATCH + 1];
    int count; // of rows
} Batch;

// False at the end.
WIDE bool next_batch(Survey *survey, Batch *batch) {
    int bin_count = 0, count = 0;
    while (count < LEAST_BATCH && next_bin(survey)) {
        batch->bins[bin_count] = (uint32_t)(survey->bin - survey->fragments->bins.at);
        batch->rows[bin_count] = survey->rows;
        bin_count += survey->rows != 0;
        count += bit_count(survey->rows);
    }
    batch->rows[bin_count] = 0;
    batch->count = count;
    return count > 0;
}

// A bin with new pieces, and where those end in the list.
typedef struct {
    uint32_t bin, end;
} Change;

WIDE bool bin_pieces(Fragments *fragments, size_t first, const Change *changes, int count) {
    const size_t bin_count = fragments->bins.count;
    for (const Change *change = changes; change < changes + count; change++) {
        for (; first < change->end; first++) {
            if (!add_to_bin(fragments, change->bin, (uint32_t)first)) {
                return false;
            }
        }
    }
    for (int i = 0; i < count; i++) {
        if (USUALLY(fragments->bins.count == bin_count)) {
            bound_bin(fragments, changes[i].bin, BOUND_NEARNESS);
        } else {
            bound_bin(fragments, changes[i].bin, BOUND_LEFT);
        }
    }
    return true;
}

// Lists the fragments that the face may take some of, and returns the end. `edge_count` is a
// constant for the usual face.
WIDE const Target *find_targets(const Fragments *fragments, const ScreenFace *face, int edge_count,
                                const Batch *batch, Target *targets) {
    Seat seats[MAX_BATCH], *end = seats;
    for (uint32_t left = (uint32_t)batch->count, rows = batch->rows[0], i = 0; left; left--) {
        const uint32_t bin = batch->bins[i], row = lowest_bit(rows);
        *end = (Seat){bin, row, fragments->bins.at[bin].fragments[row]};
        end += is_before(face, edge_count, &fragments->all.at[end->id].nearness);
        rows &= rows - 1; // and on to the next bin, with no branch
        i += !rows;
        rows |= batch->rows[i] & -(uint32_t)!rows;
    }
    for (const Seat *seat = seats; seat < end; seat++) {
        targets->seat = *seat;
        targets += aim_at(&fragments->all.at[seat->id], face, edge_count, targets);
    }
    return targets;
}

static WIDE_TARGET bool cover_batch(DepthBuffer *buffer, const ScreenFace *face,
                                    const Batch *batch) {
    Fragments *fragments = &buffer->fragments;
    Target targets[MAX_BATCH];
    const Target *end = face->edges.count <= LINE_STEP
                            ? find_targets(fragments, face, LINE_STEP, batch, targets)
                            : find_targets(fragments, face, face->edges.count, batch, targets);
    buffer->work += (size_t)batch->count;
    const size_t first_piece = fragments->all.count;
    const Band widths = widths_of(face->slack);
    Change changes[MAX_BATCH];
    int change_count = 0;
    for (const Target *target = targets; target < end; target++) {
        const Outcome outcome = cover_fragment(fragments, face, &widths, target);
        if (outcome == OUT_OF_MEMORY) {
            return false;
        }
        if (outcome == CHANGED) {
            const uint32_t bin = target->seat.bin;
            set_row(fragments, &fragments->bins.at[bin], target->seat.row,
                    &fragments->all.at[target->seat.id]);
            change_count -= change_count > 0 && changes[change_count - 1].bin == bin;
            changes[change_count++] = (Change){bin, (uint32_t)fragments->all.count};
        }
    }
    return bin_pieces(fragments, first_piece, changes, change_count);
}

// Bins that are added on the way hold nothing that the face has not had its turn at, so it does not
// matter which of them the survey finds.
static WIDE_TARGET bool cover_face(DepthBuffer *buffer, const ScreenFace *face, Window reached,
                                   float nearest) {
    Survey survey = survey_of(&buffer->fragments, reached, nearest);
    Batch batch;
    bool has_room = true;
    while (has_room && next_batch(&survey, &batch)) {
        has_room = cover_batch(buffer, face, &batch);
    }
    return has_room;
}
