// Turns a file as an editor saved it into the UTF-8 that the parser reads.
#pragma once
#include <stddef.h>

// Returns the text with "\n" line ends, no byte-order mark and a closing zero, to free. Null when memory runs out.
char* witsi_yaml_decode(const char* bytes, size_t size, size_t* length);
