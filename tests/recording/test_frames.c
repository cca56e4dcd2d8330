// What a recording holds, against the world that it was taken from.
#include "recording/reels.h"

#include "base/maths.h"

#include <string.h>

static void assert_same_event(const wits_event* recorded, const wits_event* real)
{
    wits_event copy = *recorded;
    copy.text = real->text;
    assert_memory_equal(&copy, real, sizeof copy);
    assert_string_equal(recorded->text ? recorded->text : "(none)", real->text ? real->text : "(none)");
}

static void assert_same_query(const wits_captured_run* recorded, const wits_captured_run* real)
{
    assert_int_equal(recorded != NULL, real != NULL);
    for (uint32_t i = 0; recorded && real && i < real->option_count; i++) {
        const wits_captured_option *a = &recorded->options[i], *b = &real->options[i];
        assert_int_equal(recorded->request, real->request);
        assert_int_equal(a->item_count, b->item_count);
        assert_int_equal(a->winner, b->winner);
        assert_memory_equal(a->items, b->items, b->item_count * sizeof *b->items);
        assert_memory_equal(a->values, b->values, sizeof *b->values * b->item_count * b->test_count);
    }
}

static void assert_same_snapshot(wits_world* world, wits_entity agent, const wits_recorded_mind* mind)
{
    wits_snapshot snapshot;
    wits_debug_snapshot(world, agent, WITS_DEBUG_ALL, &snapshot);
    assert_int_equal(mind->line_count, snapshot.line_count);
    for (uint32_t i = 0; i < snapshot.line_count; i++) {
        assert_string_equal(mind->lines[i].text, snapshot.lines[i].text);
    }
    wits_debug_snapshot(world, agent, WITS_DEBUG_PERCEPTION | WITS_DEBUG_MOVEMENT, &snapshot);
    assert_int_equal(mind->shape_count, snapshot.shape_count);
    for (uint32_t i = 0; i < snapshot.shape_count; i++) {
        assert_memory_equal(&mind->shapes[i], &snapshot.shapes[i], offsetof(wits_debug_shape, text));
        assert_string_equal(mind->shapes[i].text, snapshot.shapes[i].text ? snapshot.shapes[i].text : "");
    }
}

static void assert_same_mind(wits_world* world, wits_entity agent, const wits_recorded_mind* mind)
{
    assert_int_equal(mind->brain, wits_brain_definition(world, agent));
    assert_int_equal(mind->key_count, 4);
    for (uint32_t i = 0; i < mind->key_count; i++) {
        wits_value value;
        wits_key_get(world, agent, mind->keys[i].name, &value);
        assert_memory_equal(&mind->keys[i].value, &value, sizeof value);
    }
    wits_tree_activity activities[16];
    assert_int_equal(mind->activity_count, wits_tree_activities(world, agent, activities, 16));
    assert_memory_equal(mind->activities, activities, mind->activity_count * sizeof *activities);

    wits_evaluation evaluation;
    assert_int_equal(mind->evaluation != NULL, wits_utility_latest(world, agent, &evaluation));
    if (mind->evaluation) {
        assert_memory_equal(mind->evaluation->candidates->readings, evaluation.candidates->readings,
                            sizeof(wits_reading));
    }
    for (uint32_t i = 0; i < mind->sight_count; i++) {
        wits_sight_explanation explanation;
        wits_explain_sight(world, agent, mind->sights[i].entity, &explanation);
        assert_memory_equal(&mind->sights[i].explanation, &explanation, sizeof explanation);
    }
    assert_same_query(mind->query, wits_query_captured(world, agent, 0));
    assert_same_snapshot(world, agent, mind);
}

// A sink that follows the recording as it grows.
static void compare_with_world(void* user, sandbox* box, const wits_event* events, uint32_t count)
{
    wits_recording* recording = user;
    wits_world* world = sandbox_world(box);
    assert_int_equal(wits_recording_update(recording), WITS_OK);
    uint32_t frame = wits_recording_frame_count(recording) - 1;
    assert_int_equal(wits_recording_frame(recording, frame).step, wits_step_count(world));
    reel_seek(recording, frame);

    const wits_event* recorded;
    uint32_t recorded_count;
    assert_int_equal(wits_recording_events(recording, frame, &recorded, &recorded_count), WITS_OK);
    assert_int_equal(recorded_count, count);
    for (uint32_t i = 0; i < count; i++) {
        assert_same_event(&recorded[i], &events[i]);
    }

    const wits_recorded_body* bodies = wits_recording_bodies(recording, &count);
    assert_int_equal(count, wits_entity_list(world, NULL, 0));
    for (const wits_recorded_body* body = bodies; body < bodies + count; body++) {
        wits_entity_desc desc;
        assert_int_equal(wits_entity_get(world, body->entity, &desc, sizeof desc), WITS_OK);
        assert_near(body->position.x, desc.position.x, 0.00051);
        assert_near(body->position.z, desc.position.z, 0.00051);
        assert_near(body->forward.x, desc.forward.x, 0.01);
        assert_int_equal(body->team, desc.team);
        assert_int_equal(body->has_brain, sandbox_agent_of(box, body->entity) != 0);
        wits_recorded_mind mind;
        assert_int_equal(wits_recording_mind(recording, body->entity, &mind),
                         body->has_brain ? WITS_OK : WITS_ERROR_NOT_FOUND);
        if (body->has_brain) {
            assert_same_mind(world, body->entity, &mind);
        }
    }
}

