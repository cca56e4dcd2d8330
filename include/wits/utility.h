// The utility brain: it scores behaviors, picks one and runs its actions. wits_set_archetype gives an agent one.
//
// Its actions are tasks (nodes.h). Considerations and target sources only read, run on the stepping thread and have no
// memory. Start each callbacks struct from zeros and set `struct_size`.
#pragma once
#include "wits/nodes.h"

/// What a consideration returns when there is nothing to read. Its value is then 0, whatever its curve.
#define WITS_NO_INPUT (-3.402823466e+38f)
/// What it returns to stand for its own `input_max`.
#define WITS_FULL_INPUT 3.402823466e+38f

typedef struct wits_consideration_callbacks {
    uint32_t struct_size;
    /// Whether wits may leave out calls that cannot change the choice, and make the rest in any order.
    wits_bool skippable;
    /// The raw number for the call's agent, behavior and target. A non-finite one counts as missing, and warns once.
    /// Without it, the raw number is the type's first option, or the value of the key that this names. That is fastest.
    float (*input)(const wits_call* call);
    /// Whether it reads the call's target unless its option `key` is given. Loading warns if there is neither.
    wits_bool reads_target;
    uint32_t reserved;
} wits_consideration_callbacks;

typedef struct wits_targets_callbacks {
    uint32_t struct_size;
    wits_bool skippable; ///< As for a consideration.
    /// Writes up to `capacity` entities in any order, and returns how many there are. If that is more than `capacity`,
    /// it is called once more with enough room. wits removes the dead and the duplicates, and scores the nearest.
    uint32_t (*list)(const wits_call* call, wits_entity* targets, uint32_t capacity);
} wits_targets_callbacks;

WITS_API wits_result wits_register_consideration(wits_world* world, const wits_type_desc* type,
                                                 const wits_consideration_callbacks* callbacks);
WITS_API wits_result wits_register_targets(wits_world* world, const wits_type_desc* type,
                                           const wits_targets_callbacks* callbacks);

/// For a `list` callback: writes up to `capacity` of the other entities within `radius` of the agent, where it takes
/// them to be (wits_locate), and returns how many there are.
WITS_API uint32_t wits_call_nearby(const wits_call* call, float radius, bool live, wits_entity* entities,
                                   uint32_t capacity);

/// The seconds of the brain's time since the behavior last ended. False if it has not since the brain started.
WITS_API bool wits_utility_time_since_run(const wits_world* world, wits_entity agent, wits_name behavior,
                                          double* seconds);

/// The agent whose running behavior has claimed the entity as its target, or none.
WITS_API wits_entity wits_utility_claimant(const wits_world* world, wits_entity target);

/// Has the brain score its behaviors again at its next turn, or as soon as the running one may be interrupted.
WITS_API wits_result wits_utility_request_rethink(wits_world* world, wits_entity agent);

/// Ends the running behavior at the brain's next turn, whatever protects it. `reason` may be null.
WITS_API wits_result wits_utility_interrupt(wits_world* world, wits_entity agent, const char* reason);

/// How a behavior ended: the `code` of a behavior_ended event.
enum { WITS_OUTCOME_COMPLETED, WITS_OUTCOME_FAILED, WITS_OUTCOME_BAD_CONTEXT, WITS_OUTCOME_INTERRUPTED };

/// What became of a candidate.
enum {
    WITS_VERDICT_CHOSEN,           ///< It was picked, or it was running and stays.
    WITS_VERDICT_IN_BAND,          ///< It is within `selection_range` of the best.
    WITS_VERDICT_BELOW_BAND,       ///< It is more than `selection_range` below the best, or was running and is beaten.
    WITS_VERDICT_LOWER_PRIORITY,   ///< A higher tier has an eligible candidate.
    WITS_VERDICT_NOT_BEST_TARGET,  ///< Its behavior scores better with another target.
    WITS_VERDICT_BELOW_COMMITMENT, ///< It is not far enough ahead of the running one, or `min_run_time` is not over.
    WITS_VERDICT_TOO_LOW,          ///< Its score does not exceed both 0 and `min_score`.
    WITS_VERDICT_COOLDOWN,
    WITS_VERDICT_VETOED,    ///< By the filter named in `veto`, which is its last reading.
    WITS_VERDICT_CLAIMED,   ///< Another agent has claimed its target.
    WITS_VERDICT_NO_TARGET, ///< Stands for a behavior whose `targets` gave none.
};

enum { WITS_ROLE_SCORE, WITS_ROLE_FILTER, WITS_ROLE_BOTH };

