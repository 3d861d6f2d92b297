// The item option `occluder`: reading it, checking it against the item's bounds, and `get`.
#include "binding/geometry/bounds.h"
#include "binding/geometry/mesh.h"
#include "binding/scene/scene.h"
#include "binding/support/list.h"

static Occluder read_shape(Argument given, const char *wanted) {
    Occluder occluder = {0};
    occluder.local = cull_read_bounds(given, wanted, &occluder.mesh);
    return occluder;
}

static void stage_shapes(Argument array, Scene *scene) {
    Occluders *staged = &scene->staged_occluders;
    staged->count = 0;
    for (uint32_t i = 1; i <= MAX_GEOMETRIES + 1; i++) {
        Argument given = push_element(array, i);
        if (!is_given(given)) {
            break;
        }
        Occluder shape = is_set(given)
                             ? read_shape(given, "a Mesh, an Aabb, a Sphere, or false for none")
                             : (Occluder){NULL, {.box = AABB_EMPTY}};
        check_memory(array.L, ARRAY_PUSH(scene->collection.memory, staged, shape));
        lua_pop(array.L, 1);
    }
}

void cull_resolve_occluder(Argument occluder, Scene *scene, ItemOptions *values) {
    if (lua_isboolean(occluder.L, occluder.index)) {
        values->occluder_kind = is_set(occluder) ? OCCLUDER_OWN : OCCLUDER_NONE;
    } else if (lua_istable(occluder.L, occluder.index)) {
        values->occluder_kind = OCCLUDER_STAGED;
        stage_shapes(occluder, scene);
    } else {
        values->occluder_kind = OCCLUDER_GIVEN;
        values->occluder = read_shape(
            occluder, "true for its own bounds, a Mesh, an Aabb, a Sphere, or false for none");
    }
}

// `given` is NULL for the bounds themselves.
static void check_shape(lua_State *L, const Occluder *given, const PlacedShape *bounds,
                        const char *whose) {
    if (given && !cull_occluder_fits(given, bounds)) {
        cull_fail(L,
                  "the occluder sticks out of the bounds and margin of %s, and would hide what can "
                  "be seen; pass one that lies within them, in the same local space, or set "
                  "occluder to false before the bounds change",
                  whose);
    }
}

// Instances differ in scale, so the margin is taken as it is at a scale of 1.
static void check_batch(lua_State *L, Instances *batch, const ItemOptions *values,
                        const Occluders *each) {
    if (each && each->count != batch->geometries.count) {
        cull_fail(L,
                  "occluder has a length of %lu; pass a shape or false for each of the batch's %lu "
                  "geometries",
                  (unsigned long)each->count, (unsigned long)batch->geometries.count);
    }
    const Occluder *common = values->occluder_kind == OCCLUDER_GIVEN ? &values->occluder : NULL;
    for (size_t i = 0; i < batch->geometries.count; i++) {
        check_shape(L, each ? &each->at[i] : common,
                    &(PlacedShape){batch->geometries.at[i], MAT4_IDENTITY, batch->margin},
                    cull_phrase("geometry %lu", (unsigned long)i + 1).text);
    }
    // A view's limits are put to each instance before it hides anything.
    check_memory(L, cull_collection_keep_spheres(&batch->collection));
}

void cull_check_occluder(lua_State *L, const Scene *scene, const ItemBounds *bounds,
                         const ItemOptions *values) {
    const OccluderKind kind = values->occluder_kind;
    if (kind == OCCLUDER_NONE || kind == OCCLUDER_EACH) {
        return;
    }
    if (bounds->instances) {
        check_batch(L, bounds->instances, values,
                    kind == OCCLUDER_STAGED ? &scene->staged_occluders : NULL);
        return;
    }
    if (kind == OCCLUDER_STAGED) {
        cull_fail(L, "occluder is a table, which only an Instances takes; pass true for its own "
                     "bounds, a Mesh, an Aabb, a Sphere, or false for none");
    }
    const Space *space = values->margin > 0 ? space_of(scene, values->group) : NULL;
    check_shape(
        L, kind == OCCLUDER_GIVEN ? &values->occluder : NULL,
        &(PlacedShape){bounds->shape, space_to_world(space, values->transform), values->margin},
        "the item");
}

// The item's shape for a geometry, or its only one. NULL if it has none, or is gone.
static const Occluder *shape_of_item(lua_State *L, OccluderKind kind, size_t geometry) {
    const Scene *scene = &((LuaScene *)cull_read_self(L, &CULL_SCENE))->scene;
    uint32_t slot = cull_find_item(L, 1, 2);
    if (slot == NO_ID || cull_object_occluder_kind(scene, slot) != kind) {
        return NULL;
    }
    if (kind == OCCLUDER_GIVEN) {
        return &scene->occluders.at[slot].shape;
    }
    const Occluders *each = &object_follower(scene, slot)->occluders;
    return geometry < each->count ? &each->at[geometry] : NULL;
}

// Making the object can run a finalizer, so the shape is looked up again. False, with nothing
// pushed, if there is none.
static bool push_shape(lua_State *L, OccluderKind kind, size_t geometry) {
    for (const Occluder *shape; (shape = shape_of_item(L, kind, geometry)); lua_pop(L, 1)) {
        if (!shape->mesh && kind == OCCLUDER_EACH && shape_is_empty(&shape->local)) {
            lua_pushboolean(L, false);
            return true;
        }
        if (!shape->mesh) {
            const Shape solid = shape->local;
            if (solid.is_sphere) {
                ((LuaSphere *)cull_new_object(L, &CULL_SPHERE, 0))->sphere = solid.sphere;
            } else {
                ((LuaAabb *)cull_new_object(L, &CULL_AABB, 0))->box = solid.box;
            }
            return true;
        }
        cull_new_object(L, &CULL_MESH, 0);
        shape = shape_of_item(L, kind, geometry);
        if (shape && shape->mesh) {
            cull_adopt_mesh(L, shape->mesh);
            return true;
        }
    }
    return false;
}

int cull_push_occluder(lua_State *L, OccluderKind kind) {
    if (kind == OCCLUDER_OWN) {
        lua_pushboolean(L, true);
    } else if (kind == OCCLUDER_EACH) {
        lua_newtable(L);
        for (size_t geometry = 0; push_shape(L, kind, geometry); geometry++) {
            set_raw_element(L, -2, geometry + 1);
        }
    } else if (kind == OCCLUDER_NONE || !push_shape(L, kind, 0)) {
        return 0;
    }
    return lua_gettop(L);
}
