// The `utility` debug category (U30).
#include "utility/decision.h"

// Such as "eat", or "eat (apple)".
typedef struct candidate_title {
    char text[200];
} candidate_title;

static candidate_title title_of(const witsi_brain* brain, wits_name behavior, wits_entity target)
{
    candidate_title title;
    witsi_format(title.text, sizeof title.text, "%s", witsi_text(brain->base, behavior));
    if (target.id != 0) {
        witsi_append(title.text, sizeof title.text, " (%s)", witsi_entity_label(brain->brains->entities, target).text);
    }
    return title;
}

static void draw_running_behavior(witsi_brain* brain, const wits_evaluation* evaluation, witsi_debug_draw* draw)
{
    witsi_utility_state* state = witsi_utility_state_of(brain);
    if (!state || state->behavior == WITSI_NO_BEHAVIOR) {
        witsi_draw_text(draw, WITS_GREY, "running nothing");
        return;
    }
    const witsi_behavior_options* options =
        &((const witsi_archetype*)brain->compiled)->behaviors[state->behavior].options;
    double elapsed = witsi_brain_time(brain) - state->started_at;
    witsi_draw_text(draw, WITS_GREEN, "running %s for %.2f s; score to beat %.3f",
                    title_of(brain, options->name, state->target).text, elapsed, evaluation->score_to_beat);

    char status[160] = "next";
    witsi_action_context context;
    if (witsi_utility_class.find_action(brain, state->action.token, &context)) {
        witsi_action_describe(brain, &context, status, sizeof status);
    }
    witsi_draw_text(draw, WITS_GREEN, "  action %u of %u: %s, %s", state->action_index + 1, options->actions.count,
                    options->actions.items[state->action_index]->type->desc.name, status);

    witsi_draw_label(draw, WITS_GREEN, witsi_raise(brain->body->position, brain->body->height), "%s",
                     witsi_text(brain->base, options->name));
    const witsi_body* target = witsi_body_of(brain->brains->entities, state->target);
    if (target) {
        witsi_draw_line(draw, WITS_GREEN, witsi_centre(brain->body), witsi_centre(target));
    }
}

static uint32_t color_of_verdict(uint32_t verdict)
{
    if (verdict <= WITS_VERDICT_IN_BAND) {
        return verdict == WITS_VERDICT_CHOSEN ? WITS_GREEN : WITS_YELLOW;
    }
    return verdict < WITS_VERDICT_TOO_LOW ? WITS_WHITE : WITS_GREY;
}

static void draw_candidate(const witsi_brain* brain, const wits_candidate* candidate, witsi_debug_draw* draw)
{
    uint32_t color = color_of_verdict(candidate->verdict);
    char outcome[200] = "";
    if (candidate->verdict == WITS_VERDICT_VETOED) {
        witsi_format(outcome, sizeof outcome, " by %s", witsi_text(brain->base, candidate->veto));
    } else if (candidate->verdict <= WITS_VERDICT_TOO_LOW) {
        witsi_format(outcome, sizeof outcome, ", score %.3f, combined %.3f, priority %d", candidate->score,
                     candidate->combined, candidate->priority);
    }
    witsi_draw_text(draw, color, "  %s: %s%s", title_of(brain, candidate->behavior, candidate->target).text,
                    wits_verdict_name(candidate->verdict), outcome);
    for (uint32_t i = 0; i < candidate->reading_count; i++) {
        const wits_reading* reading = &candidate->readings[i];
        const char* name = witsi_text(brain->base, reading->name);
        if (reading->missing) {
            witsi_draw_text(draw, color, "    %s: no input", name);
        } else {
            witsi_draw_text(draw, color, "    %s: %g -> %.3f -> %.3f%s%s", name, reading->raw, reading->normalized,
                            reading->value, reading->role == WITS_ROLE_FILTER ? " (filter)" : "",
                            reading->kept ? " (kept)" : "");
        }
    }
}

static void draw_outcomes(const witsi_brain* brain, const witsi_utility_log* log, witsi_debug_draw* draw)
{
    for (uint64_t age = 0; age < log->outcome_count && age < WITS_KEPT_OUTCOMES; age++) {
        const wits_behavior_outcome* ended = &log->outcomes[(log->outcome_count - 1 - age) % WITS_KEPT_OUTCOMES];
        witsi_draw_text(draw, WITS_GREY, "at %.2f s %s ended: %s%s%s%s%s", ended->time,
                        title_of(brain, ended->behavior, ended->target).text, wits_outcome_name(ended->outcome),
                        ended->cause ? ", " : "", witsi_text(brain->base, ended->cause), ended->culprit ? ": " : "",
                        witsi_text(brain->base, ended->culprit));
    }
}

void witsi_utility_debug(wits_world* world, uint32_t entity_index, witsi_debug_draw* draw)
{
    witsi_utility* utility = world->state.utility;
    witsi_brain* brain = witsi_brain_at(utility->brains, entity_index);
    if (brain->type != &witsi_utility_class) {
        return;
    }
    // An agent that nobody watches keeps no scores, so it is scored now.
    const witsi_utility_log* log = brain->body->watched ? witsi_utility_record_at(utility, entity_index)->log : NULL;
    bool recorded = log && log->latest.evaluation.archetype == brain->name;
    wits_result scored = recorded ? WITS_OK : witsi_evaluate(brain, &utility->for_debug);
    if (scored != WITS_OK) {
        draw->memory->failed = draw->memory->failed || scored == WITS_ERROR_NO_MEMORY;
        return;
    }
    const wits_evaluation* evaluation = recorded ? &log->latest.evaluation : &utility->for_debug.evaluation;

    witsi_draw_text(draw, WITS_WHITE, "archetype %s", witsi_text(brain->base, brain->name));
    draw_running_behavior(brain, evaluation, draw);
    witsi_draw_text(draw, WITS_WHITE, "scores at %.2f s:", evaluation->time);
    for (uint32_t i = 0; i < evaluation->candidate_count; i++) {
        draw_candidate(brain, &evaluation->candidates[i], draw);
    }
    if (log) {
        draw_outcomes(brain, log, draw);
    }
}
