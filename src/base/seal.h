// The wrapping of saves and baked definitions: eight bytes that say which, a version, the body, and a checksum of all
// before it.
#pragma once
#include "base/archive.h"

typedef struct witsi_seal {
    char magic[9];
    uint32_t version; // The one that is written, and the newest that is read.
    const char* noun; // Such as "save".
} witsi_seal;

// Opens a writer and begins the wrapping. The second ends both.
void witsi_seal_begin(witsi_archive* archive, witsi_base* base, const witsi_seal* seal, wits_write_fn* write,
                      void* user);
wits_result witsi_seal_end(witsi_archive* archive);

// Checks the wrapping, and opens a reader on the body.
wits_result witsi_seal_open(witsi_archive* archive, witsi_base* base, const witsi_seal* seal, const void* bytes,
                            size_t size);

// The hash that an archive gives for these bytes.
uint64_t witsi_checksum(const void* bytes, size_t size);
