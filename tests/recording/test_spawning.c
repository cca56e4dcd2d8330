// A game that spawns named entities without end: the world, its saves and its recorder all stay the same size.
#include "recording/reels.h"
#include "wits/blackboard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIVE = 24, LIMIT = 300000 };

static const char definitions[] = "schemas: {s: {keys: {word: name, order: {type: name, shared: group}}}}\n"
                                  "trees: {t: {schema: s, root: {sequence: [{name: loiter, wait: 99}]}}}\n"
                                  "agents: {a: {tree: t}}";

typedef struct game {
    rig* r;
    wits_recorder* recorder;
    wits_entity alive[ALIVE];
    uint32_t spawned;
} game;

typedef struct label {
    char text[32];
} label;

static label numbered(const char* word, uint64_t number)
{
    label made;
    snprintf(made.text, sizeof made.text, "%s%u", word, (unsigned)number);
    return made;
}

static wits_entity spawn_as(rig* r, wits_name name, wits_name group, wits_name tag)
{
    wits_entity_desc desc;
    wits_entity_defaults(&desc, sizeof desc);
    desc.name = name;
    desc.group = group;
    desc.tags = (wits_names){&tag, 1, 0};
    wits_entity entity = {0};
    assert_ok(r, wits_spawn(r->world, wits_name_of("a"), &desc, &entity));
    return entity;
}

// Replaces one entity in each step.
static void churn(game* g, uint32_t count)
{
    wits_world* world = g->r->world;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t n = ++g->spawned;
        wits_entity* entity = &g->alive[n % ALIVE];
        wits_entity_destroy(world, *entity);
        *entity = spawn_as(g->r, named(g->r, numbered("npc_", n).text), named(g->r, numbered("squad_", n / 2).text),
                           named(g->r, numbered("wave_", n).text));
        set_key(g->r, *entity, "word", wits_name_value(wits_intern_transient(world, numbered("word.", n).text)));
        set_key(g->r, *entity, "order", wits_name_value(wits_intern_transient(world, numbered("order.", n).text)));
        assert_ok(g->r, wits_watch(world, *entity, n % 8 == 0));
        assert_ok(g->r, wits_step(world, 1.0 / 60));
        assert_ok(g->r, g->recorder ? wits_recorder_capture(g->recorder) : WITS_OK);
    }
}

static size_t save_size(rig* r)
{
    buffer save = {0};
    assert_ok(r, wits_save(r->world, NULL, 0, buffer_write, &save));
    size_t size = save.size;
    buffer_free(&save);
    return size;
}

static uint64_t bytes_of(const rig* r)
{
    wits_world_stats stats;
    wits_world_get_stats(r->world, &stats, sizeof stats);
    return stats.bytes;
}

// X43, X44
static void memory_and_saves_stay_flat_and_the_living_keep_their_names(void** state)
{
    game g = {.r = *state};
    load(g.r, definitions);
    churn(&g, 3000);
    uint64_t bytes = bytes_of(g.r);
    size_t size = save_size(g.r);
    for (uint32_t round = 0; round < 6; round++) {
        // Each round is a new process, which loads the save of the one before.
        rig* next = rig_create(NULL);
        load(next, definitions);
        save_and_restore(g.r, next);
        rig_destroy(g.r);
        *state = g.r = next;
        churn(&g, 3000);
    }
    assert_in_range(bytes_of(g.r), 0, bytes + 32768);
    assert_in_range(save_size(g.r), 0, size + 8192);
    for (uint32_t i = 0; i < ALIVE; i++) {
        uint64_t n = wits_entity_serial(g.alive[i]);
        assert_string_equal(wits_name_text(g.r->world, properties(g.r, g.alive[i]).name), numbered("npc_", n).text);
        assert_string_equal(wits_name_text(g.r->world, get_key(g.r, g.alive[i], "word").name),
                            numbered("word.", n).text);
    }
}

// X43
static void a_text_that_is_held_stays(void** state)
{
    game g = {.r = *state};
    rig* r = g.r;
    load(r, definitions);
    wits_entity_destroy(r->world, spawn_as(r, named(r, "from_the_start"), 0, 0));
    wits_name waited = (steps(r, 1), named(r, "held_over_a_step"));
    named(r, "never_used");
    wits_name reused = named(r, "reused"), in_key = named(r, "in_a_key");
    wits_entity keeper = spawn_as(r, named(r, "alive"), 0, 0);
    set_key(r, keeper, "word", wits_name_value(in_key));
    wits_entity_destroy(r->world, spawn_as(r, reused, in_key, named(r, "npc.boss")));
    wits_entity_destroy(r->world, spawn_as(r, wits_name_keep(r->world, named(r, "kept")), named(r, "gone"), 0));
    steps(r, 1);
    wits_entity_destroy(r->world, spawn_as(r, waited, reused, 0));
    churn(&g, 1000);
    // A restore that fails, and one that does not, leave the counts right.
    assert_int_not_equal(wits_restore(r->world, "WITSSAVE", 8), WITS_OK);
    save_and_restore(r, r);
    churn(&g, 1000);
    static const char* const texts[] = {"from_the_start", "held_over_a_step", "never_used", "reused", "in_a_key",
                                        "alive",          "npc.boss",         "kept"};
    for (uint32_t i = 0; i < WITS_COUNT(texts); i++) {
        assert_string_equal(wits_name_text(r->world, wits_name_of(texts[i])), texts[i]);
    }
    assert_string_equal(wits_name_text(r->world, wits_name_of("gone")), "");
}

