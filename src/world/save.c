// The entry points of save.h. A save's body is the host's bytes, the texts of names, and then the state.
#include "wits/save.h"
#include "base/file_header.h"
#include "world/loading.h"

static const witsi_file_header save_header = {"WITSSAVE", 1, "save"};

static void archive_progress(witsi_archive* archive, witsi_progress* progress)
{
    double* times[] = {&progress->now, &progress->now_error, &progress->dt};
    uint64_t* counters[] = {&progress->step,         &progress->rng_key,    &progress->last_event,
                            &progress->last_request, &progress->last_token, &progress->last_observer};
    for (uint32_t i = 0; i < 3; i++) {
        witsi_archive_double(archive, times[i]);
    }
    for (uint32_t i = 0; i < 6; i++) {
        witsi_archive_u64(archive, counters[i]);
        // One that wrapped round would give out zero, which is no id.
        witsi_archive_check(archive, counters[i] == &progress->rng_key || *counters[i] <= INT64_MAX, "a counter");
    }
    witsi_archive_check(archive,
                        progress->now >= 0 && progress->now < 1e30 && fabs(progress->now_error) <= progress->now &&
                            progress->dt >= 0 && progress->dt < 1e30,
                        "the time");
}

wits_result witsi_state_archive(wits_world* world, witsi_archive* archive)
{
    archive_progress(archive, &world->base.progress);
    for (uint32_t i = 0; i < WITSI_FEATURE_COUNT && witsi_archive_ok(archive); i++) {
        if (witsi_features[i]->archive) {
            witsi_features[i]->archive(world, archive);
        }
    }
    return archive->result;
}

static bool any_type_discards(const witsi_types* types)
{
    for (uint32_t sort = 0; sort < WITS_SORT_COUNT; sort++) {
        for (uint32_t i = 0; i < types->sorts[sort].count; i++) {
            if (types->sorts[sort].items[i]->desc.discard) {
                return true;
            }
        }
    }
    return false;
}

// Walking the state as if to hash it is what finds every block of a type's memory.
void witsi_state_discard_held(wits_world* world)
{
    if (any_type_discards(&world->base.types)) {
        witsi_archive archive;
        witsi_archive_open_writer(&archive, &world->base, NULL, NULL);
        archive.discarding = true;
        witsi_state_archive(world, &archive);
        witsi_archive_flush(&archive);
    }
}

static wits_result read_whole_state(wits_world* world, witsi_archive* archive)
{
    witsi_base* base = &world->base;
    witsi_held_list held = {0};
    archive->held = &held;
    base->memory.failed = false;
    base->brain_count = 0;
    witsi_owner outer = witsi_callback_begin(base, WITSI_NO_OWNER);
    witsi_state_archive(world, archive);
    witsi_callback_end(base, outer);
    witsi_archive_require(archive, base->memory.failed ? witsi_no_memory(base) : WITS_OK);
    witsi_archive_check(archive, archive->at == archive->end, "there are bytes left over");
    for (uint32_t i = 0; i < held.count && !witsi_archive_ok(archive); i++) {
        const wits_type_desc* desc = &held.items[i].type->desc;
        if (desc->discard) {
            desc->discard(desc->user, held.items[i].memory);
        }
    }
    WITSI_FREE(&base->memory, held);
    archive->held = NULL;
    return archive->result;
}

static void keep_watching(const witsi_entities* before, const witsi_entities* after)
{
    WITSI_EACH (after, after->everyone, entity_index) {
        witsi_body* body = witsi_body_at(after, entity_index);
        const witsi_body* same = witsi_body_present(before, body->id);
        body->watched = same && same->watched;
    }
}

wits_result witsi_state_replace(wits_world* world, witsi_archive* archive)
{
    witsi_base* base = &world->base;
    witsi_state before = world->state, after;
    witsi_progress progress = base->progress;
    uint32_t brain_count = base->brain_count, change_count = base->changes.count;
    if (!witsi_state_open(world, &after)) {
        return witsi_no_memory(base);
    }
    world->state = after;
    wits_result result = read_whole_state(world, archive);
    world->state = before;
    if (result != WITS_OK) {
        witsi_state_close(&after);
        base->progress = progress;
        base->brain_count = brain_count;
        base->changes.count = change_count;
        return result;
    }
    keep_watching(before.entities, after.entities);
    witsi_progress restored = base->progress;
    base->progress = progress;
    witsi_state_discard_held(world);
    base->progress = restored;
    witsi_state_close(&before);
    world->state = after;
    base->faulted = false;
    base->changes.count -= change_count;
    for (uint32_t i = 0; i < base->changes.count; i++) {
        base->changes.items[i] = base->changes.items[i + change_count];
    }
    return WITS_OK;
}

void witsi_state_restored(wits_world* world)
{
    witsi_base* base = &world->base;
    witsi_owner outer = witsi_callback_begin(base, WITSI_NO_OWNER);
    base->cause = 0;
    for (uint32_t i = 0; i < WITSI_FEATURE_COUNT; i++) {
        if (witsi_features[i]->restored) {
            witsi_features[i]->restored(world);
        }
    }
    witsi_agents_follow_definitions(world);
    witsi_callback_end(base, outer);
    base->faulted = base->memory.failed;
    witsi_state_validate(world);
}

// In the order of their hashes, since the table's own order depends on the order of adding.
static void write_names(witsi_archive* archive, witsi_base* base)
{
    uint32_t count = 0;
    size_t size = 2 * (size_t)base->names.count * sizeof(witsi_ranked);
    witsi_ranked* sorted = witsi_allocate(&base->memory, size);
    if (!sorted) {
        witsi_archive_require(archive, witsi_no_memory(base));
        return;
    }
    for (uint32_t i = 0; i < base->names.capacity; i++) {
        if (base->names.entries[i].name) {
            sorted[count++] = (witsi_ranked){base->names.entries[i].name, i};
        }
    }
    witsi_sort(sorted, sorted + count, count);
    witsi_archive_count(archive, &count);
    for (uint32_t i = 0; i < count; i++) {
        const char* text = base->names.entries[sorted[i].value].text;
        witsi_archive_text(archive, &text, &(uint32_t){(uint32_t)strlen(text)});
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
        if (witsi_archive_check(archive, length > 0 && !memchr(text, 0, length), "a name") &&
            !witsi_names_add(&base->memory, &base->names, text, length)) {
            witsi_archive_require(archive, witsi_no_memory(base));
        }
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
    witsi_state_archive(world, &archive);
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
    WITSI_TRY(witsi_state_replace(world, &archive));
    base->events.kept.count = base->events.published.count = 0;
    witsi_state_restored(world);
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
