// A rough copy of a long block, which settles nearly all its rows at a third of the bytes and twice
// the lanes. Each row is a 16-bit centre and size. A box whose centre is clearly inside a volume
// is kept, one whose centre is outside by more than its size is dropped, and the few that are left
// go through the float32 test. So a sketch changes how fast a flat scan is, and never its result.
#pragma once

#include "core/spatial/block.h"
#include "core/spatial/search.h"

// Distances are in units of which the frame reaches SKETCH_REACH each way, and centres in half
// units, so that a plane's three 16-bit products and its offset cannot overflow.
enum { SKETCH_REACH = 16000, SKETCH_SIZE_COLUMN = 3, SKETCH_COLUMNS };

typedef struct {
    int16_t *columns; // x, y, z, and minus the size; NULL when there is no sketch
    uint32_t capacity;
    uint64_t wear; // from edits; past a point the frame is chosen afresh
    Vec3 origin;
    double scale;
} Sketch;

// Its value at a centre is the offset, plus the high half of each weight times its coordinate.
typedef struct {
    int term_count;
    const int16_t *columns[3];
    int32_t weights[3], offset; // each is a 16-bit value twice over, ready to fill a vector
} SketchPlane;

// A row is surely in if no plane's value is negative, and surely out if one's plus `doubt` is less
// than minus its size.
typedef struct {
    int plane_count;
    int32_t doubt;
    SketchPlane planes[SIDES + MAX_VOLUME_PLANES];
} SketchVolume;

static inline int16_t *sketch_column(const Sketch *sketch, int column) {
    return sketch->columns + (size_t)column * sketch->capacity;
}

static inline int32_t twice_over(int value) {
    return (int32_t)(((uint32_t)value & 0xffff) * 0x10001);
}

// Call it after a row has changed, or been taken from the end. Short of memory there is no sketch.
void cull_sketch_update(Sketch *sketch, Memory *memory, const Block *block, uint32_t row);

void cull_sketch_free(Sketch *sketch, Memory *memory);

// False if the sketch is of no use for it.
bool cull_sketch_volume(const Sketch *sketch, const Volume *volume, uint32_t tests,
                        SketchVolume *rough);
