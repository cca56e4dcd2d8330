#include "core/hooks.h"

static void log_start(const wits_call* call)
{
    wits_log(call->world, call->agent, "start");
}

static void log_stop(const wits_call* call)
{
    wits_log(call->world, call->agent, "stop");
}

static void log_message(const wits_call* call, const wits_message* message)
{
    wits_log(call->world, call->agent, wits_name_text(call->world, message->type));
}

static void run_hook(const wits_call* call)
{
    const hooks* set = call->user;
    ++*(uint32_t*)call->memory;
    if (set->on_tick) {
        set->on_tick(call);
    }
}

static wits_status start_probe(const wits_call* call)
{
    ((hooks*)call->user)->token = call->token;
    log_start(call);
    return WITS_RUNNING;
}

static wits_status tick_probe(const wits_call* call)
{
    run_hook(call);
    return WITS_RUNNING;
}

static wits_status abort_probe(const wits_call* call)
{
    wits_log(call->world, call->agent, "abort");
    return WITS_ABORTED;
}

static void finish_probe(const wits_call* call, wits_status result)
{
    wits_log(call->world, call->agent, wits_status_name(result));
}

void register_hooks(rig* r, hooks* set)
{
    wits_type_desc type = {.struct_size = sizeof type, .name = "host", .memory_size = sizeof(uint32_t), .user = set};
    wits_brain_callbacks brain = {sizeof brain, .start = log_start, .message = log_message, .tick = run_hook,
                                  .stop = log_stop};
    assert_ok(r, wits_register_brain(r->world, &type, &brain));
    type.name = "probe";
    wits_task_callbacks task = {sizeof task, .start = start_probe, .tick = tick_probe, .abort = abort_probe,
                                .finished = finish_probe};
    assert_ok(r, wits_register_task(r->world, &type, &task));
}

wits_entity add_host_agent(rig* r)
{
    wits_entity agent = add_character(r, (wits_vec3){0, 0, 0});
    assert_ok(r, wits_set_host_brain(r->world, agent, named(r, "host"), true));
    return agent;
}

wits_result send(rig* r, wits_entity target, const char* type, wits_request request)
{
    wits_message message;
    wits_message_defaults(&message, sizeof message);
    message.type = named(r, type);
    message.request_id = request;
    return wits_send_message(r->world, target, &message);
}
