#include "noting_game.h"

#include <stdlib.h>
#include <string.h>

void hear(void* user, const char* text)
{
    game* g = user;
    buffer_write(&g->heard, text, strlen(text));
    buffer_write(&g->heard, " ", 1);
}

void assert_heard(game* g, const char* expected)
{
    assert_string_equal(g->heard.bytes ? g->heard.bytes : "", expected);
    buffer_free(&g->heard);
    g->heard = (buffer){0};
}

static void meddle(game* g, wits_entity agent)
{
    wits_world* world = g->r->world;
    if (g->meddles) {
        wits_log(world, agent, "leak");
        wits_key_set(world, agent, wits_name_of("grenade"), wits_bool_value(true));
        wits_request_create(world);
        wits_entity_create(world, NULL, NULL);
        wits_entity_destroy(world, agent);
        assert_int_equal(wits_step(world, 1), WITS_ERROR_NOT_NOW);
    }
}

wits_status start_job(const wits_call* call)
{
    ((game*)call->user)->token = *(wits_token*)call->memory = call->token;
    return WITS_RUNNING;
}

static wits_status abort_slowly(const wits_call* call)
{
    hear(call->user, "abort");
    return WITS_RUNNING;
}

static void job_finished(const wits_call* call, wits_status result)
{
    hear(call->user, wits_status_name(result));
    meddle(call->user, call->agent);
}

static wits_status job_restored(const wits_call* call)
{
    game* g = call->user;
    hear(g, "task_restored");
    g->token = call->token;
    return g->on_restore;
}

HEARD(service_off)
HEARD(service_restored)
HEARD(decorator_restored)
HEARD(brain_stop)
HEARD(brain_restored)

static void decorator_off(const wits_call* call, wits_status result)
{
    (void)result;
    hear(call->user, "decorator_off");
}

static wits_status chore_on(const wits_ai_call* call)
{
    hear(call->user, "chore_on");
    return WITS_RUNNING;
}

static void chore_end(const wits_ai_call* call, uint32_t outcome)
{
    hear(call->user, wits_ai_task_outcome_name(outcome));
    meddle(call->user, call->agent);
}

static wits_status chore_restored(const wits_ai_call* call)
{
    hear(call->user, "chore_restored");
    return ((game*)call->user)->on_restore;
}

static bool play(void* user, wits_entity agent, wits_name name, bool looping, wits_token token)
{
    (void)agent, (void)name, (void)looping;
    hear(user, "play");
    ((game*)user)->token = token;
    return true;
}

static void stop_playing(void* user, wits_entity agent, wits_name name)
{
    (void)agent, (void)name;
    hear(user, "stop_playing");
}

static void* allocate_unless_refused(void* user, size_t size, size_t alignment)
{
    return ((game*)user)->refuses_memory ? NULL
                                         : aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void release_block(void* user, void* block, size_t size)
{
    (void)user, (void)size;
    free(block);
}

const char game_definitions[] =
    "schemas: {s: {keys: {grenade: bool, spot: vector, one: {type: float, initial: 1}}}}\n"
    "queries: {near: {generator: grid}}\n"
    "trees:\n"
    "  work: {schema: s, root: {sequence: [{job: {}, services: [watch], decorators: [guard]}, {log: done},"
    " {wait: 99}]}}\n"
    "  outer: {schema: s, root: {sequence: [{run_tree_dynamic: {tag: x, default_tree: work}}]}}\n"
    "  act: {schema: s, root: {selector: [{sequence: [{play_animation: throw}, {log: thrown}, {wait: 99}],\n"
    "    decorators: [blackboard: {key: grenade}]}, {sequence: [{play_animation: door}, {log: opened}, {wait: "
    "99}]}]}}\n"
    "archetypes:\n"
    "  plain: {schema: s, behaviors: [{name: b, considerations: [{key: one}], actions: [job, {log: done}, {wait: "
    "99}]}]}\n"
    "  nested: {schema: s, behaviors: [{name: b, considerations: [{key: one}], actions: [run_tree: work]}]}\n"
    "agents: {worker: {tree: work}, outer: {tree: outer}, actor: {tree: act}, plain: {archetype: plain},"
    " nested: {archetype: nested}}\n";

game* open_game(void)
{
    game* g = calloc(1, sizeof *g);
    wits_allocator allocator = {allocate_unless_refused, release_block, g};
    rig* r = g->r = rig_create(&(wits_world_desc){.struct_size = sizeof(wits_world_desc), .allocator = &allocator});
    wits_type_desc type = {.struct_size = sizeof type, .name = "job", .memory_size = sizeof(wits_token), .user = g};
    wits_task_callbacks task = {sizeof task, .start = start_job, .abort = abort_slowly, .finished = job_finished,
                                .restored = job_restored};
    wits_service_callbacks service = {sizeof service, .deactivate = service_off, .restored = service_restored};
    wits_decorator_callbacks decorator = {sizeof decorator, .deactivate = decorator_off,
                                          .restored = decorator_restored};
    wits_brain_callbacks brain = {sizeof brain, .stop = brain_stop, .restored = brain_restored};
    wits_ai_task_callbacks chore = {sizeof chore, .activate = chore_on, .end = chore_end, .restored = chore_restored,
                                    .resources = {&(wits_name){named(r, "hands")}, 1, 0}};
    assert_ok(r, wits_register_task(r->world, &type, &task));
    type.name = "watch";
    assert_ok(r, wits_register_service(r->world, &type, &service));
    type.name = "guard";
    assert_ok(r, wits_register_decorator(r->world, &type, &decorator));
    type.name = "own";
    assert_ok(r, wits_register_brain(r->world, &type, &brain));
    type.name = "chore";
    assert_ok(r, wits_register_ai_task(r->world, &type, &chore));
    wits_effects effects = {sizeof effects, .play_animation = play, .stop_animation = stop_playing, .user = g};
    assert_ok(r, wits_set_effects(r->world, &effects));
    load(r, game_definitions);
    return g;
}

void close_game(game* g)
{
    g->meddles = false;
    rig_destroy(g->r);
    buffer_free(&g->heard);
    free(g);
}

buffer save_of(game* g)
{
    buffer save = {0};
    assert_ok(g->r, wits_save(g->r->world, NULL, 0, buffer_write, &save));
    return save;
}

void restore(game* g, buffer save)
{
    assert_ok(g->r, wits_restore(g->r->world, save.bytes, save.size));
    forget_events(g->r);
}

void assert_same_future(game* a, game* b)
{
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(wits_world_hash(a->r->world), wits_world_hash(b->r->world));
        steps(a->r, 1);
        steps(b->r, 1);
    }
    assert_int_equal(a->r->event_count, b->r->event_count);
    for (uint32_t i = 0; i < a->r->event_count; i++) {
        const wits_event *x = &a->r->events[i], *y = &b->r->events[i];
        assert_true(x->id == y->id && x->cause == y->cause && x->kind == y->kind && x->request == y->request);
    }
}

wits_request start_chore(game* g, wits_entity agent)
{
    wits_ai_task_desc desc;
    wits_ai_task_defaults(&desc, sizeof desc);
    desc.overlap = WITS_OVERLAP_AT_END;
    wits_ai_task_answer answer;
    assert_ok(g->r, wits_ai_task_start(g->r->world, agent, wits_name_of("chore"), NULL, &desc, &answer));
    return answer.request;
}
