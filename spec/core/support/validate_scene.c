// A scene's bookkeeping: its rows, groups, lists and counts all follow from its objects.
#include "core/store/object.h"
#include "support/validate.h"

typedef struct {
    uint32_t objects, groups, keyed, keyless, shadow_masks, callbacks, overrides, followers, lods;
    uint32_t members, listed_members, proxies, size_lods;
} Census;

static void survey_row(const char **flaw, const Scene *scene, uint32_t slot) {
    const Index *index = &scene->collection.index;
    Place place = index->places.at[slot];
    Row row = block_row(&index->leaves.at[place.leaf].block, place.row);
    Aabb bounds = object_bounds(scene, slot);
    FloatBox box = float_box_padded(&bounds);
    bool hidden =
        scene_flag(scene, slot, OBJECT_UNSEEN | OBJECT_OVERRIDES | OBJECT_EMPTY | OBJECT_UNLISTED);
    expect(flaw, row.slot == slot && row.key == scene->keys.at[slot], "a row is another's");
    expect(flaw, float_box_equal(&row.box, &box), "a row's box is stale");
    BoundingSphere kept = collection_sphere(&scene->collection, slot);
    BoundingSphere sphere = scene->collection.kind->sphere(&scene->collection, slot);
    expect(flaw,
           kept.diameter == sphere.diameter && kept.lod == sphere.lod &&
               (isnan(sphere.center.x) || vec3_equal(kept.center, sphere.center)),
           "a bounding sphere is stale");
    expect(flaw, row.layers == (hidden ? 0 : scene->objects.at[slot].layers),
           "a row's layers are stale");
}

static void survey_occluder(const char **flaw, const Scene *scene, uint32_t slot) {
    const OccluderEntry *entry = &scene->occluders.at[slot];
    const Index *index = &scene->occluder_index;
    Place place = index->places.at[slot];
    Row row = block_row(&index->leaves.at[place.leaf].block, place.row);
    expect(flaw, row.slot == slot, "an occluder's row is another's");
    if (!collection_has(&scene->collection, slot) || !scene_flag(scene, slot, OBJECT_OCCLUDER)) {
        expect(flaw, !row.layers && !entry->shape.mesh, "a row that waits is an occluder");
        return;
    }
    Aabb bounds = occluder_bounds(scene, slot);
    FloatBox box = float_box_padded(&bounds);
    bool is_empty = scene_flag(scene, slot, OBJECT_FOLLOWS) ? scene_flag(scene, slot, OBJECT_EMPTY)
                                                            : shape_is_empty(&entry->shape.local);
    bool hidden = scene_flag(scene, slot, OBJECT_UNSEEN) || is_empty;
    expect(flaw, float_box_equal(&row.box, &box), "an occluder's box is stale");
    expect(flaw, row.layers == (hidden ? 0 : scene->objects.at[slot].layers),
           "an occluder's layers are stale");
    expect(flaw,
           !scene_flag(scene, slot, OBJECT_OWN_OCCLUDER) ||
               entry->shape.mesh == object_mesh(scene, slot),
           "an item's own occluder is another mesh");
}

static void survey_occluders(const char **flaw, const Scene *scene) {
    uint32_t rows = 0;
    for (size_t slot = 0; slot < scene->occluders.capacity; slot++) {
        rows += scene->occluders.at[slot].has_row;
    }
    *flaw = *flaw ? *flaw : index_flaw(&scene->occluder_index, rows);
    for (uint32_t slot = 0; slot < scene->occluders.capacity && !*flaw; slot++) {
        if (scene->occluders.at[slot].has_row) {
            survey_occluder(flaw, scene, slot);
        }
    }
}

static void survey_partner(const char **flaw, const Scene *scene, uint32_t slot) {
    uint32_t partner = extras_of(scene, slot)->partner;
    bool is_proxy = scene_flag(scene, slot, OBJECT_PROXY);
    expect(flaw,
           partner == NO_ID
               ? !is_proxy
               : collection_has(&scene->collection, partner) &&
                     extras_of(scene, partner)->partner == slot &&
                     scene_flag(scene, partner, is_proxy ? OBJECT_GROUP : OBJECT_PROXY),
           "a group and its proxy disagree");
}

static void survey_groups(const char **flaw, const Scene *scene, uint32_t slot, Census *census) {
    const Extras *extras = extras_of(scene, slot);
    bool hidden_above = false;
    for (uint32_t up = extras->group; up != NO_ID; up = extras_of(scene, up)->group) {
        expect(flaw, collection_has(&scene->collection, up), "a member outlives its group");
        hidden_above |= scene_flag(scene, up, OBJECT_HIDDEN);
    }
    expect(flaw, hidden_above == scene_flag(scene, slot, OBJECT_HIDDEN_ABOVE),
           "a member disagrees with its groups");
    census->members += extras->group != NO_ID;
    uint32_t previous = NO_ID;
    for (uint32_t member = extras->first_member; member != NO_ID && !*flaw;) {
        const Extras *links = extras_of(scene, member);
        expect(flaw, links->group == slot && links->previous_member == previous,
               "a list of members is broken");
        census->listed_members++;
        previous = member;
        member = links->next_member;
    }
}

