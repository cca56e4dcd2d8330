#include "base/sketch.h"

#define WITSI_SKETCH_TEXT 400

static const char* keep_sketch_text(witsi_sketch* sketch, const char* text)
{
    const char* kept = witsi_arena_text(sketch->memory, &sketch->texts, text, strlen(text));
    return kept ? kept : "";
}

static void add_shape(witsi_sketch* sketch, wits_debug_shape shape)
{
    wits_debug_shape* added = sketch->without_shapes ? NULL : WITSI_PUSH(sketch->memory, sketch->shapes);
    if (added) {
        *added = shape;
        added->category = sketch->category;
    }
}

void witsi_sketch_text(witsi_sketch* sketch, uint32_t color, const char* format, ...)
{
    if (sketch->without_lines) {
        return;
    }
    char text[WITSI_SKETCH_TEXT];
    WITSI_FORMAT_REST(text, sizeof text, format);
    wits_debug_line* line = WITSI_PUSH(sketch->memory, sketch->lines);
    if (line) {
        *line = (wits_debug_line){sketch->category, color, keep_sketch_text(sketch, text)};
    }
}

void witsi_sketch_label(witsi_sketch* sketch, uint32_t color, wits_vec3 at, const char* format, ...)
{
    if (sketch->without_shapes) {
        return;
    }
    char text[WITSI_SKETCH_TEXT];
    WITSI_FORMAT_REST(text, sizeof text, format);
    const char* kept = keep_sketch_text(sketch, text);
    add_shape(sketch, (wits_debug_shape){.kind = WITS_DEBUG_LABEL, .color = color, .position = at, .text = kept});
}

void witsi_sketch_line(witsi_sketch* sketch, uint32_t color, wits_vec3 from, wits_vec3 to)
{
    add_shape(sketch, (wits_debug_shape){.kind = WITS_DEBUG_LINE, .color = color, .position = from, .to = to});
}

void witsi_sketch_sphere(witsi_sketch* sketch, uint32_t color, wits_vec3 centre, float radius)
{
    add_shape(sketch,
              (wits_debug_shape){.kind = WITS_DEBUG_SPHERE, .color = color, .position = centre, .radius = radius});
}

void witsi_sketch_circle(witsi_sketch* sketch, uint32_t color, wits_vec3 centre, float radius)
{
    add_shape(sketch,
              (wits_debug_shape){.kind = WITS_DEBUG_CIRCLE, .color = color, .position = centre, .radius = radius});
}

void witsi_sketch_cone(witsi_sketch* sketch, uint32_t color, wits_vec3 apex, wits_vec3 direction, float length,
                       float half_angle)
{
    add_shape(sketch, (wits_debug_shape){WITS_DEBUG_CONE, 0, color, length, apex, direction, half_angle, 0, NULL});
}

void witsi_sketch_clear(witsi_sketch* sketch)
{
    sketch->lines.count = 0;
    sketch->shapes.count = 0;
    witsi_arena_reset(&sketch->texts);
}

void witsi_sketch_free(witsi_sketch* sketch)
{
    WITSI_FREE(sketch->memory, sketch->lines);
    WITSI_FREE(sketch->memory, sketch->shapes);
    witsi_arena_free(sketch->memory, &sketch->texts);
}
