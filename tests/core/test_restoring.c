// Restoring over running work: what ends, and what is told.
#include "noting_game.h"

#include <string.h>

static void fail_on_event(void* user, wits_world* world, const wits_event* event)
{
    (void)user, (void)world, (void)event;
    fail();
}

#define TREE_ENDS "abort aborted service_off decorator_off "
#define TREE_RESTORED "decorator_restored service_restored task_restored "

// X30, X31, X32, X34
static void each_kind_of_task_ends_is_told_and_keeps_its_token(void** state)
{
    (void)state;
    static const struct {
        const char *agent, *type, *ends, *told, *log;
    } kinds[] = {{"worker", "job", TREE_ENDS, TREE_RESTORED, "done"},
                 {"outer", "job", TREE_ENDS, TREE_RESTORED, "done"},
                 {"nested", "job", TREE_ENDS, TREE_RESTORED, "done"},
                 {"plain", "job", "abort aborted ", "task_restored ", "done"},
                 {"actor", "play_animation", "stop_playing ", "play ", "opened"}};
    for (uint32_t i = 0; i < WITS_COUNT(kinds); i++) {
        game *g = open_game(), *fresh = open_game();
        buffer empty = save_of(g);
        spawn(g->r, kinds[i].agent, (wits_vec3){0});
        steps(g->r, 2);
        wits_token token = g->token;
        buffer save = save_of(g);
        uint64_t hash = wits_world_hash(g->r->world);
        assert_heard(g, strcmp(kinds[i].type, "job") ? "play " : "");

        assert_int_equal(wits_restore(g->r->world, save.bytes, save.size - 1), WITS_ERROR_BAD_DATA);
        assert_int_equal(reload(g->r, game_definitions), WITS_OK);
        assert_heard(g, "");
        g->meddles = true;
        assert_ok(g->r, wits_set_handler(g->r->world, WITS_EVENT_BRAIN_STOPPED, fail_on_event, NULL));
        restore(g, empty);
        g->meddles = false;
        assert_heard(g, kinds[i].ends);
        assert_int_equal(wits_world_hash(g->r->world), wits_world_hash(fresh->r->world));

        game* both[] = {g, fresh};
        for (uint32_t k = 0; k < 2; k++) {
            restore(both[k], save);
            assert_heard(both[k], kinds[i].told);
            assert_int_equal(wits_world_hash(both[k]->r->world), hash);
            wits_owed owed;
            assert_int_equal(wits_list_owed(both[k]->r->world, &owed, 1), 1);
            assert_true(owed.kind == WITS_OWED_TASK && owed.type == wits_name_of(kinds[i].type));
            assert_true(owed.token.id == token.id && both[k]->token.id == token.id);
            wits_finish_task(both[k]->r->world, token, WITS_SUCCESS);
        }
        assert_same_future(g, fresh);
        assert_string_equal(logs(g->r), kinds[i].log);
        assert_int_equal(wits_list_owed(g->r->world, NULL, 0), 0);
        buffer_free(&save), buffer_free(&empty);
        close_game(g), close_game(fresh);
    }
}

// X30, X31, X34
static void host_brains_and_ai_tasks_end_and_are_told(void** state)
{
    (void)state;
    game *g = open_game(), *fresh = open_game();
    wits_entity agent = add_character(g->r, (wits_vec3){0});
    assert_ok(g->r, wits_set_host_brain(g->r->world, agent, wits_name_of("own"), true));
    wits_request active = start_chore(g, agent);
    start_chore(g, agent);
    steps(g->r, 1);
    assert_heard(g, "chore_on ");
    buffer save = save_of(g);
    g->meddles = true;
    restore(g, save);
    g->meddles = false;
    assert_heard(g, "brain_stop cancelled cancelled chore_restored brain_restored ");
    wits_owed owed;
    assert_int_equal(wits_list_owed(g->r->world, &owed, 1), 1);
    assert_true(owed.kind == WITS_OWED_AI_TASK && owed.request == active);
    restore(fresh, save);
    assert_same_future(g, fresh);

    assert_ok(g->r, wits_lock(g->r->world, agent, named(g->r, "hands"), WITS_LOCK_REACTION));
    assert_int_equal(wits_ai_task_state(g->r->world, agent, active), WITS_AI_TASK_PAUSED);
    save_and_restore(g->r, g->r);
    assert_heard(g, "brain_stop cancelled cancelled chore_restored brain_restored ");
    buffer_free(&save);
    close_game(g), close_game(fresh);
}

