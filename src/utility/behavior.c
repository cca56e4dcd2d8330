// Running one behavior: its actions in order, its events, and its cooldown when it ends (U15 to U29).
//
// Each event that is emitted here becomes base->cause, and so the cause of the next.
#include "utility/behavior.h"

witsi_action_context witsi_current_action_context(const witsi_brain* brain)
{
    witsi_utility_state* state = brain->state;
    const wits_item* item = witsi_current_action(brain);
    return (witsi_action_context){
        .action = &state->action,
        .item = item,
        .callbacks = item->type->callbacks,
        .state = witsi_utility_action_state(state),
        .label = item->type->name,
        .definition = brain->name,
        .index = state->action_index,
        .target = state->target,
        .behavior = witsi_running_behavior(brain)->options.name,
    };
}

// Emits an event about the running behavior or its action. `code` and `detail` are for those that end something.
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
        .name = witsi_running_behavior(brain)->options.name,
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

// Also drops the cooldowns that are over or whose target is gone, which keeps the list short.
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

// The fallback has no cooldown, and stopping the brain starts none.
static void start_cooldown(witsi_brain* brain, uint32_t outcome)
{
    witsi_utility_state* state = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    const witsi_behavior_options* options = &witsi_running_behavior(brain)->options;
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
            .behavior = witsi_running_behavior(brain)->options.name,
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
    WITSI_ASSERT(witsi_utility_state_of(brain)->action.phase == WITSI_ACTION_IDLE);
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

void witsi_behavior_finish_action(witsi_brain* brain)
{
    witsi_utility_state* state = brain->state;
    WITSI_ASSERT(state->action.phase == WITSI_ACTION_DONE);
    witsi_action_context context = witsi_current_action_context(brain);
    wits_status status = witsi_action_finish(brain, &context);
    witsi_task_cleanup(brain, context.item, context.state);
    emit_behavior_event(brain, WITS_EVENT_ACTION_ENDED, status, witsi_utility_of(brain)->status_names[status]);
    if (state->ending != WITSI_END_COMPLETED) {
        end_unfinished_behavior(brain);
    } else if (status != WITS_SUCCESS) {
        state->ending = WITSI_END_ACTION;
        state->culprit = context.label;
        end_behavior(brain, status == WITS_BAD_CONTEXT ? WITS_OUTCOME_BAD_CONTEXT : WITS_OUTCOME_FAILED);
    } else if (state->action_index + 1 == witsi_running_behavior(brain)->options.actions.count) {
        end_behavior(brain, WITS_OUTCOME_COMPLETED);
    } else {
        state->action_index++;
    }
}

void witsi_behavior_start_action(witsi_brain* brain)
{
    witsi_utility_state* state = brain->state;
    witsi_action_context context = witsi_current_action_context(brain);
    brain->base->cause = state->cause;
    emit_behavior_event(brain, WITS_EVENT_ACTION_STARTED, 0, 0);
    memset(context.state, 0, context.item->state_size);
    witsi_task_init(brain, context.item, context.state);
    witsi_action_start(brain, &context);
    if (state->action.phase == WITSI_ACTION_DONE) {
        witsi_behavior_finish_action(brain);
    }
}

void witsi_behavior_advance_action(witsi_brain* brain)
{
    const witsi_utility_state* state = brain->state;

    witsi_action_context context = witsi_current_action_context(brain);
    brain->base->cause = state->action.cause;
    witsi_action_advance(brain, &context, witsi_brain_thinks(brain));
    if (state->action.phase == WITSI_ACTION_DONE) {
        witsi_behavior_finish_action(brain);
    }
}

void witsi_behavior_abort(witsi_brain* brain, uint8_t ending, wits_name culprit)
{
    witsi_utility_state* state = brain->state;
    state->ending = ending;
    state->culprit = culprit;
    if (state->action.phase == WITSI_ACTION_IDLE) {
        end_unfinished_behavior(brain);
        return;
    }
    witsi_action_context context = witsi_current_action_context(brain);
    witsi_action_abort(brain, &context, ending != WITSI_END_STOPPED);
    if (state->action.phase == WITSI_ACTION_DONE) {
        witsi_behavior_finish_action(brain);
    }
}

static bool write_target_key(witsi_brain* brain)
{
    const witsi_utility_state* state = brain->state;
    const witsi_behavior* behavior = witsi_running_behavior(brain);
    if (behavior->target_key == WITSI_NO_KEY ||
        witsi_board_set(brain->brains->blackboards, witsi_brain_entity_index(brain), behavior->target_key,
                        wits_entity_value(state->target)) == WITS_OK) {
        return true;
    }
    witsi_warn(brain->base, brain->body->id, "the behavior \"%s\" cannot write its target_key: %s",
               witsi_text(brain->base, behavior->options.name), brain->base->error);
    return false;
}

void witsi_behavior_start(witsi_brain* brain, witsi_choice choice)
{
    WITSI_ASSERT(witsi_utility_state_of(brain)->behavior == WITSI_NO_BEHAVIOR);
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
        state->culprit = witsi_running_behavior(brain)->options.target_key;
        end_behavior(brain, WITS_OUTCOME_BAD_CONTEXT);
    } else if (!witsi_brain_halted(brain)) {
        witsi_behavior_start_action(brain);
    }
}
