// Every call that only reads.
#include "robust/zoo.h"

#include <math.h>
#include <string.h>

static void glance_at_perception(zoo* z, wits_world* w, wits_entity e, wits_entity other)
{
    wits_target targets[4];
    int32_t sense = (int32_t)pick_choice(z, 9);
    sense = sense == 8 ? WITS_SENSE_ANY : sense;
    uint32_t count = wits_list_targets(w, e, sense, pick_choice(z, 16), pick(z, 2), targets, WITS_COUNT(targets));
    for (uint32_t i = 0; i < count && i < WITS_COUNT(targets); i++) {
        assert_true(wits_entity_alive(w, targets[i].entity));
        assert_true(isfinite(targets[i].position.x) && targets[i].awareness >= 0 && targets[i].awareness <= 1);
    }
    wits_get_target(w, e, other, targets);
    wits_get_stimulus(w, e, other, sense, &(wits_stimulus){0});
    wits_perceives(w, e, other, sense);
    wits_is_source(w, e, sense);
    wits_enabled_senses(w, e);
    wits_listener_id(w, e);
    wits_locate(w, e, other, false, &(wits_vec3){0});
    wits_listener_get(w, e, &(wits_listener_desc){0}, sizeof(wits_listener_desc));
    wits_get_sense(w, e, sense, &(wits_sense_desc){0}, sizeof(wits_sense_desc), &(const void*){NULL});
    wits_sense_settings_get(w, sense, &(wits_sense_settings){0}, sizeof(wits_sense_settings));
    wits_perception_get_stats(w, &(wits_perception_stats){0}, sizeof(wits_perception_stats));
    assert_true(wits_awareness(w, e, other) <= 1);
    assert_true(wits_attitude(w, e, other) <= WITS_FRIENDLY);
}

static void glance_at_brain(zoo* z, wits_world* w, wits_entity e)
{
    wits_name key = pick_key(z);
    wits_tree_activity activities[6];
    uint32_t count = wits_tree_activities(w, e, activities, WITS_COUNT(activities));
    for (uint32_t i = 0; i < count && i < WITS_COUNT(activities); i++) {
        wits_tree_element_at(w, activities[i].tree, activities[i].index, &(wits_tree_element){0});
        wits_tree_element_key(w, activities[i].tree, activities[i].index, 0);
    }
    wits_key_get(w, e, key, &(wits_value){0});
    wits_key_entity(w, e, key);
    wits_key_position(w, e, key, false, &(wits_vec3){0});
    wits_blackboard_schema(w, e, &(wits_name){0});
    wits_tree_last_abort(w, e, &(wits_tree_abort){0});
    wits_dynamic_tree(w, e, wits_name_of("job"));
    wits_utility_time_since_run(w, e, wits_name_of("work"), &(double){0});
    wits_utility_claimant(w, e);
    wits_utility_latest(w, e, &(wits_evaluation){0});
    wits_utility_running(w, e, &(wits_running_behavior){0});
    wits_utility_outcome(w, e, pick_choice(z, 3), &(wits_behavior_outcome){0});
    wits_behavior_at(w, wits_brain_definition(w, e), pick_choice(z, 5), &(wits_behavior_info){0});
    wits_consideration_at(w, wits_brain_definition(w, e), pick_choice(z, 5), pick_choice(z, 3),
                          &(wits_consideration_info){0});
    assert_true(wits_tag_cooldown_left(w, e, wits_name_of("shout")) >= 0);
    assert_true(wits_brain_state(w, e) <= WITS_BRAIN_PAUSED);
}

static void glance_at_work(zoo* z, wits_world* w, wits_entity e)
{
    wits_move_info info = {0};
    wits_focus focus = {0};
    wits_move_get(w, e, &info, sizeof info);
    for (uint32_t i = 0; i < info.point_count; i++) {
        assert_true(isfinite(info.points[i].position.x));
    }
    wits_mover_get(w, e, &(wits_mover_desc){0}, sizeof(wits_mover_desc));
    wits_get_steering(w, &e, &(wits_steering){0}, 1);
    wits_get_focus(w, e, pick_choice(z, WITS_SLOT_COUNT), &focus);
    wits_focus_direction(w, e, &focus, &(wits_vec3){0});
    wits_is_locked(w, e, pick_name(z, "movement|red"));
    wits_query_pending(w, pick_request(z));
    wits_slot_get(w, e, pick_choice(z, 2), &(wits_slot_desc){0}, sizeof(wits_slot_desc));
    wits_slot_holders(w, e, pick_name(z, "red|blue"), &(wits_entity){0}, 1);
    wits_slot_waiters(w, e, pick_name(z, "red|blue"), &(wits_entity){0}, 1);
    wits_claim_get(w, e, &(wits_vec3){0}, &(float){0});
    assert_non_null(wits_ai_task_state_name(wits_ai_task_state(w, e, pick_request(z))));
    const wits_captured_run* run = wits_query_captured(w, e, pick_choice(z, 2));
    for (uint32_t i = 0; run && i < run->option_count; i++) {
        for (uint32_t item = 0; item < run->options[i].item_count; item++) {
            assert_non_null(wits_query_fate_name(run->options[i].items[item].fate));
        }
    }
}

void zoo_glance(zoo* z, wits_entity agent)
{
    glance_at_perception(z, z->world, agent, pick_entity(z));
    glance_at_brain(z, z->world, agent);
    glance_at_work(z, z->world, agent);
}

void zoo_inspect(zoo* z, wits_entity agent)
{
    wits_world* w = z->world;
    wits_snapshot snapshot = {0};
    wits_move_desc move;
    wits_move_defaults(&move, sizeof move);
    pick_options(z, WITS_SORT_TABLE, "move", &move, sizeof move);
    zoo_glance(z, agent);
    wits_reach_test(w, agent, &move);
    wits_slots_find(w, wits_name_of("red"), move.point, pick_number(z, 0, 40), &(wits_entity){0}, 1, &(uint32_t){0});
    wits_cast_ray(w, &(wits_ray){.to = pick_point(z)}, &(wits_hit){0});
    wits_cast_navigation_ray(w, agent, pick_point(z), move.point, &(wits_hit){0});
    wits_project_point(w, agent, move.point, pick_number(z, 0, 3), 1, &(wits_hit){0});
    wits_path_exists(w, agent, pick_point(z), move.point, 0, move.live);
    wits_explain_sight(w, agent, pick_entity(z), &(wits_sight_explanation){0});
    wits_utility_evaluate(w, agent, &(wits_evaluation){0});
    if (wits_debug_snapshot(w, agent, WITS_DEBUG_ALL, &snapshot) == WITS_OK) {
        for (uint32_t i = 0; i < snapshot.line_count; i++) {
            assert_true(strlen(snapshot.lines[i].text) < 4096);
        }
    }
}
