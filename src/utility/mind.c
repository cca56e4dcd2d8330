// A utility brain's turn: starting, running, interrupting and ending behaviors (U15 to U29).
//
// base->cause runs through it like a thread: each event is the cause of the next.
#include "utility/decision.h"

static const witsi_behavior* running_behavior(const witsi_brain* brain)
{
    const witsi_archetype* archetype = brain->compiled;
    const witsi_mind* mind = brain->state;
    return &archetype->behaviors[mind->behavior];
}

static const wits_item* current_action(const witsi_brain* brain)
{
    const witsi_mind* mind = brain->state;
    return running_behavior(brain)->options.actions.items[mind->action_index];
}

static witsi_site action_site(const witsi_brain* brain)
{
    witsi_mind* mind = brain->state;
    const wits_item* item = current_action(brain);
    return (witsi_site){
        .action = &mind->action,
        .item = item,
        .callbacks = item->type->callbacks,
        .state = witsi_mind_action_state(mind),
        .label = item->type->name,
        .definition = brain->name,
        .index = mind->action_index,
        .target = mind->target,
        .behavior = running_behavior(brain)->options.name,
    };
}

// `code` and `detail` are those of an ending.
static void announce_progress(witsi_brain* brain, uint32_t kind, uint32_t code, wits_name detail)
{
    witsi_mind* mind = brain->state;
    witsi_base* base = brain->base;
    if (!witsi_wants(base, kind)) {
        mind->cause = base->cause = witsi_skip_event(base);
        return;
    }
    wits_event event = {
        .kind = kind,
        .agent = brain->body->id,
        .other = mind->target,
        .name = running_behavior(brain)->options.name,
        .detail = detail,
        .definition = brain->name,
        .code = code,
        .index =
            kind == WITS_EVENT_ACTION_STARTED || kind == WITS_EVENT_ACTION_ENDED ? mind->action_index : mind->behavior,
        .number = mind->score,
    };
    if (kind == WITS_EVENT_BEHAVIOR_ENDED && mind->ending != WITSI_END_COMPLETED) {
        event.value = wits_name_value(witsi_utility_of(brain)->ending_names[mind->ending]);
    }
    mind->cause = base->cause = witsi_emit(base, &event);
}

static void cool_target(witsi_brain* brain, double ready_at)
{
    witsi_mind* mind = brain->state;
    uint32_t count = 0;
    for (uint32_t i = 0; i < mind->cooldowns.count; i++) {
        witsi_target_cooldown cooldown = mind->cooldowns.items[i];
        if (!witsi_is_due(brain->now, cooldown.ready_at) && witsi_body_of(brain->brains->entities, cooldown.target)) {
            mind->cooldowns.items[count++] = cooldown;
        }
    }
    mind->cooldowns.count = count;
    witsi_target_cooldown* added = WITSI_PUSH(&brain->base->memory, mind->cooldowns);
    if (added) {
        *added = (witsi_target_cooldown){mind->target, ready_at, mind->behavior};
    }
}

static void start_cooldown(witsi_brain* brain, uint32_t outcome)
{
    witsi_mind* mind = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    const witsi_behavior_options* options = &running_behavior(brain)->options;
    witsi_behavior_times* times = &witsi_mind_times(mind, archetype)[mind->behavior];
    times->ended_at = brain->now;
    bool failed = outcome == WITS_OUTCOME_FAILED || outcome == WITS_OUTCOME_BAD_CONTEXT;
    double length =
        failed && options->failure_cooldown > options->cooldown ? options->failure_cooldown : options->cooldown;
    if (length <= 0 || mind->behavior == archetype->fallback || mind->ending == WITSI_END_STOPPED) {
        return;
    }
    double ready_at = brain->now + length;
    mind->cooling_until = ready_at > mind->cooling_until ? ready_at : mind->cooling_until;
    if (options->cooldown_per_target && mind->target.id != 0) {
        cool_target(brain, ready_at);
    } else {
        times->ready_at = ready_at;
    }
}

