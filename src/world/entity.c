// The entry points of entity.h, and the order in which an entity comes and goes.
#include "world/loading.h"

static bool open_entities(wits_world* world, witsi_state* state)
{
    state->entities = witsi_entities_open(&world->base);
    if (state->entities) {
        state->pedigrees = witsi_entities_add_table(state->entities, sizeof(witsi_pedigree));
        state->mailboxes = witsi_mailboxes_open(state->entities);
    }
    return state->mailboxes != NULL;
}

static void close_entities(witsi_state* state)
{
    witsi_mailboxes_close(state->mailboxes);
    witsi_entities_close(state->entities);
}

static wits_result install_entities(wits_world* world)
{
    return witsi_types_add_table(&world->base, &witsi_entity_table);
}

static void archive_entities(wits_world* world, witsi_archive* archive)
{
    witsi_entities* entities = world->state.entities;
    witsi_entities_archive(entities, archive);
    WITSI_EACH (entities, entities->everyone, slot) {
        witsi_pedigree* origin = witsi_record(world->state.pedigrees, slot);
        witsi_archive_u64(archive, &origin->agent);
        witsi_archive_u64(archive, &origin->fingerprint);
        witsi_archive_u64(archive, &origin->brain);
    }
    witsi_mailboxes_archive(world->state.mailboxes, archive);
}

static void remove_mailbox(wits_world* world, uint32_t slot)
{
    witsi_mailboxes_remove(world->state.mailboxes, slot);
}

const witsi_part witsi_entity_part = {
    .name = "entities",
    .install = install_entities,
    .open = open_entities,
    .close = close_entities,
    .archive = archive_entities,
    .remove = remove_mailbox,
};

static void remove_parts(wits_world* world, uint32_t slot)
{
    witsi_brain* brain = witsi_brain_at(world->state.brains, slot);
    if (brain->type) {
        witsi_brain_stop(brain, 0);
    }
    for (uint32_t i = WITSI_PART_COUNT; i-- > 0;) {
        if (witsi_parts[i]->remove) {
            witsi_parts[i]->remove(world, slot);
        }
    }
}

void witsi_world_remove_doomed(wits_world* world)
{
    witsi_base* base = &world->base;
    witsi_entities* entities = world->state.entities;
    if (entities->doomed->count == 0) {
        return;
    }
    // Callbacks may destroy more entities meanwhile, and those wait for their turn here.
    witsi_owner outer = witsi_callback_begin(base, WITSI_NO_OWNER);
    while (entities->doomed->count > 0) {
        WITSI_EACH (entities, entities->doomed, slot) {
            const witsi_body* body = witsi_body_at(entities, slot);
            base->cause = 0;
            base->cause = witsi_emit(
                base, &(wits_event){.kind = WITS_EVENT_ENTITY_REMOVED, .agent = body->id, .name = body->name});
            remove_parts(world, slot);
            witsi_entities_remove(entities, slot);
        }
    }
    base->cause = 0;
    witsi_callback_end(base, outer);
    witsi_entities_compact(entities);
}

static wits_result accept_entity_desc(wits_world* world, const wits_entity_desc* given, wits_entity_desc* desc)
{
    wits_entity_defaults(desc, sizeof *desc);
    WITSI_TRY(given ? witsi_desc_read(&world->base, "entity", given, desc, sizeof *desc) : WITS_OK);
    return witsi_entity_desc_check(&world->base, desc);
}

wits_result witsi_world_spawn(wits_world* world, const witsi_definition* agent, const wits_entity_desc* given,
                              wits_entity* created)
{
    witsi_base* base = &world->base;
    witsi_entities* entities = world->state.entities;
    wits_entity_desc desc;
    wits_entity entity;
    WITSI_TRY(witsi_require_sound(base));
    WITSI_TRY(accept_entity_desc(world, given, &desc));
    WITSI_TRY(witsi_entities_create(entities, &desc, &entity));
    for (uint32_t i = 0; i < WITSI_PART_COUNT; i++) {
        if (witsi_parts[i]->created) {
            witsi_parts[i]->created(world, witsi_slot(entity));
        }
    }
    wits_result result = agent ? witsi_agent_equip(world, entity, agent) : WITS_OK;
    if (result != WITS_OK) {
        remove_parts(world, witsi_slot(entity));
        witsi_entities_uncreate(entities, witsi_slot(entity));
        return result;
    }
    if (created) {
        *created = entity;
    }
    witsi_emit(base, &(wits_event){.kind = WITS_EVENT_ENTITY_CREATED, .agent = entity, .name = desc.name});
    return WITS_OK;
}

