// Seeded random queries against the literal model: at once, under any budget, on workers and across saves.
#include "query/model.h"
#include "wits/adapters/threads.h"

#include <string.h>

#define QUERIERS 10

// The thread sanitizer is slow, and has nothing to find in runs that use no workers.
#if defined(__SANITIZE_THREAD__)
#define ROUNDS_AT_ONCE 200
#else
#define ROUNDS_AT_ONCE 1500
#endif

typedef struct stage {
    rig* r;
    wits_query_desc desc;
    wits_entity queriers[QUERIERS];
    reports noted;
} stage;

static wits_vec3 querier_position(uint32_t index)
{
    return (wits_vec3){(float)(index % 4) * 1.75f - 0.75f, 0, (float)(index % 5) * 1.5f};
}

static void open_stage(stage* s, const model_query* query)
{
    rig* r = s->r = rig_create(NULL);
    use_yard(r, NULL);
    register_spots(r);
    register_note(r, &s->noted);
    buffer yaml = {0};
    model_write(query, &yaml);
    s->desc = query_from(r, yaml.bytes, query->run_mode);
    buffer_free(&yaml);
    s->desc.key = named(r, "goal");
    s->desc.keep_margin = query->keep_margin;
    s->desc.claim_radius = query->claims ? 0.75f : 0;
    for (uint32_t i = 0; i < MODEL_ENTITY_COUNT; i++) {
        add_of_kind(r, "thing", query->entities[i]);
    }
    for (uint32_t i = 0; i < QUERIERS; i++) {
        s->queriers[i] = add_querier(r, querier_position(i));
        set_key(r, s->queriers[i], "goal", wits_vector_value(query->held));
    }
    wits_query_desc claim = query_from(r, "generator: {context_points: {projection: none}}", WITS_QUERY_SINGLE_BEST);
    claim.claim_radius = 2;
    run_now(r, add_character(r, query->claimed), &claim);
}

static void compare_capture(const wits_captured_option* capture, const model_outcome* outcome)
{
    for (uint32_t i = 0; i < outcome->item_count; i++) {
        const model_item* item = &outcome->items[i];
        assert_int_equal(capture->items[i].fate, item->fate);
        assert_int_equal(capture->items[i].removed_by, item->removed_by);
        assert_near(yard_distance(capture->items[i].position, item->position), 0, 0);
        assert_near(capture->items[i].score, item->score, 0.00001);
    }
}

static void compare_result(const model_query* query, const wits_query_result* result, uint32_t winner,
                           const model_outcome* outcome)
{
    bool draws = query->run_mode == WITS_QUERY_RANDOM_BEST_5 || query->run_mode == WITS_QUERY_RANDOM_BEST_25;
    assert_int_equal(result->item_count, draws && outcome->chosen_count > 0 ? 1 : outcome->chosen_count);
    for (uint32_t i = 0; i < result->item_count; i++) {
        uint32_t place = i;
        while (draws && place + 1 < outcome->chosen_count && outcome->chosen[place] != winner) {
            place++;
        }
        assert_true(i > 0 || outcome->chosen[place] == winner);
        const model_item* item = &outcome->items[outcome->chosen[place]];
        assert_near(yard_distance(result->items[i].position, item->position), 0, 0);
        assert_near(result->items[i].score,
                    !query->normalize   ? item->score
                    : outcome->best > 0 ? item->score / outcome->best
                                        : 1,
                    0.00001);
    }
}

// Runs each querier's query at once, checks it against the model, and keeps its first item.
static uint32_t check_at_once(const model_query* query, wits_query_item* firsts)
{
    static stage s;
    static model_outcome outcome;
    open_stage(&s, query);
    s.desc.capture = true;
    uint32_t successes = 0;
    for (uint32_t i = 0; i < QUERIERS; i++) {
        wits_query_result result = run_now(s.r, s.queriers[i], &s.desc);
        const wits_captured_option* capture = wits_query_captured(s.r->world, s.queriers[i], 0)->options;
        model_run(query, querier_position(i), capture, &outcome);
        compare_capture(capture, &outcome);
        compare_result(query, &result, capture->winner, &outcome);
        firsts[i] = result.item_count > 0 ? result.items[0] : (wits_query_item){0};
        successes += result.status == WITS_QUERY_SUCCESS;
        assert_ok(s.r, wits_release_claim(s.r->world, s.queriers[i]));
    }
    rig_destroy(s.r);
    return successes;
}

// Q21, Q32, X7, X8
static void the_search_agrees_with_the_model(void** state)
{
    (void)state;
    uint32_t successes = 0, rounds = ROUNDS_AT_ONCE;
    for (uint64_t round = 0; round < rounds; round++) {
        uint64_t seed = round;
        model_query query = model_make(&seed);
        wits_query_item firsts[QUERIERS];
        successes += check_at_once(&query, firsts);
    }
    assert_in_range(successes, rounds * QUERIERS / 2, rounds * QUERIERS * 99 / 100);
}

// Q30, Q31, Q32, X10
static void budgets_workers_watching_and_saves_change_no_result(void** state)
{
    (void)state;
    wits_pool* pool;
    assert_int_equal(wits_pool_create(3, &pool, NULL), WITS_OK);
    static stage plain, shaken;
    for (uint64_t round = 0; round < 200; round++) {
        uint64_t seed = round + 100000;
        model_query query = model_make(&seed);
        wits_query_item firsts[QUERIERS];
        check_at_once(&query, firsts);

        int32_t quantum = 1 + (int32_t)random_below(&seed, 400);
        int32_t budget = round % 8 == 0 ? 0 : 200 + (int32_t)random_below(&seed, round % 2 ? 5000 : 500);
        for (stage* s = &plain; s; s = s == &plain ? &shaken : NULL) {
            open_stage(s, &query);
            set_budget(s->r, budget, quantum);
            for (uint32_t i = 0; i < QUERIERS; i++) {
                request_noted(s->r, s->queriers[i], s->desc);
            }
        }
        assert_ok(shaken.r, wits_set_jobs(shaken.r->world, wits_pool_jobs(pool)));
        for (uint32_t step = 0; plain.noted.count < QUERIERS; step++) {
            if (step < 6 || step % 16 == 0) {
                save_and_restore(shaken.r, shaken.r);
                assert_ok(shaken.r, wits_watch(shaken.r->world, shaken.queriers[step % QUERIERS], true));
                assert_int_equal(wits_world_hash(shaken.r->world), wits_world_hash(plain.r->world));
            }
            steps(plain.r, 1);
            steps(shaken.r, 1);
            assert_int_equal(shaken.noted.count, plain.noted.count);
        }
        assert_int_equal(wits_world_hash(shaken.r->world), wits_world_hash(plain.r->world));
        for (uint32_t i = 0; i < QUERIERS; i++) {
            assert_int_equal(shaken.noted.results[i].work, plain.noted.results[i].work);
            assert_memory_equal(&shaken.noted.firsts[i], &plain.noted.firsts[i], sizeof *firsts);
            // Runs that claim change each other's results, so only the first to finish matches its run at once.
            uint64_t querier = plain.noted.results[i].querier.id;
            for (uint32_t k = 0; k < QUERIERS && (i == 0 || !query.claims); k++) {
                if (plain.queriers[k].id == querier) {
                    assert_memory_equal(&plain.noted.firsts[i], &firsts[k], sizeof *firsts);
                }
            }
        }
        rig_destroy(plain.r);
        rig_destroy(shaken.r);
    }
    wits_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_agrees_with_the_model),
        cmocka_unit_test(budgets_workers_watching_and_saves_change_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
