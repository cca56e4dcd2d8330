// A reload is a save under the old definitions and a restore under the new ones, so the two follow one rule.
#include "world/loading.h"

// The definitions and types that are not in force at the moment.
typedef struct other_definitions {
    witsi_library library;
    witsi_types types;
} other_definitions;

static void swap_definitions(witsi_base* base, other_definitions* other)
{
    witsi_library library = base->library;
    base->library = other->library;
    other->library = library;
    witsi_types_swap_lists(&base->types, &other->types);
}

static bool list_outdated_brains(wits_world* world, witsi_entity_list* outdated)
{
    const witsi_brains* brains = world->state.brains;
    if (!WITSI_RESERVE(&world->base.memory, *outdated, brains->members->count)) {
        return false;
    }
    WITSI_EACH (brains->entities, brains->members, entity_index) {
        witsi_brain* brain = witsi_brain_at(brains, entity_index);
        uint64_t fingerprint;
        if (brain->begun && witsi_brain_runs_outdated(brain)) {
            brain->fingerprint =
                0; // A dynamic subtree has changed, which counts as a change to the brain's definition.
        }
        if (brain->begun && (!witsi_brain_find(brains, brain->class_index, brain->name, &fingerprint) ||
                             fingerprint != brain->fingerprint)) {
            outdated->items[outdated->count++] = brain->body->id;
        }
    }
    return true;
}

// Their nodes get their abort and cleanup calls now, while their definitions still exist.
static void restart_brains(wits_world* world, const witsi_entity_list* outdated)
{
    for (uint32_t i = 0; i < outdated->count; i++) {
        witsi_brain* brain = witsi_brain_at(world->state.brains, witsi_entity_index(outdated->items[i]));
        bool paused = (brain->mailbox->holds & WITSI_HOLD_PAUSE) != 0;
        if (brain->begun) {
            witsi_brain_restart(brain);
        }
        if (paused) {
            witsi_brain_pause(brain, 0);
        }
    }
    witsi_world_remove_destroyed(world);
}

typedef struct state_bytes {
    witsi_memory* memory;
    WITSI_ARRAY(uint8_t) bytes;
} state_bytes;

static bool keep_state_bytes(void* user, const void* bytes, size_t size)
{
    state_bytes* kept = user;
    if (!WITSI_RESERVE(kept->memory, kept->bytes, kept->bytes.count + size)) {
        return false;
    }
    memcpy(kept->bytes.items + kept->bytes.count, bytes, size);
    kept->bytes.count += (uint32_t)size;
    return true;
}

// Begins and ends with the new definitions in force.
static wits_result carry_state_over(wits_world* world, other_definitions* old)
{
    witsi_base* base = &world->base;
    witsi_entity_list outdated = {0};
    WITSI_TRY(list_outdated_brains(world, &outdated) ? WITS_OK : witsi_no_memory(base));
    swap_definitions(base, old);
    restart_brains(world, &outdated);
    bool ran_callbacks = outdated.count > 0;
    WITSI_FREE(&base->memory, outdated);

    state_bytes kept = {.memory = &base->memory};
    witsi_save_index index = {0};
    witsi_archive archive;
    witsi_archive_open_writer(&archive, base, keep_state_bytes, &kept);
    archive.index = &index;
    witsi_state_archive(world, &archive);
    witsi_archive_flush(&archive);
    swap_definitions(base, old);
    wits_result result = base->memory.failed ? witsi_no_memory(base) : archive.result;
    if (result == WITS_OK) {
        witsi_archive_open_reader(&archive, base, kept.bytes.items, kept.bytes.count);
        archive.index = &index;
        result = witsi_state_replace(world, &archive, false);
    }
    WITSI_FREE(&base->memory, kept.bytes);
    witsi_save_index_free(&base->memory, &index);
    base->faulted = result == WITS_ERROR_NO_MEMORY && ran_callbacks;
    return result;
}

wits_result wits_reload(wits_world* world, wits_document* document, wits_prepare_fn* prepare, void* user)
{
    witsi_base* base = &world->base;
    other_definitions other = {0};
    WITSI_TRY(witsi_require_idle(base, "wits_reload"));
    WITSI_TRY(witsi_types_copy_lists(&base->memory, &base->types, &other.types) ? WITS_OK : witsi_no_memory(base));
    swap_definitions(base, &other);
    witsi_owner outer = witsi_callback_begin(base, WITSI_NO_OWNER);
    base->types.may_unregister = true;
    wits_result result = prepare ? prepare(user, world, document) : WITS_OK;
    base->types.may_unregister = false;
    witsi_callback_end(base, outer);
    result = result == WITS_OK ? witsi_load_definitions(world, document, false) : result;
    result = result == WITS_OK ? carry_state_over(world, &other) : result;
    if (result == WITS_OK) {
        base->library_revision++;
        witsi_state_restored(world, false);
    } else {
        swap_definitions(base, &other);
    }
    witsi_library_free(&base->memory, &other.library);
    witsi_types_free_lists(&base->memory, &other.types);
    return base->faulted ? witsi_no_memory(base) : result;
}

const wits_change* wits_changes(const wits_world* world, uint32_t* count)
{
    *count = world->base.changes.count;
    return world->base.changes.items;
}