static void log_outcome(witsi_brain* brain, uint32_t outcome)
{
    const witsi_mind* mind = brain->state;
    witsi_utility_log* log = witsi_utility_log_for(brain);
    if (log) {
        log->outcomes[log->outcome_count++ % WITS_KEPT_OUTCOMES] = (wits_behavior_outcome){
            .behavior = running_behavior(brain)->options.name,
            .target = mind->target,
            .cause = witsi_utility_of(brain)->ending_names[mind->ending],
            .culprit = mind->ending == WITSI_END_COMPLETED ? 0 : mind->culprit,
            .event = mind->cause,
            .time = brain->base->progress.now,
            .outcome = outcome,
        };
    }
}

static void end_behavior(witsi_brain* brain, uint32_t outcome)
{
    witsi_mind* mind = brain->state;
    start_cooldown(brain, outcome);
    witsi_target_drop(brain);
    announce_progress(brain, WITS_EVENT_BEHAVIOR_ENDED, outcome, witsi_utility_of(brain)->outcome_names[outcome]);
    log_outcome(brain, outcome);
    mind->behavior = WITSI_NO_BEHAVIOR;
    mind->action_index = 0;
    mind->target = (wits_entity){0};
    mind->score = 0;
    mind->ending = WITSI_END_COMPLETED;
    mind->culprit = 0;
    mind->wants_interrupt = false;
    mind->wants_selection = true;
}

static void end_unfinished_behavior(witsi_brain* brain)
{
    const witsi_mind* mind = brain->state;
    end_behavior(brain, mind->ending == WITSI_END_TARGET_DIED ? WITS_OUTCOME_BAD_CONTEXT : WITS_OUTCOME_INTERRUPTED);
}

// Acts on the result of an action that is done, if it is.
static void settle_action(witsi_brain* brain)
{
    witsi_mind* mind = brain->state;
    if (mind->action.phase != WITSI_ACTION_DONE) {
        return;
    }
    witsi_site site = action_site(brain);
    wits_status status = witsi_action_finish(brain, &site);
    witsi_task_cleanup(brain, site.item, site.state);
    announce_progress(brain, WITS_EVENT_ACTION_ENDED, status, witsi_utility_of(brain)->status_names[status]);
    if (mind->ending != WITSI_END_COMPLETED) {
        end_unfinished_behavior(brain);
    } else if (status != WITS_SUCCESS) {
        mind->ending = WITSI_END_ACTION;
        mind->culprit = site.label;
        end_behavior(brain, status == WITS_BAD_CONTEXT ? WITS_OUTCOME_BAD_CONTEXT : WITS_OUTCOME_FAILED);
    } else if (mind->action_index + 1 == running_behavior(brain)->options.actions.count) {
        end_behavior(brain, WITS_OUTCOME_COMPLETED);
    } else {
        mind->action_index++;
    }
}

static void start_action(witsi_brain* brain)
{
    witsi_mind* mind = brain->state;
    witsi_site site = action_site(brain);
    brain->base->cause = mind->cause;
    announce_progress(brain, WITS_EVENT_ACTION_STARTED, 0, 0);
    memset(site.state, 0, site.item->state_size);
    witsi_task_init(brain, site.item, site.state);
    witsi_action_start(brain, &site);
    settle_action(brain);
}

static void advance_action(witsi_brain* brain)
{
    const witsi_mind* mind = brain->state;
    if (!mind->action.ticks && !witsi_is_due(brain->now, witsi_action_deadline(&mind->action))) {
        return;
    }
    witsi_site site = action_site(brain);
    brain->base->cause = mind->action.cause;
    witsi_action_advance(brain, &site, witsi_brain_thinks(brain));
    settle_action(brain);
}

// Afterwards no behavior runs, unless the abort is latent.
static void abort_behavior(witsi_brain* brain, uint8_t ending, wits_name culprit)
{
    witsi_mind* mind = brain->state;
    mind->ending = ending;
    mind->culprit = culprit;
    if (mind->action.phase == WITSI_ACTION_IDLE) {
        end_unfinished_behavior(brain);
        return;
    }
    witsi_site site = action_site(brain);
    witsi_action_abort(brain, &site, ending != WITSI_END_STOPPED);
    settle_action(brain);
}

static bool write_target_key(witsi_brain* brain)
{
    const witsi_mind* mind = brain->state;
    const witsi_behavior* behavior = running_behavior(brain);
    if (behavior->target_key == WITSI_NO_KEY ||
        witsi_board_set(brain->brains->blackboards, witsi_brain_entity_index(brain), behavior->target_key,
                        wits_entity_value(mind->target)) == WITS_OK) {
        return true;
    }
    witsi_warn(brain->base, brain->body->id, "the behavior \"%s\" cannot write its target_key: %s",
               witsi_text(brain->base, behavior->options.name), brain->base->error);
    return false;
}