// X44
static void a_group_keeps_its_keys_while_it_has_members_and_for_a_while_after(void** state)
{
    game g = {.r = *state};
    rig* r = g.r;
    load(r, definitions);
    wits_name red = named(r, "red"), hold = named(r, "hold");
    wits_entity last = spawn_as(r, 0, red, 0);
    set_key(r, last, "order", wits_name_value(hold));
    churn(&g, 2000);
    wits_entity_destroy(r->world, last);
    churn(&g, 200);
    last = spawn_as(r, 0, red, 0);
    assert_int_equal(get_key(r, last, "order").name, hold);
    wits_entity_destroy(r->world, last);
    churn(&g, 2000);
    assert_int_equal(get_key(r, spawn_as(r, 0, red, 0), "order").name, 0);
}

static void check_every_frame(wits_recording* recording)
{
    for (uint32_t frame = 0; frame < wits_recording_frame_count(recording); frame++) {
        reel_seek(recording, frame);
        uint32_t count;
        const wits_recorded_body* bodies = wits_recording_bodies(recording, &count);
        for (uint32_t i = 0; i < count; i++) {
            uint64_t n = wits_entity_serial(bodies[i].entity);
            assert_string_equal(wits_recording_text(recording, bodies[i].name), numbered("npc_", n).text);
            wits_recorded_mind mind;
            if (bodies[i].watched) {
                assert_int_equal(wits_recording_mind(recording, bodies[i].entity, &mind), WITS_OK);
                assert_string_equal(wits_recording_text(recording, mind.brain), "t");
            }
        }
        const wits_recorded_element* elements = wits_recording_tree(recording, wits_name_of("t"), &count);
        assert_int_equal(count, 2);
        assert_string_equal(wits_recording_text(recording, elements[1].element.label), "loiter");
        const wits_event* events;
        assert_int_equal(wits_recording_events(recording, frame, &events, &count), WITS_OK);
        for (uint32_t i = 0; i < count; i++) {
            assert_string_equal(wits_recording_entity_name(recording, events[i].agent),
                                numbered("npc_", wits_entity_serial(events[i].agent)).text);
        }
    }
}

// X42
static void a_limited_recorder_keeps_its_size_and_its_history(void** state)
{
    game g = {.r = *state};
    load(g.r, definitions);
    wits_recorder_desc desc;
    wits_recorder_defaults(&desc, sizeof desc);
    desc.byte_limit = LIMIT;
    assert_ok(g.r, wits_recorder_create(g.r->world, &desc, &g.recorder));
    uint32_t first_count = 0;
    for (uint32_t round = 0; round < 8; round++) {
        churn(&g, 1500);
        reel made = {.visible = SIZE_MAX};
        assert_ok(g.r, wits_recorder_write(g.recorder, buffer_write, &made.bytes));
        assert_in_range(made.bytes.size, LIMIT / 2, LIMIT);
        wits_recording* recording = reel_open(&made);
        uint32_t count = wits_recording_frame_count(recording);
        first_count = first_count ? first_count : count;
        assert_in_range(count, first_count * 3 / 4, first_count * 4 / 3);
        check_every_frame(recording);
        wits_recording_close(recording);
        buffer_free(&made.bytes);
    }
    wits_recorder_destroy(g.recorder);
}

static uint32_t kinds_of_next_step(rig* r)
{
    uint32_t count, kinds = 0;
    assert_ok(r, wits_step(r->world, 0.1));
    const wits_event* events = wits_events(r->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        kinds |= 1u << events[i].kind;
        assert_int_equal(events[i].flags, 0);
    }
    return kinds;
}

// X45
static void a_recorder_leaves_the_games_events_as_they_were(void** state)
{
    rig* r = *state;
    load(r, definitions);
    const uint64_t created = WITS_EVENT_BIT(WITS_EVENT_ENTITY_CREATED);
    wits_events_subscribe(r->world, created);
    wits_recorder_desc desc;
    wits_recorder_defaults(&desc, sizeof desc);
    desc.byte_limit = LIMIT;
    wits_recorder* recorder;
    assert_ok(r, wits_recorder_create(r->world, &desc, &recorder));
    wits_entity agent = spawn_as(r, 0, 0, 0);
    assert_int_equal(kinds_of_next_step(r), created);
    assert_ok(r, wits_recorder_capture(recorder));
    assert_int_equal(wits_events_subscribed(r->world), created);

    // What counts is the subscription when the event happened.
    wits_log(r->world, agent, "too early");
    wits_events_subscribe(r->world, WITS_ALL_EVENTS);
    assert_int_equal(kinds_of_next_step(r), 0);
    wits_events_subscribe(r->world, created);
    wits_log(r->world, agent, "for the recorder");
    wits_recorder_destroy(recorder);
    spawn_as(r, 0, 0, 0);
    assert_int_equal(kinds_of_next_step(r), created);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(memory_and_saves_stay_flat_and_the_living_keep_their_names),
        RIG_TEST(a_text_that_is_held_stays),
        RIG_TEST(a_group_keeps_its_keys_while_it_has_members_and_for_a_while_after),
        RIG_TEST(a_limited_recorder_keeps_its_size_and_its_history),
        RIG_TEST(a_recorder_leaves_the_games_events_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
