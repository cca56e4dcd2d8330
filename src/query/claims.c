// Claims. An agent can reserve the point that its query found, and other claiming queries then keep away from it.
#include "query/queries.h"

void witsi_claim_set(witsi_queries* queries, witsi_claim_record claim)
{
    uint32_t entity_index = witsi_entity_index(claim.holder);
    witsi_querier* querier = witsi_querier_at(queries, entity_index);
    if (querier->claim == 0) {
        WITSI_ASSERT(queries->claims.count < queries->claims.capacity);
        querier->claim = ++queries->claims.count;
        witsi_entity_set_put(queries->entities, queries->claimants, entity_index, true);
    }
    queries->claims.items[querier->claim - 1] = claim;
    queries->claims_version++;
}

// The last claim moves into the gap. The new version makes searches look at the claims again.
void witsi_claim_release(witsi_queries* queries, uint32_t entity_index)
{
    witsi_querier* querier = witsi_querier_at(queries, entity_index);
    if (querier->claim == 0) {
        return;
    }
    witsi_claim_record last = queries->claims.items[--queries->claims.count];
    queries->claims.items[querier->claim - 1] = last;
    witsi_querier_at(queries, witsi_entity_index(last.holder))->claim = querier->claim;
    querier->claim = 0;
    witsi_entity_set_put(queries->entities, queries->claimants, entity_index, false);
    queries->claims_version++;
}

const witsi_claim_record* witsi_claim_of(const witsi_queries* queries, wits_entity agent)
{
    uint32_t place =
        witsi_body_present(queries->entities, agent) ? witsi_querier_at(queries, witsi_entity_index(agent))->claim : 0;
    return place > 0 ? &queries->claims.items[place - 1] : NULL;
}

typedef struct claim_window {
    float min_x, min_z, max_x, max_z;
} claim_window;

static void widen_window(claim_window* window, wits_vec3 point)
{
    *window = (claim_window){witsi_min(window->min_x, point.x), witsi_min(window->min_z, point.z),
                             witsi_max(window->max_x, point.x), witsi_max(window->max_z, point.z)};
}

bool witsi_search_update_claims(const witsi_queries* queries, witsi_search* search)
{
    if (search->run->claim_radius <= 0 || search->claims_version == queries->claims_version) {
        return true;
    }
    search->claims_version = queries->claims_version;
    // Only claims near the items matter. An item can still move towards its centre, and a little sideways for each
    // projection.
    claim_window window = {FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (uint32_t i = 0; i < search->items.count; i++) {
        widen_window(&window, search->items.items[i].position);
    }
    for (uint32_t i = 0; i < search->origins.count; i++) {
        widen_window(&window, search->origins.items[i].spot.position);
    }
    float drift = WITSI_PROJECT_REACH * (float)(search->option->test_count + 2);

    uint32_t count = 0;
    bool changed = false;
    for (uint32_t i = 0; i < queries->claims.count; i++) {
        const witsi_claim_record* record = &queries->claims.items[i];
        witsi_claim claim = record->claim;
        float reach = claim.radius + drift;
        if (claim.point.x < window.min_x - reach || claim.point.x > window.max_x + reach ||
            claim.point.z < window.min_z - reach || claim.point.z > window.max_z + reach ||
            record->holder.id == search->run->querier.id) {
            continue;
        }
        if (!WITSI_RESERVE(&queries->base->memory, search->other_claims, count + 1)) {
            return false;
        }
        witsi_claim* other = &search->other_claims.items[count];
        changed = changed || count >= search->other_claims.count || other->radius != claim.radius ||
                  !witsi_is_zero(witsi_sub(other->point, claim.point));
        *other = claim;
        count++;
    }
    if (changed || count != search->other_claims.count) {
        search->other_claims.count = count;
        witsi_search_restart(search);
    }
    return true;
}
