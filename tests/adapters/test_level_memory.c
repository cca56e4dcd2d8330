// Fails each allocation of the runtime in turn. The linker sends them here.
#include "instances.h"

static uint32_t allocations_left; // Zero fails none.

// NOLINTBEGIN(bugprone-reserved-identifier): the linker picks these names.
void* __real_malloc(size_t size);
void* __real_calloc(size_t count, size_t size);
void* __real_realloc(void* block, size_t size);

static bool fails(void)
{
    return allocations_left > 0 && --allocations_left == 0;
}

void* __wrap_malloc(size_t size)
{
    return fails() ? NULL : __real_malloc(size);
}

void* __wrap_calloc(size_t count, size_t size)
{
    return fails() ? NULL : __real_calloc(count, size);
}

void* __wrap_realloc(void* block, size_t size)
{
    return fails() ? NULL : __real_realloc(block, size);
}

// NOLINTEND(bugprone-reserved-identifier)

typedef struct files {
    buffer level, piece;
} files;

static wits_result take_step(uint32_t step, const files* baked, wits_instance** level, wits_piece** piece)
{
    wits_instance* clone = NULL;
    wits_result result;
    switch (step) {
    case 0:
        return wits_instance_load(baked->level.bytes, baked->level.size, level, NULL);
    case 1:
        return wits_piece_load(baked->piece.bytes, baked->piece.size, piece, NULL);
    case 2:
        return wits_instance_set_obstacles(
            *level, (wits_obstacle[]){solid(1, wits_prism_cylinder(POINT(0, 0, 0), 1, 2))}, 1, NULL);
    case 3:
        return wits_instance_add_piece(*level, *piece, NULL, NULL);
    case 4:
        return wits_instance_set_link(*level, &(wits_nav_link){{-3, 0, -3}, {7, 0, 2}, 0, 1, false}, NULL);
    case 5:
        return wits_instance_set_filters(*level, &(wits_nav_filter){0, &(wits_nav_cost){0, 2, false}, 1, 0}, 1, NULL);
    case 6:
        result = wits_instance_clone(*level, &clone, NULL);
        wits_instance_destroy(clone);
        return result;
    default:
        return wits_instance_remove_piece(*level, 1, NULL, NULL);
    }
}

static void a_call_that_runs_out_of_memory_changes_nothing(void** state)
{
    (void)state;
    const wits_box yard = BOX(-5, 0, -5, 9, 0, 5);
    files baked = {0};
    wits_instance* level = instance_of_yard(5, NULL, 0, NULL);
    wits_piece* piece = piece_of_box(1, BOX(5, -1, 1, 9, 0, 4));
    set_obstacle(level, solid(0, wits_prism_box(BOX(2, 0, -3, 4, 2, -2), 30)));
    assert_done(wits_instance_prepare_pieces(level, &piece, 1, NULL, &latest_error));
    assert_done(wits_instance_bake(level, buffer_write, &baked.level, &latest_error));
    assert_done(wits_piece_bake(piece, buffer_write, &baked.piece, &latest_error));
    wits_piece_release(piece);
    wits_instance_destroy(level);
    level = NULL;
    for (uint32_t step = 0; step < 8; step++) {
        uint64_t before = level ? answers_of(level, yard) : 0;
        for (uint32_t failing = 1;; failing++) {
            allocations_left = failing;
            wits_result result = take_step(step, &baked, &level, &piece);
            allocations_left = 0;
            if (result == WITS_OK) {
                assert_true(failing > 1);
                break;
            }
            assert_int_equal(result, WITS_ERROR_NO_MEMORY);
            assert_int_equal(level ? answers_of(level, yard) : 0, before);
        }
    }
    wits_piece_release(piece);
    wits_instance_destroy(level);
    buffer_free(&baked.level);
    buffer_free(&baked.piece);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_call_that_runs_out_of_memory_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
