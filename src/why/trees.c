// Why a tree is running one node, and not another.
#include "why/trees.h"

static witsi_tree_view view_tree(witsi_answer* answer, const witsi_running_work* work, wits_name name)
{
    witsi_tree_view tree = {answer, work, name, NULL, 0};
    tree.elements = wits_recording_tree(answer->recording, name, &tree.count);
    tree.count = tree.elements ? tree.count : 0;
    return tree;
}

static bool is_tree_node(const witsi_tree_view* tree, uint32_t index)
{
    return witsi_element_in(tree, index)->sort == WITS_SORT_TASK ||
           witsi_element_in(tree, index)->sort == WITS_SORT_COMPOSITE;
}

// Elements are in depth-first order, so a node's descendants are the indices up to its `end`.
static bool node_covers(const witsi_tree_view* tree, uint32_t node, uint32_t index)
{
    return index >= node && index < witsi_element_in(tree, node)->end;
}

static bool is_selector(const witsi_tree_view* tree, uint32_t index)
{
    return witsi_is_of_type(tree, index, "selector");
}

// The running task at or under the node, or none.
static uint32_t task_running_under(const witsi_tree_view* tree, uint32_t node)
{
    for (uint32_t i = 0; i < tree->work->task_count; i++) {
        const wits_event* task = &tree->work->tasks[i].event;
        if (task->definition == tree->name && task->index < tree->count && node_covers(tree, node, task->index)) {
            return task->index;
        }
    }
    return WITS_NO_ELEMENT;
}

// The child of `ancestor` that is the node or has it under it. For no ancestor, the root.
static uint32_t child_towards(const witsi_tree_view* tree, uint32_t ancestor, uint32_t node)
{
    while (witsi_element_in(tree, node)->parent != ancestor &&
           witsi_element_in(tree, node)->parent != WITS_NO_ELEMENT) {
        node = witsi_element_in(tree, node)->parent;
    }
    return node;
}

void witsi_say_node(const witsi_tree_view* tree, uint32_t node)
{
    witsi_say(tree->answer, "%s", witsi_node_path(tree->answer, tree->name, node, 0).text);
    witsi_say_place(tree->answer, witsi_element_in(tree, node)->place);
}

typedef struct node_search {
    const witsi_tree_view* tree;
    uint32_t node;
    bool and_under;
    uint64_t kinds;
} node_search;

static bool is_about_node(const witsi_timed_event* timed, void* context)
{
    const node_search* search = context;
    const wits_event* event = &timed->event;
    bool is_aborted_task = event->kind == WITS_EVENT_TASK_FINISHED && event->code == WITS_ABORTED;
    return event->kind == WITS_EVENT_BRAIN_STARTED ||
           (event->kind < WITS_EVENT_KIND_COUNT && (search->kinds & WITS_EVENT_BIT(event->kind)) && !is_aborted_task &&
            event->definition == search->tree->name && event->index < search->tree->count &&
            (search->and_under ? node_covers(search->tree, search->node, event->index) : event->index == search->node));
}

// The latest event of those kinds since the brain started.
bool witsi_latest_about(const witsi_tree_view* tree, uint32_t node, bool and_under, uint64_t kinds,
                        witsi_timed_event* found)
{
    node_search search = {tree, node, and_under, kinds};
    return witsi_search_back(tree->answer, is_about_node, &search, found) &&
           found->event.kind != WITS_EVENT_BRAIN_STARTED;
}

// Adds the present values of the keys that a condition reads, if the agent was watched.
void witsi_say_key_values(const witsi_tree_view* tree, wits_names keys)
{
    wits_recorded_mind mind;
    bool is_watched = witsi_answer_mind(tree->answer, &mind);
    for (uint32_t i = 0, said = 0; is_watched && i < keys.count; i++) {
        for (uint32_t k = 0; k < mind.key_count; k++) {
            if (mind.keys[k].name == keys.items[i] && keys.items[i] != wits_name_of("self")) {
                witsi_say(tree->answer, "%s %s is %s", said++ ? " and" : "; now",
                          witsi_answer_text(tree->answer, keys.items[i]),
                          witsi_value_phrase(tree->answer, &mind.keys[k].value).text);
            }
        }
    }
}

