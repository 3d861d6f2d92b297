// A mesh as the depth buffer draws it: runs of neighbouring quads in columns, under a tree of boxes
// by which whole runs are rejected. Every run and node but the last of its level is full.
//
// A quad is two triangles that are flat and convex together, split from its first corner to its
// third, and costs little more to draw than one. A triangle on its own has its last corner twice.
#pragma once

#include "core/base/array.h"
#include "core/base/compiler.h"
#include "core/spatial/float_box.h"

enum { CLUSTER_QUADS = 16, CLUSTER_NODE_WIDTH = 16, MAX_CLUSTER_LEVELS = 5 };

// A column for x, y and z of each corner. A kernel may read a vector past the last.
enum { QUAD_CORNERS = 4, CLUSTER_COLUMNS = 3 * QUAD_CORNERS, CLUSTER_PADDING = 16 };

typedef struct {
    float sides[SIDES][CLUSTER_NODE_WIDTH];
} ClusterNode;

typedef struct {
    uint32_t first_node, child_count;
} ClusterLevel;

typedef struct {
    uint32_t quad_count;
    int level_count; // 0 for a single cluster
    ARRAY(float) corners;
    ARRAY(uint16_t) pairs; // for each cluster, a bit for each quad that is two triangles
    ARRAY(ClusterNode) nodes;
    ClusterLevel levels[MAX_CLUSTER_LEVELS]; // from the one whose children are clusters
} Clusters;

// The length of one of the runs into which `total` things are cut.
static inline uint32_t run_length(size_t total, uint32_t full_length, uint32_t run) {
    size_t left = total - (size_t)run * full_length;
    return left < full_length ? (uint32_t)left : full_length;
}

// Its columns are as long as it has quads.
static inline float *cluster_at(const Clusters *clusters, uint32_t cluster) {
    return clusters->corners.at + (size_t)cluster * CLUSTER_COLUMNS * CLUSTER_QUADS;
}

static inline void clusters_prefetch(const Clusters *clusters, uint32_t cluster) {
    size_t floats =
        (size_t)run_length(clusters->quad_count, CLUSTER_QUADS, cluster) * CLUSTER_COLUMNS;
    PREFETCH(&clusters->pairs.at[cluster]);
    for (size_t i = 0; i < floats; i += CACHE_LINE / sizeof(float)) {
        PREFETCH(cluster_at(clusters, cluster) + i);
    }
}

// How far the last corner is from the plane of the others, as a share of the quad's size or so.
static inline double quad_warp(const Vec3 corners[QUAD_CORNERS]) {
    Vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    Vec3 last = vec3_sub(corners[3], corners[0]);
    return fabs(vec3_dot(normal, last)) / (vec3_manhattan(normal) * vec3_manhattan(last));
}

struct Mesh;

// The mesh's triangles must be in the order of its hierarchy, which keeps neighbours together.
bool cull_mesh_build_clusters(struct Mesh *mesh);

void cull_clusters_free(Clusters *clusters, Memory *memory);
