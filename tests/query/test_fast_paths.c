// The grid generator writes whole rows at once. A host's generator that yields the same points one by one must agree.
#include "query/yard.h"

#include <stdio.h>
#include <string.h>

#define SPACING 0.75f

static void generate_point_by_point(const wits_query_call* call, const wits_spot* around, uint32_t count)
{
    (void)count;
    int32_t k = *(const int32_t*)call->options;
    for (int32_t x = -k; x <= k; x++) {
        for (int32_t z = -k; z <= k; z++) {
            wits_spot spot = *around;
            spot.position.x += (float)x * SPACING;
            spot.position.z += (float)z * SPACING;
            wits_query_yield(call, &spot);
        }
    }
}

// Q7
static void a_grid_gives_what_yielding_each_point_gives(void** state)
{
    rig* r = *state;
    static const wits_option cells[] = {{.name = "cells", .type = WITS_OPTION_INT}};
    wits_type_desc type = {.struct_size = sizeof type, .name = "plain_grid", WITS_OPTIONS(int32_t, cells)};
    wits_generator_callbacks callbacks = {.struct_size = sizeof callbacks, .generate = generate_point_by_point};
    assert_ok(r, wits_register_generator(r->world, &type, &callbacks));
    for (uint64_t round = 0; round < 60; round++) {
        uint64_t seed = round;
        float x = random_between(&seed, -500, 500);
        wits_entity agent = add_querier(r, (wits_vec3){x, 1, random_between(&seed, -500, 500)});
        uint32_t k = random_below(&seed, 5), max_items = (2 * k + 1) * (2 * k + 1) + random_below(&seed, 3);
        char yaml[128];
        wits_query_item expected[81];
        snprintf(yaml, sizeof yaml, "generator: {plain_grid: {cells: %u, max_items: %u}}", k, max_items);
        wits_query_result plain = all_of(r, agent, yaml);
        assert_in_range(plain.item_count, 1, WITS_COUNT(expected));
        memcpy(expected, plain.items, plain.item_count * sizeof *expected);

        snprintf(yaml, sizeof yaml, "generator: {grid: {half_size: %g, spacing: %g, max_items: %u}}",
                 (double)k * SPACING, (double)SPACING, max_items);
        wits_query_result grid = all_of(r, agent, yaml);
        assert_int_equal(grid.item_count, plain.item_count);
        assert_memory_equal(grid.items, expected, grid.item_count * sizeof *expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {RIG_TEST(a_grid_gives_what_yielding_each_point_gives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
