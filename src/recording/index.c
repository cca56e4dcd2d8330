// Opening a recording. The index of its frames and assets is built from the chunk headers alone, so that a long file
// opens quickly. Only the chunks of names are read whole.
#include "base/bytes.h"
#include "recording/reader.h"

#define WITSI_MAGIC_LENGTH (sizeof WITSI_RECORDING_MAGIC - 1)

bool wits_is_recording(const void* bytes, size_t size)
{
    return size >= WITSI_MAGIC_LENGTH && memcmp(bytes, WITSI_RECORDING_MAGIC, WITSI_MAGIC_LENGTH) == 0;
}

wits_result witsi_recording_report(wits_recording* recording, wits_result result)
{
    if (result == WITS_OK) {
        return result;
    }
    const char* text = "this part of the recording is damaged";
    if (result == WITS_ERROR_NO_MEMORY) {
        text = "out of memory";
    } else if (result == WITSI_ERROR_NEWER) {
        text = "this part of the recording is newer than this wits reads";
        result = WITS_ERROR_BAD_DATA;
    }
    witsi_format(recording->error.text, sizeof recording->error.text, "%s", text);
    return result;
}

wits_result witsi_recording_not_found(wits_recording* recording, const char* what)
{
    witsi_format(recording->error.text, sizeof recording->error.text, "%s was not recorded", what);
    return WITS_ERROR_NOT_FOUND;
}

const char* wits_recording_error(const wits_recording* recording)
{
    return recording->error.text;
}

witsi_record_reader witsi_recording_load(wits_recording* recording, witsi_chunk_span span, witsi_arena* arena)
{
    witsi_record_reader reader = {
        .names = &recording->names, .first_name = span.first_name, .memory = &recording->memory, .arena = arena};
    // Reading the last byte first keeps a wrong size from allocating more than the file holds.
    uint8_t last;
    if (!witsi_cursor_check(&reader.cursor,
                            recording->read(recording->user, span.offset + span.size - 1, &last, 1) == 1) ||
        !witsi_cursor_allocated(&reader.cursor,
                                WITSI_RESERVE(reader.memory, recording->chunk, (size_t)span.size + 1))) {
        return reader;
    }
    uint8_t* bytes = recording->chunk.items;
    reader.cursor = (witsi_cursor){bytes, bytes + span.size, WITS_OK};
    witsi_cursor_check(&reader.cursor, recording->read(recording->user, span.offset, bytes, span.size) == span.size &&
                                           witsi_chunk_checksum(bytes, span.size) == span.checksum);
    return reader;
}

// Inserts or replaces an entity's name, keeping the list in entity order.
static bool name_entity(wits_recording* recording, witsi_entity_name entry)
{
    uint32_t at = WITSI_FIND_ENTITY(recording->entity_names, entry.entity);
    uint32_t count = recording->entity_names.count;
    if (at == count || recording->entity_names.items[at].entity.id != entry.entity.id) {
        if (!WITSI_RESERVE(&recording->memory, recording->entity_names, count + 1)) {
            return false;
        }
        witsi_entity_name* items = recording->entity_names.items;
        memmove(items + at + 1, items + at, (recording->entity_names.count++ - at) * sizeof *items);
    }
    recording->entity_names.items[at] = entry;
    return true;
}

// Reads a chunk of names: first the names of entities, and then the texts of the names that are new.
static wits_result index_names(wits_recording* recording, witsi_chunk_span span)
{
    witsi_cursor cursor = witsi_recording_load(recording, span, NULL).cursor;
    for (uint32_t count = witsi_cursor_count(&cursor); count > 0 && cursor.result == WITS_OK; count--) {
        wits_entity entity = witsi_cursor_entity(&cursor);
        uint64_t number = span.first_name + witsi_cursor_varint(&cursor);
        witsi_cursor_allocated(&cursor, name_entity(recording, (witsi_entity_name){entity, number}));
    }
    uint32_t count_before = recording->names.count;
    for (uint32_t count = witsi_cursor_count(&cursor); count > 0 && cursor.result == WITS_OK; count--) {
        uint32_t length = witsi_cursor_count(&cursor);
        const char* text = (const char*)witsi_cursor_bytes(&cursor, length);
        // A name whose text the world was never given is stored as its hash.
        wits_name name = length > 0 ? witsi_names_add(&recording->memory, &recording->texts, text, length)
                                    : witsi_cursor_u64(&cursor);
        if (witsi_cursor_allocated(&cursor,
                                   (name != 0 || length == 0) && WITSI_RESERVE(&recording->memory, recording->names,
                                                                               recording->names.count + 1))) {
            recording->names.items[recording->names.count++] = name;
        }
    }
    if (cursor.result != WITS_OK) {
        recording->names.count = count_before;
    } else {
        recording->first_name = span.first_name;
    }
    return cursor.result;
}

