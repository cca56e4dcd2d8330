// M2, X27, X28: in a game that asks for nothing, definitions mean what they do in a scene, and nothing is pretended.
#include "support/support.h"
#include "wits/backends.h"
#include "wits/nodes.h"
#include "wits/sight.h"

#include <string.h>

static int game_setup(void** state)
{
    wits_world_desc desc;
    wits_world_defaults(&desc, sizeof desc);
    *state = rig_create(&desc);
    return 0;
}

#define GAME_TEST(test) cmocka_unit_test_setup_teardown(test, game_setup, rig_teardown)

static wits_entity_desc desc_at(float z)
{
    wits_entity_desc desc;
    wits_entity_defaults(&desc, sizeof desc);
    desc.position.z = z;
    return desc;
}

// A kerb 10 cm high lies across the way at z = 9.
static void behind_a_kerb(void* user, uint32_t worker, const wits_ray* rays, uint32_t count, uint8_t* blocked)
{
    (void)user;
    (void)worker;
    for (uint32_t i = 0; i < count; i++) {
        float along = (9 - rays[i].from.z) / (rays[i].to.z - rays[i].from.z);
        blocked[i] = along > 0 && along < 1 && rays[i].from.y + along * (rays[i].to.y - rays[i].from.y) < 0.1f;
    }
}

static void a_kerb_blinds_neither_an_agent_from_a_file_nor_a_listener_from_c(void** state)
{
    rig* r = *state;
    assert_ok(r, wits_set_physics(r->world, &(wits_physics){sizeof(wits_physics), .occluded = behind_a_kerb}));
    load(r, "agents: {guard: {senses: [sight]}, thief: {}}");
    wits_entity guard, thief, listener;
    wits_entity_desc far = desc_at(9.2f);
    assert_ok(r, wits_spawn(r->world, wits_name_of("guard"), NULL, &guard));
    assert_ok(r, wits_spawn(r->world, wits_name_of("thief"), &far, &thief));
    assert_ok(r, wits_entity_create(r->world, NULL, &listener));
    assert_ok(r, wits_configure_sense(r->world, listener, WITS_SENSE_SIGHT, NULL, NULL));
    steps(r, 1);
    assert_true(wits_perceives(r->world, guard, thief, WITS_SENSE_SIGHT));
    assert_true(wits_perceives(r->world, listener, thief, WITS_SENSE_SIGHT));
    assert_false(properties(r, listener).is_character);
}

static void a_spawn_at_a_place_keeps_the_definitions_properties_unless_told_otherwise(void** state)
{
    rig* r = *state;
    load(r, "agents: {rat: {team: 3, radius: 0.1, height: 0.2, tags: [vermin]}, camera: {is_character: false}}");
    wits_entity rat, tame, camera;
    wits_entity_desc desc = desc_at(5);
    desc.height = 0.3f;
    assert_ok(r, wits_spawn(r->world, wits_name_of("rat"), &desc, &rat));
    wits_entity_desc body = properties(r, rat);
    assert_true(body.team == 3 && body.radius == 0.1f && body.height == 0.3f && body.position.z == 5);
    assert_true(body.is_character && wits_entity_has_tag(r->world, rat, wits_name_of("vermin")));
    assert_ok(r, wits_spawn(r->world, wits_name_of("camera"), &desc, &camera));
    assert_false(properties(r, camera).is_character);

    assert_ok(r, wits_agent_properties(r->world, wits_name_of("rat"), &desc));
    desc.team = WITS_NO_TEAM;
    desc.is_character = false;
    assert_ok(r, wits_spawn(r->world, wits_name_of("rat"), &desc, &tame));
    assert_true(properties(r, tame).team == WITS_NO_TEAM && !properties(r, tame).is_character);
}

static wits_status succeed(const wits_call* call)
{
    (void)call;
    return WITS_SUCCESS;
}

static void a_declared_type_that_the_game_lacks_fails_the_load_by_name(void** state)
{
    rig* r = *state;
    static const char yaml[] = "declare:\n"
                               "  shoot: {is: task}\n"
                               "  has_ammo: {is: decorator}\n"
                               "  duck: {is: action}\n"
                               "trees: {t: {root: {sequence: [{decorators: [has_ammo], shoot: {}}, duck]}}}";
    wits_task_callbacks callbacks = {sizeof callbacks, .start = succeed};
    assert_ok(r, wits_register_task(r->world, &(wits_type_desc){sizeof(wits_type_desc), .name = "duck"}, &callbacks));
    const char* problems = refusal(r, yaml);
    assert_contains(problems, "test.yaml:3:3: the game has not registered the declared decorator \"has_ammo\"");
    assert_null(strstr(problems, "\"duck\""));
    assert_contains(wits_last_error(r->world), "the declared task \"shoot\", nor \"has_ammo\"");
    assert_null(wits_type_find(r->world, WITS_SORT_TASK, "shoot"));
    assert_int_equal(reload(r, yaml), WITS_ERROR_BAD_DATA);
    load(r, "declare: {duck: {is: task}}\ntrees: {t: {root: {sequence: [duck]}}}");
}

static void a_stock_task_with_no_backend_warns_once(void** state)
{
    rig* r = *state;
    load(r, "trees: {t: {root: {selector: [{play_animation: wave}, {play_sound: hey}, {wait: 0.1}]}}}\n"
            "agents: {a: {tree: t}}");
    spawn(r, "a", (wits_vec3){0, 0, 0});
    spawn(r, "a", (wits_vec3){5, 0, 0});
    steps(r, 5);
    assert_string_equal(
        r->warnings.bytes,
        "play_animation fails, since the game has not given wits_set_effects a play_animation callback\n"
        "play_sound fails, since the game has not given wits_set_effects a play_sound callback\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GAME_TEST(a_kerb_blinds_neither_an_agent_from_a_file_nor_a_listener_from_c),
        GAME_TEST(a_spawn_at_a_place_keeps_the_definitions_properties_unless_told_otherwise),
        GAME_TEST(a_declared_type_that_the_game_lacks_fails_the_load_by_name),
        GAME_TEST(a_stock_task_with_no_backend_warns_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
