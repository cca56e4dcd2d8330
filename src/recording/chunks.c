// Chunk headers, and the recorder's chunk store, which passes each chunk to the host and keeps the latest within a byte
// limit.
#include "recording/chunks.h"

#include "base/bytes.h"
#include "base/hash.h"

#define WITSI_CHUNK_HEADER_COVERED (WITSI_CHUNK_HEADER_SIZE - 4u)

uint32_t witsi_chunk_checksum(const uint8_t* bytes, size_t size)
{
    return (uint32_t)witsi_hash_bytes(0, bytes, size);
}

static void write_chunk_header(uint8_t* bytes, const witsi_chunk_header* header)
{
    uint64_t time;
    memcpy(&time, &header->time, sizeof time);
    witsi_put32(bytes, header->size);
    witsi_put32(bytes + 4, header->kind);
    witsi_put64(bytes + 8, header->step);
    witsi_put64(bytes + 16, time);
    witsi_put64(bytes + 24, header->last_event);
    witsi_put32(bytes + 32, header->checksum);
    witsi_put32(bytes + WITSI_CHUNK_HEADER_COVERED, witsi_chunk_checksum(bytes, WITSI_CHUNK_HEADER_COVERED));
}

bool witsi_chunk_header_read(const uint8_t bytes[WITSI_CHUNK_HEADER_SIZE], witsi_chunk_header* header)
{
    uint64_t time = witsi_get64(bytes + 16);
    *header = (witsi_chunk_header){.size = witsi_get32(bytes),
                                   .kind = witsi_get32(bytes + 4),
                                   .step = witsi_get64(bytes + 8),
                                   .last_event = witsi_get64(bytes + 24),
                                   .checksum = witsi_get32(bytes + 32)};
    memcpy(&header->time, &time, sizeof time);
    return witsi_get32(bytes + WITSI_CHUNK_HEADER_COVERED) == witsi_chunk_checksum(bytes, WITSI_CHUNK_HEADER_COVERED) &&
           header->time >= 0 && header->time <= DBL_MAX;
}

void witsi_chunk_begin(witsi_byte_writer* out)
{
    const uint8_t room[WITSI_CHUNK_HEADER_SIZE] = {0};
    witsi_writer_clear(out);
    witsi_write_bytes(out, room, sizeof room);
}

static bool is_frame_kind(uint32_t kind)
{
    return kind == WITSI_CHUNK_KEYFRAME || kind == WITSI_CHUNK_CHANGES;
}

// Where the names begin that the segment at `index` refers to.
static uint32_t start_of_names(const witsi_chunk_store* store, uint32_t index)
{
    while (index > 0 && store->segments.items[index].kind != WITSI_CHUNK_FRESH_NAMES) {
        index--;
    }
    return index;
}

// Drops the oldest keyframe with the frames that depend on it, the assets that a later one has replaced, and the names
// that neither the definitions nor a later frame can refer to. False if there is no other keyframe.
static bool drop_oldest_frames(witsi_chunk_store* store)
{
    uint32_t end = 0;
    uint32_t latest[WITSI_CHUNK_KIND_END] = {0};
    for (uint32_t keyframes = 0; end < store->segments.count; end++) {
        uint32_t kind = store->segments.items[end].kind;
        if (kind == WITSI_CHUNK_KEYFRAME && ++keyframes == 2) {
            break;
        }
        latest[kind] = end;
    }
    if (end == store->segments.count) {
        return false;
    }
    uint32_t definitions = latest[WITSI_CHUNK_DEFINITIONS];
    uint32_t names_of_definitions = start_of_names(store, definitions), names_of_frames = start_of_names(store, end);
    uint32_t kept = 0;
    store->kept_size = 0;
    for (uint32_t i = 0; i < store->segments.count; i++) {
        witsi_segment segment = store->segments.items[i];
        bool is_needed = !is_frame_kind(segment.kind) && i == latest[segment.kind];
        if (segment.kind == WITSI_CHUNK_NAMES || segment.kind == WITSI_CHUNK_FRESH_NAMES) {
            is_needed = i >= names_of_frames || (i >= names_of_definitions && i < definitions);
        }
        if (i < end && !is_needed) {
            WITSI_FREE(store->memory, segment.bytes);
            continue;
        }
        segment.offset = store->kept_size;
        store->kept_size += segment.bytes.count;
        store->segments.items[kept++] = segment;
    }
    store->segments.count = kept;
    store->drops++;
    return true;
}

