#include "actors.h"

#include <stdio.h>

typedef struct actor_options {
    int32_t flag, id, key, value, steps, linger;
    wits_bool fails;
} actor_options;

static const wits_option actor_table[] = {
    {WITS_OPTION(actor_options, flag, INT)},   {WITS_OPTION(actor_options, id, INT)},
    {WITS_OPTION(actor_options, key, INT)},    {WITS_OPTION(actor_options, value, INT)},
    {WITS_OPTION(actor_options, steps, INT)},  {WITS_OPTION(actor_options, linger, INT)},
    {WITS_OPTION(actor_options, fails, BOOL)},
};

static void make_mischief(const wits_call* call)
{
    stage* s = call->user;
    if (s->mischief_odds == 0 || random_below(&s->mischief_seed, s->mischief_odds) != 0) {
        return;
    }
    switch (random_below(&s->mischief_seed, 4)) {
    case 0:
        wits_brain_stop(call->world, call->agent, "mischief");
        break;
    case 1:
        wits_brain_restart(call->world, call->agent);
        break;
    default:
        wits_brain_pause(call->world, call->agent, "mischief");
    }
}

static void note(const wits_call* call, const char* what, const char* detail)
{
    stage* s = call->user;
    append(&s->journal, "%s %d%s%s\n", what, ((const actor_options*)call->options)->id, detail[0] ? " " : "", detail);
    make_mischief(call);
}

static void write_key(const wits_call* call)
{
    const actor_options* options = call->options;
    static const char* const keys[PLAN_KEYS] = {"k0", "k1", "k2"};
    if (options->key >= 0) {
        wits_key_set(call->world, call->agent, wits_name_of(keys[options->key]), wits_int_value(options->value));
    }
}

static void note_beginning(const wits_call* call, const char* what)
{
    stage* s = call->user;
    bool* open = &s->open[((const actor_options*)call->options)->id];
    assert_false(*open);
    *open = true;
    s->open_count++;
    note(call, what, "");
}

// Whatever is open has to end before the things that it lies under, which have lower ids on the same node or above.
static void note_end(const wits_call* call, const char* what, const char* detail)
{
    stage* s = call->user;
    int id = ((const actor_options*)call->options)->id;
    const plan_node* own = s->tree->nodes;
    for (const plan_node* n = own; n < s->tree->nodes + s->tree->node_count; n++) {
        own = n->id - n->decorator_count <= id ? n : own;
    }
    assert_true(s->open[id]);
    for (int inner = id + 1; id != own->id && inner <= own->last_id; inner++) {
        assert_false(s->open[inner]);
    }
    assert_true(id == own->id || !s->open[own->id]);
    s->open[id] = false;
    s->open_count--;
    note(call, what, detail);
}

static wits_status own_result(const wits_call* call)
{
    return ((const actor_options*)call->options)->fails ? WITS_FAILURE : WITS_SUCCESS;
}

static wits_status start_ticker(const wits_call* call)
{
    note_beginning(call, "start");
    write_key(call);
    *(int32_t*)call->memory = ((const actor_options*)call->options)->steps;
    return *(int32_t*)call->memory == 0 ? own_result(call) : WITS_RUNNING;
}

static wits_status tick_ticker(const wits_call* call)
{
    note(call, "tick", "");
    return --*(int32_t*)call->memory == 0 ? own_result(call) : WITS_RUNNING;
}

static wits_status abort_ticker(const wits_call* call)
{
    note(call, "abort", "");
    *(int32_t*)call->memory = ((const actor_options*)call->options)->linger;
    return *(int32_t*)call->memory > 0 ? WITS_RUNNING : WITS_ABORTED;
}

// A sleeper counts the same steps with its timer.
static wits_status sleep_through(const wits_call* call, wits_status status)
{
    int32_t steps = *(int32_t*)call->memory;
    if (steps < 0) {
        wits_call_observe(call, wits_name_of("go"), 0);
    } else if (status == WITS_RUNNING) {
        wits_call_set_timer(call, steps * PLAN_DT);
    }
    return status;
}

static wits_status start_sleeper(const wits_call* call)
{
    return sleep_through(call, start_ticker(call));
}

static wits_status abort_sleeper(const wits_call* call)
{
    return sleep_through(call, abort_ticker(call));
}

static void note_finished(const wits_call* call, wits_status result)
{
    note_end(call, "finished", wits_status_name(result));
}

static void note_activate(const wits_call* call)
{
    note_beginning(call, "activate");
}

static void deactivate_witness(const wits_call* call, wits_status result)
{
    note_end(call, "deactivate", wits_status_name(result));
    write_key(call);
}

static bool flag_is_up(const wits_call* call)
{
    return ((const stage*)call->user)->flags[((const actor_options*)call->options)->flag];
}

static void note_search_start(const wits_call* call)
{
    note(call, "search_start", "");
}

static void tick_helper(const wits_call* call)
{
    char elapsed[32];
    snprintf(elapsed, sizeof elapsed, "after %g", call->dt / PLAN_DT);
    note(call, "tick", elapsed);
    write_key(call);
}

static void deactivate_helper(const wits_call* call)
{
    note_end(call, "deactivate", "");
}

static void count_init(const wits_call* call)
{
    ((stage*)call->user)->blocks++;
}

static void count_cleanup(const wits_call* call)
{
    ((stage*)call->user)->blocks--;
}

static void note_tree_finished(void* user, wits_world* world, const wits_event* event)
{
    append(&((stage*)user)->journal, "tree_finished %s\n", wits_name_text(world, event->detail));
}

static void note_state(void* user, wits_world* world, const wits_event* event)
{
    append(&((stage*)user)->journal, "%s %s\n", wits_event_kind_name(event->kind), wits_name_text(world, event->name));
}

rig* stage_open(stage* s)
{
    rig* r = rig_create(NULL);
    wits_type_desc type = {sizeof type, WITS_OPTIONS(actor_options, actor_table), .memory_size = 4, .user = s};
    wits_task_callbacks ticker = {
        sizeof ticker,      .start = start_ticker,    .tick = tick_ticker,      .abort = abort_ticker,
        .init = count_init, .cleanup = count_cleanup, .finished = note_finished};
    wits_task_callbacks sleeper = {sizeof sleeper, .start = start_sleeper, .timer = own_result, .abort = abort_sleeper,
                                   .finished = note_finished};
    wits_decorator_callbacks flag = {sizeof flag, .condition = flag_is_up};
    wits_decorator_callbacks witness = {sizeof witness, .activate = note_activate, .deactivate = deactivate_witness,
                                        .init = count_init, .cleanup = count_cleanup};
    wits_service_callbacks helper = {
        sizeof helper,           .search_start = note_search_start, .activate = note_activate,
        .tick = tick_helper,     .deactivate = deactivate_helper,   .init = count_init,
        .cleanup = count_cleanup};
    type.name = "ticker";
    assert_ok(r, wits_register_task(r->world, &type, &ticker));
    type.name = "sleeper";
    assert_ok(r, wits_register_task(r->world, &type, &sleeper));
    type.name = "flag";
    assert_ok(r, wits_register_decorator(r->world, &type, &flag));
    type.name = "witness";
    assert_ok(r, wits_register_decorator(r->world, &type, &witness));
    type.name = "helper";
    assert_ok(r, wits_register_service(r->world, &type, &helper));
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_TREE_FINISHED, note_tree_finished, s));
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_STATE_ENTERED, note_state, s));
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_STATE_EXITED, note_state, s));
    load(r, s->tree->yaml.bytes);
    return r;
}
