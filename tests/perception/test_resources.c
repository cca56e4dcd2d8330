// Memory: running out of it, settling down, and saves that have been tampered with.
#include "perception/stage.h"

#include "base/bytes.h"
#include "base/file_header.h"

#include <stdlib.h>

static const char definitions[] =
    "world: {speed_of_sound: 30}\n"
    "attitudes: [{from: 1, to: 3, attitude: friendly}]\n"
    "schemas: {s: {keys: {target: entity, place: vector}}}\n"
    "agents:\n"
    "  a:\n"
    "    is_character: true\n"
    "    schema: s\n"
    "    source_of: trail\n"
    "    share_senses: sight\n"
    "    sight_points: [[0, 1, 0]]\n"
    "    senses: {sight: {half_angle: 180, notice_time: 0.2}, hearing: {}, touch: {}, team: {}, trail: {}}\n"
    "    trackers: [{without_tags: found, key: target, position_key: place}]\n";

// Fails the allocation with this number, counting from 1.
typedef struct rationing {
    uint64_t failing, made;
    int64_t bytes;
} rationing;

static void* allocate_rationed(void* user, size_t size, size_t alignment)
{
    rationing* ration = user;
    if (++ration->made == ration->failing) {
        return NULL;
    }
    ration->bytes += (int64_t)size;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void release_rationed(void* user, void* block, size_t size)
{
    ((rationing*)user)->bytes -= (int64_t)size;
    free(block);
}

static wits_result act(wits_world* world, uint32_t action, wits_entity* agents, const buffer* save)
{
    wits_entity_desc desc;
    wits_entity_defaults(&desc, sizeof desc);
    desc.is_character = true;
    desc.team = (int32_t)action % 2;
    desc.position.z = (float)action;
    wits_noise_report noise = noise_at(AT(0, 0, 9), agents[0]);
    wits_touch_report touch = touch_of(agents[0], agents[1]);
    wits_stimulus_report stimulus = stimulus_for(agents[2], WITS_SENSE_SIGHT, NOBODY);
    wits_tracker_desc tracker;
    wits_tracker_defaults(&tracker, sizeof tracker);
    switch (action) {
    case 0:
    case 1:
    case 2:
        return wits_spawn(world, wits_name_of("a"), &desc, &agents[action]);
    case 3:
        return wits_entity_create(world, &desc, &agents[3]);
    case 4:
        return wits_configure_sense(world, agents[3], WITS_SENSE_SIGHT, NULL, NULL);
    case 5:
        return wits_tracker_add(world, agents[0], &tracker);
    case 6:
        return wits_report_noise(world, &noise);
    case 7:
        return wits_report_touch(world, &touch);
    case 8:
        return wits_add_stimulus(world, &stimulus);
    case 9:
        return wits_register_source(world, agents[3], WITS_BUILT_IN_SENSES);
    case 12:
        return wits_forget_all(world, agents[1]);
    case 13:
        return wits_clear_trail(world, agents[1]);
    case 14:
        return wits_entity_destroy(world, agents[2]);
    case 17:
        return save->bytes ? wits_restore(world, save->bytes, save->size) : WITS_OK;
    default:
        return wits_step(world, 0.1);
    }
}

#define ACTIONS 18u

// M8
static void any_allocation_may_fail(void** state)
{
    rig* reference = *state;
    wits_entity agents[4] = {{0}};
    buffer save = {0};
    load(reference, definitions);
    for (uint32_t action = 0; action < ACTIONS; action++) {
        assert_ok(reference, act(reference->world, action, agents, &save));
    }
    assert_ok(reference, wits_save(reference->world, NULL, 0, buffer_write, &save));

    bool failed = true;
    for (uint64_t failing = 1; failed; failing++) {
        rationing ration = {0};
        wits_allocator allocator = {allocate_rationed, release_rationed, &ration};
        wits_world_desc desc;
        wits_world_defaults(&desc, sizeof desc);
        desc.allocator = &allocator;
        rig* r = rig_create(&desc);
        load(r, definitions);
        ration.failing = ration.made + failing;
        for (uint32_t action = 0; action < ACTIONS; action++) {
            uint64_t before = wits_world_hash(r->world), step = wits_step_count(r->world);
            wits_result result = act(r->world, action, agents, &save);
            if (result != WITS_OK && wits_step_count(r->world) != step) {
                assert_ok(r, wits_restore(r->world, save.bytes, save.size));
                break;
            }
            if (result != WITS_OK) {
                assert_int_equal(result, WITS_ERROR_NO_MEMORY);
                assert_int_equal(wits_world_hash(r->world), before);
                assert_ok(r, act(r->world, action, agents, &save));
            }
        }
        failed = ration.made >= ration.failing;
        ration.failing = 0;
        assert_int_equal(wits_world_hash(r->world), wits_world_hash(reference->world));
        rig_destroy(r);
        assert_int_equal(ration.bytes, 0);
    }
    buffer_free(&save);
}

static uint64_t allocations_so_far(const rig* r)
{
    wits_world_stats stats;
    wits_world_get_stats(r->world, &stats, sizeof stats);
    return stats.allocations;
}

static void a_crowd_that_has_warmed_up_allocates_nothing(void** state)
{
    rig* r = *state;
    load(r, "agents: {a: {senses: {sight: {half_angle: 45, max_age: 1}, hearing: {max_age: 1}}}}");
    wits_events_subscribe(r->world, 0);
    wits_entity guards[30];
    for (int i = 0; i < 30; i++) {
        guards[i] = agent(r, "guard", AT((float)(i % 6) * 5, 0, (float)i), i % 2);
    }
    uint64_t warmed_up = 0;
    for (int step = 0; step < 144; step++) {
        for (int i = 0; i < 30; i++) {
            assert_ok(r, wits_entity_set_look(r->world, guards[i], wits_yaw_direction((float)(step + i) * 10)));
        }
        make_noise(r, AT(10, 0, 10), guards[step % 3]);
        steps(r, 1);
        warmed_up = step < 72 ? allocations_so_far(r) : warmed_up;
    }
    assert_int_equal(allocations_so_far(r), warmed_up);
}

// X12
static void a_save_with_any_byte_changed_and_a_sound_checksum_is_refused_or_runs(void** state)
{
    rig* r = *state;
    wits_entity agents[4] = {{0}};
    buffer save = {0};
    load(r, definitions);
    // The reports are made again after the steps, so that the save holds some.
    for (uint32_t action = 0; action < 16; action++) {
        assert_ok(r, act(r->world, action < 12 ? action : action - 6, agents, &save));
    }
    assert_ok(r, wits_forget(r->world, agents[0], agents[1]));
    assert_ok(r, wits_save(r->world, NULL, 0, buffer_write, &save));
    uint8_t* bytes = (uint8_t*)save.bytes;
    size_t body = save.size - 8, refused = 0;
    for (size_t change = 0; change < 2 * body; change++) {
        uint8_t original = bytes[change / 2];
        bytes[change / 2] = (uint8_t)(change % 2 ? original + 1 : original ^ 0x7f);
        witsi_put64(bytes + body, witsi_checksum(bytes, body));
        bool restored = wits_restore(r->world, bytes, save.size) == WITS_OK;
        for (uint32_t i = 0; restored && i < 3; i++) {
            wits_snapshot snapshot;
            wits_sight_explanation explanation;
            wits_debug_snapshot(r->world, agents[i], WITS_DEBUG_PERCEPTION, &snapshot);
            wits_explain_sight(r->world, agents[i], agents[3], &explanation);
            assert_ok(r, wits_step(r->world, 0.3));
            wits_entity_destroy(r->world, agents[i]);
        }
        refused += !restored;
        bytes[change / 2] = original;
    }
    assert_in_range(refused, 1, 2 * body - 1);
    buffer_free(&save);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(any_allocation_may_fail),
        RIG_TEST(a_crowd_that_has_warmed_up_allocates_nothing),
        RIG_TEST(a_save_with_any_byte_changed_and_a_sound_checksum_is_refused_or_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
