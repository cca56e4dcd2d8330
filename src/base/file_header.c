#include "base/file_header.h"

#include "base/bytes.h"
#include "base/hash.h"

#define WITSI_MAGIC_SIZE 8u
#define WITSI_HEADER_SIZE 12u
#define WITSI_CHECKSUM_SIZE 8u

uint64_t witsi_checksum(const void* bytes, size_t size)
{
    uint64_t hash = 0;
    for (size_t done = 0; done < size; done += WITSI_ARCHIVE_PIECE) {
        size_t piece = size - done < WITSI_ARCHIVE_PIECE ? size - done : WITSI_ARCHIVE_PIECE;
        hash = witsi_hash_bytes(hash, (const uint8_t*)bytes + done, piece);
    }
    return hash;
}

void witsi_file_begin(witsi_archive* archive, witsi_base* base, const witsi_file_header* header, wits_write_fn* write,
                      void* user)
{
    witsi_file_header head = *header;
    witsi_archive_open_writer(archive, base, write, user);
    witsi_archive_bytes(archive, head.magic, WITSI_MAGIC_SIZE);
    witsi_archive_u32(archive, &head.version);
}

wits_result witsi_file_end(witsi_archive* archive)
{
    uint64_t checksum = witsi_archive_flush(archive);
    witsi_archive_u64(archive, &checksum);
    witsi_archive_flush(archive);
    return archive->result;
}

wits_result witsi_file_open(witsi_archive* archive, witsi_base* base, const witsi_file_header* header,
                            const void* bytes, size_t size)
{
    const uint8_t* start = bytes;
    if (!bytes || size == 0) {
        return witsi_fail(base, WITS_ERROR_BAD_DATA, "the %s is empty", header->noun);
    }
    if (memcmp(bytes, header->magic, size < WITSI_MAGIC_SIZE ? size : WITSI_MAGIC_SIZE) != 0) {
        return witsi_fail(base, WITS_ERROR_BAD_DATA, "this is not a wits %s", header->noun);
    }
    if (size < WITSI_HEADER_SIZE + WITSI_CHECKSUM_SIZE) {
        return witsi_fail(base, WITS_ERROR_BAD_DATA, "the %s is truncated", header->noun);
    }
    uint32_t version = witsi_get32(start + WITSI_MAGIC_SIZE);
    if (version > header->version) {
        return witsi_fail(base, WITS_ERROR_BAD_DATA, "the %s has format %u, which is newer than this wits reads (%u)",
                          header->noun, version, header->version);
    }
    size_t covered = size - WITSI_CHECKSUM_SIZE;
    if (version == 0 || witsi_checksum(bytes, covered) != witsi_get64(start + covered)) {
        return witsi_fail(base, WITS_ERROR_BAD_DATA, "the %s is truncated or altered: its checksum is wrong",
                          header->noun);
    }
    witsi_archive_open_reader(archive, base, start + WITSI_HEADER_SIZE, covered - WITSI_HEADER_SIZE);
    archive->version = version;
    return WITS_OK;
}
