#include "fixtures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_word(buffer* text, const char* word, const char* detail)
{
    if (text->size > 0) {
        buffer_write(text, " ", 1);
    }
    buffer_write(text, word, strlen(word));
    if (detail) {
        buffer_write(text, ":", 1);
        buffer_write(text, detail, strlen(detail));
    }
}

static const char* text_of(const buffer* text)
{
    return text->size > 0 ? text->bytes : "";
}

typedef struct probe_options {
    int32_t index;
} probe_options;

static float read_probe(const wits_call* call)
{
    host* h = call->user;
    int32_t index = ((const probe_options*)call->options)->index;
    char word[] = {'p', 'r', 'o', 'b', 'e', (char)('0' + index), 0};
    add_word(&h->calls, word, NULL);
    h->last_probe = *call;
    for (uint32_t i = 0; i < h->listed_count; i++) {
        if (h->listed[i].id == call->target.id) {
            return h->by_target[i];
        }
    }
    return h->inputs[index];
}

static uint32_t list_listed(const wits_call* call, wits_entity* targets, uint32_t capacity)
{
    const host* h = call->user;
    for (uint32_t i = 0; i < h->listed_count && i < capacity; i++) {
        targets[i] = h->listed[i];
    }
    return h->listed_count;
}

typedef struct job_options {
    uint32_t result, then;
    wits_bool latent;
} job_options;

enum { THEN_NOTHING, THEN_STOP, THEN_PAUSE, THEN_INTERRUPT, THEN_KILL, THEN_DIE };

static wits_status start_job(const wits_call* call)
{
    host* h = call->user;
    const job_options* options = call->options;
    uint64_t* memory = call->memory;
    add_word(&h->calls, *memory == 0 ? "start" : "start_with_used_memory", NULL);
    *memory = 1;
    h->token = call->token;
    if (options->then == THEN_STOP) {
        wits_brain_stop(call->world, call->agent, NULL);
    } else if (options->then == THEN_PAUSE) {
        wits_brain_pause(call->world, call->agent, NULL);
    } else if (options->then == THEN_INTERRUPT) {
        wits_utility_interrupt(call->world, call->agent, NULL);
    } else if (options->then != THEN_NOTHING) {
        wits_entity_destroy(call->world, options->then == THEN_KILL ? call->target : call->agent);
    }
    return options->result;
}

static wits_status abort_job(const wits_call* call)
{
    add_word(&((host*)call->user)->calls, "abort", NULL);
    return ((const job_options*)call->options)->latent ? WITS_RUNNING : WITS_ABORTED;
}

static void finish_job(const wits_call* call, wits_status result)
{
    add_word(&((host*)call->user)->calls, "finished", wits_status_name(result));
}

static wits_status tick_for_ever(const wits_call* call)
{
    ((host*)call->user)->ticked += call->dt;
    return WITS_RUNNING;
}

static void register_host_types(host* h)
{
    static const wits_option probe_table[] = {{WITS_OPTION(probe_options, index, INT), .max = 7, .help = "Which."}};
    static const wits_option job_table[] = {
        {WITS_OPTION(job_options, result, CHOICE), .choices = "running|success|failure|aborted|bad_context",
         .help = "Of start."},
        {WITS_OPTION(job_options, then, CHOICE), .choices = "nothing|stop|pause|interrupt|kill|die",
         .help = "In start."},
        {WITS_OPTION(job_options, latent, BOOL), .help = "Its abort takes time."},
    };
    wits_world* world = h->rig->world;
    wits_type_desc probe = {sizeof probe, .name = "probe", WITS_OPTIONS(probe_options, probe_table), .user = h};
    wits_consideration_callbacks input = {sizeof input, .input = read_probe};
    assert_ok(h->rig, wits_register_consideration(world, &probe, &input));

    wits_type_desc listed = {sizeof listed, .name = "listed", .user = h};
    wits_targets_callbacks list = {sizeof list, .list = list_listed};
    assert_ok(h->rig, wits_register_targets(world, &listed, &list));

    wits_type_desc job = {sizeof job, .name = "job", WITS_OPTIONS(job_options, job_table), .memory_size = 8, .user = h};
    wits_task_callbacks work = {sizeof work, .start = start_job, .abort = abort_job, .finished = finish_job};
    assert_ok(h->rig, wits_register_task(world, &job, &work));

    wits_type_desc ticking = {sizeof ticking, .name = "ticking", .user = h};
    wits_task_callbacks ticks = {sizeof ticks, .start = tick_for_ever, .tick = tick_for_ever};
    assert_ok(h->rig, wits_register_task(world, &ticking, &ticks));
}

