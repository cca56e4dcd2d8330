// The recorder's entry points.
#include "base/bytes.h"
#include "base/hash.h"
#include "recording/chunks.h"
#include "recording/definitions.h"
#include "recording/minds.h"
#include "world/world.h"

#define WITSI_FRAMES_PER_KEYFRAME 256u
// With a byte limit, a keyframe and its changes take about this fraction of it, so little is dropped at a time.
#define WITSI_CHAPTERS_IN_LIMIT 8u

typedef struct entity_naming {
    wits_entity entity;
    wits_name name;
} entity_naming;

struct wits_recorder {
    witsi_memory memory;
    wits_world* world;
    witsi_spool spool;
    witsi_pen pen, names_pen;

    witsi_name_numbers numbers;
    uint32_t names_written;
    WITSI_ARRAY(entity_naming) namings; // Those that are yet to be written.
    uint64_t last_named;                // The newest entity that has been looked at for its name.

    bool has_definitions;
    uint32_t library_revision;
    uint64_t scenery_hashes[WITS_SCENERY_COUNT];

    bool can_continue; // The frame of `last_step` was written, and what follows is as that left it.
    uint64_t last_step;
    uint64_t frames_since_keyframe, bytes_since_keyframe;
    uint32_t brain_count;
    witsi_tracks tracks;
    witsi_census census;
    witsi_mind_writer minds;
};

static const wits_recorder_desc recorder_defaults = {.struct_size = sizeof(wits_recorder_desc), .notes_per_step = 4};

void wits_recorder_defaults(wits_recorder_desc* desc, uint32_t size)
{
    witsi_desc_write(desc, size, &recorder_defaults, sizeof recorder_defaults);
}

static wits_result explain_recorder_result(wits_world* world, wits_result result)
{
    if (result == WITS_OK) {
        return result;
    }
    return witsi_fail(&world->base, result, "%s",
                      result == WITS_ERROR_NO_MEMORY ? "the recorder is out of memory"
                                                     : "the recording cannot be written");
}

wits_result wits_recorder_create(wits_world* world, const wits_recorder_desc* given, wits_recorder** recorder)
{
    wits_recorder_desc desc = recorder_defaults;
    *recorder = NULL;
    WITSI_TRY(witsi_desc_read(&world->base, "a recorder", given, &desc, sizeof desc));
    if (!desc.write && desc.byte_limit == 0) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "a recorder needs `write`, a `byte_limit` or both");
    }
    witsi_memory memory;
    witsi_memory_init(&memory, &world->base.memory.allocator);
    wits_recorder* made = witsi_allocate(&memory, sizeof *made);
    if (!made) {
        return explain_recorder_result(world, WITS_ERROR_NO_MEMORY);
    }
    made->memory = memory;
    made->world = world;
    made->spool = (witsi_spool){.memory = &made->memory, .desc = desc};
    made->pen = made->names_pen = (witsi_pen){.memory = &made->memory};
    made->minds = (witsi_mind_writer){.world = world,
                                      .numbers = &made->numbers,
                                      .tracks = &made->tracks,
                                      .census = &made->census,
                                      .notes_per_step = desc.notes_per_step,
                                      .scratch = made->pen};
    wits_result result = witsi_spool_begin(&made->spool);
    if (result != WITS_OK) {
        wits_recorder_destroy(made);
        return explain_recorder_result(world, result);
    }
    wits_events_subscribe(world, WITS_ALL_EVENTS);
    *recorder = made;
    return WITS_OK;
}

void wits_recorder_destroy(wits_recorder* recorder)
{
    if (!recorder) {
        return;
    }
    witsi_memory memory = recorder->memory;
    witsi_spool_free(&recorder->spool);
    witsi_mind_writer_free(&recorder->minds);
    WITSI_FREE(&memory, recorder->pen.bytes);
    WITSI_FREE(&memory, recorder->names_pen.bytes);
    WITSI_FREE(&memory, recorder->numbers.names);
    WITSI_FREE(&memory, recorder->numbers.table);
    WITSI_FREE(&memory, recorder->namings);
    WITSI_FREE(&memory, recorder->tracks);
    WITSI_FREE(&memory, recorder->census.watched);
    WITSI_FREE(&memory, recorder->census.footings);
    witsi_release(&memory, recorder, sizeof *recorder);
}

