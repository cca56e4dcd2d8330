// The expectations that are looked at after every step: `always`, `never`, `eventually` and `running`.
#include "sandbox/box.h"
#include "wits/expressions.h"
#include "wits/tree.h"
#include "wits/utility.h"

#include <stdlib.h>
#include <string.h>

// A failure names at most this many agents.
enum { NAMED_AGENTS = 8 };

void read_condition(reading* r, expectation* e, const wits_element* agent)
{
    const cast_member* member = agent ? read_member(r, agent) : NULL;
    if (!agent) {
        reading_error(r, e->element->place, "\"%s\" needs an \"agent\", whose keys it reads", e->over_time->key);
    }
    if (!member || r->lacks_definitions) {
        return;
    }
    // The reader puts a caret on a fault, but what it compiles does not outlive it.
    wits_name schema = wits_agent_schema(r->world, member->agent);
    if (wits_read_expression(r->reader, e->over_time, schema, WITS_TYPE_BIT(WITS_TYPE_BOOL))) {
        reading_call(r, e->over_time,
                     wits_expression_create(r->world, schema, e->over_time->text, NULL, &e->condition));
    }
}

// Lists what `running` can name: trees, behaviors, and each node's name or else its task.
static void list_node_names(const wits_world* world, const wits_element* element, name_list* names)
{
    for (const wits_element* child = element->first; child; child = child->next) {
        bool is_task = wits_type_find(world, WITS_SORT_TASK, child->key) != NULL;
        if (element->depth == 1 || is_task) {
            (void)SANDBOX_PUSH(*names, child->key);
        } else if (strcmp(child->key, "name") == 0 || wits_type_find(world, WITS_SORT_TASK, child->text)) {
            (void)SANDBOX_PUSH(*names, child->text);
        }
        list_node_names(world, child, names);
    }
}

// A misspelt name would pass, since nobody is ever inside it.
void check_running_name(reading* r, const wits_element* name)
{
    static const char* const sections[] = {"trees", "behaviors", "archetypes"};
    name_list names = {0};
    for (const wits_element* root = wits_document_roots(r->document); root; root = root->next) {
        for (uint32_t i = 0; i < WITS_COUNT(sections); i++) {
            const wits_element* section = wits_element_find(root, sections[i]);
            if (section) {
                list_node_names(r->world, section, &names);
            }
        }
    }
    if (r->lacks_definitions || is_among(name->text, names.items, names.count)) {
        free((void*)names.items);
    } else {
        reading_unknown(r, name->place, "node", name->text, &names);
    }
}

// `matches` counts the steps after which it held, and `miss_count` the others. The values are kept from the first step
// that breaks `always` or `never`, and from the latest for `eventually`.
static void tally_condition(sandbox* box, expectation* e)
{
    tally* t = &e->tally;
    const char* name = wits_element_find(e->element, "agent")->text;
    wits_entity agent = sandbox_find(box, name);
    bool holds = wits_expression_holds(box->world, e->condition, agent);
    uint32_t count = holds ? ++t->matches : ++t->miss_count;
    bool is_first_breach = count == 1 && holds == (strcmp(e->over_time->key, "never") == 0);
    if (strcmp(e->over_time->key, "eventually") == 0 ? t->matches > 0 : !is_first_breach) {
        return;
    }
    char values[400];
    wits_expression_explain(box->world, e->condition, agent, values, sizeof values);
    sandbox_text_clear(&t->seen);
    sandbox_text_format(&t->seen, "at %.2f s, ", wits_now(box->world));
    if (wits_entity_alive(box->world, agent)) {
        sandbox_text_add(&t->seen, values);
    } else {
        sandbox_text_format(&t->seen, "%s %s", name, agent.id ? "had been destroyed" : "had not been spawned");
    }
}

typedef SANDBOX_LIST(wits_tree_activity) activity_list;

