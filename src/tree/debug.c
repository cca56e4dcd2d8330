// Looking at an agent's tree from outside: the list of activities, and the `tree` debug category.
#include "base/values.h"
#include "tree/agents.h"
#include "tree/states.h"

static const witsi_active_path* path_running_node(const witsi_tree_instance* instance, uint32_t index)
{
    const witsi_active_path* path = witsi_path_of(instance, &instance->elements[index]);
    return path && path->node == index && path->phase == WITSI_SEARCH_RUN ? path : NULL;
}

// Its flags are zero for an element that is doing nothing. Times are the brain's.
static wits_tree_activity activity_of(const witsi_tree_instance* instance, uint32_t index)
{
    const witsi_tree_element* element = &instance->elements[index];
    uint8_t mark = instance->marks[index];
    wits_tree_activity activity = {.tree = instance->tree->name, .index = index, .nesting = instance->nesting};
    double due = WITSI_NEVER;
    if (mark & WITSI_MARK_ACTIVE) {
        activity.flags = WITS_ACTIVITY_ACTIVE | (witsi_node_holds(instance, element) ? WITS_ACTIVITY_HOLDING : 0);
        activity.since = witsi_node_times_of(instance, element)->since;
        const witsi_active_path* path = path_running_node(instance, index);
        uint32_t phase = path ? path->action.phase : WITSI_ACTION_DONE;
        if (phase != WITSI_ACTION_DONE) {
            activity.flags |= phase == WITSI_ACTION_ABORTING ? WITS_ACTIVITY_ABORTING : WITS_ACTIVITY_RUNNING;
            due = phase == WITSI_ACTION_IDLE ? due : path->action.deadline;
        }
    }
    activity.flags |= (mark & WITSI_MARK_RELEVANT ? WITS_ACTIVITY_RELEVANT : 0) |
                      (mark & WITSI_MARK_OBSERVING ? WITS_ACTIVITY_OBSERVING : 0) |
                      (mark & WITSI_MARK_TRUE ? WITS_ACTIVITY_TRUE : 0);
    if (element->clock && (element->kind != WITSI_SERVICE || (mark & WITSI_MARK_RELEVANT))) {
        due = witsi_clock_of(instance, element)->deadline;
    }
    if (due < WITSI_NEVER) {
        activity.flags |= WITS_ACTIVITY_TIMED;
        activity.due = due;
    }
    return activity;
}

// Adds to the `count` that are listed already. A tree that runs inside a task counts as nested in those before it.
static uint32_t list_activities_of_runner(const witsi_runner* runner, uint32_t nesting, wits_tree_activity* activities,
                                          uint32_t capacity, uint32_t count)
{
    for (const witsi_tree_instance* instance = runner->top; instance; instance = witsi_next_instance(instance)) {
        double now = witsi_brain_time(runner->brain), paused = runner->brain->base->progress.now - now;
        for (uint32_t i = 0; i < instance->tree->count; i++) {
            wits_tree_activity activity = activity_of(instance, i);
            activity.nesting += nesting;
            activity.since += activity.flags & WITS_ACTIVITY_ACTIVE ? paused : 0;
            if (activity.flags & WITS_ACTIVITY_TIMED) {
                activity.due = (activity.due > now ? activity.due : now) + paused;
            }
            if (activity.flags != 0 && count++ < capacity) {
                activities[count - 1] = activity;
            }
        }
    }
    return count;
}

uint32_t witsi_tree_list_activities(const witsi_runner* runner, wits_tree_activity* activities, uint32_t capacity)
{
    uint32_t count = 0, nesting = 0;
    for (witsi_runner each = *runner; each.top; each = witsi_runner_after(&each)) {
        count = list_activities_of_runner(&each, nesting++, activities, capacity, count);
    }
    return count;
}

static void describe_node(const witsi_runner* runner, witsi_tree_instance* instance, const wits_tree_activity* activity,
                          char* text, size_t size)
{
    witsi_format(text, size, "%s%.2f s", instance->elements[activity->index].kind == WITSI_STATE ? "state, " : "",
                 witsi_brain_time(runner->brain) - activity->since);
    witsi_append(text, size, "%s", activity->flags & WITS_ACTIVITY_HOLDING ? ", not interruptible" : "");
    witsi_active_path* path = (witsi_active_path*)path_running_node(instance, activity->index);
    if (path && witsi_path_has_task(path)) {
        char state[160];
        witsi_action_context context = witsi_path_action_context(runner, instance, path);
        witsi_action_describe(runner->brain, &context, state, sizeof state);
        witsi_append(text, size, ", %s", state);
    }
}

