// Greedy, as in Hertel and Mehlhorn's convex partition: the edges between flat neighbours go one by
// one, longest first, as long as what they leave is convex. Triangles that stay alone are then
// paired into folded faces, in the same order.
#include "core/mesh/merge.h"

// As shares of a face's size. Warp only moves a face back, but a corner that is left out moves its
// edge, so that must be lost in the rounding of its vertices.
#define MAX_WARP 0x1p-13
#define MAX_BEND 0x1p-20

// The cosine of the sharpest fold. Sharper ones are too seldom drawn whole.
#define LEAST_FOLD_COSINE 0.5

enum { MAX_RING = PART_TRIANGLES + 2 };

typedef struct {
    uint32_t vertices[MAX_RING]; // all round it, straight corners too
    int count;                   // 0 once it has become part of another
    uint32_t triangles;          // a bit for each
    bool is_folded;
} Ring;

// An edge from `from` to `to` in the first triangle, and the other way in the second.
typedef struct {
    uint32_t from, to;
    int triangles[2];
    double length;
    bool is_flat;
} Seam;

typedef struct {
    const Mesh *mesh;
    const Triangle *triangles;
    int count, seam_count;
    Vec3 normals[PART_TRIANGLES];
    double areas[PART_TRIANGLES]; // doubled
    Ring rings[PART_TRIANGLES];
    int ring_of[PART_TRIANGLES];
    Seam seams[3 * PART_TRIANGLES];
} Merger;

typedef struct {
    uint32_t corners[MAX_RING];
    int count;
    double thickness;
} Face;

static Vec3 vertex_at(const Merger *merger, uint32_t vertex) {
    return vec3_from_floats(merger->mesh->vertices.at[vertex]);
}

static Vec3 turn_at(Vec3 before, Vec3 corner, Vec3 after) {
    return vec3_cross(vec3_sub(corner, before), vec3_sub(after, corner));
}

static bool is_straight(Vec3 before, Vec3 corner, Vec3 after) {
    double length = vec3_largest(vec3_sub(after, before));
    double rounding = FLT_EPSILON * vec3_largest(corner);
    return vec3_dot(vec3_sub(corner, before), vec3_sub(after, corner)) > 0 &&
           vec3_largest(turn_at(before, corner, after)) <=
               length * smaller(length * MAX_BEND, rounding);
}

// Leaves out the straight corners. False unless those stay on the edges between the others.
static bool find_corners(const Merger *merger, const Ring *ring, Face *face) {
    Vec3 points[MAX_RING];
    int places[MAX_RING], n = ring->count;
    for (int i = 0; i < n; i++) {
        points[i] = vertex_at(merger, ring->vertices[i]);
    }
    face->count = 0;
    for (int i = 0; i < n; i++) {
        if (!is_straight(points[i ? i - 1 : n - 1], points[i], points[i + 1 < n ? i + 1 : 0])) {
            places[face->count] = i;
            face->corners[face->count++] = ring->vertices[i];
        }
    }
    bool stay = face->count >= 3;
    for (int i = 0; stay && face->count < n && i < face->count; i++) {
        int from = places[i], to = places[(i + 1) % face->count];
        for (int between = (from + 1) % n; between != to; between = (between + 1) % n) {
            stay &= is_straight(points[from], points[between], points[to]);
        }
    }
    return stay;
}

// Starts the face where its first three corners span most. False unless it is flat and convex.
static bool find_face(const Merger *merger, const Ring *ring, Face *face) {
    Face found;
    if (!find_corners(merger, ring, &found) || found.count > MAX_FACE_CORNERS) {
        return false;
    }
    const Vec3 up = merger->normals[lowest_bit(ring->triangles)];
    Vec3 points[MAX_FACE_CORNERS + 2], normal = up;
    for (int i = 0; i < found.count + 2; i++) {
        points[i] = vertex_at(merger, found.corners[i < found.count ? i : i - found.count]);
    }
    int first = 0;
    double most = 0, size = 0;
    for (int i = 0; i < found.count; i++) {
        Vec3 turn = turn_at(points[i], points[i + 1], points[i + 2]);
        double span = vec3_dot(turn, up);
        if (!(span > 0)) {
            return false;
        }
        if (span > most) {
            most = span;
            first = i;
            normal = turn;
        }
        size = larger(size, vec3_largest(vec3_sub(points[i + 1], points[i])));
    }
    *face = (Face){.count = found.count};
    for (int i = 0; i < found.count; i++) {
        face->corners[i] = found.corners[(first + i) % found.count];
    }
    for (uint32_t left = ring->triangles; left; left &= left - 1) {
        for (int corner = 0; corner < 3; corner++) {
            Vec3 point = vertex_at(merger, merger->triangles[lowest_bit(left)].corners[corner]);
            face->thickness =
                larger(face->thickness, fabs(vec3_dot(normal, vec3_sub(point, points[first]))));
        }
    }
    face->thickness /= vec3_length(normal);
    return face->thickness <= size * MAX_WARP;
}

