// Seeing what a tree is and what it does: the views, the trace and the debug category.
#include "plan.h"
#include "story.h"

#define WATCH_POST                                                                                                     \
    "{selector: [{name: engage, icon: sword, decorators: [{blackboard: {key: a, aborts: both}}, {cooldown: 2}], "      \
    "services: [{chore: {name: s, random_deviation: 0}}], run_tree: u}, {name: patrol, job: p}]}"
#define FIGHT "u: {root: {sequence: [{log: x}, {name: hit, job: h}]}}"

static wits_tree_element element_at(rig* r, uint32_t index)
{
    wits_tree_element element;
    assert_true(wits_tree_element_at(r->world, wits_name_of("t"), index, &element));
    return element;
}

// B9, B10, B58
static void elements_are_numbered_decorators_then_node_then_services_then_children(void** state)
{
    rig* r = *state;
    grow(r, WATCH_POST, FIGHT);
    const char* labels[] = {"selector", "blackboard", "cooldown", "engage", "chore", "log", "hit", "patrol"};
    const uint32_t parents[] = {WITS_NO_ELEMENT, 3, 3, 0, 3, 3, 3, 0};
    for (uint32_t i = 0; i < WITS_COUNT(labels); i++) {
        assert_string_equal(wits_name_text(r->world, element_at(r, i).label), labels[i]);
        assert_int_equal(element_at(r, i).parent, parents[i]);
    }
    wits_tree_element engage = element_at(r, 3), hit = element_at(r, 6);
    assert_false(wits_tree_element_at(r->world, wits_name_of("t"), 8, &hit));
    assert_int_equal(engage.sort, WITS_SORT_COMPOSITE);
    assert_int_equal(engage.end, 7);
    assert_int_equal(engage.icon, wits_name_of("sword"));
    assert_int_equal(engage.subtree, wits_name_of("u"));
    assert_int_equal(hit.written_in, wits_name_of("u"));
    assert_string_equal(hit.place.file, "test.yaml");
    assert_int_equal(hit.place.line, engage.place.line + 1);
    assert_int_equal(element_at(r, 1).aborts, WITS_ABORTS_BOTH);
    assert_int_equal(wits_tree_element_key(r->world, wits_name_of("t"), 1, 0), wits_name_of("a"));
    assert_int_equal(wits_tree_element_key(r->world, wits_name_of("t"), 1, 1), 0);
    assert_int_equal(wits_tree_schema(r->world, wits_name_of("t")), wits_name_of("s"));
}

// B62
static void the_trace_lists_all_that_happens_in_order_with_indices(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r, WATCH_POST, FIGHT);
    steps(r, 1);
    set_flag(r, g, "a", true);
    steps(r, 1);
    buffer trace = {0};
    for (const wits_event* event = r->events; event < r->events + r->event_count; event++) {
        if (WITS_EVENT_BIT(event->kind) & WITS_TREE_TRACE_EVENTS) {
            append(&trace, "%s %s %s|", wits_event_kind_name(event->kind),
                   wits_name_text(r->world, event->kind == WITS_EVENT_KEY_CHANGED ? event->name
                                                                                  : element_at(r, event->index).label),
                   wits_name_text(r->world, event->detail));
        }
    }
    assert_string_equal(trace.bytes,
                        "node_entered selector |node_rejected engage blackboard|node_entered patrol |"
                        "task_started patrol |key_changed a |node_aborted patrol blackboard|"
                        "task_finished patrol aborted|node_entered engage |"
                        "service_called chore search_start|node_entered log |service_called chore activate|"
                        "task_started log |task_finished log success|node_entered hit |task_started hit |");
    buffer_free(&trace);
}

static const wits_event* cause_of(const rig* r, const wits_event* event, uint32_t kind)
{
    for (const wits_event* earlier = r->events; earlier < event; earlier++) {
        if (earlier->id == event->cause) {
            assert_string_equal(wits_event_kind_name(earlier->kind), wits_event_kind_name(kind));
            return earlier;
        }
    }
    fail_msg("no event %d", (int)event->cause);
    return NULL;
}

// B62, X15
static void causes_lead_from_a_task_through_the_abort_to_the_key(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r, WATCH_POST, FIGHT);
    steps(r, 1);
    cause_of(r, last_event(r, WITS_EVENT_TASK_STARTED), WITS_EVENT_BRAIN_STARTED);
    set_flag(r, g, "a", true);
    steps(r, 1);
    const wits_event* logged = cause_of(r, last_event(r, WITS_EVENT_TASK_STARTED), WITS_EVENT_TASK_FINISHED);
    const wits_event* abort = cause_of(r, cause_of(r, logged, WITS_EVENT_TASK_STARTED), WITS_EVENT_NODE_ABORTED);
    assert_int_equal(abort->code, 1);
    assert_int_equal(cause_of(r, abort, WITS_EVENT_KEY_CHANGED)->name, wits_name_of("a"));

    wits_tree_abort last;
    assert_true(wits_tree_last_abort(r->world, g, &last));
    assert_int_equal(last.event, abort->id);
    assert_int_equal(last.node, 7);
    assert_int_equal(last.asker, 1);
    assert_near(last.time, 0.2, 1e-9);

    set_flag(r, g, "a", false);
    steps(r, 1);
    wits_finish_task(r->world, job_token('p'), WITS_SUCCESS);
    steps(r, 1);
    assert_false(cause_of(r, last_event(r, WITS_EVENT_NODE_REJECTED), WITS_EVENT_KEY_CHANGED)->value.integer);
}

