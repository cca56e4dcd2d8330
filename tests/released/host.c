// A game's own types, as the workshop's save names them. Each logs what it remembers, so that a story shows it.
#include "released/released.h"

#include <stdio.h>

static void log_number(wits_world* world, wits_entity agent, const char* what, int32_t number)
{
    char line[64];
    snprintf(line, sizeof line, "%s %d", what, number);
    wits_log(world, agent, line);
}

typedef struct chore_options {
    int32_t ticks;
} chore_options;

static wits_status chore_tick(const wits_ai_call* call)
{
    int32_t* ticks = call->memory;
    return ++*ticks < ((const chore_options*)call->options)->ticks ? WITS_RUNNING : WITS_SUCCESS;
}

static wits_status hoard_tick(const wits_call* call)
{
    int32_t* ticks = call->memory;
    return ++*ticks < 17 ? WITS_RUNNING : WITS_SUCCESS;
}

static wits_status hoard_start(const wits_call* call)
{
    return hoard_tick(call);
}

static void hoard_save(void* user, const void* memory, wits_write_fn* write, void* sink)
{
    (void)user;
    write(sink, &(uint8_t){(uint8_t) * (const int32_t*)memory}, 1);
}

static bool hoard_restore(void* user, void* memory, const void* bytes, size_t size)
{
    (void)user;
    *(int32_t*)memory = size == 1 ? *(const uint8_t*)bytes : 0;
    return size == 1;
}

static void counter_tick(const wits_call* call)
{
    int32_t* ticks = call->memory;
    if (++*ticks % 16 == 0) {
        log_number(call->world, call->agent, "counted", *ticks);
    }
}

static void key_changed(void* user, wits_world* world, wits_entity agent, wits_name key)
{
    (void)user;
    wits_log(world, agent, wits_name_text(world, key));
}

static void message_came(void* user, wits_world* world, wits_entity agent, const wits_message* message)
{
    (void)user;
    log_number(world, agent, "payload", message->payload.integer);
}

static void query_ended(void* user, wits_world* world, const wits_query_result* result)
{
    (void)user;
    log_number(world, result->querier, "items", (int32_t)result->item_count);
}

static uint32_t friendly(void* user, const wits_world* world, wits_entity listener, wits_entity other)
{
    (void)user, (void)world, (void)listener, (void)other;
    return WITS_FRIENDLY;
}

static void undecided(void* user, const wits_world* world, const wits_visibility_question* question,
                      wits_visibility_answer* answer)
{
    (void)user, (void)world;
    answer->result = question->step < 12 ? WITS_VISIBILITY_PENDING : WITS_VISIBLE;
}

wits_result register_workshop(wits_world* world)
{
    static const wits_option table[] = {{WITS_OPTION(chore_options, ticks, INT), .initial = 15, .help = "Its length."}};
    wits_type_desc type = {.struct_size = sizeof type, .name = "counter", .memory_size = sizeof(int32_t)};
    wits_type_desc chore = type, hoard = type;
    chore.name = "chore";
    chore.options = table;
    chore.option_count = WITS_COUNT(table);
    chore.options_size = sizeof(chore_options);
    hoard.name = "hoard";
    hoard.save = hoard_save;
    hoard.restore = hoard_restore;
    wits_brain_callbacks brain = {.struct_size = sizeof brain, .tick = counter_tick};
    wits_ai_task_callbacks job = {.struct_size = sizeof job, .tick = chore_tick};
    wits_task_callbacks task = {.struct_size = sizeof task, .start = hoard_start, .tick = hoard_tick};
    assert_int_equal(wits_register_brain(world, &type, &brain), WITS_OK);
    assert_int_equal(wits_register_ai_task(world, &chore, &job), WITS_OK);
    assert_int_equal(wits_register_task(world, &hoard, &task), WITS_OK);
    assert_int_equal(wits_register_key_callback(world, "key_changed", key_changed, NULL), WITS_OK);
    assert_int_equal(wits_register_message_callback(world, "message_came", message_came, NULL), WITS_OK);
    assert_int_equal(wits_register_query_callback(world, "query_ended", query_ended, NULL), WITS_OK);
    assert_int_equal(wits_register_attitude_callback(world, "friendly", friendly, NULL), WITS_OK);
    return wits_register_visibility_callback(world, "undecided", undecided, NULL);
}
