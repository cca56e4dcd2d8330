// Which tokens, requests and other ids still work after a restore.
#include "noting_game.h"

// X32
static void a_token_of_an_abandoned_timeline_is_stale(void** state)
{
    (void)state;
    static const char* const agents[] = {"actor", "worker", "plain", "nested"};
    for (uint32_t i = 0; i < 2 * WITS_COUNT(agents); i++) {
        game *g = open_game(), *never = open_game();
        wits_entity agent = spawn(g->r, agents[i / 2], (wits_vec3){0});
        spawn(never->r, agents[i / 2], (wits_vec3){0});
        buffer before = save_of(g);
        steps(g->r, 1);
        wits_token old = g->token;
        buffer during = save_of(g);
        restore(g, before);
        set_key(g->r, agent, "grenade", wits_bool_value(i % 2));
        set_key(never->r, agent, "grenade", wits_bool_value(i % 2));
        steps(g->r, 1), steps(never->r, 1);
        wits_finish_task(g->r->world, old, WITS_SUCCESS);
        forget_events(g->r), forget_events(never->r);
        assert_same_future(g, never);
        assert_string_equal(logs(g->r), "");

        // Going back to the first timeline turns the two round.
        wits_token newer = g->token;
        restore(g, during);
        wits_finish_task(g->r->world, newer, WITS_SUCCESS);
        assert_int_equal(wits_list_owed(g->r->world, NULL, 0), 1);
        wits_finish_task(g->r->world, old, WITS_SUCCESS);
        assert_int_equal(wits_list_owed(g->r->world, NULL, 0), 0);
        buffer_free(&before), buffer_free(&during);
        close_game(g), close_game(never);
    }
}

typedef struct drawn_ids {
    wits_request own, chore, query, hold;
    wits_observer of_key, of_messages;
} drawn_ids;

static void key_changed(void* user, wits_world* world, wits_entity agent, wits_name key)
{
    (void)world, (void)agent, (void)key;
    hear(user, "key");
}

static void message_came(void* user, wits_world* world, wits_entity agent, const wits_message* message)
{
    (void)world, (void)agent, (void)message;
    hear(user, "message");
}

static drawn_ids draw_ids(game* g, wits_entity agent)
{
    rig* r = g->r;
    drawn_ids ids = {.own = wits_request_create(r->world)};
    ids.chore = start_chore(g, agent);
    assert_ok(r, wits_query_run(r->world, agent, &(wits_query_desc){sizeof(wits_query_desc), .query = named(r, "near")},
                                &ids.query));
    assert_ok(r, wits_hold_focus(r->world, agent, WITS_SLOT_MOVE, &(wits_focus){.kind = WITS_FOCUS_POINT}, &ids.hold));
    assert_ok(r, wits_register_key_callback(r->world, "k", key_changed, g));
    assert_ok(r, wits_register_message_callback(r->world, "m", message_came, g));
    assert_ok(r, wits_key_observe(r->world, agent, named(r, "spot"), named(r, "k"), &ids.of_key));
    assert_ok(r, wits_observe(r->world, agent, named(r, "m"), 0, named(r, "m"), &ids.of_messages));
    return ids;
}

// M24, X33
static void requests_and_observers_of_an_abandoned_timeline_are_stale(void** state)
{
    (void)state;
    game *g = open_game(), *never = open_game();
    wits_world* world = g->r->world;
    wits_entity agent = spawn(g->r, "worker", (wits_vec3){0});
    spawn(never->r, "worker", (wits_vec3){0});
    buffer save = save_of(g);
    drawn_ids old = draw_ids(g, agent);
    restore(g, save);
    steps(g->r, 1), steps(never->r, 1);
    drawn_ids ids = draw_ids(g, agent), same = draw_ids(never, agent);
    assert_memory_equal(&ids, &same, sizeof ids);
    assert_true(old.own != ids.own && wits_request_serial(old.own) == 1 && wits_request_serial(ids.own) == 1);
    assert_true(ids.own < ids.chore && ids.chore < ids.query && ids.query < ids.hold);

    wits_ai_task_finish(world, agent, old.chore, WITS_AI_TASK_SUCCESS);
    assert_int_equal(wits_query_cancel(world, old.query), WITS_ERROR_STALE);
    wits_release_hold(world, agent, old.hold);
    wits_key_unobserve(world, agent, old.of_key);
    wits_unobserve(world, agent, old.of_messages);
    forget_events(g->r), forget_events(never->r);
    assert_same_future(g, never);
    buffer_free(&save);
    close_game(g), close_game(never);
}

static void answer_later(void* user, const wits_world* world, const wits_visibility_question* question,
                         wits_visibility_answer* answer)
{
    (void)world;
    *(wits_visibility_question*)user = *question;
    answer->result = WITS_VISIBILITY_PENDING;
}

// X33, X34
static void only_a_saved_question_may_be_answered_after_a_restore(void** state)
{
    (void)state;
    game *g = open_game(), *never = open_game(), *both[] = {g, never};
    wits_visibility_question asked[2];
    for (uint32_t i = 0; i < 2; i++) {
        rig* r = both[i]->r;
        load(r, "agents: {eye: {senses: [sight], team: 1}, thief: {team: 2}}");
        spawn(r, "eye", (wits_vec3){0});
        assert_ok(r, wits_register_visibility_callback(r->world, "later", answer_later, &asked[i]));
        assert_ok(r,
                  wits_set_visibility_callback(r->world, spawn(r, "thief", (wits_vec3){0, 0, 5}), named(r, "later")));
    }
    wits_visibility_answer visible = {WITS_VISIBLE, {0, 1, 5}, 1, 1};
    buffer before = save_of(g);
    steps(g->r, 1);
    wits_visibility_question old = asked[0];
    restore(g, before);
    steps(g->r, 1), steps(never->r, 1);
    assert_ok(g->r, wits_answer_visibility(g->r->world, &old, &visible));
    forget_events(g->r), forget_events(never->r);
    assert_same_future(g, never);

    buffer during = save_of(g);
    restore(never, during);
    wits_owed owed;
    assert_int_equal(wits_list_owed(never->r->world, &owed, 1), 1);
    assert_int_equal(owed.kind, WITS_OWED_VISIBILITY);
    assert_memory_equal(&owed.question, &asked[0], sizeof owed.question);
    assert_ok(never->r, wits_answer_visibility(never->r->world, &owed.question, &visible));
    steps(never->r, 1);
    assert_int_equal(count_events(never->r, WITS_EVENT_TARGET_UPDATED), 1);
    buffer_free(&before), buffer_free(&during);
    close_game(g), close_game(never);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_token_of_an_abandoned_timeline_is_stale),
        cmocka_unit_test(requests_and_observers_of_an_abandoned_timeline_are_stale),
        cmocka_unit_test(only_a_saved_question_may_be_answered_after_a_restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
