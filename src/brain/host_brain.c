// The class of brains that are a host's own callbacks. For these, brain->compiled is the registered witsi_type.
#include "brain/calls.h"

typedef struct host_brain_state {
    double ticked;
    uint64_t memory[];
} host_brain_state;

static const wits_brain_callbacks* callbacks_of_host(const witsi_brain* brain)
{
    return ((const witsi_type*)brain->compiled)->callbacks;
}

// Calls `callback`, or for a null one the host's `message` if there is a message.
static void call_host(witsi_brain* brain, void (*callback)(const wits_call*), const wits_message* message, double dt)
{
    const witsi_type* type = brain->compiled;
    wits_item item = {.type = type, .options = type->defaults};
    witsi_frame frame;
    witsi_frame_open(&frame, brain, &item, ((host_brain_state*)brain->state)->memory, 0);
    frame.call.dt = dt;
    if (callback) {
        callback(&frame.call);
    } else if (message && callbacks_of_host(brain)->message) {
        callbacks_of_host(brain)->message(&frame.call, message);
    }
    witsi_frame_close(&frame);
}

static const witsi_schema* host_schema(const void* compiled)
{
    (void)compiled;
    return witsi_empty_schema();
}

static uint32_t host_state_size(const void* compiled)
{
    return (uint32_t)sizeof(host_brain_state) + ((const witsi_type*)compiled)->desc.memory_size;
}

static void begin_host(witsi_brain* brain)
{
    ((host_brain_state*)brain->state)->ticked = brain->now;
    call_host(brain, callbacks_of_host(brain)->start, NULL, 0);
}

static void host_turn(witsi_brain* brain, uint32_t reasons)
{
    (void)reasons;
    host_brain_state* state = brain->state;
    if (callbacks_of_host(brain)->tick && witsi_brain_thinks(brain)) {
        double dt = brain->now - state->ticked;
        state->ticked = brain->now;
        call_host(brain, callbacks_of_host(brain)->tick, NULL, dt);
    }
    witsi_brain_sleep(brain, WITSI_NEVER, callbacks_of_host(brain)->tick != NULL);
}

// `stop` frees what the memory holds, so that is discarded only for a type without one.
static void end_host(witsi_brain* brain)
{
    call_host(brain, callbacks_of_host(brain)->stop, NULL, 0);
    if (brain->base->abandoning && !callbacks_of_host(brain)->stop) {
        witsi_discard_memory(brain->compiled, ((host_brain_state*)brain->state)->memory);
    }
}

static void host_restored(witsi_brain* brain)
{
    call_host(brain, callbacks_of_host(brain)->restored, NULL, 0);
}

static void notify_host(witsi_brain* brain, const wits_message* message)
{
    call_host(brain, NULL, message, 0);
}

static void archive_host(witsi_brain* brain, witsi_archive* archive)
{
    host_brain_state* state = brain->state;
    witsi_archive_double(archive, &state->ticked);
    witsi_archive_memory(archive, brain->compiled, state->memory);
}

const witsi_brain_class witsi_host_brain_class = {
    .name = "host",
    .section = WITS_SECTION_COUNT,
    .schema = host_schema,
    .state_size = host_state_size,
    .begin = begin_host,
    .turn = host_turn,
    .end = end_host,
    .on_message = notify_host,
    .restored = host_restored,
    .archive = archive_host,
};
