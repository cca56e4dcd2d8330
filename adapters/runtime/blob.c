#include "blob.h"

#define MAGIC_SIZE 7
#define TAG_SIZE 4

typedef struct chunk_header {
    char tag[TAG_SIZE];
    uint32_t zero;
    uint64_t size;
} chunk_header;

void witsi_blob_put(witsi_blob_writer* writer, const void* bytes, size_t size)
{
    if (!writer->failed && size > writer->capacity - writer->size) {
        size_t capacity = writer->size + size + writer->size / 2 + 256;
        char* grown = capacity > writer->size && capacity > size ? realloc(writer->bytes, capacity) : NULL;
        writer->failed = !grown;
        if (grown) {
            writer->bytes = grown;
            writer->capacity = capacity;
        }
    }
    if (!writer->failed && size > 0) {
        memcpy(writer->bytes + writer->size, bytes, size);
        writer->size += size;
    }
}

void witsi_blob_put_array(witsi_blob_writer* writer, const void* items, uint32_t count, size_t size)
{
    WITSI_BLOB_PUT(writer, count);
    witsi_blob_put(writer, items, count * size);
}

witsi_blob_writer witsi_blob_begin(const witsi_blob_kind* kind)
{
    witsi_blob_writer writer = {0};
    witsi_blob_put(&writer, kind->magic, MAGIC_SIZE);
    WITSI_BLOB_PUT(&writer, kind->version);
    return writer;
}

static void end_chunk(witsi_blob_writer* writer)
{
    if (writer->chunk && !writer->failed) {
        uint64_t size = writer->size - writer->chunk;
        memcpy(writer->bytes + writer->chunk - sizeof size, &size, sizeof size);
    }
}

void witsi_blob_add_chunk(witsi_blob_writer* writer, const char* tag)
{
    end_chunk(writer);
    chunk_header header = {0};
    memcpy(header.tag, tag, TAG_SIZE);
    WITSI_BLOB_PUT(writer, header);
    writer->chunk = writer->size;
}

bool witsi_blob_seal(witsi_blob_writer* writer)
{
    end_chunk(writer);
    writer->chunk = 0;
    uint64_t checksum = witsi_digest(0, writer->bytes, writer->size);
    WITSI_BLOB_PUT(writer, checksum);
    return !writer->failed;
}

wits_result witsi_blob_finish(witsi_blob_writer* writer, wits_write_fn* write, void* user, wits_error* error)
{
    wits_result result = witsi_blob_seal(writer) ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
    if (result == WITS_OK && !write(user, writer->bytes, writer->size)) {
        result = WITSI_REFUSE(error, INVALID, "the bytes could not be written");
    }
    free(writer->bytes);
    return result;
}

void witsi_blob_get(witsi_blob_reader* reader, void* bytes, size_t size)
{
    memset(bytes, 0, size);
    if (witsi_blob_expect(reader, size <= reader->left) && size > 0) {
        memcpy(bytes, reader->next, size);
        reader->next += size;
        reader->left -= size;
    }
}

uint32_t witsi_blob_get_count(witsi_blob_reader* reader, size_t size)
{
    uint32_t count;
    WITSI_BLOB_GET(reader, count);
    return witsi_blob_expect(reader, (uint64_t)count * size <= reader->left) ? count : 0;
}

void* witsi_blob_get_array(witsi_blob_reader* reader, uint32_t* count, size_t size)
{
    *count = witsi_blob_get_count(reader, size);
    void* items = witsi_calloc(*count, size);
    if (!witsi_blob_allocated(reader, items != NULL)) {
        free(items);
        *count = 0;
        return NULL;
    }
    witsi_blob_get(reader, items, *count * size);
    return items;
}

// Moves past one chunk. Returns false at the end of the file, or if the chunk is cut short.
static bool next_chunk(witsi_blob_reader* file, chunk_header* header, witsi_blob_reader* chunk)
{
    if (file->left == 0) {
        return false;
    }
    WITSI_BLOB_GET(file, *header);
    if (!witsi_blob_expect(file, header->size <= file->left && header->zero == 0)) {
        return false;
    }
    *chunk = (witsi_blob_reader){file->next, header->size, WITS_OK};
    file->next += header->size;
    file->left -= header->size;
    return true;
}

witsi_blob_reader witsi_blob_chunk(witsi_blob_reader file, const char* tag)
{
    chunk_header header;
    for (witsi_blob_reader chunk; next_chunk(&file, &header, &chunk);) {
        if (memcmp(header.tag, tag, TAG_SIZE) == 0) {
            return chunk;
        }
    }
    return (witsi_blob_reader){0};
}

void witsi_blob_move_to(witsi_blob_reader* chunk, witsi_blob_reader file, const char* tag)
{
    witsi_blob_expect(chunk, chunk->left == 0);
    wits_result result = chunk->result;
    *chunk = witsi_blob_chunk(file, tag);
    chunk->result = result;
}

static bool may_pass(const witsi_blob_kind* kind, const char* tag)
{
    for (const char* known = kind->tags; *known; known += TAG_SIZE) {
        if (memcmp(known, tag, TAG_SIZE) == 0) {
            return true;
        }
    }
    return tag[0] >= 'a' && tag[0] <= 'z';
}

static wits_result refuse_newer(const witsi_blob_kind* kind, wits_error* error)
{
    return WITSI_REFUSE(error, BAD_DATA, "this %s was written by a newer version of wits: update wits to read it",
                        kind->name);
}

wits_result witsi_blob_open(const witsi_blob_kind* kind, const void* bytes, uint64_t size, witsi_blob_reader* file,
                            wits_error* error)
{
    const char* text = bytes;
    if (!bytes || size <= MAGIC_SIZE || memcmp(text, kind->magic, MAGIC_SIZE) != 0) {
        return WITSI_REFUSE(error, BAD_DATA, "this is not a %s", kind->name);
    }
    uint8_t version = (uint8_t)text[MAGIC_SIZE];
    if (version > kind->version) {
        return refuse_newer(kind, error);
    }
    uint64_t checksum, frame = MAGIC_SIZE + 1 + sizeof checksum;
    *file = (witsi_blob_reader){text + MAGIC_SIZE + 1, 0, WITS_OK};
    if (witsi_blob_expect(file, version == kind->version && size >= frame)) {
        memcpy(&checksum, text + size - sizeof checksum, sizeof checksum);
        witsi_blob_expect(file, checksum == witsi_digest(0, text, (size_t)size - sizeof checksum));
        file->left = size - frame;
    }
    witsi_blob_reader rest = *file, chunk;
    for (chunk_header header; next_chunk(&rest, &header, &chunk);) {
        if (!may_pass(kind, header.tag)) {
            return refuse_newer(kind, error);
        }
    }
    return witsi_blob_close(&rest, kind, error);
}
