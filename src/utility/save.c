// Saving and restoring a utility brain. Claims on targets are not saved: a restored behavior takes its target again.
#include "utility/utility.h"

static void archive_kept_samples(witsi_archive* archive, witsi_sample* samples, uint32_t count)
{
    for (witsi_sample* sample = samples; sample < samples + count; sample++) {
        witsi_archive_float(archive, &sample->raw);
        witsi_archive_float(archive, &sample->normalized);
        witsi_archive_float(archive, &sample->value);
        witsi_archive_bool(archive, &sample->missing);
        witsi_archive_check(archive, sample->value >= 0 && sample->value <= 1, "a consideration's value");
    }
}

static void archive_running_behavior(witsi_brain* brain, witsi_archive* archive)
{
    witsi_utility_state* state = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    const witsi_behavior* behavior = &archetype->behaviors[state->behavior];
    witsi_archive_choice(archive, &state->action_index, behavior->options.actions.count);
    witsi_archive_entity(archive, &state->target);
    witsi_archive_check(archive, state->target.id >> WITSI_INDEX_BITS <= brain->brains->entities->last_serial,
                        "a behavior's target");
    witsi_archive_float(archive, &state->score);
    if (archive->version >= 2) {
        witsi_archive_float(archive, &state->best_score);
    }
    witsi_archive_u8(archive, &state->ending);
    witsi_archive_bool(archive, &state->wants_interrupt);
    witsi_archive_u64(archive, &state->culprit);
    witsi_action_archive(archive, &state->action);
    archive_kept_samples(archive, witsi_kept_samples(state, archetype), behavior->kept_count);

    bool acting = state->action.phase != WITSI_ACTION_IDLE;
    if (!witsi_archive_check(archive, witsi_ending_fits_action(state), "a running behavior")) {
        return;
    }
    if (acting) {
        witsi_item_archive(archive, behavior->options.actions.items[state->action_index],
                           witsi_utility_action_state(state));
    }
    if (archive->reading) {
        witsi_target_take(brain);
    }
}

static void archive_cooldowns(witsi_archive* archive, witsi_utility_state* state, const witsi_archetype* archetype)
{
    witsi_archive_double(archive, &state->last_cooldown_end);
    witsi_behavior_times* times = witsi_behavior_times_of(state, archetype);
    for (uint32_t i = 0; i < archetype->behavior_count; i++) {
        witsi_archive_double(archive, &times[i].ended_at);
        witsi_archive_double(archive, &times[i].ready_at);
    }
    WITSI_ARCHIVE_ARRAY(archive, state->cooldowns);
    for (uint32_t i = 0; i < state->cooldowns.count; i++) {
        witsi_target_cooldown* cooldown = &state->cooldowns.items[i];
        witsi_archive_entity(archive, &cooldown->target);
        witsi_archive_double(archive, &cooldown->ready_at);
        witsi_archive_choice(archive, &cooldown->behavior, archetype->behavior_count);
    }
}

static void archive_route_places(witsi_archive* archive, witsi_utility_state* state)
{
    WITSI_ARCHIVE_ARRAY(archive, state->route_places);
    for (uint32_t i = 0; i < state->route_places.count; i++) {
        witsi_route_place* place = &state->route_places.items[i];
        witsi_archive_u64(archive, &place->behavior);
        witsi_archive_u64(archive, &place->route);
        witsi_archive_u32(archive, &place->index);
        witsi_archive_bool(archive, &place->backwards);
    }
}

void witsi_utility_archive(witsi_brain* brain, witsi_archive* archive)
{
    witsi_utility_state* state = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    witsi_archive_double(archive, &state->started_at);
    witsi_archive_double(archive, &state->rethink_at);
    witsi_archive_u64(archive, &state->seen_event);
    witsi_archive_u64(archive, &state->cause);
    witsi_archive_u64(archive, &state->trigger);
    witsi_archive_bool(archive, &state->wants_selection);
    witsi_archive_bool(archive, &state->wants_rethink);
    archive_cooldowns(archive, state, archetype);
    witsi_archive_check(archive, !archive->reading || witsi_cooldowns_are_bounded(state, archetype),
                        "a behavior's cooldown");
    if (archive->version >= 2) {
        archive_route_places(archive, state);
    }

    uint32_t running = state->behavior == WITSI_NO_BEHAVIOR ? 0 : state->behavior + 1;
    witsi_archive_choice(archive, &running, archetype->behavior_count + 1);
    if (archive->reading) {
        state->behavior = running > 0 && witsi_archive_ok(archive) ? running - 1 : WITSI_NO_BEHAVIOR;
        witsi_utility_watch_keys(brain);
    }
    if (state->behavior != WITSI_NO_BEHAVIOR) {
        archive_running_behavior(brain, archive);
    }
}
