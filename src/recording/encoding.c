// The encodings of numbers, entities and texts, and the delta compression that minds are written with.
#include "recording/encoding.h"

#include "base/bytes.h"

void witsi_write_bytes(witsi_byte_writer* out, const void* bytes, size_t size)
{
    uint8_t* at = size > 0 ? witsi_writer_reserve(out, size) : NULL;
    if (at) {
        memcpy(at, bytes, size);
        witsi_writer_commit(out, at + size);
    }
}

bool witsi_writer_callback(void* out, const void* bytes, size_t size)
{
    witsi_write_bytes(out, bytes, size);
    return !((witsi_byte_writer*)out)->failed;
}

void witsi_write_u64(witsi_byte_writer* out, uint64_t value)
{
    uint8_t bytes[8];
    witsi_put64(bytes, value);
    witsi_write_bytes(out, bytes, sizeof bytes);
}

// The serial number and the array index go apart, since each is a short varint and the whole id is not.
void witsi_write_entity(witsi_byte_writer* out, wits_entity entity)
{
    witsi_write_varint(out, entity.id >> WITSI_INDEX_BITS);
    witsi_write_varint(out, entity.id & ((1u << WITSI_INDEX_BITS) - 1));
}

void witsi_write_text(witsi_byte_writer* out, const char* text)
{
    size_t length = strlen(text);
    witsi_write_varint(out, length);
    witsi_write_bytes(out, text, length);
}

bool witsi_cursor_allocated(witsi_cursor* cursor, bool allocated)
{
    if (!allocated && cursor->result == WITS_OK) {
        *cursor = (witsi_cursor){.result = WITS_ERROR_NO_MEMORY};
    }
    return cursor->result == WITS_OK;
}

const uint8_t* witsi_cursor_bytes(witsi_cursor* cursor, uint64_t size)
{
    if (!witsi_cursor_check(cursor, cursor->at && size <= (uint64_t)(cursor->end - cursor->at))) {
        return NULL;
    }
    cursor->at += size;
    return cursor->at - size;
}

uint8_t witsi_cursor_byte(witsi_cursor* cursor)
{
    return witsi_cursor_check(cursor, cursor->at != cursor->end) ? *cursor->at++ : 0;
}

uint64_t witsi_cursor_varint(witsi_cursor* cursor)
{
    uint64_t value = 0;
    for (uint32_t shift = 0; witsi_cursor_check(cursor, shift < 64); shift += 7) {
        uint8_t byte = witsi_cursor_byte(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            break;
        }
    }
    return cursor->result == WITS_OK ? value : 0;
}

uint32_t witsi_cursor_count(witsi_cursor* cursor)
{
    uint64_t count = witsi_cursor_varint(cursor);
    return count > 0 && witsi_cursor_check(cursor, count <= (uint64_t)(cursor->end - cursor->at)) ? (uint32_t)count : 0;
}

uint32_t witsi_cursor_u32(witsi_cursor* cursor)
{
    const uint8_t* bytes = witsi_cursor_bytes(cursor, 4);
    return bytes ? witsi_get32(bytes) : 0;
}

uint64_t witsi_cursor_u64(witsi_cursor* cursor)
{
    const uint8_t* bytes = witsi_cursor_bytes(cursor, 8);
    return bytes ? witsi_get64(bytes) : 0;
}

wits_entity witsi_cursor_entity(witsi_cursor* cursor)
{
    uint64_t serial = witsi_cursor_varint(cursor);
    return (wits_entity){serial << WITSI_INDEX_BITS | witsi_cursor_varint(cursor)};
}

#define WITSI_SHORTEST_COPY 4u
#define WITSI_MATCH_TABLE_BITS 9u
// So many bytes must differ in place before it is worth looking for them elsewhere.
#define WITSI_SEARCH_AFTER 14u

// A hash table from eight bytes to the offset where they were in the earlier run. It is built when first needed.
typedef struct match_table {
    bool is_built;
    uint32_t offsets[1u << WITSI_MATCH_TABLE_BITS];
} match_table;

