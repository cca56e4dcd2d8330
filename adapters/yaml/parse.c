// Builds a graph from libyaml's events. Open lists and maps sit on a stack of our own, so nesting cannot overflow C's.
#include "syntax.h"

#include <stdlib.h>
#include <string.h>

enum { ANCHOR_BUCKETS = 1 << 12 };

// These bound libyaml's quadratic time: it scans every open bracket for each token, and every earlier directive for
// each directive.
#define MAX_DEPTH_SUM (32 * (uint64_t)WITS_YAML_MAX_VALUES)
#define MAX_DIRECTIVES 100

typedef struct anchor {
    const struct anchor* next;
    const char* name;
    const yaml_value* value;
} anchor;

typedef struct open_value {
    yaml_value* value;
    size_t first_entry;
    const yaml_value* key; // A map's key whose value has not been read yet.
} open_value;

typedef struct builder {
    yaml_graph* graph;
    const anchor* anchors[ANCHOR_BUCKETS];
    open_value open[WITS_MAX_NESTING];
    uint32_t depth;
    yaml_entry* entries; // Of all the open values.
    size_t entry_count, entry_capacity;
    uint64_t depth_sum; // The depths of all events, added up.
    const yaml_value* root;
    size_t number_end; // Where the latest event ended, if it was a whole number.
} builder;

static const anchor** bucket_of(builder* b, const char* name)
{
    uint32_t hash = 2166136261u;
    for (; *name; name++) {
        hash = (hash ^ (uint8_t)*name) * 16777619u;
    }
    return &b->anchors[hash % ANCHOR_BUCKETS];
}

