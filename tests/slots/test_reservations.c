// Slots through the C API and the two nodes: who gets one, when it is freed, and what a reload changes.
#include "support/support.h"
#include "wits/wits.h"

#include <string.h>

#define ORIGIN ((wits_vec3){0, 0, 0})
#define FIGHT(time, more)                                                                                              \
    "schemas: {s: {keys: {target: entity, eager: {type: bool, initial: true}, scared: bool}}}\n"                       \
    "trees:\n"                                                                                                         \
    "  fight:\n"                                                                                                       \
    "    schema: s\n"                                                                                                  \
    "    root:\n"                                                                                                      \
    "      selector:\n"                                                                                                \
    "        - {name: flee, decorators: [blackboard: {key: scared, aborts: both}], wait: 100}\n"                       \
    "        - name: strike\n"                                                                                         \
    "          decorators: [blackboard: eager, hold_slot: {slot: attack, key: target, aborts: both}]\n"                \
    "          wait: " time "\n"                                                                                       \
    "        - {name: circle, wait: 100}\n"                                                                            \
    "  pay: {schema: s, root: {selector: [{decorators: [blackboard: {key: scared, aborts: both}], log: eek},\n"        \
    "                                     {sequence: [wait: " time ", log: paid]}]}}\n"                                \
    "  shop: {schema: s, run_mode: single_run, root: {use_slot: {slot: buy, key: target}}}\n"                          \
    "agents:\n"                                                                                                        \
    "  minion: {tree: fight}\n"                                                                                        \
    "  shopper: {tree: shop}\n"                                                                                        \
    "  stall: {slots: [{name: buy, tree: pay, queue: true}]}\n"                                                        \
    "  player: {slots: [" more "]}\n"
#define ONE_TOKEN FIGHT("1", "{name: attack}")

static wits_entity spawn_with_target(rig* r, const char* agent, wits_entity target)
{
    wits_entity entity = spawn(r, agent, ORIGIN);
    set_key(r, entity, "target", wits_entity_value(target));
    return entity;
}

// The serial of the first holder, or zero.
static uint64_t holder(rig* r, wits_entity owner, const char* name)
{
    wits_entity first = {0};
    wits_slot_holders(r->world, owner, named(r, name), &first, 1);
    return first.id;
}

static wits_request reserve(rig* r, wits_entity agent, wits_entity owner, const char* name, bool wait)
{
    wits_request request;
    assert_ok(r, wits_slot_reserve(r->world, agent, owner, named(r, name), wait, &request));
    return request;
}

static wits_slot_desc slot_of(rig* r, const char* name, int32_t count)
{
    wits_slot_desc desc;
    wits_slot_defaults(&desc, sizeof desc);
    desc.name = named(r, name);
    desc.count = count;
    return desc;
}

static void add_slot(rig* r, wits_entity owner, const char* name, int32_t count)
{
    wits_slot_desc desc = slot_of(r, name, count);
    assert_ok(r, wits_slot_add(r->world, owner, &desc));
}

