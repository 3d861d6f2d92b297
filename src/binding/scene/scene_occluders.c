// The item option `occluder`: reading it, checking it against the item's bounds, and `get`.
#include "binding/geometry/bounds.h"
#include "binding/geometry/mesh.h"
#include "binding/scene/scene.h"

void cull_resolve_occluder(Argument occluder, ItemOptions *values) {
    static const char wanted[] = "true for its own bounds, a Mesh, an Aabb, or false for none";
    if (lua_isboolean(occluder.L, occluder.index)) {
        values->occluder_kind = is_set(occluder) ? OCCLUDER_OWN : OCCLUDER_NONE;
        return;
    }
    Shape shape = cull_read_bounds(occluder, wanted, &values->occluder.mesh);
    if (shape.is_sphere) {
        cull_refuse(occluder, "pass %s", wanted);
    }
    values->occluder_kind = OCCLUDER_GIVEN;
    values->occluder.box = shape.box;
}

void cull_check_occluder(lua_State *L, const Scene *scene, const ItemBounds *bounds,
                         const ItemOptions *values) {
    if (values->occluder_kind == OCCLUDER_NONE) {
        return;
    }
    if (bounds->instances) {
        cull_fail(L, "an Instances cannot have an occluder; give each wall to scene:add_occluder");
    }
    if (values->occluder_kind == OCCLUDER_OWN && bounds->shape.is_sphere) {
        cull_fail(L, "a Sphere cannot be its own occluder; give an Aabb or a Mesh as its bounds, "
                     "or one that lies within it as the option occluder");
    }
    if (values->occluder_kind != OCCLUDER_GIVEN) {
        return;
    }
    const Space *space = values->margin > 0 ? space_of(scene, values->group) : NULL;
    PlacedShape placed = {bounds->shape, space_to_world(space, values->transform), values->margin};
    if (!cull_occluder_fits(&values->occluder, &placed)) {
        cull_fail(L, "the occluder sticks out of the item's bounds and margin, and would hide what "
                     "can be seen; pass one that lies within them, in the same local space, or set "
                     "occluder to false before the bounds change");
    }
}

int cull_push_occluder(lua_State *L, const ItemOptions *values, int spare) {
    if (values->occluder_kind == OCCLUDER_NONE) {
        return 0;
    }
    if (values->occluder_kind == OCCLUDER_OWN) {
        lua_pushboolean(L, true);
    } else if (values->occluder.mesh) {
        lua_pushvalue(L, spare);
        cull_adopt_mesh(L, values->occluder.mesh);
    } else {
        ((LuaAabb *)cull_new_object(L, &CULL_AABB, 0))->box = values->occluder.box;
    }
    return lua_gettop(L);
}
