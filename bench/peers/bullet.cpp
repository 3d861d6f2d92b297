// Bullet's dynamic bounding volume tree. A tree made by one build of this file works with all.
#include <new>
#include <vector>

// GCC cannot tell that a switch in this header covers every case.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include "lists.h"

namespace {

const char *const TREE_TYPE = "bench.Tree";

struct Object {
    btDbvtNode *leaf;
    btVector3 half_extents;
};

struct Tree {
    btDbvt dbvt;
    std::vector<Object> objects;
};

struct Collector final : btDbvt::ICollide {
    uint32_t *out = nullptr;

    using btDbvt::ICollide::Process;
    void Process(const btDbvtNode *leaf) override {
        *out++ = static_cast<uint32_t>(leaf->dataAsInt);
    }
};

btVector3 vector_at(const float *values) {
    return {values[0], values[1], values[2]};
}

Tree &check_tree(lua_State *L) {
    return *static_cast<Tree *>(luaL_checkudata(L, 1, TREE_TYPE));
}

int destroy(lua_State *L) {
    check_tree(L).~Tree();
    return 0;
}

// new(boxes, margin)
int create(lua_State *L) {
    size_t bytes = 0;
    const auto *box = reinterpret_cast<const float *>(luaL_checklstring(L, 1, &bytes));
    const auto margin = static_cast<float>(luaL_checknumber(L, 2));
    Tree &tree = *new (lua_newuserdata(L, sizeof(Tree))) Tree;
    luaL_setmetatable(L, TREE_TYPE);
    for (const float *end = box + bytes / sizeof *box; box < end; box += 6) {
        btDbvtVolume volume = btDbvtVolume::FromMM(vector_at(box), vector_at(box + 3));
        const btVector3 half_extents = volume.Extents();
        volume.Expand({margin, margin, margin});
        tree.objects.push_back({tree.dbvt.insert(volume, nullptr), half_extents});
        tree.objects.back().leaf->dataAsInt = static_cast<int>(tree.objects.size());
    }
    tree.dbvt.optimizeTopDown();
    return 1;
}

uint32_t *cull_tree(const void *source, const Planes *planes, uint32_t *out) {
    btVector3 normals[PLANE_COUNT];
    btScalar offsets[PLANE_COUNT];
    for (int i = 0; i < PLANE_COUNT; i++) {
        normals[i] = vector_at(planes->at[i]);
        offsets[i] = planes->at[i][3];
    }
    Collector collector;
    collector.out = out;
    const btDbvtNode *root = static_cast<const Tree *>(source)->dbvt.m_root;
    btDbvt::collideKDOP(root, normals, offsets, PLANE_COUNT, collector);
    return collector.out;
}

int cull(lua_State *L) {
    return write_lists(L, &check_tree(L), cull_tree);
}

// move(tree, items, positions, velocities, margin, frames): a box that has left its fattened one
// gets another, grown by the margin and by so many frames of travel. Returns how many did.
int move(lua_State *L) {
    Tree &tree = check_tree(L);
    const auto *items = static_cast<const uint32_t *>(lua_touserdata(L, 2));
    const auto *positions = static_cast<const float *>(lua_touserdata(L, 3));
    size_t bytes = 0;
    const auto *velocities = reinterpret_cast<const float *>(luaL_checklstring(L, 4, &bytes));
    const auto margin = static_cast<float>(luaL_checknumber(L, 5));
    const auto frames = static_cast<float>(luaL_checknumber(L, 6));
    lua_Integer reinserted = 0;
    for (size_t i = 0; i < bytes / sizeof(float[3]); i++) {
        const Object &object = tree.objects[items[i] - 1];
        btDbvtVolume volume =
            btDbvtVolume::FromCE(vector_at(positions + 3 * i), object.half_extents);
        // update() tests this too, but behind a call into the shared library.
        if (!object.leaf->volume.Contain(volume)) {
            tree.dbvt.update(object.leaf, volume, vector_at(velocities + 3 * i) * frames, margin);
            reinserted++;
        }
    }
    lua_pushinteger(L, reinserted);
    return 1;
}

} // namespace

extern "C" int luaopen_bullet(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"new", create}, {"cull", cull}, {"move", move}, {nullptr, nullptr}};
    luaL_newmetatable(L, TREE_TYPE);
    lua_pushcfunction(L, destroy);
    lua_setfield(L, -2, "__gc");
    luaL_newlib(L, functions);
    return 1;
}
