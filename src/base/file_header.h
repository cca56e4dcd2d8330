// Saves and baked definitions share one frame: eight bytes that say which it is, a version, the body, and a checksum of
// all that came before.
#pragma once
#include "base/archive.h"

typedef struct witsi_file_header {
    char magic[9];
    uint32_t version; // The one that is written, and the newest that is read.
    const char* noun; // Such as "save".
} witsi_file_header;

// The first opens a writer and writes the header. The second writes the checksum.
void witsi_file_begin(witsi_archive* archive, witsi_base* base, const witsi_file_header* header, wits_write_fn* write,
                      void* user);
wits_result witsi_file_end(witsi_archive* archive);

// Checks the header and the checksum, and opens a reader on the body. The reader's `version` is the file's.
wits_result witsi_file_open(witsi_archive* archive, witsi_base* base, const witsi_file_header* header,
                            const void* bytes, size_t size);

// The hash that an archive gives for these bytes.
uint64_t witsi_checksum(const void* bytes, size_t size);