void wits_entity_defaults(wits_entity_desc* desc, uint32_t size)
{
    witsi_desc_defaults(&witsi_entity_table, desc, size);
}

wits_result wits_entity_create(wits_world* world, const wits_entity_desc* desc, wits_entity* entity)
{
    return witsi_world_spawn(world, NULL, desc, entity);
}

static witsi_body* body_in(const wits_world* world, wits_entity entity)
{
    return witsi_body_at(world->state.entities, witsi_slot(entity));
}

wits_result wits_entity_destroy(wits_world* world, wits_entity entity)
{
    witsi_base* base = &world->base;
    WITSI_TRY(witsi_require_alive(world->state.entities, entity));
    witsi_entities_doom(world->state.entities, body_in(world, entity));
    if (base->stepping || base->callback_depth > 0) {
        return WITS_OK;
    }
    base->memory.failed = false;
    witsi_world_remove_doomed(world);
    base->faulted = base->memory.failed;
    return base->faulted
               ? witsi_fail(base, WITS_ERROR_NO_MEMORY, "a removal ran out of memory, and the world is faulted")
               : WITS_OK;
}

bool wits_entity_alive(const wits_world* world, wits_entity entity)
{
    return witsi_body_of(world->state.entities, entity) != NULL;
}

wits_result wits_entity_get(wits_world* world, wits_entity entity, wits_entity_desc* desc, uint32_t size)
{
    if (!wits_entity_alive(world, entity)) {
        WITSI_TRY(witsi_require_own_or_alive(world->state.entities, entity));
    }
    wits_entity_desc local = witsi_body_describe(body_in(world, entity));
    witsi_desc_write(desc, size, &local, sizeof local);
    return WITS_OK;
}

static void announce_change(wits_world* world, wits_entity entity, wits_entity_desc before, bool tags_changed)
{
    const witsi_body* body = body_in(world, entity);
    before.tags = (wits_names){body->tags.items, tags_changed ? UINT32_MAX : body->tags.count, 0};
    for (uint32_t i = 0; i < WITSI_PART_COUNT; i++) {
        if (witsi_parts[i]->changed) {
            witsi_parts[i]->changed(world, witsi_slot(entity), &before);
        }
    }
}

wits_result wits_entity_set(wits_world* world, wits_entity entity, const wits_entity_desc* given)
{
    wits_entity_desc desc;
    WITSI_TRY(witsi_require_alive(world->state.entities, entity));
    WITSI_TRY(accept_entity_desc(world, given, &desc));
    witsi_body* body = body_in(world, entity);
    wits_entity_desc before = witsi_body_describe(body);
    bool tags_changed =
        desc.tags.count != before.tags.count ||
        (desc.tags.count > 0 && memcmp(desc.tags.items, before.tags.items, desc.tags.count * sizeof(wits_name)) != 0);
    WITSI_TRY(witsi_body_assign(world->state.entities, body, &desc));
    announce_change(world, entity, before, tags_changed);
    if (body->group != before.group) {
        witsi_board_join_group(world->state.blackboards, witsi_slot(entity));
    }
    return WITS_OK;
}

static wits_result require_arrays(wits_world* world, const void* entities, const void* values, uint32_t count)
{
    return count == 0 || (entities && values) ? WITS_OK
                                              : witsi_fail(&world->base, WITS_ERROR_INVALID, "an array is null");
}

// Its numbers are finite, and its forward is not zero. One more than an infinity's or a NaN's exponent carries into the
// sign, which whole numbers can test for two floats at once.
static inline bool transform_is_sound(const wits_transform* transform)
{
    _Static_assert(sizeof *transform == 9 * sizeof(float), "a transform is three vectors");
    static const size_t offsets[] = {0, 8, 16, 24, 28};
    uint64_t carries = 0;
    for (uint32_t i = 0; i < WITS_COUNT(offsets); i++) {
        uint64_t two;
        memcpy(&two, (const char*)transform + offsets[i], sizeof two);
        carries |= (two & 0x7f8000007f800000u) + 0x0080000000800000u;
    }
    return (carries & 0x8000000080000000u) == 0 && !witsi_is_zero(transform->forward);
}

#define TRANSFORMS_AHEAD 16u

