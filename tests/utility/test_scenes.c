// Whole scenes in the sandbox: an hour of village.yaml, judged from its events, and the reference scenario.
#include "support/scenes.h"
#include "wits/utility.h"

#include <math.h>
#include <stdio.h>

#define BEHAVIOR_EVENTS (WITS_EVENT_BIT(WITS_EVENT_BEHAVIOR_STARTED) | WITS_EVENT_BIT(WITS_EVENT_BEHAVIOR_ENDED))

static play* open_scene(const char* path)
{
    play* p = play_open((sandbox_desc){.path = path, .judge = true}, NULL);
    assert_string_equal(sandbox_text_get(&p->problems), "");
    return p;
}

#define VILLAGERS 6 // The scene's first entities.
#define HOUR 3600.0
// Someone is stuck who has not finished anything for this long.
#define LONGEST_WAIT 180.0
// Someone dithers who drops a behavior this soon after taking it up, other than to flee.
#define SHORTEST_RUN 3.0

enum { FLEE, EAT, REST, WORK, LOITER, BEHAVIOR_COUNT };

typedef struct diary {
    double started_at, completed_at;
    bool cut_short;
    wits_entity claimed;
    uint32_t completed[BEHAVIOR_COUNT];
} diary;

static void note_start(diary* diaries, diary* own, const wits_event* event, double now)
{
    assert_true(!own->cut_short || event->index == FLEE);
    own->started_at = now;
    for (uint32_t i = 0; (event->index == EAT || event->index == WORK) && i < VILLAGERS; i++) {
        assert_int_not_equal(diaries[i].claimed.id, event->other.id);
    }
    own->claimed = event->other;
}

static void note_end(diary* own, const wits_event* event, double now)
{
    assert_true(event->code == WITS_OUTCOME_COMPLETED || event->code == WITS_OUTCOME_INTERRUPTED);
    own->claimed = (wits_entity){0};
    own->cut_short = event->index != LOITER && now - own->started_at < SHORTEST_RUN;
    if (event->code == WITS_OUTCOME_COMPLETED && event->index != LOITER) {
        own->completed[event->index]++;
        own->completed_at = now;
    }
}

static void keep_diaries(void* user, sandbox* box, const wits_event* events, uint32_t count)
{
    diary* diaries = user;
    double now = wits_now(sandbox_world(box));
    for (const wits_event* event = events; event < events + count; event++) {
        uint32_t who = sandbox_entity_index(box, event->agent);
        if (who < VILLAGERS && event->kind == WITS_EVENT_BEHAVIOR_STARTED) {
            note_start(diaries, &diaries[who], event, now);
        } else if (who < VILLAGERS && event->kind == WITS_EVENT_BEHAVIOR_ENDED) {
            note_end(&diaries[who], event, now);
        }
    }
    for (uint32_t i = 0; i < VILLAGERS; i++) {
        assert_near(diaries[i].completed_at, now, LONGEST_WAIT);
    }
}

// X24
static void the_village_runs_for_an_hour_with_nobody_stuck_or_dithering(void** state)
{
    (void)state;
    play* p = open_scene(PROJECT_FOLDER "/tests/utility/village.yaml");
    diary diaries[VILLAGERS] = {0};
    assert_int_equal(sandbox_add_sink(p->box, BEHAVIOR_EVENTS, keep_diaries, diaries), WITS_OK);
    play_and_judge(p);
    play_until(p, HOUR);
    assert_string_equal(sandbox_text_get(&p->warnings), "");
    for (uint32_t i = 0; i < VILLAGERS; i++) {
        assert_in_range(diaries[i].completed[FLEE], 2, 40);
        assert_in_range(diaries[i].completed[EAT], 10, 40);
        assert_in_range(diaries[i].completed[REST], 4, 20);
        assert_in_range(diaries[i].completed[WORK], 50, 200);
    }
    play_close(p);
}

// U24
static void the_acceptance_scene_passes(void** state)
{
    (void)state;
    const char* path = shared_file("scenes/pass/utility_commits.yaml");
    if (!path) {
        skip();
    }
    play* p = open_scene(path);
    play_and_judge(p);
    play_close(p);
}

#define WANDERERS                                                                                                      \
    "schemas: {wanderer: {keys: {goal: vector}}}\n"                                                                    \
    "queries: {somewhere: {generator: donut, tests: [{path: {purpose: filter}}, {random: {purpose: score}}]}}\n"       \
    "archetypes: {wander: {schema: wanderer, behaviors: [{name: wander, considerations: [{constant: 1}],\n"            \
    "  actions: [{run_query: {query: somewhere, key: goal}}, {move_to: goal}]}]}}\n"                                   \
    "trees: {wander: {schema: wanderer, root: {sequence: [{run_query: {query: somewhere, key: goal}}, {move_to: "      \
    "goal}]}}}\n"                                                                                                      \
    "agents: {scorer: {archetype: wander}, walker: {tree: wander}}\n"                                                  \
    "scene:\n"                                                                                                         \
    "  seconds: 300\n"                                                                                                 \
    "  dt: 0.05\n"                                                                                                     \
    "  entities: [{name: a, agent: scorer, position: anywhere}, {name: b, agent: walker, position: anywhere}]\n"       \
    "  expect: [{event: behavior_ended, outcome: failed, count: 0}]\n"

static void note_arrivals(void* user, sandbox* box, const wits_event* events, uint32_t count)
{
    double* arrived_at = user;
    double now = wits_now(sandbox_world(box));
    for (uint32_t i = 0; i < count; i++) {
        if (events[i].kind == WITS_EVENT_MOVE_FINISHED && events[i].detail == wits_name_of("success")) {
            arrived_at[sandbox_entity_index(box, events[i].agent)] = now;
        }
    }
    assert_near(fmin(arrived_at[0], arrived_at[1]), now, 60);
}

static void expect_endless_wandering(const char* level)
{
    char yaml[2000];
    snprintf(yaml, sizeof yaml, WANDERERS "  %s\n", level);
    play* p = play_text(yaml);
    double arrived_at[2] = {0};
    assert_int_equal(sandbox_add_sink(p->box, WITS_EVENT_BIT(WITS_EVENT_MOVE_FINISHED), note_arrivals, arrived_at),
                     WITS_OK);
    play_and_judge(p);
    play_close(p);
}

// U32
static void an_agent_queries_walks_and_repeats(void** state)
{
    (void)state;
    expect_endless_wandering("boxes: [{min: [-20, -1, -20], max: [20, 0, 20]}, {min: [-9, 0, -1], max: [9, 3, 1]}]");
}

// U32
static void it_does_so_in_the_dungeon(void** state)
{
    (void)state;
    const char* path = shared_file("data/levels/dungeon.obj");
    if (!path) {
        skip();
    }
    char level[600];
    snprintf(level, sizeof level, "level: '%s'", path);
    expect_endless_wandering(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_village_runs_for_an_hour_with_nobody_stuck_or_dithering),
        cmocka_unit_test(the_acceptance_scene_passes),
        cmocka_unit_test(an_agent_queries_walks_and_repeats),
        cmocka_unit_test(it_does_so_in_the_dungeon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