static void say_rejection(const witsi_tree_view* tree, uint32_t node, const witsi_timed_event* rejection)
{
    witsi_answer* answer = tree->answer;
    const wits_event* event = &rejection->event;
    const wits_recorded_element* decorator = event->code < tree->count ? &tree->elements[event->code] : NULL;
    witsi_say(answer, "at %.2f s the condition %s", witsi_frame_time(answer, rejection->frame),
              witsi_answer_text(answer, event->detail));
    witsi_say_place(answer, decorator ? decorator->element.place : (wits_place){0});
    if (event->index != node) {
        witsi_say(answer, " of %s", witsi_node_path(answer, tree->name, event->index, 0).text);
    }
    witsi_say(answer, " was false");
    if (event->text) {
        witsi_say(answer, ": %s", event->text);
    }
    witsi_say_key_values(tree, decorator ? decorator->keys : (wits_names){0});
}

// Adds why `branch`, which is not active, was last left or passed by. False if nothing says.
static bool say_why_left(const witsi_tree_view* tree, uint32_t branch, uint32_t subject, witsi_timed_event* last)
{
    uint64_t endings = WITS_EVENT_BIT(WITS_EVENT_NODE_REJECTED) | WITS_EVENT_BIT(WITS_EVENT_NODE_ABORTED) |
                       WITS_EVENT_BIT(WITS_EVENT_TASK_FINISHED);
    if (!witsi_latest_about(tree, branch, true, endings, last)) {
        witsi_say(tree->answer, "of something that was not recorded");
        last->frame = tree->answer->frame;
        return false;
    }
    if (last->event.kind == WITS_EVENT_NODE_REJECTED) {
        say_rejection(tree, subject, last);
    } else {
        if (last->event.kind == WITS_EVENT_NODE_ABORTED && last->event.text) {
            witsi_say(tree->answer, "%s: ", last->event.text);
        }
        witsi_say_chain(tree->answer, last->event.id);
    }
    return true;
}

// Tells why the selector did not take each branch that comes before this one.
static void tell_passed_over(const witsi_tree_view* tree, uint32_t branch)
{
    uint32_t selector = witsi_element_in(tree, branch)->parent;
    for (uint32_t node = selector + 1, told = 0; node < branch && told < 8; node++) {
        if (witsi_element_in(tree, node)->parent == selector && is_tree_node(tree, node)) {
            witsi_timed_event last;
            witsi_say(tree->answer, "It passed over ");
            witsi_say_node(tree, node);
            witsi_say(tree->answer, " because ");
            say_why_left(tree, node, node, &last);
            witsi_say_end(tree->answer, last.frame);
            told++;
        }
    }
}

// Adds " because ...", ends the sentence, and returns the frame in which the node was entered.
static uint32_t end_with_entry(const witsi_tree_view* tree, uint32_t node)
{
    witsi_answer* answer = tree->answer;
    witsi_timed_event entry;
    if (witsi_is_of_type(tree, node, "state")) {
        return witsi_end_with_state_entry(tree, node);
    }
    if (!witsi_latest_about(tree, node, false, WITS_EVENT_BIT(WITS_EVENT_NODE_ENTERED), &entry)) {
        witsi_say(answer, ", but how that began was not recorded");
        entry.frame = 0;
    } else if (entry.event.cause == 0) {
        witsi_say(answer, " because %s%sthe search reached it at %.2f s", entry.event.text ? entry.event.text : "",
                  entry.event.text ? " when " : "", witsi_frame_time(answer, entry.frame));
    } else {
        witsi_say(answer, " because %s%s", entry.event.text ? entry.event.text : "", entry.event.text ? ": " : "");
        witsi_say_chain(answer, entry.event.cause);
    }
    witsi_say_end(answer, entry.frame);
    return entry.frame;
}

// The next choice on the way from `above` down to the task: a state or a selector's child. None if there is no more.
static uint32_t next_sibling_choice(const witsi_tree_view* tree, uint32_t above, uint32_t task)
{
    uint32_t choice = WITS_NO_ELEMENT;
    for (uint32_t node = task; node != above && node != WITS_NO_ELEMENT; node = witsi_element_in(tree, node)->parent) {
        if (is_selector(tree, witsi_element_in(tree, node)->parent) || witsi_is_of_type(tree, node, "state")) {
            choice = node;
        }
    }
    return choice;
}

