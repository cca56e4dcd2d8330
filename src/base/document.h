// The state of a document: its elements, the source files that they came from, and the problems found in them.
#pragma once
#include "base/memory.h"
#include "wits/document.h"

typedef struct witsi_source_file {
    const char* path;
    const char* text;
    size_t length;
} witsi_source_file;

struct wits_document {
    witsi_memory memory;
    witsi_arena arena;
    WITSI_ARRAY(witsi_source_file) sources;
    const wits_element* first_root;
    wits_element* last_root;
    WITSI_ARRAY(wits_problem) problems;
    uint32_t error_count;
    bool problems_left_out; // There were too many to keep, or no memory for them.
};

// The source with that path, or null.
const witsi_source_file* witsi_document_source(const wits_document* document, const char* path);

// Where the character `at` of a scalar's text stands in its file.
wits_place witsi_place_in_text(const wits_document* document, const wits_element* element, const char* at);

// Appends the list that starts at `first_root`, all of whose elements came from witsi_document_element.
void witsi_document_append_roots(wits_document* document, const wits_element* first_root,
                                 const wits_element* last_root);

// A childless copy of `element` in the document, appended to `parent` unless that is null.
const wits_element* witsi_document_element(wits_document* document, const wits_element* parent,
                                           const wits_element* element);

// As wits_document_unbake. `is_newer` tells a file that a later wits wrote from one that is damaged.
wits_result witsi_document_unbake(wits_document* document, const void* bytes, size_t size, bool* is_newer);
