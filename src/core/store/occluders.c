#include "core/store/occluders.h"

bool cull_object_reserve_mesh(Scene *scene, uint32_t slot, const Mesh *mesh) {
    return !mesh || ARRAY_RESERVE(scene->collection.memory, &scene->meshes,
                                  collection_room(&scene->collection, slot));
}

static void replace_mesh(Scene *scene, Mesh **reference, Mesh *mesh) {
    scene->has_held_bytes = scene->has_held_bytes && mesh == *reference;
    cull_mesh_retain(mesh);
    cull_mesh_release(*reference);
    *reference = mesh;
}

void cull_object_place_occluder(Scene *scene, uint32_t slot) {
    Aabb bounds = occluder_bounds(scene, slot);
    FloatBox box = float_box_padded(&bounds);
    cull_index_move(&scene->occluder_index, slot, &box);
}

static void store_occluder(Scene *scene, uint32_t slot, Occluder occluder) {
    Occluder *stored = &scene->occluders.at[slot].shape;
    // What has been drawn of it is kept until its stamp changes.
    const Aabb old = shape_box(&stored->local), box = shape_box(&occluder.local);
    if (stored->mesh != occluder.mesh || stored->local.is_sphere != occluder.local.is_sphere ||
        !vec3_equal(old.min, box.min) || !vec3_equal(old.max, box.max)) {
        scene_touch(scene, slot);
    }
    replace_mesh(scene, &stored->mesh, occluder.mesh);
    stored->local = occluder.local;
    cull_object_place_occluder(scene, slot);
    update_layers(scene, slot);
}

void cull_object_store_bounds(Scene *scene, uint32_t slot, const ItemBounds *bounds) {
    Mesh *mesh = bounds ? bounds->mesh : NULL;
    if (mesh != object_mesh(scene, slot)) {
        replace_mesh(scene, &scene->meshes.at[slot], mesh);
        set_flag(&scene->objects.at[slot], OBJECT_MESH, mesh != NULL);
        scene_touch(scene, slot);
    }
    if (bounds && scene_flag(scene, slot, OBJECT_OWN_OCCLUDER)) {
        store_occluder(scene, slot, (Occluder){mesh, bounds->shape});
    }
}

// Not its stored box, which was rounded outward: an occluder must not be larger than what is drawn.
static Occluder own_occluder(const Scene *scene, uint32_t slot) {
    return (Occluder){object_mesh(scene, slot), cull_object_given_shape(scene, slot)};
}

// How far a margin in world units reaches along each local axis.
static Vec3 local_margin(const PlacedShape *shape) {
    LocalSpace space;
    if (shape->margin == 0 || !cull_local_space(&space, &shape->transform)) {
        return vec3_splat(shape->margin > 0 ? INFINITY : 0);
    }
    return vec3_scale(xyz(vec3_manhattan(space.rows[0]), vec3_manhattan(space.rows[1]),
                          vec3_manhattan(space.rows[2])),
                      shape->margin);
}

// What float32 may have done to a box's sides: in the mesh, or in the host's own sums.
static Vec3 rounding_of(const Aabb *box) {
    Vec3 sizes = vec3_max(vec3_abs(box->min), vec3_abs(box->max));
    double diagonal = aabb_is_finite(box) ? vec3_distance(box->min, box->max) : 0;
    return vec3_add(vec3_scale(vec3_min(sizes, vec3_splat(FLT_MAX)), 2 * FLT_EPSILON),
                    vec3_splat(1e-6 * diagonal));
}

static bool is_near_sphere(const Sphere *sphere, Vec3 point, Vec3 allowance) {
    Vec3 offset = vec3_sub(vec3_abs(vec3_sub(point, sphere->center)), allowance);
    return vec3_length(vec3_max(offset, vec3_splat(0))) <= sphere->radius;
}

