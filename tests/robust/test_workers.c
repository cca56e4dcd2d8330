// Misuse on a pool of threads, apart from the rest since ThreadSanitizer is slow.
#include "robust/zoo.h"
#include "wits/adapters/threads.h"

static void workers_change_nothing(void** state)
{
    (void)state;
    wits_pool* pool;
    assert_int_equal(wits_pool_create(3, &pool, NULL), WITS_OK);
    zoo_play((zoo_manners){.mischief = 5, .wild = true, .lying = true}, wits_pool_jobs(pool), 3);
    wits_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(workers_change_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