// R1, R2, R3, R12
static void the_game_holds_and_waits_in_order(void** state)
{
    rig* r = *state;
    wits_entity owner = add_character(r, ORIGIN), agents[4];
    wits_request requests[4];
    add_slot(r, owner, "sit", 2);
    for (uint32_t i = 0; i < 4; i++) {
        agents[i] = add_character(r, ORIGIN);
        assert_true(i < 2 || reserve(r, agents[i], owner, "sit", false) == 0);
        requests[i] = reserve(r, agents[i], owner, "sit", true);
    }
    wits_request again = reserve(r, agents[0], owner, "sit", false);
    wits_slot_release(r->world, agents[0], requests[0]);
    assert_contains(snapshot_text(r, agents[3], WITS_DEBUG_AGENT), "second in line for sit");
    wits_slot_release(r->world, agents[0], again);
    wits_reservation info;
    assert_true(wits_reservation_get(r->world, agents[2], 0, &info, sizeof info) && info.place == 0);
    assert_true(wits_reservation_get(r->world, agents[3], requests[3], &info, sizeof info) && info.place == 1);

    wits_slot_desc fewer = slot_of(r, "sit", 1);
    assert_ok(r, wits_slot_set(r->world, owner, 0, &fewer));
    assert_false(wits_reservation_get(r->world, agents[2], 0, &info, sizeof info));
    assert_ok(r, wits_entity_destroy(r->world, agents[1]));
    assert_int_equal(holder(r, owner, "sit"), agents[3].id);
    assert_ok(r, wits_entity_destroy(r->world, owner));
    assert_false(wits_reservation_get(r->world, agents[3], 0, &info, sizeof info));
    steps(r, 1);
    assert_int_equal(count_events(r, WITS_EVENT_SLOT_TAKEN), 4);
    assert_int_equal(count_events(r, WITS_EVENT_SLOT_RELEASED), 4);
    assert_int_equal(last_event(r, WITS_EVENT_SLOT_RELEASED)->detail, named(r, "owner_removed"));
}

// R5
static void the_longest_waiter_is_woken_and_no_other(void** state)
{
    rig* r = *state;
    load(r, ONE_TOKEN);
    wits_entity player = spawn(r, "player", ORIGIN), early = spawn(r, "minion", ORIGIN);
    wits_entity first = spawn_with_target(r, "minion", player), second = spawn_with_target(r, "minion", player);
    steps(r, 2);
    set_key(r, early, "target", wits_entity_value(player));
    steps(r, 1);
    forget_events(r);
    steps(r, 6);
    assert_int_equal(r->event_count, 0);
    assert_contains(snapshot_text(r, early, WITS_DEBUG_AGENT), "second in line for attack");
    const wits_entity turns[] = {second, early, first, second};
    for (uint32_t i = 0; i < WITS_COUNT(turns); i++) {
        steps(r, 10);
        assert_int_equal(holder(r, player, "attack"), turns[i].id);
    }
}

// R5
static void an_offer_passes_those_who_do_not_want_it(void** state)
{
    rig* r = *state;
    load(r, FIGHT("100", "{name: attack}"));
    wits_entity player = spawn(r, "player", ORIGIN), minions[4];
    for (uint32_t i = 0; i < 4; i++) {
        minions[i] = spawn_with_target(r, "minion", player);
    }
    steps(r, 1);
    set_key(r, minions[1], "eager", wits_bool_value(false));
    set_key(r, minions[2], "scared", wits_bool_value(true));
    steps(r, 1);
    assert_ok(r, wits_brain_stop(r->world, minions[0], NULL));
    steps(r, 4);
    assert_int_equal(holder(r, player, "attack"), minions[3].id);
    set_key(r, minions[1], "eager", wits_bool_value(true));
    assert_ok(r, wits_entity_destroy(r->world, minions[3]));
    steps(r, 1);
    assert_int_equal(holder(r, player, "attack"), minions[1].id);
}

// R4, R12
static void a_hold_follows_its_key_or_aborts(void** state)
{
    rig* r = *state;
    load(r, FIGHT("100", "{name: attack}"));
    wits_entity one = spawn(r, "player", ORIGIN), other = spawn(r, "player", ORIGIN);
    wits_entity minion = spawn_with_target(r, "minion", one);
    steps(r, 1);
    set_key(r, minion, "target", wits_entity_value(other));
    steps(r, 1);
    assert_true(holder(r, one, "attack") == 0 && holder(r, other, "attack") == minion.id);
    assert_int_equal(count_events(r, WITS_EVENT_NODE_ABORTED), 0);
    assert_ok(r, wits_slots_remove(r->world, other, 0));
    steps(r, 1);
    assert_int_equal(last_event(r, WITS_EVENT_TASK_STARTED)->name, named(r, "circle"));
    add_slot(r, other, "attack", 1);
    steps(r, 1);
    assert_int_equal(holder(r, other, "attack"), minion.id);
}

