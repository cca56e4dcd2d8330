// Spells options, and the forms that they make up, in JSON Schema (draft 7).
#pragma once
#include "cli/schema/forms.h"

typedef struct schema_writer {
    const wits_world* world;
    sandbox_text* out;
    bool is_open; // It writes the "open.*" definitions, which let unknown types pass.
} schema_writer;

// Writes members or a value that are spelled as in a piece.
void schema_put(const schema_writer* w, const char* text);

void schema_put_reference(const schema_writer* w, const char* key, const char* name);

// Draft 7 ignores whatever stands beside a $ref.
void schema_put_same_as(const schema_writer* w, const char* name);

// Each stands on a line of its own. Close it with a brace.
void schema_define(const schema_writer* w, const char* name);

void schema_put_options(const schema_writer* w, const form* f);

uint32_t form_count_required(const form* f, uint32_t first);

void schema_put_map(const schema_writer* w, const form* f, bool with_required);

// A map of its options, a bare value for the first, or nothing for all the defaults.
void schema_put_form(const schema_writer* w, const form* f);
