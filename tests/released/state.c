#include "released/released.h"

// No stored world has more of anything than this, or a higher request id than that.
enum { MOST = 64, LAST_REQUEST = 2000 };

typedef struct reader {
    wits_world* world;
    wits_entity entity;
    sandbox_text* out;
} reader;

#define SAY(...) sandbox_text_format(r->out, __VA_ARGS__)
#define TEXT(name) wits_name_text(r->world, name)
#define SERIAL(entity) ((unsigned)wits_entity_serial(entity))
#define NUMBER(owner, field) SAY(" " #field "=%.9g", (double)(owner).field)
#define VECTOR(owner, field) SAY(" " #field "=%.9g,%.9g,%.9g", (owner).field.x, (owner).field.y, (owner).field.z)
#define NAME(owner, field) SAY(" " #field "=%s", TEXT((owner).field))
#define ENTITY(owner, field) SAY(" " #field "=#%u", SERIAL((owner).field))

static void describe_body(const reader* r)
{
    wits_entity_desc body;
    assert_int_equal(wits_entity_get(r->world, r->entity, &body, sizeof body), WITS_OK);
    SAY("\n#%u %s", SERIAL(r->entity), TEXT(body.name));
    VECTOR(body, position), VECTOR(body, forward), VECTOR(body, velocity), VECTOR(body, look_direction);
    NUMBER(body, radius), NUMBER(body, height), NUMBER(body, eye_height), NUMBER(body, visibility);
    NUMBER(body, team), NUMBER(body, is_character), NUMBER(body, use_known_positions), NUMBER(body, think_interval);
    NAME(body, kind), NAME(body, group);
    for (uint32_t i = 0; i < body.tags.count; i++) {
        SAY(" tag=%s", TEXT(body.tags.items[i]));
    }
    SAY(" sight_source=%d", wits_is_source(r->world, r->entity, WITS_SENSE_SIGHT));
    SAY(" trail_source=%d", wits_is_source(r->world, r->entity, wits_sense_find(r->world, "trail")));
}

static void describe_keys(const reader* r)
{
    wits_name schema;
    wits_key_info key;
    bool has_keys = wits_blackboard_schema(r->world, r->entity, &schema);
    for (uint32_t i = 0; has_keys && wits_schema_key(r->world, schema, i, &key); i++) {
        wits_value value;
        assert_int_equal(wits_key_get(r->world, r->entity, key.name, &value), WITS_OK);
        if (key.name == wits_name_of("self") || !wits_key_is_set(r->world, r->entity, key.name)) {
            continue;
        }
        SAY("\n  key %s", TEXT(key.name));
        if (key.type == WITS_TYPE_BOOL || key.type == WITS_TYPE_INT) {
            SAY(" %d", value.integer);
        } else if (key.type == WITS_TYPE_FLOAT) {
            SAY(" %.9g", value.number);
        } else if (key.type == WITS_TYPE_VECTOR || key.type == WITS_TYPE_ROTATION) {
            VECTOR(value, vector);
        } else if (key.type == WITS_TYPE_ENTITY) {
            SAY(" #%u", SERIAL(value.entity));
        } else {
            SAY(" %s", TEXT(value.name));
        }
    }
}

static void describe_tree(const reader* r)
{
    wits_tree_activity activities[MOST];
    uint32_t count = wits_tree_activities(r->world, r->entity, activities, MOST);
    for (uint32_t i = 0; i < count; i++) {
        wits_tree_activity a = activities[i];
        wits_tree_element element;
        assert_true(wits_tree_element_at(r->world, a.tree, a.index, &element));
        SAY("\n  node %s:%u %s%s", TEXT(a.tree), a.index, TEXT(element.label),
            a.flags & WITS_ACTIVITY_RUNNING ? " running" : "");
        NUMBER(a, flags), NUMBER(a, nesting), NUMBER(a, since), NUMBER(a, due);
    }
    wits_name chosen = wits_dynamic_tree(r->world, r->entity, wits_name_of("job"));
    double cooldown = wits_tag_cooldown_left(r->world, r->entity, wits_name_of("shout"));
    if (chosen || cooldown > 0) {
        SAY("\n  tags job=%s shout=%.9g", TEXT(chosen), cooldown);
    }
}