// R2, R6
static void one_queue_feeds_two_slots_and_nobody_queues_behind_itself(void** state)
{
    rig* r = *state;
    load(r, "trees: {shop: {run_mode: single_run, root: {use_slot: {slot: buy, time: 1}}}}\n"
            "agents: {shopper: {tree: shop}, stall: {slots: [{name: buy, queue: true}, {name: buy}]}}");
    wits_entity stall = spawn(r, "stall", ORIGIN), booked = spawn(r, "shopper", ORIGIN);
    wits_request booking = reserve(r, booked, stall, "buy", false);
    spawn(r, "shopper", ORIGIN);
    wits_entity last = spawn(r, "shopper", ORIGIN);
    steps(r, 12);
    wits_reservation info;
    assert_int_equal(count_events(r, WITS_EVENT_SLOT_QUEUED), 1);
    assert_true(wits_reservation_get(r->world, booked, booking, &info, sizeof info) && info.index == 0);
    assert_true(wits_reservation_get(r->world, last, 0, &info, sizeof info) && info.index == 1 && info.place == 0);
}

// R9, R15
static void a_slots_tree_observes_and_is_saved(void** state)
{
    rig* r = *state;
    load(r, ONE_TOKEN);
    wits_entity stall = spawn(r, "stall", ORIGIN), first = spawn_with_target(r, "shopper", stall);
    wits_entity second = spawn_with_target(r, "shopper", stall);
    steps(r, 5);
    assert_contains(snapshot_text(r, first, WITS_DEBUG_TREE), "tree pay");
    assert_contains(snapshot_text(r, second, WITS_DEBUG_TREE), "first in the queue");
    save_and_restore(r, r);
    steps(r, 10);
    assert_string_equal(logs(r), "paid");
    assert_int_equal(holder(r, stall, "buy"), second.id);
    set_key(r, second, "scared", wits_bool_value(true));
    steps(r, 5);
    assert_string_equal(logs(r), "paid eek");
    assert_int_equal(wits_slots_free(r->world, stall, named(r, "buy")), 1);
}

// R15
static void a_changed_tree_restarts_its_user_under_a_restore(void** state)
{
    rig *r = *state, *patched = rig_create(NULL);
    load(r, FIGHT("100", "{name: attack}"));
    load(patched, ONE_TOKEN);
    wits_entity stall = spawn(r, "stall", ORIGIN);
    spawn_with_target(r, "shopper", stall);
    steps(r, 5);
    buffer saved = {0};
    assert_ok(r, wits_save(r->world, NULL, 0, buffer_write, &saved));
    assert_ok(patched, wits_restore(patched->world, saved.bytes, saved.size));
    assert_int_equal(holder(patched, stall, "buy"), 0);
    steps(patched, 15);
    assert_string_equal(logs(patched), "paid");
    buffer_free(&saved);
    rig_destroy(patched);
}

// R16
static void a_reload_changes_only_what_was_edited(void** state)
{
    rig* r = *state;
    load(r, FIGHT("100", "{name: attack}, {name: gone}, {name: dropped}"));
    wits_entity player = spawn(r, "player", ORIGIN), minion = spawn_with_target(r, "minion", player);
    wits_slot_desc desc = slot_of(r, "attack", 3);
    assert_ok(r, wits_slot_set(r->world, player, 0, &desc));
    assert_ok(r, wits_slots_remove(r->world, player, named(r, "dropped")));
    add_slot(r, player, "own", 1);
    steps(r, 1);
    assert_ok(r, reload(r, FIGHT("100", "{name: new}, {name: attack, yaw: 90}, {name: dropped}")));
    const char* const names[] = {"attack", "own", "new"};
    assert_int_equal(wits_slot_count(r->world, player), 3);
    for (uint32_t i = 3; i-- > 0;) {
        assert_ok(r, wits_slot_get(r->world, player, i, &desc, sizeof desc));
        assert_int_equal(desc.name, named(r, names[i]));
    }
    assert_true(desc.count == 3 && desc.yaw == 90);
    assert_int_equal(holder(r, player, "attack"), minion.id);
}

