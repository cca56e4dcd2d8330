// Draws one floor of a level as SVG: its navmesh, and why the rest of it cannot be walked on.
#pragma once
#include "sandbox/text.h"
#include "wits/adapters/survey.h"

// A floor is the ground from this many metres above its height to this many below.
#define FLOOR_ABOVE 1.0f
#define FLOOR_BELOW 1.5f

typedef struct floor_plan {
    const wits_navmesh* navmesh;
    wits_survey* survey; // Without one, only the navmesh is drawn.
    wits_walker walker;
    wits_box bounds;           // What to draw. Its heights are those of the floor.
    float scale;               // Pixels to a metre.
    uint32_t shows;            // A bit for each key that the drawing turned out to need.
    wits_vec3 in_largest_area; // Set while it draws.
} floor_plan;

// A line of the legend: an SVG element about the origin, and its meaning.
typedef struct floor_key {
    const char *shape, *text;
} floor_key;

// Draws in pixels from the corner of the bounds, with X to the right and Z downwards.
void floor_plan_draw(floor_plan* plan, sandbox_text* out);

// Each key that the drawing needs in turn, then null. Start `*next` from zero.
const floor_key* floor_plan_key(const floor_plan* plan, uint32_t* next);

// A page of its own, with a title, axes and the legend. It picks the scale.
void floor_plan_write(floor_plan* plan, const char* title, sandbox_text* out);