static void start_behavior(witsi_brain* brain, witsi_choice choice)
{
    witsi_mind* mind = brain->state;
    mind->behavior = choice.behavior;
    mind->target = choice.target;
    mind->score = choice.score;
    mind->started_at = brain->now;
    mind->wants_selection = false;
    witsi_target_take(brain);
    announce_progress(brain, WITS_EVENT_BEHAVIOR_STARTED, 0, 0);
    if (!write_target_key(brain)) {
        mind->ending = WITSI_END_ACTION;
        mind->culprit = running_behavior(brain)->options.target_key;
        end_behavior(brain, WITS_OUTCOME_BAD_CONTEXT);
    } else if (!witsi_brain_halted(brain)) {
        start_action(brain);
    }
}

static bool is_dead_target(const witsi_brain* brain, wits_entity target)
{
    return target.id != 0 && !witsi_body_of(brain->brains->entities, target);
}

// The latest change, after the event `since`, to a key that the behavior's considerations name. Zero if none.
static uint64_t latest_input_change(const witsi_brain* brain, uint32_t index, uint64_t since)
{
    const witsi_behavior* behavior = &((const witsi_archetype*)brain->compiled)->behaviors[index];
    uint64_t latest = 0;
    for (uint32_t i = 0; i < behavior->consideration_count; i++) {
        uint32_t key = behavior->considerations[i].key;
        uint64_t change = key != WITSI_NO_KEY ? brain->board->cells[key].cause : 0;
        latest = change > latest ? change : latest;
    }
    return latest > since ? latest : 0;
}

// Uses up the triggers, and sets base->cause to what best explains the decision.
static witsi_decision think_afresh(witsi_brain* brain)
{
    witsi_mind* mind = brain->state;
    const witsi_archetype_options* options = &((const witsi_archetype*)brain->compiled)->options;
    uint64_t cause = mind->wants_selection ? mind->cause : mind->wants_rethink ? mind->trigger : 0;
    uint64_t since = mind->seen_event;
    mind->wants_selection = false;
    mind->wants_rethink = false;
    mind->trigger = 0;
    mind->seen_event = brain->base->progress.last_event;
    mind->rethink_at = options->rethink_interval > 0 ? brain->now + options->rethink_interval : WITSI_NEVER;

    witsi_decision decision = witsi_decide(brain);
    if (cause == 0 && decision.kind == WITSI_DECIDE_CHOICE) {
        cause = latest_input_change(brain, decision.choice.behavior, since);
    }
    if (cause == 0 && decision.kind != WITSI_DECIDE_NOTHING && mind->behavior != WITSI_NO_BEHAVIOR) {
        cause = latest_input_change(brain, mind->behavior, since);
    }
    brain->base->cause = cause;
    return decision;
}

static void select_behavior(witsi_brain* brain)
{
    witsi_mind* mind = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    witsi_decision decision = think_afresh(brain);
    if (decision.kind == WITSI_DECIDE_CHOICE) {
        start_behavior(brain, decision.choice);
    } else if (archetype->fallback != WITSI_NO_BEHAVIOR) {
        start_behavior(brain, (witsi_choice){.behavior = archetype->fallback});
    } else {
        mind->rethink_at = brain->now + archetype->options.idle_interval;
    }
}

enum { INCUMBENT_STAYS, INCUMBENT_INTERRUPTED, INCUMBENT_REPLACED };

