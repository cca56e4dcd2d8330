// The small things that everything else stands on: trigonometry, text, sorting, names and the grid.
#include "base/hash.h"
#include "base/maths.h"
#include "base/sort.h"
#include "base/text.h"
#include "blackboard/schema.h"
#include "entity/grid.h"
#include "support/support.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

// M1
static void yaw_zero_faces_z_and_ninety_faces_x(void** state)
{
    (void)state;
    assert_true(wits_yaw_direction(0).z == 1 && wits_yaw_direction(0).x == 0);
    assert_true(wits_yaw_direction(90).x == 1 && wits_yaw_direction(90).z == 0);
    assert_true(wits_yaw_direction(-450).x == -1);
    assert_true(wits_direction_yaw((wits_vec3){2, 5, 0}) == 90);
    assert_true(wits_direction_yaw((wits_vec3){0, 0, -1}) == 180);
    wits_vec3 turned = witsi_turn((wits_vec3){1, 2, 3}, 90);
    assert_true(turned.x == 3 && turned.y == 2 && turned.z == -1);
    assert_true(witsi_wrap_degrees(-180) == 180 && witsi_wrap_degrees(370) == 10);
}

static void trigonometry_agrees_with_the_c_library(void** state)
{
    (void)state;
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 20000; i++) {
        float degrees = random_between(&seed, -1000, 1000);
        assert_near(witsi_sin_degrees(degrees), sin(degrees * WITSI_PI / 180), 6e-8);
        assert_near(witsi_cos_degrees(degrees), cos(degrees * WITSI_PI / 180), 6e-8);
        float y = random_between(&seed, -9, 9), x = random_between(&seed, -9, 9);
        assert_near(witsi_atan2_degrees(y, x), atan2((double)y, (double)x) * 180 / WITSI_PI, 1e-5);
    }
}

static double parsed(const char* text)
{
    double number = 0;
    assert_true(wits_parse_number(text, strlen(text), &number));
    return number;
}

static void numbers_parse_exactly_or_not_at_all(void** state)
{
    (void)state;
    assert_true(parsed("0.1") == 0.1 && parsed("1e-1") == 0.1 && parsed("-.5") == -0.5 && parsed("+5.") == 5);
    assert_true(parsed("1E3") == 1000 && parsed("0.016666666666666666") == 1.0 / 60 && parsed("1e-999") == 0);
    assert_near(parsed("123456789012345678901234567890") / 1.2345678901234568e29, 1, 1e-15);
    const char* wrong[] = {"", "-", ".", "1e", "1,5", "1.2.3", "nan", "inf", ".inf", "1e999", "0x10", "1 ", "e5"};
    for (size_t i = 0; i < sizeof wrong / sizeof(const char*); i++) {
        assert_false(wits_parse_number(wrong[i], strlen(wrong[i]), &(double){0}));
    }
}

static void formatting_follows_printf_and_never_cuts_a_character(void** state)
{
    (void)state;
    char text[96];
    witsi_format(text, sizeof text, "%5.2f|%-4s|%3s|%.2s|%03d|%llu|%zu|%x|%c|%g|%%|%*d", 3.14159, "ab", "c", "xyz", -7,
                 ~0ull, (size_t)9, 255u, 'q', 1e-7, 3, 1);
    assert_string_equal(text, " 3.14|ab  |  c|xy|-07|18446744073709551615|9|ff|q|1e-07|%|  1");
    assert_int_equal(witsi_format(text, 5, "%s", "abc\xc3\xa9"), 3);
    witsi_append(text, 5, "%d", 123);
    assert_string_equal(text, "abc1");
}

static void a_decimal_comma_locale_changes_no_number(void** state)
{
    (void)state;
    if (!setlocale(LC_ALL, "de_DE.UTF-8")) {
        skip();
    }
    char text[32];
    witsi_format(text, sizeof text, "%.2f, %g", 1.5, 0.25);
    double number = parsed("2.5");
    setlocale(LC_ALL, "C");
    assert_string_equal(text, "1.50, 0.25");
    assert_true(number == 2.5);
}

