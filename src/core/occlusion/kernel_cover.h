// Covering the fragments that a face is before. They are listed, sifted, cut and binned in separate
// loops, which leaves the processor few branches to guess. Include a wide_*.h and a double4_*.h
// first.
#pragma once

#include "core/occlusion/kernel_bins.h"
#include "core/occlusion/kernel_take.h"

enum { LEAST_BATCH = 8, MAX_BATCH = LEAST_BATCH + BIN_ROWS };

// The rows that a face may reach, in some bins.
typedef struct {
    uint32_t bins[LEAST_BATCH + 2], rows[LEAST_BATCH + 2];
    int bin_count, row_count;
} Batch;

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

static WIDE_TARGET bool cover_batch(DepthBuffer *buffer, const ScreenFace *face,
                                    const Batch *batch) {
    Fragments *fragments = &buffer->fragments;
    Target targets[MAX_BATCH], *end = targets;
    for (uint32_t left = (uint32_t)batch->row_count, rows = batch->rows[0], i = 0; left; left--) {
        end->bin = batch->bins[i];
        end->row = lowest_bit(rows);
        end->id = fragments->bins.at[end->bin].fragments[end->row];
        const Fragment *fragment = &fragments->all.at[end->id];
        end += face->edges.count <= LINE_STEP ? aim_at(fragment, face, LINE_STEP, end)
                                              : aim_at(fragment, face, face->edges.count, end);
        rows &= rows - 1; // and on to the next bin, with no branch
        i += !rows;
        rows |= batch->rows[i] & -(uint32_t)!rows;
    }
    buffer->work += (size_t)batch->row_count;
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
            const uint32_t bin = target->bin;
            set_row(fragments, &fragments->bins.at[bin], target->row,
                    &fragments->all.at[target->id]);
            change_count -= change_count > 0 && changes[change_count - 1].bin == bin;
            changes[change_count++] = (Change){bin, (uint32_t)fragments->all.count};
        }
    }
    return bin_pieces(fragments, first_piece, changes, change_count);
}

// Bins that are added on the way hold nothing that the face has not had its turn at.
static WIDE_TARGET bool cover_face(DepthBuffer *buffer, const ScreenFace *face, Window reached,
                                   float nearest) {
    const Fragments *fragments = &buffer->fragments;
    const Reach reach = reach_of(fragments, reached.low, reached.high, nearest);
    const uint32_t end = (uint32_t)fragments->bins.count;
    Batch batch = {0};
    for (uint32_t first = 0; first < end; first += BIN_ROWS) {
        uint32_t bins = rows_within(&fragments->bin_bounds.at[first / BIN_ROWS], &reach);
        bins &= (uint32_t)low_bits(end - first < BIN_ROWS ? end - first : BIN_ROWS);
        for (; bins; bins &= bins - 1) {
            const uint32_t bin = first + lowest_bit(bins);
            const uint32_t rows = rows_within(&fragments->bins.at[bin].bounds, &reach);
            batch.bins[batch.bin_count] = bin;
            batch.rows[batch.bin_count] = rows;
            batch.bin_count += rows != 0;
            batch.row_count += bit_count(rows);
            if (batch.row_count > LEAST_BATCH) {
                if (!cover_batch(buffer, face, &batch)) {
                    return false;
                }
                batch.bin_count = batch.row_count = 0;
            }
        }
    }
    return batch.row_count == 0 || cover_batch(buffer, face, &batch);
}