// R1, R14
static void faulty_slots_are_refused_and_unknown_ones_warned_of(void** state)
{
    rig* r = *state;
    assert_contains(refusal(r, "agents: {a: {slots: [{offset: [0, 0, 1]}]}}"), "name");
    assert_contains(refusal(r, "agents: {a: {slots: [{name: s, queue: {spaceing: 1}}]}}"), "did you mean \"spacing\"");
    assert_contains(refusal(r, "agents: {a: {slots: [{name: s, tree: missing}]}}"), "missing");
    assert_ok(r, reload(r, FIGHT("1", "{name: atack}")));
    assert_contains(r->text.bytes, "unknown slot \"attack\"; did you mean \"atack\"?");
    wits_slot_desc desc = slot_of(r, "sit", -1);
    assert_int_equal(wits_slot_add(r->world, add_character(r, ORIGIN), &desc), WITS_ERROR_INVALID);
}

// R13
static void a_search_agrees_with_looking_at_every_owner(void** state)
{
    rig* r = *state;
    enum { OWNERS = 300 };
    wits_entity owners[OWNERS], found[OWNERS];
    wits_vec3 at[OWNERS] = {0};
    uint64_t seed = 1;
    for (uint32_t i = 0; i < OWNERS; i++) {
        owners[i] = add_character(r, ORIGIN);
        add_slot(r, owners[i], "sit", 1);
        add_slot(r, owners[i], "sit", 1);
    }
    for (uint32_t round = 0; round < 600; round++) {
        uint32_t moved = round % OWNERS, count, expected = 0;
        at[moved] = (wits_vec3){random_between(&seed, -90, 90), 0, random_between(&seed, -90, 90)};
        assert_ok(r, wits_entity_set_position(r->world, owners[moved], at[moved]));
        wits_vec3 point = at[random_below(&seed, OWNERS)];
        float radius = random_between(&seed, 0, round % 7 ? 40 : 400);
        assert_ok(r, wits_slots_find(r->world, named(r, "sit"), point, radius, found, OWNERS, &count));
        for (uint32_t i = 0; i < OWNERS; i++) {
            float x = at[i].x - point.x, z = at[i].z - point.z;
            expected += x * x + z * z <= radius * radius;
        }
        assert_int_equal(count, expected);
        assert_true(properties(r, found[0]).position.x == point.x);
    }
}

// Whether the agent's snapshot shows it inside that node.
static bool is_inside(rig* r, wits_entity agent, const char* line)
{
    return strstr(snapshot_text(r, agent, WITS_DEBUG_TREE), line) != NULL;
}

// Those who hold or queue are exactly those inside the nodes that reserve.
static void check_holders(rig* r, const wits_entity* owners, const wits_entity* agents, uint32_t count)
{
    uint32_t striking = 0, holding = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const char* name = i % 2 ? "buy" : "attack";
        wits_entity held[8];
        uint32_t holders = wits_slot_holders(r->world, owners[i], named(r, name), held, 8);
        assert_true(holders <= (i % 2 ? 1u : 2u));
        holding += i % 2 ? 0 : holders;
        for (uint32_t k = 0; k < holders; k++) {
            assert_true(is_inside(r, held[k], i % 2 ? "] use_slot:" : "] strike:"));
        }
        for (uint32_t k = i % 2 ? wits_slot_waiters(r->world, owners[i], named(r, name), held, 8) : 0; k-- > 0;) {
            assert_true(holders == 1 && is_inside(r, held[k], "] use_slot:"));
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        striking += wits_brain_state(r->world, agents[i]) == WITS_BRAIN_RUNNING && is_inside(r, agents[i], "] strike:");
    }
    assert_true(striking <= holding);
}