host* host_create(uint64_t rng_key)
{
    return host_create_with(rng_key, false);
}

host* host_create_with(uint64_t rng_key, bool scalar)
{
    host* h = calloc(1, sizeof *h);
    if (!h) {
        abort();
    }
    wits_world_desc desc;
    wits_world_defaults(&desc, sizeof desc);
    desc.rng_key = rng_key;
    desc.scalar = scalar;
    h->rig = rig_create(&desc);
    register_host_types(h);
    load(h->rig,
         "schemas: {s: {keys: {a: float, b: float, c: float, count: int, flag: bool, spot: vector, foe: entity}}}");
    return h;
}

void host_destroy(host* h)
{
    rig_destroy(h->rig);
    buffer_free(&h->calls);
    buffer_free(&h->text);
    free(h);
}

int host_setup(void** state)
{
    *state = host_create(1);
    return 0;
}

int host_teardown(void** state)
{
    host_destroy(*state);
    return 0;
}

wits_name define(host* h, const char* archetype)
{
    uint32_t count = 0;
    while (wits_definition_at(h->rig->world, WITS_SECTION_ARCHETYPES, count)) {
        count++;
    }
    char opening[64];
    snprintf(opening, sizeof opening, "archetypes: {mind%u: {schema: s, ", count);
    buffer yaml = {0};
    buffer_write(&yaml, opening, strlen(opening));
    buffer_write(&yaml, archetype, strlen(archetype));
    buffer_write(&yaml, "}}", 2);
    load(h->rig, yaml.bytes);
    buffer_free(&yaml);
    return wits_definition_at(h->rig->world, WITS_SECTION_ARCHETYPES, count);
}

wits_entity thinker_of(host* h, wits_name archetype)
{
    wits_entity agent = add_character(h->rig, (wits_vec3){0, 0, 0});
    assert_ok(h->rig, wits_set_archetype(h->rig->world, agent, archetype, true));
    return agent;
}

wits_entity thinker(host* h, const char* archetype)
{
    return thinker_of(h, define(h, archetype));
}

wits_entity add_listed(host* h, float x, float input)
{
    h->by_target[h->listed_count] = input;
    return h->listed[h->listed_count++] = add_character(h->rig, (wits_vec3){x, 0, 0});
}

void set_number(host* h, wits_entity agent, const char* key, float value)
{
    set_key(h->rig, agent, key, wits_float_value(value));
}

const char* calls(host* h)
{
    buffer_free(&h->text);
    h->text = h->calls;
    h->calls = (buffer){0};
    return text_of(&h->text);
}

const char* story(host* h)
{
    const wits_world* world = h->rig->world;
    h->text.size = 0;
    for (uint32_t i = 0; i < h->rig->event_count; i++) {
        const wits_event* event = &h->rig->events[i];
        if (event->kind == WITS_EVENT_BEHAVIOR_STARTED || event->kind == WITS_EVENT_BEHAVIOR_ENDED) {
            add_word(&h->text, wits_name_text(world, event->name),
                     event->detail ? wits_name_text(world, event->detail) : NULL);
        }
    }
    forget_events(h->rig);
    return text_of(&h->text);
}

const char* running(host* h, wits_entity agent)
{
    wits_running_behavior behavior;
    return wits_utility_running(h->rig->world, agent, &behavior) ? wits_name_text(h->rig->world, behavior.behavior)
                                                                 : "";
}

const char* verdicts(host* h, wits_evaluation evaluation)
{
    h->text.size = 0;
    for (uint32_t i = 0; i < evaluation.candidate_count; i++) {
        const wits_candidate* candidate = &evaluation.candidates[i];
        add_word(&h->text, wits_name_text(h->rig->world, candidate->behavior), wits_verdict_name(candidate->verdict));
    }
    return text_of(&h->text);
}

wits_evaluation evaluate(host* h, wits_entity agent)
{
    wits_evaluation evaluation;
    assert_ok(h->rig, wits_utility_evaluate(h->rig->world, agent, &evaluation));
    return evaluation;
}

wits_evaluation latest(host* h, wits_entity agent)
{
    wits_evaluation evaluation;
    assert_true(wits_utility_latest(h->rig->world, agent, &evaluation));
    return evaluation;
}
