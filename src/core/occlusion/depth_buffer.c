#include "core/occlusion/depth_buffer.h"

#include "core/occlusion/raster.h"

bool cull_depth_begin(DepthBuffer *buffer, Memory *memory, const Frustum *frustum, int resolution,
                      const Raster *raster) {
    Projection projection;
    cull_projection_fit(&projection, frustum, resolution);
    int columns = (projection.width + TILE_WIDTH - 1) / TILE_WIDTH;
    int rows = (projection.height + TILE_HEIGHT - 1) / TILE_HEIGHT;
    size_t count = (size_t)columns * (size_t)rows;
    if (!ARRAY_RESERVE(memory, &buffer->tiles, count) ||
        !ARRAY_RESERVE(memory, &buffer->farthest, count + MAX_LANES)) {
        return false;
    }
    buffer->raster = raster;
    buffer->width = projection.width;
    buffer->height = projection.height;
    buffer->columns = columns;
    buffer->rows = rows;
    buffer->projection = projection;
    buffer->raster->clear(depth_grid(buffer));
    return true;
}

void cull_depth_free(DepthBuffer *buffer, Memory *memory) {
    ARRAY_FREE(memory, &buffer->tiles);
    ARRAY_FREE(memory, &buffer->farthest);
}

void cull_depth_read(const DepthBuffer *buffer, void *depths) {
    char *next = depths;
    for (int y = 0; y < buffer->height; y++) {
        for (int x = 0; x < buffer->width; x++, next += sizeof(float)) {
            float nearness = depth_nearness(buffer, (unsigned)x, (unsigned)y);
            float depth = (float)projection_depth(&buffer->projection, nearness);
            memcpy(next, &depth, sizeof depth);
        }
    }
}

double cull_depth_farthest(const DepthBuffer *buffer, const int first[2], const int end[2]) {
    float least = INFINITY;
    for (int row = first[1]; row < end[1]; row++) {
        const float *tiles = buffer->farthest.at + (size_t)row * (size_t)buffer->columns;
        for (int column = first[0]; column < end[0]; column++) {
            least = tiles[column] < least ? tiles[column] : least;
        }
    }
    return projection_depth(&buffer->projection, least);
}
