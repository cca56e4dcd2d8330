// The order of the perception phase, and what perception does as entities come, change and go.
#include "perception/memory.h"
#include "perception/reports.h"
#include "perception/senses.h"
#include "perception/sight.h"
#include "perception/stimuli.h"

witsi_perception* witsi_perception_open(witsi_mailboxes* mailboxes)
{
    witsi_entities* entities = mailboxes->entities;
    witsi_perception* perception = witsi_allocate(&entities->base->memory, sizeof *perception);
    if (!perception) {
        return NULL;
    }
    perception->base = entities->base;
    perception->entities = entities;
    perception->mailboxes = mailboxes;
    perception->updating = WITS_SENSE_ANY;
    perception->listeners = witsi_entities_add_table(entities, sizeof(witsi_listener));
    perception->presences = witsi_entities_add_table(entities, sizeof(witsi_presence));
    perception->sight.watchers = witsi_entities_add_table(entities, sizeof(witsi_watcher));
    perception->members = witsi_entities_add_roster(entities);
    perception->reconfigured = witsi_entities_add_roster(entities);
    perception->busy = witsi_entities_add_roster(entities);
    perception->custom_sources = witsi_entities_add_roster(entities);
    perception->newcomers = witsi_entities_add_roster(entities);
    perception->unsettled = witsi_entities_add_roster(entities);
    perception->relabelled = witsi_entities_add_roster(entities);
    perception->alarms = witsi_entities_add_alarms(entities);
    return perception;
}

void witsi_perception_close(witsi_perception* perception)
{
    if (!perception) {
        return;
    }
    witsi_memory* memory = &perception->base->memory;
    for (uint32_t slot = 0; slot < perception->entities->slot_count; slot++) {
        witsi_listeners_prefetch_configs(perception, slot);
        witsi_listener_free(perception, witsi_listener_at(perception, slot));
        witsi_outline_set(perception, slot, &(witsi_outline){0});
    }
    witsi_senses_free(perception);
    witsi_sight_free(perception);
    WITSI_FREE(memory, perception->attitudes.rules);
    WITSI_FREE(memory, perception->registrations);
    WITSI_FREE(memory, perception->departures);
    WITSI_FREE(memory, perception->queue);
    WITSI_FREE(memory, perception->delayed);
    WITSI_FREE(memory, perception->notes);
    WITSI_FREE(memory, perception->updated_targets);
    WITSI_FREE(memory, perception->turns);
    WITSI_FREE(memory, perception->ranking);
    WITSI_FREE(memory, perception->sort_scratch);
    WITSI_FREE(memory, perception->spare);
    WITSI_FREE(memory, perception->stirred);
    WITSI_FREE(memory, perception->nearby);
    witsi_arena_free(memory, &perception->scratch);
    witsi_release(memory, perception, sizeof *perception);
}

bool witsi_perception_sort(witsi_perception* perception, witsi_ranked* items, uint32_t count)
{
    if (!WITSI_RESERVE(&perception->base->memory, perception->sort_scratch, count)) {
        return false;
    }
    witsi_sort(items, perception->sort_scratch.items, count);
    return true;
}

void witsi_perception_step(witsi_perception* perception)
{
    witsi_senses_start(perception);
    witsi_sources_apply(perception);
    witsi_listeners_apply(perception);
    witsi_reserve_departures(perception);
    witsi_review_memories(perception);
    witsi_senses_update(perception);
    witsi_release_delayed(perception);
    witsi_take_turns(perception);
}

void witsi_perception_created(witsi_perception* perception, uint32_t slot)
{
    if (witsi_body_at(perception->entities, slot)->is_character) {
        witsi_roster_put(perception->entities, perception->newcomers, slot, true);
        witsi_roster_put(perception->entities, perception->unsettled, slot, true);
    }
}

void witsi_perception_changed(witsi_perception* perception, uint32_t slot, const wits_entity_desc* before)
{
    const witsi_body* body = witsi_body_at(perception->entities, slot);
    if (body->is_character != (before->is_character != 0)) {
        witsi_roster_put(perception->entities, perception->newcomers, slot, body->is_character);
        witsi_roster_put(perception->entities, perception->unsettled, slot, true);
    }
    bool same_tags = body->tags.count == before->tags.count &&
                     (body->tags.count == 0 ||
                      memcmp(body->tags.items, before->tags.items, body->tags.count * sizeof(wits_name)) == 0);
    if (!same_tags || body->team != before->team || body->kind != before->kind) {
        witsi_relabel(perception, slot);
    }
    if (witsi_listener_at(perception, slot)->id == 0) {
        return;
    }
    if (body->team != before->team) {
        witsi_listener_rouse(perception, slot);
    }
    if (body->think_interval != before->think_interval) {
        witsi_watcher_at(&perception->sight, slot)->next_think = 0;
    }
    if (body->eye_height != before->eye_height) {
        perception->hearing_changes++;
        witsi_hearing_include(perception, slot);
    }
}

void witsi_perception_remove(witsi_perception* perception, uint32_t slot)
{
    const witsi_body* body = witsi_body_at(perception->entities, slot);
    const witsi_presence* presence = witsi_presence_at(perception, slot);
    uint64_t id = witsi_listener_at(perception, slot)->id;
    // An entity that is still alive is a spawn that failed, and must leave no trace.
    perception->last_listener -= body->alive && id != 0 && id == perception->last_listener;
    witsi_listener_remove(perception, slot);
    witsi_depart(perception, (witsi_departure){body->id, presence->sources, 0});
    witsi_count_sources(perception, presence->sources, 0);
    witsi_outline_set(perception, slot, &(witsi_outline){0});
    if (perception->members->count > 0) {
        witsi_signature_add(&perception->to_review, body->id);
    }
}
