// Reduces an OBJ to its vertices and faces, written plainly. Assimp silently drops lines that are indented or that it
// does not understand, which shifts every later index, and it takes quadratic time over objects and materials.
#include "formats.h"
#include "wits/document.h"

#define MAX_NUMBER_LENGTH 64

typedef struct word {
    const char* text;
    size_t length;
} word;

typedef struct obj {
    witsi_level_source* source;
    const char *next, *end, *line_start;
    witsi_bytes* simplified;
    int64_t vertices, triangles;
    int64_t highest; // A face may name a vertex that comes later.
    uint32_t highest_line, highest_column;
} obj;

static bool is_continuation(const obj* o)
{
    return o->next[0] == '\\' && o->next + 1 < o->end && o->next[1] == '\n';
}

static bool is_gap(const obj* o)
{
    return *o->next == ' ' || *o->next == '\t' || is_continuation(o);
}

static void start_line(obj* o, const char* start)
{
    o->next = o->line_start = start;
    o->source->line++;
}

// Empty at the end of the statement.
static word next_word(obj* o)
{
    while (o->next < o->end && is_gap(o)) {
        if (is_continuation(o)) {
            start_line(o, o->next + 2);
        } else {
            o->next++;
        }
    }
    const char* start = o->next;
    while (o->next < o->end && *o->next != '\n' && *o->next != '#' && !is_gap(o)) {
        o->next++;
    }
    o->source->column = (uint32_t)(start - o->line_start) + 1;
    return (word){start, (size_t)(o->next - start)};
}

static bool append(obj* o, const char* text, size_t length)
{
    if (!WITSI_LIST_RESERVE(*o->simplified, length)) {
        return false;
    }
    memcpy(o->simplified->items + o->simplified->count, text, length);
    o->simplified->count += (uint32_t)length;
    return true;
}

static wits_result refuse_word(word w, const char* expected, wits_error* error)
{
    return w.length == 0 ? WITSI_REFUSE(error, BAD_DATA, "expected %s, but the line ends", expected)
                         : WITSI_REFUSE(error, BAD_DATA, "expected %s, not \"%.*s\"", expected,
                                        w.length < 40 ? (int)w.length : 40, w.text);
}

// A decimal comma becomes a point, and a leading point gets a zero.
static wits_result copy_coordinate(obj* o, wits_error* error)
{
    word w = next_word(o);
    char text[MAX_NUMBER_LENGTH + 1] = "";
    for (size_t i = 0; i < w.length && i < MAX_NUMBER_LENGTH; i++) {
        text[i] = (char)(w.text[i] == ',' ? '.' : w.text[i]);
    }
    double number;
    if (strspn(text, "0123456789+-.eE") != w.length || !wits_parse_number(text, w.length, &number)) {
        return refuse_word(w, "three numbers for a vertex", error);
    }
    return append(o, " 0", text[0] == '.' ? 2 : 1) && append(o, text, w.length) ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
}

static wits_result copy_vertex(obj* o, wits_error* error)
{
    wits_result result = append(o, "\nv", 2) ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
    for (int axis = 0; result == WITS_OK && axis < 3; axis++) {
        result = copy_coordinate(o, error);
    }
    o->vertices++;
    return result;
}

// Leaves out the indices of texture coordinates and normals.
static wits_result copy_corner(obj* o, word w, wits_error* error)
{
    bool counts_back = w.text[0] == '-';
    size_t length = counts_back;
    int64_t index = 0;
    for (; length < w.length && w.text[length] >= '0' && w.text[length] <= '9' && index < INT32_MAX; length++) {
        index = 10 * index + (w.text[length] - '0');
    }
    if (index == 0 || (length < w.length && w.text[length] != '/') || (counts_back && index > o->vertices)) {
        return refuse_word(w, "the number of a vertex, from 1 on", error);
    }
    if (!counts_back && index > o->highest) {
        o->highest = index;
        o->highest_line = o->source->line;
        o->highest_column = o->source->column;
    }
    return append(o, " ", 1) && append(o, w.text, length) ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
}

static wits_result copy_face(obj* o, wits_error* error)
{
    wits_result result = append(o, "\nf", 2) ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
    int corners = 0;
    for (word w; result == WITS_OK && (w = next_word(o)).length > 0; corners++) {
        result = corners < WITS_MAX_FACE_CORNERS
                     ? copy_corner(o, w, error)
                     : WITSI_REFUSE(error, LIMIT, "a face has at most %d corners", WITS_MAX_FACE_CORNERS);
    }
    o->triangles += corners > 2 ? corners - 2 : 0;
    return result == WITS_OK && o->triangles > WITS_MAX_TRIANGLES ? WITSI_TOO_MANY_TRIANGLES(error) : result;
}

wits_result witsi_level_simplify_obj(witsi_level_source* source, witsi_bytes* simplified, wits_error* error)
{
    obj o = {.source = source, .end = source->bytes + source->size, .simplified = simplified};
    wits_result result = WITS_OK;
    for (const char* line = source->bytes; result == WITS_OK && line;) {
        start_line(&o, line);
        word keyword = next_word(&o);
        if (keyword.length == 1 && keyword.text[0] == 'v') {
            result = copy_vertex(&o, error);
        } else if (keyword.length == 1 && keyword.text[0] == 'f') {
            result = copy_face(&o, error);
        }
        const char* line_end = memchr(o.next, '\n', (size_t)(o.end - o.next));
        line = line_end ? line_end + 1 : NULL;
    }
    if (result != WITS_OK) {
        return result;
    }
    if (o.highest > o.vertices) {
        source->line = o.highest_line;
        source->column = o.highest_column;
        return WITSI_REFUSE(error, BAD_DATA, "a face names vertex %lld, but there are only %lld", (long long)o.highest,
                            (long long)o.vertices);
    }
    source->line = 0;
    if (o.triangles == 0) {
        return WITSI_NO_TRIANGLES(error);
    }
    return append(&o, "\n", 1) ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
}
