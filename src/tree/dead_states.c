// Finds states that nothing leads to, and transitions that can never be taken. As with dead branches, a warning is
// never a guess.
#include "blackboard/expression.h"
#include "tree/source.h"
#include "tree/states.h"

static bool is_constantly(const wits_reader* reader, const wits_expression* condition, uint32_t truth)
{
    witsi_evaluation evaluation = {.world = reader->base->world};
    return condition && condition->is_constant && witsi_expr_truth(condition->root, &evaluation) == truth;
}

// Whether `first` holds whenever `later` does.
static bool always_wins(const wits_reader* reader, const wits_item* first, const wits_item* later)
{
    const witsi_transition_options *a = first->options, *b = later->options;
    bool same_condition = a->condition && b->condition && strcmp(a->condition->text, b->condition->text) == 0;
    return (!a->condition || same_condition || is_constantly(reader, a->condition, WITSI_TRUE)) &&
           (!a->message || a->message == b->message) &&
           (!a->results || (b->results && (b->results & ~a->results) == 0)) &&
           (!a->is_timed || (first->binding_count + later->binding_count == 0 && a->after <= b->after));
}

// The first transition of the list before `later` that always wins over it. One that leads to `except` does not count.
static const wits_item* winner_among(const wits_reader* reader, const witsi_source_transition* list,
                                     const wits_item* later, wits_name except, bool same_state_only)
{
    wits_name target = ((const witsi_transition_options*)later->options)->state;
    for (; list && list->item != later; list = list->next) {
        wits_name state = ((const witsi_transition_options*)list->item->options)->state;
        bool applies = state == 0 || (same_state_only ? state == target : state != except);
        if (applies && always_wins(reader, list->item, later)) {
            return list->item;
        }
    }
    return NULL;
}

// `state` is null for one of the composite's own, and `results` are those that the node or nodes can have.
static bool can_be_taken(wits_reader* reader, const witsi_source_node* states, const witsi_source_node* state,
                         const wits_item* item, uint32_t results, bool warn)
{
    const witsi_transition_options* options = item->options;
    const wits_item* winner = winner_among(reader, states->transitions, item, state ? state->name : 0, !state);
    winner = winner || !state ? winner : winner_among(reader, state->transitions, item, 0, false);
    char why[160] = "";
    if (is_constantly(reader, options->condition, WITSI_FALSE)) {
        witsi_format(why, sizeof why, "its condition is never true");
    } else if (options->results && !(options->results & results)) {
        witsi_format(why, sizeof why, "the node of %s never %s",
                     state ? witsi_text(reader->base, state->name) : "a state",
                     results == 0                            ? "ends"
                     : options->results == WITSI_CAN_SUCCEED ? "succeeds"
                                                             : "fails");
    } else if (winner) {
        witsi_format(why, sizeof why, "the one on line %u is always taken first", winner->place.line);
    }
    if (why[0] && warn) {
        witsi_read_warning(reader, item->place, "this transition can never be taken, because %s", why);
    }
    return !why[0];
}

typedef struct state_finding {
    const witsi_source_node* state;
    uint32_t results;
    bool is_reached, is_followed;
} state_finding;

// Marks the states that a list of transitions can lead to, and returns the results of its exits.
static uint32_t follow_transitions(wits_reader* reader, const witsi_source_node* states, const witsi_source_node* state,
                                   uint32_t results, state_finding* findings, bool warn)
{
    uint32_t exits = 0;
    for (const witsi_source_transition* at = (state ? state : states)->transitions; at; at = at->next) {
        const witsi_transition_options* options = at->item->options;
        if (can_be_taken(reader, states, state, at->item, results, warn)) {
            exits |= options->state ? 0 : options->exit == WITSI_RESULT_SUCCESS ? WITSI_CAN_SUCCEED : WITSI_CAN_FAIL;
            for (state_finding* finding = findings; finding->state; finding++) {
                finding->is_reached = finding->is_reached || finding->state->name == options->state;
            }
        }
    }
    return exits;
}

uint32_t witsi_results_of_states(wits_reader* reader, const witsi_source_node* states, bool warn)
{
    uint32_t count = 0, any_results = 0;
    for (const witsi_source_node* state = states->first; state; state = state->next) {
        count++;
    }
    state_finding* findings = wits_reader_allocate(reader, (count + 1) * sizeof *findings);
    if (!findings) {
        return WITSI_CAN_DO_EITHER;
    }
    state_finding* finding = findings;
    for (const witsi_source_node* state = states->first; state; state = state->next, finding++) {
        *finding = (state_finding){.state = state, .is_reached = state == states->first};
        for (const witsi_source_node* child = state->first; child; child = child->next) {
            finding->results = witsi_results_of_node(reader, child, warn);
        }
        any_results |= finding->results;
    }
    uint32_t exits = follow_transitions(reader, states, NULL, any_results, findings, warn);
    for (finding = findings; finding->state;) {
        if (finding->is_reached && !finding->is_followed) {
            finding->is_followed = true;
            exits |= follow_transitions(reader, states, finding->state, finding->results, findings, warn);
            finding = findings;
        } else {
            finding++;
        }
    }
    for (finding = findings; warn && finding->state; finding++) {
        if (!finding->is_reached) {
            witsi_read_warning(reader, finding->state->place, "state %s can never run, because nothing leads to it",
                               witsi_text(reader->base, finding->state->name));
        }
    }
    return exits;
}
