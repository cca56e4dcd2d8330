// The composite `states`. Each state is a node of its own kind, and each transition an element after its state or
// after the composite. A state has no decorators, so the first child of a `states` and each `end` lead to a state.
#pragma once
#include "tree/instance.h"

enum { WITSI_RESULT_SUCCESS, WITSI_RESULT_FAILURE, WITSI_RESULT_ANY };

typedef struct witsi_transition_options {
    wits_name state;
    uint32_t exit;
    const wits_expression* condition;
    wits_name message;
    uint32_t result;
    double after;

    // What follows from the options that were given.
    uint32_t results; // WITSI_CAN_SUCCEED and WITSI_CAN_FAIL, or zero if it names no `result`.
    bool is_timed;
} witsi_transition_options;

// The latest message of its type.
typedef struct witsi_transition_memory {
    uint64_t step; // One more than that in which it came, or zero once a transition has used it.
    uint64_t event;
} witsi_transition_memory;

typedef struct witsi_state_options {
    const wits_element *enter, *to;
} witsi_state_options;

typedef struct witsi_state_memory {
    uint64_t step;    // One more than that of its latest entry.
    uint64_t has_run; // Its node has ended since then.
} witsi_state_memory;

extern const wits_type_desc witsi_state_table;

wits_result witsi_install_states(witsi_base* base);

// Notes a message that has been delivered, for the transitions that name its type.
void witsi_transitions_hear(const witsi_runner* runner, wits_name type);

// For an active state: whether its node has ended, and has not been entered again.
bool witsi_state_is_between_runs(const witsi_tree_instance* instance, const witsi_tree_element* state);

// As wits_current_state.
wits_name witsi_current_state(const witsi_tree_instance* top, uint32_t position);

// Such as "to angry, health 70 >= 60".
void witsi_transition_describe(const witsi_brain* brain, const witsi_tree_instance* instance, uint32_t index,
                               char* text, size_t size);