// X30
static void an_ai_task_does_not_start_when_the_one_before_it_is_abandoned(void** state)
{
    (void)state;
    game* g = open_game();
    buffer empty = save_of(g);
    load(g->r, "{trees: {busy: {root: {sequence: [run_ai_task: chore]}}}, agents: {busy: {tree: busy}}}");
    wits_entity agent = spawn(g->r, "busy", (wits_vec3){0});
    steps(g->r, 1);
    start_chore(g, agent);
    assert_heard(g, "chore_on ");
    restore(g, empty);
    assert_heard(g, "cancelled cancelled ");
    buffer_free(&empty);
    close_game(g);
}

static void save_nothing(void* user, const void* memory, wits_write_fn* write, void* sink)
{
    (void)user, (void)memory, (void)write, (void)sink;
}

static bool restore_nothing(void* user, void* memory, const void* bytes, size_t size)
{
    (void)user, (void)memory, (void)bytes, (void)size;
    return true;
}

static void discard_held(void* user, void* memory)
{
    (void)memory;
    hear(user, "discard");
}

HEARD(cleanup)

// X11, X30
static void replaced_memory_is_discarded_once(void** state)
{
    (void)state;
    game* g = open_game();
    rig* r = g->r;
    wits_type_desc type = {.struct_size = sizeof type,
                           .name = "holder",
                           .memory_size = sizeof(wits_token),
                           .user = g,
                           .save = save_nothing,
                           .restore = restore_nothing,
                           .discard = discard_held};
    wits_task_callbacks task = {sizeof task, .start = start_job, .cleanup = cleanup};
    assert_ok(r, wits_register_task(r->world, &type, &task));
    assert_ok(
        r, wits_register_brain(r->world, &type, &(wits_brain_callbacks){.struct_size = sizeof(wits_brain_callbacks)}));
    assert_ok(r, wits_register_ai_task(r->world, &type,
                                       &(wits_ai_task_callbacks){.struct_size = sizeof(wits_ai_task_callbacks)}));
    load(r, "trees: {hold: {root: {sequence: [holder]}}}\n"
            "archetypes: {hold: {schema: s, behaviors: [{name: b, considerations: [{key: one}], actions: [holder]}]}}");
    buffer empty = save_of(g);
    for (uint32_t kind = 0; kind < 4; kind++) {
        wits_entity agent = add_character(r, (wits_vec3){0});
        wits_name hold = named(r, "hold"), holder = named(r, "holder");
        assert_ok(r, kind == 0   ? wits_set_tree(r->world, agent, hold, true)
                     : kind == 1 ? wits_set_archetype(r->world, agent, hold, true)
                     : kind == 2 ? wits_set_host_brain(r->world, agent, holder, true)
                                 : wits_ai_task_start(r->world, agent, holder, NULL, NULL, NULL));
        steps(r, 1);
        restore(g, empty);
        assert_heard(g, "discard ");
    }
    buffer_free(&empty);
    close_game(g);
}

HEARD(init)

