// A survey's state, shared by the files that judge a place and a way.
#pragma once
#include "builder.h"
#include "heightfield.h"
#include "wits/adapters/survey.h"

// How many tiles' heightfields a survey keeps at once.
#define WITSI_SURVEY_TILES 48

struct wits_survey {
    wits_mesh mesh;        // The level and its pieces.
    witsi_builder builder; // For the walker's size alone.
    const wits_navigation* navigation;
    wits_walker walker;
    witsi_heightfield fields[WITSI_SURVEY_TILES];
    uint32_t tile_indices[WITSI_SURVEY_TILES];
    uint32_t field_count, oldest;
    bool failed; // Memory ran out.
};

// A column of the world, in the heightfield of its tile.
typedef struct witsi_survey_column {
    const witsi_heightfield* field; // Null if there is no such tile.
    int32_t x, z;
    uint32_t index;
} witsi_survey_column;

// `x` and `z` are in cells from the world's origin. Without `may_replace`, a tile for which there is no room is
// missing.
witsi_survey_column witsi_survey_column_at(wits_survey* survey, double x, double z, bool may_replace);
void witsi_survey_drop_fields(wits_survey* survey);

// Judges a span that is ground, at a point of its column.
wits_finding witsi_judge_span(const wits_survey* survey, const witsi_heightfield* field, uint32_t span,
                              witsi_vec2 point);

// Judges a column's highest ground from `low` to `high`, at a point of it.
wits_finding witsi_judge_column(const wits_survey* survey, witsi_survey_column column, witsi_vec2 point, float low,
                                float high);
