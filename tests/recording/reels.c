#include "recording/reels.h"

#include "sandbox/list.h"

#include <string.h>

const char reel_scene[] =
    "schemas: {s: {keys: {target: entity, goal: vector, hunger: {type: float, initial: 0.4}}}}\n"
    "queries: {spot: {generator: {grid: 2}, tests: [{trace: {purpose: filter, item_height: 1}}, random]}}\n"
    "trees:\n"
    "  guard:\n"
    "    schema: s\n"
    "    root:\n"
    "      selector:\n"
    "        - {name: engage, decorators: [{blackboard: {key: target, aborts: both}}], sequence: [log: halt, wait: "
    "9]}\n"
    "        - {name: patrol, sequence: [{run_query: {query: spot, key: goal}}, move_to: goal, wait: 0.3]}\n"
    "archetypes: {cook: {schema: s, behaviors: [{name: eat, considerations: [key: hunger], actions: [wait: 1]}]}}\n"
    "agents:\n"
    "  guard: {tree: guard, senses: {sight: {half_angle: 180}}, trackers: [{attitude: hostile, key: target}]}\n"
    "  cook: {archetype: cook}\n"
    "scene:\n"
    "  dt: 0.1\n"
    "  boxes: [{min: [-9, -1, -9], max: [9, 0, 9]}, {min: [-9, 0, 4], max: [9, 3, 5]}]\n"
    "  obstacles: [{name: crate, min: [5, 0, -6], max: [6, 1, -5]}]\n"
    "  entities:\n"
    "    - {name: guard, agent: guard, team: 1}\n"
    "    - {name: thief, team: 2, position: [0, 0, 7], route: {speed: 1.3, points: [[6, 0, 7]]}}\n"
    "    - {name: cook, agent: cook, team: 1, position: [-6, 0, -6]}\n"
    "  timeline:\n"
    "    - {at: 1, spawn: {name: moth, position: [1, 0, 8]}}\n"
    "    - {at: 1, destroy: moth}\n"
    "    - {at: 1.5, open: crate}\n"
    "    - {at: 2, set: {entity: thief, position: [0, 0, -7], team: 3}}\n"
    "    - {at: 2.5, spawn: {name: late, agent: guard, team: 1, position: [3, 0, 0]}}\n"
    "    - {at: 3, destroy: thief}\n";

size_t reel_read(void* reel_pointer, uint64_t offset, void* bytes, size_t size)
{
    reel* r = reel_pointer;
    size_t end = r->visible < r->bytes.size ? r->visible : r->bytes.size;
    size_t count = offset >= end ? 0 : end - offset < size ? (size_t)(end - offset) : size;
    if (count > 0) {
        memcpy(bytes, r->bytes.bytes + offset, count);
    }
    r->bytes_read += count;
    return count;
}

void reel_record(sandbox_recording* recording, play* p, reel* into, uint64_t byte_limit)
{
    wits_recorder_desc desc;
    wits_recorder_defaults(&desc, sizeof desc);
    desc.byte_limit = byte_limit;
    if (into) {
        *into = (reel){.visible = SIZE_MAX};
        desc.write = buffer_write;
        desc.user = &into->bytes;
    }
    assert_int_equal(sandbox_recording_begin(recording, p->box, &desc, SANDBOX_USUAL_WATCHED), WITS_OK);
    assert_int_equal(sandbox_add_sink(p->box, WITS_ALL_EVENTS, sandbox_record, recording), WITS_OK);
}

reel reel_make(double seconds)
{
    reel made;
    sandbox_recording recording;
    play* p = play_text(reel_scene);
    reel_record(&recording, p, &made, 0);
    play_until(p, seconds);
    assert_int_equal(recording.result, WITS_OK);
    play_close(p);
    wits_recorder_destroy(recording.recorder);
    return made;
}

wits_recording* reel_open(reel* r)
{
    wits_recording* recording;
    wits_error error;
    if (wits_recording_open(reel_read, r, NULL, &recording, &error) != WITS_OK) {
        fail_msg("%s", error.text);
    }
    return recording;
}

void reel_seek(wits_recording* recording, uint32_t frame)
{
    if (wits_recording_seek(recording, frame) != WITS_OK) {
        fail_msg("frame %u: %s", frame, wits_recording_error(recording));
    }
}

static uint64_t digest_text(uint64_t hash, const char* text)
{
    return sandbox_hash(hash, text, strlen(text));
}

static uint64_t digest_mind(uint64_t hash, const wits_recording* recording, const wits_recorded_mind* mind)
{
    for (uint32_t i = 0; i < mind->key_count; i++) {
        hash = sandbox_hash(digest_text(hash, wits_recording_text(recording, mind->keys[i].name)), &mind->keys[i].value,
                            sizeof(wits_value));
    }
    for (uint32_t i = 0; i < mind->shape_count; i++) {
        hash = sandbox_hash(digest_text(hash, mind->shapes[i].text), &mind->shapes[i].position, sizeof(wits_vec3));
    }
    for (uint32_t i = 0; mind->query && i < mind->query->option_count; i++) {
        const wits_captured_option* option = &mind->query->options[i];
        hash = sandbox_hash(hash, option->values, sizeof *option->values * option->item_count * option->test_count);
    }
    return sandbox_hash(hash, mind->activities, mind->activity_count * sizeof *mind->activities);
}

uint64_t reel_digest(wits_recording* recording, uint32_t frame)
{
    const wits_event* events;
    uint32_t count;
    if (wits_recording_seek(recording, frame) != WITS_OK ||
        wits_recording_events(recording, frame, &events, &count) != WITS_OK) {
        return 0;
    }
    uint64_t hash = wits_recording_bodies_hash(recording);
    for (uint32_t i = 0; i < count; i++) {
        hash = digest_text(hash + events[i].id + events[i].cause, wits_event_kind_name(events[i].kind));
    }
    const wits_recorded_body* bodies = wits_recording_bodies(recording, &count);
    for (uint32_t i = 0; i < count; i++) {
        wits_recorded_mind mind = {0};
        if (bodies[i].watched && wits_recording_mind(recording, bodies[i].entity, &mind) != WITS_OK) {
            return 0;
        }
        hash = digest_mind(sandbox_hash(hash, &bodies[i], sizeof *bodies), recording, &mind);
    }
    if (count > 0 && wits_recording_agent_events(recording, frame, bodies[0].entity, &events, &count) != WITS_OK) {
        return 0;
    }
    hash += count;
    for (uint32_t kind = 0; kind < WITS_SCENERY_COUNT; kind++) {
        wits_triangles triangles;
        if (wits_recording_scenery(recording, kind, &triangles) != WITS_OK) {
            return 0;
        }
        hash += triangles.triangle_count;
    }
    return hash;
}
