// Where an agent stands with a slot: in its queue, holding it, or turned away.
#include "why/answer.h"

// Stops at the latest event about a slot, or at the start of the brain.
static bool is_about_slot(const witsi_timed_event* timed, void* context)
{
    (void)context;
    uint32_t kind = timed->event.kind;
    return kind == WITS_EVENT_BRAIN_STARTED || (kind >= WITS_EVENT_SLOT_TAKEN && kind <= WITS_EVENT_SLOT_REFUSED);
}

void witsi_tell_slot(witsi_answer* answer)
{
    witsi_timed_event latest;
    const wits_event* event = &latest.event;
    if (!witsi_search_back(answer, is_about_slot, NULL, &latest) || event->kind == WITS_EVENT_BRAIN_STARTED) {
        return;
    }
    witsi_phrase owner = witsi_entity_phrase(answer, event->other), ordinal = {""};
    const char* slot = witsi_answer_text(answer, event->name);
    double time = witsi_frame_time(answer, latest.frame);
    if (event->kind == WITS_EVENT_SLOT_QUEUED) {
        witsi_append_ordinal(ordinal.text, sizeof ordinal.text, event->index);
        witsi_say(answer, "It is %s in the queue at %s, since %.2f s", ordinal.text, owner.text, time);
    } else if (event->kind == WITS_EVENT_SLOT_TAKEN) {
        witsi_say(answer, "It has held the %s slot of %s since %.2f s", slot, owner.text, time);
    } else if (event->kind == WITS_EVENT_SLOT_REFUSED) {
        witsi_say(answer, "At %.2f s it got no slot: %s", time, witsi_event_words(answer, &latest).text);
    } else if (event->detail != wits_name_of("released")) {
        witsi_say(answer, "At %.2f s it lost the %s slot of %s, because %s was removed", time, slot, owner.text,
                  event->detail == wits_name_of("owner_removed") ? owner.text : "that slot");
    } else {
        return;
    }
    witsi_say_end(answer, latest.frame);
}
