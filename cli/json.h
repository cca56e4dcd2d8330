// Writes JSON, commas included. Each call takes the key of its value, which is null in a list and at the top.
#pragma once
#include "sandbox/text.h"
#include "wits/document.h"

// `bracket` is one of `{` and `[`, and then its match.
void json_open(sandbox_text* out, const char* key, char bracket);
void json_close(sandbox_text* out, char bracket);

// A piece that is JSON already.
void json_raw(sandbox_text* out, const char* key, const char* json);

// A null text is `null`.
void json_text(sandbox_text* out, const char* key, const char* text);
void json_bool(sandbox_text* out, const char* key, bool value);
void json_number(sandbox_text* out, const char* key, double number);
void json_vector(sandbox_text* out, const char* key, wits_vec3 vector);

// UINT32_MAX, which stands for no index, is -1.
void json_index(sandbox_text* out, const char* key, uint32_t index);

// As a text, since a JavaScript number cannot hold 64 bits.
void json_id(sandbox_text* out, const char* key, uint64_t id);

void json_element(sandbox_text* out, const char* key, const wits_element* element);
