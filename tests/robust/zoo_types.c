// A type of each sort, and a callback of each kind. Those that may act get up to mischief first.
#include "robust/zoo.h"

#include <string.h>

static uint32_t answer(zoo* z, uint32_t limit)
{
    return z->manners.lying && pick(z, 16) == 0 ? pick(z, UINT32_MAX) : pick(z, limit);
}

// What a callback that only reads goes by, since wits may call it more or less often.
static uint64_t steady_seed(const wits_world* world, wits_entity agent)
{
    return wits_step_count(world) / 3 * 7919 + agent.id;
}

static float steady_number(const zoo* z, uint64_t* seed)
{
    return z->manners.lying && random_below(seed, 6) == 0 ? strange_number(seed) : random_between(seed, 0, 1);
}

static void node_called(const wits_call* call)
{
    zoo_mischief(call->user, call->agent);
}

static void node_ended(const wits_call* call, wits_status result)
{
    assert_true(result <= WITS_BAD_CONTEXT);
    node_called(call);
}

static wits_status task_goes_on(const wits_call* call)
{
    node_called(call);
    return pick(call->user, 2) ? WITS_RUNNING : answer(call->user, 3);
}

typedef struct act_options {
    double time;
} act_options;

static const wits_option act_table[] = {{WITS_OPTION(act_options, time, SECONDS), .initial = 0.2, .help = "At most."}};

static wits_status act_start(const wits_call* call)
{
    zoo* z = call->user;
    z->memory.tokens[pick(z, ZOO_KEPT)] = call->token;
    *(float*)call->memory = wits_call_random(call);
    wits_call_set_timer(call, pick_wildly(z) ? pick_seconds(z) : ((const act_options*)call->options)->time);
    wits_call_observe(call, wits_name_of("ping"), 0);
    return task_goes_on(call);
}

static wits_status act_message(const wits_call* call, const wits_message* message)
{
    wits_status status = task_goes_on(call);
    return message->success ? status : WITS_FAILURE;
}

static wits_status act_abort(const wits_call* call)
{
    node_called(call);
    return answer(call->user, 4);
}

static void act_describe(const wits_call* call, char* text, uint32_t size)
{
    memset(text, 'a', size - !((zoo*)call->user)->manners.lying);
}

static void hoard_init(const wits_call* call)
{
    *(bool*)call->memory = true;
    ((zoo*)call->user)->hoards++;
}

static void hoard_discard(void* z, void* memory)
{
    ((zoo*)z)->hoards -= *(bool*)memory;
    *(bool*)memory = false;
}

static void hoard_cleanup(const wits_call* call)
{
    hoard_discard(call->user, call->memory);
}

static void hoard_save(void* z, const void* memory, wits_write_fn* write, void* sink)
{
    (void)z;
    write(sink, "x", *(const bool*)memory);
}

static bool hoard_restore(void* z, void* memory, const void* bytes, size_t size)
{
    *(bool*)memory = size == 1 && *(const char*)bytes == 'x';
    ((zoo*)z)->hoards += *(bool*)memory;
    return size == *(bool*)memory;
}

static double greed_update(wits_sense_call* call)
{
    ((zoo*)call->user)->hoards += !*(bool*)call->memory;
    *(bool*)call->memory = true;
    return 0;
}

static bool whim_holds(const wits_call* call)
{
    uint64_t seed = steady_seed(call->world, call->agent);
    return random_below(&seed, 4) != 0;
}

static bool whim_goes_on(const wits_call* call)
{
    node_called(call);
    return pick(call->user, 10) != 0;
}

static void whim_activate(const wits_call* call)
{
    wits_call_set_timer(call, pick_seconds(call->user));
    node_called(call);
}

static wits_status whim_result(const wits_call* call, wits_status result)
{
    node_called(call);
    return pick(call->user, 4) ? result : answer(call->user, 3);
}

static void brain_message(const wits_call* call, const wits_message* message)
{
    act_message(call, message);
}

static wits_status chore_goes_on(const wits_ai_call* call)
{
    zoo* z = call->user;
    z->memory.requests[pick(z, ZOO_KEPT)] = call->request;
    zoo_mischief(z, call->agent);
    return pick(z, 2) ? WITS_RUNNING : answer(z, 3);
}

static wits_status chore_begins(const wits_ai_call* call)
{
    ((zoo*)call->user)->hoards++;
    *(bool*)call->memory = true;
    return chore_goes_on(call);
}

static void chore_called(const wits_ai_call* call)
{
    chore_goes_on(call);
}

static void chore_end(const wits_ai_call* call, uint32_t outcome)
{
    assert_non_null(wits_ai_task_outcome_name(outcome));
    hoard_discard(call->user, call->memory);
    chore_goes_on(call);
}