// A keyframe whose step is not after the last frame's means that the game restored a save. It replaces the frames from
// that step on.
static wits_result index_frame(wits_recording* recording, const witsi_chunk_header* header, witsi_chunk_span span)
{
    uint32_t count = recording->frames.count;
    if (!WITSI_RESERVE(&recording->memory, recording->frames, (size_t)count + 1)) {
        return WITS_ERROR_NO_MEMORY;
    }
    witsi_frame_entry* frames = recording->frames.items;
    bool is_keyframe = header->kind == WITSI_CHUNK_KEYFRAME;
    if (!is_keyframe && (count == 0 || header->step <= frames[count - 1].step)) {
        return WITS_ERROR_BAD_DATA;
    }
    while (count > 0 && frames[count - 1].step >= header->step) {
        count--;
    }
    recording->rewinds += count < recording->frames.count;
    frames[count] = (witsi_frame_entry){
        span, header->step, header->last_event, header->time, is_keyframe ? count : frames[count - 1].keyframe, {0}};
    memcpy(frames[count].assets, recording->latest_assets, sizeof recording->latest_assets);
    recording->frames.count = count + 1;
    return WITS_OK;
}

static wits_result index_chunk(wits_recording* recording, const witsi_chunk_header* header, witsi_chunk_span span)
{
    if (header->kind == WITSI_CHUNK_KEYFRAME || header->kind == WITSI_CHUNK_CHANGES) {
        return index_frame(recording, header, span);
    }
    if (header->kind == WITSI_CHUNK_NAMES || header->kind == WITSI_CHUNK_FRESH_NAMES) {
        span.first_name = header->kind == WITSI_CHUNK_NAMES ? span.first_name : recording->names.count;
        return index_names(recording, span);
    }
    // A kind that this version does not know is passed over.
    if (header->kind >= WITSI_CHUNK_DEFINITIONS && header->kind < WITSI_CHUNK_ASSET_END) {
        if (!WITSI_RESERVE(&recording->memory, recording->assets, recording->assets.count + 1)) {
            return WITS_ERROR_NO_MEMORY;
        }
        recording->assets.items[recording->assets.count++] = span;
        recording->latest_assets[header->kind - WITSI_CHUNK_DEFINITIONS] = recording->assets.count;
    }
    return WITS_OK;
}

static bool read_header_at(const wits_recording* recording, uint64_t offset, witsi_chunk_header* header)
{
    uint8_t bytes[WITSI_CHUNK_HEADER_SIZE];
    return recording->read(recording->user, offset, bytes, sizeof bytes) == sizeof bytes &&
           witsi_chunk_header_read(bytes, header);
}

// A chunk with another after it is whole. Only the last may have been cut short, so only that one is read to see.
wits_result wits_recording_update(wits_recording* recording)
{
    witsi_chunk_header header, next = {0};
    for (bool has_header = read_header_at(recording, recording->end, &header); has_header; header = next) {
        witsi_chunk_span span = {recording->end + WITSI_CHUNK_HEADER_SIZE, header.size, header.checksum,
                                 recording->first_name};
        has_header = read_header_at(recording, span.offset + span.size, &next);
        wits_result result = has_header ? WITS_OK : witsi_recording_load(recording, span, NULL).cursor.result;
        if (result == WITS_OK) {
            result = index_chunk(recording, &header, span);
        }
        if (result != WITS_OK) {
            return result == WITS_ERROR_NO_MEMORY ? witsi_recording_report(recording, result) : WITS_OK;
        }
        recording->end = span.offset + span.size;
    }
    return WITS_OK;
}

static wits_result check_recording_header(wits_read_fn* read, void* user, wits_error* error)
{
    uint8_t header[WITSI_RECORDING_HEADER_SIZE];
    size_t size = read ? read(user, 0, header, sizeof header) : 0;
    uint32_t version =
        size == sizeof header && wits_is_recording(header, size) ? witsi_get32(header + WITSI_MAGIC_LENGTH) : 0;
    if (version == 0) {
        witsi_format(error->text, sizeof error->text, "this is not a wits recording");
    } else if (version > WITSI_RECORDING_VERSION) {
        witsi_format(error->text, sizeof error->text,
                     "the recording has format %u, which is newer than this wits reads (%u)", version,
                     WITSI_RECORDING_VERSION);
    }
    return version == 0 || version > WITSI_RECORDING_VERSION ? WITS_ERROR_BAD_DATA : WITS_OK;
}

