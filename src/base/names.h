// The texts behind names. A name is its text's 64-bit hash, so state can hold names without knowing the table.
#pragma once
#include "base/memory.h"

typedef struct witsi_name_entry {
    wits_name name;
    const char* text;
} witsi_name_entry;

typedef struct witsi_names {
    witsi_name_entry* entries; // Open addressing; the capacity is a power of two.
    uint32_t count, capacity;
    witsi_arena texts;
} witsi_names;

wits_name witsi_name_of(const char* text, size_t length);
// Zero for the empty text, and on failure.
wits_name witsi_names_add(witsi_memory* memory, witsi_names* names, const char* text, size_t length);
const char* witsi_names_text(const witsi_names* names, wits_name name);
bool witsi_names_match(const witsi_names* names, wits_name name, wits_name pattern);
void witsi_names_free(witsi_memory* memory, witsi_names* names);
