// Applies a change to an instance's collider and navmesh together.
#include "instance.h"

static witsi_nav_volume volume_of(const wits_obstacle* given)
{
    bool blocked = given->blocks_walking != 0;
    witsi_nav_item item = {witsi_digest_word(witsi_prism_digest(&given->shape), blocked),
                           wits_prism_bounds(&given->shape), given->id + 1, 0};
    return (witsi_nav_volume){item, &given->shape, given->area, blocked};
}

static bool is_unturned_box(const wits_prism* shape)
{
    wits_prism box = wits_prism_box(wits_prism_bounds(shape), 0);
    return witsi_prism_digest(&box) == witsi_prism_digest(shape);
}

// The index of the first obstacle whose id is not below this one.
static uint32_t obstacle_index(const witsi_obstacle_list* list, uint32_t id)
{
    uint32_t low = 0;
    for (uint32_t high = list->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (list->items[middle]->given.id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

witsi_obstacle* witsi_find_obstacle(const witsi_obstacle_list* list, uint32_t id)
{
    uint32_t index = obstacle_index(list, id);
    return index < list->count && list->items[index]->given.id == id ? list->items[index] : NULL;
}

static void free_obstacle(witsi_obstacle* obstacle)
{
    free(obstacle->solid);
    free(obstacle);
}

static bool is_same_obstacle(const wits_obstacle* a, const wits_obstacle* b)
{
    return memcmp(a, b, offsetof(wits_obstacle, shape)) == 0 &&
           witsi_prism_digest(&a->shape) == witsi_prism_digest(&b->shape);
}

static witsi_obstacle* make_obstacle(const wits_obstacle* given)
{
    witsi_obstacle* made = malloc(sizeof *made);
    if (!made) {
        return NULL;
    }
    made->given = *given;
    made->volume = volume_of(&made->given);
    bool needs_solid = given->channels && !given->open && !is_unturned_box(&given->shape);
    made->solid = needs_solid ? witsi_solid_prism_of(&given->shape) : NULL;
    if (needs_solid && !made->solid) {
        free(made);
        return NULL;
    }
    return made;
}

wits_result witsi_change_add_obstacle(const wits_instance* instance, witsi_change* change, const wits_obstacle* given,
                                      wits_error* error)
{
    witsi_obstacle_list* list = &change->obstacles;
    if (given->id >= WITS_MAX_BLOCKERS) {
        return WITSI_REFUSE(error, INVALID, "an obstacle's id must be below %d", WITS_MAX_BLOCKERS);
    }
    if (list->count > 0 && list->items[list->count - 1]->given.id >= given->id) {
        return WITSI_REFUSE(error, INVALID, "obstacle %u is given twice", given->id);
    }
    wits_error cause;
    wits_result result = wits_prism_check(&given->shape, &cause);
    if (result != WITS_OK) {
        witsi_set_error_text(error, "obstacle %u: %s", given->id, cause.text);
        return result;
    }
    if (!WITSI_LIST_RESERVE(*list, 1)) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    witsi_obstacle* obstacle = witsi_find_obstacle(&instance->obstacles, given->id);
    if (!obstacle || !is_same_obstacle(&obstacle->given, given)) {
        obstacle = make_obstacle(given);
    }
    if (!obstacle) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    list->items[list->count++] = obstacle;
    return WITS_OK;
}

static bool list_volumes(witsi_change* change)
{
    if (!WITSI_LIST_RESERVE(change->volumes, change->obstacles.count)) {
        return false;
    }
    for (uint32_t i = 0; i < change->obstacles.count; i++) {
        const witsi_obstacle* obstacle = change->obstacles.items[i];
        if (!obstacle->given.open && (obstacle->volume.blocked || obstacle->volume.area)) {
            change->volumes.items[change->volumes.count++] = obstacle->volume;
        }
    }
    return true;
}

wits_result witsi_change_prepare(wits_instance* instance, witsi_change* change, wits_error* error)
{
    const witsi_obstacle_list* obstacles = &change->obstacles;
    uint32_t ids = obstacles->count > 0 ? obstacles->items[obstacles->count - 1]->given.id + 1 : 0;
    if (instance->collider && !WITSI_LIST_HOLD(instance->collider->obstacles.entries, ids)) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    if (!instance->navmesh) {
        return WITS_OK;
    }
    if (change->nav.filters && change->has_other_filters && !instance->first_filters) {
        instance->first_filters = witsi_copy_of(&instance->navmesh->filters, 1, sizeof(witsi_nav_filters));
        if (!instance->first_filters) {
            return WITSI_OUT_OF_MEMORY(error);
        }
    }
    if (!list_volumes(change)) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    change->nav.numbered = change->sets_obstacles ? &change->volumes : NULL;
    change->nav.pieces = change->pieces.items ? &change->pieces : NULL;
    return witsi_navmesh_prepare(instance->navmesh, &change->nav, error);
}

// Steps through the obstacles of `list` that `other` lacks. `at` and `beside` start at zero.
static witsi_obstacle* next_missing(const witsi_obstacle_list* list, uint32_t* at, const witsi_obstacle_list* other,
                                    uint32_t* beside)
{
    while (*at < list->count) {
        witsi_obstacle* obstacle = list->items[(*at)++];
        while (*beside < other->count && other->items[*beside] != obstacle &&
               other->items[*beside]->given.id < obstacle->given.id) {
            ++*beside;
        }
        if (*beside == other->count || other->items[*beside] != obstacle) {
            return obstacle;
        }
        ++*beside;
    }
    return NULL;
}

static void replace_blockers(witsi_blockers* set, const witsi_obstacle_list* old, const witsi_obstacle_list* now)
{
    const witsi_obstacle* obstacle;
    for (uint32_t at = 0, beside = 0; (obstacle = next_missing(old, &at, now, &beside));) {
        witsi_blockers_set(set, obstacle->given.id, &(wits_blocker){0}, NULL);
    }
    for (uint32_t at = 0, beside = 0; (obstacle = next_missing(now, &at, old, &beside));) {
        const wits_obstacle* given = &obstacle->given;
        wits_blocker blocker = {obstacle->volume.item.bounds, given->open ? 0 : given->channels, 0, given->entity};
        witsi_blockers_set(set, given->id, &blocker, obstacle->solid);
    }
}

void witsi_change_commit(wits_instance* instance, witsi_change* change)
{
    wits_collider* collider = instance->collider;
    change->committed = true;
    if (instance->navmesh) {
        witsi_navmesh_commit(instance->navmesh, &change->nav);
        instance->has_other_filters = change->nav.filters ? change->has_other_filters : instance->has_other_filters;
    }
    if (change->sets_obstacles) {
        if (collider) {
            replace_blockers(&collider->obstacles, &instance->obstacles, &change->obstacles);
        }
        WITSI_SWAP(witsi_obstacle_list, instance->obstacles, change->obstacles);
    }
    if (change->pieces.items) {
        for (uint32_t i = 0; i < change->pieces.count; i++) {
            atomic_fetch_add(&change->pieces.items[i]->users, 1);
        }
        WITSI_SWAP(witsi_piece_list, instance->pieces, change->pieces);
    }
    if (collider) {
        collider->pieces = instance->pieces;
    }
    if (collider && change->blockers) {
        WITSI_SWAP(witsi_blockers, collider->blockers, *change->blockers);
    }
}

// After a commit the change holds what was replaced, and before it what would have replaced that.
void witsi_change_free(wits_instance* instance, witsi_change* change)
{
    if (instance->navmesh) {
        witsi_nav_update_free(instance->navmesh, &change->nav);
    }
    witsi_obstacle* obstacle;
    for (uint32_t at = 0, beside = 0;
         (obstacle = next_missing(&change->obstacles, &at, &instance->obstacles, &beside));) {
        free_obstacle(obstacle);
    }
    for (uint32_t i = 0; change->committed && i < change->pieces.count; i++) {
        wits_piece_release(change->pieces.items[i]);
    }
    if (change->blockers) {
        free(change->blockers->entries.items);
    }
    free(change->blockers);
    free(change->obstacles.items);
    free(change->pieces.items);
    free(change->volumes.items);
}
