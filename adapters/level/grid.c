// Moving AI grid maps (movingai.com/benchmarks/formats.html), as floors and the walls around them.
#include "formats.h"

#include <ctype.h>

#define WALL_HEIGHT 3.0f

typedef struct grid {
    witsi_level_source* source;
    size_t next;      // Where the next line starts.
    const char* line; // The current one, without blanks at its end.
    size_t length;
    int width, height;
    uint8_t* open;
    float cell;
} grid;

static bool next_line(grid* g)
{
    size_t left = g->source->size - g->next;
    g->line = g->source->bytes + g->next;
    const char* end = memchr(g->line, '\n', left);
    g->length = end ? (size_t)(end - g->line) : left;
    g->next += g->length + (end != NULL);
    while (g->length > 0 && isspace((unsigned char)g->line[g->length - 1])) {
        g->length--;
    }
    g->source->line++;
    g->source->column = 1;
    return left > 0;
}

static bool next_filled_line(grid* g)
{
    while (next_line(g)) {
        if (g->length > 0) {
            return true;
        }
    }
    return false;
}

static wits_result read_header(grid* g, wits_error* error)
{
    while (next_filled_line(g)) {
        char text[64] = {0};
        for (size_t i = 0; i < g->length && i + 1 < sizeof text; i++) {
            text[i] = (char)tolower((unsigned char)g->line[i]);
        }
        char* word = text + strspn(text, " \t");
        if (strcmp(word, "map") == 0) {
            return g->width && g->height ? WITS_OK : WITSI_REFUSE(error, BAD_DATA, "the height or width is missing");
        }
        int* side = strncmp(word, "width", 5) == 0 ? &g->width : strncmp(word, "height", 6) == 0 ? &g->height : NULL;
        if (side) {
            char* end;
            long cells = strtol(word + strcspn(word, " \t"), &end, 10);
            if (*end || cells < 1 || cells > WITS_MAX_GRID_SIDE) {
                return WITSI_REFUSE(error, BAD_DATA, "expected a number of cells from 1 to %d", WITS_MAX_GRID_SIDE);
            }
            *side = (int)cells;
        } else if (strncmp(word, "type", 4) != 0) {
            break;
        }
    }
    return WITSI_REFUSE(error, BAD_DATA, "not a Moving AI grid: expected a line `type`, `height`, `width` or `map`");
}

static wits_result read_cells(grid* g, wits_error* error)
{
    for (int y = 0; y < g->height; y++) {
        if (!next_filled_line(g)) {
            return WITSI_REFUSE(error, BAD_DATA, "the map ends after %d of its %d rows", y, g->height);
        }
        if (g->length != (size_t)g->width) {
            return WITSI_REFUSE(error, BAD_DATA, "this row has %zu cells, but the width is %d", g->length, g->width);
        }
        for (int x = 0; x < g->width; x++) {
            g->open[y * g->width + x] = g->line[x] == '.' || g->line[x] == 'G' || g->line[x] == 'S';
        }
    }
    if (next_filled_line(g)) {
        return WITSI_REFUSE(error, BAD_DATA, "the map has more rows than its height of %d", g->height);
    }
    g->source->line = 0;
    return WITS_OK;
}

static bool is_open(const grid* g, int x, int y)
{
    return x >= 0 && y >= 0 && x < g->width && y < g->height && g->open[y * g->width + x];
}

enum { FLOOR, WALL_ALONG_X, WALL_ALONG_Z };

static bool has_face(const grid* g, int face, int line, int along)
{
    if (face == WALL_ALONG_Z) {
        return is_open(g, line, along) != is_open(g, line - 1, along);
    }
    return is_open(g, along, line) != (face == WALL_ALONG_X && is_open(g, along, line - 1));
}

// One rectangle for a run of cells, or of cell edges, from `begin` up to `end`.
static void add_run(wits_level* level, const grid* g, int face, int line, int begin, int end)
{
    static const uint32_t corners[] = {0, 2, 3, 0, 3, 1};
    for (uint32_t i = 0; i < WITS_COUNT(corners); i++) {
        level->indices.items[level->indices.count++] = level->vertices.count + corners[i];
    }
    for (int i = 0; i < 4; i++) {
        bool far = i >= 2;
        float along = (float)(i % 2 ? end : begin) * g->cell, across = (float)(line + (face == FLOOR && far)) * g->cell;
        float y = face != FLOOR && far ? WALL_HEIGHT : 0;
        level->vertices.items[level->vertices.count++] =
            face == WALL_ALONG_Z ? (wits_vec3){across, y, along} : (wits_vec3){along, y, across};
    }
}

// Returns how many rectangles there are. With no level it only counts them.
static uint64_t add_faces(wits_level* level, const grid* g)
{
    int side = g->width > g->height ? g->width : g->height;
    uint64_t runs = 0;
    for (int face = FLOOR; face <= WALL_ALONG_Z; face++) {
        for (int line = 0; line <= side; line++) {
            for (int along = 0, begin = 0; along <= side; along++) {
                if (has_face(g, face, line, along)) {
                    continue;
                }
                if (level && begin < along) {
                    add_run(level, g, face, line, begin, along);
                }
                runs += begin < along;
                begin = along + 1;
            }
        }
    }
    return runs;
}

wits_result witsi_level_read_grid(wits_level* level, witsi_level_source* source, wits_error* error)
{
    grid g = {.source = source, .cell = source->scale > 0 ? source->scale : 1};
    g.next = source->size >= 3 && memcmp(source->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    wits_result result = read_header(&g, error);
    if (result != WITS_OK) {
        return result;
    }
    g.open = calloc((size_t)g.width, (size_t)g.height);
    result = g.open ? read_cells(&g, error) : WITSI_OUT_OF_MEMORY(error);
    uint64_t runs = result == WITS_OK ? add_faces(NULL, &g) : 0;
    if (result == WITS_OK) {
        result = witsi_level_reserve(level, 4 * runs, 2 * runs, error);
    }
    if (result == WITS_OK) {
        add_faces(level, &g);
    }
    free(g.open);
    if (result == WITS_OK && level->vertices.count == level->mesh.vertex_count) {
        return WITSI_REFUSE(error, BAD_DATA, "the map has no open cell (`.`, `G` or `S`)");
    }
    return result;
}
