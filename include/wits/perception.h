// Perception: listeners, what they remember, how they regard others, and trackers that put that on the blackboard.
//
// A listener belongs to one entity and is addressed by it. wits/senses.h gives it senses and reports what happens.
#pragma once
#include "wits/options.h"

/// Sense ids. The stock `trail` sense and the host's own follow these.
enum {
    WITS_SENSE_ANY = -1,
    WITS_SENSE_SIGHT,
    WITS_SENSE_HEARING,
    WITS_SENSE_DAMAGE,
    WITS_SENSE_TOUCH,
    WITS_SENSE_TEAM,
    WITS_SENSE_PREDICTION,
    WITS_BUILT_IN_SENSES,
};

#define WITS_MAX_SENSES 32
#define WITS_SENSE_BIT(sense) (1u << (sense))

/// A sense's id, or WITS_SENSE_ANY for an unknown name.
WITS_API int32_t wits_sense_find(const wits_world* world, const char* name);
/// Null for an unknown id.
WITS_API const char* wits_sense_name(const wits_world* world, int32_t sense);

enum { WITS_HOSTILE, WITS_NEUTRAL, WITS_FRIENDLY };

/// A set of attitudes has a bit for each. As a WITS_OPTION_FLAGS option it takes WITS_ATTITUDE_CHOICES.
#define WITS_ATTITUDE_BIT(attitude) (1u << (attitude))
#define WITS_ANY_ATTITUDE 8u
#define WITS_ATTITUDE_CHOICES "hostile|neutral|friendly|any"

/// Returns how `listener` regards `other`. It only reads, and runs on the thread that asks.
typedef uint32_t wits_attitude_fn(void* user, const wits_world* world, wits_entity listener, wits_entity other);

/// Names an attitude function. Saves hold the name, so register it again before restoring.
WITS_API wits_result wits_register_attitude_callback(wits_world* world, const char* name, wits_attitude_fn* callback,
                                                     void* user);

/// Replaces the world's attitude function. Zero is the default: neutral if either has no team, friendly within a team,
/// and otherwise hostile.
WITS_API wits_result wits_set_attitude_callback(wits_world* world, wits_name callback);

/// Sets how one team regards another, but not the reverse. Either may be WITS_NO_TEAM.
WITS_API wits_result wits_set_attitude(wits_world* world, int32_t from_team, int32_t to_team, uint32_t attitude);
WITS_API wits_result wits_clear_attitude(wits_world* world, int32_t from_team, int32_t to_team);

/// By the listener's own function, else the pair of teams, else the world's function. Neutral if either is dead.
WITS_API uint32_t wits_attitude(const wits_world* world, wits_entity listener, wits_entity other);

/// Table "listener".
typedef struct wits_listener_desc {
    uint32_t struct_size;
    wits_bool forget_expired;  ///< Forget a target once all its slots have expired.
    int32_t max_records;       ///< Targets remembered, beside those in sight. Hostile and tracked ones go last.
    int32_t dominant_sense;    ///< The sense whose position is preferred, or WITS_SENSE_ANY.
    uint32_t share_senses;     ///< WITS_SENSE_BITs whose hostile targets are reported to the team.
    float share_range;         ///< Metres. Zero is unlimited.
    double share_interval;     ///< Seconds between reports of one target.
    float share_min_awareness; ///< A sighting is shared only from this awareness on.
    uint32_t reserved;
    wits_name attitude_callback; ///< Its own attitude function, or zero.
} wits_listener_desc;

WITS_API void wits_listener_defaults(wits_listener_desc* desc, uint32_t size);

/// Gives the entity a listener, or changes the one it has. `desc` may be null for the defaults. Configuring a sense or
/// adding a tracker also makes one.
WITS_API wits_result wits_listener_set(wits_world* world, wits_entity entity, const wits_listener_desc* desc);
WITS_API wits_result wits_listener_get(wits_world* world, wits_entity entity, wits_listener_desc* desc, uint32_t size);

/// Discards its senses, trackers, memory and undelivered stimuli, with no event. Others still perceive the entity.
WITS_API wits_result wits_listener_remove(wits_world* world, wits_entity entity);

/// Listeners take their turns by ascending id, and no id is used twice. Zero for an entity with no listener.
WITS_API uint64_t wits_listener_id(const wits_world* world, wits_entity entity);

