// Saving, restoring and reloading.
#include "core/hooks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static hooks set;
static const wits_vec3 origin = {0, 0, 0};

// Definitions that differ in the parts given.
static const char* version(const char* more_keys, const char* patrol_task, const char* guard_options)
{
    static char yaml[1024];
    snprintf(yaml, sizeof yaml,
             "schemas: {s: {keys: {%s, n: int}}}\n"
             "trees:\n"
             "  patrol: {schema: s, root: {sequence: [%s]}}\n"
             "  rest: {schema: s, root: {sequence: [{wait: {time: 1, random_deviation: 0.5}}, {set_key: {key: n, "
             "value: 1}}, {log: rested}]}}\n"
             "agents: {guard: {%s}, sleeper: {tree: rest}}",
             more_keys, patrol_task, guard_options);
    return yaml;
}

#define GUARD "tree: patrol, senses: {sight: {}}"
#define FIRST_VERSION version("old: int, retyped: int", "probe", GUARD)

static rig* rig_with(const char* yaml)
{
    rig* r = rig_create(NULL);
    register_hooks(r, &set);
    load(r, yaml);
    return r;
}

typedef struct cast {
    rig* r;
    wits_entity guard, sleeper;
} cast;

static cast running_cast(void)
{
    rig* r = rig_with(FIRST_VERSION);
    cast made = {r, spawn(r, "guard", origin), spawn(r, "sleeper", (wits_vec3){0, 0, 5})};
    set_key(r, made.guard, "n", wits_int_value(7));
    steps(r, 3);
    forget_events(r);
    return made;
}

static uint32_t count_changes(rig* r, uint32_t kind, wits_entity agent, const char* name)
{
    uint32_t count, found = 0;
    const wits_change* changes = wits_changes(r->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        found += changes[i].kind == kind && changes[i].agent.id == agent.id &&
                 (!name || changes[i].name == wits_name_of(name));
    }
    return found;
}

// X10, X11
static void a_restored_world_goes_on_with_the_same_events(void** state)
{
    (void)state;
    cast c = running_cast();
    add_host_agent(c.r);
    assert_ok(c.r, wits_entity_destroy(c.r->world, add_character(c.r, origin)));
    steps(c.r, 1);
    assert_ok(c.r, send(c.r, c.sleeper, "a text that only the save knows", 0));
    forget_events(c.r);
    rig* copy = rig_with(FIRST_VERSION);
    save_and_restore(c.r, copy);
    assert_int_equal(add_character(c.r, origin).id, add_character(copy, origin).id);
    steps(c.r, 50);
    steps(copy, 50);
    assert_int_equal(copy->event_count, c.r->event_count);
    for (uint32_t i = 0; i < copy->event_count; i++) {
        const wits_event *a = &c.r->events[i], *b = &copy->events[i];
        assert_true(a->id == b->id && a->cause == b->cause && a->kind == b->kind &&
                    c.r->event_steps[i] == copy->event_steps[i]);
        assert_string_equal(wits_name_text(c.r->world, a->name), wits_name_text(copy->world, b->name));
    }
    assert_int_equal(wits_world_hash(c.r->world), wits_world_hash(copy->world));
    rig_destroy(copy);
    rig_destroy(c.r);
}

// X10, X12
static void a_damaged_or_newer_save_is_refused_whole(void** state)
{
    (void)state;
    cast c = running_cast();
    rig* r = c.r;
    buffer save = {0};
    assert_ok(r, wits_save(r->world, "mine", 4, buffer_write, &save));
    const void* host_bytes = NULL;
    size_t host_size = 0;
    assert_ok(r, wits_save_host_bytes(r->world, save.bytes, save.size, &host_bytes, &host_size));
    assert_true(host_size == 4 && memcmp(host_bytes, "mine", 4) == 0);
    steps(r, 1);
    uint64_t hash = wits_world_hash(r->world);
    for (size_t i = 0; i < save.size; i++) {
        assert_int_equal(wits_restore(r->world, save.bytes, i), WITS_ERROR_BAD_DATA);
        save.bytes[i] ^= 0x10;
        assert_int_equal(wits_restore(r->world, save.bytes, save.size), WITS_ERROR_BAD_DATA);
        assert_contains(wits_last_error(r->world), i < 8    ? "not a wits save"
                                                   : i < 12 ? "newer"
                                                            : "truncated or altered");
        save.bytes[i] ^= 0x10;
    }
    assert_int_equal(wits_world_hash(r->world), hash);
    assert_ok(r, wits_restore(r->world, save.bytes, save.size));
    assert_int_not_equal(wits_world_hash(r->world), hash);
    buffer_free(&save);
    rig_destroy(r);
}

