// Checks the invariants of brains, in debug builds. It runs between steps, when no brain's code is running.
#include "brain/brains.h"

#ifdef WITSI_DEBUG

static void validate_brain(const witsi_brains* brains, uint32_t entity_index)
{
    const witsi_brain* brain = witsi_brain_at(brains, entity_index);
    WITSI_ASSERT(brain->brains == brains && brain->body == witsi_body_at(brains->entities, entity_index));
    WITSI_ASSERT(brain->board == witsi_board_at(brains->blackboards, entity_index));
    WITSI_ASSERT(brain->mailbox == witsi_mailbox_at(brains->mailboxes, entity_index));
    WITSI_ASSERT(!brain->busy && brain->requests == 0);
    WITSI_ASSERT(!brain->begun || brain->mailbox->open);
    WITSI_ASSERT(brain->polls || !witsi_entity_set_has(brains->entities, brains->every_step, entity_index));
    if (brain->type) {
        WITSI_ASSERT(brain->type == brains->classes[brain->class_index] && brain->compiled && brain->state);
        WITSI_ASSERT(brain->board->schema);
    } else {
        WITSI_ASSERT(!brain->compiled && !brain->state && !brain->mailbox->open);
    }

    // Delivery walks the observers by their rising ids.
    uint64_t previous = 0;
    for (uint32_t i = 0; i < brain->observers.count; i++) {
        WITSI_ASSERT(brain->observers.items[i].id > previous);
        previous = brain->observers.items[i].id;
    }
    WITSI_ASSERT(previous <= brain->base->progress.last_observer);
}

void witsi_brains_validate(const wits_world* world)
{
    const witsi_brains* brains = world->state.brains;
    const witsi_entities* entities = brains->entities;
    uint32_t count = 0;
    WITSI_EACH (entities, entities->everyone, entity_index) {
        if (witsi_entity_set_has(entities, brains->members, entity_index)) {
            validate_brain(brains, entity_index);
            count += witsi_brain_at(brains, entity_index)->type != NULL;
        } else {
            WITSI_ASSERT(!witsi_brain_at(brains, entity_index)->brains);
            WITSI_ASSERT(!witsi_mailbox_at(brains->mailboxes, entity_index)->open);
        }
    }
    WITSI_ASSERT(count == world->base.brain_count);
}

#endif
