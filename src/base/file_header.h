// The wrapping of saves and baked definitions: eight bytes that say which, a version, the body, and a checksum of all
// before it.
#pragma once
#include "base/archive.h"

typedef struct witsi_file_header {
    char magic[9];
    uint32_t version; // The one that is written, and the newest that is read.
    const char* noun; // Such as "save".
} witsi_file_header;

// Opens a writer and begins the wrapping. The second ends both.
void witsi_file_begin(witsi_archive* archive, witsi_base* base, const witsi_file_header* header, wits_write_fn* write,
                      void* user);
wits_result witsi_file_end(witsi_archive* archive);

// Checks the wrapping, and opens a reader on the body.
wits_result witsi_file_open(witsi_archive* archive, witsi_base* base, const witsi_file_header* header,
                            const void* bytes, size_t size);

// The hash that an archive gives for these bytes.
uint64_t witsi_checksum(const void* bytes, size_t size);