// X15
static void every_frame_shows_the_world_as_it_was_and_recording_changes_nothing(void** state)
{
    (void)state;
    reel r;
    sandbox_recording recording;
    play *p = play_text(reel_scene), *unrecorded = play_text(reel_scene);
    reel_record(&recording, p, &r, 0);
    wits_recording* reader = reel_open(&r);
    sandbox_add_sink(p->box, WITS_ALL_EVENTS, compare_with_world, reader);
    play_until(p, 30);
    play_until(unrecorded, 30);
    assert_int_equal(wits_recording_frame_count(reader), 301);
    assert_int_equal(wits_world_hash(sandbox_world(p->box)), wits_world_hash(sandbox_world(unrecorded->box)));
    assert_string_equal(wits_recording_entity_name(reader, sandbox_find(p->box, "thief")), "thief");
    assert_string_equal(wits_recording_entity_name(reader, sandbox_find(p->box, "moth")), "moth");
    wits_recording_close(reader);
    wits_recorder_destroy(recording.recorder);
    play_close(p);
    play_close(unrecorded);
    buffer_free(&r.bytes);
}

// X15
static void causes_lead_from_an_abort_back_to_the_sighting(void** state)
{
    (void)state;
    reel r = reel_make(2.3);
    wits_recording* recording = reel_open(&r);
    wits_event event = {0};
    uint32_t frame = 0;
    for (uint64_t id = 1; id < 1000 && event.kind != WITS_EVENT_NODE_ABORTED; id++) {
        wits_recording_event(recording, id, &event, &frame);
    }
    assert_int_equal(frame, wits_recording_find_time(recording, 2));
    reel_seek(recording, frame);
    uint32_t count;
    const wits_recorded_element* tree = wits_recording_tree(recording, event.definition, &count);
    assert_string_equal(wits_recording_text(recording, tree[event.index].element.label), "patrol");
    assert_int_equal(tree[event.index].element.place.line, 9);
    assert_int_equal(tree[event.code].keys.items[0], wits_name_of("target"));

    assert_int_equal(wits_recording_event(recording, event.cause, &event, &frame), WITS_OK);
    assert_int_equal(event.kind, WITS_EVENT_KEY_CHANGED);
    while (event.cause != 0) {
        assert_int_equal(wits_recording_event(recording, event.cause, &event, &frame), WITS_OK);
    }
    assert_int_equal(event.kind, WITS_EVENT_TARGET_UPDATED);
    assert_int_equal(wits_recording_event(recording, 0, &event, &frame), WITS_ERROR_NOT_FOUND);
    assert_int_equal(wits_recording_event(recording, 1000000, &event, &frame), WITS_ERROR_NOT_FOUND);
    wits_recording_close(recording);
    buffer_free(&r.bytes);
}

static void assert_own_events(wits_recording* recording, uint32_t frame, wits_entity agent)
{
    const wits_event *own, *all;
    uint32_t own_count, count, found = 0;
    assert_int_equal(wits_recording_agent_events(recording, frame, agent, &own, &own_count), WITS_OK);
    assert_int_equal(wits_recording_events(recording, frame, &all, &count), WITS_OK);
    for (uint32_t i = 0; i < count; i++) {
        if (all[i].agent.id == agent.id) {
            assert_true(found < own_count);
            assert_same_event(&own[found++], &all[i]);
        }
    }
    assert_int_equal(found, own_count);
}

static void an_agents_events_are_its_share_of_all_and_are_read_once(void** state)
{
    (void)state;
    reel r = reel_make(6);
    wits_recording* recording = reel_open(&r);
    reel_seek(recording, 0);
    uint32_t body_count, total = 0, frames = wits_recording_frame_count(recording);
    const wits_recorded_body* bodies = wits_recording_bodies(recording, &body_count);
    for (uint32_t i = 0; i < body_count; i++) {
        for (uint32_t frame = frames; frame-- > 0;) {
            assert_own_events(recording, frame, bodies[i].entity);
        }
        size_t bytes_read = r.bytes_read;
        for (uint32_t frame = 0; frame < frames; frame++) {
            const wits_event* events;
            uint32_t count;
            assert_int_equal(wits_recording_agent_events(recording, frame, bodies[i].entity, &events, &count), WITS_OK);
            total += count;
        }
        assert_int_equal(r.bytes_read, bytes_read);
    }
    assert_true(total > 0);
    wits_recording_close(recording);
    buffer_free(&r.bytes);
}

