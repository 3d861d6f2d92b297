// Greedy meshing (Lysenko, "Meshing in a Minecraft Game"): the first face that is left grows into
// as long a strip as it can, and the strip into as wide a rectangle.
#include "core/mesh/voxels.h"

#include "core/mesh/draft.h"

enum { RECENT_BITS = 10 };

// A corner of the grid, by its number from 1, and the point that it became.
typedef struct {
    uint32_t corner, point;
} Recent;

// Faces are numbered as the sides of a FloatBox.
typedef struct {
    const uint32_t *size;
    size_t strides[3];
    MeshDraft draft;
    Recent recent[1 << RECENT_BITS]; // so that neighbouring rectangles mostly share their points
} Mesher;

// `beyond` is what each voxel's face meets.
static void expose_run(uint8_t *restrict faces, const uint8_t *solid, const uint8_t *beyond,
                       size_t length, int face) {
    const uint8_t bit = (uint8_t)(1U << face);
    for (size_t i = 0; i < length; i++) {
        faces[i] |= (uint8_t)((solid[i] ? bit : 0) & (beyond[i] ? 0 : bit));
    }
}

static size_t count_faces(const uint8_t *faces, size_t count) {
    size_t exposed = 0;
    for (size_t i = 0; i < count; i++) {
        exposed += (size_t)bit_count(faces[i]);
    }
    return exposed;
}

// Each axis is taken in one run that wraps round at the block's sides, which are then put right.
bool cull_voxels_expose(const Voxels *voxels) {
    const uint8_t *solid = voxels->solid;
    uint8_t *faces = voxels->faces;
    size_t count = (size_t)voxels->size[0] * voxels->size[1] * voxels->size[2], stride = 1;
    memset(faces, 0, count);
    for (int axis = 0; axis < 3; axis++) {
        expose_run(faces + stride, solid + stride, solid, count - stride, axis);
        expose_run(faces, solid, solid + stride, count - stride, MAX_SIDES + axis);
        size_t span = stride * voxels->size[axis];
        for (size_t first = 0; first < count; first += span) {
            for (size_t low = first, high = first + span - stride; low < first + stride;
                 low++, high++) {
                faces[low] |= (uint8_t)((solid[low] != 0) << axis);
                faces[high] |= (uint8_t)((solid[high] != 0) << (MAX_SIDES + axis));
            }
        }
        stride = span;
    }
    return count * SIDES <= MAX_EXPOSED_FACES || count_faces(faces, count) <= MAX_EXPOSED_FACES;
}

// How many voxels in a line have the face, up to `most`.
static uint32_t strip_length(const uint8_t *first, size_t stride, uint32_t most, uint8_t bit) {
    uint32_t length = 0;
    while (length < most && first[length * stride] & bit) {
        length++;
    }
    return length;
}

static uint32_t point_of(Mesher *mesher, Vec3 at) {
    const uint32_t *size = mesher->size;
    const uint32_t corner = (uint32_t)(1 + at.x + (size[0] + 1) * (at.y + (size[1] + 1) * at.z));
    Recent *recent = &mesher->recent[corner * 2654435769U >> (32 - RECENT_BITS)];
    if (recent->corner != corner) {
        *recent = (Recent){corner, draft_add_point(&mesher->draft, at)};
    }
    return recent->point;
}

static void add_rectangle(Mesher *mesher, Vec3 corner, Vec3 first_edge, Vec3 second_edge) {
    uint32_t a = point_of(mesher, corner);
    uint32_t b = point_of(mesher, vec3_add(corner, first_edge));
    uint32_t c = point_of(mesher, vec3_add(vec3_add(corner, first_edge), second_edge));
    draft_add_quad(&mesher->draft, a, b, c, point_of(mesher, vec3_add(corner, second_edge)));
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
    add_rectangle(mesher, corner, edges[0], edges[1]);
}

// The first voxel from `i` on that has a face left, or `count`. Most have none.
static uint32_t next_exposed(const uint8_t *faces, uint32_t i, uint32_t count) {
    static const uint8_t NONE[8] = {0};
    while (i + sizeof NONE <= count && memcmp(faces + i, NONE, sizeof NONE) == 0) {
        i += sizeof NONE;
    }
    while (i < count && !faces[i]) {
        i++;
    }
    return i;
}

Mesh *cull_mesh_from_voxels(const Memory *memory, const Voxels *voxels) {
    const uint32_t *size = voxels->size;
    const uint32_t layer = size[0] * size[1], count = layer * size[2];
    Mesher mesher = {size, {1, size[0], layer}, .draft = draft_begin(memory)};
    mesher.draft.are_rectangles = true;
    for (uint32_t i = 0; (i = next_exposed(voxels->faces, i, count)) < count;) {
        const uint32_t at[3] = {i % size[0], i % layer / size[0], i / layer};
        merge_faces(&mesher, voxels->faces + i, at, lowest_bit(voxels->faces[i]));
    }
    return draft_finish(&mesher.draft);
}
