// Reading one option's element into its field.
#pragma once
#include "base/reader.h"

// `key` is the symbol of the key option before this one, if there is one and it is known.
void witsi_read_option(wits_reader* reader, const wits_element* element, const wits_option* option,
                       const witsi_symbol* key, void* values);

// Gives an option that was left out the default that only a reader can make: an item's or a sense's.
void witsi_read_default(wits_reader* reader, wits_place place, const wits_option* option, void* values);

// Reads an element that binds the option. False if it is faulty, or if the keys cannot be checked now.
bool witsi_read_binding(wits_reader* reader, const wits_element* element, const wits_option* option,
                        const witsi_symbol* key, witsi_binding* binding);
void witsi_refuse_binding(wits_reader* reader, const wits_element* element, const char* what, bool is_text);