wits_result wits_recording_open(wits_read_fn* read, void* user, const wits_allocator* allocator,
                                wits_recording** recording, wits_error* error)
{
    wits_error ignored;
    error = error ? error : &ignored;
    *recording = NULL;
    WITSI_TRY(check_recording_header(read, user, error));
    witsi_memory memory;
    witsi_memory_init(&memory, allocator);
    wits_recording* made = witsi_allocate(&memory, sizeof *made);
    if (made) {
        *made = (wits_recording){.memory = memory,
                                 .read = read,
                                 .user = user,
                                 .end = WITSI_RECORDING_HEADER_SIZE,
                                 .frame = WITSI_NO_FRAME,
                                 .scratch = {.memory = &made->memory}};
    }
    if (!made || wits_recording_update(made) != WITS_OK) {
        wits_recording_close(made);
        witsi_format(error->text, sizeof error->text, "out of memory");
        return WITS_ERROR_NO_MEMORY;
    }
    *recording = made;
    return WITS_OK;
}

void wits_recording_close(wits_recording* recording)
{
    if (!recording) {
        return;
    }
    witsi_memory memory = recording->memory;
    witsi_minds_truncate(&memory, &recording->minds, 0);
    witsi_definitions_free(&memory, &recording->definitions);
    witsi_names_free(&memory, &recording->texts);
    witsi_arena_free(&memory, &recording->events_arena);
    witsi_arena_free(&memory, &recording->arena);
    witsi_arena_free(&memory, &recording->cache.texts);
    WITSI_FREE(&memory, recording->cache.frames);
    WITSI_FREE(&memory, recording->cache.events);
    WITSI_FREE(&memory, recording->chunk);
    WITSI_FREE(&memory, recording->frames);
    WITSI_FREE(&memory, recording->assets);
    WITSI_FREE(&memory, recording->names);
    WITSI_FREE(&memory, recording->entity_names);
    WITSI_FREE(&memory, recording->events);
    WITSI_FREE(&memory, recording->tracks);
    WITSI_FREE(&memory, recording->bodies);
    WITSI_FREE(&memory, recording->minds);
    WITSI_FREE(&memory, recording->scratch.bytes);
    witsi_release(&memory, recording, sizeof *recording);
}

uint32_t wits_recording_frame_count(const wits_recording* recording)
{
    return recording->frames.count;
}

uint32_t wits_recording_rewinds(const wits_recording* recording)
{
    return recording->rewinds;
}

wits_frame wits_recording_frame(const wits_recording* recording, uint32_t frame)
{
    wits_frame described = {0};
    if (frame < recording->frames.count) {
        const witsi_frame_entry* entry = &recording->frames.items[frame];
        described = (wits_frame){.step = entry->step, .time = entry->time, .definitions = entry->assets[0]};
        memcpy(described.scenery, entry->assets + 1, sizeof described.scenery);
    }
    return described;
}

uint32_t witsi_recording_find(const wits_recording* recording, uint64_t step, double time, uint64_t last_event)
{
    uint32_t low = 0;
    for (uint32_t high = recording->frames.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const witsi_frame_entry* entry = &recording->frames.items[middle];
        bool is_within = entry->step <= step && witsi_is_due(time, entry->time) && entry->last_event <= last_event;
        if (is_within) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t wits_recording_find_step(const wits_recording* recording, uint64_t step)
{
    uint32_t count = witsi_recording_find(recording, step, WITSI_NEVER, UINT64_MAX);
    return count > 0 ? count - 1 : 0;
}

uint32_t wits_recording_find_time(const wits_recording* recording, double time)
{
    uint32_t count = witsi_recording_find(recording, UINT64_MAX, time, UINT64_MAX);
    return count > 0 ? count - 1 : 0;
}

const char* wits_recording_text(const wits_recording* recording, wits_name name)
{
    return witsi_names_text(&recording->texts, name);
}

const char* wits_recording_entity_name(const wits_recording* recording, wits_entity entity)
{
    const wits_recorded_body* body = wits_recording_body(recording, entity);
    if (body) {
        return wits_recording_text(recording, body->name);
    }
    uint32_t at = WITSI_FIND_ENTITY(recording->entity_names, entity);
    const witsi_entity_name* found = at < recording->entity_names.count ? &recording->entity_names.items[at] : NULL;
    bool is_named = found && found->entity.id == entity.id && found->number - 1 < recording->names.count;
    return is_named ? wits_recording_text(recording, recording->names.items[found->number - 1]) : "";
}
