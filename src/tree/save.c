// Saving and restoring a run. Which nodes are active follows from the lanes, so it is rebuilt rather than trusted.
// The step of each node's last pass matters only within that step, and is left out.
#include "tree/run.h"

typedef struct subtree_visit {
    witsi_run* run;
    const witsi_schema* schema;
    bool current;
} subtree_visit;

static void archive_lane(witsi_archive* archive, witsi_lane* lane)
{
    witsi_action_archive(archive, &lane->action);
    witsi_archive_u64(archive, &lane->cause);
    witsi_archive_u16(archive, &lane->node);
    witsi_archive_u16(archive, &lane->victim);
    witsi_archive_u16(archive, &lane->destination);
    witsi_archive_u16(archive, &lane->asker);
    witsi_archive_u8(archive, &lane->phase);
    witsi_archive_u8(archive, &lane->result);
    witsi_archive_u8(archive, &lane->then);
    witsi_archive_bool(archive, &lane->deferred);
}

static bool is_node_of_lane(const witsi_tree* tree, uint32_t index, uint32_t lane)
{
    return index < tree->count && witsi_is_node(&tree->elements[index]) && tree->elements[index].lane == lane;
}

static bool abort_is_possible(const witsi_run* run, uint32_t position)
{
    const witsi_tree* tree = run->tree;
    const witsi_lane* lane = &run->lanes[position];
    if (lane->then == WITSI_THEN_NOTHING) {
        return true;
    }
    if (!is_node_of_lane(tree, lane->victim, position) || !witsi_node_holds(tree, lane->victim, lane->node)) {
        return false;
    }
    const witsi_element* victim = &tree->elements[lane->victim];
    if (lane->then == WITSI_THEN_ENTER) {
        return is_node_of_lane(tree, lane->destination, position) && lane->destination <= lane->victim &&
               tree->elements[lane->destination].parent == victim->parent;
    }
    return lane->then == WITSI_THEN_FAIL || (lane->then == WITSI_THEN_CLOSE && lane->victim == victim->top);
}

// Whether the lane after this one is the background that this one has, if any.
static bool background_fits(const witsi_run* run, uint32_t position)
{
    const witsi_tree* tree = run->tree;
    const witsi_lane* lane = &run->lanes[position];
    if (position + 1 == run->open_lanes) {
        return lane->phase != WITSI_LANE_JOIN || lane->then != WITSI_THEN_NOTHING;
    }
    const witsi_element* node = &tree->elements[lane->node];
    if (!is_node_of_lane(tree, lane[1].node, position + 1)) {
        return false;
    }
    uint32_t parallel = tree->elements[tree->elements[lane[1].node].top].parent;
    return lane->phase == WITSI_LANE_JOIN ? lane->node == parallel : node->parent == parallel;
}

static bool lane_is_possible(const witsi_run* run, uint32_t position)
{
    const witsi_lane* lane = &run->lanes[position];
    if (!is_node_of_lane(run->tree, lane->node, position) || lane->phase > WITSI_LANE_JOIN ||
        lane->result > WITS_FAILURE) {
        return false;
    }
    uint32_t kind = run->elements[lane->node].kind;
    bool running = lane->phase == WITSI_LANE_RUN;
    return (!running || kind >= WITSI_TASK) && witsi_lane_has_task(lane) == (running && kind == WITSI_TASK) &&
           abort_is_possible(run, position) && background_fits(run, position);
}

static bool mark_is_possible(const witsi_run* run, uint32_t index)
{
    const witsi_element* element = &run->elements[index];
    const uint8_t* marks = run->marks;
    bool active = marks[element->node] & WITSI_MARK_ACTIVE;
    uint32_t allowed = 0;
    if (element->kind == WITSI_SERVICE) {
        allowed = active ? WITSI_MARK_RELEVANT : 0;
    } else {
        allowed = active && element->clock ? WITSI_MARK_EXPIRED : 0;
        if ((element->aborts & (active ? WITS_ABORTS_SELF : WITS_ABORTS_LOWER_PRIORITY)) && run->open_lanes > 0) {
            allowed |= WITSI_MARK_OBSERVING | WITSI_MARK_TRUE | WITSI_MARK_STALE;
        }
    }
    return (marks[index] & ~allowed) == 0;
}