static uint32_t rethink_behavior(witsi_brain* brain)
{
    witsi_mind* mind = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    witsi_decision decision = think_afresh(brain);
    if (decision.kind == WITSI_DECIDE_NOTHING) {
        // With no periodic rethink, a trigger that came too early would otherwise be lost.
        if (mind->rethink_at == WITSI_NEVER) {
            double protected_until = mind->started_at + running_behavior(brain)->options.min_run_time;
            mind->rethink_at = witsi_is_due(brain->now, protected_until) ? WITSI_NEVER : protected_until;
        }
        return INCUMBENT_STAYS;
    }
    if (decision.kind == WITSI_DECIDE_DROP) {
        abort_behavior(brain, WITSI_END_INELIGIBLE, decision.veto);
        return INCUMBENT_INTERRUPTED;
    }
    abort_behavior(brain, WITSI_END_OUTSCORED, archetype->behaviors[decision.choice.behavior].options.name);
    if (mind->behavior == WITSI_NO_BEHAVIOR && !witsi_brain_halted(brain) &&
        !is_dead_target(brain, decision.choice.target)) {
        start_behavior(brain, decision.choice);
        return INCUMBENT_REPLACED;
    }
    return INCUMBENT_INTERRUPTED;
}

static void note_trigger(witsi_mind* mind, uint64_t cause)
{
    if (!mind->wants_interrupt && (cause != 0 || !mind->wants_rethink)) {
        mind->trigger = cause;
    }
    mind->wants_rethink = true;
}

// A key's latest event shows whether it has changed, which leaves the `changed` marks to a tree that an action runs.
static void note_key_triggers(witsi_brain* brain)
{
    witsi_mind* mind = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    for (uint32_t i = 0; i < archetype->rethink_key_count; i++) {
        uint64_t change = brain->board->cells[archetype->rethink_keys[i]].cause;
        if (change > mind->seen_event) {
            note_trigger(mind, change);
        }
    }
}

static bool may_rethink(const witsi_brain* brain)
{
    const witsi_mind* mind = brain->state;
    if (mind->ending != WITSI_END_COMPLETED || !running_behavior(brain)->options.interruptible) {
        return false;
    }
    return !running_behavior(brain)->has_protected_action || mind->action.phase == WITSI_ACTION_IDLE ||
           ((const witsi_task_options*)current_action(brain)->shared)->interruptible;
}

static bool is_rethink_due(const witsi_brain* brain)
{
    const witsi_mind* mind = brain->state;
    return mind->wants_selection || mind->wants_rethink || witsi_is_due(brain->now, mind->rethink_at);
}

// Returns whether the behavior was cut short, so that a selection may follow in this turn.
static bool continue_behavior(witsi_brain* brain)
{
    witsi_mind* mind = brain->state;
    if (mind->action.phase == WITSI_ACTION_ABORTING) {
        advance_action(brain);
        return true;
    }
    if (is_dead_target(brain, mind->target)) {
        abort_behavior(brain, WITSI_END_TARGET_DIED, 0);
        return true;
    }
    if (mind->wants_interrupt) {
        brain->base->cause = mind->trigger;
        abort_behavior(brain, WITSI_END_INTERRUPT, mind->culprit);
        return true;
    }
    uint32_t fate = is_rethink_due(brain) && may_rethink(brain) ? rethink_behavior(brain) : INCUMBENT_STAYS;
    if (fate == INCUMBENT_STAYS && mind->action.phase == WITSI_ACTION_IDLE) {
        start_action(brain);
    } else if (fate == INCUMBENT_STAYS) {
        advance_action(brain);
    }
    return fate == INCUMBENT_INTERRUPTED;
}

static void sleep_until_needed(witsi_brain* brain)
{
    const witsi_mind* mind = brain->state;
    bool acting = mind->action.phase == WITSI_ACTION_RUNNING || mind->action.phase == WITSI_ACTION_ABORTING;
    double deadline = acting ? witsi_action_deadline(&mind->action) : WITSI_NEVER;
    if (mind->behavior != WITSI_NO_BEHAVIOR && !acting) {
        deadline = brain->now;
    } else if (mind->behavior == WITSI_NO_BEHAVIOR || may_rethink(brain)) {
        double rethink_at = is_rethink_due(brain) ? brain->now : mind->rethink_at;
        deadline = rethink_at < deadline ? rethink_at : deadline;
    }
    witsi_brain_sleep(brain, deadline, acting && mind->action.ticks);
}