// R2, R3, R15
static void no_slot_stays_held_whatever_happens(void** state)
{
    (void)state;
    enum { AGENTS = 12 };
    const char* const versions[] = {FIGHT("0.5", "{name: attack, count: 2}"), FIGHT("0.3", "{name: attack}")};
    uint32_t taken = 0;
    for (uint64_t first_seed = 1; first_seed <= 12; first_seed++) {
        rig* r = rig_create(NULL);
        uint64_t seed = first_seed;
        wits_entity all[4 + AGENTS] = {0}, kept[4 + AGENTS], *agents = all + 4;
        buffer saved = {0};
        load(r, versions[0]);
        for (uint32_t round = 0; round < 150; round++) {
            for (uint32_t i = 0; i < WITS_COUNT(all); i++) {
                static const char* const kinds[] = {"player", "stall", "minion", "shopper"};
                all[i] =
                    wits_entity_alive(r->world, all[i]) ? all[i] : spawn(r, kinds[(i < 4 ? 0 : 2) + i % 2], ORIGIN);
            }
            uint32_t who = random_below(&seed, AGENTS);
            wits_entity agent = agents[who];
            switch (random_below(&seed, 14)) {
            case 0:
                set_key(r, agent, "scared", wits_bool_value(random_below(&seed, 2)));
                break;
            case 1:
                wits_brain_stop(r->world, agent, NULL);
                break;
            case 2:
                wits_brain_pause(r->world, agent, NULL);
                break;
            case 3:
                wits_entity_destroy(r->world, all[random_below(&seed, WITS_COUNT(all))]);
                break;
            case 4:
                assert_ok(r, reload(r, versions[random_below(&seed, 2)]));
                break;
            case 5:
                buffer_free(&saved);
                assert_ok(r, wits_save(r->world, NULL, 0, buffer_write, &saved));
                memcpy(kept, all, sizeof all);
                break;
            case 6:
                if (saved.bytes) {
                    assert_ok(r, wits_restore(r->world, saved.bytes, saved.size));
                    memcpy(all, kept, sizeof all);
                }
                break;
            default:
                set_key(r, agent, "target", wits_entity_value(all[2 * random_below(&seed, 2) + who % 2]));
                wits_brain_resume(r->world, agent);
                wits_brain_start(r->world, agent);
            }
            steps(r, 1);
            check_holders(r, all, agents, AGENTS);
        }
        for (uint32_t i = 0; i < AGENTS; i++) {
            wits_brain_stop(r->world, agents[i], NULL);
        }
        for (uint32_t i = 0; i < 4; i++) {
            wits_name name = named(r, i % 2 ? "buy" : "attack");
            assert_int_equal(wits_slot_holders(r->world, all[i], name, NULL, 0), 0);
            assert_int_equal(wits_slot_waiters(r->world, all[i], name, NULL, 0), 0);
        }
        taken += count_events(r, WITS_EVENT_SLOT_TAKEN);
        buffer_free(&saved);
        rig_destroy(r);
    }
    assert_true(taken > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_game_holds_and_waits_in_order),
        RIG_TEST(the_longest_waiter_is_woken_and_no_other),
        RIG_TEST(an_offer_passes_those_who_do_not_want_it),
        RIG_TEST(a_hold_follows_its_key_or_aborts),
        RIG_TEST(one_queue_feeds_two_slots_and_nobody_queues_behind_itself),
        RIG_TEST(a_slots_tree_observes_and_is_saved),
        RIG_TEST(a_changed_tree_restarts_its_user_under_a_restore),
        RIG_TEST(a_reload_changes_only_what_was_edited),
        RIG_TEST(faulty_slots_are_refused_and_unknown_ones_warned_of),
        RIG_TEST(a_search_agrees_with_looking_at_every_owner),
        cmocka_unit_test(no_slot_stays_held_whatever_happens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
