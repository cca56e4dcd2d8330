// The stock task `wait`. It is by far the commonest, so it lives here rather than in nodes/: unless an option is bound
// to a key, witsi_action_start runs witsi_wait_begin directly and saves the cost of a frame.
#pragma once
#include "base/hash.h"
#include "brain/calls.h"

typedef struct witsi_wait_options {
    double time, random_deviation;
} witsi_wait_options;

// Draws the length of the wait and sets the timer. A task with no `timer` callback succeeds when that is due.
static inline wits_status witsi_wait_begin(const witsi_brain* brain, const witsi_wait_options* options,
                                           double* deadline)
{
    double time = options->time;
    if (WITSI_UNLIKELY(options->random_deviation > 0)) {
        time += options->random_deviation * (2.0 * witsi_random(&brain->body->brain_stream) - 1);
    }
    if (WITSI_UNLIKELY(!(time > 0))) {
        return WITS_SUCCESS;
    }
    *deadline = witsi_timer_deadline(brain, time);
    return WITS_RUNNING;
}

// The task's `start` callback.
wits_status witsi_wait_start(const wits_call* call);
