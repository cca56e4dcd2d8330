// Sight: its options, how a source is checked for line of sight, and why something is not seen.
#pragma once
#include "wits/senses.h"

/// The options of WITS_SENSE_SIGHT, for wits_configure_sense. The cone follows the entity's `look_direction`.
typedef struct wits_sight_desc {
    uint32_t struct_size;
    float sight_radius;        ///< Metres at which a target is first seen.
    float lose_sight_radius;   ///< Metres at which a seen target is lost: at least sight_radius, or -1 for 5 more.
    float half_angle;          ///< Degrees from straight ahead to the cone's edge, 0 to 180.
    float auto_success_range;  ///< A seen target stays seen within this many metres of where it was last traced.
    float pov_backward_offset; ///< Moves the cone's apex behind the eye.
    float near_clip_radius;    ///< Blind metres around the apex.
    int32_t trace_channel;     ///< Passed to the host's rays.
    double notice_time;        ///< Seconds in sight, at sight_radius, until awareness is 1. Zero is at once.
    double notice_time_near;   ///< The same at no distance, or -1 for notice_time.
    double calm_time;          ///< Seconds out of sight for awareness to fall from 1 to 0.
    float alertness;           ///< Scales how fast awareness rises.
    uint32_t reserved;
    wits_name alertness_key; ///< A number key that is read in place of `alertness`, or zero.
} wits_sight_desc;

WITS_API void wits_sight_defaults(wits_sight_desc* desc, uint32_t size);

#define WITS_MAX_SIGHT_POINTS 8

/// Has sight trace to these offsets from the entity's position, which turn with its yaw, in place of its centre.
/// The first clear one is the point seen. A count of zero goes back to the centre.
WITS_API wits_result wits_set_sight_points(wits_world* world, wits_entity source, const wits_vec3* points,
                                           uint32_t count);

enum { WITS_HIDDEN, WITS_VISIBLE, WITS_VISIBILITY_PENDING };

typedef struct wits_visibility_question {
    wits_entity listener, source;
    uint64_t step; ///< In which it was asked. The bits from 44 up tell it from a question that a restore abandoned.
    wits_vec3 eye;
    wits_bool seen; ///< The listener sees it now.
} wits_visibility_question;

typedef struct wits_visibility_answer {
    uint32_t result;
    wits_vec3 position; ///< The point seen.
    float strength;
    uint32_t traces; ///< What it cost. Counted as at least 1.
} wits_visibility_answer;

/// Decides line of sight to a source that is in range and in the cone. `answer` starts as hidden, with the source's
/// centre and strength 1. It only reads, and runs on the stepping thread.
typedef void wits_visibility_fn(void* user, const wits_world* world, const wits_visibility_question* question,
                                wits_visibility_answer* answer);

/// Names a visibility callback. Saves hold the name, so register it again before restoring.
WITS_API wits_result wits_register_visibility_callback(wits_world* world, const char* name,
                                                       wits_visibility_fn* callback, void* user);

/// Has the named callback replace the source's traces. Zero goes back to them.
WITS_API wits_result wits_set_visibility_callback(wits_world* world, wits_entity source, wits_name callback);

/// Answers, as visible or hidden, a copy of a question that the callback left pending. A late answer is ignored.
WITS_API wits_result wits_answer_visibility(wits_world* world, const wits_visibility_question* question,
                                            const wits_visibility_answer* answer);

enum {
    WITS_SIGHT_SENSE_DISABLED,
    WITS_SIGHT_NOT_A_SOURCE,
    WITS_SIGHT_ATTITUDE,
    WITS_SIGHT_OUT_OF_RANGE,
    WITS_SIGHT_AUTO_SUCCESS,
    WITS_SIGHT_NEAR_CLIPPED,
    WITS_SIGHT_OUTSIDE_CONE,
    WITS_SIGHT_AWAITING_BUDGET,
    WITS_SIGHT_PENDING,
    WITS_SIGHT_BLOCKED,
    WITS_SIGHT_VISIBLE,
};

typedef struct wits_sight_explanation {
    uint32_t outcome;
    uint32_t attitude;
    float distance, range;   ///< From the eye to the centre, and the most that it may be.
    float angle, half_angle; ///< Degrees off the cone's axis, and the most that it may be.
    uint32_t waited;         ///< Updates for which the pair has gone without its check.
    wits_bool has_blocker;   ///< It is blocked, and the host's `sweep` found where.
    wits_entity blocker;     ///< None for the level itself.
    wits_vec3 blocked_at;
    uint32_t reserved;
} wits_sight_explanation;

/// Works out what the latest sight update made of one pair. It changes nothing.
WITS_API wits_result wits_explain_sight(wits_world* world, wits_entity listener, wits_entity entity,
                                        wits_sight_explanation* explanation);

/// Such as "outside_cone". Null past the last.
WITS_API const char* wits_sight_outcome_name(uint32_t outcome);

typedef struct wits_perception_stats {
    uint32_t struct_size;
    uint32_t listeners;
    uint32_t traces;        ///< Spent by the latest sight update.
    uint32_t pairs_waiting; ///< Left unchecked by its budget.
    uint32_t longest_wait;  ///< In updates, among those.
    uint32_t pairs_pending; ///< Waiting for the host's answer.
    uint64_t total_traces;  ///< By sight and hearing, in all steps so far.
} wits_perception_stats;

WITS_API void wits_perception_get_stats(const wits_world* world, wits_perception_stats* stats, uint32_t size);
