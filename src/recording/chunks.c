#include "recording/chunks.h"

#include "base/bytes.h"
#include "base/hash.h"

#define WITSI_CHUNK_HEAD_COVERED (WITSI_CHUNK_HEAD - 4u)

uint32_t witsi_chunk_checksum(const uint8_t* bytes, size_t size)
{
    return (uint32_t)witsi_hash_bytes(0, bytes, size);
}

static void write_chunk_head(uint8_t* bytes, const witsi_chunk_head* head)
{
    uint64_t time;
    memcpy(&time, &head->time, sizeof time);
    witsi_put32(bytes, head->size);
    witsi_put32(bytes + 4, head->kind);
    witsi_put64(bytes + 8, head->step);
    witsi_put64(bytes + 16, time);
    witsi_put64(bytes + 24, head->last_event);
    witsi_put32(bytes + 32, head->checksum);
    witsi_put32(bytes + WITSI_CHUNK_HEAD_COVERED, witsi_chunk_checksum(bytes, WITSI_CHUNK_HEAD_COVERED));
}

bool witsi_chunk_head_read(const uint8_t bytes[WITSI_CHUNK_HEAD], witsi_chunk_head* head)
{
    uint64_t time = witsi_get64(bytes + 16);
    *head = (witsi_chunk_head){.size = witsi_get32(bytes),
                               .kind = witsi_get32(bytes + 4),
                               .step = witsi_get64(bytes + 8),
                               .last_event = witsi_get64(bytes + 24),
                               .checksum = witsi_get32(bytes + 32)};
    memcpy(&head->time, &time, sizeof time);
    return witsi_get32(bytes + WITSI_CHUNK_HEAD_COVERED) == witsi_chunk_checksum(bytes, WITSI_CHUNK_HEAD_COVERED) &&
           head->time >= 0 && head->time <= DBL_MAX;
}

void witsi_chunk_begin(witsi_pen* pen)
{
    const uint8_t room[WITSI_CHUNK_HEAD] = {0};
    witsi_pen_clear(pen);
    witsi_pen_bytes(pen, room, sizeof room);
}

static bool is_frame_kind(uint32_t kind)
{
    return kind == WITSI_CHUNK_KEYFRAME || kind == WITSI_CHUNK_CHANGES;
}

// Drops the oldest keyframe with its changes, and what only they needed. False if there is no other keyframe.
static bool drop_oldest_frames(witsi_spool* spool)
{
    uint32_t end = 0;
    uint32_t latest[WITSI_CHUNK_KIND_END] = {0};
    for (uint32_t keyframes = 0; end < spool->pieces.count; end++) {
        uint32_t kind = spool->pieces.items[end].kind;
        if (kind == WITSI_CHUNK_KEYFRAME && ++keyframes == 2) {
            break;
        }
        latest[kind] = end;
    }
    if (end == spool->pieces.count) {
        return false;
    }
    uint32_t kept = 0;
    spool->kept_size = 0;
    for (uint32_t i = 0; i < spool->pieces.count; i++) {
        witsi_piece piece = spool->pieces.items[i];
        bool is_replaced = piece.kind >= WITSI_CHUNK_DEFINITIONS && i != latest[piece.kind];
        if (i < end && (is_frame_kind(piece.kind) || is_replaced)) {
            WITSI_FREE(spool->memory, piece.bytes);
            continue;
        }
        piece.offset = spool->kept_size;
        spool->kept_size += piece.bytes.count;
        spool->pieces.items[kept++] = piece;
    }
    spool->pieces.count = kept;
    spool->drops++;
    return true;
}

// A piece takes further changes only while it is small, so that growing it never copies much.
#define WITSI_LARGEST_GROWING_PIECE 16384u

static bool keep_chunk(witsi_spool* spool, uint32_t kind, const uint8_t* bytes, uint32_t size)
{
    if (!WITSI_RESERVE(spool->memory, spool->pieces, spool->pieces.count + 1)) {
        return false;
    }
    witsi_piece* piece = &spool->pieces.items[spool->pieces.count];
    bool continues = kind == WITSI_CHUNK_CHANGES && is_frame_kind(piece[-1].kind) &&
                     (uint64_t)piece[-1].bytes.count + size <= WITSI_LARGEST_GROWING_PIECE;
    if (continues) {
        piece--;
    } else {
        *piece = (witsi_piece){.kind = kind, .offset = spool->kept_size};
    }
    if (!WITSI_RESERVE(spool->memory, piece->bytes, (size_t)piece->bytes.count + size)) {
        return false;
    }
    memcpy(piece->bytes.items + piece->bytes.count, bytes, size);
    piece->bytes.count += size;
    spool->pieces.count += !continues;
    spool->kept_size += size;
    while (spool->kept_size > spool->desc.byte_limit && drop_oldest_frames(spool)) {
    }
    return true;
}

static wits_result spool_bytes(witsi_spool* spool, uint32_t kind, const uint8_t* bytes, uint32_t size)
{
    if (spool->desc.byte_limit > 0 && !keep_chunk(spool, kind, bytes, size)) {
        return WITS_ERROR_NO_MEMORY;
    }
    spool->write_failed =
        spool->write_failed || (spool->desc.write && !spool->desc.write(spool->desc.user, bytes, size));
    return spool->write_failed ? WITS_ERROR_INVALID : WITS_OK;
}

wits_result witsi_spool_begin(witsi_spool* spool)
{
    uint8_t head[WITSI_RECORDING_HEAD] = WITSI_RECORDING_MAGIC;
    witsi_put32(head + 8, WITSI_RECORDING_VERSION);
    return spool_bytes(spool, 0, head, sizeof head);
}

wits_result witsi_spool_add(witsi_spool* spool, witsi_pen* pen, witsi_chunk_head head)
{
    if (pen->failed) {
        return WITS_ERROR_NO_MEMORY;
    }
    head.size = pen->bytes.count - WITSI_CHUNK_HEAD;
    head.checksum = witsi_chunk_checksum(pen->bytes.items + WITSI_CHUNK_HEAD, head.size);
    write_chunk_head(pen->bytes.items, &head);
    return spool_bytes(spool, head.kind, pen->bytes.items, pen->bytes.count);
}

size_t witsi_spool_read(const witsi_spool* spool, uint64_t offset, uint8_t* bytes, size_t size)
{
    uint32_t low = 0;
    for (uint32_t high = spool->pieces.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(spool->pieces.items[middle].offset <= offset ? &low : &high) = middle;
    }
    size_t done = 0;
    for (uint32_t i = low; done < size && offset < spool->kept_size - done && i < spool->pieces.count; i++) {
        const witsi_piece* piece = &spool->pieces.items[i];
        size_t start = (size_t)(offset + done - piece->offset);
        size_t length = piece->bytes.count - start < size - done ? piece->bytes.count - start : size - done;
        memcpy(bytes + done, piece->bytes.items + start, length);
        done += length;
    }
    return done;
}

void witsi_spool_free(witsi_spool* spool)
{
    for (uint32_t i = 0; i < spool->pieces.count; i++) {
        WITSI_FREE(spool->memory, spool->pieces.items[i].bytes);
    }
    WITSI_FREE(spool->memory, spool->pieces);
}
