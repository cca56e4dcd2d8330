// A utility brain's turn: starting, running, interrupting and ending behaviors (U15 to U29).
//
// base->cause runs through it like a thread: each event is the cause of the next.
#include "utility/decision.h"

static const witsi_behavior* running_behavior(const witsi_brain* brain)
{
    const witsi_archetype* archetype = brain->compiled;
    const witsi_utility_state* state = brain->state;
    return &archetype->behaviors[state->behavior];
}

static const wits_item* current_action(const witsi_brain* brain)
{
    const witsi_utility_state* state = brain->state;
    return running_behavior(brain)->options.actions.items[state->action_index];
}

static witsi_action_context current_action_context(const witsi_brain* brain)
{
    witsi_utility_state* state = brain->state;
    const wits_item* item = current_action(brain);
    return (witsi_action_context){
        .action = &state->action,
        .item = item,
        .callbacks = item->type->callbacks,
        .state = witsi_utility_action_state(state),
        .label = item->type->name,
        .definition = brain->name,
        .index = state->action_index,
        .target = state->target,
        .behavior = running_behavior(brain)->options.name,
    };
}

// `code` and `detail` are those of an ending.
static void emit_behavior_event(witsi_brain* brain, uint32_t kind, uint32_t code, wits_name detail)
{
    witsi_utility_state* state = brain->state;
    witsi_base* base = brain->base;
    if (!witsi_wants(base, kind)) {
        state->cause = base->cause = witsi_skip_event(base);
        return;
    }
    wits_event event = {
        .kind = kind,
        .agent = brain->body->id,
        .other = state->target,
        .name = running_behavior(brain)->options.name,
        .detail = detail,
        .definition = brain->name,
        .code = code,
        .index = kind == WITS_EVENT_ACTION_STARTED || kind == WITS_EVENT_ACTION_ENDED ? state->action_index
                                                                                      : state->behavior,
        .number = state->score,
    };
    if (kind == WITS_EVENT_BEHAVIOR_ENDED && state->ending != WITSI_END_COMPLETED) {
        event.value = wits_name_value(witsi_utility_of(brain)->ending_names[state->ending]);
    }
    state->cause = base->cause = witsi_emit(base, &event);
}

static void start_target_cooldown(witsi_brain* brain, double ready_at)
{
    witsi_utility_state* state = brain->state;
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->cooldowns.count; i++) {
        witsi_target_cooldown cooldown = state->cooldowns.items[i];
        if (!witsi_is_due(brain->now, cooldown.ready_at) && witsi_body_of(brain->brains->entities, cooldown.target)) {
            state->cooldowns.items[count++] = cooldown;
        }
    }
    state->cooldowns.count = count;
    witsi_target_cooldown* added = WITSI_PUSH(&brain->base->memory, state->cooldowns);
    if (added) {
        *added = (witsi_target_cooldown){state->target, ready_at, state->behavior};
    }
}

static void start_cooldown(witsi_brain* brain, uint32_t outcome)
{
    witsi_utility_state* state = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    const witsi_behavior_options* options = &running_behavior(brain)->options;
    witsi_behavior_times* times = &witsi_behavior_times_of(state, archetype)[state->behavior];
    times->ended_at = brain->now;
    bool failed = outcome == WITS_OUTCOME_FAILED || outcome == WITS_OUTCOME_BAD_CONTEXT;
    double length =
        failed && options->failure_cooldown > options->cooldown ? options->failure_cooldown : options->cooldown;
    if (length <= 0 || state->behavior == archetype->fallback || state->ending == WITSI_END_STOPPED) {
        return;
    }
    double ready_at = brain->now + length;
    state->last_cooldown_end = ready_at > state->last_cooldown_end ? ready_at : state->last_cooldown_end;
    if (options->cooldown_per_target && state->target.id != 0) {
        start_target_cooldown(brain, ready_at);
    } else {
        times->ready_at = ready_at;
    }
}

