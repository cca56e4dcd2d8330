// Saving, restoring and hashing with one function for each part: it visits every field, and the archive writes it,
// reads it or hashes it. The bytes are little-endian whatever the platform.
//
// A failure sticks: later reads give zeros, and counts of zero. What is read is not trusted, so check each index and
// count with witsi_archive_check, and leave the state such that closing it is safe at any point.
#pragma once
#include "base/base.h"

// The hash takes the bytes in pieces of this size.
#define WITSI_ARCHIVE_PIECE 4096u

// A block of a type's memory that holds more than plain data.
typedef struct witsi_held_memory {
    const witsi_type* type;
    void* memory;
} witsi_held_memory;

typedef WITSI_ARRAY(witsi_held_memory) witsi_held_list;

typedef struct witsi_archive {
    witsi_base* base;
    bool reading;
    wits_result result;
    uint8_t* at; // The next byte, in the bytes being read or in `buffer`.
    uint8_t* end;
    uint64_t hash;        // Of all that was written so far.
    wits_write_fn* write; // Null when only hashing.
    void* user;
    bool discarding;       // The walk only calls each type's `discard`.
    witsi_held_list* held; // If not null, gets the memory that reading has restored, for discarding after a failure.
    uint32_t open_blocks;  // While there are any, written bytes wait for their length, in a larger buffer if need be.
    uint8_t* start;
    uint8_t buffer[2 * WITSI_ARCHIVE_PIECE];
} witsi_archive;

void witsi_archive_open_writer(witsi_archive* archive, witsi_base* base, wits_write_fn* write, void* user);
void witsi_archive_open_reader(witsi_archive* archive, witsi_base* base, const void* bytes, size_t size);
// Ends the writing, and returns the hash.
uint64_t witsi_archive_flush(witsi_archive* archive);

static inline bool witsi_archive_ok(const witsi_archive* archive)
{
    return archive->result == WITS_OK;
}

// Fails the archive as damaged, naming `what`, unless `holds`. Returns whether the archive is still sound.
bool witsi_archive_check(witsi_archive* archive, bool holds, const char* what);
// Fails it with a result whose cause is recorded already. WITS_OK changes nothing. Returns as above.
bool witsi_archive_require(witsi_archive* archive, wits_result result);

// Plain data, as it is.
void witsi_archive_bytes(witsi_archive* archive, void* bytes, size_t size);

// A text of `*length` bytes. Reading points `*text` into the bytes being read, with no zero byte after it.
void witsi_archive_text(witsi_archive* archive, const char** text, uint32_t* length);

void witsi_archive_bool(witsi_archive* archive, bool* value);
void witsi_archive_u8(witsi_archive* archive, uint8_t* value);
void witsi_archive_u16(witsi_archive* archive, uint16_t* value);
void witsi_archive_u32(witsi_archive* archive, uint32_t* value);
void witsi_archive_i32(witsi_archive* archive, int32_t* value);
void witsi_archive_u64(witsi_archive* archive, uint64_t* value); // Also for names, requests and tokens.
// Reading refuses a NaN.
void witsi_archive_float(witsi_archive* archive, float* value);
void witsi_archive_double(witsi_archive* archive, double* value);
void witsi_archive_vec3(witsi_archive* archive, wits_vec3* value);
void witsi_archive_entity(witsi_archive* archive, wits_entity* value);
void witsi_archive_value(witsi_archive* archive, wits_value* value);
// Reading refuses a value of `limit` or more.
void witsi_archive_choice(witsi_archive* archive, uint32_t* value, uint32_t limit);
// Reading refuses a count above the bytes that are left, so a damaged one cannot ask for much memory.
void witsi_archive_count(witsi_archive* archive, uint32_t* count);

// Visits an array's count, and when reading makes that many zeroed items. Then visit each item.
#define WITSI_ARCHIVE_ARRAY(archive, array)                                                                            \
    witsi_archive_array((archive), &(array).items, &(array).count, &(array).capacity, WITSI_ITEM_SIZE(array))
void witsi_archive_array(witsi_archive* archive, void* items, uint32_t* count, uint32_t* capacity, size_t item_size);

// An options struct, field by field. Reading checks each against the table. Lists, items and elements are left out.
void witsi_archive_options(witsi_archive* archive, const wits_type_desc* table, void* values);

// A type's block of memory, through its `save` and `restore` callbacks if it has them.
void witsi_archive_memory(witsi_archive* archive, const witsi_type* type, void* memory);

// Visits a reference to a definition with its fingerprint. When reading, `*definition` becomes the one of that name or
// null, and the result is whether it is unchanged. State that depends on its layout goes in a block, to be skipped if
// not.
bool witsi_archive_definition(witsi_archive* archive, uint32_t section, const witsi_definition** definition,
                              wits_name* name);

// Visits what `visit` does, behind its length. A null `visit` skips the block, when reading.
typedef void witsi_archive_fn(witsi_archive* archive, void* context);
void witsi_archive_block(witsi_archive* archive, witsi_archive_fn* visit, void* context);
