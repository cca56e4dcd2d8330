// What is needed to read a save of format 1.
#pragma once
#include "base/save_index.h"

// Fills an empty index with what such a save would have held. False if memory runs out.
bool witsi_format_1_index(witsi_memory* memory, witsi_save_index* index);

// Whether format 1 had that section. Every save since has it too.
bool witsi_format_1_has_section(wits_name tag);

// Marks every type that is registered so far as stock, and fixes its share of a fingerprint for good.
void witsi_format_1_pin_stock_types(witsi_types* types);
