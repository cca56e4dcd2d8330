// The tasks that send messages and wait for them: send_message, broadcast and wait_for_message.
#include "nodes/nodes.h"
#include "wits/entity.h"

typedef struct message_options {
    wits_name to_key, type, payload_key;
    wits_bool success;
    float range;
    double timeout;
} message_options;

#define MESSAGE_TYPE                                                                                                   \
    {                                                                                                                  \
        WITS_OPTION(message_options, type, NAME), .flags = WITS_OPTION_REQUIRED, .help = "The type of message."        \
    }
#define MESSAGE_PAYLOAD                                                                                                \
    {                                                                                                                  \
        WITS_OPTION(message_options, payload_key, KEY), .help = "The key whose value goes with it."                    \
    }
#define MESSAGE_SUCCESS                                                                                                \
    {                                                                                                                  \
        WITS_OPTION(message_options, success, BOOL), .initial = 1, .help = "Its outcome flag."                         \
    }

static const wits_option send_table[] = {
    {WITS_OPTION(message_options, to_key, KEY), .flags = WITS_OPTION_REQUIRED,
     .accepts = WITS_TYPE_BIT(WITS_TYPE_ENTITY), .help = "Holds the agent that gets it."},
    MESSAGE_TYPE,
    MESSAGE_SUCCESS,
    MESSAGE_PAYLOAD,
};

static const wits_option broadcast_table[] = {
    MESSAGE_TYPE,
    MESSAGE_PAYLOAD,
    {WITS_OPTION(message_options, range, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "m",
     .help = "How far it carries. Zero is unlimited."},
    MESSAGE_SUCCESS,
};

static const wits_option await_table[] = {
    MESSAGE_TYPE,
    {WITS_OPTION(message_options, timeout, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "s",
     .help = "It fails after this long. Zero is never."},
};

static wits_message compose_message(const wits_call* call)
{
    const message_options* options = call->options;
    wits_message message = {
        .struct_size = sizeof message, .success = options->success, .type = options->type, .sender = call->agent};
    if (options->payload_key) {
        wits_key_get(call->world, call->agent, options->payload_key, &message.payload);
    }
    return message;
}

static wits_status start_send(const wits_call* call)
{
    wits_entity target = wits_key_entity(call->world, call->agent, ((const message_options*)call->options)->to_key);
    wits_message message = compose_message(call);
    return target.id ? witsi_status_of(wits_send_message(call->world, target, &message)) : WITS_BAD_CONTEXT;
}

static wits_status start_broadcast(const wits_call* call)
{
    wits_entity_desc sender;
    if (wits_entity_get(call->world, call->agent, &sender, sizeof sender) != WITS_OK) {
        return WITS_FAILURE;
    }
    wits_message message = compose_message(call);
    wits_broadcast_desc filter = {sizeof filter, sender.team, sender.position,
                                  ((const message_options*)call->options)->range, .exact_team = 1};
    return witsi_status_of(wits_broadcast_message(call->world, &message, &filter, NULL));
}

static wits_status start_await(const wits_call* call)
{
    const message_options* options = call->options;
    wits_call_set_timer(call, options->timeout > 0 ? options->timeout : -1);
    return wits_call_observe(call, options->type, 0) == WITS_OK ? WITS_RUNNING : WITS_FAILURE;
}

static wits_status time_out(const wits_call* call)
{
    (void)call;
    return WITS_FAILURE;
}

wits_result witsi_install_message_tasks(wits_world* world)
{
    static const witsi_stock_task tasks[] = {
        {{.name = "send_message", .help = "Sends one agent a message.", WITS_OPTIONS(message_options, send_table)},
         {.start = start_send}},
        {{.name = "broadcast",
          .help = "Sends a message to the agent's team.",
          WITS_OPTIONS(message_options, broadcast_table)},
         {.start = start_broadcast}},
        {{.name = "wait_for_message",
          .help = "Ends as a message's success flag says.",
          WITS_OPTIONS(message_options, await_table)},
         {.start = start_await, .timer = time_out}},
    };
    return witsi_install_tasks(world, tasks, WITS_COUNT(tasks));
}