// The entities' names come first, since writing them may give more names their numbers.
static wits_result spool_names(wits_recorder* recorder)
{
    witsi_pen* pen = &recorder->names_pen;
    const witsi_name_list* names = &recorder->numbers.names;
    if (recorder->namings.count == 0 && recorder->names_written == names->count) {
        return WITS_OK;
    }
    witsi_chunk_begin(pen);
    witsi_pen_varint(pen, recorder->namings.count);
    for (uint32_t i = 0; i < recorder->namings.count; i++) {
        witsi_pen_entity(pen, recorder->namings.items[i].entity);
        witsi_pen_name(pen, &recorder->numbers, recorder->namings.items[i].name);
    }
    witsi_pen_varint(pen, names->count - recorder->names_written);
    for (uint32_t i = recorder->names_written; i < names->count; i++) {
        const char* text = wits_name_text(recorder->world, names->items[i]);
        witsi_pen_text(pen, text);
        if (!text[0]) {
            witsi_pen_u64(pen, names->items[i]);
        }
    }
    WITSI_TRY(witsi_spool_add(&recorder->spool, pen, (witsi_chunk_head){.kind = WITSI_CHUNK_NAMES}));
    recorder->namings.count = 0;
    recorder->names_written = names->count;
    return WITS_OK;
}

// Adds the chunk in the pen, after the names that it is the first to use.
static wits_result spool_chunk(wits_recorder* recorder, witsi_chunk_head head)
{
    WITSI_TRY(spool_names(recorder));
    return witsi_spool_add(&recorder->spool, &recorder->pen, head);
}

static wits_result spool_definitions(wits_recorder* recorder)
{
    uint32_t revision = recorder->world->base.library_revision;
    if (recorder->has_definitions && revision == recorder->library_revision) {
        return WITS_OK;
    }
    witsi_chunk_begin(&recorder->pen);
    witsi_pen_definitions(&recorder->pen, &recorder->numbers, recorder->world);
    WITSI_TRY(spool_chunk(recorder, (witsi_chunk_head){.kind = WITSI_CHUNK_DEFINITIONS}));
    recorder->has_definitions = true;
    recorder->library_revision = revision;
    return WITS_OK;
}

static void note_naming(wits_recorder* recorder, wits_entity entity, wits_name name)
{
    entity_naming* naming = name != 0 ? WITSI_PUSH(&recorder->memory, recorder->namings) : NULL;
    if (naming) {
        *naming = (entity_naming){entity, name};
    }
    recorder->pen.failed |= name != 0 && !naming;
}

// Their size comes first, so that a seek can skip them.
// Ids are written as gaps, which are nearly always zero, and causes as how far back they lie.
static void pen_events(wits_recorder* recorder, const wits_event* events, uint32_t count, uint64_t last_event)
{
    witsi_pen* pen = &recorder->pen;
    uint32_t start = pen->bytes.count + 4;
    witsi_pen_bytes(pen, (uint8_t[4]){0}, 4);
    witsi_pen_varint(pen, count);
    witsi_pen_varint(pen, count > 0 ? last_event - events[0].id : 0);
    for (uint32_t i = 0; i < count; i++) {
        wits_event written = events[i];
        written.cause = written.cause ? written.id - written.cause : 0;
        written.id = i > 0 ? written.id - events[i - 1].id - 1 : 0;
        witsi_pen_record(pen, &recorder->numbers, &witsi_event_layout, &written);
        // One that came and went within the step has no track to take its name from.
        if (written.kind == WITS_EVENT_ENTITY_CREATED && !wits_entity_alive(recorder->world, written.agent)) {
            note_naming(recorder, written.agent, written.name);
        }
    }
    if (!pen->failed) {
        witsi_put32(pen->bytes.items + start - 4, pen->bytes.count - start);
    }
}

static void name_new_tracks(wits_recorder* recorder)
{
    for (uint32_t i = recorder->census.first_new; i < recorder->tracks.count; i++) {
        const witsi_track* track = &recorder->tracks.items[i];
        if (track->entity.id > recorder->last_named) {
            note_naming(recorder, track->entity, track->name);
            recorder->last_named = track->entity.id;
        }
    }
}

static bool is_keyframe_due(const wits_recorder* recorder)
{
    uint64_t limit = recorder->spool.desc.byte_limit;
    return recorder->frames_since_keyframe >= WITSI_FRAMES_PER_KEYFRAME ||
           (limit > 0 && recorder->bytes_since_keyframe >= limit / WITSI_CHAPTERS_IN_LIMIT);
}

