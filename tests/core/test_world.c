// Entities, time, the order of the step, and what a faulty call does.
#include "core/hooks.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const wits_vec3 origin = {0, 0, 0};

// M2
static void an_entity_starts_from_the_defaults(void** state)
{
    rig* r = *state;
    wits_entity entity;
    assert_ok(r, wits_entity_create(r->world, NULL, &entity));
    wits_entity_desc desc = properties(r, entity);
    assert_true(desc.forward.z == 1 && desc.visibility == 1 && desc.radius == 0.4f && desc.height == 1.8f);
    assert_true(desc.eye_height == 1.7f);
    assert_true(desc.team == WITS_NO_TEAM && desc.kind == 0 && desc.tags.count == 0 && !desc.is_character);

    wits_name tags[] = {named(r, "loot.gold"), named(r, "loot.gold")};
    desc.tags = (wits_names){tags, 2, 0};
    desc.kind = named(r, "npc.guard");
    desc.forward = (wits_vec3){5, 0, 0};
    assert_ok(r, wits_entity_set(r->world, entity, &desc));
    assert_true(properties(r, entity).forward.x == 1 && properties(r, entity).tags.count == 1);
    assert_true(wits_entity_has_tag(r->world, entity, named(r, "loot")) &&
                wits_entity_is_kind(r->world, entity, named(r, "npc")));
    assert_ok(r, wits_entity_remove_tag(r->world, entity, tags[0]));
    assert_false(wits_entity_has_tag(r->world, entity, named(r, "loot")));
}

// M2
static void ids_are_never_reused_and_lists_keep_creation_order(void** state)
{
    rig* r = *state;
    wits_entity alive[64], listed[64], newest = {0};
    uint32_t count = 0;
    uint64_t seed = 4;
    for (uint32_t round = 0; round < 3000; round++) {
        if (count == 64 || (count > 0 && random_below(&seed, 2))) {
            uint32_t victim = random_below(&seed, count);
            wits_entity dead = alive[victim];
            assert_ok(r, wits_entity_destroy(r->world, dead));
            memmove(&alive[victim], &alive[victim + 1], (--count - victim) * sizeof *alive);
            assert_int_equal(wits_entity_destroy(r->world, dead), WITS_ERROR_STALE);
        } else {
            alive[count] = add_character(r, origin);
            assert_true(alive[count].id > newest.id);
            newest = alive[count++];
        }
        assert_int_equal(wits_entity_list(r->world, listed, 64), count);
        assert_int_equal(memcmp(listed, alive, count * sizeof *alive), 0);
    }
}

// M3
static void one_id_addresses_every_part_of_an_agent(void** state)
{
    rig* r = *state;
    load(r, "{schemas: {s: {keys: {n: int}}}, trees: {t: {schema: s, root: {sequence: [{wait: 9}]}}},"
            " agents: {a: {tree: t, senses: {sight: {}}}}}");
    wits_entity agent = spawn(r, "a", origin);
    steps(r, 1);
    assert_int_equal(wits_key_entity(r->world, agent, named(r, "self")).id, agent.id);
    assert_int_equal(wits_brain_state(r->world, agent), WITS_BRAIN_RUNNING);
    assert_contains(snapshot_text(r, agent, WITS_DEBUG_PERCEPTION), "sight");
    assert_int_equal(wits_blackboard_create(r->world, agent, named(r, "s")), WITS_ERROR_INVALID);
}

static void try_what_callbacks_may_not(const wits_call* call)
{
    buffer save = {0};
    assert_int_equal(wits_step(call->world, 0.1), WITS_ERROR_NOT_NOW);
    assert_int_equal(wits_save(call->world, NULL, 0, buffer_write, &save), WITS_ERROR_NOT_NOW);
    assert_int_equal(wits_restore(call->world, "", 0), WITS_ERROR_NOT_NOW);
    assert_int_equal(wits_reload(call->world, NULL, NULL, NULL), WITS_ERROR_NOT_NOW);
    wits_world_destroy(call->world);
    wits_log(call->world, call->agent, "tried");
}

