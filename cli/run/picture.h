// A run as an SVG seen from above. picture.c gathers what to show while it runs, and canvas.c draws that.
#pragma once
#include "cli/run/story.h"

typedef struct picture picture;

// What a picture is limited to.
typedef struct picture_range {
    double from, to; // Seconds of the run.
    double floor;    // A height, or a NaN for every floor.
} picture_range;

// Null if memory runs out.
picture* picture_begin(sandbox* box, const focus* focus, picture_range range);
// The picture as it was at the end of its range, or as it is now if that has not come.
void picture_write(picture* picture, sandbox* box, sandbox_text* out);
void picture_free(picture* picture);

// The first entities have trails, and the rest are dots.
#define PICTURE_TRAILS 64
#define PICTURE_MOMENTS 24
#define PICTURE_QUERIES 16
#define PICTURE_TALLIES 4096
#define VIEW_RAYS 96

typedef SANDBOX_LIST(wits_vec3) point_list;

typedef struct trail {
    point_list points;
    float spacing; // It doubles whenever the trail grows too long.
} trail;

// What an agent could see: its eye, and then where each ray across its cone ended.
typedef struct view {
    wits_vec3 outline[VIEW_RAYS + 1];
    bool is_known;
} view;

// A turning point in one agent's story.
typedef struct moment {
    double time;
    uint32_t who; // An index of the sandbox's entities.
    wits_vec3 position;
    sandbox_text text;
    bool has_target; // It sensed or lost something at `target`.
    bool was_lost;
    wits_vec3 target;
    view view;
    uint32_t dullness; // How often the like was told before.
} moment;

enum { SPOT_REJECTED, SPOT_PASSED, SPOT_CHOSEN };

typedef struct spot {
    wits_vec3 position;
    uint32_t fate;
    float score; // From 0 for the worst that passed to 1 for the best.
} spot;

// The latest run of one query.
typedef struct search {
    wits_name query;
    uint32_t runs;
    uint32_t who;
    double time;
    SANDBOX_LIST(spot) spots;
} search;

struct picture {
    focus focus;
    picture_range range;
    double start;
    bool has_begun;
    sandbox_text page; // Empty until it is drawn.
    trail trails[PICTURE_TRAILS];
    moment moments[PICTURE_MOMENTS];
    uint32_t moment_count, moments_left_out;
    uint64_t last_told[FOCUS_SIZE];       // A hash of each agent's latest moment.
    uint32_t times_told[PICTURE_TALLIES]; // By the hash of a moment's text.
    search searches[PICTURE_QUERIES];
};

void draw_page(picture* picture, sandbox* box, sandbox_text* out);
bool is_on_floor(const picture* picture, wits_vec3 point);
void take_view(sandbox* box, wits_entity agent, view* view);
// The query that ran least often, which is the one to draw: the others are routine. Null if none ran.
const search* rarest_search(const picture* picture);
void extend_trails(picture* picture, sandbox* box, bool is_end);