static bool archive_lanes(witsi_archive* archive, witsi_run* run)
{
    const witsi_tree* tree = run->tree;
    uint32_t count = run->open_lanes;
    witsi_archive_choice(archive, &count, tree->lane_count + 1u);
    run->open_lanes = (uint16_t)count;
    for (uint32_t i = 0; i < count; i++) {
        archive_lane(archive, &run->lanes[i]);
    }
    for (uint32_t i = 0; archive->reading && i < count; i++) {
        if (!witsi_archive_check(archive, lane_is_possible(run, i), "a tree's active path")) {
            run->open_lanes = 0;
            return false;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const witsi_lane* lane = &run->lanes[i];
        const witsi_element* tip = &tree->elements[lane->node];
        uint32_t node = lane->phase == WITSI_LANE_ENTER ? tip->parent : lane->node;
        for (; node != WITSI_NOWHERE && node >= tip->top; node = tree->elements[node].parent) {
            run->marks[node] = WITSI_MARK_ACTIVE;
            witsi_archive_double(archive, &witsi_visit_of(run, &tree->elements[node])->since);
        }
    }
    return true;
}

static void archive_attachment(witsi_archive* archive, witsi_run* run, uint32_t index)
{
    const witsi_element* element = &run->elements[index];
    uint8_t* mark = &run->marks[index];
    witsi_archive_u8(archive, mark);
    if (archive->reading && !witsi_archive_check(archive, mark_is_possible(run, index), "a decorator or service")) {
        return;
    }
    if (*mark & WITSI_MARK_OBSERVING) {
        witsi_archive_u64(archive, witsi_last_look(run, element));
    }
    if (element->clock) {
        witsi_archive_double(archive, &witsi_clock_of(run, element)->deadline);
        witsi_archive_double(archive, &witsi_clock_of(run, element)->ticked);
    }
}

static void archive_subtree_state(witsi_archive* archive, void* context)
{
    subtree_visit* visit = context;
    visit->current = witsi_run_archive(archive, visit->run, visit->schema);
}

// Returns false if the subtree was going and cannot go on.
static bool archive_subtree(witsi_archive* archive, witsi_run* run, uint32_t index, const witsi_schema* schema)
{
    const witsi_element* dynamic = &run->elements[index];
    subtree_visit visit = {*witsi_subtree_of(run, dynamic), schema, true};
    bool going =
        run->open_lanes > 0 && witsi_last_lane(run)->node == index && witsi_last_lane(run)->phase == WITSI_LANE_RUN;
    bool present = visit.run != NULL;
    witsi_archive_bool(archive, &present);
    if (!present) {
        return witsi_archive_check(archive, !going, "a dynamic subtree");
    }
    wits_name name = visit.run ? visit.run->tree->name : 0;
    const witsi_definition* definition = witsi_library_find(&archive->base->library, WITS_SECTION_TREES, name);
    bool unchanged = witsi_archive_definition(archive, WITS_SECTION_TREES, &definition, &name);
    const witsi_tree* tree = archive->reading && unchanged ? definition->compiled : NULL;
    if (tree && witsi_schema_descends(schema, tree->schema) &&
        witsi_archive_check(archive, run->nesting < WITS_MAX_DYNAMIC_NESTING, "the nesting of dynamic subtrees")) {
        visit.run = witsi_subtree_create(&archive->base->memory, run, dynamic, tree);
        witsi_archive_require(archive, visit.run ? WITS_OK : witsi_no_memory(archive->base));
    }
    witsi_archive_block(archive, visit.run ? archive_subtree_state : NULL, &visit);
    witsi_archive_check(archive, !visit.run || (visit.run->open_lanes > 0) == going, "a dynamic subtree");
    return !going || (visit.run && visit.current);
}

bool witsi_run_archive(witsi_archive* archive, witsi_run* run, const witsi_schema* schema)
{
    const witsi_tree* tree = run->tree;
    if (!archive_lanes(archive, run)) {
        return true;
    }
    witsi_archive_u8(archive, &run->result);
    witsi_archive_check(archive, run->result <= WITS_ABORTED, "a tree's result");
    witsi_archive_u64(archive, &run->abort_event);
    if (run->abort_event != 0) {
        witsi_archive_u64(archive, &run->abort_tree);
        witsi_archive_double(archive, &run->abort_time);
        witsi_archive_u16(archive, &run->abort_node);
        witsi_archive_u16(archive, &run->abort_asker);
    }
    bool current = true;
    for (uint32_t i = 0; i < tree->count && witsi_archive_ok(archive); i++) {
        const witsi_element* element = &tree->elements[i];
        if (element->kind == WITSI_DYNAMIC) {
            current = archive_subtree(archive, run, i, schema) && current;
        } else if (!witsi_is_node(element)) {
            archive_attachment(archive, run, i);
        }
        if (element->item->state_size > 0) {
            witsi_item_archive(archive, element->item, witsi_run_at(run, element->state));
        }
    }
    return current || !witsi_archive_ok(archive);
}