static void log_outcome(witsi_brain* brain, uint32_t outcome)
{
    const witsi_utility_state* state = brain->state;
    witsi_utility_log* log = witsi_utility_log_for(brain);
    if (log) {
        log->outcomes[log->outcome_count++ % WITS_KEPT_OUTCOMES] = (wits_behavior_outcome){
            .behavior = running_behavior(brain)->options.name,
            .target = state->target,
            .cause = witsi_utility_of(brain)->ending_names[state->ending],
            .culprit = state->ending == WITSI_END_COMPLETED ? 0 : state->culprit,
            .event = state->cause,
            .time = brain->base->progress.now,
            .outcome = outcome,
        };
    }
}

static void end_behavior(witsi_brain* brain, uint32_t outcome)
{
    witsi_utility_state* state = brain->state;
    start_cooldown(brain, outcome);
    witsi_target_drop(brain);
    emit_behavior_event(brain, WITS_EVENT_BEHAVIOR_ENDED, outcome, witsi_utility_of(brain)->outcome_names[outcome]);
    log_outcome(brain, outcome);
    state->behavior = WITSI_NO_BEHAVIOR;
    state->action_index = 0;
    state->target = (wits_entity){0};
    state->score = 0;
    state->ending = WITSI_END_COMPLETED;
    state->culprit = 0;
    state->wants_interrupt = false;
    state->wants_selection = true;
}

static void end_unfinished_behavior(witsi_brain* brain)
{
    const witsi_utility_state* state = brain->state;
    end_behavior(brain, state->ending == WITSI_END_TARGET_DIED ? WITS_OUTCOME_BAD_CONTEXT : WITS_OUTCOME_INTERRUPTED);
}

// Acts on the result of an action that is done, if it is.
static void finish_done_action(witsi_brain* brain)
{
    witsi_utility_state* state = brain->state;
    if (state->action.phase != WITSI_ACTION_DONE) {
        return;
    }
    witsi_action_context context = current_action_context(brain);
    wits_status status = witsi_action_finish(brain, &context);
    witsi_task_cleanup(brain, context.item, context.state);
    emit_behavior_event(brain, WITS_EVENT_ACTION_ENDED, status, witsi_utility_of(brain)->status_names[status]);
    if (state->ending != WITSI_END_COMPLETED) {
        end_unfinished_behavior(brain);
    } else if (status != WITS_SUCCESS) {
        state->ending = WITSI_END_ACTION;
        state->culprit = context.label;
        end_behavior(brain, status == WITS_BAD_CONTEXT ? WITS_OUTCOME_BAD_CONTEXT : WITS_OUTCOME_FAILED);
    } else if (state->action_index + 1 == running_behavior(brain)->options.actions.count) {
        end_behavior(brain, WITS_OUTCOME_COMPLETED);
    } else {
        state->action_index++;
    }
}

static void start_action(witsi_brain* brain)
{
    witsi_utility_state* state = brain->state;
    witsi_action_context context = current_action_context(brain);
    brain->base->cause = state->cause;
    emit_behavior_event(brain, WITS_EVENT_ACTION_STARTED, 0, 0);
    memset(context.state, 0, context.item->state_size);
    witsi_task_init(brain, context.item, context.state);
    witsi_action_start(brain, &context);
    finish_done_action(brain);
}

static void advance_action(witsi_brain* brain)
{
    const witsi_utility_state* state = brain->state;
    if (!state->action.ticks && !witsi_is_due(brain->now, witsi_action_deadline(&state->action))) {
        return;
    }
    witsi_action_context context = current_action_context(brain);
    brain->base->cause = state->action.cause;
    witsi_action_advance(brain, &context, witsi_brain_thinks(brain));
    finish_done_action(brain);
}

// Afterwards no behavior runs, unless the abort is latent.
static void abort_behavior(witsi_brain* brain, uint8_t ending, wits_name culprit)
{
    witsi_utility_state* state = brain->state;
    state->ending = ending;
    state->culprit = culprit;
    if (state->action.phase == WITSI_ACTION_IDLE) {
        end_unfinished_behavior(brain);
        return;
    }
    witsi_action_context context = current_action_context(brain);
    witsi_action_abort(brain, &context, ending != WITSI_END_STOPPED);
    finish_done_action(brain);
}

