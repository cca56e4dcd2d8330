// Restoring over running work: what ends, what is told, and which ids still work.
#include "support/support.h"
#include "wits/wits.h"

#include <stdlib.h>
#include <string.h>

// A game that notes each callback outside the world, where a restore cannot undo it.
typedef struct game {
    rig* r;
    buffer heard;
    wits_token token;       // The latest that it was handed.
    wits_status on_restore; // What its tasks' `restored` returns.
    bool meddles;           // Its ending callbacks change all that they can.
    bool refuses_memory;
} game;

static void hear(void* user, const char* text)
{
    game* g = user;
    buffer_write(&g->heard, text, strlen(text));
    buffer_write(&g->heard, " ", 1);
}

static void assert_heard(game* g, const char* expected)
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

static wits_status start_job(const wits_call* call)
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

#define HEARD(name)                                                                                                    \
    static void name(const wits_call* call)                                                                            \
    {                                                                                                                  \
        hear(call->user, #name);                                                                                       \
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

static const char definitions[] =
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

static game* open_game(void)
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
    load(r, definitions);
    return g;
}

static void close_game(game* g)
{
    g->meddles = false;
    rig_destroy(g->r);
    buffer_free(&g->heard);
    free(g);
}

static buffer save_of(game* g)
{
    buffer save = {0};
    assert_ok(g->r, wits_save(g->r->world, NULL, 0, buffer_write, &save));
    return save;
}

static void restore(game* g, buffer save)
{
    assert_ok(g->r, wits_restore(g->r->world, save.bytes, save.size));
    forget_events(g->r);
}

static void assert_same_future(game* a, game* b)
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

static wits_request start_chore(game* g, wits_entity agent)
{
    wits_ai_task_desc desc;
    wits_ai_task_defaults(&desc, sizeof desc);
    desc.overlap = WITS_OVERLAP_AT_END;
    wits_ai_task_answer answer;
    assert_ok(g->r, wits_ai_task_start(g->r->world, agent, wits_name_of("chore"), NULL, &desc, &answer));
    return answer.request;
}

static void fail_on_event(void* user, wits_world* world, const wits_event* event)
{
    (void)user, (void)world, (void)event;
    fail();
}

#define TREE_ENDS "abort aborted service_off decorator_off "
#define TREE_RESTORED "decorator_restored service_restored task_restored "

// X30, X31, X32, X34
static void each_kind_of_task_ends_is_told_and_keeps_its_token(void** state)
{
    (void)state;
    static const struct {
        const char *agent, *type, *ends, *told, *log;
    } kinds[] = {{"worker", "job", TREE_ENDS, TREE_RESTORED, "done"},
                 {"outer", "job", TREE_ENDS, TREE_RESTORED, "done"},
                 {"nested", "job", TREE_ENDS, TREE_RESTORED, "done"},
                 {"plain", "job", "abort aborted ", "task_restored ", "done"},
                 {"actor", "play_animation", "stop_playing ", "play ", "opened"}};
    for (uint32_t i = 0; i < WITS_COUNT(kinds); i++) {
        game *g = open_game(), *fresh = open_game();
        buffer empty = save_of(g);
        spawn(g->r, kinds[i].agent, (wits_vec3){0});
        steps(g->r, 2);
        wits_token token = g->token;
        buffer save = save_of(g);
        uint64_t hash = wits_world_hash(g->r->world);
        assert_heard(g, strcmp(kinds[i].type, "job") ? "play " : "");

        assert_int_equal(wits_restore(g->r->world, save.bytes, save.size - 1), WITS_ERROR_BAD_DATA);
        assert_int_equal(reload(g->r, definitions), WITS_OK);
        assert_heard(g, "");
        g->meddles = true;
        assert_ok(g->r, wits_set_handler(g->r->world, WITS_EVENT_BRAIN_STOPPED, fail_on_event, NULL));
        restore(g, empty);
        g->meddles = false;
        assert_heard(g, kinds[i].ends);
        assert_int_equal(wits_world_hash(g->r->world), wits_world_hash(fresh->r->world));

        game* both[] = {g, fresh};
        for (uint32_t k = 0; k < 2; k++) {
            restore(both[k], save);
            assert_heard(both[k], kinds[i].told);
            assert_int_equal(wits_world_hash(both[k]->r->world), hash);
            wits_owed owed;
            assert_int_equal(wits_list_owed(both[k]->r->world, &owed, 1), 1);
            assert_true(owed.kind == WITS_OWED_TASK && owed.type == wits_name_of(kinds[i].type));
            assert_true(owed.token.id == token.id && both[k]->token.id == token.id);
            wits_finish_task(both[k]->r->world, token, WITS_SUCCESS);
        }
        assert_same_future(g, fresh);
        assert_string_equal(logs(g->r), kinds[i].log);
        assert_int_equal(wits_list_owed(g->r->world, NULL, 0), 0);
        buffer_free(&save), buffer_free(&empty);
        close_game(g), close_game(fresh);
    }
}

// X30, X31, X34
static void host_brains_and_ai_tasks_end_and_are_told(void** state)
{
    (void)state;
    game *g = open_game(), *fresh = open_game();
    wits_entity agent = add_character(g->r, (wits_vec3){0});
    assert_ok(g->r, wits_set_host_brain(g->r->world, agent, wits_name_of("own"), true));
    wits_request active = start_chore(g, agent);
    start_chore(g, agent);
    steps(g->r, 1);
    assert_heard(g, "chore_on ");
    buffer save = save_of(g);
    g->meddles = true;
    restore(g, save);
    g->meddles = false;
    assert_heard(g, "brain_stop cancelled cancelled chore_restored brain_restored ");
    wits_owed owed;
    assert_int_equal(wits_list_owed(g->r->world, &owed, 1), 1);
    assert_true(owed.kind == WITS_OWED_AI_TASK && owed.request == active);
    restore(fresh, save);
    assert_same_future(g, fresh);

    assert_ok(g->r, wits_lock(g->r->world, agent, named(g->r, "hands"), WITS_LOCK_REACTION));
    assert_int_equal(wits_ai_task_state(g->r->world, agent, active), WITS_AI_TASK_PAUSED);
    save_and_restore(g->r, g->r);
    assert_heard(g, "brain_stop cancelled cancelled chore_restored brain_restored ");
    buffer_free(&save);
    close_game(g), close_game(fresh);
}

// X30
static void an_ai_task_does_not_start_when_the_one_before_it_is_abandoned(void** state)
{
    (void)state;
    game* g = open_game();
    buffer empty = save_of(g);
    load(g->r, "{trees: {busy: {root: {sequence: [run_ai_task: chore]}}}, agents: {busy: {tree: busy}}}");
    wits_entity agent = spawn(g->r, "busy", (wits_vec3){0});
    steps(g->r, 1);
    start_chore(g, agent);
    assert_heard(g, "chore_on ");
    restore(g, empty);
    assert_heard(g, "cancelled cancelled ");
    buffer_free(&empty);
    close_game(g);
}

static void save_nothing(void* user, const void* memory, wits_write_fn* write, void* sink)
{
    (void)user, (void)memory, (void)write, (void)sink;
}

static bool restore_nothing(void* user, void* memory, const void* bytes, size_t size)
{
    (void)user, (void)memory, (void)bytes, (void)size;
    return true;
}

static void discard_held(void* user, void* memory)
{
    (void)memory;
    hear(user, "discard");
}

HEARD(cleanup)

// X11, X30
static void replaced_memory_is_discarded_once(void** state)
{
    (void)state;
    game* g = open_game();
    rig* r = g->r;
    wits_type_desc type = {.struct_size = sizeof type,
                           .name = "holder",
                           .memory_size = sizeof(wits_token),
                           .user = g,
                           .save = save_nothing,
                           .restore = restore_nothing,
                           .discard = discard_held};
    wits_task_callbacks task = {sizeof task, .start = start_job, .cleanup = cleanup};
    assert_ok(r, wits_register_task(r->world, &type, &task));
    assert_ok(
        r, wits_register_brain(r->world, &type, &(wits_brain_callbacks){.struct_size = sizeof(wits_brain_callbacks)}));
    assert_ok(r, wits_register_ai_task(r->world, &type,
                                       &(wits_ai_task_callbacks){.struct_size = sizeof(wits_ai_task_callbacks)}));
    load(r, "trees: {hold: {root: {sequence: [holder]}}}\n"
            "archetypes: {hold: {schema: s, behaviors: [{name: b, considerations: [{key: one}], actions: [holder]}]}}");
    buffer empty = save_of(g);
    for (uint32_t kind = 0; kind < 4; kind++) {
        wits_entity agent = add_character(r, (wits_vec3){0});
        wits_name hold = named(r, "hold"), holder = named(r, "holder");
        assert_ok(r, kind == 0   ? wits_set_tree(r->world, agent, hold, true)
                     : kind == 1 ? wits_set_archetype(r->world, agent, hold, true)
                     : kind == 2 ? wits_set_host_brain(r->world, agent, holder, true)
                                 : wits_ai_task_start(r->world, agent, holder, NULL, NULL, NULL));
        steps(r, 1);
        restore(g, empty);
        assert_heard(g, "discard ");
    }
    buffer_free(&empty);
    close_game(g);
}

HEARD(init)

// X30
static void init_and_cleanup_stay_paired(void** state)
{
    (void)state;
    for (uint32_t is_tree = 0; is_tree < 2; is_tree++) {
        game* g = open_game();
        rig* r = g->r;
        wits_type_desc type = {
            .struct_size = sizeof type, .name = "paired", .memory_size = sizeof(wits_token), .user = g};
        wits_task_callbacks task = {sizeof task, .start = start_job, .init = init, .cleanup = cleanup};
        assert_ok(r, wits_register_task(r->world, &type, &task));
        load(r,
             "trees: {p: {root: {sequence: [paired]}}}\n"
             "archetypes: {p: {schema: s, behaviors: [{name: b, considerations: [{key: one}], actions: [paired]}]}}");
        wits_entity agent = add_character(r, (wits_vec3){0});
        assert_ok(r, (is_tree ? wits_set_tree : wits_set_archetype)(r->world, agent, named(r, "p"), true));
        buffer before = save_of(g);
        steps(r, 1);
        save_and_restore(r, r);
        assert_heard(g, "init ");
        restore(g, before);
        assert_heard(g, "cleanup ");
        buffer_free(&before);
        close_game(g);
    }
}

// X31
static void restored_may_end_its_task(void** state)
{
    (void)state;
    static const char* const agents[] = {"worker", "outer", "nested", "plain"};
    for (uint32_t i = 0; i < WITS_COUNT(agents); i++) {
        game* g = open_game();
        wits_entity agent = spawn(g->r, agents[i], (wits_vec3){0});
        wits_request first = start_chore(g, agent), second = start_chore(g, agent);
        steps(g->r, 2);
        buffer save = save_of(g);
        g->on_restore = WITS_SUCCESS;
        restore(g, save);
        steps(g->r, 2);
        assert_string_equal(logs(g->r), "done");
        assert_int_equal(wits_ai_task_state(g->r->world, agent, first), WITS_AI_TASK_FINISHED);
        assert_int_equal(wits_ai_task_state(g->r->world, agent, second), WITS_AI_TASK_ACTIVE);
        buffer_free(&save);
        close_game(g);
    }
}

// X30
static void a_faulted_world_still_ends_its_tasks(void** state)
{
    (void)state;
    game* g = open_game();
    buffer empty = save_of(g);
    wits_entity agent = spawn(g->r, "worker", (wits_vec3){0});
    steps(g->r, 1);
    for (uint32_t i = 0; i < 200; i++) {
        assert_ok(g->r, wits_send_message(g->r->world, agent,
                                          &(wits_message){sizeof(wits_message), .type = named(g->r, "m")}));
    }
    g->refuses_memory = true;
    assert_int_equal(wits_step(g->r->world, 0.1), WITS_ERROR_NO_MEMORY);
    g->refuses_memory = false;
    restore(g, empty);
    assert_heard(g, TREE_ENDS);
    steps(g->r, 1);
    buffer_free(&empty);
    close_game(g);
}

// X32
static void a_token_of_an_abandoned_timeline_is_stale(void** state)
{
    (void)state;
    static const char* const agents[] = {"actor", "worker", "plain", "nested"};
    for (uint32_t i = 0; i < 2 * WITS_COUNT(agents); i++) {
        game *g = open_game(), *never = open_game();
        wits_entity agent = spawn(g->r, agents[i / 2], (wits_vec3){0});
        spawn(never->r, agents[i / 2], (wits_vec3){0});
        buffer before = save_of(g);
        steps(g->r, 1);
        wits_token old = g->token;
        buffer during = save_of(g);
        restore(g, before);
        set_key(g->r, agent, "grenade", wits_bool_value(i % 2));
        set_key(never->r, agent, "grenade", wits_bool_value(i % 2));
        steps(g->r, 1), steps(never->r, 1);
        wits_finish_task(g->r->world, old, WITS_SUCCESS);
        forget_events(g->r), forget_events(never->r);
        assert_same_future(g, never);
        assert_string_equal(logs(g->r), "");

        // Going back to the first timeline turns the two round.
        wits_token newer = g->token;
        restore(g, during);
        wits_finish_task(g->r->world, newer, WITS_SUCCESS);
        assert_int_equal(wits_list_owed(g->r->world, NULL, 0), 1);
        wits_finish_task(g->r->world, old, WITS_SUCCESS);
        assert_int_equal(wits_list_owed(g->r->world, NULL, 0), 0);
        buffer_free(&before), buffer_free(&during);
        close_game(g), close_game(never);
    }
}

typedef struct drawn_ids {
    wits_request own, chore, query, hold;
    wits_observer of_key, of_messages;
} drawn_ids;

static void key_changed(void* user, wits_world* world, wits_entity agent, wits_name key)
{
    (void)world, (void)agent, (void)key;
    hear(user, "key");
}

static void message_came(void* user, wits_world* world, wits_entity agent, const wits_message* message)
{
    (void)world, (void)agent, (void)message;
    hear(user, "message");
}

static drawn_ids draw_ids(game* g, wits_entity agent)
{
    rig* r = g->r;
    drawn_ids ids = {.own = wits_request_create(r->world)};
    ids.chore = start_chore(g, agent);
    assert_ok(r, wits_query_run(r->world, agent, &(wits_query_desc){sizeof(wits_query_desc), .query = named(r, "near")},
                                &ids.query));
    assert_ok(r, wits_hold_focus(r->world, agent, WITS_SLOT_MOVE, &(wits_focus){.kind = WITS_FOCUS_POINT}, &ids.hold));
    assert_ok(r, wits_register_key_callback(r->world, "k", key_changed, g));
    assert_ok(r, wits_register_message_callback(r->world, "m", message_came, g));
    assert_ok(r, wits_key_observe(r->world, agent, named(r, "spot"), named(r, "k"), &ids.of_key));
    assert_ok(r, wits_observe(r->world, agent, named(r, "m"), 0, named(r, "m"), &ids.of_messages));
    return ids;
}

// M24, X33
static void requests_and_observers_of_an_abandoned_timeline_are_stale(void** state)
{
    (void)state;
    game *g = open_game(), *never = open_game();
    wits_world* world = g->r->world;
    wits_entity agent = spawn(g->r, "worker", (wits_vec3){0});
    spawn(never->r, "worker", (wits_vec3){0});
    buffer save = save_of(g);
    drawn_ids old = draw_ids(g, agent);
    restore(g, save);
    steps(g->r, 1), steps(never->r, 1);
    drawn_ids ids = draw_ids(g, agent), same = draw_ids(never, agent);
    assert_memory_equal(&ids, &same, sizeof ids);
    assert_true(old.own != ids.own && wits_request_serial(old.own) == 1 && wits_request_serial(ids.own) == 1);
    assert_true(ids.own < ids.chore && ids.chore < ids.query && ids.query < ids.hold);

    wits_ai_task_finish(world, agent, old.chore, WITS_AI_TASK_SUCCESS);
    assert_int_equal(wits_query_cancel(world, old.query), WITS_ERROR_STALE);
    wits_release_hold(world, agent, old.hold);
    wits_key_unobserve(world, agent, old.of_key);
    wits_unobserve(world, agent, old.of_messages);
    forget_events(g->r), forget_events(never->r);
    assert_same_future(g, never);
    buffer_free(&save);
    close_game(g), close_game(never);
}

static void query_ended(void* user, wits_world* world, const wits_query_result* result)
{
    (void)world;
    hear(user, wits_query_status_name(result->status));
}

// Q29, X30
static void a_query_calls_back_once_whether_or_not_the_save_holds_it(void** state)
{
    (void)state;
    game* g = open_game();
    wits_entity agent = add_character(g->r, (wits_vec3){0});
    assert_ok(g->r, wits_register_query_callback(g->r->world, "q", query_ended, g));
    wits_query_desc desc = {sizeof desc, .query = named(g->r, "near"), .callback = named(g->r, "q")};
    assert_ok(g->r, wits_query_run(g->r->world, agent, &desc, NULL));
    buffer save = save_of(g);
    assert_ok(g->r, wits_query_run(g->r->world, agent, &desc, NULL));
    restore(g, save);
    assert_heard(g, "cancelled ");
    steps(g->r, 5);
    assert_heard(g, "success ");
    buffer_free(&save);
    close_game(g);
}

static void answer_later(void* user, const wits_world* world, const wits_visibility_question* question,
                         wits_visibility_answer* answer)
{
    (void)world;
    *(wits_visibility_question*)user = *question;
    answer->result = WITS_VISIBILITY_PENDING;
}

// X33, X34
static void only_a_saved_question_may_be_answered_after_a_restore(void** state)
{
    (void)state;
    game *g = open_game(), *never = open_game(), *both[] = {g, never};
    wits_visibility_question asked[2];
    for (uint32_t i = 0; i < 2; i++) {
        rig* r = both[i]->r;
        load(r, "agents: {eye: {senses: [sight], team: 1}, thief: {team: 2}}");
        spawn(r, "eye", (wits_vec3){0});
        assert_ok(r, wits_register_visibility_callback(r->world, "later", answer_later, &asked[i]));
        assert_ok(r,
                  wits_set_visibility_callback(r->world, spawn(r, "thief", (wits_vec3){0, 0, 5}), named(r, "later")));
    }
    wits_visibility_answer visible = {WITS_VISIBLE, {0, 1, 5}, 1, 1};
    buffer before = save_of(g);
    steps(g->r, 1);
    wits_visibility_question old = asked[0];
    restore(g, before);
    steps(g->r, 1), steps(never->r, 1);
    assert_ok(g->r, wits_answer_visibility(g->r->world, &old, &visible));
    forget_events(g->r), forget_events(never->r);
    assert_same_future(g, never);

    buffer during = save_of(g);
    restore(never, during);
    wits_owed owed;
    assert_int_equal(wits_list_owed(never->r->world, &owed, 1), 1);
    assert_int_equal(owed.kind, WITS_OWED_VISIBILITY);
    assert_memory_equal(&owed.question, &asked[0], sizeof owed.question);
    assert_ok(never->r, wits_answer_visibility(never->r->world, &owed.question, &visible));
    steps(never->r, 1);
    assert_int_equal(count_events(never->r, WITS_EVENT_TARGET_UPDATED), 1);
    buffer_free(&before), buffer_free(&during);
    close_game(g), close_game(never);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_task_ends_is_told_and_keeps_its_token),
        cmocka_unit_test(host_brains_and_ai_tasks_end_and_are_told),
        cmocka_unit_test(an_ai_task_does_not_start_when_the_one_before_it_is_abandoned),
        cmocka_unit_test(replaced_memory_is_discarded_once),
        cmocka_unit_test(init_and_cleanup_stay_paired),
        cmocka_unit_test(restored_may_end_its_task),
        cmocka_unit_test(a_faulted_world_still_ends_its_tasks),
        cmocka_unit_test(a_token_of_an_abandoned_timeline_is_stale),
        cmocka_unit_test(requests_and_observers_of_an_abandoned_timeline_are_stale),
        cmocka_unit_test(a_query_calls_back_once_whether_or_not_the_save_holds_it),
        cmocka_unit_test(only_a_saved_question_may_be_answered_after_a_restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
