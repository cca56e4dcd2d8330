#include "probe_pairs.h"
#include "wits/document.h"

#include <math.h>

#define COORDINATES 6
#define MAX_FIELDS 64
#define SCENARIO_FIELDS 9
#define MAX_NUMBER_LENGTH 64

typedef struct field {
    const char* text;
    size_t length;
} field;

typedef struct record {
    const char* start;
    field fields[MAX_FIELDS];
    uint32_t count;   // Up to the last that is not empty.
    uint32_t numbers; // Among the first six.
} record;

typedef struct table {
    cli_pairs* pairs;
    const char *next, *end;
    char separator; // A space stands for any run of blanks. Zero until the first row of numbers decides.
    bool is_scenario;
    record header;
} table;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

// Takes a decimal comma too, as a spreadsheet writes with semicolons or quotes.
static bool read_number(field f, double* number)
{
    char text[MAX_NUMBER_LENGTH];
    if (f.length == 0 || f.length > sizeof text) {
        return false;
    }
    for (size_t i = 0; i < f.length; i++) {
        text[i] = (char)(f.text[i] == ',' ? '.' : f.text[i]);
    }
    return wits_parse_number(text, f.length, number);
}

static field trimmed(const char* start, const char* end)
{
    while (start < end && (is_blank(*start) || *start == '"')) {
        start++;
    }
    while (end > start && (is_blank(end[-1]) || end[-1] == '"')) {
        end--;
    }
    return (field){start, (size_t)(end - start)};
}

// Splits the record that starts at `at`, and returns where it ends. A quoted field may hold separators and line ends.
static const char* split(const char* at, const char* end, char separator, record* r)
{
    r->start = at;
    r->count = r->numbers = 0;
    for (uint32_t index = 0;; index++, at++) {
        while (at < end && is_blank(*at) && (*at != separator || separator == ' ')) {
            at++;
        }
        const char* start = at;
        for (const char* closing; at < end && *at == '"' && (closing = memchr(at + 1, '"', (size_t)(end - at - 1)));) {
            at = closing + 1;
        }
        while (at < end && *at != '\n' && *at != separator && !(separator == ' ' && is_blank(*at))) {
            at++;
        }
        if (index < MAX_FIELDS) {
            double number;
            r->fields[index] = trimmed(start, at);
            r->count = r->fields[index].length ? index + 1 : r->count;
            r->numbers += index < COORDINATES && read_number(r->fields[index], &number);
        }
        if (at == end || *at == '\n') {
            return at;
        }
    }
}

// The separator that gives the most numbers, and among those the most fields.
static char guess_separator(const table* t)
{
    char best = ',';
    uint32_t most = 0;
    for (const char* separator = ";\t|, "; *separator; separator++) {
        record r;
        split(t->next, t->end, *separator, &r);
        uint32_t merit = 2 * r.numbers + (r.count >= COORDINATES);
        if (merit > most) {
            best = *separator;
            most = merit;
        }
    }
    return best;
}

static bool refuse_row(table* t, const record* r, const char* at, const char* problem)
{
    t->pairs->column = (uint32_t)(at - r->start) + 1;
    snprintf(t->pairs->problem, sizeof t->pairs->problem, "%s", problem);
    return false;
}

static bool read_coordinates(table* t, const record* r, uint32_t first, uint32_t count, float* values)
{
    for (uint32_t i = 0; i < count; i++) {
        field f = r->fields[first + i];
        double number;
        if (!read_number(f, &number) || !(fabs(number) <= WITS_MAX_COORDINATE)) {
            char problem[sizeof t->pairs->problem];
            snprintf(problem, sizeof problem, "expected a number from -%d to %d, not \"%.*s\"", WITS_MAX_COORDINATE,
                     WITS_MAX_COORDINATE, f.length < 40 ? (int)f.length : 40, f.text);
            return refuse_row(t, r, f.text, problem);
        }
        values[i] = (float)number;
    }
    return true;
}