// M6
static void listening_to_the_trace_changes_no_state(void** state)
{
    rig* rigs[] = {*state, rig_create(NULL)};
    wits_events_subscribe(rigs[1]->world, 0);
    for (uint32_t i = 0; i < 2; i++) {
        wits_entity g = grow(rigs[i], WATCH_POST, FIGHT);
        for (uint32_t flip = 1; flip < 5; flip++) {
            set_flag(rigs[i], g, "a", flip % 2);
            steps(rigs[i], 12);
        }
    }
    assert_int_equal(wits_world_hash(rigs[0]->world), wits_world_hash(rigs[1]->world));
    rig_destroy(rigs[1]);
}

static uint32_t endings_heard;

static wits_status start_and_wait(const wits_call* call)
{
    (void)call;
    return WITS_RUNNING;
}

static wits_status start_and_observe(const wits_call* call)
{
    return wits_call_observe(call, wits_name_of("go"), 0) == WITS_OK ? WITS_RUNNING : WITS_FAILURE;
}

static wits_status hear_abort(const wits_call* call)
{
    (void)call;
    endings_heard++;
    return WITS_ABORTED;
}

static void hear_finished(const wits_call* call, wits_status result)
{
    (void)call;
    endings_heard += result == WITS_ABORTED;
}

// B24, M6
static void an_abort_does_the_same_whether_or_not_its_events_are_wanted(void** state)
{
    (void)state;
    const wits_task_callbacks tasks[] = {
        {.struct_size = sizeof *tasks, .start = start_and_wait},
        {.struct_size = sizeof *tasks, .start = start_and_observe},
        {.struct_size = sizeof *tasks, .start = start_and_wait, .abort = hear_abort},
        {.struct_size = sizeof *tasks, .start = start_and_wait, .finished = hear_finished},
    };
    for (const wits_task_callbacks* task = tasks; task < tasks + WITS_COUNT(tasks); task++) {
        uint64_t hashes[2];
        for (uint32_t listens = 0; listens < 2; listens++) {
            rig* r = rig_create(NULL);
            if (!listens) {
                wits_events_subscribe(r->world, 0);
            }
            wits_type_desc type = {.struct_size = sizeof type, .name = "victim"};
            assert_ok(r, wits_register_task(r->world, &type, task));
            wits_entity g =
                grow(r, "{selector: [{wait: 9, decorators: [{blackboard: {key: a, aborts: both}}]}, victim]}", NULL);
            endings_heard = 0;
            steps(r, 1);
            set_flag(r, g, "a", true);
            steps(r, 1);
            assert_int_equal(endings_heard, task->abort || task->finished);
            hashes[listens] = wits_world_hash(r->world);
            rig_destroy(r);
        }
        assert_int_equal(hashes[0], hashes[1]);
    }
}

static void activities_give_the_active_path_observers_and_services(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r, WATCH_POST, FIGHT);
    assert_int_equal(wits_tree_activities(r->world, g, NULL, 0), 0);
    steps(r, 1);
    set_flag(r, g, "a", true);
    steps(r, 2);
    wits_tree_activity list[8];
    assert_int_equal(wits_tree_activities(r->world, g, list, 8), 5);
    const uint32_t indices[] = {0, 1, 3, 4, 6};
    const uint32_t flags[] = {WITS_ACTIVITY_ACTIVE, WITS_ACTIVITY_OBSERVING | WITS_ACTIVITY_TRUE, WITS_ACTIVITY_ACTIVE,
                              WITS_ACTIVITY_RELEVANT | WITS_ACTIVITY_TIMED,
                              WITS_ACTIVITY_ACTIVE | WITS_ACTIVITY_RUNNING};
    for (uint32_t i = 0; i < WITS_COUNT(indices); i++) {
        assert_int_equal(list[i].index, indices[i]);
        assert_int_equal(list[i].flags, flags[i]);
    }
    assert_near(list[0].since, 0.1, 1e-9);
    assert_near(list[4].since, 0.2, 1e-9);
    assert_near(list[3].due, 0.8, 1e-9);
}

// B61, M28
static void the_debug_category_shows_the_path_services_observers_cooldowns_and_keys(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r, WATCH_POST, FIGHT);
    set_flag(r, g, "a", true);
    steps(r, 4);
    uint64_t hash = wits_world_hash(r->world);
    const char* text = snapshot_text(r, g, WITS_DEBUG_TREE);
    assert_int_equal(wits_world_hash(r->world), hash);
    assert_contains(text, "tree t");
    assert_contains(text, "[3] engage: 0.30 s");
    assert_contains(text, "[6] hit: 0.30 s, running: busy with h");
    assert_contains(text, "[4] chore: service, next tick in 0.30 s");
    assert_contains(text, "[1] blackboard: on engage, reads a, observing: true");
    assert_contains(text, "a = true");
    assert_contains(text, "mood = calm");

    set_flag(r, g, "a", false);
    assert_ok(r, wits_tag_cooldown_set(r->world, g, named(r, "shout"), 3, false));
    steps(r, 2);
    text = snapshot_text(r, g, WITS_DEBUG_TREE);
    assert_contains(text, "[2] cooldown: on engage, 1.90 s left");
    assert_contains(text, "cooldown shout: 2.80 s left");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(elements_are_numbered_decorators_then_node_then_services_then_children),
        RIG_TEST(the_trace_lists_all_that_happens_in_order_with_indices),
        RIG_TEST(causes_lead_from_a_task_through_the_abort_to_the_key),
        RIG_TEST(listening_to_the_trace_changes_no_state),
        cmocka_unit_test(an_abort_does_the_same_whether_or_not_its_events_are_wanted),
        RIG_TEST(activities_give_the_active_path_observers_and_services),
        RIG_TEST(the_debug_category_shows_the_path_services_observers_cooldowns_and_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
