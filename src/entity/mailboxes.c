// Queueing messages for brains, and pausing a brain's clock.
#include "entity/mailboxes.h"

witsi_mailboxes* witsi_mailboxes_open(witsi_entities* entities)
{
    witsi_mailboxes* mailboxes = witsi_allocate(&entities->base->memory, sizeof *mailboxes);
    if (mailboxes) {
        mailboxes->entities = entities;
        mailboxes->boxes = witsi_entities_add_table(entities, sizeof(witsi_mailbox));
        mailboxes->awake = witsi_entities_add_set(entities);
    }
    return mailboxes;
}

void witsi_mailboxes_remove(witsi_mailboxes* mailboxes, uint32_t entity_index)
{
    WITSI_FREE(&mailboxes->entities->base->memory, witsi_mailbox_at(mailboxes, entity_index)->queue);
}

void witsi_mailboxes_close(witsi_mailboxes* mailboxes)
{
    if (mailboxes) {
        for (uint32_t entity_index = 0; entity_index < mailboxes->entities->index_count; entity_index++) {
            witsi_mailboxes_remove(mailboxes, entity_index);
        }
        witsi_release(&mailboxes->entities->base->memory, mailboxes, sizeof *mailboxes);
    }
}

// Adds the message whatever the limit, and wakes the brain.
static wits_result enqueue_message(witsi_mailboxes* mailboxes, uint32_t entity_index, const wits_message* message)
{
    witsi_base* base = mailboxes->entities->base;
    witsi_queued_message* queued = WITSI_PUSH(&base->memory, witsi_mailbox_at(mailboxes, entity_index)->queue);
    if (!queued) {
        return witsi_no_memory(base);
    }
    *queued = (witsi_queued_message){*message, base->cause};
    witsi_wake(mailboxes, entity_index, WITSI_WAKE_MESSAGE);
    return WITS_OK;
}

bool witsi_has_receiver(const witsi_mailboxes* mailboxes, wits_entity target)
{
    return witsi_body_of(mailboxes->entities, target) && witsi_mailbox_at(mailboxes, witsi_entity_index(target))->open;
}

wits_result witsi_post(witsi_mailboxes* mailboxes, wits_entity target, const wits_message* message)
{
    witsi_base* base = mailboxes->entities->base;
    if (!witsi_has_receiver(mailboxes, target)) {
        return witsi_fail(base, WITS_ERROR_NO_RECEIVER, "%s is dead, or has no brain that is started",
                          witsi_entity_label(mailboxes->entities, target).text);
    }
    if (witsi_mailbox_at(mailboxes, witsi_entity_index(target))->queue.count >=
        (uint32_t)base->settings.max_queued_messages) {
        return witsi_fail(base, WITS_ERROR_QUEUE_FULL, "%s has %d messages queued already (max_queued_messages)",
                          witsi_entity_label(mailboxes->entities, target).text, base->settings.max_queued_messages);
    }
    return enqueue_message(mailboxes, witsi_entity_index(target), message);
}

// One call can end a few moves and tasks in turn, each with its message.
#define WITSI_MAIL_HEADROOM 8u

wits_result witsi_require_mail_room(witsi_mailboxes* mailboxes, wits_entity agent)
{
    witsi_base* base = mailboxes->entities->base;
    if (base->stepping || !witsi_has_receiver(mailboxes, agent)) {
        return WITS_OK;
    }
    witsi_mailbox* box = witsi_mailbox_at(mailboxes, witsi_entity_index(agent));
    return WITSI_RESERVE(&base->memory, box->queue, box->queue.count + WITSI_MAIL_HEADROOM) ? WITS_OK
                                                                                            : witsi_no_memory(base);
}

void witsi_post_built_in(witsi_mailboxes* mailboxes, wits_entity agent, const char* type, wits_request request,
                         bool success, const char* payload)
{
    witsi_base* base = mailboxes->entities->base;
    if (witsi_has_receiver(mailboxes, agent)) {
        wits_message message = {.struct_size = sizeof message,
                                .success = success,
                                .type = witsi_intern(base, type),
                                .request_id = request,
                                .payload = wits_name_value(witsi_intern(base, payload))};
        if (enqueue_message(mailboxes, witsi_entity_index(agent), &message) != WITS_OK) {
            witsi_fault_after_effect(base);
        }
    }
}

// The first hold stops the brain's clock. Lifting the last adds the pause to `time_held`, and wakes the brain.
void witsi_hold(witsi_mailboxes* mailboxes, uint32_t entity_index, uint32_t hold, bool held)
{
    witsi_mailbox* box = witsi_mailbox_at(mailboxes, entity_index);
    double now = mailboxes->entities->base->progress.now;
    uint8_t before = box->holds;
    box->holds = (uint8_t)(held ? before | hold : before & ~hold);
    if (!before && box->holds) {
        box->held_since = now;
    } else if (before && !box->holds) {
        box->time_held += now - box->held_since;
        box->held_since = 0;
        witsi_wake(mailboxes, entity_index, WITSI_WAKE_REQUEST);
    }
}