// The place in a ring at which an edge starts, or -1.
static int find_edge(const Ring *ring, uint32_t from, uint32_t to) {
    for (int i = 0, last = ring->count - 1; i < ring->count; last = i++) {
        if (ring->vertices[last] == from && ring->vertices[i] == to) {
            return last;
        }
    }
    return -1;
}

static uint32_t ring_vertex(const Ring *ring, int place) {
    return ring->vertices[(place + ring->count) % ring->count];
}

// Two rings may share several edges in a line, and all of those go.
static bool join_rings(const Ring *a, const Ring *b, const Seam *seam, Ring *joined) {
    int in_a = find_edge(a, seam->from, seam->to), in_b = find_edge(b, seam->to, seam->from);
    int most = (a->count < b->count ? a->count : b->count) - 2, before = 0, after = 0;
    if (in_a < 0 || in_b < 0) {
        return false;
    }
    while (before + 1 < most &&
           ring_vertex(a, in_a - before - 1) == ring_vertex(b, in_b + before + 2)) {
        before++;
    }
    while (before + after + 1 < most &&
           ring_vertex(a, in_a + after + 2) == ring_vertex(b, in_b - after - 1)) {
        after++;
    }
    joined->count = 0;
    joined->is_folded = false;
    joined->triangles = a->triangles | b->triangles;
    for (int i = 1 + after; i < a->count - before; i++) {
        joined->vertices[joined->count++] = ring_vertex(a, in_a + i);
    }
    for (int i = 1 + before; i < b->count - after; i++) {
        joined->vertices[joined->count++] = ring_vertex(b, in_b + i);
    }
    return true;
}

static bool merge_at(Merger *merger, const Seam *seam) {
    int a = merger->ring_of[seam->triangles[0]], b = merger->ring_of[seam->triangles[1]];
    Ring joined;
    Face face;
    if (!seam->is_flat || a == b ||
        !join_rings(&merger->rings[a], &merger->rings[b], seam, &joined) ||
        !find_face(merger, &joined, &face)) {
        return false;
    }
    for (uint32_t left = joined.triangles; left; left &= left - 1) {
        merger->ring_of[lowest_bit(left)] = a;
    }
    merger->rings[a] = joined;
    merger->rings[b].count = 0;
    return true;
}

static void fold_at(Merger *merger, const Seam *seam) {
    Ring *a = &merger->rings[seam->triangles[0]], *b = &merger->rings[seam->triangles[1]];
    const uint32_t both = a->triangles | b->triangles;
    if (a->count != 3 || b->count != 3 || bit_count(both) != 2) {
        return;
    }
    const uint32_t corners[4] = {seam->to, ring_vertex(a, find_edge(a, seam->from, seam->to) + 2),
                                 seam->from,
                                 ring_vertex(b, find_edge(b, seam->to, seam->from) + 2)};
    const Vec3 up =
        vec3_add(merger->normals[seam->triangles[0]], merger->normals[seam->triangles[1]]);
    for (int i = 0; i < 4; i += 2) {
        if (!(vec3_dot(up, turn_at(vertex_at(merger, corners[(i + 3) % 4]),
                                   vertex_at(merger, corners[i]),
                                   vertex_at(merger, corners[i + 1]))) > 0)) {
            return;
        }
    }
    *a = (Ring){{corners[0], corners[1], corners[2], corners[3]}, 4, both, true};
    b->count = 0;
}

