// What a script can do with slots, and what it can ask about the level.
#include "lua/scripted.h"
#include "wits/backends.h"

#define ORIGIN ((wits_vec3){0, 0, 0})
#define TASK(body) "wits.task('t', {start = function(call) " body " return 'success' end})"

// R1, R3, R13
static void a_task_reserves_a_slot_until_it_ends(void** state)
{
    (void)state;
    scripted* s = scripted_open(
        TASK("local me = call.agent\n"
             "if not wits.get_key('flag') then wits.add_slot(me, {name = 'sit', offset = {0, 0, 2}}) end\n"
             "wits.set_key('flag', true)\n"
             "print(#wits.find_slots('sit', me.position, 5), wits.reservation())\n"
             "local seat = wits.reserve_slot(me, 'sit')\n"
             "print(wits.free_slots(me, 'sit'), wits.slot_holders(me, 'sit')[1] == me, #wits.slot_waiters(me, 'sit'),\n"
             "      wits.reservation(seat).position, wits.reserve_slot(me, 'stand'), ';')"),
        AGENT_WITH("t, t"));
    spawn(s->r, "a", ORIGIN);
    steps(s->r, 1);
    assert_string_equal(warnings_of(s), "");
    assert_string_equal(logs(s->r), "1 nil 0 true 0 (0, 0, 2) nil ; 1 nil 0 true 0 (0, 0, 2) nil ;");
    scripted_destroy(s);
}

// The level is the ground west of x = 4, with a wall there on channel 0.
static void sweep_to_wall(void* user, uint32_t worker, const wits_sweep* sweeps, uint32_t count, wits_hit* hits)
{
    (void)user, (void)worker, (void)count;
    *hits = (wits_hit){.hit = sweeps->to.x > 4 && sweeps->channel == 0, .position = {4, sweeps->to.y, 0}};
}

static void walk_to_wall(void* user, uint32_t worker, const wits_trip* trips, uint32_t count, wits_hit* hits)
{
    (void)user, (void)worker, (void)count;
    *hits = (wits_hit){.hit = trips->to.x > 4, .position = {3.5f, 0, 0}};
}

static void project_to_ground(void* user, uint32_t worker, const wits_projection* points, uint32_t count,
                              wits_hit* hits)
{
    (void)user, (void)worker, (void)count;
    *hits = (wits_hit){.hit = points->point.x - points->sideways <= 4, .position = {4, 0, points->point.z}};
}

static scripted* run_in_level(const char* script)
{
    scripted* s = scripted_open(script, AGENT_WITH("t"));
    assert_ok(s->r, wits_set_physics(s->r->world, &(wits_physics){sizeof(wits_physics), .sweep = sweep_to_wall}));
    wits_navigation navigation = {sizeof navigation, .project = project_to_ground, .rays = walk_to_wall};
    assert_ok(s->r, wits_set_navigation(s->r->world, &navigation));
    spawn(s->r, "a", ORIGIN);
    steps(s->r, 1);
    return s;
}

static void rays_and_projections_ask_the_backends(void** state)
{
    (void)state;
    scripted* s = run_in_level(TASK("local a, b = {0, 1, 0}, {9, 1, 0}\n"
                                    "print(wits.ray(a, b), wits.ray(a, b, {channel = 1, ignore = call.agent}),\n"
                                    "      wits.navigation_ray(a, b), wits.navigation_ray(b, a),\n"
                                    "      wits.project(b), wits.project(b, {horizontal = 6}))"));
    assert_string_equal(warnings_of(s), "");
    assert_string_equal(logs(s->r), "(4, 1, 0) nil (3.5, 0, 0) nil nil (4, 0, 0)");
    scripted_destroy(s);
}

static void they_count_against_the_budget(void** state)
{
    (void)state;
    const char* const scripts[] = {TASK("local a = wits.vector(0, 0, 0) for _ = 1, 9000 do wits.ray(a, a) end"),
                                   TASK("wits.project({0, 0, 0}, {horizontal = 5000})")};
    for (uint32_t i = 0; i < WITS_COUNT(scripts); i++) {
        scripted* s = run_in_level(scripts[i]);
        assert_contains(warnings_of(s), "has run for too long");
        scripted_destroy(s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_task_reserves_a_slot_until_it_ends),
        cmocka_unit_test(rays_and_projections_ask_the_backends),
        cmocka_unit_test(they_count_against_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
