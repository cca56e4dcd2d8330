// What version 0.1.0 stored opens whole. See README.md.
#include "released/released.h"

#include <string.h>

// Fails at the first line that differs from the stored text, and leaves its own text in the scratch folder.
static void assert_as_stored(const char* name, const char* extension, sandbox_text* text)
{
    buffer stored = read_stored(name, extension);
    const char *got = sandbox_text_get(text), *wanted = stored.bytes;
    for (uint32_t line = 1; *got || *wanted; line++) {
        int length = (int)strcspn(got, "\n");
        if (strncmp(got, wanted, (size_t)length + 1) != 0) {
            sandbox_text path = {0};
            sandbox_text_format(&path, "%s.%s", name, extension);
            write_text(path.bytes, sandbox_text_get(text));
            fail_msg("%s:%u differs:\n%.*s\ninstead of\n%.*s", path.bytes, line, length, got,
                     (int)strcspn(wanted, "\n"), wanted);
        }
        length += got[length] != 0;
        got += length;
        wanted += length;
    }
    buffer_free(&stored);
    sandbox_text_free(text);
}

static void assert_state_as_stored(wits_world* world, const stored_save* save)
{
    uint32_t changes;
    wits_changes(world, &changes);
    assert_int_equal(changes, 0);
    sandbox_text text = {0};
    describe_state(world, &text);
    assert_contains(text.bytes, save->caught);
    assert_as_stored(save->name, "state", &text);
}

static play* restore_bytes(const stored_save* save, buffer* bytes)
{
    play* p = open_definitions(save->definitions, save->plugin);
    if (sandbox_restore(p->box, bytes->bytes, bytes->size) != WITS_OK) {
        fail_msg("%s: %s", save->name, sandbox_error(p->box));
    }
    buffer_free(bytes);
    return p;
}

static play* restore(const stored_save* save)
{
    buffer bytes = read_stored(save->name, "witssave");
    return restore_bytes(save, &bytes);
}

// X10, X11
static void each_save_gives_back_the_state_that_it_was_taken_in(void** state)
{
    (void)state;
    for (const stored_save* save = stored_saves; save < stored_saves + STORED_SAVE_COUNT; save++) {
        play* p = restore(save);
        assert_state_as_stored(sandbox_world(p->box), save);
        play_close(p);
    }
}

// X10, X11. Node memory, queues and random streams cannot be read, so they show only in what follows.
static void each_run_carries_on_as_it_did(void** state)
{
    (void)state;
    for (const stored_save* save = stored_saves; save < stored_saves + STORED_SAVE_COUNT; save++) {
        play* p = restore(save);
        sandbox_text story = {0};
        tell_story(p, &story);
        assert_null(strstr(story.bytes, "brain_started"));
        assert_as_stored(save->name, "story", &story);
        play_close(p);
    }
}

// X10, X12
static void saving_again_in_the_present_format_loses_nothing(void** state)
{
    (void)state;
    for (const stored_save* save = stored_saves; save < stored_saves + STORED_SAVE_COUNT; save++) {
        play* first = restore(save);
        buffer bytes = {0};
        assert_int_equal(sandbox_save(first->box, buffer_write, &bytes), WITS_OK);
        play* second = restore_bytes(save, &bytes);
        assert_state_as_stored(sandbox_world(second->box), save);
        play_until(first, save->time + 5);
        play_until(second, save->time + 5);
        assert_string_equal(sandbox_text_get(&first->events), sandbox_text_get(&second->events));
        assert_int_equal(wits_world_hash(sandbox_world(first->box)), wits_world_hash(sandbox_world(second->box)));
        play_close(first);
        play_close(second);
    }
}

// X13. A brain whose definition differed in any way would be restarted.
static void baked_definitions_are_those_that_the_saves_were_taken_under(void** state)
{
    (void)state;
    const char* names[] = {"heist_alarmed", "village"};
    for (uint32_t i = 0; i < WITS_COUNT(names); i++) {
        const stored_save* save = stored_saves;
        while (strcmp(save->name, names[i]) != 0) {
            save++;
        }
        rig* r = rig_create(NULL);
        buffer baked = read_stored(save->name, "witsbake"), bytes = read_stored(save->name, "witssave");
        assert_ok(r, wits_load_baked(r->world, baked.bytes, baked.size));
        assert_ok(r, wits_restore(r->world, bytes.bytes, bytes.size));
        assert_state_as_stored(r->world, save);
        buffer_free(&baked);
        buffer_free(&bytes);
        rig_destroy(r);
    }
}

// X15
static void the_recording_shows_what_it_showed(void** state)
{
    (void)state;
    buffer file = read_stored("castle", "witsrec");
    sandbox_text text = {0};
    describe_recording(&file, &text);
    assert_as_stored("castle", "frames", &text);
    buffer_free(&file);
}

int main(void)
{
    enter_scratch_folder("released");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_save_gives_back_the_state_that_it_was_taken_in),
        cmocka_unit_test(each_run_carries_on_as_it_did),
        cmocka_unit_test(saving_again_in_the_present_format_loses_nothing),
        cmocka_unit_test(baked_definitions_are_those_that_the_saves_were_taken_under),
        cmocka_unit_test(the_recording_shows_what_it_showed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