static bool is_inside(const wits_world* world, wits_entity agent, wits_name name, const activity_list* activities)
{
    wits_running_behavior running;
    bool found = wits_utility_running(world, agent, &running) && (running.behavior == name || running.action == name);
    for (uint32_t i = 0; i < activities->count && !found; i++) {
        const wits_tree_activity* activity = &activities->items[i];
        wits_tree_element element;
        found = (activity->flags & WITS_ACTIVITY_ACTIVE) &&
                wits_tree_element_at(world, activity->tree, activity->index, &element) &&
                (element.label == name || element.subtree == name || element.written_in == name);
    }
    return found;
}

static bool list_activities(const wits_world* world, wits_entity agent, activity_list* activities)
{
    uint32_t count = wits_tree_activities(world, agent, activities->items, activities->capacity);
    if (count > activities->capacity) {
        for (activities->count = 0; activities->count < count;) {
            if (!SANDBOX_PUSH(*activities, (wits_tree_activity){0})) {
                return false;
            }
        }
        wits_tree_activities(world, agent, activities->items, count);
    }
    activities->count = count;
    return true;
}

// `matches` is the most agents that were inside at once, and `miss_count` counts the steps with too many.
static bool tally_running(sandbox* box, expectation* e)
{
    tally* t = &e->tally;
    activity_list activities = {0};
    uint32_t inside = 0;
    bool has_memory = true;
    wits_name name = wits_name_of(e->over_time->text);
    sandbox_text_clear(&t->misses);
    for (uint32_t i = 0; i < box->run.cast.members.count && has_memory; i++) {
        const cast_member* member = &box->run.cast.members.items[i];
        has_memory = list_activities(box->world, member->entity, &activities);
        if (has_memory && is_inside(box->world, member->entity, name, &activities) && ++inside <= NAMED_AGENTS) {
            sandbox_text_format(&t->misses, "%s%s", inside > 1 ? ", " : "", cast_name(&box->run.cast, member));
        }
    }
    free(activities.items);
    t->miss_count += inside > e->at_most;
    if (inside > t->matches) {
        t->matches = inside;
        sandbox_text_clear(&t->seen);
        sandbox_text_format(&t->seen, "at %.2f s: %s%s", wits_now(box->world), sandbox_text_get(&t->misses),
                            inside > NAMED_AGENTS ? ", ..." : "");
    }
    return has_memory;
}

wits_result tally_over_time(sandbox* box)
{
    double now = wits_now(box->world);
    for (uint32_t i = 0; i < box->scene.expectations.count; i++) {
        expectation* e = &box->scene.expectations.items[i];
        if (!e->over_time || now < e->from - DUE_MARGIN || now > e->to + DUE_MARGIN) {
            continue;
        }
        if (e->condition) {
            tally_condition(box, e);
        } else if (!tally_running(box, e)) {
            return box_fail(box, WITS_ERROR_NO_MEMORY, "out of memory");
        }
    }
    return WITS_OK;
}

void judge_over_time(const expectation* e, sandbox_text* out)
{
    const tally* t = &e->tally;
    const char *form = e->over_time->key, *seen = sandbox_text_get(&t->seen);
    uint32_t steps = t->matches + t->miss_count;
    if (!e->condition) {
        if (t->miss_count > 0) {
            sandbox_text_format(out, "    %u were inside it %s\n    there were too many after %u of the steps\n",
                                t->matches, seen, t->miss_count);
        }
    } else if (steps == 0) {
        sandbox_text_add(out, "    the run had no step between those times\n");
    } else if (strcmp(form, "always") == 0 && t->miss_count > 0) {
        sandbox_text_format(out, "    %s\n    it was false after %u of %u steps\n", seen, t->miss_count, steps);
    } else if (strcmp(form, "never") == 0 && t->matches > 0) {
        sandbox_text_format(out, "    %s\n    it was true after %u of %u steps\n", seen, t->matches, steps);
    } else if (strcmp(form, "eventually") == 0 && t->matches == 0) {
        sandbox_text_format(out, "    it was never true; %s\n", seen);
    }
}