static void describe_brain(const reader* r)
{
    wits_name definition = wits_brain_definition(r->world, r->entity);
    if (definition) {
        SAY("\n  brain %s state=%u", TEXT(definition), wits_brain_state(r->world, r->entity));
    }
    wits_running_behavior now;
    if (wits_utility_running(r->world, r->entity, &now)) {
        SAY("\n  behavior %s", TEXT(now.behavior));
        ENTITY(now, target), NAME(now, action), NUMBER(now, action_index), NUMBER(now, elapsed), NUMBER(now, score);
    }
    wits_behavior_info info;
    for (uint32_t i = 0; wits_behavior_at(r->world, definition, i, &info); i++) {
        double seconds;
        if (wits_utility_time_since_run(r->world, r->entity, info.name, &seconds)) {
            SAY("\n  ran %s %.9g s ago", TEXT(info.name), seconds);
        }
    }
    wits_entity claimant = wits_utility_claimant(r->world, r->entity);
    if (claimant.id) {
        SAY("\n  taken by #%u", SERIAL(claimant));
    }
    describe_tree(r);
}

static void describe_sight(const reader* r, wits_sight_desc o)
{
    NUMBER(o, sight_radius), NUMBER(o, lose_sight_radius), NUMBER(o, half_angle), NUMBER(o, auto_success_range);
    NUMBER(o, pov_backward_offset), NUMBER(o, near_clip_radius), NUMBER(o, trace_channel), NUMBER(o, notice_time);
    NUMBER(o, notice_time_near), NUMBER(o, calm_time), NUMBER(o, alertness), NAME(o, alertness_key);
}

static void describe_sense(const reader* r, int32_t sense)
{
    wits_sense_desc desc;
    const void* options;
    if (wits_get_sense(r->world, r->entity, sense, &desc, sizeof desc, &options) != WITS_OK) {
        return;
    }
    SAY("\n  sense %s enabled=%u", wits_sense_name(r->world, sense),
        wits_enabled_senses(r->world, r->entity) >> sense & 1);
    NUMBER(desc, starts_enabled), NUMBER(desc, max_age), NUMBER(desc, notify), NUMBER(desc, detect);
    NUMBER(desc, debug_color);
    if (sense == WITS_SENSE_SIGHT) {
        describe_sight(r, *(const wits_sight_desc*)options);
    } else if (sense == WITS_SENSE_HEARING) {
        const wits_hearing_desc* o = options;
        NUMBER(*o, hearing_range), NUMBER(*o, occluded_range_scale);
    } else if (sense == WITS_SENSE_PREDICTION) {
        const wits_prediction_desc* o = options;
        NUMBER(*o, require_known), NUMBER(*o, clamp_to_navigation);
    } else if (sense == wits_sense_find(r->world, "trail")) {
        const wits_trail_desc* o = options;
        NUMBER(*o, range), NUMBER(*o, spacing), NUMBER(*o, lifetime);
    }
}

static void describe_target(const reader* r, wits_entity entity)
{
    wits_target target;
    if (!wits_get_target(r->world, r->entity, entity, &target)) {
        return;
    }
    SAY("\n  knows #%u attitude=%u", SERIAL(entity), wits_attitude(r->world, r->entity, entity));
    VECTOR(target, position), NUMBER(target, awareness);
    for (int32_t sense = 0; wits_sense_name(r->world, sense); sense++) {
        wits_stimulus s;
        if (wits_get_stimulus(r->world, r->entity, entity, sense, &s)) {
            SAY("\n    by %s", wits_sense_name(r->world, sense));
            NAME(s, tag), NUMBER(s, age), NUMBER(s, sensed), NUMBER(s, expired), NUMBER(s, strength);
            VECTOR(s, position), VECTOR(s, receiver_position);
        }
    }
}