static bool is_drawn_at_random(const witsi_tree_view* tree, uint32_t index)
{
    return witsi_is_of_type(tree, index, "random_selector") || witsi_is_of_type(tree, index, "random_sequence");
}

static void tell_draws(const witsi_tree_view* tree, uint32_t task)
{
    for (uint32_t node = task; node != WITS_NO_ELEMENT; node = witsi_element_in(tree, node)->parent) {
        witsi_timed_event entry;
        if (is_drawn_at_random(tree, witsi_element_in(tree, node)->parent) &&
            witsi_latest_about(tree, node, false, WITS_EVENT_BIT(WITS_EVENT_NODE_ENTERED), &entry)) {
            witsi_say(tree->answer, "It drew ");
            witsi_say_node(tree, node);
            witsi_say(tree->answer, " at random at %.2f s", witsi_frame_time(tree->answer, entry.frame));
            witsi_say_end(tree->answer, entry.frame);
        }
    }
}

void witsi_tell_holders(const witsi_tree_view* tree, uint32_t under)
{
    wits_recorded_mind mind;
    bool is_watched = witsi_answer_mind(tree->answer, &mind);
    for (uint32_t i = 0; is_watched && i < mind.activity_count; i++) {
        const wits_tree_activity* activity = &mind.activities[i];
        if ((activity->flags & WITS_ACTIVITY_HOLDING) && activity->tree == tree->name &&
            activity->index < tree->count && node_covers(tree, under, activity->index)) {
            witsi_say(tree->answer, "Any change has to wait for ");
            witsi_say_node(tree, activity->index);
            witsi_say(tree->answer, ", which is not interruptible");
            witsi_say_end(tree->answer, tree->answer->frame);
            return;
        }
    }
}

// Whether the search has come to that child of a random composite since the composite was entered.
static bool has_been_drawn(const witsi_tree_view* tree, uint32_t child)
{
    uint64_t tries = WITS_EVENT_BIT(WITS_EVENT_NODE_ENTERED) | WITS_EVENT_BIT(WITS_EVENT_NODE_REJECTED);
    uint32_t composite = witsi_element_in(tree, child)->parent;
    composite =
        witsi_is_node_of_state(tree->elements, composite) ? witsi_element_in(tree, composite)->parent : composite;
    witsi_timed_event tried, entry;
    return witsi_latest_about(tree, child, false, tries, &tried) &&
           (!witsi_latest_about(tree, composite, false, tries, &entry) || entry.event.id < tried.event.id);
}

// Explains each choice of a selector, from the root down to the task.
void witsi_tell_task(witsi_answer* answer, const witsi_running_work* work, const witsi_timed_event* start)
{
    witsi_tree_view tree = view_tree(answer, work, start->event.definition);
    uint32_t task = start->event.index;
    uint32_t choice = next_sibling_choice(&tree, WITS_NO_ELEMENT, task);
    witsi_say(answer, "%s is running %s", witsi_entity_phrase(answer, answer->agent).text,
              witsi_node_path(answer, tree.name, task, 0).text);
    uint32_t first_frame = end_with_entry(&tree, choice != WITS_NO_ELEMENT ? choice : task);
    for (uint32_t explained = first_frame, outermost = choice; choice != WITS_NO_ELEMENT;
         choice = next_sibling_choice(&tree, choice, task)) {
        witsi_timed_event entry;
        bool is_state = witsi_is_of_type(&tree, choice, "state");
        if (witsi_latest_about(&tree, choice, false, WITS_EVENT_BIT(WITS_EVENT_NODE_ENTERED), &entry) &&
            (entry.frame != explained || (is_state && choice != outermost))) {
            witsi_say(answer, is_state ? "It is in the state " : "It went on to ");
            witsi_say_node(&tree, choice);
            explained = end_with_entry(&tree, choice);
        }
        if (!is_state) {
            tell_passed_over(&tree, choice);
        }
    }
    tell_draws(&tree, task);
    if (start->event.id != 0) {
        witsi_say(answer, "The task ");
        witsi_say_node(&tree, task);
        witsi_say(answer, " started at %.2f s", witsi_frame_time(answer, start->frame));
        witsi_say_end(answer, start->frame);
    }
    witsi_tell_query(answer, first_frame);
}

