// The stock nodes that move and turn an agent, and what they share.
#pragma once
#include "base/maths.h"
#include "nodes/nodes.h"
#include "wits/ai_tasks.h"

// A node's options, put together from its own and those of registered tables.
typedef struct witsi_option_list {
    wits_option items[WITS_MAX_OPTIONS];
    uint32_t count;
} witsi_option_list;

// Appends a table's plain options, for a copy of its struct at `offset`. Goals, `follow` and lists are left out, and so
// are the options that `except` names, as in "a|b".
void witsi_option_list_append(witsi_option_list* list, const wits_world* world, const char* table, size_t offset,
                              const char* except);

// If `status` is WITS_RUNNING, has the end of that AI task, or of any for zero, reported to the calling node.
wits_status witsi_await_ai_task(const wits_call* call, wits_status status, wits_request task);

// Starts a move task for the calling node, and returns its status so far.
wits_status witsi_start_node_move(const wits_call* call, wits_move_desc move, const wits_ai_task_desc* desc,
                                  wits_request* task);

// Points the move at what the key holds, and is false if that is nothing.
bool witsi_set_goal_from_key(const wits_call* call, wits_name key, wits_move_desc* move);

// A timer of this length is due in the next step, and not in this one.
#define WITSI_NEXT_STEP (2 * WITSI_TIME_TOLERANCE)

// How far the agent has to turn to face that way. Zero for straight up or down.
float witsi_degrees_from_facing(const wits_call* call, wits_vec3 direction);

#define WITSI_LIVE_OPTION(owner)                                                                                       \
    {                                                                                                                  \
        WITS_OPTION(owner, live, BOOL),                                                                                \
            .help = "Use an entity's true position, even if the agent uses known positions."                           \
    }
