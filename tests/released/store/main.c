// Writes the saves and their descriptions into the current folder, and describes the recording that lies there.
#include "released/released.h"

#include <stdio.h>

#define OK(call) assert_int_equal((call), WITS_OK)
#define WHO(name) sandbox_find(box, name)

// What only a host can begin, half a second before the workshop's save.
static void begin_work(sandbox* box)
{
    wits_world* world = sandbox_world(box);
    wits_move_desc move;
    wits_move_defaults(&move, sizeof move);
    move.point = (wits_vec3){-7, 0, -5};
    move.acceptance_radius = 1.1f;
    move.speed_scale = 0.6f;
    move.include_agent_radius = !move.include_agent_radius;
    move.allow_strafe = true;
    OK(wits_move_to(world, WHO("puppet"), &move, NULL));
    OK(wits_set_focus(world, WHO("puppet"), WITS_SLOT_DEFAULT,
                      &(wits_focus){.kind = WITS_FOCUS_ENTITY, .entity = WHO("mate"), .live = true}));
    OK(wits_hold_focus(world, WHO("locked"), WITS_SLOT_GAMEPLAY,
                       &(wits_focus){.kind = WITS_FOCUS_POINT, .vector = {1, 2, 3}}, &(wits_request){0}));
    OK(wits_move_to(world, WHO("locked"), &move, NULL));
    OK(wits_lock(world, WHO("locked"), wits_intern(world, "movement"), WITS_LOCK_REACTION));
    OK(wits_lock(world, WHO("locked"), wits_intern(world, "hands"), WITS_LOCK_SOFT_SCRIPT));

    wits_ai_task_desc task;
    wits_ai_task_defaults(&task, sizeof task);
    move.point = (wits_vec3){-9.5f, 0, -8};
    OK(wits_move_task_start(world, WHO("porter"), &move, &task, NULL));
    task.priority = WITS_PRIORITY_HIGH;
    task.resources = (wits_names){&(wits_name){wits_name_of("movement")}, 1, 0};
    OK(wits_ai_task_start(world, WHO("porter"), wits_name_of("chore"), &(int32_t){9}, &task, NULL));

    OK(wits_set_dynamic_tree(world, WHO("nests"), wits_intern(world, "job"), wits_name_of("loops")));
    OK(wits_brain_pause(world, WHO("paused"), "a cutscene"));
    OK(wits_brain_stop(world, WHO("stopped"), "asleep"));
    OK(wits_observe(world, WHO("listens"), wits_intern(world, "ping"), 0, wits_name_of("message_came"),
                    &(wits_observer){0}));
    OK(wits_key_observe(world, WHO("listens"), wits_name_of("flag"), wits_name_of("key_changed"), &(wits_observer){0}));
    OK(wits_set_attitude(world, 1, 4, WITS_NEUTRAL));
    OK(wits_set_visibility_callback(world, WHO("ghost"), wits_name_of("undecided")));
    wits_listener_desc listener;
    OK(wits_listener_get(world, WHO("mate"), &listener, sizeof listener));
    listener.attitude_callback = wits_name_of("friendly");
    OK(wits_listener_set(world, WHO("mate"), &listener));
}

// What is still on its way when the workshop is saved.
static void leave_work_queued(play* p)
{
    sandbox* box = p->box;
    play_command(p, "{send_message: {to: listens, type: ping, sender: mate, payload: 42}}");
    play_command(p, "{send_message: {to: listens, type: news, sender: mate}}");
    play_command(p, "{report_noise: {position: [3, 0, 5], tag: thud, instigator: ghost}}");
    play_command(p, "{report_damage: {victim: watcher, instigator: prowler, amount: 12, tag: stab}}");
    play_command(p, "{report_touch: {receiver: watcher, other: ghost}}");
    play_command(p, "{report_to_team: {broadcaster: mate, target: quarry, tag: tip}}");
    play_command(p, "{request_prediction: {requester: watcher, target: prowler, seconds: 2}}");
    play_command(p, "{add_stimulus: {listener: watcher, sense: damage, target: ghost, tag: late, delay: 0.6}}");
    wits_query_desc query;
    wits_query_defaults(&query, sizeof query);
    query.query = wits_name_of("wide");
    query.run_mode = WITS_QUERY_ALL_MATCHING;
    query.max_results = 5;
    query.key = wits_name_of("goal");
    query.callback = wits_name_of("query_ended");
    query.params = &(wits_query_param){.name = wits_name_of("reach"), .value = wits_float_value(1)};
    query.param_count = 1;
    OK(wits_query_run(sandbox_world(box), WHO("puppet"), &query, NULL));
}

static void keep(const char* name, const char* extension, sandbox_text* text)
{
    char path[128];
    snprintf(path, sizeof path, "%s.%s", name, extension);
    write_bytes(path, sandbox_text_get(text), text->size);
    sandbox_text_clear(text);
}

int main(void)
{
    sandbox_text text = {0};
    for (const stored_save* save = stored_saves; save < stored_saves + STORED_SAVE_COUNT; save++) {
        play* p = open_definitions(save->definitions, save->plugin);
        if (save->plugin == register_workshop) {
            play_until(p, save->time - 0.5);
            begin_work(p->box);
            play_until(p, save->time);
            leave_work_queued(p);
        }
        play_until(p, save->time);
        OK(sandbox_save(p->box, sandbox_text_write, &text));
        keep(save->name, "witssave", &text);
        describe_state(sandbox_world(p->box), &text);
        keep(save->name, "state", &text);
        tell_story(p, &text);
        keep(save->name, "story", &text);
        play_close(p);
    }
    buffer recording = read_stored("castle", "witsrec");
    describe_recording(&recording, &text);
    keep("castle", "frames", &text);
    buffer_free(&recording);
    sandbox_text_free(&text);
    return 0;
}
