// An occluder in view space, from where its faces are drawn.
#pragma once

#include "core/occlusion/depth_buffer.h"
#include "core/occlusion/face.h"

typedef struct {
    const Mesh *mesh; // or NULL for a solid, which has one part
    bool is_ball;     // of radius 1 round the origin; the other solid is the cube from 0 to 1
    Side side;        // as the picture has it
    Placement placement;
    double scale; // no length grows by more
    Surface surface;

    // The eye in its own space is -eye / weight. An orthographic one has no weight, and looks along
    // `eye`. A face with a normal n and a corner p shows its front if n . (eye + p * weight) < 0.
    Vec3 eye;
    double weight;
} ProjectedOccluder;

// Faces that follow each other, as in Faces.
typedef struct {
    const vec3 *vertices;
    const uint32_t *corners;
    int count; // at most PART_TRIANGLES
    double thickness;
} FaceRun;

// False if nothing of it can be drawn.
bool cull_occluder_place(const Projection *projection, const PlacedOccluder *occluder,
                         uint32_t slot, ProjectedOccluder *placed);

// Draws a part's first faces, up to `most` and as many as `*budget` has triangles for, and takes
// them from that. False when out of memory.
bool cull_occluder_draw(DepthBuffer *buffer, const ProjectedOccluder *occluder, uint32_t part,
                        uint32_t most, size_t *budget);