#define NOTE_SIZE 20000 // Larger than the archive's own buffer.
static int notes_alive;

static wits_status start_note(const wits_call* call)
{
    char* note = malloc(NOTE_SIZE);
    *(char**)call->memory = note ? memset(note, 'x', NOTE_SIZE) : NULL;
    notes_alive++;
    return WITS_RUNNING;
}

static void discard_note(void* user, void* memory)
{
    (void)user;
    notes_alive -= *(char**)memory != NULL;
    free(*(char**)memory);
    *(char**)memory = NULL;
}

static void finish_note(const wits_call* call, wits_status result)
{
    (void)result;
    assert_int_equal((*(char**)call->memory)[NOTE_SIZE - 1], 'x');
    discard_note(NULL, call->memory);
}

static void save_note(void* user, const void* memory, wits_write_fn* write, void* sink)
{
    (void)user;
    write(sink, *(char* const*)memory, *(char* const*)memory ? NOTE_SIZE : 0);
}

static bool restore_note(void* user, void* memory, const void* bytes, size_t size)
{
    (void)user;
    char* note = size > 0 ? malloc(size) : NULL;
    *(char**)memory = note ? memcpy(note, bytes, size) : NULL;
    notes_alive += note != NULL;
    return size == 0 || size == NOTE_SIZE;
}

// X11
static void memory_with_pointers_goes_through_its_callbacks(void** state)
{
    rig* r = *state;
    wits_type_desc type = {.struct_size = sizeof type,
                           .name = "note",
                           .memory_size = sizeof(char*),
                           .save = save_note,
                           .restore = restore_note,
                           .discard = discard_note};
    assert_ok(r, wits_register_task(r->world, &type,
                                    &(wits_task_callbacks){sizeof(wits_task_callbacks), .start = start_note,
                                                           .finished = finish_note}));
    const char* yaml = "{trees: {t: {root: {sequence: [note]}}}, agents: {a: {tree: t}}}";
    load(r, yaml);
    wits_entity agent = spawn(r, "a", origin);
    steps(r, 1);
    save_and_restore(r, r);
    assert_ok(r, reload(r, yaml));
    assert_int_equal(notes_alive, 1);
    assert_ok(r, wits_entity_destroy(r->world, agent));
    assert_int_equal(notes_alive, 0);
}

static void check_second_version(cast c, rig* r, const char* expected_logs)
{
    assert_int_equal(count_changes(r, WITS_CHANGE_BRAIN_RESTARTED, c.guard, "patrol"), 1);
    assert_int_equal(count_changes(r, WITS_CHANGE_BRAIN_RESTARTED, c.sleeper, NULL), 0);
    assert_int_equal(count_changes(r, WITS_CHANGE_KEY_DROPPED, c.guard, "old"), 1);
    assert_int_equal(count_changes(r, WITS_CHANGE_KEY_DROPPED, c.guard, "retyped"), 1);
    assert_true(get_key(r, c.guard, "n").integer == 7 && get_key(r, c.guard, "fresh").integer == 3);
    steps(r, 1);
    assert_string_equal(logs(r), expected_logs);
    assert_int_equal(count_events(r, WITS_EVENT_BRAIN_STARTED), 1);
    assert_int_equal(count_events(r, WITS_EVENT_TARGET_UPDATED), 0); // The guard has not forgotten the sleeper.
}

