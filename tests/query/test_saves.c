// Saves come from players: one whose query state was altered, checksum and all, is refused or else runs to its end.
#include "base/bytes.h"
#include "base/file_header.h"
#include "query/yard.h"

#include <stdlib.h>
#include <string.h>

// X10, X12
static void an_altered_query_in_a_save_is_refused_or_harmless(void** state)
{
    rig* r = *state;
    use_yard(r, NULL);
    wits_entity agent = add_querier(r, (wits_vec3){0, 0, 0});
    add_character(r, (wits_vec3){1, 0, 1});
    set_key(r, agent, "goal", wits_vector_value((wits_vec3){1, 0, 0}));
    const char* queries[] = {
        "params: {k: 1}, generator: {pathing_grid: $k}, tests: [{trace: {expect: false}}, {distance: {weight: -1}}]",
        "generator: {composite: [{circle: {count: 3, radius: 2}}, entities]}, tests: [dot, {path: length}]",
        "options: [{generator: {grid: {around: {key: mark}}}}, {generator: entities, tests: [path, {path: cost}]}]",
    };
    set_budget(r, 60, 10);
    for (uint32_t i = 0; i < WITS_COUNT(queries); i++) {
        wits_query_desc desc = query_from(r, queries[i], i);
        desc.key = named(r, "goal");
        desc.claim_radius = 0.5f;
        desc.keep_margin = i == 1 ? 0.5f : 0;
        run_now(r, agent, &desc);
        assert_ok(r, wits_query_run(r->world, agent, &desc, NULL));
    }
    steps(r, 2);
    assert_int_equal(count_events(r, WITS_EVENT_QUERY_FINISHED), WITS_COUNT(queries));
    buffer save = {0};
    assert_ok(r, wits_save(r->world, NULL, 0, buffer_write, &save));

    set_budget(r, 0, 250);
    uint8_t* altered = malloc(save.size);
    size_t body = save.size - sizeof(uint64_t);
    uint32_t refused = 0, accepted = 0;
    static const uint8_t flips[] = {0x01, 0x7f};
    for (size_t at = 0; at < body * WITS_COUNT(flips); at++) {
        memcpy(altered, save.bytes, save.size);
        altered[at % body] ^= flips[at / body];
        witsi_put64(altered + body, witsi_checksum(altered, body));
        if (wits_restore(r->world, altered, save.size) != WITS_OK) {
            refused++;
            continue;
        }
        accepted++;
        wits_watch(r->world, agent, true);
        assert_ok(r, wits_step(r->world, 0.1));
        wits_snapshot snapshot;
        wits_debug_snapshot(r->world, agent, WITS_DEBUG_QUERIES, &snapshot);
        for (wits_request request = 1; request <= 2 * WITS_COUNT(queries); request++) {
            assert_false(wits_query_pending(r->world, request));
        }
    }
    assert_true(refused > 100 && accepted > 100);
    free(altered);
    buffer_free(&save);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(an_altered_query_in_a_save_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