static void describe_listener(const reader* r, const wits_entity* entities, uint32_t count)
{
    wits_listener_desc o;
    if (wits_listener_get(r->world, r->entity, &o, sizeof o) != WITS_OK) {
        return;
    }
    SAY("\n  listener %u", (unsigned)wits_listener_id(r->world, r->entity));
    NUMBER(o, forget_expired), NUMBER(o, max_records), NUMBER(o, dominant_sense), NUMBER(o, share_senses);
    NUMBER(o, share_range), NUMBER(o, share_interval), NUMBER(o, share_min_awareness), NAME(o, attitude_callback);
    for (int32_t sense = 0; wits_sense_name(r->world, sense); sense++) {
        describe_sense(r, sense);
    }
    describe_target(r, (wits_entity){0});
    for (uint32_t i = 0; i < count; i++) {
        describe_target(r, entities[i]);
    }
}

static void describe_mover(const reader* r)
{
    wits_mover_desc o;
    wits_move_info move;
    if (wits_mover_get(r->world, r->entity, &o, sizeof o) != WITS_OK) {
        return;
    }
    SAY("\n  mover");
    NUMBER(o, max_speed), NUMBER(o, turn_rate), NUMBER(o, braking_distance), NUMBER(o, waypoint_radius);
    NUMBER(o, reach_height), NUMBER(o, project_horizontal), NUMBER(o, project_vertical), NAME(o, default_nav_filter);
    NUMBER(o, block_distance), NUMBER(o, block_samples), NUMBER(o, block_interval), NUMBER(o, off_path_distance);
    NUMBER(o, repath_distance), NUMBER(o, repath_interval), NUMBER(o, path_timeout), NUMBER(o, avoidance);
    NUMBER(o, avoidance_horizon), NUMBER(o, avoidance_patience);
    assert_int_equal(wits_move_get(r->world, r->entity, &move, sizeof move), WITS_OK);
    SAY("\n  move %s", wits_mover_state_name(move.state));
    NUMBER(move, request), NUMBER(move, last_request), NUMBER(move, last_result), NUMBER(move, last_reason);
    ENTITY(move, goal_entity), VECTOR(move, goal), NUMBER(move, next_point), NUMBER(move, partial);
    NUMBER(move, on_link), NUMBER(move, reached_goal);
    for (uint32_t i = 0; i < move.point_count; i++) {
        VECTOR(move.points[i], position);
    }
}

static void describe_work(const reader* r)
{
    for (uint32_t slot = 0; slot < WITS_SLOT_COUNT; slot++) {
        wits_focus focus;
        if (wits_get_focus(r->world, r->entity, slot, &focus) == WITS_OK && focus.kind != WITS_FOCUS_NONE) {
            SAY("\n  focus %u", slot);
            NUMBER(focus, kind), VECTOR(focus, vector), ENTITY(focus, entity), NAME(focus, key), NUMBER(focus, live);
        }
    }
    for (uint32_t request = 1; request <= LAST_REQUEST; request++) {
        uint32_t state = wits_ai_task_state(r->world, r->entity, request);
        if (state != WITS_AI_TASK_FINISHED) {
            SAY("\n  AI task %u %s", request, wits_ai_task_state_name(state));
        }
    }
    const char* resources[] = {"movement", "logic", "hands"};
    for (uint32_t i = 0; i < WITS_COUNT(resources); i++) {
        if (wits_is_locked(r->world, r->entity, wits_name_of(resources[i]))) {
            SAY("\n  locked %s", resources[i]);
        }
    }
    wits_vec3 point;
    float radius;
    if (wits_claim_get(r->world, r->entity, &point, &radius)) {
        SAY("\n  claim %.9g,%.9g,%.9g radius=%.9g", point.x, point.y, point.z, radius);
    }
}

void describe_state(wits_world* world, sandbox_text* out)
{
    reader* r = &(reader){.world = world, .out = out};
    SAY("step %u, at %.9g s", (unsigned)wits_step_count(world), wits_now(world));
    for (uint32_t request = 1; request <= LAST_REQUEST; request++) {
        if (wits_query_pending(world, request)) {
            SAY("\npending query %u", request);
        }
    }
    wits_entity entities[MOST];
    uint32_t count = wits_entity_list(world, entities, MOST);
    assert_in_range(count, 1, MOST);
    for (uint32_t i = 0; i < count; i++) {
        r->entity = entities[i];
        describe_body(r);
        describe_keys(r);
        describe_brain(r);
        describe_listener(r, entities, count);
        describe_mover(r);
        describe_work(r);
    }
    SAY("\n");
}
