// The `start` callback of `wait`, for options that are bound to keys.
#include "brain/wait.h"

wits_status witsi_wait_start(const wits_call* call)
{
    const witsi_frame* frame = call->frame;
    return witsi_wait_begin(frame->brain, call->options, frame->deadline);
}
