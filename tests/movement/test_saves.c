// Saving movement at any moment, and running out of memory.
#include "movement/host.h"

#include <stdlib.h>

#define AGENTS 6

static const char definitions[] =
    "wits: 1\n"
    "routes: {beat: [[3, 0, 0], {point: [3, 0, 3], wait: 0.5, yaw: 90}, [-3, 0, 0]]}\n"
    "trees: {t: {root: {sequence: [{follow_route: {route: beat, mode: ping_pong}, services: [scan]}]}}}\n"
    "agents: {a: {tree: t}}\n";

static void wait_at_links(void* user, wits_world* world, const wits_event* event)
{
    (void)user, (void)world, (void)event;
}

static script* set_up(rig* r)
{
    load(r, definitions);
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_LINK_REACHED, wait_at_links, NULL));
    wits_settings settings;
    wits_settings_get(r->world, &settings, sizeof settings);
    settings.path_budget = 1;
    assert_ok(r, wits_settings_set(r->world, &settings));
    named(r, "hands");
    script* nav = use_script(r);
    nav->walls[nav->wall_count++] = (wits_wall){AT(-9, 0, 4), AT(9, 0, 4)};
    return nav;
}

static void populate(rig* r, wits_entity* agents)
{
    for (uint32_t i = 0; i < AGENTS; i++) {
        agents[i] = spawn(r, "a", AT((float)i, 0, -2));
    }
}

// One seeded call of the host's, whose result is of no concern.
static wits_result meddle(wits_world* world, const wits_entity* agents, uint64_t seed)
{
    wits_entity agent = agents[random_below(&seed, AGENTS)], other = agents[random_below(&seed, AGENTS)];
    wits_vec3 point = AT(random_between(&seed, -4, 4), 0, random_between(&seed, -4, 4));
    wits_move_desc move = random_below(&seed, 2) ? to_point(point) : to_entity(other);
    const char* const resources[] = {"movement", "logic", "hands"};
    wits_name resource = wits_name_of(resources[random_below(&seed, 3)]);
    wits_ai_task_desc task;
    wits_ai_task_defaults(&task, sizeof task);
    task.priority = (int32_t)random_below(&seed, 256);
    task.overlap = random_below(&seed, 4);
    task.continuous = random_below(&seed, 4) == 0;
    task.lock_logic = random_below(&seed, 4) == 0;
    wits_focus focus = {.kind = 1 + random_below(&seed, 3), .vector = point, .entity = other};
    wits_waypoint points[40] = {{point, 0}};
    wits_move_info info = {0};
    switch (random_below(&seed, 16)) {
    case 0:
        return wits_move_to(world, agent, &move, NULL);
    case 1:
        return wits_move_task_start(world, agent, &move, &task, NULL);
    case 2:
        return wits_pause_move(world, agent, 0);
    case 3:
        return wits_abort_move(world, agent, 0);
    case 4:
        return wits_lock(world, agent, resource, WITS_LOCK_REACTION);
    case 5:
        return wits_set_focus(world, agent, random_below(&seed, 3), &focus);
    case 6:
        return wits_hold_focus(world, agent, random_below(&seed, 3), &focus, NULL);
    case 7:
        return wits_notify_teleport(world, agent);
    case 8:
        return wits_invalidate_paths_in(world, AT(0, 0, 0), AT(1, 1, 1), true, NULL);
    case 9:
        wits_move_get(world, agent, &info, sizeof info);
        return wits_answer_path(world, info.request, &(wits_path){WITS_PATH_PARTIAL, 40, points, 0, 0});
    case 10:
    case 11:
        return wits_finish_link(world, agent, random_below(&seed, 8) != 0);
    case 12:
    case 13:
        return wits_resume_move(world, agent, 0);
    default:
        return wits_force_unlock(world, agent, resource);
    }
}

static void vary_answers(script* nav, uint64_t* seed)
{
    nav->status = random_below(seed, 4) ? WITS_PATH_COMPLETE : random_below(seed, WITS_PATH_SEARCH_LIMIT + 1);
    nav->corner_count = 0;
    for (uint32_t i = random_below(seed, 3); i > 0; i--) {
        add_corner(nav, AT(random_between(seed, -3, 3), 0, random_between(seed, -3, 3)), random_below(seed, 6) == 0);
    }
}

// X10, X12, N20, N28
static void a_restored_world_goes_on_as_the_original_does(void** state)
{
    rig *original = *state, *copy = rig_create(NULL);
    set_up(original);
    script* nav = set_up(copy); // The two share it.
    // Its answers change in each step, which a restore would take for an edited level.
    nav->only_answers_moves = true;
    wits_entity agents[AGENTS];
    populate(original, agents);
    save_and_restore(original, copy);
    uint64_t seed = 7;
    for (uint32_t step = 0; step < 3000; step++) {
        vary_answers(nav, &seed);
        assert_int_equal(meddle(original->world, agents, seed), meddle(copy->world, agents, seed));
        if (step % 7 == 0) {
            save_and_restore(copy, copy);
        }
        step_by(original, 0.1);
        step_by(copy, 0.1);
        if (step % 5 == 0) {
            save_and_restore(copy, copy);
        }
        obey(original, 0.1);
        obey(copy, 0.1);
        assert_true(wits_world_hash(original->world) == wits_world_hash(copy->world));
    }
    for (uint32_t i = 0; i < AGENTS; i++) {
        assert_ok(original, wits_entity_destroy(original->world, agents[i]));
    }
    steps(original, 1);
    assert_true(count_events(original, WITS_EVENT_LINK_REACHED) > 10);
    assert_int_equal(count_events(original, WITS_EVENT_MOVE_FINISHED), count_events(original, WITS_EVENT_MOVE_STARTED));
    rig_destroy(copy);
}

