#include "story.h"

#include "plan.h"

#include <stdio.h>

uint32_t spy_conditions;
bool spy_result;
static wits_token job_tokens[26];

typedef struct story_options {
    wits_name name, sets;
    wits_bool latent;
} story_options;

static const wits_option story_table[] = {
    {WITS_OPTION(story_options, name, NAME)},
    {WITS_OPTION(story_options, sets, KEY)},
    {WITS_OPTION(story_options, latent, BOOL)},
};

static const char* name_of_call(const wits_call* call)
{
    return wits_name_text(call->world, ((const story_options*)call->options)->name);
}

static void say(const wits_call* call, const char* what)
{
    char text[96];
    snprintf(text, sizeof text, "%s.%s", name_of_call(call), what);
    wits_log(call->world, call->agent, text);
}

wits_token job_token(char name)
{
    return job_tokens[name - 'a'];
}

static wits_status start_job(const wits_call* call)
{
    job_tokens[name_of_call(call)[0] - 'a'] = call->token;
    say(call, "start");
    return WITS_RUNNING;
}

static wits_status abort_job(const wits_call* call)
{
    say(call, "abort");
    return ((const story_options*)call->options)->latent ? WITS_RUNNING : WITS_ABORTED;
}

static void say_result(const wits_call* call, wits_status result)
{
    say(call, wits_status_name(result));
}

static void describe_job(const wits_call* call, char* text, uint32_t size)
{
    snprintf(text, size, "busy with %s", name_of_call(call));
}

static void tick_chore(const wits_call* call)
{
    char text[32];
    snprintf(text, sizeof text, "tick(%.1f)", call->dt);
    say(call, text);
    wits_name key = ((const story_options*)call->options)->sets;
    if (key) {
        wits_key_set(call->world, call->agent, key, wits_bool_value(true));
    }
}

static wits_status tick_forever(const wits_call* call)
{
    tick_chore(call);
    return WITS_RUNNING;
}

static bool ask_spy(const wits_call* call)
{
    (void)call;
    spy_conditions++;
    return spy_result;
}

static void say_on(const wits_call* call)
{
    say(call, "on");
}

static void say_off(const wits_call* call)
{
    say(call, "off");
}

static void say_off_with(const wits_call* call, wits_status result)
{
    (void)result;
    say_off(call);
}

static void say_search(const wits_call* call)
{
    say(call, "search");
}

void register_story_types(rig* r)
{
    spy_conditions = 0;
    spy_result = true;
    wits_type_desc type = {sizeof type, WITS_OPTIONS(story_options, story_table)};
    wits_task_callbacks job = {sizeof job, .start = start_job, .abort = abort_job, .finished = say_result,
                               .describe = describe_job};
    wits_task_callbacks ticking = {sizeof ticking, .start = start_job, .tick = tick_forever, .abort = abort_job};
    wits_decorator_callbacks spy = {sizeof spy, .condition = ask_spy, .activate = say_on, .deactivate = say_off_with};
    wits_service_callbacks chore = {sizeof chore, .search_start = say_search, .activate = say_on, .deactivate = say_off,
                                    .tick = tick_chore};
    type.name = "job";
    assert_ok(r, wits_register_task(r->world, &type, &job));
    type.name = "ticking";
    assert_ok(r, wits_register_task(r->world, &type, &ticking));
    type.name = "spy";
    assert_ok(r, wits_register_decorator(r->world, &type, &spy));
    type.name = "chore";
    assert_ok(r, wits_register_service(r->world, &type, &chore));
}

static const char* tree_text(const char* root, const char* more_trees)
{
    static char text[4096];
    int length =
        snprintf(text, sizeof text, SCHEMA "agents: {g: {tree: t}}\ntrees:\n  t: {schema: s, root: %s}\n  %s\n", root,
                 more_trees ? more_trees : "");
    assert_in_range(length, 0, sizeof text - 1);
    return text;
}

wits_entity grow(rig* r, const char* root, const char* more_trees)
{
    register_story_types(r);
    load(r, tree_text(root, more_trees));
    return spawn(r, "g", (wits_vec3){0});
}

const char* refused_root(rig* r, const char* root)
{
    return refusal(r, tree_text(root, NULL));
}

const char* told(rig* r, uint32_t count)
{
    forget_events(r);
    steps(r, count);
    buffer story = {0};
    append(&story, " ");
    for (const wits_event* event = r->events; event < r->events + r->event_count; event++) {
        const char* name = wits_name_text(r->world, event->name);
        bool has_name = !wits_type_find(r->world, WITS_SORT_TASK, name);
        if (event->kind == WITS_EVENT_LOG) {
            append(&story, "%s ", event->text);
        } else if (event->kind == WITS_EVENT_TASK_STARTED && has_name) {
            append(&story, "+%s ", name);
        } else if (event->kind == WITS_EVENT_TASK_FINISHED && has_name) {
            append(&story, "%s:%s ", name, wits_status_name(event->code));
        }
    }
    static char text[4096];
    snprintf(text, sizeof text, "%.*s", story.size > 1 ? (int)story.size - 2 : 0, story.bytes + 1);
    buffer_free(&story);
    return text;
}

void set_flag(rig* r, wits_entity agent, const char* key, bool value)
{
    set_key(r, agent, key, wits_bool_value(value));
}
