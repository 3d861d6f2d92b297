// The octree's invariants, worked out without the code that maintains them.
#include "core/spatial/tree.h"
#include "support/validate.h"

typedef struct {
    const Index *index;
    const char *flaw;
    bool *met; // the nodes, then the leaves
    size_t met_count;
} Survey;

typedef struct {
    Extent extent;
    uint32_t rows;
} Tally;

static void include(Extent *extent, Extent other) {
    float_box_include(&extent->bounds, other.bounds);
    extent->layers |= other.layers;
}

static bool meet(Survey *survey, Branch branch) {
    const Index *index = survey->index;
    size_t number = branch & ~LEAF_BIT;
    size_t limit = is_leaf(branch) ? index->leaves.count : index->nodes.count;
    if (!expect(&survey->flaw, number < limit, "a branch is out of range")) {
        return false;
    }
    bool *met = &survey->met[(is_leaf(branch) ? index->nodes.count : 0) + number];
    expect(&survey->flaw, !*met, "a branch is reached twice");
    *met = true;
    survey->met_count++;
    return !survey->flaw;
}

static void survey_row(Survey *survey, const Leaf *leaf, Place place, const Row *row) {
    const Index *index = survey->index;
    const Place *places = index->places.at;
    expect(&survey->flaw,
           row->slot < index->places.capacity && places[row->slot].leaf == place.leaf &&
               places[row->slot].row == place.row,
           "a row is not at its place");
    expect(&survey->flaw, !(leaf->common_layers & ~row->layers), "a row lacks a common layer");
    expect(&survey->flaw, !(row->layers & ~leaf->extent.layers), "an extent lacks a row's layer");
    expect(&survey->flaw, !row->layers || float_box_holds(&leaf->extent.bounds, &row->box),
           "a row is outside its extent");
    Footprint footprint = footprint_of(&row->box, &index->origin);
    expect(&survey->flaw, index->untidy || cube_holds(&leaf->cube, footprint.at),
           "a centre is outside its cube");
}

static bool all_zero(const float *floats, int count) {
    bool zero = true;
    for (int i = 0; i < count; i++) {
        zero &= floats[i] == 0;
    }
    return zero;
}

static Tally survey_leaf(Survey *survey, Branch branch, const Cube *room) {
    const Leaf *leaf = leaf_at(survey->index, branch);
    const Block *block = &leaf->block;
    expect(&survey->flaw, leaf->cube.level == room->level && cube_holds(room, leaf->cube.at),
           "a leaf's cube is not its lane's");
    if (!expect(&survey->flaw,
                block->count && block->count <= block->capacity && block->capacity % ROW_STEP == 0,
                "a block is empty or overfull")) {
        return (Tally){0};
    }
    expect(&survey->flaw, all_zero(block_side(block, SIDES), ROW_STEP), "padding is not zero");
    Extent tight = EXTENT_EMPTY;
    for (uint32_t i = 0; i < block->count; i++) {
        Row row = block_row(block, i);
        survey_row(survey, leaf, (Place){branch & ~LEAF_BIT, i}, &row);
        include(&tight, row.layers ? (Extent){row.box, row.layers} : EXTENT_EMPTY);
    }
    expect(&survey->flaw,
           leaf->wear || (float_box_equal(&tight.bounds, &leaf->extent.bounds) &&
                          tight.layers == leaf->extent.layers),
           "an unedited extent is loose");
    return (Tally){leaf->extent, block->count};
}

static void survey_lane(Survey *survey, const Node *node, int lane, const Extent *child) {
    for (int side = 0; side < SIDES; side++) {
        expect(&survey->flaw, node->sides[side][lane] == child->bounds.side[side],
               "a lane's bounds are not its child's");
    }
    expect(&survey->flaw, node->layers[lane] == child->layers,
           "a lane's layers are not its child's");
}

static Tally survey_children(Survey *survey, Branch parent);

// Levels fall at every step from TOP_LEVEL and stay above 0, which bounds the depth.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than TOP_LEVEL
static Tally survey_node(Survey *survey, Branch branch, const Cube *room) {
    const Node *node = &survey->index->nodes.at[branch];
    expect(&survey->flaw, !survey->index->flat, "a flat index has split");
    expect(&survey->flaw, node->link.lane != RESIDENTS, "residents are not a leaf");
    expect(&survey->flaw, node->cube.level > 0 && node->cube.level <= room->level,
           "levels do not fall");
    if (!expect(&survey->flaw, cube_holds(room, node->cube.at), "a node is outside its octant")) {
        return (Tally){0};
    }
    Tally tally = survey_children(survey, branch);
    expect(&survey->flaw, node->count == tally.rows, "a node miscounts its rows");
    expect(&survey->flaw, tally.rows > 0, "a node is empty");
    return tally;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than TOP_LEVEL
static Tally survey_child(Survey *survey, Link link) {
    const Index *index = survey->index;
    const Node *parent = &index->nodes.at[link.parent];
    Branch child = parent->children[link.lane];
    if (!child || !meet(survey, child)) {
        return (Tally){EXTENT_EMPTY, 0};
    }
    Link back = is_leaf(child) ? leaf_at(index, child)->link : index->nodes.at[child].link;
    expect(&survey->flaw, back.parent == link.parent && back.lane == link.lane,
           "a link does not lead back");
    expect(&survey->flaw, link.parent || link.lane == 0, "there is a second root");
    bool fills_parent = link.parent == 0 || link.lane == RESIDENTS;
    Cube room = fills_parent ? parent->cube : cube_octant(&parent->cube, link.lane);
    return is_leaf(child) ? survey_leaf(survey, child, &room) : survey_node(survey, child, &room);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than TOP_LEVEL
static Tally survey_children(Survey *survey, Branch parent) {
    const Node *node = &survey->index->nodes.at[parent];

    Tally total = {EXTENT_EMPTY, 0};
    for (int lane = 0; lane < CHILDREN; lane++) {
        Tally child = survey_child(survey, (Link){parent, lane});
        if (lane != RESIDENTS) {
            survey_lane(survey, node, lane, &child.extent);
        }
        include(&total.extent, child.extent);
        total.rows += child.rows;
    }
    return total;
}

static void survey_pools(Survey *survey) {
    const Index *index = survey->index;
    for (uint32_t next = index->free_node; next && meet(survey, next - 1);) {
        next = index->nodes.at[next - 1].link.parent;
    }
    for (uint32_t next = index->free_leaf; next && meet(survey, (next - 1) | LEAF_BIT);) {
        const Leaf *leaf = &index->leaves.at[next - 1];
        expect(&survey->flaw, !leaf->block.sides && !leaf->wear, "a pooled leaf is not blank");
        next = leaf->link.parent;
    }
    expect(&survey->flaw, survey->met_count == index->nodes.count + index->leaves.count,
           "a branch is neither in use nor pooled");
}

const char *index_flaw(const Index *index, uint32_t rows) {
    Survey survey = {.index = index,
                     .met = calloc(index->nodes.count + index->leaves.count + 1, 1)};
    CHECK(survey.met);
    Tally tally = {0};
    if (index->nodes.count && meet(&survey, 0) &&
        expect(&survey.flaw, index->nodes.at[0].cube.level == TOP_LEVEL, "levels do not fall")) {
        tally = survey_children(&survey, 0);
    }
    expect(&survey.flaw, tally.rows == rows, "rows are missing or left over");
    expect(&survey.flaw, survey.met_count == index->branch_count + (index->nodes.count > 0),
           "the branches are miscounted");
    survey_pools(&survey);
    free(survey.met);
    return survey.flaw;
}