static void sorting_is_stable(void** state)
{
    (void)state;
    uint64_t seed = 2;
    static witsi_sort_item items[3000];
    uint64_t keys[1500];
    for (uint32_t count = 0; count <= WITS_COUNT(keys); count += 13) {
        for (uint32_t i = 0; i < count; i++) {
            // Long lists take a pass for each byte that varies, so these vary in few or many, or are sorted already.
            uint64_t kinds[] = {witsi_float_key((float)random_below(&seed, 9) - 4), random_below(&seed, 200),
                                random_below(&seed, 900), (uint64_t)random_below(&seed, 900) << 52, i / 2};
            keys[i] = kinds[count % WITS_COUNT(kinds)];
            items[i] = (witsi_sort_item){keys[i], i};
        }
        witsi_sort(items, items + count, count);
        for (uint32_t i = 0; i < count; i++) {
            assert_true(items[i].value < count && items[i].key == keys[items[i].value]);
            assert_true(i == 0 || items[i - 1].key < items[i].key ||
                        (items[i - 1].key == items[i].key && items[i - 1].value < items[i].value));
        }
    }
    assert_true(witsi_float_key(-2) < witsi_float_key(-1) && witsi_float_key(-0.0f) == witsi_float_key(0));
}

// M2
static void dotted_names_match_by_whole_parts(void** state)
{
    rig* r = *state;
    wits_name guard = named(r, "npc.guard");
    assert_true(wits_name_matches(r->world, guard, wits_name_of("npc")));
    assert_true(wits_name_matches(r->world, guard, guard));
    assert_false(wits_name_matches(r->world, guard, wits_name_of("np")));
    assert_false(wits_name_matches(r->world, named(r, "npc"), guard));
    assert_string_equal(wits_name_text(r->world, guard), "npc.guard");
    assert_int_equal(wits_name_of("self"), WITSI_SELF_NAME);
}

static uint32_t count_in_window(const witsi_grid* grid, wits_vec3 centre, float radius)
{
    witsi_grid_window window = witsi_grid_window_around(grid, centre, radius);
    uint32_t count = 0;
    for (uint32_t row = window.row; row < window.row_end; row++) {
        for (uint32_t i = witsi_grid_run_begin(grid, &window, row); i < witsi_grid_run_end(grid, &window, row); i++) {
            count +=
                witsi_distance((wits_vec3){grid->x.items[i], grid->y.items[i], grid->z.items[i]}, centre) <= radius;
        }
    }
    return count;
}

static void the_grid_finds_what_a_full_search_finds(void** state)
{
    (void)state;
    witsi_memory memory;
    witsi_memory_init(&memory, NULL);
    witsi_grid grid = {0};
    uint64_t seed = 3;
    wits_vec3 points[200];
    for (uint32_t round = 0; round < 40; round++) {
        assert_true(witsi_grid_begin(&memory, &grid, WITS_COUNT(points)));
        for (uint32_t i = 0; i < WITS_COUNT(points); i++) {
            float reach = i < round % 3 ? 3e38f / 2 : 50; // Some rounds have points at the ends of the world.
            points[i] = (wits_vec3){random_between(&seed, -reach, reach), 0, random_between(&seed, -reach, reach)};
            witsi_grid_add(&grid, points[i], i);
        }
        assert_true(witsi_grid_finish(&memory, &grid, 4));
        wits_vec3 centre = {random_between(&seed, -60, 60), 0, random_between(&seed, -60, 60)};
        float radius = witsi_distance(centre, points[9]);
        uint32_t expected = 0;
        for (uint32_t i = 0; i < WITS_COUNT(points); i++) {
            expected += witsi_distance(points[i], centre) <= radius;
        }
        assert_int_equal(count_in_window(&grid, centre, radius), expected);
    }
    witsi_grid_free(&memory, &grid);
    assert_int_equal(memory.bytes, 0);
}