bool witsi_cause_is_recorded(const witsi_answer* answer, const wits_event* event)
{
    witsi_timed_event cause;
    return event->cause != 0 &&
           wits_recording_event(answer->recording, event->cause, &cause.event, &cause.frame) == WITS_OK;
}

// What follows from a rejection: where the key's value came from, and whether the tree will look again.
static void tell_after_rejection(const witsi_tree_view* tree, const witsi_timed_event* rejection, bool could_preempt)
{
    witsi_answer* answer = tree->answer;
    if (witsi_cause_is_recorded(answer, &rejection->event)) {
        witsi_say(answer, "That is because ");
        witsi_say_chain(answer, rejection->event.cause);
        witsi_say_end(answer, rejection->frame);
    }
    if (could_preempt && rejection->event.code < tree->count &&
        !(witsi_element_in(tree, rejection->event.code)->aborts & WITS_ABORTS_LOWER_PRIORITY)) {
        witsi_say(answer, "The condition is not checked again until the search returns, since its aborts is not "
                          "lower_priority or both");
        witsi_say_end(answer, rejection->frame);
    }
}

// `fork` is the nearest ancestor with a running task under it. If that task comes before the node, it is the reason.
// Otherwise the node's branch was left or passed over, and its latest event says why.
static void tell_not_running(const witsi_tree_view* tree, uint32_t node)
{
    witsi_answer* answer = tree->answer;
    uint32_t fork = node;
    while (fork != WITS_NO_ELEMENT && task_running_under(tree, fork) == WITS_NO_ELEMENT) {
        fork = witsi_element_in(tree, fork)->parent;
    }
    if (fork != node && witsi_is_of_type(tree, fork, "states")) {
        witsi_tell_state_not_running(tree, node, child_towards(tree, fork, node),
                                     child_towards(tree, fork, task_running_under(tree, fork)));
        return;
    }
    witsi_say(answer, fork == node ? "%s is running " : "%s is not running ",
              witsi_entity_phrase(answer, answer->agent).text);
    witsi_say_node(tree, node);
    uint32_t running = fork != WITS_NO_ELEMENT ? task_running_under(tree, fork) : WITS_NO_ELEMENT;
    bool waits = running < node && fork != node && !witsi_is_of_type(tree, fork, "parallel");
    if (fork != node && is_drawn_at_random(tree, fork)) {
        waits = !has_been_drawn(tree, child_towards(tree, fork, node));
    }
    if (waits) {
        witsi_say(answer, " because ");
        witsi_say_node(tree, running);
        witsi_say(answer, is_drawn_at_random(tree, fork) ? " was drawn at random before it, and is running"
                          : is_selector(tree, fork)      ? " has a higher priority, and is running"
                                                         : " comes before it, and has not finished");
    }
    if (waits || fork == node) {
        witsi_say_end(answer, answer->frame);
        return;
    }
    witsi_timed_event last;
    witsi_say(answer, " because ");
    bool is_known = say_why_left(tree, child_towards(tree, fork, node), node, &last);
    witsi_say_end(answer, last.frame);
    if (is_known && last.event.kind == WITS_EVENT_NODE_REJECTED) {
        tell_after_rejection(tree, &last, is_selector(tree, fork));
    }
    if (is_selector(tree, fork)) {
        witsi_tell_holders(tree, child_towards(tree, fork, running));
    }
}

bool witsi_tell_node_not_running(witsi_answer* answer, const witsi_running_work* work, wits_name tree_name,
                                 wits_name name)
{
    witsi_tree_view tree = view_tree(answer, work, tree_name);
    uint32_t told = 0;
    for (uint32_t node = 0; node < tree.count && told < 8; node++) {
        const wits_tree_element* element = witsi_element_in(&tree, node);
        bool is_so_named = element->label == name && !witsi_is_node_of_state(tree.elements, node);
        if (name != 0 && is_tree_node(&tree, node) && (is_so_named || element->subtree == name)) {
            tell_not_running(&tree, node);
            told++;
        }
    }
    return told > 0;
}
