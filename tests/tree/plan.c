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
    task->write = maybe_write(tree, 5);
}

static plan_node* generate_node(plan* tree, plan_node* parent, int depth)
{
    plan_node* node = &tree->nodes[tree->node_count++];
    node->parent = parent;
    bool is_main = parent && parent->kind == PARALLEL && parent->child_count == 0;
    bool is_leaf = is_main || depth > 4 || tree->node_count > PLAN_MAX_NODES / 3 || (parent && one_in(tree, 6 - depth));
    static const int composites[] = {SELECTOR, SELECTOR, SELECTOR, SEQUENCE, SEQUENCE, PARALLEL, PARALLEL, DYNAMIC};
    node->kind = is_leaf ? SLEEPER + pick(tree, 2) : composites[pick(tree, WITS_COUNT(composites))];

    int above = parent ? parent->kind : SEQUENCE;
    uint32_t allowed = above == SELECTOR ? WITS_ABORTS_BOTH : above == PARALLEL ? WITS_ABORTS_NONE : WITS_ABORTS_SELF;
    node->decorator_count = one_in(tree, parent ? 4 : 2) ? 0 : one_in(tree, 2) ? 1 : pick(tree, PLAN_MAX_PARTS + 1);
    for (int i = 0; i < node->decorator_count; i++) {
        generate_decorator(tree, &node->decorators[i], allowed);
    }
    node->id = tree->next_id++;
    node->service_count = one_in(tree, 4) ? 1 + pick(tree, 2) : 0;
    for (int i = 0; i < node->service_count; i++) {
        generate_service(tree, &node->services[i]);
    }
    if (is_leaf) {
        generate_task(tree, node);
    } else {
        node->scope = one_in(tree, 4);
        node->delayed = one_in(tree, 2);
        for (int count = node->kind <= SEQUENCE ? 2 + pick(tree, 2) : 2; node->child_count < count;) {
            plan_node* child = generate_node(tree, node, depth + 1);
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
    case FORCE_SUCCESS:
        append(text, "force_success, ");
        return;
    default:
        append(text, "{witness: {id: %d, key: %d, value: %d", d->id, d->write.key, d->write.value);
    }
    append(text, ", aborts: %s, invert: %s, notify: %s}}, ", modes[d->aborts], truth(d->invert),
           d->on_value ? "on_value_change" : "on_result_change");
}

static void write_attachments(buffer* text, const plan_node* node, int first_decorator, int decorator_end,
                              bool services)
{
    append(text, "{decorators: [");
    for (int i = first_decorator; i < decorator_end; i++) {
        write_decorator(text, &node->decorators[i]);
    }
    append(text, "], services: [");
    for (int i = 0; services && i < node->service_count; i++) {
        const plan_service* s = &node->services[i];
        append(text,
               "{helper: {id: %d, key: %d, value: %d, interval: %g, random_deviation: 0, tick_on_search_start: %s, "
               "restart_timer_on_activation: %s}}, ",
               s->id, s->write.key, s->write.value, s->interval * PLAN_DT, truth(s->tick_on_search_start),
               truth(s->restart_timer));
    }
    append(text, "], ");
}

static void write_node(plan* tree, buffer* text, const plan_node* node, int first_decorator);

static void write_tree(plan* tree, const char* prefix, const plan_node* root, int first_decorator)
{
    buffer text = {0};
    append(&text, root->parent || prefix[0] != 'm' ? "  %s%d: " : "  %s: ", prefix, root->id);
    append(&text, "{schema: s, root: ");
    write_node(tree, &text, root, first_decorator);
    append(&text, "}\n");
    buffer_write(&tree->yaml, text.bytes, text.size);
    buffer_free(&text);
}

// Some composites go into a tree of their own, with their decorators split between the run_tree and that root.
static void write_child(plan* tree, buffer* text, const plan_node* node)
{
    if (node->kind < DYNAMIC && one_in(tree, 4)) {
        int split = pick(tree, node->decorator_count + 1);
        write_attachments(text, node, 0, split, false);
        append(text, "run_tree: s%d}", node->id);
        write_tree(tree, "s", node, split);
    } else {
        write_node(tree, text, node, 0);
    }
}

static void write_node(plan* tree, buffer* text, const plan_node* node, int first_decorator)
{
    static const char* const types[] = {"selector", "sequence", "simple_parallel", "", "sleeper", "ticker"};
    write_attachments(text, node, first_decorator, node->decorator_count, true);
    if (node->kind >= SLEEPER) {
        append(text, "%s: {id: %d, key: %d, value: %d, steps: %d, linger: %d, fails: %s, ignore_restart_self: %s}}",
               types[node->kind], node->id, node->write.key, node->write.value, node->steps, node->linger,
               truth(node->fails), truth(node->ignores_restart));
    } else if (node->kind == DYNAMIC) {
        append(text, "run_tree_dynamic: {tag: t%d, default_tree: d%d}}", node->id, node->children[0]->id);
        write_tree(tree, "d", node->children[0], 0);
        write_tree(tree, "d", node->children[1], 0);
    } else {
        append(text, "decorator_scope: %s, %s%s: [", truth(node->scope),
               node->kind == PARALLEL && node->delayed ? "finish_mode: delayed, " : "", types[node->kind]);
        for (int i = 0; i < node->child_count; i++) {
            write_child(tree, text, node->children[i]);
            append(text, ", ");
        }
        append(text, "]}");
    }
}

void plan_generate(plan* tree, uint64_t seed)
{
    memset(tree, 0, sizeof *tree);
    tree->seed = seed;
    append(&tree->yaml, "world: {max_task_starts: %d, abort_timeout: %g}\n", PLAN_MAX_STARTS,
           PLAN_ABORT_TIMEOUT * PLAN_DT);
    append(&tree->yaml, "schemas: {s: {keys: {k0: int, k1: int, k2: int}}}\nagents: {a: {tree: main}}\ntrees:\n");
    write_tree(tree, "main", generate_node(tree, NULL, 0), 0);
}
