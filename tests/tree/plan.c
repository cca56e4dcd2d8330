#include "plan.h"

#include <stdio.h>
#include <string.h>

void append(buffer* text, const char* format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, sizeof line - 1);
    buffer_write(text, line, (size_t)length);
}

static int pick(plan* tree, int limit)
{
    return (int)random_below(&tree->seed, (uint32_t)limit);
}

static bool one_in(plan* tree, int odds)
{
    return pick(tree, odds) == 0;
}

static plan_write maybe_write(plan* tree, int odds)
{
    plan_write write = {.key = one_in(tree, odds) ? pick(tree, PLAN_KEYS) : -1};
    write.value = pick(tree, 3);
    return write;
}

static void generate_decorator(plan* tree, plan_decorator* decorator, uint32_t allowed_aborts)
{
    decorator->id = tree->next_id++;
    decorator->kind = one_in(tree, 3) ? KEY_TEST : pick(tree, WITNESS + 1);
    decorator->key = pick(tree, PLAN_KEYS);
    decorator->flag = pick(tree, PLAN_FLAGS);
    decorator->tag = pick(tree, PLAN_TAGS);
    decorator->amount = 1 + pick(tree, 4);
    decorator->write = maybe_write(tree, 3);
    if (decorator->kind <= TAG_COOLDOWN) {
        decorator->aborts = (one_in(tree, 2) ? WITS_ABORTS_BOTH : (uint32_t)pick(tree, 4)) & allowed_aborts;
        decorator->invert = decorator->kind <= EITHER_TEST && one_in(tree, 3);
        decorator->on_value = one_in(tree, 3);
    }
}

static void generate_service(plan* tree, plan_service* service)
{
    service->id = tree->next_id++;
    service->interval = pick(tree, 4);
    service->tick_on_search_start = one_in(tree, 3);
    service->restart_timer = one_in(tree, 3);
    service->write = maybe_write(tree, 4);
}

static void generate_task(plan* tree, plan_node* task)
{
    task->steps = pick(tree, 8) - (task->kind == SLEEPER);
    task->linger = task->steps > 0 && one_in(tree, 3) ? 1 + pick(tree, PLAN_ABORT_TIMEOUT + 2) : 0;
    task->fails = one_in(tree, 3);
    task->ignores_restart = one_in(tree, 3);
    task->holds_running = !tree->is_plain && one_in(tree, 8);
    task->write = maybe_write(tree, 5);
}

static void generate_transitions(plan* tree, plan_node* node, int count, int states)
{
    for (; node->transition_count < count; node->transition_count++) {
        plan_transition* t = &node->transitions[node->transition_count];
        t->id = tree->next_id++;
        t->target = one_in(tree, 5) ? -1 : pick(tree, states);
        t->fails = one_in(tree, 2);
        t->test = maybe_write(tree, 2);
        t->on_message = one_in(tree, 4);
        t->results = one_in(tree, 3) ? 1 + pick(tree, 3) : 0;
        bool is_bare = t->test.key < 0 && !t->on_message && !t->results;
        t->after = one_in(tree, 8) != is_bare ? pick(tree, 7) : -1;
    }
}

static int pick_kind(plan* tree, const plan_node* parent, int depth)
{
    static const int composites[] = {SELECTOR,        SELECTOR,        SELECTOR, SEQUENCE,        SEQUENCE,
                                     SIMPLE_PARALLEL, SIMPLE_PARALLEL, DYNAMIC,  RANDOM_SELECTOR, RANDOM_SELECTOR,
                                     RANDOM_SEQUENCE, PARALLEL,        PARALLEL, PARALLEL,        STATES,
                                     STATES,          STATES,          DYNAMIC};
    if (parent && parent->kind == STATES) {
        return STATE;
    }
    bool is_main = parent && parent->kind == SIMPLE_PARALLEL && parent->child_count == 0;
    bool is_leaf = is_main || depth > 4 || tree->node_count > PLAN_MAX_NODES / 4 || (parent && one_in(tree, 6 - depth));
    return is_leaf ? SLEEPER + pick(tree, 2) : composites[pick(tree, tree->is_plain ? 8 : WITS_COUNT(composites))];
}