static void add_seam(Merger *merger, Seam seam) {
    Vec3 edge = vec3_sub(vertex_at(merger, seam.to), vertex_at(merger, seam.from));
    seam.length = vec3_dot(edge, edge);
    int place = merger->seam_count++;
    for (; place > 0 && merger->seams[place - 1].length < seam.length; place--) {
        merger->seams[place] = merger->seams[place - 1];
    }
    merger->seams[place] = seam;
}

// With the triangles before it. One that repeats any of those is left out.
static void find_seams(Merger *merger, int number) {
    const uint32_t *own = merger->triangles[number].corners;
    Ring *ring = &merger->rings[number];
    unsigned open = 7;
    for (int other = 0; other < number && ring->count; other++) {
        const Ring *neighbour = &merger->rings[other];
        const double cosine = vec3_dot(merger->normals[number], merger->normals[other]);
        int shared = 0;
        for (int i = 0; i < 3; i++) {
            const uint32_t vertex = neighbour->vertices[i];
            shared += (vertex == own[0]) + (vertex == own[1]) + (vertex == own[2]);
        }
        if (shared < 2 || cosine < LEAST_FOLD_COSINE) {
            continue;
        }
        if (find_edge(neighbour, own[0], own[1]) >= 0 &&
            find_edge(neighbour, own[1], own[2]) >= 0) {
            ring->count = 0;
        }
        for (int i = 0; i < 3; i++) {
            if (open >> i & 1 && find_edge(neighbour, own[(i + 1) % 3], own[i]) >= 0) {
                add_seam(merger, (Seam){own[i], own[(i + 1) % 3], .triangles = {number, other},
                                        .is_flat = cosine >= 1 - MAX_WARP});
                open ^= 1U << i;
            }
        }
    }
}

static void merge_part(Merger *merger, const MeshPart *part) {
    merger->triangles = merger->mesh->triangles.at + part->first;
    merger->count = (int)part_surface_count(part);
    merger->seam_count = 0;
    for (int i = 0; i < merger->count; i++) {
        const uint32_t *corners = merger->triangles[i].corners;
        Ring *ring = &merger->rings[i];
        memcpy(ring->vertices, corners, 3 * sizeof *corners);
        ring->count = 3;
        ring->triangles = 1U << i;
        ring->is_folded = false;
        merger->ring_of[i] = i;
        const Vec3 turn = mesh_triangle_turn(merger->mesh, &merger->triangles[i]);
        merger->normals[i] = vec3_unit(turn);
        merger->areas[i] = vec3_dot(turn, merger->normals[i]);
        find_seams(merger, i);
    }
    // A merge that would have left a dent may succeed once its neighbours have grown.
    for (int round = 0, merges = 1; round < 3 && merges > 0; round++) {
        merges = 0;
        for (int i = 0; i < merger->seam_count; i++) {
            merges += merge_at(merger, &merger->seams[i]);
        }
    }
    for (int i = 0; i < merger->seam_count; i++) {
        fold_at(merger, &merger->seams[i]);
    }
}

static MergedFace face_of_ring(const Merger *merger, const Ring *ring) {
    Face face = {{ring->vertices[0], ring->vertices[1], ring->vertices[2]}, .count = 3};
    if (ring->is_folded) {
        face.corners[0] |= FOLDED_FACE;
        face.corners[face.count++] = ring->vertices[3];
    } else if (bit_count(ring->triangles) > 1) {
        find_face(merger, ring, &face);
    }
    face.corners[0] |= FACE_OF(face.count);
    MergedFace merged = {.triangles = ring->triangles, .thickness = face.thickness};
    memcpy(merged.corners, face.corners, sizeof merged.corners);
    for (uint32_t left = ring->triangles; left; left &= left - 1) {
        merged.area += merger->areas[lowest_bit(left)];
    }
    return merged;
}

int cull_merge_part(const Mesh *mesh, const MeshPart *part, MergedFace faces[PART_TRIANGLES]) {
    Merger merger;
    merger.mesh = mesh;
    merge_part(&merger, part);
    int count = 0;
    for (const Ring *ring = merger.rings; ring < merger.rings + merger.count; ring++) {
        if (ring->count > 0) {
            faces[count++] = face_of_ring(&merger, ring);
        }
    }
    return count;
}