/// The latest that one sense has told a listener of one target.
typedef struct wits_stimulus {
    wits_entity target; ///< None for a noise or damage with no instigator.
    wits_name tag;
    double age; ///< Seconds. A target in sight stays at zero.
    int32_t sense;
    wits_bool sensed; ///< False once it is lost or expired.
    wits_bool expired;
    float strength;
    wits_vec3 position;
    wits_vec3 receiver_position;
} wits_stimulus;

/// A listener's record of one target.
typedef struct wits_target {
    wits_entity entity;
    wits_vec3 position;     ///< Its last known position.
    float awareness;        ///< From 0 to 1.
    uint32_t active_senses; ///< WITS_SENSE_BITs of the slots that are sensed. It is perceived while there is any.
    uint32_t known_senses;  ///< Of all its slots, lost and expired ones included.
} wits_target;

// The functions that take a const world only read, and treat an entity with no listener as knowing nothing.

/// Writes up to `capacity` of the listener's live targets in entity order, and returns how many there are.
/// They are those perceived, or with `include_known` all those known, through `sense` and with one of the `attitudes`.
WITS_API uint32_t wits_list_targets(const wits_world* world, wits_entity listener, int32_t sense, uint32_t attitudes,
                                    bool include_known, wits_target* targets, uint32_t capacity);

/// False when the target is unknown. No entity stands for the record of stimuli that had no instigator.
WITS_API bool wits_get_target(const wits_world* world, wits_entity listener, wits_entity target, wits_target* record);

/// One slot of a record, or for WITS_SENSE_ANY the slot that gives its last known position. False if there is none.
WITS_API bool wits_get_stimulus(const wits_world* world, wits_entity listener, wits_entity target, int32_t sense,
                                wits_stimulus* stimulus);

/// Whether that slot is active, or for WITS_SENSE_ANY whether any is.
WITS_API bool wits_perceives(const wits_world* world, wits_entity listener, wits_entity target, int32_t sense);

/// From 0 to 1, and 0 for an unknown target.
WITS_API float wits_awareness(const wits_world* world, wits_entity listener, wits_entity target);

/// In a handler of perception_updated, the targets that it is about, in order of first appearance.
WITS_API const wits_entity* wits_updated_targets(const wits_world* world, uint32_t* count);

/// Each deletes records at once; target_forgotten follows in the next step. The target may be unknown or dead.
WITS_API wits_result wits_forget(wits_world* world, wits_entity listener, wits_entity target);
WITS_API wits_result wits_forget_all(wits_world* world, wits_entity listener);

enum { WITS_SELECT_NEAREST, WITS_SELECT_NEWEST };

/// Table "tracker". A tracker picks one target from a listener's memory and keeps the keys that it names up to date.
typedef struct wits_tracker_desc {
    uint32_t struct_size;
    int32_t sense;     ///< Or WITS_SENSE_ANY.
    uint32_t attitude; ///< A set of attitudes.
    uint32_t select;
    wits_name kind;
    wits_names tags;          ///< The target has all of these. Lists are copied.
    wits_names without_tags;  ///< It has none of these.
    wits_names stimulus_tags; ///< The stimulus has one of these, if there are any.
    float min_strength;
    float min_awareness;
    double hold_time; ///< Seconds for which a live target is kept after the senses lose it.

    wits_name last_key;      ///< Entity: the target that it last let go.
    wits_name lost_key;      ///< Bool: set when it lets go and no other target matches.
    wits_name position_key;  ///< Vector: where the target was sensed.
    wits_name awareness_key; ///< Float.
    wits_name key;           ///< Entity: the current target.
    wits_name alert_key;     ///< Bool: set whenever it takes a new target, or under WITS_SELECT_NEWEST a new stimulus.
} wits_tracker_desc;

WITS_API void wits_tracker_defaults(wits_tracker_desc* desc, uint32_t size);

/// The agent's blackboard must have the keys that the tracker names. Trackers write in the order of adding.
WITS_API wits_result wits_tracker_add(wits_world* world, wits_entity agent, const wits_tracker_desc* desc);

/// Removes all the agent's trackers, and leaves their keys as they are.
WITS_API wits_result wits_trackers_clear(wits_world* world, wits_entity agent);

/// The `code` of a target_forgotten event when `max_records` was the reason. Otherwise it is zero.
enum { WITS_FORGOTTEN_FOR_ROOM = 1 };
