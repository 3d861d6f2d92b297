#include "core/mesh/placed.h"

static MeshRay in_local_space(const LocalSpace *space, const MeshRay *ray) {
    return (MeshRay){local_point(space, ray->origin), local_vector(space, ray->direction),
                     ray->from, ray->to, ray->sides};
}

// The ray crosses the plane at one point, into which a whole line of the mesh's space has fallen.
static bool hit_flattened(const Mesh *mesh, const Mat4 *transform, const MeshRay *ray,
                          MeshHit *hit) {
    Vec3 areas, line;
    for (int axis = 0; axis < 3; axis++) {
        areas.at[axis] = vec3_largest(mat4_face_normal(transform, axis));
        line.at[axis] = vec3_dot(mat4_face_normal(transform, axis), ray->direction);
    }
    int lost = vec3_largest_axis(areas);
    Vec3 normal = vec3_unit(mat4_face_normal(transform, lost));
    double t = vec3_dot(normal, vec3_sub(mat4_column(transform, 3), ray->origin)) /
               vec3_dot(normal, ray->direction);
    Mat4 restored = *transform;
    mat4_set_column(&restored, lost, normal);
    LocalSpace space;
    if (!(t >= ray->from && t <= ray->to) || !cull_local_space(&space, &restored)) {
        return false;
    }
    Vec3 point = local_point(&space, vec3_along(ray->origin, ray->direction, t));
    if (!cull_mesh_raycast(mesh, &(MeshRay){point, line, -INFINITY, INFINITY, ray->sides}, hit)) {
        return false;
    }
    hit->t = t;
    return true;
}

bool cull_placed_mesh_raycast(const Mesh *mesh, const Mat4 *transform, const MeshRay *ray,
                              MeshHit *hit) {
    LocalSpace space;
    if (!cull_local_space(&space, transform)) {
        return hit_flattened(mesh, transform, ray, hit);
    }
    MeshRay local = in_local_space(&space, ray);
    return cull_mesh_raycast(mesh, &local, hit);
}