// X30
static void init_and_cleanup_stay_paired(void** state)
{
    (void)state;
    for (uint32_t is_tree = 0; is_tree < 2; is_tree++) {
        game* g = open_game();
        rig* r = g->r;
        wits_type_desc type = {
            .struct_size = sizeof type, .name = "paired", .memory_size = sizeof(wits_token), .user = g};
        wits_task_callbacks task = {sizeof task, .start = start_job, .init = init, .cleanup = cleanup};
        assert_ok(r, wits_register_task(r->world, &type, &task));
        load(r,
             "trees: {p: {root: {sequence: [paired]}}}\n"
             "archetypes: {p: {schema: s, behaviors: [{name: b, considerations: [{key: one}], actions: [paired]}]}}");
        wits_entity agent = add_character(r, (wits_vec3){0});
        assert_ok(r, (is_tree ? wits_set_tree : wits_set_archetype)(r->world, agent, named(r, "p"), true));
        buffer before = save_of(g);
        steps(r, 1);
        save_and_restore(r, r);
        assert_heard(g, "init ");
        restore(g, before);
        assert_heard(g, "cleanup ");
        buffer_free(&before);
        close_game(g);
    }
}

// X31
static void restored_may_end_its_task(void** state)
{
    (void)state;
    static const char* const agents[] = {"worker", "outer", "nested", "plain"};
    for (uint32_t i = 0; i < WITS_COUNT(agents); i++) {
        game* g = open_game();
        wits_entity agent = spawn(g->r, agents[i], (wits_vec3){0});
        wits_request first = start_chore(g, agent), second = start_chore(g, agent);
        steps(g->r, 2);
        buffer save = save_of(g);
        g->on_restore = WITS_SUCCESS;
        restore(g, save);
        steps(g->r, 2);
        assert_string_equal(logs(g->r), "done");
        assert_int_equal(wits_ai_task_state(g->r->world, agent, first), WITS_AI_TASK_FINISHED);
        assert_int_equal(wits_ai_task_state(g->r->world, agent, second), WITS_AI_TASK_ACTIVE);
        buffer_free(&save);
        close_game(g);
    }
}

// X30
static void a_faulted_world_still_ends_its_tasks(void** state)
{
    (void)state;
    game* g = open_game();
    buffer empty = save_of(g);
    wits_entity agent = spawn(g->r, "worker", (wits_vec3){0});
    steps(g->r, 1);
    for (uint32_t i = 0; i < 200; i++) {
        assert_ok(g->r, wits_send_message(g->r->world, agent,
                                          &(wits_message){sizeof(wits_message), .type = named(g->r, "m")}));
    }
    g->refuses_memory = true;
    assert_int_equal(wits_step(g->r->world, 0.1), WITS_ERROR_NO_MEMORY);
    g->refuses_memory = false;
    restore(g, empty);
    assert_heard(g, TREE_ENDS);
    steps(g->r, 1);
    buffer_free(&empty);
    close_game(g);
}

static void query_ended(void* user, wits_world* world, const wits_query_result* result)
{
    (void)world;
    hear(user, wits_query_status_name(result->status));
}

// Q29, X30
static void a_query_calls_back_once_whether_or_not_the_save_holds_it(void** state)
{
    (void)state;
    game* g = open_game();
    wits_entity agent = add_character(g->r, (wits_vec3){0});
    assert_ok(g->r, wits_register_query_callback(g->r->world, "q", query_ended, g));
    wits_query_desc desc = {sizeof desc, .query = named(g->r, "near"), .callback = named(g->r, "q")};
    assert_ok(g->r, wits_query_run(g->r->world, agent, &desc, NULL));
    buffer save = save_of(g);
    assert_ok(g->r, wits_query_run(g->r->world, agent, &desc, NULL));
    restore(g, save);
    assert_heard(g, "cancelled ");
    steps(g->r, 5);
    assert_heard(g, "success ");
    buffer_free(&save);
    close_game(g);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_task_ends_is_told_and_keeps_its_token),
        cmocka_unit_test(host_brains_and_ai_tasks_end_and_are_told),
        cmocka_unit_test(an_ai_task_does_not_start_when_the_one_before_it_is_abandoned),
        cmocka_unit_test(replaced_memory_is_discarded_once),
        cmocka_unit_test(init_and_cleanup_stay_paired),
        cmocka_unit_test(restored_may_end_its_task),
        cmocka_unit_test(a_faulted_world_still_ends_its_tasks),
        cmocka_unit_test(a_query_calls_back_once_whether_or_not_the_save_holds_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