static bool write_target_key(witsi_brain* brain)
{
    const witsi_utility_state* state = brain->state;
    const witsi_behavior* behavior = running_behavior(brain);
    if (behavior->target_key == WITSI_NO_KEY ||
        witsi_board_set(brain->brains->blackboards, witsi_brain_entity_index(brain), behavior->target_key,
                        wits_entity_value(state->target)) == WITS_OK) {
        return true;
    }
    witsi_warn(brain->base, brain->body->id, "the behavior \"%s\" cannot write its target_key: %s",
               witsi_text(brain->base, behavior->options.name), brain->base->error);
    return false;
}

static void start_behavior(witsi_brain* brain, witsi_choice choice)
{
    witsi_utility_state* state = brain->state;
    state->behavior = choice.behavior;
    state->target = choice.target;
    state->score = choice.score;
    state->started_at = brain->now;
    state->wants_selection = false;
    witsi_target_take(brain);
    emit_behavior_event(brain, WITS_EVENT_BEHAVIOR_STARTED, 0, 0);
    if (!write_target_key(brain)) {
        state->ending = WITSI_END_ACTION;
        state->culprit = running_behavior(brain)->options.target_key;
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
static witsi_decision rescore_behaviors(witsi_brain* brain)
{
    witsi_utility_state* state = brain->state;
    const witsi_archetype_options* options = &((const witsi_archetype*)brain->compiled)->options;
    uint64_t cause = state->wants_selection ? state->cause : state->wants_rethink ? state->trigger : 0;
    uint64_t since = state->seen_event;
    state->wants_selection = false;
    state->wants_rethink = false;
    state->trigger = 0;
    state->seen_event = brain->base->progress.last_event;
    state->rethink_at = options->rethink_interval > 0 ? brain->now + options->rethink_interval : WITSI_NEVER;

    witsi_decision decision = witsi_decide(brain);
    if (cause == 0 && decision.kind == WITSI_DECIDE_CHOICE) {
        cause = latest_input_change(brain, decision.choice.behavior, since);
    }
    if (cause == 0 && decision.kind != WITSI_DECIDE_NOTHING && state->behavior != WITSI_NO_BEHAVIOR) {
        cause = latest_input_change(brain, state->behavior, since);
    }
    brain->base->cause = cause;
    return decision;
}

static void select_behavior(witsi_brain* brain)
{
    witsi_utility_state* state = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    witsi_decision decision = rescore_behaviors(brain);
    if (decision.kind == WITSI_DECIDE_CHOICE) {
        start_behavior(brain, decision.choice);
    } else if (archetype->fallback != WITSI_NO_BEHAVIOR) {
        start_behavior(brain, (witsi_choice){.behavior = archetype->fallback});
    } else {
        state->rethink_at = brain->now + archetype->options.idle_interval;
    }
}

enum { INCUMBENT_STAYS, INCUMBENT_INTERRUPTED, INCUMBENT_REPLACED };

static uint32_t rethink_behavior(witsi_brain* brain)
{
    witsi_utility_state* state = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    witsi_decision decision = rescore_behaviors(brain);
    if (decision.kind == WITSI_DECIDE_NOTHING) {
        // With no periodic rethink, a trigger that came too early would otherwise be lost.
        if (state->rethink_at == WITSI_NEVER) {
            double protected_until = state->started_at + running_behavior(brain)->options.min_run_time;
            state->rethink_at = witsi_is_due(brain->now, protected_until) ? WITSI_NEVER : protected_until;
        }
        return INCUMBENT_STAYS;
    }
    if (decision.kind == WITSI_DECIDE_DROP) {
        abort_behavior(brain, WITSI_END_INELIGIBLE, decision.veto);
        return INCUMBENT_INTERRUPTED;
    }
    abort_behavior(brain, WITSI_END_OUTSCORED, archetype->behaviors[decision.choice.behavior].options.name);
    if (state->behavior == WITSI_NO_BEHAVIOR && !witsi_brain_halted(brain) &&
        !is_dead_target(brain, decision.choice.target)) {
        start_behavior(brain, decision.choice);
        return INCUMBENT_REPLACED;
    }
    return INCUMBENT_INTERRUPTED;
}

static void note_trigger(witsi_utility_state* state, uint64_t cause)
{
    if (!state->wants_interrupt && (cause != 0 || !state->wants_rethink)) {
        state->trigger = cause;
    }
    state->wants_rethink = true;
}

// A key's latest event shows whether it has changed, which leaves the `changed` marks to a tree that an action runs.
static void note_key_triggers(witsi_brain* brain)
{
    witsi_utility_state* state = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    for (uint32_t i = 0; i < archetype->rethink_key_count; i++) {
        uint64_t change = brain->board->cells[archetype->rethink_keys[i]].cause;
        if (change > state->seen_event) {
            note_trigger(state, change);
        }
    }
}

static bool may_rethink(const witsi_brain* brain)
{
    const witsi_utility_state* state = brain->state;
    if (state->ending != WITSI_END_COMPLETED || !running_behavior(brain)->options.interruptible) {
        return false;
    }
    return !running_behavior(brain)->has_protected_action || state->action.phase == WITSI_ACTION_IDLE ||
           ((const witsi_task_options*)current_action(brain)->shared)->interruptible;
}

static bool is_rethink_due(const witsi_brain* brain)
{
    const witsi_utility_state* state = brain->state;
    return state->wants_selection || state->wants_rethink || witsi_is_due(brain->now, state->rethink_at);
}

// Returns whether the behavior was cut short, so that a selection may follow in this turn.
static bool continue_behavior(witsi_brain* brain)
{
    witsi_utility_state* state = brain->state;
    if (state->action.phase == WITSI_ACTION_ABORTING) {
        advance_action(brain);
        return true;
    }
    if (is_dead_target(brain, state->target)) {
        abort_behavior(brain, WITSI_END_TARGET_DIED, 0);
        return true;
    }
    if (state->wants_interrupt) {
        brain->base->cause = state->trigger;
        abort_behavior(brain, WITSI_END_INTERRUPT, state->culprit);
        return true;
    }
    uint32_t fate = is_rethink_due(brain) && may_rethink(brain) ? rethink_behavior(brain) : INCUMBENT_STAYS;
    if (fate == INCUMBENT_STAYS && state->action.phase == WITSI_ACTION_IDLE) {
        start_action(brain);
    } else if (fate == INCUMBENT_STAYS) {
        advance_action(brain);
    }
    return fate == INCUMBENT_INTERRUPTED;
}

static void sleep_until_needed(witsi_brain* brain)
{
    const witsi_utility_state* state = brain->state;
    bool acting = state->action.phase == WITSI_ACTION_RUNNING || state->action.phase == WITSI_ACTION_ABORTING;
    double deadline = acting ? witsi_action_deadline(&state->action) : WITSI_NEVER;
    if (state->behavior != WITSI_NO_BEHAVIOR && !acting) {
        deadline = brain->now;
    } else if (state->behavior == WITSI_NO_BEHAVIOR || may_rethink(brain)) {
        double rethink_at = is_rethink_due(brain) ? brain->now : state->rethink_at;
        deadline = rethink_at < deadline ? rethink_at : deadline;
    }
    witsi_brain_sleep(brain, deadline, acting && state->action.ticks);
}

static void take_utility_turn(witsi_brain* brain, uint32_t reasons)
{
    witsi_utility_state* state = brain->state;
    uint64_t wake_cause = brain->base->cause;
    if ((reasons & WITSI_WAKE_PERCEPTION) && ((const witsi_archetype*)brain->compiled)->options.rethink_on_perception) {
        note_trigger(state, wake_cause);
    }
    note_key_triggers(brain);
    finish_done_action(brain);
    bool may_select = true;
    if (state->behavior != WITSI_NO_BEHAVIOR && !witsi_brain_halted(brain)) {
        brain->base->cause = wake_cause;
        may_select = continue_behavior(brain);
    }
    if (may_select && state->behavior == WITSI_NO_BEHAVIOR && is_rethink_due(brain) && !witsi_brain_halted(brain)) {
        select_behavior(brain);
    }
    note_key_triggers(brain); // Its own writes.
    sleep_until_needed(brain);
    brain->base->cause = wake_cause;
}

void witsi_utility_watch_keys(witsi_brain* brain)
{
    const witsi_archetype* archetype = brain->compiled;
    witsi_key_set keys = witsi_board_watched(brain->board);
    for (uint32_t i = 0; i < archetype->rethink_key_count; i++) {
        witsi_key_set_add(&keys, archetype->rethink_keys[i]);
    }
    witsi_board_watch(brain->board, &keys);
}

static void begin_utility(witsi_brain* brain)
{
    witsi_utility_state* state = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    state->behavior = WITSI_NO_BEHAVIOR;
    state->wants_selection = true;
    state->cause = brain->base->cause;
    witsi_utility_watch_keys(brain);
    for (uint32_t i = 0; i < archetype->behavior_count; i++) {
        witsi_behavior_times_of(state, archetype)[i].ended_at = WITSI_NEVER;
    }
}

static void end_utility(witsi_brain* brain)
{
    const witsi_utility_state* state = brain->state;
    uint64_t cause = brain->base->cause;
    if (state->behavior != WITSI_NO_BEHAVIOR) {
        abort_behavior(brain, WITSI_END_STOPPED, 0);
    }
    brain->base->cause = cause;
}

static void note_message_trigger(witsi_brain* brain, const wits_message* message)
{
    wits_names types = ((const witsi_archetype*)brain->compiled)->options.rethink_messages;
    for (uint32_t i = 0; i < types.count; i++) {
        if (types.items[i] == message->type) {
            note_trigger(brain->state, brain->base->cause);
        }
    }
}

void witsi_utility_request_rethink(witsi_brain* brain)
{
    if (witsi_utility_state_of(brain)) {
        note_trigger(brain->state, brain->base->cause);
        witsi_wake(brain->brains->mailboxes, witsi_brain_entity_index(brain), WITSI_WAKE_REQUEST);
    }
}

void witsi_utility_interrupt(witsi_brain* brain, wits_name reason)
{
    witsi_utility_state* state = witsi_utility_state_of(brain);
    if (state && state->behavior != WITSI_NO_BEHAVIOR && state->ending == WITSI_END_COMPLETED) {
        state->wants_interrupt = true;
        state->culprit = reason;
        state->trigger = brain->base->cause;
        witsi_wake(brain->brains->mailboxes, witsi_brain_entity_index(brain), WITSI_WAKE_REQUEST);
    }
}

static bool find_utility_action(witsi_brain* brain, uint64_t token, witsi_action_context* context)
{
    const witsi_utility_state* state = brain->state;
    if (state->action.phase == WITSI_ACTION_IDLE || state->action.token != token) {
        return false;
    }
    *context = current_action_context(brain);
    return true;
}

static const witsi_schema* schema_of_archetype(const void* compiled)
{
    return ((const witsi_archetype*)compiled)->schema;
}

static uint32_t utility_state_size(const void* compiled)
{
    const witsi_archetype* archetype = compiled;
    return (uint32_t)(sizeof(witsi_utility_state) + witsi_align8(archetype->action_size) +
                      archetype->most_kept * sizeof(witsi_sample) +
                      archetype->behavior_count * sizeof(witsi_behavior_times));
}

static void discard_utility(witsi_brain* brain)
{
    witsi_utility_state* state = brain->state;
    WITSI_FREE(&brain->base->memory, state->cooldowns);
}

const witsi_brain_class witsi_utility_class = {
    .name = "utility",
    .section = WITS_SECTION_ARCHETYPES,
    .schema = schema_of_archetype,
    .state_size = utility_state_size,
    .begin = begin_utility,
    .turn = take_utility_turn,
    .end = end_utility,
    .on_message = note_message_trigger,
    .find_action = find_utility_action,
    .archive = witsi_utility_archive,
    .discard = discard_utility,
};