static const char* copy_text(builder* b, const yaml_char_t* text)
{
    size_t size = strlen((const char*)text) + 1;
    char* copy = witsi_yaml_allocate(b->graph, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

static bool add_to_total(builder* b, wits_place place, yaml_size expanded)
{
    yaml_size* total_size = b->graph->total_size;
    total_size->values += expanded.values;
    total_size->bytes += expanded.bytes;
    if (total_size->values > WITS_YAML_MAX_VALUES || total_size->bytes > WITS_YAML_MAX_BYTES) {
        witsi_yaml_error(b->graph, place, "too large: with aliases expanded, the limit is %d values and %d MB of text",
                         WITS_YAML_MAX_VALUES, WITS_YAML_MAX_BYTES >> 20);
        return false;
    }
    return true;
}

static bool fits_depth(builder* b, wits_place place, uint32_t levels)
{
    if (b->depth + levels >= WITS_MAX_NESTING) {
        witsi_yaml_error(b->graph, place, "nested too deeply: the limit is %d levels", WITS_MAX_NESTING);
        return false;
    }
    return true;
}

static yaml_value* new_value(builder* b, uint32_t kind, wits_place place, const yaml_char_t* anchor_name)
{
    yaml_value* value = witsi_yaml_allocate(b->graph, sizeof *value);
    if (!value || !add_to_total(b, place, (yaml_size){1, 0})) {
        return NULL;
    }
    *value = (yaml_value){.kind = kind, .line = place.line, .column = place.column, .text = "", .expanded = {1, 0}};
    if (anchor_name) {
        anchor* named = witsi_yaml_allocate(b->graph, sizeof *named);
        const char* name = copy_text(b, anchor_name);
        if (!named || !name) {
            return NULL;
        }
        const anchor** bucket = bucket_of(b, name);
        *named = (anchor){*bucket, name, value};
        *bucket = named;
    }
    return value;
}

static bool push_entry(builder* b, yaml_entry entry)
{
    if (b->entry_count == b->entry_capacity) {
        b->entry_capacity = b->entry_capacity * 2 + 256;
        yaml_entry* larger = witsi_yaml_allocate(b->graph, b->entry_capacity * sizeof *larger);
        if (!larger) {
            return false;
        }
        b->entries = b->entry_count ? memcpy(larger, b->entries, b->entry_count * sizeof *larger) : larger;
    }
    b->entries[b->entry_count++] = entry;
    return true;
}

// Gives a finished value to the list or map that is open.
static bool attach(builder* b, const yaml_value* value)
{
    if (b->depth == 0) {
        b->root = value;
        return true;
    }
    open_value* parent = &b->open[b->depth - 1];
    parent->value->expanded.values += value->expanded.values;
    parent->value->expanded.bytes += value->expanded.bytes;
    if (parent->value->levels <= value->levels) {
        parent->value->levels = value->levels + 1;
    }
    if (parent->value->kind == WITS_ELEMENT_MAP && !parent->key) {
        if (value->levels > 0) {
            witsi_yaml_error(b->graph, witsi_yaml_place(b->graph, value), "a key must be a name, not a list or a map");
            return false;
        }
        parent->key = value;
        return true;
    }
    yaml_entry entry = {parent->key, value};
    parent->key = NULL;
    return push_entry(b, entry);
}

static bool is_null_text(const char* text)
{
    return !*text || !strcmp(text, "~") || !strcmp(text, "null") || !strcmp(text, "Null") || !strcmp(text, "NULL");
}

static bool is_digits(const char* text)
{
    return *text && text[strspn(text, "0123456789")] == 0;
}

// In `{time: 1,5}` the 5 is a key of its own, which would otherwise be reported as an unknown option.
static void check_decimal_comma(builder* b, const yaml_event_t* event, const yaml_value* value)
{
    const open_value* parent = b->depth ? &b->open[b->depth - 1] : NULL;
    bool is_key = parent && parent->value->kind == WITS_ELEMENT_MAP && !parent->key;
    if (is_key && is_digits(value->text) && b->number_end && event->start_mark.index == b->number_end + 1) {
        wits_place comma = {b->graph->file, value->line, value->column - 1};
        witsi_yaml_error(b->graph, comma, "a decimal comma splits this number in two: write a point, as in 1.5");
    }
    bool is_number = !is_key && !value->quoted && is_digits(value->text + (value->text[0] == '-'));
    b->number_end = is_number ? event->end_mark.index : 0;
}

static bool on_scalar(builder* b, const yaml_event_t* event, wits_place place)
{
    yaml_value* value = new_value(b, WITS_ELEMENT_SCALAR, place, event->data.scalar.anchor);
    const char* text = value ? copy_text(b, event->data.scalar.value) : NULL;
    if (!text) {
        return false;
    }
    const char* tag = (const char*)event->data.scalar.tag;
    if (strlen(text) != event->data.scalar.length) {
        witsi_yaml_error(b->graph, place, "a text cannot hold a zero character");
    } else if (tag && tag[0] == '!' && tag[1]) {
        witsi_yaml_error(b->graph, place, "put quotes around a text that starts with \"!\", as in \"%.40s\"", tag);
    }
    if (event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && strstr(text, ":\xc2\xa0")) {
        witsi_yaml_error(b->graph, place, "a no-break space follows the colon here: YAML needs a plain one");
    }
    value->text = text;
    value->expanded.bytes = event->data.scalar.length;
    value->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE || (tag && !strcmp(tag, YAML_STR_TAG));
    if (!value->quoted && is_null_text(text)) {
        value->kind = WITS_ELEMENT_NULL;
    }
    check_decimal_comma(b, event, value);
    return attach(b, value);
}

static bool on_alias(builder* b, const char* name, wits_place place)
{
    const anchor* found = *bucket_of(b, name);
    while (found && strcmp(found->name, name) != 0) {
        found = found->next;
    }
    if (!found) {
        witsi_yaml_error(b->graph, place, "no anchor &%.200s comes before this alias in this file", name);
        return false;
    }
    bool is_open = found->value->levels > 0 && !found->value->entries;
    if (is_open) {
        witsi_yaml_error(b->graph, place, "the alias *%.200s lies inside its own anchor", name);
        return false;
    }
    return fits_depth(b, place, found->value->levels) && add_to_total(b, place, found->value->expanded) &&
           attach(b, found->value);
}

static bool on_open(builder* b, uint32_t kind, const yaml_char_t* anchor_name, wits_place place)
{
    yaml_value* value = fits_depth(b, place, 1) ? new_value(b, kind, place, anchor_name) : NULL;
    if (value) {
        value->levels = 1;
        b->open[b->depth++] = (open_value){value, b->entry_count, NULL};
    }
    return value != NULL;
}

static bool on_close(builder* b)
{
    open_value closed = b->open[--b->depth];
    uint32_t count = (uint32_t)(b->entry_count - closed.first_entry);
    const yaml_entry* entries = count ? b->entries + closed.first_entry : NULL;
    b->entry_count = closed.first_entry;
    if (closed.value->kind == WITS_ELEMENT_MAP) {
        return witsi_yaml_fill_map(b->graph, closed.value, entries, count) && attach(b, closed.value);
    }
    yaml_entry* kept = witsi_yaml_allocate(b->graph, count * sizeof *kept);
    if (!kept) {
        return false;
    }
    closed.value->entries = count ? memcpy(kept, entries, count * sizeof *kept) : kept;
    closed.value->count = count;
    return attach(b, closed.value);
}

// Returns whether to read on.
static bool on_event(builder* b, const yaml_event_t* event)
{
    wits_place place = witsi_yaml_mark_place(b->graph, event->start_mark);
    b->depth_sum += b->depth;
    if (b->depth_sum > MAX_DEPTH_SUM) {
        witsi_yaml_error(b->graph, place, "too many values are nested this deeply");
        return false;
    }
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return on_scalar(b, event, place);
    case YAML_ALIAS_EVENT:
        return on_alias(b, (const char*)event->data.alias.anchor, place);
    case YAML_SEQUENCE_START_EVENT:
        return on_open(b, WITS_ELEMENT_LIST, event->data.sequence_start.anchor, place);
    case YAML_MAPPING_START_EVENT:
        return on_open(b, WITS_ELEMENT_MAP, event->data.mapping_start.anchor, place);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return b->depth > 0 && on_close(b);
    case YAML_DOCUMENT_START_EVENT:
        if (b->root) {
            witsi_yaml_error(b->graph, place, "a second YAML document starts here: a file holds only one");
        }
        return !b->root;
    case YAML_STREAM_END_EVENT:
        if (!b->root || b->root->kind == WITS_ELEMENT_NULL) {
            witsi_yaml_error(b->graph, (wits_place){b->graph->file, 1, 1}, "the file is empty");
        } else {
            b->graph->root = b->root;
        }
        return false;
    default:
        return true;
    }
}

static bool has_too_many_directives(const char* text)
{
    uint32_t count = 0;
    for (const char* at = text; count <= MAX_DIRECTIVES && (at = strstr(at, "%TAG")); at++) {
        count++;
    }
    return count > MAX_DIRECTIVES;
}

void witsi_yaml_parse(yaml_graph* graph, const char* text, size_t length)
{
    if (has_too_many_directives(text)) {
        witsi_yaml_error(graph, (wits_place){graph->file, 1, 1}, "too many %%TAG directives: the limit is %d",
                         MAX_DIRECTIVES);
        return;
    }
    builder* b = witsi_yaml_allocate(graph, sizeof *b);
    if (!b) {
        return;
    }
    *b = (builder){.graph = graph};
    yaml_parser_t parser;
    bool reading = yaml_parser_initialize(&parser);
    if (reading) {
        yaml_parser_set_input_string(&parser, (const unsigned char*)text, length);
        yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
    }
    for (yaml_event_t event; reading && yaml_parser_parse(&parser, &event); yaml_event_delete(&event)) {
        reading = on_event(b, &event);
    }
    if (parser.error != YAML_NO_ERROR) {
        witsi_yaml_syntax_error(graph, &parser, text, length);
    }
    yaml_parser_delete(&parser);
}
