#include "geometry.h"

#include <time.h>

#define MOST_ITEMS 3000

typedef struct tally {
    uint32_t visits[MOST_ITEMS];
    uint32_t by_worker[WITS_MAX_WORKERS];
} tally;

static void count_visits(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    tally* t = context;
    for (uint32_t i = begin; i < end; i++) {
        t->visits[i]++;
        t->by_worker[worker]++;
    }
}

static void every_item_is_done_once_at_any_worker_count(void** state)
{
    (void)state;
    uint64_t seed = 1;
    for (uint32_t workers = 1; workers <= 4; workers++) {
        wits_pool* pool;
        assert_done(wits_pool_create(workers, &pool, &latest_error));
        const wits_jobs* jobs = wits_pool_jobs(pool);
        assert_int_equal(jobs->worker_count, workers);
        for (uint32_t round = 0; round < 300; round++) {
            tally t = {0};
            uint32_t count = round < 4 ? round : random_below(&seed, MOST_ITEMS), done = 0;
            jobs->wait(jobs->user, jobs->enqueue(jobs->user, count_visits, &t, count));
            for (uint32_t i = 0; i < MOST_ITEMS; i++) {
                assert_int_equal(t.visits[i], i < count);
                done += i < workers ? t.by_worker[i] : 0;
            }
            assert_int_equal(done, count);
        }
        wits_pool_destroy(pool);
    }
}

static void nap(void)
{
    nanosleep(&(struct timespec){0, 1000000}, NULL);
}

// Ends only once two threads are inside it.
static void meet(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)begin, (void)end;
    _Atomic uint32_t* present = context;
    for (*present |= 1u << worker; *present != 3;) {
        nap();
    }
}

static void an_idle_thread_wakes_for_the_next_job(void** state)
{
    (void)state;
    wits_pool* pool;
    assert_done(wits_pool_create(2, &pool, &latest_error));
    const wits_jobs* jobs = wits_pool_jobs(pool);
    for (int round = 0; round < 20; round++) {
        _Atomic uint32_t present = 0;
        nap();
        jobs->wait(jobs->user, jobs->enqueue(jobs->user, meet, (void*)&present, 2));
        assert_int_equal(present, 3);
    }
    wits_pool_destroy(pool);
}

static void the_worker_count_has_a_default_and_a_limit(void** state)
{
    (void)state;
    wits_pool* pool;
    assert_refused(wits_pool_create(WITS_MAX_WORKERS + 1, &pool, &latest_error), INVALID, "at most 64");
    assert_done(wits_pool_create(0, &pool, &latest_error));
    assert_int_equal(wits_pool_jobs(pool)->worker_count, wits_processor_count());
    wits_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_is_done_once_at_any_worker_count),
        cmocka_unit_test(an_idle_thread_wakes_for_the_next_job),
        cmocka_unit_test(the_worker_count_has_a_default_and_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
