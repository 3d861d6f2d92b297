#include "core/mesh/widths.h"

// The cosine of the sharpest bend within a patch.
#define LEAST_PATCH_COSINE 0.99f

// A shell may be all holes, like a railing, or as solid as a hill of cubes, which has no wide
// patch.
#define SHELL_SHARE 0.2

// Of the patches at one vertex, only the latest are tried, so that no mesh takes quadratic time.
enum { MAX_TRIES = 16 };

// Triangles are joined in disjoint sets, each of which is named by its first.
typedef struct {
    vec3 normal;
    uint32_t set; // an earlier triangle that it is joined to, or itself
    double area;
} Member;

typedef struct {
    FloatBox box;
    double area;
} Extent;

typedef struct {
    const Mesh *mesh;
    ARRAY(Member) members;
    ARRAY(Extent) extents;
    // For each vertex, a list with a corner of each patch that is there.
    IdList first_corners, next_corners;
} Joiner;

static uint32_t set_of(Member *members, uint32_t triangle) {
    while (members[triangle].set != triangle) {
        members[triangle].set = members[members[triangle].set].set;
        triangle = members[triangle].set;
    }
    return triangle;
}

static void join(Member *members, uint32_t a, uint32_t b) {
    a = set_of(members, a);
    b = set_of(members, b);
    members[a].set = members[b].set = a < b ? a : b;
}

static Member member_of(const Mesh *mesh, uint32_t number) {
    const Vec3 turn = mesh_triangle_turn(mesh, &mesh->triangles.at[number]);
    const double length = vec3_length(turn);
    const Vec3 normal = vec3_scale(turn, 1 / larger(length, DBL_MIN));
    return (Member){{(float)normal.x, (float)normal.y, (float)normal.z}, number, length / 2};
}

static void join_patches_at(const Joiner *joiner, uint32_t corner) {
    Member *members = joiner->members.at;
    const uint32_t triangle = corner / 3;
    uint32_t *first =
        &joiner->first_corners.at[joiner->mesh->triangles.at[triangle].corners[corner % 3]];
    bool is_joined = false;
    for (uint32_t other = *first, tries = 0; other != NO_ID && tries < MAX_TRIES;
         other = joiner->next_corners.at[other], tries++) {
        if (glm_vec3_dot(members[triangle].normal, members[other / 3].normal) >
            LEAST_PATCH_COSINE) {
            join(members, triangle, other / 3);
            is_joined = true;
        }
    }
    if (!is_joined) {
        joiner->next_corners.at[corner] = *first;
        *first = corner;
    }
}

static void join_patches(const Joiner *joiner) {
    const Mesh *mesh = joiner->mesh;
    memset(joiner->first_corners.at, 0xFF, mesh->vertices.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        joiner->members.at[i] = member_of(mesh, i);
        for (uint32_t corner = 0; corner < 3 && joiner->members.at[i].area > 0; corner++) {
            join_patches_at(joiner, 3 * i + corner);
        }
    }
}

static void join_shells(const Joiner *joiner) {
    for (size_t vertex = 0; vertex < joiner->mesh->vertices.count; vertex++) {
        const uint32_t first = joiner->first_corners.at[vertex];
        for (uint32_t other = first; other != NO_ID; other = joiner->next_corners.at[other]) {
            join(joiner->members.at, first / 3, other / 3);
        }
    }
}

static void widen_by_sets(const Joiner *joiner, double share, float *widths) {
    const Mesh *mesh = joiner->mesh;
    Member *members = joiner->members.at;
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        members[i].set = members[members[i].set].set;
        Extent *extent = &joiner->extents.at[members[i].set];
        if (members[i].set == i) {
            *extent = (Extent){FLOAT_BOX_EMPTY, 0};
        }
        extent->area += members[i].area;
        mesh_include_triangle(mesh, &mesh->triangles.at[i], extent->box.min, extent->box.max);
    }
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        const Extent *extent = &joiner->extents.at[members[i].set];
        const double diagonal =
            vec3_distance(vec3_from_floats(extent->box.min), vec3_from_floats(extent->box.max));
        widths[i] = (float)clamped(share * extent->area / (diagonal + DBL_MIN), widths[i], FLT_MAX);
    }
}

bool cull_widen_by_patches(Mesh *mesh, float *widths) {
    Memory *memory = &mesh->memory;
    const size_t count = mesh->triangles.count;
    ASSERT(count > 0 && mesh->vertices.count > 0);
    Joiner joiner = {.mesh = mesh};
    const bool has_room =
        ARRAY_RESERVE_BLANK(memory, &joiner.members, count) &&
        ARRAY_RESERVE_BLANK(memory, &joiner.extents, count) &&
        ARRAY_RESERVE_BLANK(memory, &joiner.first_corners, mesh->vertices.count) &&
        ARRAY_RESERVE_BLANK(memory, &joiner.next_corners, 3 * count);
    if (has_room) {
        join_patches(&joiner);
        widen_by_sets(&joiner, 1, widths);
        join_shells(&joiner);
        widen_by_sets(&joiner, SHELL_SHARE, widths);
    }
    ARRAY_FREE(memory, &joiner.members);
    ARRAY_FREE(memory, &joiner.extents);
    ARRAY_FREE(memory, &joiner.first_corners);
    ARRAY_FREE(memory, &joiner.next_corners);
    return has_room;
}