wits_result wits_set_transforms(wits_world* world, const wits_entity* entities, const wits_transform* transforms,
                                uint32_t count)
{
    witsi_entities* store = world->state.entities;
    WITSI_TRY(witsi_require_sound(&world->base));
    WITSI_TRY(require_arrays(world, entities, transforms, count));
    for (uint32_t i = 0; i < count; i++) {
        const wits_transform* transform = &transforms[i];
        if (count - i > TRANSFORMS_AHEAD && witsi_slot(entities[i + TRANSFORMS_AHEAD]) < store->slot_count) {
            witsi_prefetch(body_in(world, entities[i + TRANSFORMS_AHEAD]), offsetof(witsi_body, look_direction));
        }
        if (!witsi_body_of(store, entities[i])) {
            return witsi_require_alive(store, entities[i]);
        }
        if (!transform_is_sound(transform)) {
            return witsi_fail(&world->base, WITS_ERROR_INVALID,
                              "the transform of %s must be finite, with a forward that is not zero",
                              witsi_entity_label(store, entities[i]).text);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        witsi_body* body = body_in(world, entities[i]);
        body->position = transforms[i].position;
        body->forward = witsi_direction_of(transforms[i].forward);
        body->velocity = transforms[i].velocity;
    }
    store->index_stale |= count > 0;
    return WITS_OK;
}

wits_result wits_get_transforms(wits_world* world, const wits_entity* entities, wits_transform* transforms,
                                uint32_t count)
{
    WITSI_TRY(require_arrays(world, entities, transforms, count));
    for (uint32_t i = 0; i < count; i++) {
        const witsi_body* body = witsi_body_of(world->state.entities, entities[i]);
        if (!body) {
            return witsi_require_alive(world->state.entities, entities[i]);
        }
        transforms[i] = (wits_transform){body->position, body->forward, body->velocity};
    }
    return WITS_OK;
}

static wits_result require_finite(wits_world* world, wits_entity entity, const char* property, wits_vec3 value)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, entity));
    return witsi_is_finite(value) ? WITS_OK
                                  : witsi_fail(&world->base, WITS_ERROR_INVALID, "entity: %s must be finite", property);
}

wits_result wits_entity_set_position(wits_world* world, wits_entity entity, wits_vec3 position)
{
    WITSI_TRY(require_finite(world, entity, "position", position));
    body_in(world, entity)->position = position;
    world->state.entities->index_stale = true;
    return WITS_OK;
}

wits_result wits_entity_set_look(wits_world* world, wits_entity entity, wits_vec3 look_direction)
{
    WITSI_TRY(require_finite(world, entity, "look_direction", look_direction));
    body_in(world, entity)->look_direction = witsi_direction_of(look_direction);
    return WITS_OK;
}

wits_result wits_entity_add_tag(wits_world* world, wits_entity entity, wits_name tag)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, entity));
    WITSI_TRY(tag ? WITS_OK : witsi_fail(&world->base, WITS_ERROR_INVALID, "a tag must not be empty"));
    witsi_body* body = body_in(world, entity);
    if (!witsi_body_holds_tag(body, tag, &(uint32_t){0})) {
        WITSI_TRY(WITSI_RESERVE(&world->base.memory, body->tags, body->tags.count + 1) ? WITS_OK
                                                                                       : witsi_no_memory(&world->base));
        body->tags.items[body->tags.count++] = tag;
        announce_change(world, entity, witsi_body_describe(body), true);
    }
    return WITS_OK;
}

wits_result wits_entity_remove_tag(wits_world* world, wits_entity entity, wits_name tag)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, entity));
    uint32_t index;
    if (witsi_body_holds_tag(body_in(world, entity), tag, &index)) {
        WITSI_ERASE(body_in(world, entity)->tags, index);
        announce_change(world, entity, witsi_body_describe(body_in(world, entity)), true);
    }
    return WITS_OK;
}

bool wits_entity_has_tag(const wits_world* world, wits_entity entity, wits_name tag)
{
    return wits_entity_alive(world, entity) && witsi_has_tag(world->state.entities, body_in(world, entity), tag);
}

bool wits_entity_is_kind(const wits_world* world, wits_entity entity, wits_name kind)
{
    return wits_entity_alive(world, entity) && witsi_matches(&world->base, body_in(world, entity)->kind, kind);
}

uint32_t wits_entity_list(const wits_world* world, wits_entity* entities, uint32_t capacity)
{
    const witsi_entities* store = world->state.entities;
    uint32_t count = 0;
    WITSI_EACH (store, store->everyone, slot) {
        if (count == capacity) {
            break;
        }
        if (witsi_body_at(store, slot)->alive) {
            entities[count++] = witsi_body_at(store, slot)->id;
        }
    }
    return store->live_count;
}
