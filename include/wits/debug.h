// The debug overlay. wits draws nothing itself: it gives lines of text and coloured shapes.
#pragma once
#include "wits/base.h"

enum {
    WITS_DEBUG_AGENT = 1 << 0,
    WITS_DEBUG_PERCEPTION = 1 << 1,
    WITS_DEBUG_TREE = 1 << 2,
    WITS_DEBUG_UTILITY = 1 << 3,
    WITS_DEBUG_QUERIES = 1 << 4,
    WITS_DEBUG_MOVEMENT = 1 << 5,
    WITS_DEBUG_ALL = (1 << 6) - 1,
};

/// Colours are 0xRRGGBB.
enum {
    WITS_WHITE = 0xffffff,
    WITS_GREY = 0x808080,
    WITS_RED = 0xff0000,
    WITS_ORANGE = 0xff8000,
    WITS_YELLOW = 0xffff00,
    WITS_GREEN = 0x00ff00,
    WITS_CYAN = 0x00ffff,
    WITS_BLUE = 0x0000ff,
    WITS_MAGENTA = 0xff00ff,
    WITS_PINK = 0xff69b4,
};

enum {
    WITS_DEBUG_LINE,   ///< From `position` to `to`.
    WITS_DEBUG_SPHERE, ///< Of `radius` about `position`.
    WITS_DEBUG_CIRCLE, ///< The same, horizontal.
    WITS_DEBUG_CONE,   ///< From the apex `position` along the unit vector `to`, `radius` long, `half_angle` wide.
    WITS_DEBUG_LABEL,  ///< `text` at `position`.
};

typedef struct wits_debug_shape {
    uint32_t kind;
    uint32_t category;
    uint32_t color;
    float radius;
    wits_vec3 position, to;
    float half_angle;
    uint32_t reserved;
    const char* text;
} wits_debug_shape;

typedef struct wits_debug_line {
    uint32_t category;
    uint32_t color;
    const char* text;
} wits_debug_line;

typedef struct wits_snapshot {
    const wits_debug_line* lines;
    const wits_debug_shape* shapes;
    uint32_t line_count, shape_count;
} wits_snapshot;

/// Describes an agent without changing anything. The snapshot is valid until the next one.
WITS_API wits_result wits_debug_snapshot(wits_world* world, wits_entity agent, uint32_t categories,
                                         wits_snapshot* snapshot);

/// Histories, scores and query items are kept only for watched agents. Saves do not hold who is watched.
WITS_API wits_result wits_watch(wits_world* world, wits_entity agent, bool watched);
WITS_API bool wits_is_watched(const wits_world* world, wits_entity agent);

/// Shows a line in the `agent` category for `duration` seconds, in place of the line that the slot held.
WITS_API wits_result wits_debug_text(wits_world* world, wits_entity agent, uint32_t slot, const char* text,
                                     uint32_t color, double duration);