static void plain_numbers_are_written_as_printf_writes_them(void** state)
{
    (void)state;
    static const double edges[] = {0.0, -0.0, 0.5, 1.5, 2.5, 0.125, -0.004, 0.995, 9.9996, 1e9, -1e300, INFINITY};
    uint64_t seed = 9;
    for (uint32_t i = 0; i < 4000; i++) {
        uint64_t whole = i == 0 ? 0 : witsi_random_bits(&seed) >> i / 4 % 64;
        double value = i / 4 < WITS_COUNT(edges) ? edges[i / 4] : (double)whole * (i % 3 ? 0.0005 : -0.0137);
        char ours[400], expected[400];
        witsi_format(ours, sizeof ours, "%.*f %llu", (int)(i % 4), value, (unsigned long long)whole);
        snprintf(expected, sizeof expected, "%.*f %llu", (int)(i % 4), value, (unsigned long long)whole);
        assert_string_equal(ours, expected);
    }
}

static void small_blocks_never_overlap_and_all_go_back_to_the_host(void** state)
{
    (void)state;
    static const size_t sizes[] = {1, 16, 17, 1024, 1025, 4096, 4097};
    static uint8_t* blocks[2000];
    witsi_memory memory;
    witsi_memory_init(&memory, NULL);
    uint64_t seed = 5;
    for (uint32_t round = 0; round < 20000 + WITS_COUNT(blocks); round++) {
        uint32_t i = round < 20000 ? (uint32_t)(witsi_random_bits(&seed) % WITS_COUNT(blocks)) : round - 20000;
        size_t size = sizes[i % WITS_COUNT(sizes)];
        uint8_t mark = (uint8_t)(i % 255 + 1);
        if (blocks[i]) {
            assert_true(blocks[i][0] == mark && blocks[i][size - 1] == mark);
            witsi_release(&memory, blocks[i], size);
            blocks[i] = NULL;
        } else if (round < 20000) {
            blocks[i] = witsi_allocate(&memory, size);
            assert_true((uintptr_t)blocks[i] % 16 == 0 && blocks[i][0] == 0 && blocks[i][size - 1] == 0);
            memset(blocks[i], mark, size);
        }
    }
    assert_int_equal(memory.bytes, 0);
}

static void a_crowd_of_small_blocks_takes_few_calls_and_little_more_room(void** state)
{
    (void)state;
    static void* blocks[10000];
    witsi_memory memory;
    witsi_memory_init(&memory, NULL);
    for (uint32_t i = 0; i < WITS_COUNT(blocks); i++) {
        blocks[i] = witsi_allocate(&memory, 256);
    }
    assert_in_range(memory.allocations, 1, 80);
    assert_in_range(memory.bytes, 256 * WITS_COUNT(blocks), 320 * WITS_COUNT(blocks));
    for (uint32_t i = 0; i < WITS_COUNT(blocks); i++) {
        witsi_release(&memory, blocks[i], 256);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(yaw_zero_faces_z_and_ninety_faces_x),
        cmocka_unit_test(trigonometry_agrees_with_the_c_library),
        cmocka_unit_test(numbers_parse_exactly_or_not_at_all),
        cmocka_unit_test(formatting_follows_printf_and_never_cuts_a_character),
        cmocka_unit_test(plain_numbers_are_written_as_printf_writes_them),
        cmocka_unit_test(a_decimal_comma_locale_changes_no_number),
        cmocka_unit_test(sorting_is_stable),
        RIG_TEST(dotted_names_match_by_whole_parts),
        cmocka_unit_test(small_blocks_never_overlap_and_all_go_back_to_the_host),
        cmocka_unit_test(a_crowd_of_small_blocks_takes_few_calls_and_little_more_room),
        cmocka_unit_test(the_grid_finds_what_a_full_search_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
