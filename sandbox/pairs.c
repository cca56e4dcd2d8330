// Finds the movers that are close together, by sorting them into rows and sweeping along each row and the next.
#include "sandbox/box.h"
#include "sandbox/motion.h"

#include <math.h>
#include <stdlib.h>

// A body is held against at most this many in a row, so that a heap of thousands does not take quadratic time.
enum { MOST_COMPARED = 64 };

typedef struct disc {
    wits_entity entity;
    wits_vec3 at;
    float radius, height;
    double row;
} disc;

typedef struct pair_search {
    SANDBOX_LIST(disc) discs;
    float distance, share;
    float range; // No pair that counts is further apart.
    void (*visit)(void* user, const sandbox_pair* pair);
    void* user;
} pair_search;

static int compare_discs(const void* first, const void* second)
{
    const disc *a = first, *b = second;
    if (a->row != b->row) {
        return a->row < b->row ? -1 : 1;
    }
    if (a->at.x != b->at.x) {
        return a->at.x < b->at.x ? -1 : 1;
    }
    return (a->entity.id > b->entity.id) - (a->entity.id < b->entity.id);
}

static bool gather_discs(sandbox* box, pair_search* search)
{
    for (uint32_t i = 0; i < sandbox_entity_count(box); i++) {
        wits_entity entity = sandbox_entity_at(box, i);
        wits_entity_desc body;
        if (wits_has_mover(box->world, entity) && wits_entity_get(box->world, entity, &body, sizeof body) == WITS_OK) {
            search->range = fmaxf(search->range, search->distance + 2 * search->share * body.radius);
            if (!SANDBOX_PUSH(search->discs, ((disc){entity, body.position, body.radius, body.height, 0}))) {
                return false;
            }
        }
    }
    return true;
}

static void sweep_row(const pair_search* search, const disc* a, uint32_t first, double row)
{
    for (uint32_t i = first; i < search->discs.count && i - first < MOST_COMPARED; i++) {
        const disc* b = &search->discs.items[i];
        if (b->row != row || b->at.x - a->at.x > search->range) {
            return;
        }
        sandbox_pair pair = {
            {a->entity, b->entity}, hypotf(b->at.x - a->at.x, b->at.z - a->at.z), a->radius + b->radius};
        bool share_a_floor = b->at.y <= a->at.y + a->height && a->at.y <= b->at.y + b->height;
        if (share_a_floor && pair.distance < search->distance + search->share * pair.radii) {
            search->visit(search->user, &pair);
        }
    }
}

bool sandbox_close_pairs(sandbox* box, float distance, float share, void (*visit)(void* user, const sandbox_pair* pair),
                         void* user)
{
    pair_search search = {.distance = distance, .share = share, .visit = visit, .user = user};
    bool gathered = gather_discs(box, &search);
    disc* discs = search.discs.items;
    uint32_t count = gathered && search.range > 0 ? search.discs.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        discs[i].row = floor((double)discs[i].at.z / search.range);
    }
    if (count > 0) {
        qsort(discs, count, sizeof *discs, compare_discs);
    }
    for (uint32_t i = 0, next = 0; i < count; i++) {
        const disc* a = &discs[i];
        while (next < count && (discs[next].row <= a->row ||
                                (discs[next].row == a->row + 1 && discs[next].at.x < a->at.x - search.range))) {
            next++;
        }
        sweep_row(&search, a, i + 1, a->row);
        sweep_row(&search, a, next, a->row + 1);
    }
    free(discs);
    return gathered;
}