static wits_result spool_frame(wits_recorder* recorder)
{
    const witsi_base* base = &recorder->world->base;
    bool continues = recorder->can_continue && base->progress.step == recorder->last_step + 1;
    bool is_keyframe = !continues || is_keyframe_due(recorder);
    if (!continues) {
        witsi_minds_truncate(&recorder->memory, &recorder->minds.minds, 0);
        recorder->last_named = 0;
    }
    if (is_keyframe) {
        recorder->tracks.count = 0;
        recorder->frames_since_keyframe = recorder->bytes_since_keyframe = 0;
    }

    // What the host has caused since the step belongs to the next frame.
    uint32_t count;
    const wits_event* events = wits_events(recorder->world, &count);
    uint64_t last_event = base->events.kept.count > 0 ? base->events.kept.items[0].id - 1 : base->progress.last_event;
    witsi_pen* pen = &recorder->pen;
    witsi_chunk_begin(pen);
    pen_events(recorder, events, count, last_event);
    bool brains_changed = base->brain_count != recorder->brain_count;
    witsi_pen_tracks(pen, &recorder->numbers, &recorder->tracks, recorder->world->state.entities, brains_changed,
                     &recorder->census);
    name_new_tracks(recorder);
    recorder->minds.is_keyframe = is_keyframe;
    witsi_pen_minds(pen, &recorder->minds);

    recorder->brain_count = base->brain_count;
    recorder->last_step = base->progress.step;
    recorder->frames_since_keyframe++;
    recorder->bytes_since_keyframe += is_keyframe ? 0 : pen->bytes.count;
    return spool_chunk(recorder, (witsi_chunk_head){.kind = is_keyframe ? WITSI_CHUNK_KEYFRAME : WITSI_CHUNK_CHANGES,
                                                    .step = base->progress.step,
                                                    .time = base->progress.now,
                                                    .last_event = last_event});
}

wits_result wits_recorder_capture(wits_recorder* recorder)
{
    WITSI_TRY(witsi_require_idle(&recorder->world->base, "wits_recorder_capture"));
    wits_events_subscribe(recorder->world, WITS_ALL_EVENTS);
    wits_result result = spool_definitions(recorder);
    result = result == WITS_OK ? spool_frame(recorder) : result;
    recorder->can_continue = result == WITS_OK;
    return explain_recorder_result(recorder->world, result);
}

static void pen_words(witsi_pen* pen, const void* words, size_t count)
{
    uint8_t* at = witsi_pen_room(pen, 4 * count);
    for (size_t i = 0; at && i < count; i++) {
        uint32_t word;
        memcpy(&word, (const uint8_t*)words + 4 * i, sizeof word);
        witsi_put32(at + 4 * i, word);
    }
    pen->bytes.count += at ? (uint32_t)(4 * count) : 0;
}

wits_result wits_recorder_set_scenery(wits_recorder* recorder, uint32_t kind, const wits_triangles* triangles)
{
    bool is_sound = kind < WITS_SCENERY_COUNT && triangles && (triangles->vertices || triangles->vertex_count == 0) &&
                    (triangles->indices || triangles->triangle_count == 0);
    for (size_t i = 0; is_sound && i < (size_t)triangles->triangle_count * 3; i++) {
        is_sound = triangles->indices[i] < triangles->vertex_count;
    }
    if (!is_sound) {
        return witsi_fail(&recorder->world->base, WITS_ERROR_INVALID,
                          "scenery needs a known kind, and triangles whose indices are among its vertices");
    }
    witsi_pen pen = {.memory = &recorder->memory};
    witsi_chunk_begin(&pen);
    witsi_pen_varint(&pen, triangles->vertex_count);
    witsi_pen_varint(&pen, triangles->triangle_count);
    pen_words(&pen, triangles->vertices, (size_t)triangles->vertex_count * 3);
    pen_words(&pen, triangles->indices, (size_t)triangles->triangle_count * 3);
    uint64_t hash = triangles->triangle_count > 0 ? witsi_hash_bytes(0, pen.bytes.items, pen.bytes.count) : 0;
    wits_result result = WITS_OK;
    if (pen.failed || hash != recorder->scenery_hashes[kind]) {
        result = witsi_spool_add(&recorder->spool, &pen, (witsi_chunk_head){.kind = WITSI_CHUNK_SCENERY + kind});
    }
    recorder->scenery_hashes[kind] = result == WITS_OK ? hash : recorder->scenery_hashes[kind];
    WITSI_FREE(&recorder->memory, pen.bytes);
    return explain_recorder_result(recorder->world, result);
}

void wits_recorder_focus(wits_recorder* recorder, wits_entity agent)
{
    recorder->minds.focus = agent;
}

wits_result wits_recorder_write(const wits_recorder* recorder, wits_write_fn* write, void* user)
{
    const witsi_spool* spool = &recorder->spool;
    bool written = write && spool->pieces.count > 0;
    for (uint32_t i = 0; written && i < spool->pieces.count; i++) {
        written = write(user, spool->pieces.items[i].bytes.items, spool->pieces.items[i].bytes.count);
    }
    return written ? WITS_OK : WITS_ERROR_INVALID;
}

size_t wits_recorder_read(void* recorder, uint64_t offset, void* bytes, size_t size)
{
    return witsi_spool_read(&((const wits_recorder*)recorder)->spool, offset, bytes, size);
}

uint64_t wits_recorder_drops(const wits_recorder* recorder)
{
    return recorder->spool.drops;
}
