// The wits_call_* functions, with which a node's callback reaches its own timer, observers and random stream.
#include "brain/calls.h"

#include "base/hash.h"
#include "brain/actions.h"
#include "brain/delivery.h"

void wits_call_set_timer(const wits_call* call, double seconds)
{
    const witsi_frame* frame = call->frame;
    if (frame && frame->deadline) {
        *frame->deadline = witsi_timer_deadline(frame->brain, seconds);
    }
}

wits_result wits_call_observe(const wits_call* call, wits_name type, wits_request request_id)
{
    const witsi_frame* frame = call->frame;
    if (!frame) {
        return WITS_ERROR_NOT_NOW;
    }
    if (!frame->action) {
        return witsi_fail(frame->brain->base, WITS_ERROR_NOT_NOW, "only a running task can observe messages");
    }
    frame->action->owns = true;
    return witsi_brain_observe(
        frame->brain,
        &(witsi_message_observer){.type = type, .request = request_id, .token = witsi_action_owner(frame->action)});
}

float wits_call_random(const wits_call* call)
{
    const witsi_frame* frame = call->frame;
    return frame ? witsi_random(&frame->brain->body->brain_stream) : 0;
}

const char* wits_status_name(wits_status status)
{
    static const char* const names[] = {"running", "success", "failure", "aborted", "bad_context"};
    return status < WITS_COUNT(names) ? names[status] : NULL;
}
