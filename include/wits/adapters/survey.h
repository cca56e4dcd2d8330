// Says why a place is not on a navmesh, or why two places are not connected. It is for tools. Link wits::recast.
//
// A survey samples the level again as the navmesh's builder did. Use it on one thread at a time. A failed call writes
// the cause to `error` unless that is null.
#pragma once
#include "wits/adapters/recast.h"

typedef struct wits_survey wits_survey;

/// What a survey finds. Where a finding has a `measure` and a `limit`, they are in metres unless it says otherwise.
enum {
    WITS_GROUND_WALKABLE,
    WITS_GROUND_MISSING,       ///< There is no surface there.
    WITS_GROUND_TOO_STEEP,     ///< The slope and max_slope, in degrees.
    WITS_GROUND_FACES_DOWN,    ///< Its triangle is wound the wrong way round.
    WITS_GROUND_TOO_LOW,       ///< The headroom and the walker's height.
    WITS_GROUND_SOLID,         ///< It is in a wall, a box or a closed mesh.
    WITS_GROUND_NEAR_WALL,     ///< The distance and the walker's radius.
    WITS_GROUND_NEAR_LEDGE,    ///< The distance and the walker's radius.
    WITS_GROUND_TOO_SMALL,     ///< It is a scrap of ground that leads nowhere.
    WITS_GROUND_OBSTACLE,      ///< An obstacle or a shut door takes it away.
    WITS_GROUND_STEP_TOO_HIGH, ///< The step and the walker's climb.
    WITS_GROUND_TOO_NARROW,    ///< The width of the gap or the ledge, and the walker's.
    WITS_GROUND_VERDICT_COUNT
};

typedef struct wits_finding {
    uint32_t verdict; ///< A WITS_GROUND_.
    wits_vec3 position;
    float measure, limit;
} wits_finding;

/// Surveys the level with the pieces that it has now. The navmesh must outlive the survey. One from a baked level is
/// refused, since it has no triangles.
WITS_API wits_result wits_survey_create(const wits_navmesh* navmesh, wits_walker walker, wits_survey** survey,
                                        wits_error* error);
WITS_API void wits_survey_destroy(wits_survey* survey);

/// Judges the highest ground that is from `up` metres above the point to `down` metres below it.
WITS_API wits_result wits_survey_place(wits_survey* survey, wits_vec3 point, float up, float down,
                                       wits_finding* finding, wits_error* error);

/// Finds what keeps a walker at `from` from `to`, both of which are on the navmesh: the barrier nearest to `from` on
/// the way that has the fewest and slightest. WITS_GROUND_WALKABLE means that there is none.
WITS_API wits_result wits_survey_way(wits_survey* survey, wits_vec3 from, wits_vec3 to, wits_finding* finding,
                                     wits_error* error);
