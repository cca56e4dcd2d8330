// Calling a node's callbacks.
//
// An item's state is `item->state_size` bytes: the type's memory, then the values of its bound options.
#pragma once
#include "base/ids.h"
#include "blackboard/bindings.h"
#include "brain/brains.h"

// Lives on the stack for the length of one callback, or of several in a row.
typedef struct witsi_frame {
    wits_call call; // A class may fill in `dt`, `target` and `behavior`.
    witsi_brain* brain;
    double* deadline;            // Where wits_call_set_timer writes, if the node can have a timer.
    struct witsi_action* action; // For a task.
    witsi_owner outer;
    _Alignas(8) uint8_t options[WITS_MAX_OPTIONS_SIZE];
} witsi_frame;

static inline uint64_t* witsi_item_words(const wits_item* item, const void* state)
{
    return (uint64_t*)((const uint8_t*)state + item->state_size) - item->word_count;
}

// Whether one of its options, as last bound, depended on something missing.
static inline bool witsi_item_lacks_input(const wits_item* item, const void* state)
{
    return item->binding_count > 0 && witsi_bindings_missing(item, witsi_item_words(item, state));
}

// Reads the item's bound options into its state. Do it when its node is entered, or before each condition.
static inline void witsi_item_bind(const witsi_brain* brain, const wits_item* item, void* state)
{
    if (item->binding_count > 0) {
        witsi_bindings_read(brain->base->world, brain->board, item, witsi_item_words(item, state));
    }
}

// The item's own options, or its shared ones, as last bound. `copy` is used if any is bound.
static inline const void* witsi_item_bound(const wits_item* item, const void* state, bool shared, void* copy)
{
    if (item->binding_count == 0) {
        return shared ? item->shared : item->options;
    }
    witsi_bindings_apply(item, witsi_item_words(item, state), shared, copy);
    return copy;
}

// When a timer of that length, set now, is due. A negative or endless length means no timer.
static inline double witsi_timer_deadline(const witsi_brain* brain, double seconds)
{
    return seconds >= 0 && seconds < FLT_MAX ? brain->now + seconds : WITSI_NEVER;
}

// The owner of what a brain begins outside its tasks. It is released when the brain stops.
#define WITSI_BRAIN_TOKEN UINT64_MAX

// Between these two, call the type's callbacks with &frame->call. What they begin belongs to `token`, or to the brain
// if that is zero. The second returns whether they began anything that the token owns.
static inline void witsi_frame_open(witsi_frame* frame, witsi_brain* brain, const wits_item* item, void* state,
                                    uint64_t token)
{
    wits_entity agent = brain->body->id;
    // Field by field, since compilers zero a struct of this size with a slow string instruction.
    wits_call* call = &frame->call;
    call->world = brain->base->world;
    call->agent = agent;
    call->memory = state;
    call->user = item->type->desc.user;
    call->item = item;
    call->token = (wits_token){agent, token};
    call->target.id = call->behavior = 0;
    call->now = brain->now;
    call->dt = 0;
    call->frame = frame;
    call->options = witsi_item_bound(item, state, false, frame->options);
    frame->brain = brain;
    frame->deadline = NULL;
    frame->action = NULL;
    frame->outer = witsi_callback_begin(
        brain->base, (witsi_owner){agent, token ? witsi_without_timeline(token) : WITSI_BRAIN_TOKEN, false});
}

static inline bool witsi_frame_close(witsi_frame* frame)
{
    bool used = frame->brain->base->owner.used;
    witsi_callback_end(frame->brain->base, frame->outer);
    return used;
}

// For memory that is at its end: whether it is due its `cleanup`. If not, this has discarded it. Memory that a save
// brings back gets no `init` there, and so no `cleanup` here.
static inline bool witsi_item_end(const witsi_brain* brain, const wits_item* item, void* state)
{
    if (!brain->base->abandoning || !(brain->comes_back || item->type->desc.discard)) {
        return true;
    }
    witsi_discard_memory(item->type, state);
    return false;
}

void witsi_item_archive(witsi_archive* archive, const wits_item* item, void* state);
