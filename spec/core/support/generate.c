#include "support/generate.h"

#include "core/mesh/heights.h"
#include "core/mesh/voxels.h"

Region random_region(Random *random, double scale) {
    static const double offsets[] = {0, 0, 1, 1000}, shares[] = {1, 1, 1, 0.01, 1e-5};
    double offset = RANDOM_PICK(random, offsets);
    Vec3 center = random_vector(random, offset * scale);
    return (Region){center, scale * RANDOM_PICK(random, shares)};
}

Vec3 random_vector(Random *random, double reach) {
    Vec3 vector;
    for (int axis = 0; axis < 3; axis++) {
        vector.at[axis] = random_between(random, -reach, reach);
    }
    return vector;
}

Vec3 random_direction(Random *random) {
    Vec3 direction = random_one_in(random, 4) ? vec3_splat(0) : random_vector(random, 1);
    uint32_t axis = random_below(random, 3);
    direction.at[axis] = random_one_in(random, 2) ? 1 : -1;
    return vec3_unit(direction);
}

Vec3 random_point(Random *random, const Region *region) {
    bool coincides = random_one_in(random, 8);
    return vec3_add(region->center, random_vector(random, coincides ? 0 : region->reach));
}

static Aabb box_at(Random *random, Vec3 center, double reach) {
    static const double outsized[] = {1e15, MAX_COORDINATE, 1e35, INFINITY, INFINITY};
    static const double shares[] = {0, 0.001, 0.01, 0.01, 0.02, 0.02, 0.05, 0.1};
    double share = random_one_in(random, 40) ? 3 : RANDOM_PICK(random, shares);
    Aabb box = aabb_around(center, vec3_abs(random_vector(random, reach * share)));
    uint32_t sides = random_one_in(random, 50) ? random_bits(random) : 0;
    double far_out = RANDOM_PICK(random, outsized);
    for (int axis = 0; axis < 3; axis++) {
        box.min.at[axis] -= sides >> axis & 1 ? far_out : 0;
        box.max.at[axis] += sides >> (3 + axis) & 1 ? far_out : 0;
    }
    return box;
}

Aabb random_box(Random *random, const Region *region) {
    return box_at(random, random_point(random, region), region->reach);
}

Shape random_shape(Random *random, const Region *region) {
    Vec3 center = random_vector(random, random_one_in(random, 4) ? region->reach / 50 : 0);
    if (random_one_in(random, 5)) {
        double radius = random_between(random, 0, region->reach / 20);
        return (Shape){.is_sphere = true,
                       .sphere = {center, random_one_in(random, 50) ? INFINITY : radius}};
    }
    return (Shape){.box = random_one_in(random, 40) ? AABB_EMPTY
                                                    : box_at(random, center, region->reach)};
}

Mat4 random_transform(Random *random, const Region *region) {
    Mat4 transform = MAT4_IDENTITY;
    int columns = random_one_in(random, 3) ? 3 : 0;
    for (int column = 0; column < columns; column++) {
        double reach = random_one_in(random, 10) ? 0 : 2;
        mat4_set_column(&transform, column, random_vector(random, reach));
    }
    mat4_set_column(&transform, 3, random_point(random, region));
    return transform;
}

Mesh *random_mesh(Random *random, const Memory *memory, double reach) {
    enum { MOST_CELLS = 9, ROW = MOST_CELLS + 1 };
    static const uint32_t quad[] = {0, 1, ROW + 1, 0, ROW + 1, ROW};
    Vec3 points[ROW * ROW];
    uint32_t indices[MOST_CELLS * MOST_CELLS * 6];
    uint32_t cells = random_below(random, MOST_CELLS + 1);
    double cell = 2 * reach / (cells + 1);
    double roughness = random_one_in(random, 2) ? 0 : cell;
    for (uint32_t i = 0; i < ROW * ROW; i++) {
        uint32_t row = i / ROW;
        Vec3 place = xyz(i % ROW * cell - reach, row * cell - reach, 0);
        points[i] = vec3_add(place, random_vector(random, roughness));
    }
    for (uint32_t i = 0; i < cells * cells * 6; i++) {
        indices[i] = i > 0 && random_one_in(random, 40)
                         ? indices[random_below(random, i)]
                         : i / 6 / cells * ROW + i / 6 % cells + quad[i % 6];
    }
    Side side = (Side)(1 + random_below(random, SIDE_BOTH));
    return cull_mesh_new(memory,
                         &(MeshSource){points, indices, ROW * ROW, cells * cells * 2, side, false});
}