static plan_node* generate_node(plan* tree, plan_node* parent, int depth)
{
    plan_node* node = &tree->nodes[tree->node_count++];
    node->parent = parent;
    node->kind = pick_kind(tree, parent, depth);
    int above = parent ? parent->kind : SEQUENCE;
    uint32_t allowed = above == SELECTOR || above == RANDOM_SELECTOR ? WITS_ABORTS_BOTH
                       : above == SIMPLE_PARALLEL                    ? WITS_ABORTS_NONE
                                                                     : WITS_ABORTS_SELF;
    // What is written on a state's node is the state's, but for its decorators.
    bool is_of_state = above == STATE && parent->child_count + 1 == parent->planned_children;
    node->weight = above == RANDOM_SELECTOR || above == RANDOM_SEQUENCE ? pick(tree, 4) : 1;
    node->holds = is_of_state ? parent->holds : !tree->is_plain && parent && one_in(tree, 14);
    node->decorator_count = node->kind == STATE || one_in(tree, parent && above != STATE ? 4 : 2) ? 0
                            : one_in(tree, 2)                                                     ? 1
                                              : pick(tree, PLAN_MAX_PARTS + 1);
    for (int i = 0; i < node->decorator_count; i++) {
        generate_decorator(tree, &node->decorators[i], allowed);
    }
    node->id = tree->next_id++;
    node->service_count = !is_of_state && one_in(tree, 4) ? 1 + pick(tree, 2) : 0;
    for (int i = 0; i < node->service_count; i++) {
        generate_service(tree, &node->services[i]);
    }
    if (node->kind >= SLEEPER) {
        generate_task(tree, node);
    } else {
        node->scope = node->kind <= RANDOM_SEQUENCE && one_in(tree, 4);
        node->delayed = node->kind == SIMPLE_PARALLEL && one_in(tree, 2);
        node->until_any = one_in(tree, 2);
        node->planned_children = node->kind == SIMPLE_PARALLEL || node->kind == DYNAMIC ? 2
                                 : node->kind == STATE ? 1 + one_in(tree, 3) + one_in(tree, 5)
                                                       : 2 + pick(tree, 2);
        if (node->kind == STATES) {
            generate_transitions(tree, node, pick(tree, 3), node->planned_children);
        } else if (node->kind == STATE) {
            generate_transitions(tree, node, 1 + pick(tree, PLAN_MAX_PARTS), parent->planned_children);
        }
        while (node->child_count < node->planned_children) {
            plan_node* child = generate_node(tree, node, depth + (node->kind != STATES));
            node->children[node->child_count++] = child;
        }
    }
    node->last_id = tree->next_id - 1;
    return node;
}

static const char* truth(bool value)
{
    return value ? "true" : "false";
}

static void write_decorator(buffer* text, const plan_decorator* d)
{
    static const char* const modes[] = {"none", "self", "lower_priority", "both"};
    double seconds = d->amount * PLAN_DT;
    switch (d->kind) {
    case KEY_TEST:
        append(text, "{blackboard: {key: k%d", d->key);
        break;
    case FLAG_TEST:
        append(text, "{flag: {flag: %d", d->flag);
        break;
    case EITHER_TEST:
        append(text, "{expression: {or: [{flag: %d}, {not: {blackboard: k%d}}]", d->flag, d->key);
        break;
    case COOLDOWN:
        append(text, "{cooldown: {time: %g", seconds);
        break;
    case TAG_COOLDOWN:
        append(text, "{tag_cooldown: {tag: c%d, duration: %g", d->tag, seconds);
        break;
    case TIME_LIMIT:
        append(text, "{time_limit: {time: %g", seconds);
        break;
    case LOOP:
        append(text, "{loop: {count: %d", d->amount);
        break;
    case LOOP_UNTIL:
        append(text, "{loop_until: {result: success");
        break;
    case CHANCE:
        append(text, "{chance: %g}, ", d->amount / 5.0);
        return;
    case FORCE_SUCCESS:
        append(text, "force_success, ");
        return;
    default:
        append(text, "{witness: {id: %d, key: %d, value: %d", d->id, d->write.key, d->write.value);
    }
    append(text, ", aborts: %s, invert: %s, notify: %s}}, ", modes[d->aborts], truth(d->invert),
           d->on_value ? "on_value_change" : "on_result_change");
}

static void write_transitions(buffer* text, const plan_node* node, const plan_node* states)
{
    static const char* const results[] = {"", "result: success, ", "result: failure, ", "result: any, "};
    append(text, "to: [");
    for (const plan_transition* t = node->transitions; t < node->transitions + node->transition_count; t++) {
        append(text, "{%s%s", results[t->results], t->on_message ? "message: go, " : "");
        if (t->test.key >= 0) {
            append(text, "if: k%d == %d, ", t->test.key, t->test.value);
        }
        if (t->after >= 0) {
            append(text, "after: %g, ", t->after * PLAN_DT);
        }
        if (t->target >= 0) {
            append(text, "state: n%d}, ", states->children[t->target]->id);
        } else {
            append(text, "exit: %s}, ", t->fails ? "failure" : "success");
        }
    }
    append(text, "], ");
}

static void write_decorators(buffer* text, const plan_node* node, int first_decorator, int decorator_end)
{
    append(text, "decorators: [");
    for (int i = first_decorator; i < decorator_end; i++) {
        write_decorator(text, &node->decorators[i]);
    }
    append(text, "], ");
}

