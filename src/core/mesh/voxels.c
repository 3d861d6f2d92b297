// Greedy meshing (Lysenko, "Meshing in a Minecraft Game"): the first face that is left grows into
// as long a strip as it can, and the strip into as wide a rectangle.
#include "core/mesh/voxels.h"

#include "core/mesh/draft.h"

// A voxel has a bit for each of its faces, numbered as the sides of a FloatBox, and then this one.
enum { SOLID = 1 << SIDES, ALL_FACES = SOLID - 1 };

typedef struct {
    const uint32_t *size;
    size_t strides[3];
    MeshDraft draft;
} Mesher;

// Clears the faces between each of a run of voxels and the one `stride` after it.
static void cover_neighbours(uint8_t *run, size_t length, size_t stride, int axis) {
    for (size_t i = 0; i < length; i++) {
        run[i] &= (uint8_t)(run[i + stride] & SOLID ? ~(1U << (MAX_SIDES + axis)) : ~0U);
    }
    for (size_t i = length; i-- > 0;) {
        run[i + stride] &= (uint8_t)(run[i] & SOLID ? ~(1U << axis) : ~0U);
    }
}

uint32_t cull_voxels_expose(const Voxels *voxels) {
    uint8_t *bytes = voxels->bytes;
    size_t count = (size_t)voxels->size[0] * voxels->size[1] * voxels->size[2], stride = 1;
    for (size_t i = 0; i < count; i++) {
        bytes[i] = bytes[i] ? SOLID | ALL_FACES : 0;
    }
    for (int axis = 0; axis < 3; axis++) {
        size_t span = stride * voxels->size[axis];
        for (size_t first = 0; first < count; first += span) {
            cover_neighbours(bytes + first, span - stride, stride, axis);
        }
        stride = span;
    }
    uint32_t exposed = 0;
    for (size_t i = 0; i < count; i++) {
        for (int face = 0; face < SIDES; face++) {
            exposed += bytes[i] >> face & 1U;
        }
    }
    return exposed;
}

// How many voxels in a line have the face, up to `most`.
static uint32_t strip_length(const uint8_t *first, size_t stride, uint32_t most, uint8_t bit) {
    uint32_t length = 0;
    while (length < most && first[length * stride] & bit) {
        length++;
    }
    return length;
}

static void add_rectangle(MeshDraft *draft, Vec3 corner, Vec3 first_edge, Vec3 second_edge) {
    uint32_t a = draft_add_point(draft, corner);
    uint32_t b = draft_add_point(draft, vec3_add(corner, first_edge));
    uint32_t c = draft_add_point(draft, vec3_add(vec3_add(corner, first_edge), second_edge));
    draft_add_quad(draft, a, b, c, draft_add_point(draft, vec3_add(corner, second_edge)));
}

// Takes the rectangle that starts at one voxel's face.
static void merge_faces(Mesher *mesher, uint8_t *voxel, const uint32_t at[3], unsigned face) {
    unsigned axis = face % 3, u = axis == 0 ? 1 : 0, v = axis == 2 ? 1 : 2;
    uint8_t bit = (uint8_t)(1U << face);
    size_t along = mesher->strides[u], across = mesher->strides[v];
    uint32_t length = strip_length(voxel, along, mesher->size[u] - at[u], bit), width = 0;
    do {
        for (uint32_t i = 0; i < length; i++) {
            voxel[width * across + i * along] ^= bit;
        }
        width++;
    } while (at[v] + width < mesher->size[v] &&
             strip_length(voxel + width * across, along, length, bit) == length);

    Vec3 corner = xyz(at[0], at[1], at[2]), edges[2] = {xyz(0, 0, 0), xyz(0, 0, 0)};
    bool is_high = face >= MAX_SIDES, is_u_first = is_high != (axis == 1);
    corner.at[axis] += is_high;
    edges[!is_u_first].at[u] = length;
    edges[is_u_first].at[v] = width;
    add_rectangle(&mesher->draft, corner, edges[0], edges[1]);
}

Mesh *cull_mesh_from_voxels(const Memory *memory, const Voxels *voxels) {
    const uint32_t *size = voxels->size;
    Mesher mesher = {size, {1, size[0], (size_t)size[0] * size[1]}, draft_begin(memory)};
    uint8_t *voxel = voxels->bytes;
    for (uint32_t z = 0; z < size[2]; z++) {
        for (uint32_t y = 0; y < size[1]; y++) {
            for (uint32_t x = 0; x < size[0]; x++, voxel++) {
                while (*voxel & ALL_FACES) {
                    merge_faces(&mesher, voxel, (uint32_t[]){x, y, z}, lowest_bit(*voxel));
                }
            }
        }
    }
    return draft_finish(&mesher.draft);
}
