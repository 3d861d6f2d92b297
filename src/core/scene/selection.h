// The rules by which a query of a scene keeps an object, up to where callbacks take over.
#pragma once

#include "core/scene/query.h"
#include "core/scene/scene.h"

typedef enum { FOR_REGION, FOR_CAMERA, FOR_SHADOW, FOR_CASCADES } Purpose;

typedef struct {
    Purpose purpose;
    bool exact;
    Frustums frustums;    // one for each volume or face of the search; none for a region
    const Sphere *sphere; // a region inside the search's box, or NULL
    Search search;
} Selection;

void cull_selection_for_camera(Selection *selection, const Frustums *camera, const Query *query);

// The caller adds the region to the search that this returns.
Search *cull_selection_for_region(Selection *selection, const Query *query);

// Whether the index alone can decide, and list items in place of slots.
bool cull_selection_can_list_keys(const Scene *scene, const Selection *selection);

// Fills the collection's lists and questions.
bool cull_scene_select(Scene *scene, const Selection *selection);

// The same for one object alone, which becomes the only question whatever its fate.
bool cull_scene_select_one(Scene *scene, const Selection *selection, uint32_t slot);

// `from` and `axis` are as for cull_sort_by_distance.
bool cull_scene_sort(Scene *scene, IdList *list, Sort sort, Vec3 from, const Vec3 *axis);
