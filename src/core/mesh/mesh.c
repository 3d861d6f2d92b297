#include "core/mesh/mesh.h"

#include "core/base/sort.h"
#include "core/mesh/hierarchy.h"

// Adding zero makes one vertex of 0 and -0.
static float rounded(double coordinate) {
    return (float)coordinate + 0.0f;
}

static uint64_t bits_of(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Two stable sorts bring equal points together. A hash table would be quadratic for some input.
static void sort_points(Ranking *ranking, const Vec3 *points) {
    for (uint32_t i = 0; i < ranking->count; i++) {
        ranking->at[i] = (Ranked){bits_of(rounded(points[i].z)), i};
    }
    cull_ranking_sort(ranking);
    for (Ranked *entry = ranking->at; entry < ranking->at + ranking->count; entry++) {
        Vec3 point = points[entry->id];
        entry->rank = bits_of(rounded(point.x)) << 32 | bits_of(rounded(point.y));
    }
    cull_ranking_sort(ranking);
}

// Makes the mesh's vertices, and says in `vertex_of` which one each point became.
static bool weld(Mesh *mesh, const MeshSource *source, uint32_t *vertex_of) {
    Ranking ranking = {0};
    bool has_room = cull_ranking_resize(&ranking, &mesh->memory, source->point_count) &&
                    ARRAY_RESERVE(&mesh->memory, &mesh->vertices, source->point_count);
    if (has_room) {
        sort_points(&ranking, source->points);
    }
    for (size_t i = 0; has_room && i < ranking.count; i++) {
        Vec3 point = source->points[ranking.at[i].id];
        vec3 vertex = {rounded(point.x), rounded(point.y), rounded(point.z)};
        if (i == 0 || ranking.at[i].rank != ranking.at[i - 1].rank ||
            vertex[2] != mesh->vertices.at[mesh->vertices.count - 1][2]) {
            memcpy(mesh->vertices.at[mesh->vertices.count++], vertex, sizeof vertex);
        }
        vertex_of[ranking.at[i].id] = (uint32_t)mesh->vertices.count - 1;
    }
    ARRAY_FREE(&mesh->memory, &ranking);
    return has_room;
}

static bool copy_points(Mesh *mesh, const MeshSource *source, uint32_t *vertex_of) {
    if (!ARRAY_RESERVE_BLANK(&mesh->memory, &mesh->vertices, source->point_count)) {
        return false;
    }
    for (uint32_t i = 0; i < source->point_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            mesh->vertices.at[i][axis] = rounded(source->points[i].at[axis]);
        }
        vertex_of[i] = i;
    }
    mesh->vertices.count = source->point_count;
    return true;
}

static uint32_t point_at(const MeshSource *source, uint32_t triangle, uint32_t corner) {
    uint32_t place = 3 * triangle + corner;
    return source->indices ? source->indices[place] : place;
}

// Rounding keeps order, so the corners of the bounds round to those of the rounded points' bounds.
static void add_triangles(Mesh *mesh, const MeshSource *source, const uint32_t *vertex_of) {
    Aabb bounds = AABB_EMPTY;
    for (uint32_t number = 0; number < source->triangle_count; number++) {
        Triangle *triangle = &mesh->triangles.at[number];
        triangle->number = number;
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t point = point_at(source, number, corner);
            triangle->corners[corner] = vertex_of[point];
            aabb_include(&bounds, source->points[point]);
        }
    }
    mesh->triangles.count = source->triangle_count;
    mesh->bounds = bounds;
    for (int end = 0; end < 2; end++) {
        const Vec3 corner = end ? bounds.max : bounds.min;
        aabb_include(&mesh->bounds, xyz(rounded(corner.x), rounded(corner.y), rounded(corner.z)));
    }
}

static bool add_indices(Mesh *mesh, const MeshSource *source) {
    if (!ARRAY_RESERVE_BLANK(&mesh->memory, &mesh->indices, 3 * mesh->triangles.count)) {
        return false;
    }
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            mesh->indices.at[mesh->indices.count++] =
                point_at(source, mesh->triangles.at[i].number, corner);
        }
    }
    return true;
}

// Drops the unused vertices, and puts the others near the triangles that use them.
static bool order_vertices(Mesh *mesh, uint32_t *place_of) {
    memset(place_of, 0xFF, mesh->vertices.count * sizeof *place_of);
    uint32_t used = 0;
    for (size_t i = 0; i < 3 * mesh->triangles.count; i++) {
        uint32_t *vertex = &mesh->triangles.at[i / 3].corners[i % 3];
        if (place_of[*vertex] == NO_ID) {
            place_of[*vertex] = used++;
        }
        *vertex = place_of[*vertex];
    }
    vec3 *ordered = cull_allocate(&mesh->memory, used * sizeof *ordered);
    if (!ordered) {
        return false;
    }
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        if (place_of[i] != NO_ID) {
            memcpy(ordered[place_of[i]], mesh->vertices.at[i], sizeof *ordered);
        }
    }
    ARRAY_FREE(&mesh->memory, &mesh->vertices);
    mesh->vertices.at = ordered;
    mesh->vertices.count = mesh->vertices.capacity = used;
    return true;
}

static bool build(Mesh *mesh, const MeshSource *source) {
    size_t map_size = source->point_count * sizeof(uint32_t);
    uint32_t *map = cull_allocate(&mesh->memory, map_size);
    bool is_built = map && (source->are_rectangles ? copy_points : weld)(mesh, source, map) &&
                    ARRAY_RESERVE_BLANK(&mesh->memory, &mesh->triangles, source->triangle_count);
    if (is_built) {
        add_triangles(mesh, source, map);
        is_built = cull_mesh_build_hierarchy(mesh, source->are_rectangles) &&
                   order_vertices(mesh, map) && add_indices(mesh, source) &&
                   cull_mesh_build_faces(mesh, source->are_rectangles);
    }
    cull_free(&mesh->memory, map, map_size);
    return is_built;
}

Mesh *cull_mesh_new(const Memory *memory, const MeshSource *source) {
    Memory own = {memory->allocator, memory->context, 0};
    Mesh *mesh = cull_allocate(&own, sizeof *mesh);
    if (!mesh) {
        return NULL;
    }
    *mesh = (Mesh){.memory = own, .references = 1, .side = source->side, .bounds = AABB_EMPTY};
    if (source->triangle_count > 0 && !build(mesh, source)) {
        cull_mesh_release(mesh);
        return NULL;
    }
    return mesh;
}

Mesh *cull_mesh_retain(Mesh *mesh) {
    if (mesh) {
        mesh->references++;
    }
    return mesh;
}

void cull_mesh_release(Mesh *mesh) {
    if (mesh && --mesh->references == 0) {
        Memory memory = mesh->memory;
        ARRAY_FREE(&memory, &mesh->vertices);
        ARRAY_FREE(&memory, &mesh->triangles);
        ARRAY_FREE(&memory, &mesh->indices);
        ARRAY_FREE(&memory, &mesh->parts);
        ARRAY_FREE(&memory, &mesh->nodes);
        ARRAY_FREE(&memory, &mesh->faces.parts);
        ARRAY_FREE(&memory, &mesh->faces.corners);
        ARRAY_FREE(&memory, &mesh->faces.widths);
        ARRAY_FREE(&memory, &mesh->faces.node_widths);
        cull_free(&memory, mesh, sizeof *mesh);
    }
}
