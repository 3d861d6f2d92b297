#include "core/occlusion/face.h"

// Sutherland and Hodgman, "Reentrant Polygon Clipping".
static void clip(ViewFace *face, const Plane *plane) {
    double heights[MAX_VIEW_CORNERS];
    bool is_cut = false;
    for (int i = 0; i < face->count; i++) {
        heights[i] = plane_distance(plane, face->corners[i]);
        is_cut |= heights[i] < 0;
    }
    if (!is_cut) {
        return;
    }
    Vec3 kept[2 * MAX_VIEW_CORNERS]; // rounding can dent a sliver, so that it is crossed many times
    int count = 0;
    for (int i = 0, last = face->count - 1; i < face->count; last = i++) {
        if ((heights[i] < 0) != (heights[last] < 0)) {
            const int in = heights[i] < 0 ? last : i, out = i + last - in;
            kept[count++] =
                vec3_along(face->corners[in], vec3_sub(face->corners[out], face->corners[in]),
                           heights[in] / (heights[in] - heights[out]));
        }
        if (heights[i] >= 0) {
            kept[count++] = face->corners[i];
        }
    }
    face->count = count <= MAX_VIEW_CORNERS ? count : 0;
    memcpy(face->corners, kept, (size_t)face->count * sizeof *kept);
}

void cull_face_clip(const Projection *projection, const Surface *surface, double noise,
                    ViewFace *face) {
    for (int i = 0; i < projection->plane_count; i++) {
        Plane plane = projection->planes[i];
        plane.offset -=
            along_normal(projection, surface->rounding, plane.normal) + noise + face->thickness;
        clip(face, &plane);
    }
}
