// From the world to the depth buffer's pixels.
//
// A point of *clip space* is (x, y, depth). Its pixel is (x, y) / depth under a perspective lens
// and (x, y) under an orthographic one. Pixel centres are whole numbers, from the top left.
#pragma once

#include "core/geometry/frustum.h"
#include "core/occlusion/tile.h"

enum { MAX_WIDTH = 8192, GUARD_PLANES = 4 };

// In pixels: more than a quad is grown by, and than float32 errs within the guard band.
#define OUTLINE_PADDING 0x1p-5f

// A perspective lens sees nothing nearer than this, which keeps nearness and its slopes in range.
#define LEAST_DEPTH 1e-18

// Clip space for boxes, in float32 and from the picture's middle. Each row is scaled down so that
// no sum overflows.
typedef struct {
    float origin[3], origin_rest[3]; // whose sum is subtracted first
    float rows[3][4];
    float scale[3];
} BoxProjection;

typedef struct {
    bool perspective;
    int width, height;
    Vec3 origin;       // the eye, or where an orthographic lens has its first pixel
    Vec3 basis[3];     // the world's step for each coordinate of clip space
    Vec3 rows[3];      // and the inverse of that
    double depth_unit; // in the world
    BoxProjection boxes;

    // Quads are clipped at this many pixels from the first, and grown by more than float32 can
    // then err. So none leaves a crack beside its neighbour, even at a T-junction.
    float guard_band, growth;

    // In clip space: the guard band's planes, then the frustum's other than its sides.
    Plane planes[MAX_FRUSTUM_PLANES + 1];
    int plane_count;
} Projection;

// From an occluder's own space to clip space.
typedef struct {
    Plane rows[3];
    bool mirrored;
    uint32_t planes; // a bit for each of the projection's that may cut it, past the guard band's
} Placement;

// The pixels on or next to a box, all four sides included, and the greatest nearness in it.
typedef struct {
    int left, right, top, bottom;
    float nearest;
} ScreenRect;

static inline int rectangle_pixels(const ScreenRect *rectangle) {
    return (rectangle->right - rectangle->left + 1) * (rectangle->bottom - rectangle->top + 1);
}

// The bounds of a box's nearness along the ray of a pixel: x * at[0] + y * at[1] + at[2].
typedef struct {
    float entries[3][3]; // the ray is in the box beyond all of these,
    float exits[5][3];   // and before all of these
} Slabs;

// The three axes need not be square to each other, and may be zero.
typedef struct {
    Vec3 center, axes[3]; // from the centre to the middle of a face
    double margin;
} Parallelepiped;

void cull_projection_fit(Projection *projection, const Frustum *frustum, int height);

// False if nothing within the bounds can be drawn.
bool cull_projection_place(const Projection *projection, const Mat4 *transform, const Aabb *bounds,
                           Placement *placement);

// For boxes near `origin` in the space that the rows take.
BoxProjection cull_projection_for_boxes(const Projection *projection, const Plane rows[3],
                                        Vec3 origin);

// The whole picture for a box that reaches the plane of the eye.
ScreenRect cull_projection_rectangle(const Projection *projection, const Parallelepiped *box);

// Through a pixel's centre, from where it has passed the planes that clip occluders.
Ray cull_projection_ray(const Projection *projection, int x, int y);

// Each is exact or wider, at every pixel within one of a subtile, given its first pixel.
void cull_projection_slabs(const Projection *projection, const Parallelepiped *box, Slabs *slabs);
void cull_projection_box_slabs(const Projection *projection, const Aabb *box, Slabs *slabs);

static inline Vec3 placement_point(const Placement *placement, Vec3 point) {
    return xyz(plane_distance(&placement->rows[0], point),
               plane_distance(&placement->rows[1], point),
               plane_distance(&placement->rows[2], point));
}

static inline ScreenRect whole_picture(const Projection *projection) {
    return (ScreenRect){0, projection->width - 1, 0, projection->height - 1, INFINITY};
}

static inline float projection_horizon(const Projection *projection) {
    return projection->perspective ? 0 : UNCOVERED;
}

static inline double projection_depth(const Projection *projection, float nearness) {
    if (projection->perspective) {
        return nearness > 0 ? 1.0 / nearness : INFINITY;
    }
    return nearness > UNCOVERED ? -nearness * projection->depth_unit : INFINITY;
}