#define SECOND_VERSION                                                                                                 \
    version("fresh: {type: int, initial: 3}, retyped: float, extra: bool", "{log: new}, {wait: 9}", GUARD)

// X14
static void a_reload_restarts_only_the_agents_whose_tree_changed(void** state)
{
    (void)state;
    cast c = running_cast();
    uint64_t hash = wits_world_hash(c.r->world);
    assert_int_equal(reload(c.r, version("old: int", "no_such_task", GUARD)), WITS_ERROR_BAD_DATA);
    assert_ok(c.r, reload(c.r, FIRST_VERSION));
    assert_int_equal(wits_world_hash(c.r->world), hash);
    assert_ok(c.r, reload(c.r, SECOND_VERSION));
    check_second_version(c, c.r, "abort aborted new");
    rig_destroy(c.r);
}

// X13
static void a_save_opens_under_changed_definitions(void** state)
{
    (void)state;
    cast c = running_cast();
    rig* patched = rig_with(SECOND_VERSION);
    buffer save = {0};
    assert_ok(c.r, wits_save(c.r->world, NULL, 0, buffer_write, &save));
    assert_ok(patched, wits_restore(patched->world, save.bytes, save.size));
    check_second_version(c, patched, "new");

    rig* empty = rig_create(NULL);
    assert_ok(empty, wits_restore(empty->world, save.bytes, save.size));
    assert_int_equal(count_changes(empty, WITS_CHANGE_BRAIN_DROPPED, c.guard, "patrol"), 1);
    assert_int_equal(wits_brain_state(empty->world, c.guard), WITS_BRAIN_NONE);
    steps(empty, 2);
    save_and_restore(empty, empty);
    buffer_free(&save);
    rig_destroy(empty);
    rig_destroy(patched);
    rig_destroy(c.r);
}

// X14
static void an_agent_follows_its_changed_definition(void** state)
{
    (void)state;
    cast c = running_cast();
    rig* r = c.r;
    assert_ok(r, wits_brain_pause(r->world, c.guard, NULL));
    assert_ok(r, reload(r, version("old: int", "{wait: 9}", GUARD)));
    assert_int_equal(wits_brain_state(r->world, c.guard), WITS_BRAIN_PAUSED);

    assert_ok(r, reload(r, version("old: int", "{wait: 9}",
                                   "tree: rest, senses: {sight: {sight_radius: 2, lose_sight_radius: 2}}")));
    assert_int_equal(count_changes(r, WITS_CHANGE_BRAIN_RESTARTED, c.guard, "rest"), 1);
    steps(r, 1);
    assert_int_equal(wits_brain_definition(r->world, c.guard), named(r, "rest"));
    assert_int_equal(last_event(r, WITS_EVENT_TARGET_UPDATED)->flags & WITS_EVENT_SENSED, 0);

    assert_ok(r, reload(r, "{schemas: {renamed: {keys: {n: int}}}, trees: {t: {schema: renamed, root: {sequence: "
                           "[probe]}}}, agents: {guard: {tree: t}}}"));
    assert_int_equal(count_changes(r, WITS_CHANGE_BRAIN_RESTARTED, c.guard, "t"), 1);
    assert_int_equal(count_changes(r, WITS_CHANGE_BRAIN_DROPPED, c.guard, NULL), 0);
    assert_int_equal(count_changes(r, WITS_CHANGE_BRAIN_DROPPED, c.sleeper, "rest"), 1);
    assert_int_equal(get_key(r, c.guard, "n").integer, 7);
    rig_destroy(r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_world_goes_on_with_the_same_events),
        cmocka_unit_test(a_damaged_or_newer_save_is_refused_whole),
        RIG_TEST(memory_with_pointers_goes_through_its_callbacks),
        cmocka_unit_test(a_reload_restarts_only_the_agents_whose_tree_changed),
        cmocka_unit_test(a_save_opens_under_changed_definitions),
        cmocka_unit_test(an_agent_follows_its_changed_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
