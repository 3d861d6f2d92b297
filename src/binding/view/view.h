#pragma once

#include "binding/scene/scene.h"
#include "core/frame/view.h"

typedef struct {
    Owner owner;
    View view;
    ARRAY(uint8_t) written; // what the table of levels holds
} LuaView;

enum {
    VIEW_SCENE = VIEW_OPTIONS + 1,
    VIEW_LODS,
    VIEW_MEMBERS, // keyless items that have entered, by slot + 1
    VIEW_VALUES = VIEW_MEMBERS
};

extern const Type CULL_VIEW;

// An open view that has culled.
View *cull_read_culled_view(Argument view);

// For cull.debug: copies of the frustums of a view's latest cull, or nil.
int cull_view_latest_camera(lua_State *L);