// A segment takes further changes only while it is small, so that growing it never copies much.
#define WITSI_LARGEST_GROWING_SEGMENT 16384u

// Copies a chunk into memory, and then drops old frames until the store is within its limit.
static bool keep_chunk(witsi_chunk_store* store, uint32_t kind, const uint8_t* bytes, uint32_t size)
{
    WITSI_ASSERT(kind < WITSI_CHUNK_KIND_END);
    WITSI_ASSERT((kind == 0) == (store->segments.count == 0)); // The file header comes first, so segment[-1] exists.
    if (!WITSI_RESERVE(store->memory, store->segments, store->segments.count + 1)) {
        return false;
    }
    witsi_segment* segment = &store->segments.items[store->segments.count];
    bool continues = kind == WITSI_CHUNK_CHANGES && is_frame_kind(segment[-1].kind) &&
                     (uint64_t)segment[-1].bytes.count + size <= WITSI_LARGEST_GROWING_SEGMENT;
    if (continues) {
        segment--;
    } else {
        *segment = (witsi_segment){.kind = kind, .offset = store->kept_size};
    }
    if (!WITSI_RESERVE(store->memory, segment->bytes, (size_t)segment->bytes.count + size)) {
        return false;
    }
    memcpy(segment->bytes.items + segment->bytes.count, bytes, size);
    segment->bytes.count += size;
    store->segments.count += !continues;
    store->kept_size += size;
    while (store->kept_size > store->desc.byte_limit && drop_oldest_frames(store)) {
    }
    return true;
}

static wits_result store_bytes(witsi_chunk_store* store, uint32_t kind, const uint8_t* bytes, uint32_t size)
{
    if (store->desc.byte_limit > 0 && !keep_chunk(store, kind, bytes, size)) {
        return WITS_ERROR_NO_MEMORY;
    }
    store->write_failed =
        store->write_failed || (store->desc.write && !store->desc.write(store->desc.user, bytes, size));
    return store->write_failed ? WITS_ERROR_INVALID : WITS_OK;
}

wits_result witsi_chunk_store_begin(witsi_chunk_store* store)
{
    uint8_t header[WITSI_RECORDING_HEADER_SIZE] = WITSI_RECORDING_MAGIC;
    witsi_put32(header + 8, WITSI_RECORDING_VERSION);
    return store_bytes(store, 0, header, sizeof header);
}

wits_result witsi_chunk_store_add(witsi_chunk_store* store, witsi_byte_writer* out, witsi_chunk_header header)
{
    if (out->failed) {
        return WITS_ERROR_NO_MEMORY;
    }
    WITSI_ASSERT(out->bytes.count >= WITSI_CHUNK_HEADER_SIZE);
    header.size = out->bytes.count - WITSI_CHUNK_HEADER_SIZE;
    header.checksum = witsi_chunk_checksum(out->bytes.items + WITSI_CHUNK_HEADER_SIZE, header.size);
    write_chunk_header(out->bytes.items, &header);
    return store_bytes(store, header.kind, out->bytes.items, out->bytes.count);
}

size_t witsi_chunk_store_read(const witsi_chunk_store* store, uint64_t offset, uint8_t* bytes, size_t size)
{
    // A binary search for the segment that holds `offset`.
    uint32_t low = 0;
    for (uint32_t high = store->segments.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (store->segments.items[middle].offset <= offset) {
            low = middle;
        } else {
            high = middle;
        }
    }
    size_t done = 0;
    for (uint32_t i = low; done < size && offset < store->kept_size - done && i < store->segments.count; i++) {
        const witsi_segment* segment = &store->segments.items[i];
        size_t start = (size_t)(offset + done - segment->offset);
        size_t length = segment->bytes.count - start < size - done ? segment->bytes.count - start : size - done;
        memcpy(bytes + done, segment->bytes.items + start, length);
        done += length;
    }
    return done;
}

void witsi_chunk_store_free(witsi_chunk_store* store)
{
    for (uint32_t i = 0; i < store->segments.count; i++) {
        WITSI_FREE(store->memory, store->segments.items[i].bytes);
    }
    WITSI_FREE(store->memory, store->segments);
}
