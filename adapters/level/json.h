// JSON as a tree of values that point into the text.
#pragma once
#include "formats.h"

enum { WITSI_JSON_WORD, WITSI_JSON_NUMBER, WITSI_JSON_STRING, WITSI_JSON_ARRAY, WITSI_JSON_OBJECT };

typedef struct witsi_json {
    uint32_t kind;
    uint32_t count; // The bytes of a word or string, the items of an array, or the keys and values of an object.
    union {
        const char* text; // Without quotes, and still escaped.
        double number;
        struct witsi_json* items; // An object's keys and values alternate.
    };
} witsi_json;

// Sets the source's line and column on a fault of syntax.
wits_result witsi_json_parse(witsi_level_source* source, const char* text, const char* end, witsi_json* root,
                             wits_error* error);
void witsi_json_free(witsi_json* value);

// These take null, or a value of another kind, as an empty one.
const witsi_json* witsi_json_get(const witsi_json* object, const char* key);
const witsi_json* witsi_json_at(const witsi_json* array, uint32_t index);
uint32_t witsi_json_length(const witsi_json* array);
bool witsi_json_is(const witsi_json* value, const char* text);

// A string as UTF-8, for the caller to free. Null when memory runs out.
char* witsi_json_unescape(const witsi_json* string);
