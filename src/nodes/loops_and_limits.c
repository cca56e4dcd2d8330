// The decorators that shape a node's passes and result: loop, loop_until, time_limit and force_success.
#include "base/base.h"
#include "nodes/nodes.h"

typedef struct loop_options {
    int32_t count;
    wits_bool infinite;
    double timeout;
    wits_bool stop_on_failure;
} loop_options;

static const wits_option loop_table[] = {
    {WITS_OPTION(loop_options, count, INT), .flags = WITS_OPTION_POSITIVE, .initial = 3, .help = "Passes in all."},
    {WITS_OPTION(loop_options, infinite, BOOL), .help = "Repeats without end, whatever the count."},
    {WITS_OPTION(loop_options, timeout, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "s",
     .help = "No pass begins after this long. Zero is no limit."},
    {WITS_OPTION(loop_options, stop_on_failure, BOOL), .initial = 1, .help = "A failed pass ends the loop."},
};

typedef struct loop_progress {
    double began;
    int64_t passes;
} loop_progress;

static void begin_loop(const wits_call* call)
{
    *(loop_progress*)call->memory = (loop_progress){.began = call->now};
}

// Returning WITS_RUNNING repeats the node.
static wits_status count_loop_pass(const wits_call* call, wits_status result)
{
    const loop_options* options = call->options;
    loop_progress* progress = call->memory;
    bool wants_more = options->infinite || progress->passes < options->count - 1;
    bool timed_out = options->timeout > 0 && witsi_is_due(call->now, progress->began + options->timeout);
    if (wants_more && !timed_out && (result == WITS_SUCCESS || !options->stop_on_failure)) {
        progress->passes += !options->infinite;
        return WITS_RUNNING;
    }
    begin_loop(call); // An earlier decorator may repeat the whole loop.
    return result;
}

typedef struct loop_until_options {
    uint32_t result;
} loop_until_options;

static const wits_option loop_until_table[] = {
    {WITS_OPTION(loop_until_options, result, CHOICE), .choices = "success|failure", .help = "The result that ends it."},
};

static wits_status repeat_until_result(const wits_call* call, wits_status result)
{
    wits_status awaited = ((const loop_until_options*)call->options)->result == 0 ? WITS_SUCCESS : WITS_FAILURE;
    return result == awaited ? result : WITS_RUNNING;
}

typedef struct time_limit_options {
    double time;
} time_limit_options;

static const wits_option time_limit_table[] = {
    {WITS_OPTION(time_limit_options, time, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 5, .unit = "s",
     .help = "How long its node may be active."},
};

static void start_time_limit(const wits_call* call)
{
    wits_call_set_timer(call, ((const time_limit_options*)call->options)->time);
}

static void cancel_time_limit(const wits_call* call, wits_status result)
{
    (void)result;
    wits_call_set_timer(call, -1);
}

// Returning false from the timer aborts the node.
static bool time_limit_is_up(const wits_call* call)
{
    (void)call;
    return false;
}

static wits_status count_as_success(const wits_call* call, wits_status result)
{
    (void)call;
    (void)result;
    return WITS_SUCCESS;
}

static const witsi_stock_decorator flow_decorators[] = {
    {{.name = "loop",
      .help = "Runs its node several times, or without end.",
      WITS_OPTIONS(loop_options, loop_table),
      .memory_size = sizeof(loop_progress)},
     {.activate = begin_loop, .result = count_loop_pass}},
    {{.name = "loop_until",
      .help = "Repeats its node until a pass gives a result.",
      WITS_OPTIONS(loop_until_options, loop_until_table)},
     {.result = repeat_until_result}},
    {{.name = "time_limit",
      .help = "Aborts its node after a time.",
      WITS_OPTIONS(time_limit_options, time_limit_table)},
     {.activate = start_time_limit, .deactivate = cancel_time_limit, .timer = time_limit_is_up}},
    {{.name = "force_success", .help = "Its node counts as a success when it fails, is rejected or aborts itself."},
     {.result = count_as_success, .excuses = true}},
};

wits_result witsi_install_loops_and_limits(wits_world* world)
{
    return witsi_install_decorators(world, flow_decorators, WITS_COUNT(flow_decorators));
}
