#include "json.h"

#include "wits/document.h"

#include <ctype.h>

#define MAX_JSON_DEPTH 256

typedef struct parser {
    const char *next, *end;
    const char* extension;
    WITSI_LIST(witsi_json) open; // The items so far of every array and object that is not yet closed.
    wits_error* error;
} parser;

static wits_result expected(const parser* p, const char* what)
{
    return WITSI_REFUSE(p->error, BAD_DATA, "not a valid .%s file: expected %s in its JSON", p->extension, what);
}

static char peek(parser* p)
{
    while (p->next < p->end && (*p->next == ' ' || *p->next == '\n' || *p->next == '\t' || *p->next == '\r')) {
        p->next++;
    }
    return (char)(p->next < p->end ? *p->next : 0);
}

static bool take(parser* p, char c)
{
    bool found = peek(p) == c;
    p->next += found;
    return found;
}

static wits_result parse_string(parser* p, witsi_json* value)
{
    const char* start = p->next;
    while (p->next < p->end && *p->next != '"') {
        p->next += *p->next == '\\' && p->next + 1 < p->end ? 2 : 1;
    }
    *value = (witsi_json){WITSI_JSON_STRING, (uint32_t)(p->next - start), .text = start};
    return take(p, '"') ? WITS_OK : expected(p, "a closing quote");
}

static wits_result parse_bare(parser* p, witsi_json* value)
{
    const char* start = p->next;
    while (p->next < p->end && (isalnum((unsigned char)*p->next) || (*p->next && strchr("+-.", *p->next)))) {
        p->next++;
    }
    *value = (witsi_json){WITSI_JSON_WORD, (uint32_t)(p->next - start), .text = start};
    double number;
    if (wits_parse_number(start, value->count, &number)) {
        *value = (witsi_json){WITSI_JSON_NUMBER, .number = number};
    } else if (!witsi_json_is(value, "true") && !witsi_json_is(value, "false") && !witsi_json_is(value, "null")) {
        p->next = start;
        return expected(p, "a value");
    }
    return WITS_OK;
}

static wits_result push_value(parser* p, uint32_t depth);

static wits_result push_member(parser* p, uint32_t depth)
{
    wits_result result = peek(p) == '"' ? push_value(p, depth) : expected(p, "a key in quotes");
    if (result != WITS_OK) {
        return result;
    }
    return take(p, ':') ? push_value(p, depth) : expected(p, "a colon");
}

// Fills in the last open value.
static wits_result parse_items(parser* p, uint32_t kind, uint32_t depth)
{
    if (depth > MAX_JSON_DEPTH) {
        return WITSI_REFUSE(p->error, LIMIT, "its JSON is nested too deeply: the limit is %d", MAX_JSON_DEPTH);
    }
    uint32_t first = p->open.count;
    while (!take(p, kind == WITSI_JSON_OBJECT ? '}' : ']')) {
        if (p->open.count > first && !take(p, ',')) {
            return expected(p, "a comma or a closing bracket");
        }
        wits_result result = kind == WITSI_JSON_OBJECT ? push_member(p, depth) : push_value(p, depth);
        if (result != WITS_OK) {
            return result;
        }
    }
    uint32_t count = p->open.count - first;
    witsi_json* items = witsi_copy_of(p->open.items + first, count, sizeof *items);
    if (!items) {
        return WITSI_OUT_OF_MEMORY(p->error);
    }
    p->open.items[first - 1] = (witsi_json){kind, count, .items = items};
    p->open.count = first;
    return WITS_OK;
}

static wits_result push_value(parser* p, uint32_t depth)
{
    if (!WITSI_LIST_ADD(p->open, ((witsi_json){0}))) {
        return WITSI_OUT_OF_MEMORY(p->error);
    }
    if (take(p, '{')) {
        return parse_items(p, WITSI_JSON_OBJECT, depth + 1);
    }
    if (take(p, '[')) {
        return parse_items(p, WITSI_JSON_ARRAY, depth + 1);
    }
    witsi_json* value = &p->open.items[p->open.count - 1];
    return take(p, '"') ? parse_string(p, value) : parse_bare(p, value);
}

wits_result witsi_json_parse(witsi_level_source* source, const char* text, const char* end, witsi_json* root,
                             wits_error* error)
{
    parser p = {.next = text, .end = end, .extension = source->extension, .error = error};
    wits_result result = peek(&p) == '{' ? push_value(&p, 0) : expected(&p, "{");
    if (result == WITS_OK && peek(&p)) {
        result = expected(&p, "nothing more");
    }
    if (result == WITS_OK) {
        *root = p.open.items[0];
    } else {
        source->line = source->column = 1;
        for (; text < p.next; text++) {
            source->line += *text == '\n';
            source->column = *text == '\n' ? 1 : source->column + 1;
        }
        for (uint32_t i = 0; i < p.open.count; i++) {
            witsi_json_free(&p.open.items[i]);
        }
    }
    free(p.open.items);
    return result;
}

void witsi_json_free(witsi_json* value)
{
    if (value->kind >= WITSI_JSON_ARRAY) {
        for (uint32_t i = 0; i < value->count; i++) {
            witsi_json_free(&value->items[i]);
        }
        free(value->items);
    }
}

bool witsi_json_is(const witsi_json* value, const char* text)
{
    return value && (value->kind == WITSI_JSON_WORD || value->kind == WITSI_JSON_STRING) &&
           value->count == strlen(text) && memcmp(value->text, text, value->count) == 0;
}

const witsi_json* witsi_json_get(const witsi_json* object, const char* key)
{
    for (uint32_t i = 0; object && object->kind == WITSI_JSON_OBJECT && i < object->count; i += 2) {
        if (witsi_json_is(&object->items[i], key)) {
            return &object->items[i + 1];
        }
    }
    return NULL;
}

uint32_t witsi_json_length(const witsi_json* array)
{
    return array && array->kind == WITSI_JSON_ARRAY ? array->count : 0;
}

const witsi_json* witsi_json_at(const witsi_json* array, uint32_t index)
{
    return index < witsi_json_length(array) ? &array->items[index] : NULL;
}

// The code unit of a `\uXXXX` at `at`, or zero.
static uint32_t escaped_unit(const char* at, const char* end)
{
    char digits[5] = "";
    if (end - at >= 6 && at[0] == '\\' && at[1] == 'u') {
        memcpy(digits, at + 2, 4);
    }
    return (uint32_t)strtoul(digits, NULL, 16) & 0xffff;
}

char* witsi_json_unescape(const witsi_json* string)
{
    char* plain = calloc((size_t)string->count + 1, 1);
    char* out = plain;
    for (const char *at = string->text, *end = at + string->count; plain && at < end;) {
        uint32_t code = *at == '\\' ? escaped_unit(at, end) : 0;
        if (code == 0) {
            at += *at == '\\';
            *out++ = *at++;
            continue;
        }
        at += 6;
        if (code >> 10 == 0x36 && escaped_unit(at, end) >> 10 == 0x37) { // A surrogate pair.
            code = 0x10000 + ((code & 0x3ff) << 10) + (escaped_unit(at, end) & 0x3ff);
            at += 6;
        }
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        *out++ = (char)(more ? 0xff80u >> more | code >> 6 * more : code);
        while (more-- > 0) {
            *out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
        }
    }
    return plain;
}
