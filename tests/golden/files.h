// Files and errors for test programs that run on the core alone, on any platform. A failure ends the program.
#pragma once
#include "wits/wits.h"

/// Start from zeros, and free `data`.
typedef struct golden_bytes {
    uint8_t* data;
    size_t size;
} golden_bytes;

golden_bytes golden_read_file(const char* path);
void golden_write_file(const char* path, golden_bytes bytes);

/// A wits_write_fn and a wits_read_fn whose `user` is a golden_bytes.
bool golden_append(void* user, const void* bytes, size_t size);
size_t golden_read_at(void* user, uint64_t offset, void* bytes, size_t size);

void golden_require(const wits_world* world, wits_result result);
