// The entry points of wits/utility.h.
#include "utility/decision.h"
#include "utility/scoring.h"

const char* wits_verdict_name(uint32_t verdict)
{
    static const char* const names[] = {
        "chosen",  "in_band",  "below_band", "lower_priority", "not_best_target", "below_commitment",
        "too_low", "cooldown", "vetoed",     "claimed",        "no_target",
    };
    return verdict < WITS_COUNT(names) ? names[verdict] : NULL;
}

const char* wits_outcome_name(uint32_t outcome)
{
    static const char* const names[] = {"completed", "failed", "bad_context", "interrupted"};
    return outcome < WITS_COUNT(names) ? names[outcome] : NULL;
}

static wits_result register_utility_reader(wits_world* world, uint32_t sort, const wits_type_desc* type,
                                           const void* callbacks, uint32_t known_size)
{
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    if (type && type->memory_size > 0) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "a type of %s cannot have memory", wits_sort_name(sort));
    }
    return witsi_types_add(&world->base, sort, type, callbacks, known_size);
}

static bool holds_a_number(const wits_option* option)
{
    const uint32_t numbers = WITS_TYPES_NUMBER | WITS_TYPE_BIT(WITS_TYPE_BOOL) | WITS_TYPE_BIT(WITS_TYPE_ENUM);
    if (option->type == WITS_OPTION_KEY) {
        return option->accepts != 0 && (option->accepts & ~numbers) == 0;
    }
    return option->type <= WITS_OPTION_SECONDS;
}

wits_result wits_register_consideration(wits_world* world, const wits_type_desc* type,
                                        const wits_consideration_callbacks* callbacks)
{
    wits_consideration_callbacks known = {.struct_size = sizeof known};
    if (callbacks) {
        WITSI_TRY(witsi_desc_read(&world->base, "a consideration's callbacks", callbacks, &known, sizeof known));
    }
    if (type && !known.input && !(type->option_count > 0 && type->options && holds_a_number(type->options))) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID,
                          "a consideration needs an input callback, or a number or a number key as its first option");
    }
    known.struct_size = sizeof known;
    return register_utility_reader(world, WITS_SORT_CONSIDERATION, type, &known, sizeof known);
}

wits_result wits_register_targets(wits_world* world, const wits_type_desc* type,
                                  const wits_targets_callbacks* callbacks)
{
    return register_utility_reader(world, WITS_SORT_TARGETS, type, callbacks, sizeof *callbacks);
}

static witsi_brain* utility_brain_of(const wits_world* world, wits_entity agent)
{
    return witsi_brain_of(world->state.brains, agent, WITSI_BRAIN_UTILITY);
}

static wits_result require_utility_brain(wits_world* world, wits_entity agent, witsi_brain** brain)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    *brain = utility_brain_of(world, agent);
    return *brain ? WITS_OK
                  : witsi_fail(&world->base, WITS_ERROR_NOT_FOUND, "%s has no utility brain",
                               witsi_entity_label(world->state.entities, agent).text);
}

uint32_t wits_call_nearby(const wits_call* call, float radius, bool live, wits_entity* entities, uint32_t capacity)
{
    witsi_brain* brain = utility_brain_of(call->world, call->agent);
    if (!brain || !(radius >= 0)) {
        return 0;
    }
    witsi_list_nearby(brain, radius, live);
    const witsi_entity_list* nearby = &call->world->state.utility->nearby;
    for (uint32_t i = 0; i < nearby->count && i < capacity; i++) {
        entities[i] = nearby->items[i];
    }
    return nearby->count;
}

bool wits_utility_time_since_run(const wits_world* world, wits_entity agent, wits_name behavior, double* seconds)
{
    const witsi_brain* brain = utility_brain_of(world, agent);
    const witsi_utility_state* state = witsi_utility_state_of(brain);
    uint32_t index = state ? witsi_behavior_index(brain->compiled, behavior) : WITSI_NO_BEHAVIOR;
    double ended_at =
        index != WITSI_NO_BEHAVIOR ? witsi_behavior_times_of(state, brain->compiled)[index].ended_at : WITSI_NEVER;
    if (ended_at == WITSI_NEVER) {
        return false;
    }
    *seconds = witsi_brain_time(brain) - ended_at;
    return true;
}

wits_entity wits_utility_claimant(const wits_world* world, wits_entity target)
{
    if (!witsi_body_of(world->state.entities, target)) {
        return (wits_entity){0};
    }
    return witsi_utility_record_at(world->state.utility, witsi_entity_index(target))->claimant;
}

