// Checks the invariants of queries after each step and each restore, in debug builds.
#include "query/queries.h"

#ifdef WITSI_DEBUG

static void validate_search(const witsi_search* search)
{
    const witsi_plan* plan = &search->plan;
    uint32_t count = search->items.count;
    WITSI_ASSERT(search->option == &search->query->options[search->run->option]);
    WITSI_ASSERT(search->stage <= plan->eager_end && plan->eager_end <= plan->scored_end);
    WITSI_ASSERT(plan->scored_end <= plan->stages.count);
    WITSI_ASSERT(search->cursor <= count && (search->held == WITS_QUERY_NONE || search->held < count));
    WITSI_ASSERT(search->raw_values.count == (size_t)count * search->option->test_count);
    // A search advances inside a job, which cannot allocate.
    WITSI_ASSERT(search->chosen.capacity >= count && search->scratch.capacity >= count);
    WITSI_ASSERT(search->tournament.width >= count);
    for (uint32_t i = 0; i < count; i++) {
        const witsi_candidate* item = &search->items.items[i];
        WITSI_ASSERT(item->origin < search->origins.count && item->passed <= plan->stages.count);
        WITSI_ASSERT(item->fate != WITS_FATE_SURVIVED || witsi_item_progress_is_valid(search, i));
    }
}

// Checks the run's place in its querier's list.
static void validate_run_links(const witsi_queries* queries, const witsi_query_run* run)
{
    WITSI_ASSERT(run->linked == (witsi_body_present(queries->entities, run->querier) != NULL));
    if (run->linked) {
        const witsi_querier* querier = witsi_querier_at(queries, witsi_entity_index(run->querier));
        WITSI_ASSERT((run->previous ? run->previous->next : querier->oldest) == run);
        WITSI_ASSERT((run->next ? run->next->previous : querier->newest) == run);
    }
}

static void validate_runs(const witsi_queries* queries)
{
    uint32_t in_phase[WITSI_RUN_ENDED + 1] = {0}, count = 0;
    for (uint32_t i = 0; i < queries->runs.count; i++) {
        const witsi_run_entry* entry = &queries->runs.items[i];
        const witsi_query_run* run = entry->run;
        WITSI_ASSERT(i == 0 || entry[-1].id < entry->id);
        if (!run) {
            continue;
        }
        count++;
        in_phase[run->phase]++;
        WITSI_ASSERT(run->id == entry->id);
        WITSI_ASSERT(run->phase != WITSI_RUN_WAITING || i >= queries->next_waiting);
        WITSI_ASSERT(run->phase == WITSI_RUN_ENDED || run->definition != NULL);
        WITSI_ASSERT(!run->search || run->search->run == run);
        validate_run_links(queries, run);
        if (run->phase != WITSI_RUN_ENDED && run->search && run->search->generated) {
            validate_search(run->search);
        }
    }
    WITSI_ASSERT(count == queries->run_count && count <= queries->ended.capacity);

    // `working` and `ended` each list all the runs of their phase.
    uint32_t working = 0;
    for (uint32_t i = 0; i < queries->working_count; i++) {
        WITSI_ASSERT(queries->working[i]->phase != WITSI_RUN_WAITING);
        working += queries->working[i]->phase == WITSI_RUN_WORKING;
    }
    WITSI_ASSERT(working == in_phase[WITSI_RUN_WORKING]);
    WITSI_ASSERT(queries->ended.count == in_phase[WITSI_RUN_ENDED]);
    for (uint32_t i = 0; i < queries->ended.count; i++) {
        WITSI_ASSERT(queries->ended.items[i]->phase == WITSI_RUN_ENDED);
    }
}

static void validate_claims(const witsi_queries* queries)
{
    WITSI_ASSERT(queries->claims.count == queries->claimants->count);
    for (uint32_t i = 0; i < queries->claims.count; i++) {
        const witsi_claim_record* record = &queries->claims.items[i];
        WITSI_ASSERT(witsi_claim_of(queries, record->holder) == record);
        WITSI_ASSERT(witsi_entity_set_has(queries->entities, queries->claimants, witsi_entity_index(record->holder)));
    }
}

void witsi_queries_validate(const wits_world* world)
{
    const witsi_queries* queries = world->state.queries;
    WITSI_ASSERT(!queries->busy && queries->immediate_depth == 0);
    validate_runs(queries);
    validate_claims(queries);
}

#endif