static uint32_t* match_entry(match_table* matches, const uint8_t* word)
{
    return &matches->offsets[witsi_get64(word) * 0x9e3779b97f4a7c15u >> (64 - WITSI_MATCH_TABLE_BITS)];
}

// An offset in `before` that may hold `word`. The caller compares the bytes, since hashes collide.
static uint32_t find_match(match_table* matches, const witsi_bytes* before, const uint8_t* word)
{
    if (!matches->is_built) {
        memset(matches->offsets, 0, sizeof matches->offsets);
        for (uint32_t i = 0; i + 8 <= before->count; i += 4) {
            *match_entry(matches, before->items + i) = i;
        }
        matches->is_built = true;
    }
    return *match_entry(matches, word);
}

static uint32_t length_in_common(const witsi_bytes* before, uint32_t from, const witsi_bytes* now, uint32_t at)
{
    uint32_t most = from < before->count ? before->count - from : 0;
    most = most < now->count - at ? most : now->count - at;
    uint32_t length = 0;
    while (length + 8 <= most && witsi_get64(before->items + from + length) == witsi_get64(now->items + at + length)) {
        length += 8;
    }
    while (length < most && before->items[from + length] == now->items[at + length]) {
        length++;
    }
    return length;
}

static void write_new_bytes(witsi_byte_writer* out, const witsi_bytes* now, uint32_t from, uint32_t to)
{
    witsi_write_varint(out, to - from);
    if (to > from) {
        witsi_write_bytes(out, now->items + from, to - from);
    }
}

// A greedy match. It first tries the offset of the last copy, which is right when only values have changed, and asks
// the match table only after a long stretch without a match. No more is copied in all than `before` holds, so that a
// reader's memory can only grow as fast as the file does.
void witsi_write_difference(witsi_byte_writer* out, const witsi_bytes* before, const witsi_bytes* now)
{
    match_table matches;
    matches.is_built = false;
    uint32_t written = 0, shift = 0, allowance = before->count;
    for (uint32_t at = 0; at < now->count && allowance >= WITSI_SHORTEST_COPY;) {
        uint32_t from = at + shift;
        uint32_t length = length_in_common(before, from, now, at);
        if (length < WITSI_SHORTEST_COPY && at - written >= WITSI_SEARCH_AFTER && at + 8 <= now->count) {
            from = find_match(&matches, before, now->items + at);
            length = length_in_common(before, from, now, at);
        }
        if (length < WITSI_SHORTEST_COPY) {
            at++;
            continue;
        }
        // The match may begin earlier than where it was noticed.
        for (; at > written && from > 0 && before->items[from - 1] == now->items[at - 1]; length++) {
            at--;
            from--;
        }
        length = length < allowance ? length : allowance;
        shift = from - at;
        write_new_bytes(out, now, written, at);
        witsi_write_varint(out, length);
        witsi_write_varint(out, witsi_zigzag(shift));
        allowance -= length;
        written = at += length;
    }
    write_new_bytes(out, now, written, now->count);
    witsi_write_varint(out, 0);
}

void witsi_cursor_difference(witsi_cursor* cursor, const witsi_bytes* before, witsi_byte_writer* now)
{
    witsi_writer_clear(now);
    for (uint64_t allowance = before->count;;) {
        uint32_t new_count = witsi_cursor_count(cursor);
        witsi_write_bytes(now, witsi_cursor_bytes(cursor, new_count), new_count);
        uint64_t length = witsi_cursor_varint(cursor);
        if (!witsi_cursor_allocated(cursor, !now->failed) || length == 0) {
            return;
        }
        uint32_t from = now->bytes.count + witsi_unzigzag((uint32_t)witsi_cursor_varint(cursor));
        if (!witsi_cursor_check(cursor, length <= allowance && from <= before->count - length)) {
            return;
        }
        witsi_write_bytes(now, before->items + from, (size_t)length);
        allowance -= length;
    }
}

void witsi_cursor_skip_difference(witsi_cursor* cursor)
{
    for (;;) {
        witsi_cursor_bytes(cursor, witsi_cursor_count(cursor));
        if (witsi_cursor_varint(cursor) == 0) {
            return;
        }
        witsi_cursor_varint(cursor); // Where the copy comes from.
    }
}
