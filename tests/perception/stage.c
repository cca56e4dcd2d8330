#include "perception/stage.h"

#include <stdio.h>

static wits_entity_desc person_desc(rig* r, const char* name, wits_vec3 position, int32_t team)
{
    wits_entity_desc desc;
    wits_entity_defaults(&desc, sizeof desc);
    desc.name = named(r, name);
    desc.position = position;
    desc.team = team;
    desc.is_character = true;
    desc.height = 2;
    desc.eye_height = 1;
    return desc;
}

wits_entity person(rig* r, const char* name, wits_vec3 position, int32_t team)
{
    wits_entity_desc desc = person_desc(r, name, position, team);
    wits_entity entity;
    assert_ok(r, wits_entity_create(r->world, &desc, &entity));
    return entity;
}

wits_entity agent(rig* r, const char* name, wits_vec3 position, int32_t team)
{
    wits_entity_desc desc = person_desc(r, name, position, team);
    wits_entity entity;
    assert_ok(r, wits_agent_properties(r->world, named(r, "a"), &desc));
    assert_ok(r, wits_spawn(r->world, named(r, "a"), &desc, &entity));
    return entity;
}

wits_entity guard_with(rig* r, const char* definition)
{
    char yaml[1024];
    snprintf(yaml, sizeof yaml, "agents: {a: %s}", definition);
    load(r, yaml);
    return agent(r, "guard", AT(0, 0, 0), 1);
}

void place(rig* r, wits_entity entity, wits_vec3 position)
{
    assert_ok(r, wits_entity_set_position(r->world, entity, position));
}

bool wall_blocks(const wall* w, wits_vec3 from, wits_vec3 to)
{
    if ((from.z < w->z) == (to.z < w->z)) {
        return false;
    }
    float along = (w->z - from.z) / (to.z - from.z);
    float x = from.x + (to.x - from.x) * along, y = from.y + (to.y - from.y) * along;
    return x >= w->min_x && x <= w->max_x && y <= w->top;
}

static void trace_wall(void* user, uint32_t worker, const wits_ray* rays, uint32_t count, uint8_t* blocked)
{
    (void)worker;
    wall* w = user;
    for (uint32_t i = 0; i < count; i++) {
        blocked[i] = wall_blocks(w, rays[i].from, rays[i].to);
        w->last_ray = rays[i];
        w->ray_count++;
    }
}

static void sweep_wall(void* user, uint32_t worker, const wits_sweep* sweeps, uint32_t count, wits_hit* hits)
{
    (void)worker;
    const wall* w = user;
    for (uint32_t i = 0; i < count; i++) {
        hits[i] = (wits_hit){wall_blocks(w, sweeps[i].from, sweeps[i].to), {sweeps[i].to.x, 1, w->z}, w->entity};
    }
}

void build_wall(rig* r, wall* w)
{
    wits_physics physics = {.struct_size = sizeof physics, .occluded = trace_wall, .sweep = sweep_wall, .user = w};
    assert_ok(r, wits_set_physics(r->world, &physics));
}

wits_noise_report noise_at(wits_vec3 position, wits_entity instigator)
{
    wits_noise_report noise;
    wits_noise_report_defaults(&noise, sizeof noise);
    noise.position = position;
    noise.instigator = instigator;
    return noise;
}

wits_damage_report damage_to(wits_entity victim, wits_entity instigator)
{
    wits_damage_report damage;
    wits_damage_report_defaults(&damage, sizeof damage);
    damage.victim = victim;
    damage.instigator = instigator;
    return damage;
}

wits_touch_report touch_of(wits_entity receiver, wits_entity other)
{
    wits_touch_report touch;
    wits_touch_report_defaults(&touch, sizeof touch);
    touch.receiver = receiver;
    touch.other = other;
    return touch;
}

wits_team_report team_report(wits_entity broadcaster, wits_entity target)
{
    wits_team_report report;
    wits_team_report_defaults(&report, sizeof report);
    report.broadcaster = broadcaster;
    report.target = target;
    return report;
}

wits_stimulus_report stimulus_for(wits_entity listener, int32_t sense, wits_entity target)
{
    wits_stimulus_report report;
    wits_stimulus_report_defaults(&report, sizeof report);
    report.listener = listener;
    report.sense = sense;
    report.target = target;
    return report;
}

void make_noise(rig* r, wits_vec3 position, wits_entity instigator)
{
    wits_noise_report noise = noise_at(position, instigator);
    assert_ok(r, wits_report_noise(r->world, &noise));
}

void hurt(rig* r, wits_entity victim, wits_entity instigator)
{
    wits_damage_report damage = damage_to(victim, instigator);
    assert_ok(r, wits_report_damage(r->world, &damage));
}

