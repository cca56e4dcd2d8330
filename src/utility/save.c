// A utility brain's share of a save.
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
    witsi_mind* mind = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    const witsi_behavior* behavior = &archetype->behaviors[mind->behavior];
    witsi_archive_choice(archive, &mind->action_index, behavior->options.actions.count);
    witsi_archive_entity(archive, &mind->target);
    witsi_archive_float(archive, &mind->score);
    witsi_archive_u8(archive, &mind->ending);
    witsi_archive_bool(archive, &mind->wants_interrupt);
    witsi_archive_u64(archive, &mind->culprit);
    witsi_action_archive(archive, &mind->action);
    archive_kept_samples(archive, witsi_mind_kept(mind, archetype), behavior->kept_count);

    bool acting = mind->action.phase != WITSI_ACTION_IDLE;
    bool winding_down = mind->action.phase == WITSI_ACTION_ABORTING || mind->action.phase == WITSI_ACTION_DONE;
    bool sound = mind->ending == WITSI_END_COMPLETED ? mind->action.phase != WITSI_ACTION_ABORTING
                                                     : mind->ending < WITSI_END_COUNT && winding_down;
    if (!witsi_archive_check(archive, sound, "a running behavior")) {
        return;
    }
    if (acting) {
        witsi_item_archive(archive, behavior->options.actions.items[mind->action_index], witsi_mind_action_state(mind));
    }
    if (archive->reading) {
        witsi_target_take(brain);
    }
}

static void archive_cooldowns(witsi_archive* archive, witsi_mind* mind, const witsi_archetype* archetype)
{
    witsi_archive_double(archive, &mind->cooling_until);
    witsi_behavior_times* times = witsi_mind_times(mind, archetype);
    for (uint32_t i = 0; i < archetype->behavior_count; i++) {
        witsi_archive_double(archive, &times[i].ended_at);
        witsi_archive_double(archive, &times[i].ready_at);
    }
    WITSI_ARCHIVE_ARRAY(archive, mind->cooldowns);
    for (uint32_t i = 0; i < mind->cooldowns.count; i++) {
        witsi_target_cooldown* cooldown = &mind->cooldowns.items[i];
        witsi_archive_entity(archive, &cooldown->target);
        witsi_archive_double(archive, &cooldown->ready_at);
        witsi_archive_choice(archive, &cooldown->behavior, archetype->behavior_count);
    }
}

void witsi_mind_archive(witsi_brain* brain, witsi_archive* archive)
{
    witsi_mind* mind = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    witsi_archive_double(archive, &mind->started_at);
    witsi_archive_double(archive, &mind->rethink_at);
    witsi_archive_u64(archive, &mind->seen_event);
    witsi_archive_u64(archive, &mind->cause);
    witsi_archive_u64(archive, &mind->trigger);
    witsi_archive_bool(archive, &mind->wants_selection);
    witsi_archive_bool(archive, &mind->wants_rethink);
    archive_cooldowns(archive, mind, archetype);

    uint32_t running = mind->behavior == WITSI_NO_BEHAVIOR ? 0 : mind->behavior + 1;
    witsi_archive_choice(archive, &running, archetype->behavior_count + 1);
    if (archive->reading) {
        mind->behavior = running > 0 && witsi_archive_ok(archive) ? running - 1 : WITSI_NO_BEHAVIOR;
        witsi_mind_watch_keys(brain);
    }
    if (mind->behavior != WITSI_NO_BEHAVIOR) {
        archive_running_behavior(brain, archive);
    }
}