static float hunch_input(const wits_call* call)
{
    uint64_t seed = steady_seed(call->world, call->target);
    return steady_number(call->user, &seed);
}

static uint32_t list_anyone(const wits_call* call, wits_entity* targets, uint32_t capacity)
{
    uint64_t seed = steady_seed(call->world, call->agent);
    uint32_t count = wits_call_nearby(call, 9 * steady_number(call->user, &seed), false, targets, capacity);
    if (((zoo*)call->user)->manners.lying && count > 0 && count <= capacity) {
        targets[0].id = random_below(&seed, 2) ? seed : targets[count - 1].id;
    }
    return count;
}

static void yield_anywhere(const wits_query_call* call)
{
    uint64_t seed = steady_seed(call->world, call->querier);
    for (uint32_t left = random_below(&seed, 4); left > 0; left--) {
        wits_spot spot = {.entity = {((zoo*)call->user)->manners.lying && left == 2 ? seed : 0}};
        spot.position.x = steady_number(call->user, &seed);
        spot.facing.z = steady_number(call->user, &seed);
        wits_query_yield(call, &spot);
    }
}

static void scatter(const wits_query_call* call, const wits_spot* around, uint32_t count)
{
    wits_query_yield(call, &around[count - 1]);
    yield_anywhere(call);
}

static void guess(const wits_query_call* call, const wits_spot* items, const wits_spot* contexts, uint32_t count,
                  float* values)
{
    for (uint32_t i = 0; i < count; i++) {
        uint64_t seed =
            (items[i].position.x > 0) + 2u * (items[i].position.z > contexts[i].position.z) + call->querier.id;
        values[i] = steady_number(call->user, &seed);
    }
}

static void smell_told(wits_sense_call* call, wits_entity entity)
{
    zoo_mischief(call->user, entity);
}

static double smell_update(wits_sense_call* call)
{
    zoo* z = call->user;
    zoo_mischief(z, (wits_entity){0});
    wits_sense_resize_memory(call, 8 + 8 * pick(z, 4));
    for (uint32_t i = 0; i < call->event_count && call->events[i].size > 0; i++) {
        *(char*)call->memory = *(const char*)call->events[i].data;
    }
    for (uint32_t i = 0; i < call->listener_count && i < call->source_count; i++) {
        wits_stimulus_report report;
        wits_stimulus_report_defaults(&report, sizeof report);
        report.sense = call->sense;
        report.listener = call->listeners[i].entity;
        report.target = call->sources[i].entity;
        wits_add_stimulus(call->world, &report);
    }
    return pick_wildly(z) ? pick_seconds(z) : 0;
}

static void key_changed(void* z, wits_world* world, wits_entity agent, wits_name key)
{
    wits_key_is_set(world, agent, key);
    zoo_mischief(z, agent);
}

static void message_came(void* z, wits_world* world, wits_entity agent, const wits_message* message)
{
    key_changed(z, world, agent, message->type);
    assert_true(message->payload.type < WITS_TYPE_COUNT);
}

static void query_ended(void* z, wits_world* world, const wits_query_result* result)
{
    zoo_mischief(z, result->querier);
    for (uint32_t i = 0; i < result->item_count; i++) {
        wits_entity_alive(world, result->items[i].entity);
    }
}

static uint32_t moody(void* z, const wits_world* world, wits_entity listener, wits_entity other)
{
    (void)world;
    return (uint32_t)(wits_entity_serial(listener) + wits_entity_serial(other)) % (((zoo*)z)->manners.lying ? 70 : 3);
}

static void peek(void* user, const wits_world* world, const wits_visibility_question* question,
                 wits_visibility_answer* told)
{
    zoo* z = user;
    uint64_t seed = steady_seed(world, question->listener);
    told->result = random_below(&seed, z->manners.lying ? 5 : 3);
    told->strength = steady_number(z, &seed);
    told->position.y = steady_number(z, &seed);
    told->traces = z->manners.lying ? 0u - random_below(&seed, 2) : 2;
    z->memory.question = *question;
}

static void event_came(void* user, wits_world* world, const wits_event* event)
{
    zoo* z = user;
    zoo_mischief(z, event->agent);
    if (event->request) {
        z->memory.requests[pick(z, ZOO_KEPT)] = event->request;
    }
    uint32_t count;
    const wits_entity* updated = wits_updated_targets(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        wits_entity_alive(world, updated[i]);
    }
    assert_true(!event->text || strlen(event->text) < 100000);
}

