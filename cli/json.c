#include "cli/json.h"

#include <inttypes.h>
#include <string.h>

static void begin_value(sandbox_text* out, const char* key)
{
    if (out->size > 0 && !strchr("{[", out->bytes[out->size - 1])) {
        sandbox_text_add(out, ",");
    }
    if (key) {
        sandbox_text_json(out, key);
        sandbox_text_add(out, ":");
    }
}

void json_open(sandbox_text* out, const char* key, char bracket)
{
    begin_value(out, key);
    sandbox_text_write(out, &bracket, 1);
}

void json_close(sandbox_text* out, char bracket)
{
    sandbox_text_write(out, &bracket, 1);
}

void json_raw(sandbox_text* out, const char* key, const char* json)
{
    begin_value(out, key);
    sandbox_text_add(out, json);
}

void json_text(sandbox_text* out, const char* key, const char* text)
{
    json_raw(out, key, text ? "" : "null");
    if (text) {
        sandbox_text_json(out, text);
    }
}

void json_bool(sandbox_text* out, const char* key, bool value)
{
    json_raw(out, key, value ? "true" : "false");
}

void json_number(sandbox_text* out, const char* key, double number)
{
    begin_value(out, key);
    sandbox_text_number(out, number, 6);
}

void json_vector(sandbox_text* out, const char* key, wits_vec3 vector)
{
    json_open(out, key, '[');
    json_number(out, NULL, vector.x);
    json_number(out, NULL, vector.y);
    json_number(out, NULL, vector.z);
    json_close(out, ']');
}

void json_index(sandbox_text* out, const char* key, uint32_t index)
{
    json_number(out, key, index == UINT32_MAX ? -1.0 : index);
}

void json_id(sandbox_text* out, const char* key, uint64_t id)
{
    begin_value(out, key);
    sandbox_text_format(out, "\"%" PRIu64 "\"", id);
}

void json_element(sandbox_text* out, const char* key, const wits_element* element)
{
    double number;
    bool truth;
    if (!element || element->kind == WITS_ELEMENT_NULL) {
        json_text(out, key, NULL);
    } else if (wits_element_number(element, &number)) {
        json_number(out, key, number);
    } else if (wits_element_bool(element, &truth)) {
        json_bool(out, key, truth);
    } else if (element->kind == WITS_ELEMENT_SCALAR) {
        json_text(out, key, element->text);
    } else {
        bool is_map = element->kind == WITS_ELEMENT_MAP;
        json_open(out, key, is_map ? '{' : '[');
        for (const wits_element* child = element->first; child; child = child->next) {
            json_element(out, is_map ? child->key : NULL, child);
        }
        json_close(out, is_map ? '}' : ']');
    }
}
