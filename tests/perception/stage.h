// What perception's tests share: listeners, reports, a wall, and the events as text.
#pragma once
#include "support/support.h"
#include "wits/backends.h"
#include "wits/custom_senses.h"
#include "wits/sight.h"

#include <math.h>
#include <string.h>

#define AT(x, y, z) ((wits_vec3){x, y, z})
#define NOBODY ((wits_entity){0})

// A named character that faces +Z, with its eye and its centre both 1 m up so that distances are easy to read.
wits_entity person(rig* r, const char* name, wits_vec3 position, int32_t team);
// The same, spawned from the agent definition `a`.
wits_entity agent(rig* r, const char* name, wits_vec3 position, int32_t team);
// Loads `{agents: {a: DEFINITION}}`, and spawns it as "guard" at the origin on team 1.
wits_entity guard_with(rig* r, const char* definition);

void place(rig* r, wits_entity entity, wits_vec3 position);
// Changes one field of an entity's desc, or of the world's settings.
#define SET_PROPERTY(r, entity, field, value)                                                                          \
    do {                                                                                                               \
        wits_entity_desc changed = properties(r, entity);                                                              \
        changed.field = (value);                                                                                       \
        assert_ok(r, wits_entity_set((r)->world, entity, &changed));                                                   \
    } while (0)
#define SET_SETTING(r, field, value)                                                                                   \
    do {                                                                                                               \
        wits_settings changed;                                                                                         \
        wits_settings_get((r)->world, &changed, sizeof changed);                                                       \
        changed.field = (value);                                                                                       \
        assert_ok(r, wits_settings_set((r)->world, &changed));                                                         \
    } while (0)

// A wall in the plane of `z`, from `min_x` to `max_x` and up to `top`, that notes the rays it is asked about.
typedef struct wall {
    float z, min_x, max_x, top;
    wits_entity entity;
    uint32_t ray_count;
    wits_ray last_ray;
} wall;

bool wall_blocks(const wall* w, wits_vec3 from, wits_vec3 to);
void build_wall(rig* r, wall* w);

// Workers that need no threads: they take small ranges, last first.
void use_backward_workers(rig* r);

wits_noise_report noise_at(wits_vec3 position, wits_entity instigator);
wits_damage_report damage_to(wits_entity victim, wits_entity instigator);
wits_touch_report touch_of(wits_entity receiver, wits_entity other);
wits_team_report team_report(wits_entity broadcaster, wits_entity target);
wits_stimulus_report stimulus_for(wits_entity listener, int32_t sense, wits_entity target);
void make_noise(rig* r, wits_vec3 position, wits_entity instigator);
void hurt(rig* r, wits_entity victim, wits_entity instigator);

// Each takes one step of 0.1 s and tells its events, such as "guard: +sight thief, -sight cat, forgot dog".
// + is sensed, - lost and ~ expired, and a dead target has a cross after it. The first tells only of stimuli and
// forgetting; the second also of "updated N", "noticed" and "dismissed".
const char* next_news(rig* r);
const char* next_events(rig* r);
#define assert_news(r, text) assert_string_equal(next_news(r), text)
// Takes `count` steps, in which nothing is sensed, lost or forgotten.
#define assert_quiet(r, count)                                                                                         \
    for (int quiet = 0; quiet < (count); quiet++) {                                                                    \
        assert_news(r, "");                                                                                            \
    }

bool sees_after_step(rig* r, wits_entity listener, wits_entity target);
// Each fails the test if there is none.
wits_stimulus slot_of(rig* r, wits_entity listener, wits_entity target, int32_t sense);
wits_target record_of(rig* r, wits_entity listener, wits_entity target);
bool knows(rig* r, wits_entity listener, wits_entity target);
const char* sight_outcome(rig* r, wits_entity listener, wits_entity target);
wits_perception_stats perception_stats(rig* r);

#define assert_at(actual, x, y, z) check_at((actual), AT(x, y, z), __FILE__, __LINE__)
void check_at(wits_vec3 actual, wits_vec3 expected, const char* file, int line);

// The call must fail with that result, say why in words that contain `part`, and change nothing.
#define assert_refused(r, call, result, part)                                                                          \
    do {                                                                                                               \
        uint64_t hash_before = wits_world_hash((r)->world);                                                            \
        assert_int_equal(call, result);                                                                                \
        assert_contains(wits_last_error((r)->world), part);                                                            \
        assert_int_equal(wits_world_hash((r)->world), hash_before);                                                    \
    } while (0)