/// What one consideration gave for one candidate.
typedef struct wits_reading {
    wits_name name; ///< Its `label`, or else its type and key, such as "key hunger".
    uint32_t role;
    wits_bool missing; ///< Its input was missing or not finite, and the three numbers are 0.
    float raw;
    float normalized; ///< From 0 to 1: the curve's x.
    float value;      ///< After the curve and `invert`.
    wits_bool kept;   ///< It is `entry_only`, and these are its numbers from when the behavior was chosen.
} wits_reading;

/// A behavior with one of its targets.
typedef struct wits_candidate {
    wits_name behavior;
    wits_entity target;
    wits_name veto;
    const wits_reading* readings; ///< In the behavior's order, up to a veto.
    uint32_t reading_count;
    uint32_t index; ///< The behavior's place in the archetype.
    int32_t priority;
    uint32_t verdict;
    float combined; ///< Before `weight`.
    float score;
    wits_bool incumbent;       ///< It was running when it was scored.
    uint32_t unscored_targets; ///< How many of the behavior's targets `max_targets` left out.
} wits_candidate;

/// One scoring of all of an agent's behaviors but the fallback.
typedef struct wits_evaluation {
    wits_name archetype;
    uint64_t step;
    double time;                      ///< The world's.
    const wits_candidate* candidates; ///< In behavior order, and then from the nearest target.
    uint32_t candidate_count;
    float score_to_beat; ///< What a challenger of the incumbent's priority had to exceed. Zero with no incumbent.
} wits_evaluation;

/// Scores as the brain would now, but picks nothing, draws no random number and changes nothing.
/// What `evaluation` points to is valid until the next call of this function.
WITS_API wits_result wits_utility_evaluate(wits_world* world, wits_entity agent, wits_evaluation* evaluation);

/// The latest evaluation that the brain of a watched agent made, if there is one. Valid until the next step.
WITS_API bool wits_utility_latest(const wits_world* world, wits_entity agent, wits_evaluation* evaluation);

typedef struct wits_running_behavior {
    wits_name behavior;
    wits_entity target;
    wits_name action;      ///< The type of the action that runs or starts next.
    double elapsed;        ///< Seconds since the behavior started.
    uint32_t index;        ///< The behavior's place in the archetype.
    uint32_t action_index; ///< The action's place in the behavior.
    float score;           ///< When it was chosen.
    wits_bool aborting;    ///< It is waiting for its action to wind down.
} wits_running_behavior;

/// Whether the agent has a utility brain that is running a behavior, and which.
WITS_API bool wits_utility_running(const wits_world* world, wits_entity agent, wits_running_behavior* running);

typedef struct wits_behavior_outcome {
    wits_name behavior;
    wits_entity target;
    /// Why it did not complete: "action", "target_died", "outscored", "ineligible", "stopped", or "interrupt".
    wits_name cause;
    /// More about that: the action's type, the challenger, the filter that vetoed, or the reason that the host gave.
    wits_name culprit;
    uint64_t event; ///< Its behavior_ended event.
    double time;    ///< The world's.
    uint32_t outcome;
    uint32_t reserved;
} wits_behavior_outcome;

#define WITS_KEPT_OUTCOMES 16

/// How a watched agent's behaviors ended, from the latest at `index` 0. False past the last that is kept.
WITS_API bool wits_utility_outcome(const wits_world* world, wits_entity agent, uint32_t index,
                                   wits_behavior_outcome* outcome);

/// A behavior as its archetype has it. Pointers are valid until the next reload.
typedef struct wits_behavior_info {
    wits_name name;
    wits_place place;
    const wits_item* targets; ///< Null if it has none.
    wits_items actions;
    uint32_t consideration_count;
    int32_t priority;
    float weight;
    wits_bool is_fallback;
} wits_behavior_info;

typedef struct wits_consideration_info {
    wits_name name; ///< As in its readings.
    const wits_item* item;
    const wits_item* curve; ///< For wits_curve_value.
    uint32_t role;
    float input_min, input_max;
    float filter_threshold;
    wits_bool invert;
    wits_bool entry_only;
} wits_consideration_info;

/// Each describes the one with that index, and returns false past the last or for an unknown archetype.
/// A fallback that is not among the archetype's `behaviors` comes after them.
WITS_API bool wits_behavior_at(const wits_world* world, wits_name archetype, uint32_t index, wits_behavior_info* info);
WITS_API bool wits_consideration_at(const wits_world* world, wits_name archetype, uint32_t behavior, uint32_t index,
                                    wits_consideration_info* info);

/// Such as "below_band" and "completed". Null past the last.
WITS_API const char* wits_verdict_name(uint32_t verdict);
WITS_API const char* wits_outcome_name(uint32_t outcome);

/// The y of an item of WITS_SORT_CURVE, with `x` clamped to 0..1. A null curve is `linear`.
/// To sample a curve from a document, read it as an option of type WITS_OPTION_ITEM with wits_read_options.
WITS_API float wits_curve_value(const wits_item* curve, float x);
