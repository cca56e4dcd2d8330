// Merges a heightfield's fragments into spans, links them, and reads heights from them.
#include "heightfield.h"

static witsi_span span_on(const witsi_tile_config* config, const witsi_fragment* floor, float top, bool inside)
{
    witsi_span span = {.y = top,
                       .foot = top,
                       .entry = top,
                       .next = {WITSI_NONE, WITSI_NONE, WITSI_NONE, WITSI_NONE},
                       .obstacle = WITSI_NONE,
                       .clearance = FLT_MAX,
                       .state = WITSI_SPAN_UNWALKABLE};
    // Whatever lies on a floor and is lower than a step can be walked over.
    if (floor && top - floor->high <= config->climb + WITSI_HEIGHT_TOLERANCE) {
        span.state = WITSI_SPAN_KEPT;
        span.foot = floor->high;
        if (top - floor->high <= WITSI_HEIGHT_TOLERANCE) {
            span.y = witsi_minf(witsi_maxf(floor->middle, floor->low - config->cell), floor->high + config->cell);
            span.entry = floor->low;
        }
    }
    span.state = inside ? WITSI_SPAN_INSIDE : span.state;
    return span;
}

// Fragments with too little room between them for a walker make one span.
static bool add_column(witsi_heightfield* field, int32_t x, int32_t z)
{
    uint32_t column = witsi_column_at(field, x, z);
    const witsi_fragment* fragment = field->fragments.items + field->first_fragment[column];
    const witsi_fragment* end = field->fragments.items + field->first_fragment[column + 1];
    float room = witsi_maxf(field->config->height - WITSI_HEIGHT_TOLERANCE, 2 * WITSI_HEIGHT_TOLERANCE);
    int32_t solids = 0; // How many closed meshes the column is in, at the height reached.
    while (fragment < end) {
        const witsi_fragment* floor = NULL;
        float top = fragment->high;
        for (; fragment < end && fragment->low - top < room; fragment++) {
            top = witsi_maxf(top, fragment->high);
            if (fragment->face & WITSI_FACE_WALKABLE && (!floor || fragment->high > floor->high)) {
                floor = fragment;
            }
            solids += !!(fragment->face & WITSI_FACE_ENTERS) - !!(fragment->face & WITSI_FACE_LEAVES);
        }
        witsi_span span = span_on(field->config, floor, top, solids > 0 && fragment < end);
        span.ceiling = fragment < end ? fragment->low : FLT_MAX;
        span.x = (uint16_t)x;
        span.z = (uint16_t)z;
        if (!WITSI_LIST_ADD(field->spans, span)) {
            return false;
        }
    }
    field->first_span[column + 1] = field->spans.count;
    return true;
}

// Goes from an unwalkable span to the nearest true ground in one direction, within a step of its height all the way.
// Takes the cells that it passes from `*width`, and returns null if they run out.
static const witsi_span* ground_beyond(const witsi_heightfield* field, const witsi_span* from, uint32_t direction,
                                       int32_t* width)
{
    for (int32_t i = 1; *width >= 0; i++, --*width) {
        uint32_t column =
            witsi_column_at(field, from->x + i * witsi_step_x(direction), from->z + i * witsi_step_z(direction));
        if (column == WITSI_NONE) {
            return NULL;
        }
        const witsi_span* span = field->spans.items + field->first_span[column];
        const witsi_span* end = field->spans.items + field->first_span[column + 1];
        while (span < end && fabsf(span->y - from->y) > field->config->climb) {
            span++;
        }
        if (span == end || span->state == WITSI_SPAN_INSIDE) {
            return NULL;
        }
        if (span->state == WITSI_SPAN_KEPT && !span->is_bridged) {
            return span;
        }
    }
    return NULL;
}

// A bevelled kerb or a groove is too steep to stand on, but is stepped over if it is no wider than the walker's radius.
static void bridge_strips(witsi_heightfield* field)
{
    for (witsi_span* span = field->spans.items; span < field->spans.items + field->spans.count; span++) {
        for (uint32_t direction = 0; direction < 2 && span->state == WITSI_SPAN_UNWALKABLE; direction++) {
            int32_t width = field->config->radius_cells - 1;
            const witsi_span* a = ground_beyond(field, span, direction, &width);
            const witsi_span* b = a ? ground_beyond(field, span, direction ^ 2, &width) : NULL;
            if (b && fabsf(a->foot - b->foot) <= field->config->climb) {
                span->state = WITSI_SPAN_KEPT;
                span->is_bridged = true;
            }
        }
    }
}