static void seeking_in_any_order_gives_the_same_and_reads_only_a_part(void** state)
{
    (void)state;
    enum { FRAMES = 2001 };
    reel r = reel_make(200);
    wits_recording* recording = reel_open(&r);
    reel_seek(recording, FRAMES - 1);
    assert_true(r.bytes_read < r.bytes.size / 3);

    uint64_t digests[FRAMES], seed = 1;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        assert_true((digests[frame] = reel_digest(recording, frame)) != 0);
    }
    for (int i = 0; i < 200; i++) {
        uint32_t frame = random_below(&seed, FRAMES);
        assert_int_equal(reel_digest(recording, frame), digests[frame]);
    }
    assert_int_equal(wits_recording_seek(recording, FRAMES), WITS_ERROR_NOT_FOUND);
    assert_null(wits_recording_definitions(recording));
    wits_recording_close(recording);
    buffer_free(&r.bytes);
}

// X15
static void a_byte_limit_drops_the_oldest_frames_and_keeps_the_rest_whole(void** state)
{
    (void)state;
    enum { LIMIT = 60000 };
    reel all, latest = {.visible = SIZE_MAX};
    sandbox_recording recording;
    play* p = play_text(reel_scene);
    reel_record(&recording, p, &all, LIMIT);
    for (int tenths = 1; tenths <= 600; tenths++) {
        char past_the_limit;
        play_until(p, tenths / 10.0);
        assert_int_equal(wits_recorder_read(recording.recorder, LIMIT, &past_the_limit, 1), 0);
    }
    assert_int_equal(wits_recorder_write(recording.recorder, buffer_write, &latest.bytes), WITS_OK);
    assert_true(latest.bytes.size > LIMIT / 2 && wits_recorder_drops(recording.recorder) > 0);

    wits_recording *whole = reel_open(&all), *part = reel_open(&latest), *direct;
    assert_int_equal(wits_recording_open(wits_recorder_read, recording.recorder, NULL, &direct, NULL), WITS_OK);
    uint32_t first = (uint32_t)wits_recording_frame(part, 0).step;
    assert_true(first > 0);
    assert_int_equal(first + wits_recording_frame_count(part), 601);
    for (uint32_t frame = 0; first + frame <= 600; frame++) {
        assert_int_equal(reel_digest(part, frame), reel_digest(whole, first + frame));
        assert_int_equal(reel_digest(direct, frame), reel_digest(whole, first + frame));
    }
    assert_non_null(wits_element_find(wits_element_find(wits_recording_definitions(part), "trees"), "guard"));
    assert_string_equal(wits_recording_entity_name(part, sandbox_find(p->box, "thief")), "thief");
    wits_recording_close(whole);
    wits_recording_close(part);
    wits_recording_close(direct);
    wits_recorder_destroy(recording.recorder);
    play_close(p);
    buffer_free(&all.bytes);
    buffer_free(&latest.bytes);
}

static void a_restore_replaces_the_later_frames(void** state)
{
    (void)state;
    reel r;
    buffer save = {0};
    sandbox_recording recording;
    play* p = play_text(reel_scene);
    reel_record(&recording, p, &r, 0);
    play_until(p, 1);
    assert_int_equal(sandbox_save(p->box, buffer_write, &save), WITS_OK);
    play_until(p, 4);
    wits_recording* reader = reel_open(&r);
    uint64_t before = reel_digest(reader, 10);
    reel_seek(reader, 11);
    assert_own_events(reader, 11, sandbox_find(p->box, "cook"));

    assert_int_equal(sandbox_restore(p->box, save.bytes, save.size), WITS_OK);
    play_command(p, "{set: {entity: cook, position: [2, 0, 2]}}");
    play_until(p, 1.2);
    assert_int_equal(wits_recording_update(reader), WITS_OK);
    assert_int_equal(wits_recording_rewinds(reader), 1);
    assert_int_equal(wits_recording_frame_count(reader), 13);
    assert_own_events(reader, 11, sandbox_find(p->box, "cook"));
    reel_seek(reader, 12);
    assert_near(wits_recording_body(reader, sandbox_find(p->box, "cook"))->position.x, 2, 0.01);
    assert_int_equal(reel_digest(reader, 10), before);
    wits_recording_close(reader);
    wits_recorder_destroy(recording.recorder);
    play_close(p);
    buffer_free(&save);
    buffer_free(&r.bytes);
}