// The dead have no desc, so names come from the events of creation.
static const char* name_of_entity(const rig* r, wits_entity entity)
{
    for (uint32_t i = 0; i < r->event_count; i++) {
        if (r->events[i].kind == WITS_EVENT_ENTITY_CREATED && r->events[i].agent.id == entity.id) {
            return wits_name_text(r->world, r->events[i].name);
        }
    }
    return entity.id == 0 ? "nobody" : "someone";
}

static bool describe_event(const rig* r, const wits_event* event, bool all, char* text, size_t size)
{
    const char* target = name_of_entity(r, event->other);
    bool dead = event->other.id != 0 && !(event->flags & WITS_EVENT_TARGET_ALIVE);
    switch (event->kind) {
    case WITS_EVENT_TARGET_UPDATED:
        return snprintf(text, size, "%s%s %s%s",
                        event->flags & WITS_EVENT_SENSED    ? "+"
                        : event->flags & WITS_EVENT_EXPIRED ? "~"
                                                            : "-",
                        wits_name_text(r->world, event->name), target, dead ? "+" : "");
    case WITS_EVENT_TARGET_FORGOTTEN:
        return snprintf(text, size, "forgot %s", target);
    case WITS_EVENT_PERCEPTION_UPDATED:
        return all && snprintf(text, size, "updated %u", event->index);
    case WITS_EVENT_TARGET_NOTICED:
        return all && snprintf(text, size, "noticed %s", target);
    case WITS_EVENT_TARGET_DISMISSED:
        return all && snprintf(text, size, "dismissed %s", target);
    default:
        return false;
    }
}

static void append_text(rig* r, const char* text)
{
    assert_true(buffer_write(&r->text, text, strlen(text)));
}

static const char* tell_next_step(rig* r, bool all)
{
    uint32_t first = r->event_count;
    steps(r, 1);
    buffer_free(&r->text);
    wits_entity speaker = {0};
    for (uint32_t i = first; i < r->event_count; i++) {
        const wits_event* event = &r->events[i];
        char text[128];
        if (!describe_event(r, event, all, text, sizeof text)) {
            continue;
        }
        append_text(r, speaker.id == 0 ? "" : speaker.id == event->agent.id ? ", " : "; ");
        if (speaker.id != event->agent.id) {
            append_text(r, name_of_entity(r, event->agent));
            append_text(r, ": ");
        }
        append_text(r, text);
        speaker = event->agent;
    }
    return r->text.bytes ? r->text.bytes : "";
}

const char* next_news(rig* r)
{
    return tell_next_step(r, false);
}

const char* next_events(rig* r)
{
    return tell_next_step(r, true);
}

bool sees_after_step(rig* r, wits_entity listener, wits_entity target)
{
    steps(r, 1);
    return wits_perceives(r->world, listener, target, WITS_SENSE_SIGHT);
}

wits_stimulus slot_of(rig* r, wits_entity listener, wits_entity target, int32_t sense)
{
    wits_stimulus stimulus = {0};
    assert_true(wits_get_stimulus(r->world, listener, target, sense, &stimulus));
    return stimulus;
}

wits_target record_of(rig* r, wits_entity listener, wits_entity target)
{
    wits_target record = {0};
    assert_true(wits_get_target(r->world, listener, target, &record));
    return record;
}

bool knows(rig* r, wits_entity listener, wits_entity target)
{
    wits_target record;
    return wits_get_target(r->world, listener, target, &record);
}

const char* sight_outcome(rig* r, wits_entity listener, wits_entity target)
{
    wits_sight_explanation explanation;
    assert_ok(r, wits_explain_sight(r->world, listener, target, &explanation));
    return wits_sight_outcome_name(explanation.outcome);
}

wits_perception_stats perception_stats(rig* r)
{
    wits_perception_stats stats;
    wits_perception_get_stats(r->world, &stats, sizeof stats);
    return stats;
}

void check_at(wits_vec3 actual, wits_vec3 expected, const char* file, int line)
{
    check_near(actual.x, expected.x, 0.001, file, line);
    check_near(actual.y, expected.y, 0.001, file, line);
    check_near(actual.z, expected.z, 0.001, file, line);
}

#define WORKERS 3

static void* run_backwards(void* user, wits_job_fn* job, void* context, uint32_t count)
{
    (void)user;
    for (uint32_t end = count; end > 0; end -= end < 7 ? end : 7) {
        job(context, end < 7 ? 0 : end - 7, end, end % WORKERS);
    }
    return NULL;
}

static void wait_for_nothing(void* user, void* handle)
{
    (void)user, (void)handle;
}

void use_backward_workers(rig* r)
{
    wits_jobs jobs = {sizeof jobs, WORKERS, run_backwards, wait_for_nothing, NULL};
    assert_ok(r, wits_set_jobs(r->world, &jobs));
}
