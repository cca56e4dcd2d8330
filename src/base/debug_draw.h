// Collects a debug snapshot. What memory does not allow is left out, and the snapshot then fails.
#pragma once
#include "base/base.h"
#include "wits/debug.h"

typedef struct witsi_debug_draw {
    witsi_memory* memory;
    uint32_t category;                  // Of what is added next.
    bool without_lines, without_shapes; // For the recorder, which takes them at different rates.
    uint32_t most_targets; // Likewise. Unless zero, only so many of a listener's records are shown, friends last.
    WITSI_ARRAY(wits_debug_line) lines;
    WITSI_ARRAY(wits_debug_shape) shapes;
    witsi_arena texts;
} witsi_debug_draw;

void witsi_draw_text(witsi_debug_draw* draw, uint32_t color, const char* format, ...) WITSI_PRINTF(3);
void witsi_draw_label(witsi_debug_draw* draw, uint32_t color, wits_vec3 at, const char* format, ...) WITSI_PRINTF(4);
void witsi_draw_line(witsi_debug_draw* draw, uint32_t color, wits_vec3 from, wits_vec3 to);
void witsi_draw_sphere(witsi_debug_draw* draw, uint32_t color, wits_vec3 centre, float radius);
void witsi_draw_circle(witsi_debug_draw* draw, uint32_t color, wits_vec3 centre, float radius);
void witsi_draw_cone(witsi_debug_draw* draw, uint32_t color, wits_vec3 apex, wits_vec3 direction, float length,
                     float half_angle);

void witsi_draw_clear(witsi_debug_draw* draw);
void witsi_draw_free(witsi_debug_draw* draw);