static void each_frame_has_the_definitions_of_its_time_and_notes_take_turns(void** state)
{
    rig* world = *state;
    load(world, "{trees: {t: {root: {sequence: [wait: 9]}}}, agents: {a: {tree: t}}}");
    wits_entity agents[3];
    for (uint32_t i = 0; i < 3; i++) {
        agents[i] = spawn(world, "a", (wits_vec3){0});
        wits_watch(world->world, agents[i], true);
    }
    reel r = {.visible = SIZE_MAX};
    wits_recorder_desc desc = {sizeof desc, .notes_per_step = 1, .write = buffer_write, .user = &r.bytes};
    wits_recorder* recorder;
    assert_ok(world, wits_recorder_create(world->world, &desc, &recorder));
    wits_recorder_focus(recorder, agents[2]);
    for (int step = 1; step <= 4; step++) {
        steps(world, 1);
        assert_ok(world, wits_recorder_capture(recorder));
        if (step == 2) {
            assert_ok(world, reload(world, "{trees: {t: {root: {selector: [wait: 9]}}}, agents: {a: {tree: t}}}"));
        }
    }
    wits_recorder_destroy(recorder);

    wits_recording* recording = reel_open(&r);
    uint32_t count;
    for (uint32_t frame = 0; frame < 4; frame++) {
        reel_seek(recording, frame);
        assert_int_equal(wits_recording_tree(recording, wits_name_of("t"), &count)->element.type,
                         wits_name_of(frame < 2 ? "sequence" : "selector"));
    }
    const uint64_t notes_steps[] = {4, 2, 4};
    for (uint32_t i = 0; i < 3; i++) {
        wits_recorded_mind mind;
        assert_int_equal(wits_recording_mind(recording, agents[i], &mind), WITS_OK);
        assert_int_equal(mind.notes_step, notes_steps[i]);
    }
    wits_recording_close(recording);
    buffer_free(&r.bytes);
}

static float distance_between(const wits_recording* recording, wits_entity a, wits_entity b)
{
    return witsi_distance(wits_recording_body(recording, a)->position, wits_recording_body(recording, b)->position);
}

// X15
static void notes_explain_sight_of_the_nearest_in_a_crowd(void** state)
{
    enum { CROWD = 120, EXPLAINED = 8 };
    rig* world = *state;
    load(world, "agents: {a: {senses: {sight: {sight_radius: 0.001}}}}");
    wits_entity agents[CROWD];
    uint64_t seed = 1;
    for (uint32_t i = 0; i < CROWD; i++) {
        float x = random_between(&seed, -50, 50), y = random_between(&seed, -9, 9), z = random_between(&seed, -50, 50);
        agents[i] = spawn(world, "a", (wits_vec3){x, y, z});
        wits_watch(world->world, agents[i], true);
    }
    reel r = {.visible = SIZE_MAX};
    wits_recorder_desc desc = {sizeof desc, .write = buffer_write, .user = &r.bytes};
    wits_recorder* recorder;
    assert_ok(world, wits_recorder_create(world->world, &desc, &recorder));
    for (uint32_t step = 0; step < 2; step++) {
        assert_ok(world, wits_entity_destroy(world->world, agents[step]));
        steps(world, 1);
        assert_ok(world, wits_recorder_capture(recorder));
    }
    wits_recorder_destroy(recorder);

    wits_recording* recording = reel_open(&r);
    reel_seek(recording, 1);
    for (uint32_t i = 2; i < CROWD; i++) {
        wits_recorded_mind mind;
        assert_int_equal(wits_recording_mind(recording, agents[i], &mind), WITS_OK);
        assert_int_equal(mind.sight_count, 1 + EXPLAINED);
        for (uint32_t place = 1; place <= EXPLAINED; place++) {
            float distance = distance_between(recording, agents[i], mind.sights[place].entity);
            uint32_t nearer = 0;
            for (uint32_t other = 2; other < CROWD; other++) {
                nearer += distance_between(recording, agents[i], agents[other]) < distance - 0.005f;
            }
            assert_in_range(nearer, 1, place); // The agent itself is one of them.
        }
    }
    wits_recording_close(recording);
    buffer_free(&r.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_shows_the_world_as_it_was_and_recording_changes_nothing),
        cmocka_unit_test(causes_lead_from_an_abort_back_to_the_sighting),
        cmocka_unit_test(an_agents_events_are_its_share_of_all_and_are_read_once),
        cmocka_unit_test(seeking_in_any_order_gives_the_same_and_reads_only_a_part),
        cmocka_unit_test(a_byte_limit_drops_the_oldest_frames_and_keeps_the_rest_whole),
        cmocka_unit_test(a_restore_replaces_the_later_frames),
        RIG_TEST(each_frame_has_the_definitions_of_its_time_and_notes_take_turns),
        RIG_TEST(notes_explain_sight_of_the_nearest_in_a_crowd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