static void describe_decorator(const witsi_base* base, const witsi_tree* tree, const wits_tree_activity* activity,
                               double left, char* text, size_t size)
{
    const witsi_tree_element* decorator = &tree->elements[activity->index];
    witsi_format(text, size, "on %s", witsi_text(base, tree->debug_info[decorator->node].label));
    for (uint32_t i = 0; i < decorator->key_count; i++) {
        witsi_append(text, size, "%s%s", i == 0 ? ", reads " : " ",
                     witsi_text(base, tree->schema->keys.symbols[decorator->keys[i]].name));
    }
    if (activity->flags & WITS_ACTIVITY_OBSERVING) {
        witsi_append(text, size, ", observing: %s", activity->flags & WITS_ACTIVITY_TRUE ? "true" : "false");
    }
    if (activity->flags & WITS_ACTIVITY_TIMED) {
        witsi_append(text, size, ", %.2f s left", left);
    }
}

static void draw_tree_instance(const witsi_runner* runner, witsi_tree_instance* instance, witsi_debug_draw* draw)
{
    const witsi_base* base = runner->brain->base;
    const witsi_tree* tree = instance->tree;
    witsi_draw_text(draw, WITS_WHITE, "%s %s", instance->outer ? "dynamic subtree" : "tree",
                    witsi_text(base, tree->name));
    for (uint32_t i = 0; i < tree->count; i++) {
        wits_tree_activity activity = activity_of(instance, i);
        if (activity.flags == 0) {
            continue;
        }
        double left = activity.due - witsi_brain_time(runner->brain);
        left = left > 0 ? left : 0;
        char text[320];
        uint32_t color = WITS_CYAN;
        if (activity.flags & WITS_ACTIVITY_ACTIVE) {
            describe_node(runner, instance, &activity, text, sizeof text);
            color = activity.flags & WITS_ACTIVITY_ABORTING ? WITS_ORANGE : WITS_GREEN;
        } else if (activity.flags & WITS_ACTIVITY_RELEVANT) {
            witsi_format(text, sizeof text, "service");
            if (activity.flags & WITS_ACTIVITY_TIMED) {
                witsi_append(text, sizeof text, ", next tick in %.2f s", left);
            }
        } else if (tree->elements[i].kind == WITSI_TRANSITION) {
            witsi_transition_describe(runner->brain, instance, i, text, sizeof text);
            color = WITS_YELLOW;
        } else {
            describe_decorator(base, tree, &activity, left, text, sizeof text);
            color = WITS_YELLOW;
        }
        uint32_t depth = 0;
        for (uint32_t node = tree->elements[i].node; node != tree->root; node = tree->elements[node].parent) {
            depth++;
        }
        witsi_draw_text(draw, color, "%*s[%u] %s: %s", depth < 24 ? 2 * (int)depth + 2 : 50, "", i,
                        witsi_text(base, tree->debug_info[i].label), text);
    }
}

static void draw_keys(const witsi_brain* brain, witsi_debug_draw* draw)
{
    const witsi_scope* keys = &brain->board->schema->keys;
    for (uint32_t key = 0; key < keys->count; key++) {
        wits_value value = witsi_board_get(brain->board, key);
        char text[160];
        witsi_value_describe(brain->base, &value, text, sizeof text);
        bool labelled = value.type == WITS_TYPE_ENTITY && value.entity.id != 0;
        witsi_label label = labelled ? witsi_entity_label(brain->brains->entities, value.entity) : (witsi_label){0};
        witsi_draw_text(draw, WITS_GREY, "%s = %s", witsi_text(brain->base, keys->symbols[key].name),
                        labelled ? label.text : text);
    }
}

void witsi_tree_debug(wits_world* world, uint32_t entity_index, witsi_debug_draw* draw)
{
    witsi_brain* brain = witsi_brain_at(world->state.brains, entity_index);
    witsi_runner runner = witsi_runner_of(brain);
    if (!runner.top && brain->type != &witsi_tree_brain) {
        return;
    }
    if (!runner.top) {
        witsi_draw_text(draw, WITS_WHITE, "tree %s: not running", witsi_text(brain->base, brain->name));
    }
    WITSI_EACH_RUNNER (brain, each) {
        for (witsi_tree_instance* instance = each.top; instance; instance = witsi_next_instance(instance)) {
            draw_tree_instance(&each, instance, draw);
        }
    }
    const witsi_tree_agent* agent = witsi_tree_agent_of(brain);
    for (uint32_t i = 0; agent && i < agent->cooldowns.count; i++) {
        wits_name tag = agent->cooldowns.items[i].tag;
        double left = witsi_cooldown_left(brain, tag);
        if (left > 0) {
            witsi_draw_text(draw, WITS_YELLOW, "cooldown %s: %.2f s left", witsi_text(brain->base, tag), left);
        }
    }
    draw_keys(brain, draw);
}
