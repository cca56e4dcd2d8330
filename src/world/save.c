// The entry points of wits/save.h. A save's body is the host's bytes, the texts of names, the state, the index that
// says how the state is laid out, and last the length of that index.
#include "wits/save.h"
#include "base/file_header.h"
#include "world/loading.h"
#include "world/save_format_1.h"

static const witsi_file_header save_header = {"WITSSAVE", 2, "save"};

// In the order of their hashes, since the table's own order depends on the order of adding.
static void write_names(witsi_archive* archive, witsi_base* base)
{
    uint32_t count = 0;
    size_t size = 2 * (size_t)base->names.count * sizeof(witsi_sort_item);
    witsi_sort_item* sorted = witsi_allocate(&base->memory, size);
    if (!sorted) {
        witsi_archive_require(archive, witsi_no_memory(base));
        return;
    }
    for (uint32_t i = 0; i < base->names.capacity; i++) {
        if (base->names.entries[i].name) {
            sorted[count++] = (witsi_sort_item){base->names.entries[i].name, i};
        }
    }
    witsi_sort(sorted, sorted + count, count);
    witsi_archive_count(archive, &count);
    for (uint32_t i = 0; i < count; i++) {
        const witsi_name_entry* entry = &base->names.entries[sorted[i].value];
        const char* text = entry->text;
        // A transient text is marked by keeping the zero byte at its end.
        witsi_archive_text(archive, &text, &(uint32_t){(uint32_t)strlen(text) + witsi_name_is_transient(entry)});
    }
    witsi_release(&base->memory, sorted, size);
}

static wits_result read_saved_names(witsi_archive* archive, witsi_base* base)
{
    uint32_t count = 0;
    witsi_archive_count(archive, &count);
    for (uint32_t i = 0; i < count && witsi_archive_ok(archive); i++) {
        const char* text;
        uint32_t length = 0;
        witsi_archive_text(archive, &text, &length);
        bool is_transient = length > 0 && text[length - 1] == 0;
        length -= is_transient;
        if (witsi_archive_check(archive, length > 0 && !memchr(text, 0, length), "a name") &&
            !(is_transient ? witsi_names_add_transient : witsi_names_add)(&base->memory, &base->names, text, length)) {
            witsi_archive_require(archive, witsi_no_memory(base));
        }
    }
    return archive->result;
}

static void write_state_and_index(wits_world* world, witsi_archive* archive)
{
    witsi_save_index index = {0};
    archive->index = &index;
    witsi_state_archive(world, archive);
    archive->index = NULL;
    uint64_t start = witsi_archive_position(archive);
    witsi_archive_save_index(archive, &index);
    witsi_archive_u32(archive, &(uint32_t){(uint32_t)(witsi_archive_position(archive) - start)});
    witsi_save_index_free(&world->base.memory, &index);
}

// Takes the index off the end of the body.
static wits_result read_save_index(witsi_archive* archive, witsi_save_index* index)
{
    if (archive->version == 1) {
        return witsi_format_1_index(&archive->base->memory, index) ? WITS_OK : witsi_no_memory(archive->base);
    }
    uint8_t* state = archive->at;
    size_t left = (size_t)(archive->end - state);
    if (!witsi_archive_check(archive, left >= 4 && witsi_get32(archive->end - 4) <= left - 4, "its index")) {
        return archive->result;
    }
    archive->end -= 4;
    uint8_t* first = archive->at = archive->end - witsi_get32(archive->end);
    witsi_archive_save_index(archive, index);
    if (witsi_archive_check(archive, archive->at == archive->end, "its index")) {
        archive->at = state;
        archive->end = first;
    }
    return archive->result;
}

wits_result wits_save(wits_world* world, const void* host_bytes, size_t host_size, wits_write_fn* write, void* user)
{
    witsi_base* base = &world->base;
    WITSI_TRY(witsi_require_idle(base, "wits_save"));
    if (!write || (!host_bytes && host_size > 0) || host_size > INT32_MAX) {
        return witsi_fail(base, WITS_ERROR_INVALID,
                          "a save needs a write callback, and host bytes that exist and are under 2 GB");
    }
    witsi_archive archive;
    const char* host_text = host_bytes;
    witsi_owner outer = witsi_callback_begin(base, WITSI_NO_OWNER);
    witsi_file_begin(&archive, base, &save_header, write, user);
    witsi_archive_text(&archive, &host_text, &(uint32_t){(uint32_t)host_size});
    write_names(&archive, base);
    write_state_and_index(world, &archive);
    wits_result result = witsi_file_end(&archive);
    witsi_callback_end(base, outer);
    return result;
}

static wits_result open_save(witsi_base* base, witsi_archive* archive, const void* bytes, size_t size,
                             const char** host_bytes, uint32_t* host_size)
{
    WITSI_TRY(witsi_file_open(archive, base, &save_header, bytes, size));
    *host_size = 0;
    witsi_archive_text(archive, host_bytes, host_size);
    return archive->result;
}

wits_result wits_save_host_bytes(wits_world* world, const void* bytes, size_t size, const void** host_bytes,
                                 size_t* host_size)
{
    witsi_archive archive;
    const char* found;
    uint32_t found_size;
    WITSI_TRY(open_save(&world->base, &archive, bytes, size, &found, &found_size));
    *host_bytes = found;
    *host_size = found_size;
    return WITS_OK;
}

wits_result wits_restore(wits_world* world, const void* bytes, size_t size)
{
    witsi_base* base = &world->base;
    witsi_archive archive;
    WITSI_TRY(witsi_require_outside(base, "wits_restore"));
    WITSI_TRY(open_save(base, &archive, bytes, size, &(const char*){NULL}, &(uint32_t){0}));
    WITSI_TRY(read_saved_names(&archive, base));
    witsi_save_index index = {0};
    archive.index = &index;
    wits_result result = read_save_index(&archive, &index);
    if (result == WITS_OK) {
        result = witsi_state_replace(world, &archive, true);
    }
    witsi_save_index_free(&base->memory, &index);
    WITSI_TRY(result);
    witsi_events_clear(&base->events);
    witsi_state_restored(world, true);
    return base->faulted ? witsi_no_memory(base) : WITS_OK;
}

uint64_t wits_world_hash(wits_world* world)
{
    if (world->base.faulted || witsi_require_outside(&world->base, "wits_world_hash") != WITS_OK) {
        return 0;
    }
    witsi_archive archive;
    witsi_archive_open_writer(&archive, &world->base, NULL, NULL);
    witsi_state_archive(world, &archive);
    uint64_t hash = witsi_archive_flush(&archive);
    return witsi_archive_ok(&archive) ? hash : 0;
}