static bool read_pair(table* t, const record* r, cli_pair* pair)
{
    float v[COORDINATES] = {0};
    if (t->is_scenario) {
        // Counted from the end, since the map's name may hold blanks.
        bool fine = r->count >= SCENARIO_FIELDS
                        ? read_coordinates(t, r, r->count - 5, 4, v)
                        : refuse_row(t, r, r->start,
                                     "expected bucket, map, width, height, start x and y, goal x and y, and length");
        *pair = (cli_pair){{v[0] + 0.5f, 0, v[1] + 0.5f}, {v[2] + 0.5f, 0, v[3] + 0.5f}};
        return fine;
    }
    if (r->count < COORDINATES) {
        return refuse_row(t, r, r->start, "expected six numbers: x, y and z of one point, then of the other");
    }
    if (t->separator == ',' && t->header.count >= COORDINATES && r->count > t->header.count) {
        return refuse_row(t, r, r->fields[t->header.count].text,
                          "this row has more columns than the header: with commas between columns, write 1.5, not 1,5");
    }
    bool fine = read_coordinates(t, r, 0, COORDINATES, v);
    *pair = (cli_pair){{v[0], v[1], v[2]}, {v[3], v[4], v[5]}};
    return fine;
}

// A spreadsheet's error, such as #DIV/0!, also starts with a hash.
static bool is_comment(const record* r)
{
    field f = r->fields[0];
    bool like_error = f.length > 1 && f.text[1] >= 'A' && f.text[1] <= 'Z' && r->numbers > 0;
    return f.length > 0 && f.text[0] == '#' && !like_error;
}

// Columns count by place, so a header that names them in another order would be misread.
static bool check_header(table* t, const record* r)
{
    static const char* const names[COORDINATES] = {"from_x", "from_y", "from_z", "to_x", "to_y", "to_z"};
    for (uint32_t i = 0; i < r->count; i++) {
        field f = r->fields[i];
        for (uint32_t k = 0; k < COORDINATES; k++) {
            if (k != i && f.length == strlen(names[k]) && memcmp(f.text, names[k], f.length) == 0) {
                return refuse_row(t, r, f.text,
                                  "the first six columns must be from_x, from_y, from_z, to_x, to_y, to_z");
            }
        }
    }
    return true;
}

static bool read_record(table* t)
{
    char separator = t->separator;
    if (!separator) {
        separator = guess_separator(t);
    }
    record r;
    const char* end = split(t->next, t->end, separator, &r);
    t->next = end + (end < t->end);
    if (r.count == 0 || is_comment(&r)) {
        return true;
    }
    if (!t->separator && r.numbers < COORDINATES / 2) { // A title or a header.
        t->header = r;
        if (r.fields[0].length >= 7 && memcmp(r.fields[0].text, "version", 7) == 0 && r.count <= 2) {
            t->is_scenario = true;
            t->separator = ' ';
        }
        return check_header(t, &r);
    }
    t->separator = separator;
    cli_pair pair;
    return read_pair(t, &r, &pair) &&
           (WITSI_LIST_ADD(t->pairs->rows, pair) || refuse_row(t, &r, r.start, "out of memory"));
}

bool cli_pairs_read(cli_pairs* pairs, char* text, size_t size)
{
    table t = {.pairs = pairs, .next = text, .end = text + witsi_plain_text(text, size)};
    pairs->line = 1;
    while (t.next < t.end) {
        const char* start = t.next;
        if (!read_record(&t)) {
            return false;
        }
        for (; start < t.next; start++) {
            pairs->line += *start == '\n';
        }
    }
    pairs->line = 1;
    return pairs->rows.count > 0 ||
           refuse_row(
               &t, &(record){.start = text}, text,
               "no pairs here: expected rows of six numbers, or a Moving AI scenario that starts with `version`");
}
