// Drawing a picture: a map on the left, with X to the right and Z downwards, and a panel on the right.
#pragma once
#include "cli/floor_plan.h"
#include "cli/run/picture.h"

enum { MARGIN = 24, HEADER = 70, MAP_SIZE = 760, PANEL_WIDTH = 430, ROW = 22, BADGE = 10, PANEL_COLUMNS = 46 };

// At most this many are named on the map, and show their view at the end or at a sighting.
enum { MOST_NAMES = 12, MOST_VIEWS = 4, MOST_DOTS = 20000, HEIGHT_BANDS = 5 };

#define SOLID "#5b616b"
#define DOOR "#9a6a3a"
#define INK "#1d2129"
#define FAINT "#6b7280"

// What the map turned out to hold, and so what the legend explains.
enum {
    SHOWS_VIEW = 1,
    SHOWS_SIGHTING = 2,
    SHOWS_LOSS = 4,
    SHOWS_PATH = 8,
    SHOWS_DOOR = 16,
    SHOWS_LINK = 32,
    SHOWS_AREA = 64,
    SHOWS_FINAL_VIEWS = 128
};

typedef struct pixel {
    float x, y;
} pixel;

typedef struct patch {
    pixel centre;
    float half_width, half_height;
} patch;

typedef struct canvas {
    const picture* picture;
    sandbox* box;
    sandbox_text* out;
    wits_box bounds; // Its heights are those of the trails.
    float scale, width, height;
    uint32_t shows;
    floor_plan plan;           // Its navmesh is null unless the picture is of one floor.
    SANDBOX_LIST(patch) taken; // By bodies, words and badges.
    float panel_x, panel_y;
} canvas;

#define PUT(c, ...) sandbox_text_format((c)->out, __VA_ARGS__)

// `who` is an index of the sandbox's entities.
const char* color_of(uint32_t who);
const char* name_of(const canvas* c, uint32_t who);

// The marks that the map and the panel share.
void put_text(canvas* c, pixel at, const char* attributes, const char* text);
void put_badge(canvas* c, pixel at, uint32_t moment_index);
void put_spot(canvas* c, pixel at, uint32_t fate, float score);
void put_target(canvas* c, pixel from, pixel to, bool was_lost);

// Sets the canvas's bounds, scale and size, and draws in the map's own pixels.
void frame_map(canvas* c);
void draw_map(canvas* c);

void draw_panel(canvas* c);