static void survey_space(const char **flaw, const Scene *scene, uint32_t slot) {
    const Space *outer = space_round(scene, slot);
    const Space *space = extras_of(scene, slot)->space;
    expect(flaw, (space != NULL) == (scene->has_spaces && scene_flag(scene, slot, OBJECT_GROUP)),
           "a group has no space");
    if (space) {
        expect(flaw, space->outer == outer && space->slot == slot, "a space is another's");
    } else if (scene_flag(scene, slot, OBJECT_FOLLOWS)) {
        expect(flaw, object_follower(scene, slot)->space == outer, "a space is another's");
    } else if (!scene->stale_spaces && !scene_flag(scene, slot, OBJECT_GROUP)) {
        expect(flaw, scene_flag(scene, slot, OBJECT_CARRIED) == space_carries_now(outer),
               "a member disagrees with its groups");
    }
}

static void survey_lists(const char **flaw, const Scene *scene, uint32_t slot) {
    const Extras *extras = extras_of(scene, slot);
    expect(flaw,
           scene_flag(scene, slot, OBJECT_KEYLESS) ||
               id_map_find(&scene->slots_by_key, scene->keys.at[slot]) == slot,
           "a key does not lead to its slot");
    expect(flaw,
           !scene_flag(scene, slot, OBJECT_OVERRIDES) ||
               scene->overrides.at[extras->override_place] == slot,
           "the overrides have lost an object");
    expect(flaw,
           !scene_flag(scene, slot, OBJECT_FOLLOWS) ||
               scene->followers.at[extras->follower_place]->slot == slot,
           "the followers have lost an object");
    expect(flaw, !scene_flag(scene, slot, OBJECT_OCCLUDER) || scene->occluders.at[slot].has_row,
           "an occluder has no row");
}

static void count(Census *census, const Scene *scene, uint32_t slot) {
    census->objects++;
    census->groups += scene_flag(scene, slot, OBJECT_GROUP);
    census->keyed += !scene_flag(scene, slot, OBJECT_KEYLESS);
    census->keyless += scene_flag(scene, slot, OBJECT_KEYLESS) &&
                       !scene_flag(scene, slot, OBJECT_GROUP | OBJECT_UNLISTED);
    census->proxies += scene_flag(scene, slot, OBJECT_PROXY);
    census->size_lods += collection_lod(&scene->collection, scene->objects.at[slot].lod).by_size;
    census->shadow_masks += scene_flag(scene, slot, OBJECT_SHADOW_MASKS);
    census->callbacks += scene_flag(scene, slot, OBJECT_CALLBACK);
    census->overrides += scene_flag(scene, slot, OBJECT_OVERRIDES);
    census->followers += scene_flag(scene, slot, OBJECT_FOLLOWS);
    census->lods += scene->objects.at[slot].lod != 0;
}

static bool agrees(const Census *census, const Scene *scene) {
    return census->objects == scene->collection.count && census->groups == scene->group_count &&
           census->keyed == scene->slots_by_key.count && census->keyless == scene->keyless_count &&
           census->shadow_masks == scene->shadow_mask_count &&
           census->callbacks == scene->callback_count &&
           census->overrides == scene->overrides.count &&
           census->followers == scene->followers.count &&
           census->lods == scene->collection.lod_table.user_count &&
           census->size_lods == scene->collection.lod_table.size_user_count &&
           census->proxies == scene->proxy_count && census->members == census->listed_members;
}

const char *scene_flaw(const Scene *scene) {
    const Collection *collection = &scene->collection;
    const char *flaw = index_flaw(&collection->index, collection->count - scene->group_count);
    Census census = {0};
    for (uint32_t slot = 0; slot < collection->generations.count && !flaw; slot++) {
        if (collection_has(collection, slot)) {
            count(&census, scene, slot);
            survey_groups(&flaw, scene, slot, &census);
            survey_lists(&flaw, scene, slot);
            survey_partner(&flaw, scene, slot);
            survey_space(&flaw, scene, slot);
            if (!scene_flag(scene, slot, OBJECT_GROUP)) {
                survey_row(&flaw, scene, slot);
            }
        }
    }
    survey_occluders(&flaw, scene);
    expect(&flaw, agrees(&census, scene), "the scene miscounts its objects");
    return flaw;
}