// M4, M9
static void a_bad_dt_or_a_step_from_a_callback_is_refused(void** state)
{
    rig* r = *state;
    static hooks set = {.on_tick = try_what_callbacks_may_not};
    register_hooks(r, &set);
    add_host_agent(r);
    assert_int_equal(wits_step(r->world, -1), WITS_ERROR_INVALID);
    assert_int_equal(wits_step(r->world, NAN), WITS_ERROR_INVALID);
    assert_int_equal(wits_step(r->world, INFINITY), WITS_ERROR_INVALID);
    step_by(r, 0);
    assert_string_equal(logs(r), "start tried");
    assert_true(wits_step_count(r->world) == 1 && wits_now(r->world) == 0);
}

// M4
static void a_sighting_reaches_the_brain_and_the_mover_in_one_step(void** state)
{
    rig* r = *state;
    load(r, "{schemas: {s: {keys: {target: entity}}},"
            " trees: {t: {schema: s, root: {sequence: [{move_to: target}]}}},"
            " agents: {a: {tree: t, senses: {sight: {}}, trackers: [{key: target}]}}}");
    spawn(r, "a", origin);
    add_character(r, (wits_vec3){0, 0, 9});
    steps(r, 1);
    const wits_event *seen = last_event(r, WITS_EVENT_TARGET_UPDATED), *written = last_event(r, WITS_EVENT_KEY_CHANGED);
    assert_true(seen->id < written->id && written->id < last_event(r, WITS_EVENT_MOVE_STARTED)->id);
    assert_int_equal(last_event(r, WITS_EVENT_MOVE_STARTED)->cause, last_event(r, WITS_EVENT_TASK_STARTED)->id);
}

// M5
static void timers_stay_exact_after_thirty_days(void** state)
{
    rig* r = *state;
    load(r, "{trees: {t: {root: {sequence: [{wait: 0.5}, {log: due}, {wait: 99}]}}}, agents: {a: {tree: t}}}");
    step_by(r, 30 * 86400.0);
    for (uint32_t i = 0; i < 600000; i++) {
        assert_ok(r, wits_step(r->world, 1.0 / 60));
    }
    assert_near(wits_now(r->world), 30 * 86400.0 + 10000, 1e-8);
    spawn(r, "a", origin);
    for (uint32_t i = 0; i < 30; i++) {
        step_by(r, 1.0 / 60);
    }
    assert_string_equal(logs(r), "");
    step_by(r, 1.0 / 60);
    assert_string_equal(logs(r), "due");
}

static uint64_t step_of_first_wake(uint64_t rng_key, uint32_t other_agents)
{
    rig* r = rig_create(&(wits_world_desc){.struct_size = sizeof(wits_world_desc), .rng_key = rng_key});
    load(r, "{trees: {t: {root: {sequence: [{wait: {time: 1, random_deviation: 1}}, {wait: {time: 20, "
            "random_deviation: 19}}, {log: up}]}}},"
            " agents: {a: {tree: t}}}");
    wits_entity first = spawn(r, "a", origin);
    for (uint32_t i = 0; i < other_agents; i++) {
        spawn(r, "a", origin);
    }
    steps(r, 420);
    uint64_t step = 0;
    for (uint32_t i = r->event_count; i-- > 0;) {
        step = r->events[i].kind == WITS_EVENT_LOG && r->events[i].agent.id == first.id ? r->event_steps[i] : step;
    }
    rig_destroy(r);
    return step;
}

// M6, M7
static void draws_follow_the_key_and_ignore_other_agents(void** state)
{
    (void)state;
    assert_true(step_of_first_wake(7, 0) > 0);
    assert_int_equal(step_of_first_wake(7, 0), step_of_first_wake(7, 5));
    assert_int_not_equal(step_of_first_wake(7, 0), step_of_first_wake(8, 0));
}