static void take_utility_turn(witsi_brain* brain, uint32_t reasons)
{
    witsi_mind* mind = brain->state;
    uint64_t wake_cause = brain->base->cause;
    if ((reasons & WITSI_WAKE_PERCEPTION) && ((const witsi_archetype*)brain->compiled)->options.rethink_on_perception) {
        note_trigger(mind, wake_cause);
    }
    note_key_triggers(brain);
    settle_action(brain);
    bool may_select = true;
    if (mind->behavior != WITSI_NO_BEHAVIOR && !witsi_brain_halted(brain)) {
        brain->base->cause = wake_cause;
        may_select = continue_behavior(brain);
    }
    if (may_select && mind->behavior == WITSI_NO_BEHAVIOR && is_rethink_due(brain) && !witsi_brain_halted(brain)) {
        select_behavior(brain);
    }
    note_key_triggers(brain); // Its own writes.
    sleep_until_needed(brain);
    brain->base->cause = wake_cause;
}

void witsi_mind_watch_keys(witsi_brain* brain)
{
    const witsi_archetype* archetype = brain->compiled;
    witsi_key_set keys = witsi_board_watched(brain->board);
    for (uint32_t i = 0; i < archetype->rethink_key_count; i++) {
        witsi_key_set_add(&keys, archetype->rethink_keys[i]);
    }
    witsi_board_watch(brain->board, &keys);
}

static void begin_mind(witsi_brain* brain)
{
    witsi_mind* mind = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    mind->behavior = WITSI_NO_BEHAVIOR;
    mind->wants_selection = true;
    mind->cause = brain->base->cause;
    witsi_mind_watch_keys(brain);
    for (uint32_t i = 0; i < archetype->behavior_count; i++) {
        witsi_mind_times(mind, archetype)[i].ended_at = WITSI_NEVER;
    }
}

static void end_mind(witsi_brain* brain)
{
    const witsi_mind* mind = brain->state;
    uint64_t cause = brain->base->cause;
    if (mind->behavior != WITSI_NO_BEHAVIOR) {
        abort_behavior(brain, WITSI_END_STOPPED, 0);
    }
    brain->base->cause = cause;
}

static void notice_message(witsi_brain* brain, const wits_message* message)
{
    wits_names types = ((const witsi_archetype*)brain->compiled)->options.rethink_messages;
    for (uint32_t i = 0; i < types.count; i++) {
        if (types.items[i] == message->type) {
            note_trigger(brain->state, brain->base->cause);
        }
    }
}

void witsi_mind_request_rethink(witsi_brain* brain)
{
    if (witsi_mind_of(brain)) {
        note_trigger(brain->state, brain->base->cause);
        witsi_wake(brain->brains->mailboxes, witsi_brain_entity_index(brain), WITSI_WAKE_REQUEST);
    }
}

void witsi_mind_interrupt(witsi_brain* brain, wits_name reason)
{
    witsi_mind* mind = witsi_mind_of(brain);
    if (mind && mind->behavior != WITSI_NO_BEHAVIOR && mind->ending == WITSI_END_COMPLETED) {
        mind->wants_interrupt = true;
        mind->culprit = reason;
        mind->trigger = brain->base->cause;
        witsi_wake(brain->brains->mailboxes, witsi_brain_entity_index(brain), WITSI_WAKE_REQUEST);
    }
}

static bool find_mind_action(witsi_brain* brain, uint64_t token, witsi_site* site)
{
    const witsi_mind* mind = brain->state;
    if (mind->action.phase == WITSI_ACTION_IDLE || mind->action.token != token) {
        return false;
    }
    *site = action_site(brain);
    return true;
}

static const witsi_schema* schema_of_archetype(const void* compiled)
{
    return ((const witsi_archetype*)compiled)->schema;
}

static uint32_t size_of_mind(const void* compiled)
{
    const witsi_archetype* archetype = compiled;
    return (uint32_t)(sizeof(witsi_mind) + witsi_align8(archetype->action_size) +
                      archetype->most_kept * sizeof(witsi_sample) +
                      archetype->behavior_count * sizeof(witsi_behavior_times));
}

static void discard_mind(witsi_brain* brain)
{
    witsi_mind* mind = brain->state;
    WITSI_FREE(&brain->base->memory, mind->cooldowns);
}

const witsi_brain_class witsi_utility_class = {
    .name = "utility",
    .section = WITS_SECTION_ARCHETYPES,
    .schema = schema_of_archetype,
    .state_size = size_of_mind,
    .begin = begin_mind,
    .turn = take_utility_turn,
    .end = end_mind,
    .notice = notice_message,
    .find_action = find_mind_action,
    .archive = witsi_mind_archive,
    .discard = discard_mind,
};
