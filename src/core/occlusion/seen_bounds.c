#include "core/occlusion/seen_bounds.h"

// What is seen of a fragment is within the pyramid that stands on its face, or else on `depth`.
Aabb cull_depth_seen_bounds(const DepthBuffer *buffer, const Pose *pose, double depth) {
    const Projection *projection = &buffer->projection;
    ASSERT(projection->perspective);
    Aabb bounds = projection->is_sound ? (Aabb){vec3_splat(0), vec3_splat(0)} : AABB_INFINITE;
    const Vec3 axes[3] = {view_vector(projection, pose->right), view_vector(projection, pose->up),
                          view_vector(projection, pose->forward)};
    for (size_t i = 0; projection->is_sound && i < buffer->fragments.all.count; i++) {
        const Fragment *fragment = &buffer->fragments.all.at[i];
        double depths[FRAGMENT_CORNERS], farthest = 0;
        for (int k = 0; k < fragment->count; k++) {
            depths[k] =
                projection_depth(projection, line_at(&fragment->nearness, fragment->corners[k]));
            farthest = larger(farthest, depths[k]);
        }
        for (int k = 0; k < fragment->count; k++) {
            const Vec3 point = vec3_scale(xyz(fragment->corners[k].x, fragment->corners[k].y, 1),
                                          farthest <= depth ? depths[k] : depth);
            aabb_include(&bounds, xyz(vec3_dot(axes[0], point), vec3_dot(axes[1], point),
                                      vec3_dot(axes[2], point)));
        }
    }
    return aabb_expanded(&bounds, 0x1p-30 * depth);
}

// Where nearness is a x + b y + c, the face is the plane of the points p with (a, b, c) . p = 1.
void cull_depth_find_largest_face(const DepthBuffer *buffer, Vec3 axis, SeenFace *largest) {
    for (size_t i = 0; buffer->projection.is_sound && i < buffer->fragments.all.count; i++) {
        const Fragment *fragment = &buffer->fragments.all.at[i];
        const Point *corners = fragment->corners;
        double area = 0;
        for (int k = 0, before = fragment->count - 1; k < fragment->count; before = k++) {
            area += (corners[before].x * corners[k].y - corners[before].y * corners[k].x) / 2;
        }
        const Vec3 plane = xyz(fragment->nearness.a, fragment->nearness.b, fragment->nearness.c);
        if (fabs(area) > largest->area && fragment->slot != NO_ID && vec3_largest(plane) > 0) {
            const Vec3 normal = vec3_unit(world_vector(&buffer->projection, plane));
            if (fabs(vec3_dot(normal, axis)) < 0.01) {
                *largest = (SeenFace){normal, fabs(area)};
            }
        }
    }
}