// M8
static void each_number_of_a_transform_has_to_be_finite(void** state)
{
    rig* r = *state;
    wits_entity entity = add_character(r, origin);
    const float values[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, FLT_TRUE_MIN};
    for (uint32_t i = 0; i < 9 * WITS_COUNT(values); i++) {
        float numbers[9] = {0, 0, 0, 1, 1, 1, 0, 0, 0};
        numbers[i % 9] = values[i / 9];
        wits_transform transform;
        memcpy(&transform, numbers, sizeof transform);
        assert_int_equal(wits_set_transforms(r->world, &entity, &transform, 1),
                         isfinite(values[i / 9]) ? WITS_OK : WITS_ERROR_INVALID);
    }
    assert_int_equal(wits_set_transforms(r->world, &entity, &(wits_transform){.forward.x = -0.0f}, 1),
                     WITS_ERROR_INVALID);
}

// M8
static void a_faulty_call_names_its_cause_and_changes_nothing(void** state)
{
    rig* r = *state;
    wits_entity pair[2] = {add_character(r, origin), add_character(r, origin)};
    uint64_t hash = wits_world_hash(r->world);
    wits_transform moves[2] = {{{1, 0, 0}, {0, 0, 1}, origin}, {{NAN, 0, 0}, {0, 0, 1}, origin}};
    assert_int_equal(wits_set_transforms(r->world, pair, moves, 2), WITS_ERROR_INVALID);
    wits_entity_desc desc = properties(r, pair[0]);
    desc.visibility = 2;
    assert_int_equal(wits_entity_create(r->world, &desc, NULL), WITS_ERROR_INVALID);
    assert_contains(wits_last_error(r->world), "visibility must be from 0 to 1");
    assert_int_equal(wits_entity_create(r->world, &(wits_entity_desc){0}, NULL), WITS_ERROR_INVALID);
    assert_contains(wits_last_error(r->world), "struct_size");
    assert_int_equal(wits_entity_set_position(r->world, (wits_entity){12345}, origin), WITS_ERROR_STALE);
    assert_int_equal(wits_spawn(r->world, named(r, "nobody"), NULL, NULL), WITS_ERROR_NOT_FOUND);
    assert_int_equal(wits_set_tree(r->world, pair[0], named(r, "nothing"), true), WITS_ERROR_NOT_FOUND);
    assert_int_equal(wits_world_hash(r->world), hash);
}

static void descs_of_older_and_newer_headers_work(void** state)
{
    rig* r = *state;
    struct {
        wits_entity_desc desc;
        uint64_t future;
    } newer;
    wits_entity entity;
    wits_entity_defaults(&newer.desc, sizeof newer);
    assert_ok(r, wits_entity_create(r->world, &newer.desc, &entity));
    newer.future = 1;
    assert_int_equal(wits_entity_create(r->world, &newer.desc, &entity), WITS_ERROR_INVALID);
    newer.desc.struct_size = offsetof(wits_entity_desc, visibility);
    newer.desc.visibility = 99;
    assert_ok(r, wits_entity_create(r->world, &newer.desc, &entity));
    assert_true(properties(r, entity).visibility == 1);
}

static void destroy_the_other(const wits_call* call)
{
    wits_entity other = ((hooks*)call->user)->other;
    if (wits_entity_destroy(call->world, other) == WITS_OK) {
        assert_false(wits_entity_alive(call->world, other));
        wits_log(call->world, (wits_entity){0}, "destroyed");
    }
}

// M4, M9
static void an_entity_destroyed_in_a_step_is_dead_at_once_and_removed_last(void** state)
{
    rig* r = *state;
    static hooks set = {0};
    register_hooks(r, &set);
    add_host_agent(r);
    set.other = add_host_agent(r);
    wits_entity third = add_host_agent(r);
    steps(r, 1);
    forget_events(r);
    set.on_tick = destroy_the_other;
    assert_ok(r, send(r, set.other, "unheard", 0));
    assert_ok(r, send(r, third, "heard", 0));
    steps(r, 1);
    assert_string_equal(logs(r), "destroyed heard stop");
    set.other = third;
    steps(r, 1);
    assert_int_equal(count_events(r, WITS_EVENT_ENTITY_REMOVED), 2);
}

