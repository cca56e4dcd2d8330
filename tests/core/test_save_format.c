// X12, X25: the sections of a save, and what happens when the reader's options or memory differ from the writer's.
#include "base/file_header.h"
#include "support/support.h"
#include "wits/ai_tasks.h"
#include "wits/custom_senses.h"
#include "wits/sight.h"

#include <string.h>

static const char walker[] = "schemas: {s: {keys: {goal: vector}}}\n"
                             "trees: {t: {schema: s, root: {move_directly_toward: goal}}}\n"
                             "agents: {a: {tree: t, mover: {max_speed: 7, turn_rate: 33},\n"
                             "             senses: {sight: {sight_radius: 12, half_angle: 20}},\n"
                             "             trackers: [{key: null, position_key: goal, tags: [x], without_tags: [y]}]}}";

static wits_entity start_walking(rig* r, buffer* save)
{
    load(r, walker);
    wits_entity agent = spawn(r, "a", (wits_vec3){0, 0, 0});
    set_key(r, agent, "goal", wits_vector_value((wits_vec3){50, 0, 0}));
    steps(r, 2);
    assert_ok(r, wits_save(r->world, NULL, 0, buffer_write, save));
    return agent;
}

// Where the save's index holds that name. The search runs backwards, since the index comes last.
static uint8_t* in_index(const buffer* save, const char* name)
{
    uint8_t* end = (uint8_t*)save->bytes + save->size - 12;
    for (uint8_t* at = end - 8; at >= end - witsi_get32(end); at--) {
        if (witsi_get64(at) == wits_name_of(name)) {
            return at;
        }
    }
    fail_msg("the index does not name %s", name);
    return end;
}

static wits_result restore_edited(rig* r, const buffer* save)
{
    witsi_put64((uint8_t*)save->bytes + save->size - 8, witsi_checksum(save->bytes, save->size - 8));
    return wits_restore(r->world, save->bytes, save->size);
}

static uint32_t change_count(const rig* r)
{
    uint32_t count;
    wits_changes(r->world, &count);
    return count;
}

static void an_option_that_the_save_lacks_takes_its_default_and_the_rest_are_kept(void** state)
{
    rig* r = *state;
    buffer save = {0};
    wits_entity agent = start_walking(r, &save);
    witsi_put64(in_index(&save, "turn_rate"), wits_name_of("an option since removed"));
    witsi_put64(in_index(&save, "tags"), wits_name_of("a list since removed"));
    assert_ok(r, restore_edited(r, &save));
    wits_mover_desc mover, defaults;
    wits_mover_defaults(&defaults, sizeof defaults);
    assert_ok(r, wits_mover_get(r->world, agent, &mover, sizeof mover));
    assert_near(mover.max_speed, 7, 0);
    assert_near(mover.turn_rate, defaults.turn_rate, 0);
    assert_int_equal(change_count(r), 0);
    buffer_free(&save);
}

static void options_are_found_by_name_and_not_by_place(void** state)
{
    rig* r = *state;
    buffer save = {0};
    wits_entity agent = start_walking(r, &save);
    uint8_t *speed = in_index(&save, "max_speed"), *rate = in_index(&save, "turn_rate");
    witsi_put64(speed, wits_name_of("turn_rate"));
    witsi_put64(rate, wits_name_of("max_speed"));
    assert_ok(r, restore_edited(r, &save));
    wits_mover_desc mover;
    assert_ok(r, wits_mover_get(r->world, agent, &mover, sizeof mover));
    assert_near(mover.max_speed, 33, 0);
    assert_near(mover.turn_rate, 7, 0);
    buffer_free(&save);
}

static void expect_refusal(rig* r, const buffer* save, uint8_t* at, uint32_t word, const char* message)
{
    uint64_t hash = wits_world_hash(r->world);
    uint32_t before = witsi_get32(at);
    witsi_put32(at, word);
    assert_int_equal(restore_edited(r, save), WITS_ERROR_BAD_DATA);
    assert_contains(wits_last_error(r->world), message);
    assert_int_equal(wits_world_hash(r->world), hash);
    witsi_put32(at, before);
}

