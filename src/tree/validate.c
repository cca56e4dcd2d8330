// Checks the invariants of every running tree, in debug builds.
#include "tree/agents.h"

#ifdef WITSI_DEBUG

// A node is marked active if and only if it lies on an open path.
static void validate_active_nodes(const witsi_tree_instance* instance)
{
    const witsi_tree_element* elements = instance->elements;
    uint32_t on_paths = 0, marked = 0;
    for (uint32_t i = 0; i < instance->open_paths; i++) {
        WITSI_ASSERT(witsi_active_path_is_possible(instance, i));
        const witsi_active_path* path = &instance->paths[i];
        const witsi_tree_element* leaf = &elements[path->node];
        uint32_t node = witsi_path_is_open(instance, i) ? witsi_deepest_active(instance, path) : WITSI_NOWHERE;
        for (; node != WITSI_NOWHERE && node >= leaf->path_root; node = elements[node].parent) {
            WITSI_ASSERT(instance->marks[node] == WITSI_MARK_ACTIVE);
            on_paths++;
        }
    }
    for (uint32_t i = 0; i < instance->tree->count; i++) {
        marked += witsi_is_node(&elements[i]) && instance->marks[i] != 0;
    }
    WITSI_ASSERT(marked == on_paths);
}

static void validate_tree_instance(const witsi_tree_instance* instance, const witsi_tree_instance* outer)
{
    const witsi_tree* tree = instance->tree;
    WITSI_ASSERT(instance->outer == outer && instance->nesting == (outer ? outer->nesting + 1 : 0));
    WITSI_ASSERT(instance->open_paths <= tree->max_paths);
    validate_active_nodes(instance);
    for (uint32_t i = 0; i < tree->count; i++) {
        const witsi_tree_element* element = &tree->elements[i];
        WITSI_ASSERT(witsi_is_node(element) || witsi_mark_is_possible(instance, i));
        const witsi_tree_instance* inner =
            element->kind == WITSI_DYNAMIC ? *witsi_dynamic_subtree_of(instance, element) : NULL;
        if (inner) {
            const witsi_active_path* path = witsi_path_of(instance, element);
            WITSI_ASSERT(inner->open_paths == 0 || (path && inner == witsi_inner_instance(instance, path)));
            validate_tree_instance(inner, instance);
        }
    }
}

static void validate_runner(const witsi_runner* runner)
{
    const witsi_tree_instance* top = runner->top;
    validate_tree_instance(top, NULL);
    if (top->fast_path_until > 0) {
        WITSI_ASSERT(top->open_paths == 1 && witsi_path_has_task(top->paths) &&
                     top->paths->abort_kind == WITSI_ABORT_NONE);
    }

    // A write to a key that an observer reads must wake the brain.
    witsi_key_set watched = witsi_board_watched(runner->brain->board), needed = watched;
    witsi_instance_watch(top, &needed);
    WITSI_ASSERT(memcmp(&needed, &watched, sizeof needed) == 0);
}

void witsi_trees_validate(const wits_world* world)
{
    const witsi_trees* trees = world->state.trees;
    const witsi_entities* entities = trees->brains->entities;
    WITSI_EACH (entities, entities->everyone, entity_index) {
        witsi_brain* brain = witsi_brain_at(trees->brains, entity_index);
        const witsi_tree_agent* agent = witsi_tree_agent_at(trees, entity_index);
        WITSI_ASSERT((agent != NULL) == witsi_entity_set_has(entities, trees->members, entity_index));
        WITSI_ASSERT(!agent || !agent->outdated);
        for (uint32_t i = 0; agent && i < agent->running_subtrees; i++) {
            witsi_action_context context;
            WITSI_ASSERT(brain->has_nested &&
                         witsi_brain_find_action(brain, agent->subtrees.items[i]->token, &context));
        }
        WITSI_EACH_RUNNER (brain, runner) {
            validate_runner(&runner);
        }
    }
}

#endif
