// The contract of mesh.h, on meshes that are ordinary and on meshes that are hard to split.
#include "support/check.h"
#include "support/generate.h"
#include "support/heap.h"

enum { POINTS = 1500, TRIANGLES = 3000 };

static FloatBox check_part(const Mesh *mesh, uint32_t number) {
    const MeshPart *part = &mesh->parts.at[number];
    uint32_t end = number + 1 < mesh->parts.count ? part[1].first : (uint32_t)mesh->triangles.count;
    CHECK(part->count >= 1 && part->count <= PART_TRIANGLES && part->first + part->count == end);
    FloatBox box = FLOAT_BOX_EMPTY;
    for (uint32_t i = 0; i < part->count; i++) {
        Vec3 corners[3];
        for (int corner = 0; corner < 3; corner++) {
            corners[corner] = mesh_corner(mesh, &mesh->triangles.at[part->first + i], corner);
            for (int axis = 0; axis < 3; axis++) {
                box.min[axis] = fminf(box.min[axis], (float)corners[corner].at[axis]);
                box.max[axis] = fmaxf(box.max[axis], (float)corners[corner].at[axis]);
            }
        }
        Vec3 normal =
            vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
        CHECK((vec3_largest(normal) > 0) == (i < part_surface_count(part)));
    }
    return box;
}

// They fall within a part, and a node's is the greatest below it.
static void check_widths(const Mesh *mesh) {
    const Faces *faces = &mesh->faces;
    CHECK((faces->widths.at != NULL) == (mesh->parts.count > 1));
    for (size_t i = 0; faces->widths.at && i < mesh->nodes.count; i++) {
        const uint32_t *parts = mesh->nodes.at[i].first_parts;
        float greatest = 0;
        for (uint32_t number = parts[0]; number < parts[NODE_WIDTH]; number++) {
            const PartFaces *part = &faces->parts.at[number];
            const float *widths = faces->widths.at + part->first_width;
            for (uint32_t k = 0; k < part->count; k++) {
                CHECK(widths[k] >= 0 && widths[k] <= (k ? widths[k - 1] : FLT_MAX));
                greatest = fmaxf(greatest, widths[k]);
            }
        }
        CHECK(faces->node_widths.at[i] == greatest);
    }
}

static FloatBox check_node(const Mesh *mesh, const MeshNode *node, uint32_t first, uint32_t end) {
    CHECK(node->first_parts[0] == first && node->first_parts[node->child_count] == end);
    FloatBox all = FLOAT_BOX_EMPTY;
    for (unsigned i = 0; i < node->child_count; i++) {
        CHECK(node->first_parts[i] < node->first_parts[i + 1]);
        FloatBox stored = mesh_child_box(node, i);
        FloatBox found = mesh_child_is_part(node, i)
                             ? check_part(mesh, node->first_parts[i])
                             : check_node(mesh, &mesh->nodes.at[mesh_child_node(node, i)],
                                          node->first_parts[i], node->first_parts[i + 1]);
        CHECK(float_box_equal(&stored, &found));
        float_box_include(&all, found);
    }
    return all;
}

static void check_mesh(const Mesh *mesh, const MeshSource *source) {
    bool is_listed[TRIANGLES] = {0};
    CHECK(mesh->triangles.count == source->triangle_count && mesh->parts.at[0].first == 0);
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        const Triangle *triangle = &mesh->triangles.at[i];
        CHECK(!is_listed[triangle->number]);
        is_listed[triangle->number] = true;
        for (int corner = 0; corner < 3; corner++) {
            uint32_t point = mesh->indices.at[3 * i + (size_t)corner];
            CHECK(point == source->indices[3 * triangle->number + (uint32_t)corner]);
            Vec3 error = vec3_sub(mesh_corner(mesh, triangle, corner), source->points[point]);
            CHECK(vec3_largest(error) == 0);
        }
    }
    check_node(mesh, mesh->nodes.at, 0, (uint32_t)mesh->parts.count);
    check_widths(mesh);
}

// Scattered; at every scale, which makes the tree deep; or on a few spots.
static float coordinate(Random *random, int kind, int point) {
    double scale = kind == 1 ? pow(10, -42 + 71.0 * point / POINTS) : 10;
    return (float)(kind == 2 ? random_below(random, 2) : random_between(random, -1, 1) * scale);
}

int main(void) {
    static Vec3 points[POINTS];
    static uint32_t indices[3 * TRIANGLES];
    Random random = {21};
    Heap heap = {0};
    Memory memory = heap_memory(&heap);
    for (int round = 0; round < 30; round++) {
        for (int i = 0; i < 3 * POINTS; i++) {
            points[i / 3].at[i % 3] = coordinate(&random, round % 3, i / 3);
        }
        for (uint32_t i = 0; i < COUNT_OF(indices); i++) {
            indices[i] = (i / 6 + random_below(&random, 8)) % POINTS;
        }
        uint32_t count = round < 15 ? TRIANGLES : 1 + random_below(&random, 80);
        MeshSource source = {points, indices, POINTS, count, SIDE_FRONT, false};
        Mesh *mesh = cull_mesh_new(&memory, &source);
        CHECK(mesh);
        check_mesh(mesh, &source);
        cull_mesh_release(mesh);
    }
    CHECK(heap.bytes == 0);
}