Mesh *random_ground(Random *random, const Memory *memory, double reach) {
    enum { MOST_SAMPLES = 12 };
    float heights[MOST_SAMPLES * MOST_SAMPLES];
    HeightField field = {heights, .spacing = reach / MOST_SAMPLES};
    field.columns = 2 + random_below(random, MOST_SAMPLES - 1);
    field.rows = 2 + random_below(random, MOST_SAMPLES - 1);
    field.step = 1 + random_below(random, MOST_SAMPLES);
    double relief = random_one_in(random, 3) ? 0 : field.spacing;
    for (size_t i = 0; i < sizeof heights / sizeof *heights; i++) {
        heights[i] =
            (float)(random_one_in(random, 30) ? -reach : random_between(random, 0, relief));
    }
    return cull_mesh_from_heights(memory, &field);
}

Mesh *random_voxels(Random *random, const Memory *memory) {
    enum { LONGEST = 5 };
    uint8_t bytes[LONGEST * LONGEST * LONGEST], faces[sizeof bytes];
    Voxels voxels = {.solid = bytes, .faces = faces};
    for (int axis = 0; axis < 3; axis++) {
        voxels.size[axis] = 1 + random_below(random, LONGEST);
    }
    uint32_t odds_of_air = 1 + random_below(random, 8);
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = random_one_in(random, odds_of_air) ? 0 : (uint8_t)random_bits(random);
    }
    cull_voxels_expose(&voxels);
    return cull_mesh_from_voxels(memory, &voxels);
}

uint32_t random_layers(Random *random) {
    static const uint32_t masks[] = {1, 1, 1, 1, 2, 3, 0, 0x80000000U, UINT32_MAX, UINT32_MAX};
    return RANDOM_PICK(random, masks);
}

Lod random_lod(Random *random, const Region *region) {
    Lod lod = LOD_NONE;
    lod.threshold_count = (int)random_below(random, MAX_THRESHOLDS + 1);
    lod.by_size = lod.threshold_count > 0 && random_one_in(random, 8);
    for (int step = 0; step < lod.threshold_count; step++) {
        lod.thresholds[step] = lod.by_size ? 0.2 / (step + 1) : region->reach * (step + 1) / 8;
    }
    lod.min_distance = random_one_in(random, 4) ? region->reach / 2 : 0;
    lod.max_distance = random_one_in(random, 2) ? region->reach : INFINITY;
    return lod;
}

Ray random_ray(Random *random, const Region *region) {
    Vec3 origin = random_point(random, region);
    return (Ray){origin, random_direction(random)};
}

void random_camera(Random *random, const Region *region, Frustum *frustum) {
    Ray sight = random_ray(random, region);
    bool perspective = !random_one_in(random, 4);
    double half_height = random_between(random, 0.05, 2) * (perspective ? 1 : region->reach);
    double far_depth = random_between(random, 0.1, 4) * region->reach;
    bool endless = perspective && random_one_in(random, 5);
    Camera camera = {cull_pose_looking(sight.origin, sight.direction, xyz(0, 1, 0)),
                     lens_centered(perspective, 1.5 * half_height, half_height, far_depth / 100,
                                   endless ? INFINITY : far_depth)};
    cull_frustum_from_camera(frustum, &camera);
}

static void random_planes(Random *random, const Region *region, Frustum *frustum) {
    Plane planes[MAX_FRUSTUM_PLANES];
    int count = 1 + (int)random_below(random, MAX_FRUSTUM_PLANES);
    for (int i = 0; i < count; i++) {
        planes[i] = plane_through(region->center, random_direction(random));
        planes[i].offset += random_between(random, -0.1, 1) * region->reach;
    }
    cull_frustum_from_planes(frustum, planes, count);
}

void random_eyes(Random *random, const Region *region, Eyes *eyes) {
    eyes->all.count = 1 + (int)random_below(random, random_one_in(random, 3) ? MAX_FRUSTUMS : 1);
    for (int i = 0; i < eyes->all.count; i++) {
        (random_one_in(random, 10) ? random_planes : random_camera)(random, region, &eyes->each[i]);
        eyes->all.at[i] = &eyes->each[i];
    }
}

void random_cameras(Random *random, const Region *region, Eyes *eyes) {
    random_eyes(random, region, eyes);
    for (int i = 0; i < eyes->all.count; i++) {
        if (!eyes->each[i].is_camera) {
            random_camera(random, region, &eyes->each[i]);
        }
    }
}
