// The maps of options that files are made of, gathered from the option tables for the JSON Schema and the reference.
#pragma once
#include "sandbox/tables.h"
#include "sandbox/text.h"
#include "wits/wits.h"

// The options of one map, from all the tables that it is read with.
typedef struct form {
    char name[160]; // Such as "agent", "scene.box" and "task.wait".
    const char* title;
    const char* help;
    const char* page; // Of the reference.
    uint32_t sort;    // Of its type.
    bool binds;       // Its options may be `$name`, as far as that sort allows.
    bool is_map;      // No bare value stands for its first option.
    bool changes;     // What it leaves out stays as it was.
    uint32_t count;
    uint32_t own_count; // The rest are those that all types of its sort share.
    wits_option options[3 * WITS_MAX_OPTIONS];
} form;

// Each fills in the form with that index, or returns false past the last.
bool form_of_type(const wits_world* world, uint32_t sort, uint32_t index, form* f);
bool form_of_part(const wits_world* world, uint32_t index, form* f);
bool form_of_command(const wits_world* world, uint32_t index, form* f);
// What an expectation takes beside the fields of its event.
void form_of_expectation(form* f);

// Files can name the types of the sorts below this one.
#define NAMED_SORTS WITS_SORT_CALLBACK

enum { HOLDS_ONE, HOLDS_LIST, HOLDS_MAP };

// What an option holds that its table leaves to other code, or that is made of items.
typedef struct shape {
    uint32_t holds;
    const char* of; // The name of a form, a sort or a piece. Null for anything.
} shape;

shape shape_of(const form* f, const wits_option* option);

// A part of a file that has no option table.
typedef struct piece {
    const char* name;
    const char* words;
    const char* schema; // With ' for ", and @name for a reference to a definition. Null if it is generated.
} piece;

const piece* piece_at(uint32_t index);

// Writes the choice with that index, or returns false past the last.
bool option_choice(const wits_option* option, uint32_t index, char choice[128]);

// As JSON, in which `true` and `false` are no texts.
void add_choice(const char* choice, sandbox_text* out);

// Appends its default as JSON, or returns false if it has none.
bool option_default(const form* f, const wits_option* option, sandbox_text* out);

// The least and greatest number that it takes, which may be infinite.
typedef struct range {
    double min, max;
    bool is_above_min;
} range;

range option_range(const wits_option* option);
bool option_binds(const form* f, const wits_option* option);

// The fields of a kind of event that an expectation may give. False past the last.
bool event_field_at(uint32_t kind, uint32_t index, wits_event_field* field);

// With `knows_project`, a type that the world lacks is an error even in a file that could declare it.
void write_json_schema(const wits_world* world, bool knows_project, sandbox_text* out);

// Says what is wrong before it returns false.
bool write_reference(const wits_world* world, const char* folder);