static bool fits_sphere(const Occluder *occluder, const Sphere *sphere, Vec3 allowance) {
    const Shape *local = &occluder->local;
    if (local->is_sphere) {
        const Vec3 offset = vec3_sub(local->sphere.center, sphere->center);
        const double least = smaller(allowance.x, smaller(allowance.y, allowance.z));
        return vec3_length(offset) + local->sphere.radius <= sphere->radius + least;
    }
    Vec3 farthest = vec3_max(vec3_sub(local->box.max, sphere->center),
                             vec3_sub(sphere->center, local->box.min));
    if (is_near_sphere(sphere, vec3_add(sphere->center, farthest), allowance)) {
        return true;
    }
    const Mesh *mesh = occluder->mesh;
    bool fits = mesh != NULL;
    for (size_t i = 0; fits && i < mesh->vertices.count; i++) {
        fits = is_near_sphere(sphere, vec3_from_floats(mesh->vertices.at[i]), allowance);
    }
    return fits;
}

bool cull_occluder_fits(const Occluder *occluder, const PlacedShape *bounds) {
    const Aabb whole = shape_box(&occluder->local), *box = &whole;
    if (aabb_is_empty(box)) {
        return true;
    }
    Vec3 allowance = vec3_add(local_margin(bounds), rounding_of(box));
    if (bounds->local.is_sphere) {
        return fits_sphere(occluder, &bounds->local.sphere, allowance);
    }
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        fits = fits && box->min.at[axis] >= bounds->local.box.min.at[axis] - allowance.at[axis] &&
               box->max.at[axis] <= bounds->local.box.max.at[axis] + allowance.at[axis];
    }
    return fits;
}

bool cull_object_reserve_occluder(Scene *scene, uint32_t slot, Vec3 position) {
    if (!ARRAY_RESERVE(scene->collection.memory, &scene->occluders,
                       collection_room(&scene->collection, slot))) {
        return false;
    }
    Aabb origin = aabb_around(position, vec3_splat(0));
    bool *has_row = &scene->occluders.at[slot].has_row;
    *has_row = *has_row || cull_index_insert(&scene->occluder_index,
                                             &(Row){float_box_padded(&origin), 0, slot, slot});
    return *has_row;
}

static void take_staged_occluders(Scene *scene, Follower *follower) {
    ASSERT(scene->staged_occluders.count == follower->instances->geometries.count);
    follower->occluders = scene->staged_occluders;
    scene->staged_occluders = (Occluders){0};
    for (size_t i = 0; i < follower->occluders.count; i++) {
        cull_mesh_retain(follower->occluders.at[i].mesh);
    }
}

static void change_batch_occluders(Scene *scene, uint32_t slot, OccluderKind kind) {
    Follower *follower = object_follower(scene, slot);
    Occluders old = follower->occluders;
    follower->occluders = (Occluders){0};
    if (kind == OCCLUDER_STAGED) {
        take_staged_occluders(scene, follower);
    }
    occluders_release(&old, scene->collection.memory); // last, as the two may share a mesh
    scene->has_held_bytes = false;
    scene_touch(scene, slot);
}

OccluderKind cull_object_occluder_kind(const Scene *scene, uint32_t slot) {
    if (!scene_flag(scene, slot, OBJECT_OCCLUDER)) {
        return OCCLUDER_NONE;
    }
    if (object_batch(scene, slot) && object_follower(scene, slot)->occluders.count > 0) {
        return OCCLUDER_EACH;
    }
    return scene_flag(scene, slot, OBJECT_OWN_OCCLUDER) ? OCCLUDER_OWN : OCCLUDER_GIVEN;
}

void cull_object_set_occluder(Scene *scene, uint32_t slot, OccluderKind kind,
                              const Occluder *given) {
    Object *object = &scene->objects.at[slot];
    const OccluderKind old = cull_object_occluder_kind(scene, slot);
    if (object->flags & OBJECT_FOLLOWS && kind != old) {
        change_batch_occluders(scene, slot, kind);
    }
    set_flag(object, OBJECT_OCCLUDER, kind != OCCLUDER_NONE);
    set_flag(object, OBJECT_OWN_OCCLUDER, kind == OCCLUDER_OWN);
    if (kind == OCCLUDER_GIVEN) {
        store_occluder(scene, slot, *given);
    } else if (kind != OCCLUDER_NONE && kind != old) {
        store_occluder(scene, slot, own_occluder(scene, slot));
    } else if (kind == OCCLUDER_NONE && slot < scene->occluders.capacity &&
               scene->occluders.at[slot].has_row) {
        scene_touch(scene, slot);
        cull_index_remove(&scene->occluder_index, slot);
        replace_mesh(scene, &scene->occluders.at[slot].shape.mesh, NULL);
        scene->occluders.at[slot] = (OccluderEntry){0};
    }
}

