// What a tree costs an agent, and what happens when memory or a save is bad.
#include "base/bytes.h"
#include "base/file_header.h"
#include "brain/brains.h"
#include "story.h"
#include "wits/adapters/yaml.h"

#include <stdlib.h>

#define BRANCH(mode)                                                                                                   \
    "{decorators: [{blackboard: {key: n, op: '==', value: " #mode ", aborts: both}}], sequence: [wait, wait, wait, "   \
    "wait, wait]}, "

static wits_world_stats stats_of(const rig* r)
{
    wits_world_stats stats;
    wits_world_get_stats(r->world, &stats, sizeof stats);
    return stats;
}

static void the_tree_of_29_nodes_takes_at_most_512_bytes_for_each_agent(void** state)
{
    rig* r = *state;
    grow(r, "{selector: [" BRANCH(0) BRANCH(1) BRANCH(2) BRANCH(3) "]}", NULL);
    wits_tree_element element;
    assert_true(wits_tree_element_at(r->world, wits_name_of("t"), 28, &element));
    assert_false(wits_tree_element_at(r->world, wits_name_of("t"), 29, &element));
    wits_entity agent = add_character(r, (wits_vec3){0});
    assert_ok(r, wits_blackboard_create(r->world, agent, wits_name_of("s")));
    wits_events_subscribe(r->world, 0);
    steps(r, 1);

    uint64_t before = stats_of(r).bytes;
    assert_ok(r, wits_set_tree(r->world, agent, wits_name_of("t"), true));
    steps(r, 1);
    // Every entity has these records from its creation: the brain's, its mailbox, its alarm and the trees' pointer.
    uint64_t records = sizeof(witsi_brain) + sizeof(witsi_mailbox) + sizeof(double) + sizeof(void*);
    print_message("%d bytes\n", (int)(stats_of(r).bytes - before + records));
    assert_in_range(stats_of(r).bytes - before + records, records + 1, 512);
}

// Every feature whose state is saved, caught in a latent abort.
static const char busy_world[] =
    SCHEMA "agents: {g: {tree: t}, v: {archetype: v}}\n"
           "archetypes: {v: {schema: s, behaviors: [{name: w, considerations: [{constant: 1}], actions: [{run_tree: "
           "t}]}]}}\n"
           "trees:\n"
           "  t: {schema: s, root: {selector: [{wait: 0.1, decorators: [{blackboard: {key: a, aborts: both}}, "
           "{cooldown: 0.2}]}, {decorators: [{tag_cooldown: c}, {expression: {not: {blackboard: b}, aborts: self}}], "
           "services: [{chore: s}], simple_parallel: [{wait: 0.5, decorators: [loop]}, {run_tree_dynamic: {tag: x, "
           "default_tree: u}}]}]}}\n"
           "  u: {root: {simple_parallel: [{job: {name: j, latent: true}}, {wait: 0.1, decorators: [time_limit]}]}}\n";

// Branches with a gap between them, a drawn order, a hold, and a transition in a latent abort.
static const char branching_world[] = SCHEMA
    "agents: {g: {tree: t}, v: {tree: t}}\n"
    "trees:\n"
    "  t: {schema: s, root: {parallel: [log: x, {to: [{state: q, message: m}], states: [{name: p, to: [{state: q, "
    "if: a}, {exit: success, after: 3}], parallel: [job: {name: j, latent: true}, run_tree_dynamic: {tag: x, "
    "default_tree: u}]}, {name: q, enter: [log: y], wait: 1, to: [{state: p, result: any}]}]}, "
    "{random_selector: [{decorators: [{blackboard: {key: a, aborts: both}}, chance: 0.9], wait: 1}, "
    "{weight: 0, wait: {time: 1, interruptible: false}}]}]}}\n"
    "  u: {root: {random_sequence: [wait: 1, wait: 2]}}\n";

