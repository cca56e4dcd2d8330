// The questions of `wits probe` that a survey answers.
#pragma once
#include "wits/adapters/survey.h"

#include <stdbool.h>

typedef struct probed_ground {
    const wits_navmesh* navmesh;
    wits_survey* survey;
    wits_walker walker;
} probed_ground;

// Each prints a line, or returns false after saying what went wrong.
bool probe_explain_place(const probed_ground* ground, wits_vec3 point);
bool probe_explain_way(const probed_ground* ground, wits_vec3 from, wits_vec3 to);

// Writes an SVG of the floor at a height, or with a NaN, of the ground at the heights of the largest area.
bool probe_draw_floor(const probed_ground* ground, wits_box level, double floor, const char* title, const char* path);
