// Culls the parts of a world's meshes, for its view.
#include "core/pipeline/parts.h"
#include "support/check.h"
#include "support/world.h"

enum { MOST_ITEMS = 6 };

static bool is_inside(const Frustum *frustum, Vec3 point) {
    bool inside = vec3_largest(point) < MAX_COORDINATE;
    for (int i = 0; i < frustum->plane_count; i++) {
        inside = inside && plane_distance(&frustum->planes[i], point) > 1e-9 * vec3_largest(point);
    }
    return inside;
}

// The ranges ascend within the mesh. Unless occluders hide it, each corner in view is in one.
static void check_ranges(const Scene *scene, uint32_t slot, const PartsRequest *request,
                         const Draws *draws) {
    const Mesh *mesh = object_mesh(scene, slot);
    const Mat4 transform = cull_object_transform(scene, slot);
    CHECK(!request->max_draws || draws->count <= request->max_draws);
    size_t index = 0;
    for (size_t i = 0; i <= draws->count; i++) {
        const Draw next =
            i < draws->count ? draws->at[i] : (Draw){.first = 3 * (uint32_t)mesh->triangles.count};
        CHECK(index <= next.first && next.first % 3 == 0 && next.count % 3 == 0);
        for (; !request->occlusion && index < next.first; index++) {
            Vec3 corner = mesh_corner(mesh, &mesh->triangles.at[index / 3], (int)(index % 3));
            for (int frustum = 0; frustum < request->frustums.count; frustum++) {
                CHECK(!is_inside(request->frustums.at[frustum], mat4_point(&transform, corner)));
            }
        }
        index = (size_t)next.first + next.count;
    }
}

bool cull_parts(World *world, Random *random) {
    const ViewResult *latest = &world->view.latest;
    const Draws *draws = &world->context.draws;
    cull_scene_update(&world->scene);
    for (int tries = 0, items = 0; tries < 10 * MOST_ITEMS && items < MOST_ITEMS; tries++) {
        uint32_t slot = random_slot(random, &world->scene.collection);
        if (slot == NO_ID || !object_mesh(&world->scene, slot)) {
            continue;
        }
        PartsRequest request = {latest->camera, .max_draws = random_below(random, 3)};
        request.occlusion = random_one_in(random, 2) ? &latest->occlusion : NULL;
        if (!cull_mesh_parts(&world->scene, slot, &request, &world->context)) {
            return false;
        }
        check_ranges(&world->scene, slot, &request, draws);
        for (size_t i = 0; i < draws->count; i++) {
            digest_add(&world->answer, set_term(draws->at[i].first, draws->at[i].count));
        }
        items++;
    }
    return true;
}