wits_result wits_utility_request_rethink(wits_world* world, wits_entity agent)
{
    witsi_brain* brain;
    WITSI_TRY(require_utility_brain(world, agent, &brain));
    witsi_utility_request_rethink(brain);
    return WITS_OK;
}

wits_result wits_utility_interrupt(wits_world* world, wits_entity agent, const char* reason)
{
    witsi_brain* brain;
    WITSI_TRY(require_utility_brain(world, agent, &brain));
    wits_name name = witsi_intern(&world->base, reason);
    if (name == 0 && reason && *reason) {
        return witsi_no_memory(&world->base);
    }
    witsi_utility_interrupt(brain, name);
    return WITS_OK;
}

wits_result wits_utility_evaluate(wits_world* world, wits_entity agent, wits_evaluation* evaluation)
{
    witsi_brain* brain;
    WITSI_TRY(require_utility_brain(world, agent, &brain));
    WITSI_TRY(witsi_evaluate(brain, &world->state.utility->on_demand));
    *evaluation = world->state.utility->on_demand.evaluation;
    return WITS_OK;
}

static const witsi_utility_log* watched_utility_log(const wits_world* world, wits_entity agent)
{
    const witsi_body* body = witsi_body_of(world->state.entities, agent);
    return body && body->watched ? witsi_utility_record_at(world->state.utility, witsi_entity_index(agent))->log : NULL;
}

bool wits_utility_latest(const wits_world* world, wits_entity agent, wits_evaluation* evaluation)
{
    const witsi_utility_log* log = watched_utility_log(world, agent);
    if (!log || log->latest.evaluation.archetype == 0) {
        return false;
    }
    *evaluation = log->latest.evaluation;
    return true;
}

bool wits_utility_outcome(const wits_world* world, wits_entity agent, uint32_t index, wits_behavior_outcome* outcome)
{
    const witsi_utility_log* log = watched_utility_log(world, agent);
    if (!log || index >= log->outcome_count || index >= WITS_KEPT_OUTCOMES) {
        return false;
    }
    *outcome = log->outcomes[(log->outcome_count - 1 - index) % WITS_KEPT_OUTCOMES];
    return true;
}

bool wits_utility_running(const wits_world* world, wits_entity agent, wits_running_behavior* running)
{
    const witsi_brain* brain = utility_brain_of(world, agent);
    const witsi_utility_state* state = witsi_utility_state_of(brain);
    if (!state || state->behavior == WITSI_NO_BEHAVIOR) {
        return false;
    }
    const witsi_behavior_options* options =
        &((const witsi_archetype*)brain->compiled)->behaviors[state->behavior].options;
    *running = (wits_running_behavior){
        .behavior = options->name,
        .target = state->target,
        .action = options->actions.items[state->action_index]->type->name,
        .elapsed = witsi_brain_time(brain) - state->started_at,
        .index = state->behavior,
        .action_index = state->action_index,
        .score = state->score,
        .aborting = state->action.phase == WITSI_ACTION_ABORTING,
    };
    return true;
}

bool wits_behavior_at(const wits_world* world, wits_name archetype, uint32_t index, wits_behavior_info* info)
{
    const witsi_archetype* compiled = witsi_archetype_find(&world->base, archetype);
    if (!compiled || index >= compiled->behavior_count) {
        return false;
    }
    const witsi_behavior* behavior = &compiled->behaviors[index];
    *info = (wits_behavior_info){
        .name = behavior->options.name,
        .place = behavior->place,
        .targets = behavior->options.targets,
        .actions = behavior->options.actions,
        .consideration_count = behavior->consideration_count,
        .priority = behavior->options.priority,
        .weight = behavior->options.weight,
        .is_fallback = index == compiled->fallback,
    };
    return true;
}

bool wits_consideration_at(const wits_world* world, wits_name archetype, uint32_t behavior, uint32_t index,
                           wits_consideration_info* info)
{
    const witsi_archetype* compiled = witsi_archetype_find(&world->base, archetype);
    if (!compiled || behavior >= compiled->behavior_count ||
        index >= compiled->behaviors[behavior].consideration_count) {
        return false;
    }
    const witsi_consideration* consideration = &compiled->behaviors[behavior].considerations[index];
    const witsi_consideration_options* options = &consideration->options;
    *info = (wits_consideration_info){
        .name = consideration->name,
        .item = consideration->item,
        .curve = options->curve,
        .role = options->role,
        .input_min = options->input_min,
        .input_max = options->input_max,
        .filter_threshold = options->filter_threshold,
        .invert = options->invert,
        .entry_only = options->entry_only,
    };
    return true;
}

float wits_curve_value(const wits_item* curve, float x)
{
    return witsi_curve_value(curve, x);
}