static void log_again(void* user, wits_world* world, const wits_event* event)
{
    ++*(uint32_t*)user;
    wits_log(world, event->agent, "again");
}

static void event_ids_advance_unheard_and_handlers_cannot_recurse_for_ever(void** state)
{
    rig* r = *state;
    wits_events_subscribe(r->world, 0);
    assert_ok(r, wits_log(r->world, (wits_entity){0}, "unheard"));
    wits_events_subscribe(r->world, WITS_EVENT_BIT(WITS_EVENT_LOG));
    assert_ok(r, wits_log(r->world, (wits_entity){0}, "heard"));
    steps(r, 2);
    assert_true(r->event_count == 1 && r->events[0].id == 2 && r->event_steps[0] == 1);

    uint32_t calls = 0;
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_LOG, log_again, &calls));
    assert_ok(r, wits_log(r->world, (wits_entity){0}, "first"));
    assert_int_equal(calls, 64);
    assert_contains(r->warnings.bytes, "nested");
    assert_int_equal(wits_set_handler(r->world, WITS_EVENT_NODE_ENTERED, log_again, &calls), WITS_ERROR_INVALID);
}

// M28, M29, M30
static void the_agent_category_shows_state_and_changes_none(void** state)
{
    rig* r = *state;
    static hooks set = {0};
    register_hooks(r, &set);
    wits_entity agent = add_host_agent(r);
    assert_ok(r, send(r, agent, "unwatched", 0));
    steps(r, 1);
    uint64_t hash = wits_world_hash(r->world);
    assert_ok(r, wits_watch(r->world, agent, true));
    assert_null(strstr(snapshot_text(r, agent, WITS_DEBUG_ALL), "unwatched"));
    assert_string_equal(snapshot_text(r, agent, 0), "");
    assert_int_equal(wits_world_hash(r->world), hash);

    for (uint32_t i = 0; i < 17; i++) {
        assert_ok(r, send(r, agent, i == 0 ? "oldest" : "ping", 0));
    }
    assert_ok(r, wits_entity_add_tag(r->world, agent, named(r, "armed")));
    assert_ok(r, wits_debug_text(r->world, agent, 1, "replaced", WITS_RED, 0.1));
    assert_ok(r, wits_debug_text(r->world, agent, 1, "shown", WITS_RED, 0.3));
    steps(r, 2);
    assert_ok(r, wits_brain_pause(r->world, agent, "cutscene"));
    assert_ok(r, send(r, agent, "waiting", 0));
    const char* text = snapshot_text(r, agent, WITS_DEBUG_AGENT);
    const char* parts[] = {"team none, tags armed", "host host, paused",         "cutscene",
                           "queued messages: 1",    "0.20 s: ping, 0 observers", "shown"};
    for (size_t i = 0; i < sizeof parts / sizeof(const char*); i++) {
        assert_contains(text, parts[i]);
    }
    assert_true(!strstr(text, "oldest") && !strstr(text, "replaced"));
    steps(r, 1);
    assert_null(strstr(snapshot_text(r, agent, WITS_DEBUG_AGENT), "shown"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(an_entity_starts_from_the_defaults),
        RIG_TEST(ids_are_never_reused_and_lists_keep_creation_order),
        RIG_TEST(one_id_addresses_every_part_of_an_agent),
        RIG_TEST(a_bad_dt_or_a_step_from_a_callback_is_refused),
        RIG_TEST(a_sighting_reaches_the_brain_and_the_mover_in_one_step),
        RIG_TEST(timers_stay_exact_after_thirty_days),
        cmocka_unit_test(draws_follow_the_key_and_ignore_other_agents),
        RIG_TEST(each_number_of_a_transform_has_to_be_finite),
        RIG_TEST(a_faulty_call_names_its_cause_and_changes_nothing),
        RIG_TEST(descs_of_older_and_newer_headers_work),
        RIG_TEST(an_entity_destroyed_in_a_step_is_dead_at_once_and_removed_last),
        RIG_TEST(event_ids_advance_unheard_and_handlers_cannot_recurse_for_ever),
        RIG_TEST(the_agent_category_shows_state_and_changes_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