static void damage_each_byte_of_a_save(rig* r, const char* yaml)
{
    register_story_types(r);
    load(r, yaml);
    wits_entity agents[] = {spawn(r, "g", (wits_vec3){0}), spawn(r, "v", (wits_vec3){0})};
    steps(r, 2);
    set_flag(r, agents[0], "a", true);
    steps(r, 1);
    buffer save = {0};
    assert_ok(r, wits_save(r->world, NULL, 0, buffer_write, &save));
    uint8_t* bytes = (uint8_t*)save.bytes;
    size_t body = save.size - 8, refused = 0;
    for (size_t change = 0; change < 3 * body; change++) {
        uint8_t original = bytes[change / 3];
        bytes[change / 3] = (uint8_t)(change % 3 == 0 ? original + 1 : change % 3 == 1 ? original - 1 : original ^ 4);
        witsi_put64(bytes + body, witsi_checksum(bytes, body));
        if (wits_restore(r->world, bytes, save.size) == WITS_OK) {
            wits_snapshot snapshot;
            for (uint32_t i = 0; i < 4; i++) {
                wits_debug_snapshot(r->world, agents[i % 2], WITS_DEBUG_TREE, &snapshot);
                wits_key_set(r->world, agents[i % 2], wits_name_of("a"), wits_bool_value(i > 0));
                assert_ok(r, wits_step(r->world, 2));
            }
            wits_brain_stop(r->world, agents[0], NULL);
            wits_brain_stop(r->world, agents[1], NULL);
        } else {
            refused++;
        }
        bytes[change / 3] = original;
    }
    assert_in_range(refused, 1, 3 * body - 1);
    buffer_free(&save);
}

// X12
static void a_save_with_a_good_checksum_and_bad_tree_state_does_no_harm(void** state)
{
    damage_each_byte_of_a_save(*state, busy_world);
}

// X12, S12
static void nor_does_one_with_bad_branches_or_states(void** state)
{
    damage_each_byte_of_a_save(*state, branching_world);
}

typedef struct scarce_memory {
    int64_t allowed, live;
} scarce_memory;

static void* allocate_scarcely(void* user, size_t size, size_t alignment)
{
    scarce_memory* memory = user;
    if (memory->allowed-- == 0) {
        return NULL;
    }
    memory->live++;
    return aligned_alloc(alignment, (size + alignment) / alignment * alignment);
}

static void release_scarcely(void* user, void* block, size_t size)
{
    (void)size;
    ((scarce_memory*)user)->live--;
    free(block);
}

static bool live_through(wits_world* world)
{
    wits_document* document = wits_document_create(NULL);
    assert_int_equal(wits_yaml_read_text(document, "test.yaml", busy_world, sizeof busy_world - 1), WITS_OK);
    wits_entity g, v;
    buffer save = {0};
    bool lived = wits_load(world, document) == WITS_OK && wits_spawn(world, wits_name_of("g"), NULL, &g) == WITS_OK &&
                 wits_spawn(world, wits_name_of("v"), NULL, &v) == WITS_OK &&
                 wits_set_dynamic_tree(world, g, wits_name_of("x"), wits_name_of("u")) == WITS_OK &&
                 wits_step(world, 0.1) == WITS_OK && wits_tag_cooldown_set(world, g, 1, 1, false) == WITS_OK &&
                 wits_save(world, NULL, 0, buffer_write, &save) == WITS_OK &&
                 wits_restore(world, save.bytes, save.size) == WITS_OK && wits_step(world, 2) == WITS_OK;
    buffer_free(&save);
    wits_document_destroy(document);
    return lived;
}

static void any_allocation_may_fail_and_nothing_leaks(void** state)
{
    (void)state;
    for (int64_t allowed = 0;; allowed++) {
        scarce_memory memory = {.allowed = -1};
        wits_allocator allocator = {allocate_scarcely, release_scarcely, &memory};
        wits_world_desc desc;
        wits_world_defaults(&desc, sizeof desc);
        desc.allocator = &allocator;
        rig bare = {0};
        assert_int_equal(wits_world_create(&desc, &bare.world), WITS_OK);
        register_story_types(&bare);
        memory.allowed = allowed;
        bool lived = live_through(bare.world), starved = memory.allowed < 0;
        memory.allowed = -1;
        wits_world_destroy(bare.world);
        assert_int_equal(memory.live, 0);
        assert_true(lived || starved);
        if (!starved) {
            assert_true(allowed > 10);
            return;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_tree_of_29_nodes_takes_at_most_512_bytes_for_each_agent),
        RIG_TEST(a_save_with_a_good_checksum_and_bad_tree_state_does_no_harm),
        RIG_TEST(nor_does_one_with_bad_branches_or_states),
        cmocka_unit_test(any_allocation_may_fail_and_nothing_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