typedef struct meddler {
    wits_entity agents[AGENTS];
    uint64_t seed;
    uint32_t depth;
} meddler;

static void meddle_from_a_callback(void* user, wits_world* world, const wits_event* event)
{
    meddler* m = user;
    uint32_t choice = random_below(&m->seed, 200);
    m->depth++;
    if (choice == 0) {
        wits_entity_destroy(world, event->agent);
    } else if (choice < 4) {
        wits_mover_remove(world, event->agent);
        wits_mover_configure(world, event->agent, NULL);
    } else if (choice < 10) {
        wits_brain_restart(world, event->agent);
    } else if (choice < 150 && m->depth < 6) {
        const wits_entity itself[AGENTS] = {event->agent, event->agent, event->agent,
                                            m->agents[0], m->agents[1], event->agent};
        meddle(world, itself, m->seed);
    }
    m->depth--;
}

// N20, N26, M9
static void every_move_ends_once_whatever_its_callbacks_do(void** state)
{
    rig* r = *state;
    script* nav = set_up(r);
    meddler m = {.seed = 11};
    populate(r, m.agents);
    const uint32_t kinds[] = {WITS_EVENT_MOVE_FINISHED, WITS_EVENT_LINK_REACHED, WITS_EVENT_AI_TASK_FINISHED};
    for (uint32_t i = 0; i < WITS_COUNT(kinds); i++) {
        assert_ok(r, wits_set_handler(r->world, kinds[i], meddle_from_a_callback, &m));
    }
    for (uint32_t step = 0; step < 20000; step++) {
        vary_answers(nav, &m.seed);
        meddle(r->world, m.agents, m.seed);
        play(r, 1);
        wits_entity* agent = &m.agents[step % AGENTS];
        *agent = wits_entity_alive(r->world, *agent) ? *agent : spawn(r, "a", AT(0, 0, 0));
        if (step % 50 == 0) {
            save_and_restore(r, r);
        }
    }
    for (uint32_t i = 0; i < AGENTS; i++) {
        wits_entity_destroy(r->world, m.agents[i]);
    }
    steps(r, 1);
    assert_true(count_events(r, WITS_EVENT_MOVE_STARTED) > 1000);
    assert_int_equal(count_events(r, WITS_EVENT_MOVE_FINISHED), count_events(r, WITS_EVENT_MOVE_STARTED));
    for (uint32_t i = 0; i < WITS_COUNT(kinds); i++) {
        assert_ok(r, wits_set_handler(r->world, kinds[i], NULL, NULL));
    }
}

// X10
static void goals_at_the_ends_of_the_number_range_leave_the_world_sound(void** state)
{
    rig* r = *state;
    wits_entity agent = add_mover(r, AT(-3e38f, 0, 0));
    SET_MOVER(r, agent, avoidance, true);
    start_move(r, agent, to_point(AT(3e38f, 0, 0)));
    wits_focus focus = {.kind = WITS_FOCUS_POINT, .vector = AT(3e38f, 0, 3e38f)};
    assert_ok(r, wits_set_focus(r->world, agent, WITS_SLOT_GAMEPLAY, &focus));
    play(r, 3);
    save_and_restore(r, r);
    play_out(r, agent);
    assert_string_equal(results(r), "blocked");
}

static void* allocate_unless_told_not_to(void* refusing, size_t size, size_t alignment)
{
    (void)alignment;
    return *(bool*)refusing ? NULL : malloc(size);
}

static void release_block(void* user, void* block, size_t size)
{
    (void)user, (void)size;
    free(block);
}

// M8
static void a_call_that_runs_out_of_memory_changes_nothing(void** state)
{
    (void)state;
    bool refusing = false;
    wits_world_desc desc;
    wits_world_defaults(&desc, sizeof desc);
    desc.allocator = &(wits_allocator){allocate_unless_told_not_to, release_block, &refusing};
    rig* r = rig_create(&desc);
    script* nav = set_up(r);
    wits_events_subscribe(r->world, 0);
    wits_entity agents[AGENTS];
    populate(r, agents);
    uint32_t refusals = 0;
    uint64_t seed = 3;
    for (uint32_t step = 0; step < 600; step++) {
        vary_answers(nav, &seed);
        uint64_t hash = wits_world_hash(r->world);
        refusing = true;
        wits_result result = meddle(r->world, agents, seed);
        refusing = false;
        refusals += result == WITS_ERROR_NO_MEMORY;
        assert_true(result == WITS_OK || wits_world_hash(r->world) == hash);
        play(r, 1);
    }
    assert_true(refusals > 10);
    rig_destroy(r);
}

static void patrols_allocate_nothing_once_warmed_up(void** state)
{
    rig* r = *state;
    wits_entity agents[AGENTS];
    set_up(r);
    wits_events_subscribe(r->world, 0);
    populate(r, agents);
    play(r, 150);
    wits_world_stats before, after;
    wits_world_get_stats(r->world, &before, sizeof before);
    play(r, 600);
    wits_world_get_stats(r->world, &after, sizeof after);
    assert_int_equal(after.allocations, before.allocations);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_restored_world_goes_on_as_the_original_does),
        RIG_TEST(every_move_ends_once_whatever_its_callbacks_do),
        RIG_TEST(goals_at_the_ends_of_the_number_range_leave_the_world_sound),
        RIG_TEST(a_call_that_runs_out_of_memory_changes_nothing),
        RIG_TEST(patrols_allocate_nothing_once_warmed_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
