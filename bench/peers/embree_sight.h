// Which items show in a picture, by a ray through each pixel's centre. Triangles show from the
// front alone. An occluder stops a ray, and other items are seen through.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include <cglm/cglm.h>
#include <embree3/rtcore.h>

enum { TILE = 4, PACKET = TILE * TILE };

// Rounding opens cracks between triangles that meet. What shows only there is GRAZED.
typedef enum Sighting { UNSEEN, GRAZED, SEEN } Sighting;

// `right` and `up` reach the picture's edges at a depth of 1.
typedef struct Camera {
    vec3 eye, forward, right, up;
    float near, far;
} Camera;

typedef struct Picture {
    struct RTCIntersectContext context; // first, so that a filter finds the rest
    RTCScene occluders, others;
    Camera camera;
    int columns, rows;
    float rounding;
    unsigned char *sightings; // by item
} Picture;

// A filter gets N rays and N hits, with each field of the single structs as a column.
#define FIELD(hits, part, Struct, field, lane)                                                     \
    ((const char *)(hits)->part + offsetof(struct Struct, field) * (hits)->N +                     \
     sizeof(float) * (lane))
#define RAY_FLOAT(hits, field, lane) (*(const float *)FIELD(hits, ray, RTCRay, field, lane))
#define HIT_FLOAT(hits, field, lane) (*(const float *)FIELD(hits, hit, RTCHit, field, lane))

static void ray_direction(const struct RTCFilterFunctionNArguments *hits, unsigned lane, vec3 out) {
    out[0] = RAY_FLOAT(hits, dir_x, lane);
    out[1] = RAY_FLOAT(hits, dir_y, lane);
    out[2] = RAY_FLOAT(hits, dir_z, lane);
}

static void reject_backs(const struct RTCFilterFunctionNArguments *hits) {
    for (unsigned lane = 0; lane < hits->N; lane++) {
        if (hits->valid[lane]) {
            vec3 direction, normal = {HIT_FLOAT(hits, Ng_x, lane), HIT_FLOAT(hits, Ng_y, lane),
                                      HIT_FLOAT(hits, Ng_z, lane)};
            ray_direction(hits, lane, direction);
            hits->valid[lane] = glm_vec3_dot(normal, direction) < 0 ? -1 : 0;
        }
    }
}

// Whether four rays beside this one, as far off as rounding can reach, get nearly as far.
static bool is_clear(Picture *picture, vec3 direction, float depth) {
    Camera *camera = &picture->camera;
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.filter = reject_backs;
    for (int side = 0; side < 4; side++) {
        vec3 origin;
        float shift = side % 2 ? picture->rounding : -picture->rounding;
        glm_vec3_scale_as(side < 2 ? camera->right : camera->up, shift, origin);
        glm_vec3_add(origin, camera->eye, origin);
        struct RTCRay ray = {.org_x = origin[0],
                             .org_y = origin[1],
                             .org_z = origin[2],
                             .dir_x = direction[0],
                             .dir_y = direction[1],
                             .dir_z = direction[2],
                             .tnear = camera->near,
                             .tfar = depth - 10 * picture->rounding,
                             .mask = UINT32_MAX};
        rtcOccluded1(picture->occluders, &context, &ray);
        if (ray.tfar == -INFINITY) {
            return false;
        }
    }
    return true;
}

static void note_sighting(Picture *picture, unsigned item, vec3 direction, float depth) {
    if (picture->sightings[item] != SEEN) {
        picture->sightings[item] = is_clear(picture, direction, depth) ? SEEN : GRAZED;
    }
}

static void see_through(const struct RTCFilterFunctionNArguments *hits) {
    reject_backs(hits);
    for (unsigned lane = 0; lane < hits->N; lane++) {
        if (hits->valid[lane]) {
            vec3 direction;
            ray_direction(hits, lane, direction);
            unsigned item = *(const unsigned *)FIELD(hits, hit, RTCHit, geomID, lane);
            note_sighting((Picture *)hits->context, item, direction, RAY_FLOAT(hits, tfar, lane));
            hits->valid[lane] = 0;
        }
    }
}

static void aim_packet(struct RTCRayHit16 *packet, const Picture *picture, int left, int top) {
    const Camera *camera = &picture->camera;
    struct RTCRay16 *ray = &packet->ray;
    for (int i = 0; i < PACKET; i++) {
        int column = left + i % TILE, row = top + i / TILE;
        float x = (float)(2 * column + 1) / (float)picture->columns - 1;
        float y = 1 - (float)(2 * row + 1) / (float)picture->rows;
        ray->org_x[i] = camera->eye[0];
        ray->org_y[i] = camera->eye[1];
        ray->org_z[i] = camera->eye[2];
        ray->dir_x[i] = camera->forward[0] + x * camera->right[0] + y * camera->up[0];
        ray->dir_y[i] = camera->forward[1] + x * camera->right[1] + y * camera->up[1];
        ray->dir_z[i] = camera->forward[2] + x * camera->right[2] + y * camera->up[2];
        ray->tnear[i] = camera->near;
        ray->tfar[i] = camera->far;
        ray->mask[i] = UINT32_MAX;
        packet->hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
}

// The picture's sides are multiples of TILE.
static void take_picture(Picture *picture) {
    _Alignas(64) int active[PACKET];
    memset(active, -1, sizeof active);
    rtcInitIntersectContext(&picture->context);
    picture->context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    struct RTCRayHit16 packet = {0};
    for (int top = 0; top < picture->rows; top += TILE) {
        for (int left = 0; left < picture->columns; left += TILE) {
            aim_packet(&packet, picture, left, top);
            picture->context.filter = reject_backs;
            rtcIntersect16(active, picture->occluders, &picture->context, &packet);
            for (int i = 0; i < PACKET; i++) {
                vec3 direction = {packet.ray.dir_x[i], packet.ray.dir_y[i], packet.ray.dir_z[i]};
                if (packet.hit.geomID[i] != RTC_INVALID_GEOMETRY_ID) {
                    note_sighting(picture, packet.hit.geomID[i], direction, packet.ray.tfar[i]);
                }
            }
            picture->context.filter = see_through;
            rtcIntersect16(active, picture->others, &picture->context, &packet);
        }
    }
}
