#include "core/mesh/mesh.h"

// How many of the triangles after it are searched for one's partner. At most 31.
enum { PARTNER_REACH = 24 };

// Seen within this angle of edge-on, a warped quad may be drawn smaller than it is.
#define MAX_WARP 0x1p-13

typedef struct {
    uint32_t corners[QUAD_CORNERS];
} Quad;

static bool is_flat_and_convex(const Mesh *mesh, const Quad *quad) {
    Vec3 corners[QUAD_CORNERS];
    for (int i = 0; i < QUAD_CORNERS; i++) {
        corners[i] = vec3_from_floats(mesh->vertices.at[quad->corners[i]]);
    }
    Vec3 normal = vec3_cross(vec3_sub(corners[2], corners[0]), vec3_sub(corners[3], corners[1]));
    bool is_convex = true;
    for (int i = 0; i < QUAD_CORNERS; i++) {
        Vec3 corner = corners[(i + 1) % QUAD_CORNERS];
        Vec3 turn = vec3_cross(vec3_sub(corner, corners[i]),
                               vec3_sub(corners[(i + 2) % QUAD_CORNERS], corner));
        is_convex &= vec3_dot(turn, normal) > vec3_dot(normal, normal) / 64;
    }
    return is_convex && quad_warp(corners) < MAX_WARP;
}

// Sets the quad if the two make one.
static bool join(const Mesh *mesh, const uint32_t a[3], const uint32_t b[3], Quad *quad) {
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            if (a[i] != b[j] || a[(i + 2) % 3] != b[(j + 1) % 3]) {
                continue;
            }
            Quad joined = {{a[i], a[(i + 1) % 3], a[(i + 2) % 3], b[(j + 2) % 3]}};
            bool is_quad = is_flat_and_convex(mesh, &joined);
            *quad = is_quad ? joined : *quad;
            return is_quad;
        }
    }
    return false;
}

static uint32_t pair_triangles(const Mesh *mesh, const MeshPart *part, Quad *quads) {
    const Triangle *triangles = mesh->triangles.at + part->first;
    size_t total = part_surface_count(part);
    uint32_t count = 0, taken = 0; // a bit for each triangle from this one on
    for (size_t i = 0; i < total; i++, taken >>= 1) {
        if (taken & 1) {
            continue;
        }
        const uint32_t *corners = triangles[i].corners;
        Quad *quad = &quads[count++];
        *quad = (Quad){{corners[0], corners[1], corners[2], corners[2]}};
        for (size_t step = 1; step <= PARTNER_REACH && i + step < total; step++) {
            if (!(taken >> step & 1) && join(mesh, corners, triangles[i + step].corners, quad)) {
                taken |= 1U << step;
                break;
            }
        }
    }
    return count;
}

static uint32_t run_count(size_t total, uint32_t full_length) {
    return (uint32_t)((total + full_length - 1) / full_length);
}

// Returns the number of nodes.
static uint32_t plan_levels(Clusters *clusters, uint32_t children) {
    uint32_t nodes = 0;
    while (children > 1) {
        ASSERT(clusters->level_count < MAX_CLUSTER_LEVELS);
        clusters->levels[clusters->level_count++] = (ClusterLevel){nodes, children};
        children = run_count(children, CLUSTER_NODE_WIDTH);
        nodes += children;
    }
    return nodes;
}

static FloatBox fill_cluster(const Mesh *mesh, const Quad *quads, uint32_t cluster) {
    const Clusters *clusters = &mesh->clusters;
    size_t size = run_length(clusters->quad_count, CLUSTER_QUADS, cluster);
    float *columns = cluster_at(clusters, cluster);
    FloatBox box = FLOAT_BOX_EMPTY;
    for (size_t i = 0; i < size; i++) {
        const uint32_t *corners = quads[(size_t)cluster * CLUSTER_QUADS + i].corners;
        clusters->pairs.at[cluster] |= (uint16_t)((corners[2] != corners[3]) << i);
        for (size_t column = 0; column < CLUSTER_COLUMNS; column++) {
            size_t axis = column % 3;
            float coordinate = mesh->vertices.at[corners[column / 3]][axis];
            columns[column * size + i] = coordinate;
            box.min[axis] = glm_min(box.min[axis], coordinate);
            box.max[axis] = glm_max(box.max[axis], coordinate);
        }
    }
    return box;
}

// Fills a child of a level's nodes, and returns its bounds.
static FloatBox fill_branch(const Mesh *mesh, const Quad *quads, int level, uint32_t branch) {
    if (level == 0) {
        return fill_cluster(mesh, quads, branch);
    }
    ClusterLevel below = mesh->clusters.levels[level - 1];
    ClusterNode *node = &mesh->clusters.nodes.at[below.first_node + branch];
    FloatBox bounds = FLOAT_BOX_EMPTY;
    for (uint32_t i = 0; i < run_length(below.child_count, CLUSTER_NODE_WIDTH, branch); i++) {
        FloatBox box = fill_branch(mesh, quads, level - 1, branch * CLUSTER_NODE_WIDTH + i);
        for (int side = 0; side < SIDES; side++) {
            node->sides[side][i] = box.side[side];
        }
        float_box_include(&bounds, box);
    }
    return bounds;
}

static bool make_room(Clusters *clusters, Memory *memory) {
    uint32_t count = run_count(clusters->quad_count, CLUSTER_QUADS);
    uint32_t nodes = plan_levels(clusters, count);
    size_t floats = (size_t)clusters->quad_count * CLUSTER_COLUMNS + CLUSTER_PADDING;
    return ARRAY_RESERVE(memory, &clusters->nodes, nodes) &&
           ARRAY_RESERVE(memory, &clusters->pairs, count) &&
           ARRAY_RESERVE(memory, &clusters->corners, floats);
}

bool cull_mesh_build_clusters(Mesh *mesh) {
    size_t size = mesh->triangles.count * sizeof(Quad);
    if (size == 0) {
        return true;
    }
    Quad *quads = cull_allocate(&mesh->memory, size);
    if (!quads) {
        return false;
    }
    for (size_t i = 0; i < mesh->parts.count; i++) {
        mesh->clusters.quad_count +=
            pair_triangles(mesh, &mesh->parts.at[i], quads + mesh->clusters.quad_count);
    }
    bool has_room = make_room(&mesh->clusters, &mesh->memory);
    if (has_room && mesh->clusters.quad_count > 0) {
        fill_branch(mesh, quads, mesh->clusters.level_count, 0);
    }
    cull_free(&mesh->memory, quads, size);
    return has_room;
}

void cull_clusters_free(Clusters *clusters, Memory *memory) {
    ARRAY_FREE(memory, &clusters->corners);
    ARRAY_FREE(memory, &clusters->pairs);
    ARRAY_FREE(memory, &clusters->nodes);
}
