// What the answers about trees and about their states share.
#pragma once
#include "base/assert.h"
#include "why/answer.h"

typedef struct witsi_tree_view {
    witsi_answer* answer;
    const witsi_running_work* work;
    wits_name name;
    const wits_recorded_element* elements;
    uint32_t count;
} witsi_tree_view;

static inline const wits_tree_element* witsi_element_in(const witsi_tree_view* tree, uint32_t index)
{
    WITSI_ASSERT(index < tree->count); // The reader has checked the parents, and callers check the indices in events.
    return &tree->elements[index].element;
}

static inline bool witsi_is_of_type(const witsi_tree_view* tree, uint32_t index, const char* type)
{
    return index != WITS_NO_ELEMENT && witsi_element_in(tree, index)->type == wits_name_of(type);
}

// trees.c

// A key that was set before the recording began explains nothing.
bool witsi_cause_is_recorded(const witsi_answer* answer, const wits_event* event);

void witsi_say_node(const witsi_tree_view* tree, uint32_t node);
void witsi_say_key_values(const witsi_tree_view* tree, wits_names keys);
bool witsi_latest_about(const witsi_tree_view* tree, uint32_t node, bool and_under, uint64_t kinds,
                        witsi_timed_event* found);
// Tells of the outermost node at or under this one that is not interruptible now, if the agent was watched.
void witsi_tell_holders(const witsi_tree_view* tree, uint32_t under);

// states.c

// Adds " because ...", ends the sentence, and returns the frame in which the state was entered.
uint32_t witsi_end_with_state_entry(const witsi_tree_view* tree, uint32_t state);
// `node` is the state `wanted` or lies in it, while their composite is in the state `current`.
void witsi_tell_state_not_running(const witsi_tree_view* tree, uint32_t node, uint32_t wanted, uint32_t current);