// Pairs the spans of two columns that have no link yet, from the top down.
static void link_columns(witsi_heightfield* field, uint32_t from, uint32_t to, uint32_t direction, float climb)
{
    witsi_span* spans = field->spans.items;
    uint32_t top = field->first_span[to + 1], bottom = field->first_span[to];
    for (uint32_t a = field->first_span[from + 1]; a-- > field->first_span[from];) {
        while (top > bottom && spans[top - 1].y > spans[a].ceiling) {
            top--;
        }
        for (uint32_t b = top;
             spans[a].next[direction] == WITSI_NONE && b-- > bottom && spans[b].ceiling > spans[a].y;) {
            if (spans[b].next[direction ^ 2] == WITSI_NONE &&
                witsi_can_step(field->config, &spans[a], &spans[b], climb)) {
                spans[a].next[direction] = b;
                spans[b].next[direction ^ 2] = a;
            }
        }
    }
}

// A walker that climbs more than its height may have two spans to step to, and a span has one link each way. Level
// ground is linked first, and then the higher.
static void link_spans(witsi_heightfield* field, float climb)
{
    for (int32_t z = 0; z < field->side; z++) {
        for (int32_t x = 0; x < field->side; x++) {
            uint32_t column = witsi_column_at(field, x, z);
            if (z + 1 < field->side) {
                link_columns(field, column, column + (uint32_t)field->side, 1, climb);
            }
            if (x + 1 < field->side) {
                link_columns(field, column, column + 1, 2, climb);
            }
        }
    }
}

bool witsi_heightfield_build(witsi_heightfield* field, const wits_mesh* mesh, const uint8_t* faces,
                             const witsi_tile_grid* grid, uint32_t tile_index)
{
    const witsi_tile_config* config = &grid->config;
    const witsi_tile_input* input = &grid->all.items[tile_index];
    *field = (witsi_heightfield){.config = config,
                                 .side = WITSI_TILE_CELLS + 2 * config->border_cells,
                                 .origin_x = (double)input->x * WITSI_TILE_CELLS - config->border_cells,
                                 .origin_z = (double)input->z * WITSI_TILE_CELLS - config->border_cells};
    uint32_t columns = (uint32_t)(field->side * field->side);
    field->first_span = calloc(columns + 1, sizeof *field->first_span);
    bool ok = field->first_span &&
              witsi_rasterize(field, mesh, faces, grid->items + input->first_item, input->item_count) &&
              WITSI_LIST_RESERVE(field->spans, columns);
    for (int32_t z = 0; ok && z < field->side; z++) {
        for (int32_t x = 0; ok && x < field->side; x++) {
            ok = add_column(field, x, z);
        }
    }
    if (!ok) {
        return false;
    }
    bridge_strips(field);
    if (config->climb > config->height / 2) {
        link_spans(field, config->height / 2);
    }
    link_spans(field, config->climb);
    return witsi_erode(field);
}

void witsi_heightfield_free(witsi_heightfield* field)
{
    free(field->fragments.items);
    free(field->spans.items);
    free(field->first_fragment);
    free(field->first_span);
    free(field->obstacles.items);
}

uint32_t witsi_span_towards(const witsi_heightfield* field, uint32_t span, witsi_vec2 to)
{
    const witsi_span* spans = field->spans.items;
    int32_t dx = (int32_t)to.x - spans[span].x, dz = (int32_t)to.z - spans[span].z;
    uint32_t along_x = dx > 0 ? 2 : 0, along_z = dz > 0 ? 1 : 3;
    dx = abs(dx);
    dz = abs(dz);
    for (int32_t x = 0, z = 0; x < dx || z < dz;) {
        bool x_open = x < dx && spans[span].next[along_x] != WITSI_NONE;
        bool z_open = z < dz && spans[span].next[along_z] != WITSI_NONE;
        if (x_open && (!z_open || (2 * x + 1) * dz < (2 * z + 1) * dx)) {
            span = spans[span].next[along_x];
            x++;
        } else if (z_open) {
            span = spans[span].next[along_z];
            z++;
        } else {
            break;
        }
    }
    return span;
}

// The rise across a cell: the gentler of those to either side, so that a step next to the span does not tilt it.
static float gradient(const witsi_heightfield* field, const witsi_span* span, uint32_t direction)
{
    uint32_t ahead = span->next[direction], behind = span->next[direction ^ 2];
    if (ahead == WITSI_NONE || behind == WITSI_NONE) {
        return 0;
    }
    float a = field->spans.items[ahead].y - span->y, b = span->y - field->spans.items[behind].y;
    if (a * b <= 0) {
        return 0;
    }
    return fabsf(a) < fabsf(b) ? a : b;
}

float witsi_span_height(const witsi_heightfield* field, uint32_t index, witsi_vec2 point)
{
    const witsi_span* span = &field->spans.items[index];
    return span->y + gradient(field, span, 2) * (point.x - (float)span->x - 0.5f) +
           gradient(field, span, 1) * (point.z - (float)span->z - 0.5f);
}
