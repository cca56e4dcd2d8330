// examples/squad, on real geometry and a real navmesh.
#include "query/yard.h"
#include "support/scenes.h"

// Whether the line from a crouching soldier to the machine's centre passes through a box. The boxes given are the
// example's walls, grown by the 0.4 m that a soldier may stop short of its spot.
static bool is_behind(wits_vec3 soldier, wits_vec3 machine, wits_vec3 min, wits_vec3 max)
{
    for (int i = 0; i < 1000; i++) {
        float t = (float)i / 1000;
        float x = soldier.x + (machine.x - soldier.x) * t, z = soldier.z + (machine.z - soldier.z) * t;
        if (x > min.x && x < max.x && z > min.z && z < max.z && 0.9f + 0.6f * t < max.y) {
            return true;
        }
    }
    return false;
}

static void assert_all_in_cover(play* p)
{
    static const char* const names[] = {"ada", "ben", "cy", "dee"};
    wits_vec3 machine = play_position(p, "machine");
    for (uint32_t i = 0; i < WITS_COUNT(names); i++) {
        wits_vec3 soldier = play_position(p, names[i]);
        assert_true(is_behind(soldier, machine, (wits_vec3){-1.4f, 0, 1.6f}, (wits_vec3){7.4f, 1.3f, 3}) ||
                    is_behind(soldier, machine, (wits_vec3){-4, 0, -8.4f}, (wits_vec3){-2.6f, 1.3f, -1.1f}));
        for (uint32_t other = 0; other < i; other++) {
            assert_true(yard_distance(soldier, play_position(p, names[other])) > 0.75f);
        }
    }
}

// X7, X8, B41
static void the_squad_spreads_out_in_cover_and_moves_when_it_is_outflanked(void** state)
{
    (void)state;
    play* p = play_open((sandbox_desc){.path = PROJECT_FOLDER "/examples/squad/squad.yaml"}, NULL);
    assert_non_null(p->box);
    play_until(p, 5);
    assert_all_in_cover(p);
    play_until(p, 19);
    assert_all_in_cover(p);
    play_and_judge(p);
    assert_int_equal(p->warnings.size, 0);
    play_close(p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_squad_spreads_out_in_cover_and_moves_when_it_is_outflanked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
