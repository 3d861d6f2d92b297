#include "core/mesh/merge.h"
#include "core/mesh/widths.h"

typedef struct {
    const MergedFace *face;
    float width;
} MeasuredFace;

// The widest go first, so that drawing can stop at any width. Among them the largest do, since
// small ones would cut up what those are to cover.
static bool goes_before(MeasuredFace a, MeasuredFace b) {
    return a.width != b.width ? a.width > b.width : a.face->area > b.face->area;
}

// `widths` are those of the part's triangles, or NULL.
static void order_faces(const MergedFace *faces, int count, const float *widths,
                        MeasuredFace *ordered) {
    for (int i = 0; i < count; i++) {
        const MeasuredFace own = {&faces[i], widths ? widths[lowest_bit(faces[i].triangles)] : 0};
        int place = i;
        for (; place > 0 && goes_before(own, ordered[place - 1]); place--) {
            ordered[place] = ordered[place - 1];
        }
        ordered[place] = own;
    }
}

static void add_corners(Faces *faces, const uint32_t *corners) {
    for (uint32_t i = 0; i < face_size(corners); i++) {
        faces->corners.at[faces->corners.count++] = corners[i];
    }
}

// The widths start as the triangles'. The faces' are written over them, and are never ahead.
static void add_faces(const Mesh *mesh, const MeshPart *of, Faces *faces) {
    float *const widths = faces->widths.at;
    MergedFace merged[PART_TRIANGLES];
    MeasuredFace ordered[PART_TRIANGLES];
    const int count = cull_merge_part(mesh, of, merged);
    order_faces(merged, count, widths ? widths + of->first : NULL, ordered);
    PartFaces part = {(uint32_t)count, (uint32_t)faces->corners.count,
                      (uint32_t)faces->widths.count, 0};
    for (int i = 0; i < count; i++) {
        add_corners(faces, ordered[i].face->corners);
        part.thickness = glm_max(part.thickness, padded_up(ordered[i].face->thickness));
        if (widths) {
            widths[faces->widths.count++] = ordered[i].width;
        }
    }
    faces->parts.at[faces->parts.count++] = part;
}

static void add_rectangles(const Mesh *mesh, const MeshPart *of, Faces *faces) {
    const Triangle *triangles = mesh->triangles.at + of->first;
    faces->parts.at[faces->parts.count++] =
        (PartFaces){of->count / 2U, .first_corner = (uint32_t)faces->corners.count};
    for (const Triangle *pair = triangles; pair < triangles + of->count; pair += 2) {
        const uint32_t *own = pair->corners;
        add_corners(faces, (uint32_t[MAX_FACE_CORNERS]){FACE_OF(4) | own[0], own[1], own[2],
                                                        pair[1].corners[2]});
    }
}

static float width_of_child(const Faces *faces, const MeshNode *node, unsigned child) {
    if (!mesh_child_is_part(node, child)) {
        return faces->node_widths.at[mesh_child_node(node, child)];
    }
    const PartFaces *part = &faces->parts.at[node->first_parts[child]];
    return part->count > 0 ? faces->widths.at[part->first_width] : 0;
}

// Children come after their parents.
static void measure_nodes(const Mesh *mesh, Faces *faces) {
    for (size_t i = mesh->nodes.count; i-- > 0;) {
        float *width = &faces->node_widths.at[i];
        for (unsigned child = 0; child < mesh->nodes.at[i].child_count; child++) {
            *width = glm_max(*width, width_of_child(faces, &mesh->nodes.at[i], child));
        }
    }
}

static bool measure_triangles(Mesh *mesh, Faces *faces) {
    if (!ARRAY_RESERVE(&mesh->memory, &faces->widths, mesh->triangles.count) ||
        !ARRAY_RESERVE(&mesh->memory, &faces->node_widths, mesh->nodes.count)) {
        return false;
    }
    cull_widen_by_clumps(mesh, faces->widths.at);
    return cull_widen_by_patches(mesh, faces->widths.at);
}

bool cull_mesh_build_faces(Mesh *mesh, bool are_rectangles) {
    Memory *memory = &mesh->memory;
    Faces *faces = &mesh->faces;
    const bool has_widths = !are_rectangles && mesh->parts.count > 1;
    if ((has_widths && !measure_triangles(mesh, faces)) ||
        !ARRAY_RESERVE_BLANK(memory, &faces->parts, mesh->parts.count) ||
        !ARRAY_RESERVE_BLANK(memory, &faces->corners, 3 * mesh->triangles.count)) {
        return false;
    }
    for (size_t i = 0; i < mesh->parts.count; i++) {
        (are_rectangles ? add_rectangles : add_faces)(mesh, &mesh->parts.at[i], faces);
    }
    if (has_widths) {
        measure_nodes(mesh, faces);
        ARRAY_TRIM(memory, &faces->widths, faces->widths.count);
    }
    ARRAY_TRIM(memory, &faces->corners, faces->corners.count);
    return true;
}