// Warnings are not state, so the log draws nothing from the host's own stream. It may only read.
void zoo_log(void* user, wits_entity agent, const char* text)
{
    zoo* z = user;
    assert_true(text[0] != 0);
    if (z->world && z->manners.mischief > 0 && z->depth < 2) {
        zoo_memory memory = z->memory;
        uint32_t inner_calls = z->inner_calls;
        z->depth++;
        zoo_antic(z);
        z->depth--;
        zoo_glance(z, agent);
        z->memory = memory;
        z->inner_calls = inner_calls;
    }
}

#define TYPE(text, ...)                                                                                                \
    &(wits_type_desc)                                                                                                  \
    {                                                                                                                  \
        .struct_size = sizeof(wits_type_desc), .name = (text), .user = z, .memory_size = 8, __VA_ARGS__                \
    }
#define HOARDS .save = hoard_save, .restore = hoard_restore, .discard = hoard_discard
#define PLAIN(text)                                                                                                    \
    &(wits_type_desc)                                                                                                  \
    {                                                                                                                  \
        .struct_size = sizeof(wits_type_desc), .name = (text), .user = z                                               \
    }
#define CALLBACKS(sort, ...)                                                                                           \
    &(wits_##sort##_callbacks)                                                                                         \
    {                                                                                                                  \
        .struct_size = sizeof(wits_##sort##_callbacks), __VA_ARGS__                                                    \
    }
#define EITHER(call) (result = result == WITS_OK ? (call) : result)

wits_result zoo_register_types(zoo* z)
{
    wits_world* w = z->world;
    wits_result result = WITS_OK;
    EITHER(wits_register_task(w, TYPE("act", WITS_OPTIONS(act_options, act_table)),
                              CALLBACKS(task, .start = act_start, .tick = task_goes_on, .timer = task_goes_on,
                                        .message = act_message, .abort = act_abort, .finished = node_ended,
                                        .init = node_called, .cleanup = node_called, .describe = act_describe)));
    EITHER(wits_register_task(w, TYPE("hoard", HOARDS), CALLBACKS(task, .init = hoard_init, .cleanup = hoard_cleanup)));
    EITHER(wits_register_decorator(w, TYPE("whim", .version = 1),
                                   CALLBACKS(decorator, .condition = whim_holds, .activate = whim_activate,
                                             .deactivate = node_ended, .tick = whim_goes_on, .timer = whim_goes_on,
                                             .result = whim_result, .init = node_called, .cleanup = node_called)));
    EITHER(wits_register_service(w, TYPE("fuss", .version = 1),
                                 CALLBACKS(service, .search_start = node_called, .activate = node_called,
                                           .deactivate = node_called, .tick = node_called, .init = node_called,
                                           .cleanup = node_called)));
    EITHER(wits_register_brain(
        w, TYPE("wilful", .version = 1),
        CALLBACKS(brain, .start = node_called, .message = brain_message, .tick = node_called, .stop = node_called)));
    EITHER(wits_register_ai_task(w, TYPE("chore", HOARDS, WITS_OPTIONS(act_options, act_table)),
                                 CALLBACKS(ai_task, .activate = chore_begins, .tick = chore_goes_on,
                                           .pause = chore_called, .resume = chore_called, .end = chore_end)));
    EITHER(wits_register_sense(w, TYPE("smell", .version = 1),
                               CALLBACKS(sense, .listener_added = smell_told, .listener_changed = smell_told,
                                         .listener_removed = smell_told, .source_added = smell_told,
                                         .source_removed = smell_told, .character_created = smell_told,
                                         .update = smell_update),
                               NULL, NULL));
    EITHER(wits_register_sense(w, TYPE("greed", HOARDS), CALLBACKS(sense, .update = greed_update), NULL, NULL));
    EITHER(wits_register_consideration(w, PLAIN("hunch"), CALLBACKS(consideration, .input = hunch_input)));
    EITHER(wits_register_targets(w, PLAIN("anyone"), CALLBACKS(targets, .list = list_anyone)));
    EITHER(wits_register_context(w, PLAIN("wherever"), CALLBACKS(context, .resolve = yield_anywhere)));
    EITHER(wits_register_generator(w, PLAIN("scatter"), CALLBACKS(generator, .generate = scatter)));
    EITHER(wits_register_test(w, PLAIN("guess"), CALLBACKS(test, .thread_safe = 1, .measure = guess)));
    EITHER(wits_register_key_callback(w, "key_changed", key_changed, z));
    EITHER(wits_register_message_callback(w, "message_came", message_came, z));
    EITHER(wits_register_query_callback(w, "query_ended", query_ended, z));
    EITHER(wits_register_attitude_callback(w, "moody", moody, z));
    EITHER(wits_register_visibility_callback(w, "peek", peek, z));
    for (uint32_t kind = 0; kind < WITS_EVENT_KIND_COUNT && result == WITS_OK; kind++) {
        wits_set_handler(w, kind, event_came, z); // Some kinds take none.
    }
    return result;
}
