// Reading a scene's elements. A command is read twice by the same code: in a rehearsal at load, which finds its errors
// and changes nothing, and again when it runs.
#pragma once
#include "sandbox/cast.h"
#include "sandbox/stage.h"
#include "sandbox/tables.h"

struct reading {
    sandbox* box; // Null at load.
    wits_world* world;
    wits_document* document; // Gets the problems.
    wits_reader* reader;
    stage* stage;
    cast* rehearsal;             // The entities that a rehearsal has made. Null when commands are to run.
    const wits_element* element; // What the reader is reading.
    uint32_t errors_before;
    uint64_t route_points; // That it has handed to bodies.
    // Set if the definitions were refused: their names are then taken from the document, and keys go unchecked.
    bool lacks_definitions;
    wits_result failure; // Of the first call that a running command lost.
};

// Fills in `reader`, and returns false if memory runs out.
bool reading_begin(reading* r);
void reading_end(reading* r);

// Whether there has been no error since the reading began, and with that, whether to carry the command out.
bool reading_is_sound(const reading* r);
bool reading_acts(const reading* r);

void reading_error(reading* r, wits_place place, const char* format, ...) SANDBOX_PRINTF(3);
void reading_warning(reading* r, wits_place place, const char* format, ...) SANDBOX_PRINTF(3);

// Each passes its argument on as success, noting a failure at the element: of memory, or in the world's words.
bool reading_memory(reading* r, const wits_element* element, bool enough);
bool reading_call(reading* r, const wits_element* element, wits_result result);

// As wits_read_options.
bool read_forms(reading* r, const wits_element* element, const char* what, wits_form* forms, uint32_t count);

// Reads the element over the table's defaults.
bool read_table(reading* r, const wits_element* element, const sandbox_table* table, void* values);

// The first child of a list or map. Null if the element is absent, or of another kind, which is an error.
const wits_element* read_children(reading* r, const wits_element* element, uint32_t kind);

bool read_vector(reading* r, const wits_element* element, wits_vec3* vector);

// The entity that a scalar names, or null with an error. Valid until the next entity is added.
cast_member* read_member(reading* r, const wits_element* element);
cast_member* reading_find(const reading* r, const char* name);

// The definition that a scalar names, or zero with an error.
wits_name read_definition(reading* r, const wits_element* element, uint32_t section, const char* what);

// Names to suggest in place of a wrong one.
typedef SANDBOX_LIST(const char*) name_list;

// Notes `unknown WHAT "name"` with the nearest of the names, and frees those.
void reading_unknown(reading* r, wits_place place, const char* what, const char* name, name_list* valid);

bool is_given(const wits_element* element);
bool is_word(const wits_element* element, const char* word);
bool is_among(const char* word, const char* const* words, uint32_t count);
