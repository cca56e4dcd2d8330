// The queue of this phase's stimuli, and the heap of delayed ones.
#include "perception/stimuli.h"

witsi_delivery* witsi_deliver(witsi_perception* perception, uint32_t entity_index,
                              const witsi_stimulus_record* stimulus, uint64_t cause)
{
    witsi_delivery* delivery = WITSI_PUSH(&perception->base->memory, perception->queue);
    if (delivery) {
        uint64_t listener_id = witsi_listener_at(perception, entity_index)->id;
        *delivery = (witsi_delivery){
            .listener_id = listener_id, .cause = cause, .stimulus = *stimulus, .entity_index = entity_index};
    }
    return delivery;
}

bool witsi_delayed_push(witsi_perception* perception, const witsi_delayed* delayed)
{
    if (!WITSI_RESERVE(&perception->base->memory, perception->delayed, (size_t)perception->delayed.count + 1)) {
        return false;
    }
    witsi_delayed* heap = perception->delayed.items;
    uint32_t at = perception->delayed.count++;
    for (; at > 0 && witsi_arrives_before(delayed, &heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = *delayed;
    return true;
}

// Removes the heap's first entry, by sifting the last one down from the top.
static void pop_delayed(witsi_perception* perception)
{
    witsi_delayed* heap = perception->delayed.items;
    WITSI_ASSERT(perception->delayed.count > 0);
    uint32_t count = --perception->delayed.count, at = 0;
    for (uint32_t child = 1; child < count; child = at * 2 + 1) {
        child += child + 1 < count && witsi_arrives_before(&heap[child + 1], &heap[child]);
        if (!witsi_arrives_before(&heap[child], &heap[count])) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = heap[count];
}

bool witsi_deliver_later(witsi_perception* perception, const witsi_delivery* delivery, double delay)
{
    witsi_delayed delayed = {perception->base->progress.now + delay, perception->last_delayed + 1, *delivery};
    delayed.delivery.listener_id = witsi_listener_at(perception, delivery->entity_index)->id;
    if (!witsi_delayed_push(perception, &delayed)) {
        return false;
    }
    perception->last_delayed++;
    return true;
}

// A stimulus is dropped if its listener has been replaced, or its sense switched off, while it was on its way.
void witsi_release_delayed(witsi_perception* perception)
{
    double now = perception->base->progress.now;
    while (perception->delayed.count > 0 && witsi_is_due(now, perception->delayed.items[0].due)) {
        const witsi_delayed* first = &perception->delayed.items[0];
        const witsi_listener* listener = witsi_listener_at(perception, first->delivery.entity_index);
        int32_t sense = first->delivery.stimulus.sense;
        if (listener->id == first->delivery.listener_id && listener->enabled & WITS_SENSE_BIT(sense) &&
            first->serial > witsi_listener_sense_find(listener, sense)->cancelled_serial) {
            witsi_delivery* delivery = WITSI_PUSH(&perception->base->memory, perception->queue);
            if (delivery) {
                *delivery = first->delivery;
            }
        }
        pop_delayed(perception);
    }
}