static void write_services_and_hold(buffer* text, const plan_node* node)
{
    bool is_of_state = node->parent && node->parent->kind == STATE && node->last_id == node->parent->last_id;
    append(text, "%s%s", node->holds && !is_of_state ? "interruptible: false, " : "",
           node->service_count > 0 ? "services: [" : "");
    for (int i = 0; i < node->service_count; i++) {
        const plan_service* s = &node->services[i];
        append(text,
               "{helper: {id: %d, key: %d, value: %d, interval: %g, random_deviation: 0, tick_on_search_start: %s, "
               "restart_timer_on_activation: %s}}, ",
               s->id, s->write.key, s->write.value, s->interval * PLAN_DT, truth(s->tick_on_search_start),
               truth(s->restart_timer));
    }
    append(text, "%s", node->service_count > 0 ? "], " : "");
}

static void write_node(plan* tree, buffer* text, const plan_node* node, int first_decorator);

static void write_tree(plan* tree, const char* prefix, const plan_node* root, int first_decorator)
{
    buffer text = {0};
    append(&text, root->parent || prefix[0] != 'm' ? "  %s%d: " : "  %s: ", prefix, root->id);
    append(&text, "{schema: s, root: {");
    write_node(tree, &text, root, first_decorator);
    append(&text, "}}\n");
    buffer_write(&tree->yaml, text.bytes, text.size);
    buffer_free(&text);
}

// Some composites go into a tree of their own, with their decorators split between the run_tree and that root. A
// state's `states` always does, which keeps their transitions apart.
static void write_child(plan* tree, buffer* text, const plan_node* node)
{
    if (node->kind == STATE) {
        append(text, "name: n%d, enter: [", node->id);
        for (int i = 0; i + 1 < node->child_count; i++) {
            append(text, "{");
            write_child(tree, text, node->children[i]);
            append(text, "}, ");
        }
        append(text, "], ");
        write_services_and_hold(text, node);
        write_transitions(text, node, node->parent);
        write_child(tree, text, node->children[node->child_count - 1]);
    } else if (node->kind < DYNAMIC && (one_in(tree, 4) || (node->kind == STATES && node->parent->kind == STATE))) {
        int split = pick(tree, node->decorator_count + 1);
        write_decorators(text, node, 0, split);
        append(text, "run_tree: s%d", node->id);
        write_tree(tree, "s", node, split);
    } else {
        write_node(tree, text, node, 0);
    }
}

// Writes the entries of the node's map.
static void write_node(plan* tree, buffer* text, const plan_node* node, int first_decorator)
{
    static const char* const types[] = {
        "selector", "sequence", "simple_parallel", "random_selector", "random_sequence", "parallel", "states",
        "",         "",         "sleeper",         "ticker"};
    write_decorators(text, node, first_decorator, node->decorator_count);
    write_services_and_hold(text, node);
    if (node->kind >= SLEEPER) {
        append(text,
               "%s: {id: %d, key: %d, value: %d, steps: %d, linger: %d, fails: %s, ignore_restart_self: %s, "
               "interruptible: %s}",
               types[node->kind], node->id, node->write.key, node->write.value, node->steps, node->linger,
               truth(node->fails), truth(node->ignores_restart), truth(!node->holds_running));
    } else if (node->kind == DYNAMIC) {
        append(text, "run_tree_dynamic: {tag: t%d, default_tree: d%d}", node->id, node->children[0]->id);
        write_tree(tree, "d", node->children[0], 0);
        write_tree(tree, "d", node->children[1], 0);
    } else {
        if (node->kind == STATES) {
            write_transitions(text, node, node);
        }
        append(text, "%s%s%s%s: [", node->scope ? "decorator_scope: true, " : "",
               node->delayed ? "finish_mode: delayed, " : "",
               node->kind == PARALLEL && node->until_any ? "until: any, " : "", types[node->kind]);
        for (int i = 0; i < node->child_count; i++) {
            append(text, "{weight: %d, ", node->children[i]->weight);
            write_child(tree, text, node->children[i]);
            append(text, "}, ");
        }
        append(text, "]");
    }
}

void plan_generate(plan* tree, uint64_t seed)
{
    memset(tree, 0, sizeof *tree);
    tree->seed = seed;
    tree->is_plain = seed % 3 == 0;
    append(&tree->yaml, "world: {max_task_starts: %d, abort_timeout: %g}\n", PLAN_MAX_STARTS,
           PLAN_ABORT_TIMEOUT * PLAN_DT);
    append(&tree->yaml, "schemas: {s: {keys: {k0: int, k1: int, k2: int}}}\nagents: {a: {tree: main}}\ntrees:\n");
    write_tree(tree, "main", generate_node(tree, NULL, 0), 0);
}