static bool find_instance(const Scene *scene, OccluderId id, PlacedOccluder *placed) {
    const Follower *follower = object_follower(scene, id.slot);
    const Collection *batch = &follower->instances->collection;
    if (!collection_has(batch, id.member) || !instance_is_shown(follower->instances, id.member)) {
        return false;
    }
    const PlacedShape own = batch->kind->shape(batch, id.member);
    *placed = (PlacedOccluder){batch->kind->mesh(batch, id.member), own.local, own.transform};
    if (!scene_flag(scene, id.slot, OBJECT_OWN_OCCLUDER)) {
        const Occluder *given =
            follower->occluders.count > 0
                ? &follower->occluders.at[follower->instances->traits.at[id.member].geometry]
                : &scene->occluders.at[id.slot].shape;
        placed->mesh = given->mesh;
        placed->local = given->local;
    }
    return !shape_is_empty(&placed->local);
}

static const Index *instances_of(const void *owner, uint32_t slot) {
    const Instances *batch = object_batch(owner, slot);
    return batch ? &batch->collection.index : NULL;
}

// A product of transforms may be past the limit on matrices, where nothing can be drawn.
static bool is_within_range(const Mat4 *transform) {
    double largest = 0;
    for (int column = 0; column < 4; column++) {
        largest = larger(largest, vec3_largest(mat4_column(transform, column)));
    }
    return largest <= MAX_COORDINATE;
}

static bool find_occluder(const void *owner, OccluderId id, PlacedOccluder *placed) {
    const Scene *scene = owner;
    if (!scene_flag(scene, id.slot, OBJECT_OCCLUDER)) {
        return false;
    }
    if (scene_flag(scene, id.slot, OBJECT_FOLLOWS)) {
        return find_instance(scene, id, placed) && is_within_range(&placed->transform);
    }
    const Occluder *occluder = &scene->occluders.at[id.slot].shape;
    *placed =
        (PlacedOccluder){occluder->mesh, occluder->local, cull_object_transform(scene, id.slot)};
    return !scene_flag(scene, id.slot, OBJECT_CARRIED) || is_within_range(&placed->transform);
}

static void prefetch_occluder(const void *owner, uint32_t slot, Fetch fetch) {
    const Scene *scene = owner;
    if (fetch == FETCH_OBJECT) {
        PREFETCH(&scene->objects.at[slot]);
        PREFETCH(&scene->occluders.at[slot]);
        if (scene->collection.spheres.at) { // only once a view has culled
            PREFETCH(&scene->collection.spheres.at[slot]);
        }
        return;
    }
    const Mesh *mesh = scene->occluders.at[slot].shape.mesh;
    if (mesh && fetch == FETCH_MESH) {
        for (size_t byte = 0; byte < sizeof *mesh; byte += CACHE_LINE) {
            PREFETCH((const char *)mesh + byte);
        }
    } else if (mesh) {
        mesh_prefetch_faces(mesh);
    }
}

OccluderSet cull_scene_occluders(const Collection *collection) {
    const Scene *scene = (const Scene *)collection;
    return (OccluderSet){&scene->occluder_index, scene, find_occluder,
                         scene->followers.count > 0 ? instances_of : NULL, prefetch_occluder};
}

void cull_scene_free_occluders(Scene *scene) {
    for (size_t slot = 0; slot < scene->meshes.capacity; slot++) {
        cull_mesh_release(scene->meshes.at[slot]);
    }
    for (size_t slot = 0; slot < scene->occluders.capacity; slot++) {
        cull_mesh_release(scene->occluders.at[slot].shape.mesh);
    }
    ARRAY_FREE(scene->collection.memory, &scene->meshes);
    ARRAY_FREE(scene->collection.memory, &scene->occluders);
    cull_index_clear(&scene->occluder_index);
}
