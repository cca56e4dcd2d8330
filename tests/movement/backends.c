#include "movement/backends.h"

#include <math.h>

void limit_backend(play* p, uint32_t backend)
{
    wits_world* world = sandbox_world(p->box);
    const wits_navigation* full = wits_navmesh_navigation(sandbox_navmesh(p->box));
    wits_navigation paths = {.struct_size = sizeof paths, .find_paths = full->find_paths, .user = full->user};
    assert_int_equal(wits_set_navigation(world, backend == EVERY_CALLBACK ? full : &paths), WITS_OK);
    const wits_physics* physics = wits_collider_physics(sandbox_collider(p->box));
    assert_int_equal(wits_set_physics(world, backend == PATHS_ONLY ? NULL : physics), WITS_OK);
}

static void measure_step(void* user, sandbox* box, const wits_event* events, uint32_t count)
{
    (void)events, (void)count;
    sandbox_motion_measure(user, box);
}

static play* open_scene(const char* yaml, uint32_t backend)
{
    play* p = play_open((sandbox_desc){.path = "test.yaml", .text = yaml, .judge = true}, NULL);
    if (!p->box) {
        fail_msg("%s", sandbox_text_get(&p->problems));
    }
    limit_backend(p, backend);
    return p;
}

static void assert_restores_change_nothing(const char* yaml, uint32_t backend, uint64_t hash)
{
    play* p = open_scene(yaml, backend);
    while (!sandbox_reached(p->box, sandbox_seconds(p->box))) {
        buffer save = {0};
        assert_int_equal(sandbox_step(p->box), WITS_OK);
        assert_int_equal(sandbox_save(p->box, buffer_write, &save), WITS_OK);
        assert_int_equal(sandbox_restore(p->box, save.bytes, save.size), WITS_OK);
        buffer_free(&save);
    }
    assert_true(wits_world_hash(sandbox_world(p->box)) == hash);
    play_close(p);
}

quality assert_passes_everywhere(const char* yaml, uint32_t backends)
{
    const int rates[] = {10, 30, 60, 240};
    quality worst = {0};
    for (uint32_t run = 0; run < backends * WITS_COUNT(rates); run++) {
        uint32_t backend = run / WITS_COUNT(rates);
        int rate = rates[run % WITS_COUNT(rates)];
        sandbox_text text = {0}, failures = {0};
        sandbox_text_format(&text, "%s  dt: %.12f\n", yaml, 1.0 / rate);
        play* p = open_scene(sandbox_text_get(&text), backend);
        sandbox_motion motion = {0};
        assert_int_equal(sandbox_add_sink(p->box, 0, measure_step, &motion), WITS_OK);
        play_until(p, sandbox_seconds(p->box));
        if (sandbox_judge(p->box, &failures) > 0) {
            fail_msg("with backend %u at %d steps a second:\n%s", backend, rate, sandbox_text_get(&failures));
        }
        worst = (quality){motion.overlaps > worst.overlaps ? motion.overlaps : worst.overlaps,
                          motion.stops > worst.stops ? motion.stops : worst.stops,
                          motion.reversals > worst.reversals ? motion.reversals : worst.reversals,
                          fmax(motion.seconds_stuck, worst.seconds_stuck)};
        if (run == 0) {
            assert_restores_change_nothing(sandbox_text_get(&text), backend, wits_world_hash(sandbox_world(p->box)));
        }
        sandbox_motion_free(&motion);
        play_close(p);
        sandbox_text_free(&text);
    }
    return worst;
}
