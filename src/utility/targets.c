// A behavior's targets: what its source gives, filtered, and sorted by distance.
#include "utility/scoring.h"

static void call_target_source(const witsi_scoring* scoring, const witsi_behavior* behavior)
{
    const wits_item* item = behavior->options.targets;
    const wits_targets_callbacks* callbacks = item->type->callbacks;
    witsi_entity_list* targets = &scoring->utility->targets;
    witsi_memory* memory = &scoring->brain->base->memory;
    targets->count = 0;
    if (!callbacks->list || !WITSI_RESERVE(memory, *targets, 1)) {
        return;
    }
    witsi_scoring_frame asked;
    witsi_scoring_frame_open(&asked, scoring, behavior, item);
    uint32_t count = callbacks->list(&asked.frame.call, targets->items, targets->capacity);
    if (count > targets->capacity && WITSI_RESERVE(memory, *targets, count)) {
        count = callbacks->list(&asked.frame.call, targets->items, targets->capacity);
    }
    witsi_frame_close(&asked.frame);
    targets->count = count < targets->capacity ? count : targets->capacity;
}

static uint32_t count_tags_held(const witsi_entities* entities, const witsi_body* body, wits_names tags)
{
    uint32_t held = 0;
    for (uint32_t i = 0; i < tags.count; i++) {
        held += witsi_has_tag(entities, body, tags.items[i]);
    }
    return held;
}

static bool passes_target_filter(const witsi_entities* entities, const witsi_body* body,
                                 const witsi_targets_options* filter)
{
    return witsi_matches(entities->base, body->kind, filter->kind) &&
           count_tags_held(entities, body, filter->tags) == filter->tags.count &&
           count_tags_held(entities, body, filter->without_tags) == 0;
}

static float known_distance_squared(const witsi_brain* brain, const witsi_body* other)
{
    wits_vec3 position = other->position;
    if (brain->body->use_known_positions) {
        wits_locate(brain->base->world, brain->body->id, other->id, false, &position);
    }
    return witsi_distance_squared(brain->body->position, position);
}

void witsi_behavior_targets(const witsi_scoring* scoring, const witsi_behavior* behavior)
{
    witsi_utility* utility = scoring->utility;
    const witsi_entities* entities = utility->brains->entities;
    witsi_entity_list* targets = &utility->targets;
    call_target_source(scoring, behavior);
    uint32_t given = targets->count;
    targets->count = 0;
    if (given == 0 || !WITSI_RESERVE(&entities->base->memory, utility->ranked, (size_t)given * 2)) {
        return;
    }

    // Sorting by id first removes duplicates, and breaks ties of distance the same way whatever the source's order.
    witsi_sort_item* ranked = utility->ranked.items;
    uint32_t passed = 0;
    for (uint32_t i = 0; i < given; i++) {
        const witsi_body* body = witsi_body_of(entities, targets->items[i]);
        if (body && passes_target_filter(entities, body, behavior->options.targets->shared)) {
            ranked[passed++] = (witsi_sort_item){body->id.id, body->id.id};
        }
    }
    witsi_sort(ranked, ranked + passed, passed);

    uint32_t distinct = 0;
    for (uint32_t i = 0; i < passed; i++) {
        wits_entity target = {ranked[i].value};
        if (distinct == 0 || ranked[distinct - 1].value != target.id) {
            float distance = known_distance_squared(scoring->brain, witsi_body_of(entities, target));
            ranked[distinct++] = (witsi_sort_item){witsi_float_key(distance), target.id};
        }
    }
    witsi_sort(ranked, ranked + distinct, distinct);

    while (targets->count < distinct) {
        targets->items[targets->count].id = ranked[targets->count].value;
        targets->count++;
    }
}

// Adds the targets that the agent remembers and that the index did not find, for they may have left since.
static void add_remembered_targets(witsi_brain* brain, float radius)
{
    witsi_utility* utility = witsi_utility_of(brain);
    witsi_base* base = brain->base;
    uint32_t count = wits_list_targets(base->world, brain->body->id, WITS_SENSE_ANY, WITS_ANY_ATTITUDE, true, NULL, 0);
    if (!WITSI_RESERVE(&base->memory, utility->known, count) ||
        !WITSI_RESERVE(&base->memory, utility->nearby, (size_t)utility->nearby.count + count)) {
        return;
    }
    wits_list_targets(base->world, brain->body->id, WITS_SENSE_ANY, WITS_ANY_ATTITUDE, true, utility->known.items,
                      count);
    for (uint32_t i = 0; i < count; i++) {
        const witsi_body* other = witsi_body_of(brain->brains->entities, utility->known.items[i].entity);
        if (other && witsi_distance_squared(brain->body->position, other->position) > radius * radius) {
            utility->nearby.items[utility->nearby.count++] = other->id;
        }
    }
}

void witsi_list_nearby(witsi_brain* brain, float radius, bool live)
{
    witsi_entities* entities = brain->brains->entities;
    witsi_entity_list* nearby = &witsi_utility_of(brain)->nearby;
    const witsi_body* agent = brain->body;
    nearby->count = 0;
    if (!witsi_entities_near(entities, agent->position, radius, nearby)) {
        nearby->count = 0;
    }
    if (agent->use_known_positions && !live) {
        add_remembered_targets(brain, radius);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < nearby->count; i++) {
        const witsi_body* other = witsi_body_of(entities, nearby->items[i]);
        if (other != agent && (live || known_distance_squared(brain, other) <= radius * radius)) {
            nearby->items[count++] = other->id;
        }
    }
    nearby->count = count;
}