static void what_a_later_release_added_is_refused_as_newer_and_never_misread(void** state)
{
    rig* r = *state;
    buffer save = {0};
    start_walking(r, &save);
    steps(r, 1);
    uint8_t *movement = in_index(&save, "movement"), *memory = in_index(&save, "move_directly_toward");
    expect_refusal(r, &save, movement + 8, 1000, "newer than this wits reads: see its \"movement\"");
    expect_refusal(r, &save, movement, 1, "newer than this wits reads: see its \"sections\"");
    expect_refusal(r, &save, memory + 12, witsi_get32(memory + 12) + 8, "see its \"move_directly_toward\"");
    expect_refusal(r, &save, movement + 12, witsi_get32(movement + 12) + 1, "a section has the wrong length");
    expect_refusal(r, &save, (uint8_t*)save.bytes + save.size - 12, UINT32_MAX, "its index");
    assert_ok(r, restore_edited(r, &save));
    buffer_free(&save);
}

static void a_field_appended_to_a_stock_nodes_memory_starts_at_zero(void** state)
{
    (void)state;
    witsi_type node = {.desc.memory_size = 12, .name = wits_name_of("node"), .stock = true};
    witsi_saved_memory older = {node.name, node.sort, 8};
    witsi_save_index index = {.memories = {&older, 1, 1}};
    const uint8_t bytes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 9}, expected[12] = {1, 2, 3, 4, 5, 6, 7, 8};
    uint8_t memory[12] = {0};
    witsi_archive archive;
    witsi_archive_open_reader(&archive, NULL, bytes, sizeof bytes);
    archive.index = &index;
    witsi_archive_memory(&archive, &node, memory);
    assert_memory_equal(memory, expected, sizeof memory);
    assert_int_equal(witsi_archive_position(&archive), 8);
}

// A game's own options before a patch, and after it has put a new one in front.
typedef struct first_options {
    float reach;
} first_options;

typedef struct later_options {
    double delay;
    float reach;
} later_options;

static const wits_option first_list[] = {{WITS_OPTION(first_options, reach, FLOAT), .initial = 1}};
static const wits_option later_list[] = {{WITS_OPTION(later_options, delay, SECONDS), .initial = 4},
                                         {WITS_OPTION(later_options, reach, FLOAT), .initial = 1}};

static wits_status note_options(const wits_ai_call* call)
{
    if (call->user) {
        *(later_options*)call->user = *(const later_options*)call->options;
    }
    return WITS_RUNNING;
}

static void register_game_types(rig* r, wits_type_desc type)
{
    type.struct_size = sizeof type;
    type.name = "feel";
    wits_ai_task_callbacks task = {sizeof task, .tick = note_options};
    assert_ok(r, wits_register_sense(r->world, &type,
                                     &(wits_sense_callbacks){.struct_size = sizeof(wits_sense_callbacks)}, NULL, NULL));
    assert_ok(r, wits_register_ai_task(r->world, &type, &task));
    load(r, "agents: {a: {senses: {feel: {reach: 9}}}}");
}

static void a_games_sense_and_ai_task_keep_their_values_when_they_gain_an_option(void** state)
{
    rig *before = *state, *after = rig_create(NULL);
    later_options ticked = {0};
    register_game_types(before, (wits_type_desc){WITS_OPTIONS(first_options, first_list)});
    register_game_types(after, (wits_type_desc){WITS_OPTIONS(later_options, later_list), .user = &ticked});
    wits_entity agent = spawn(before, "a", (wits_vec3){0, 0, 0});
    assert_ok(before, wits_ai_task_start(before->world, agent, wits_name_of("feel"), &(first_options){6}, NULL, NULL));
    steps(before, 1);
    buffer save = {0};
    assert_ok(before, wits_save(before->world, NULL, 0, buffer_write, &save));
    assert_ok(after, wits_restore(after->world, save.bytes, save.size));
    assert_int_equal(change_count(after), 0);
    steps(after, 1);
    assert_true(ticked.reach == 6 && ticked.delay == 4);
    const void* options;
    wits_sense_desc desc;
    assert_ok(after,
              wits_get_sense(after->world, agent, wits_sense_find(after->world, "feel"), &desc, sizeof desc, &options));
    const later_options* sensed = options;
    assert_true(sensed->reach == 9 && sensed->delay == 4);
    buffer_free(&save);
    rig_destroy(after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(an_option_that_the_save_lacks_takes_its_default_and_the_rest_are_kept),
        RIG_TEST(options_are_found_by_name_and_not_by_place),
        RIG_TEST(what_a_later_release_added_is_refused_as_newer_and_never_misread),
        cmocka_unit_test(a_field_appended_to_a_stock_nodes_memory_starts_at_zero),
        RIG_TEST(a_games_sense_and_ai_task_keep_their_values_when_they_gain_an_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
