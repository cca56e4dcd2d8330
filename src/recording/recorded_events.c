// Reading the events that a frame begins with: all of them, one agent's, or one by its id.
#include "recording/reader.h"

typedef struct event_reader {
    witsi_record_reader records;
    uint32_t left;
    uint64_t id; // Of the event before.
} event_reader;

static event_reader open_frame_events(wits_recording* recording, const witsi_frame_entry* entry)
{
    recording->events_offset = 0;
    witsi_arena_reset(&recording->events_arena);
    event_reader reader = {.records = witsi_recording_load(recording, entry->span, &recording->events_arena)};
    witsi_cursor_u32(&reader.records.cursor); // Their size.
    reader.left = witsi_cursor_count(&reader.records.cursor);
    reader.id = entry->last_event - witsi_cursor_varint(&reader.records.cursor) - 1;
    return reader;
}

// Decodes the next event, and turns its relative id and cause back into absolute ones.
static bool read_any_event(event_reader* reader, wits_event* event)
{
    if (reader->left == 0 || reader->records.cursor.result != WITS_OK) {
        return false;
    }
    reader->left--;
    *event = (wits_event){0};
    witsi_read_record(&reader->records, &witsi_event_layout, event);
    event->id = reader->id += event->id + 1;
    // A cause always lies before its event, so following causes always ends.
    witsi_cursor_check(&reader->records.cursor, event->cause < event->id);
    event->cause = event->cause ? event->id - event->cause : 0;
    return reader->records.cursor.result == WITS_OK;
}

// False after the last, and on failure. Skips the kinds of event that only a newer wits has.
static bool read_next_event(event_reader* reader, wits_event* event)
{
    while (read_any_event(reader, event)) {
        if (event->kind < WITS_EVENT_KIND_COUNT) {
            return true;
        }
    }
    return false;
}

wits_result wits_recording_events(wits_recording* recording, uint32_t frame, const wits_event** events, uint32_t* count)
{
    *events = NULL;
    *count = 0;
    if (frame >= recording->frames.count) {
        return witsi_recording_not_found(recording, "that frame");
    }
    const witsi_frame_entry* entry = &recording->frames.items[frame];
    if (recording->events_offset != entry->span.offset) {
        event_reader reader = open_frame_events(recording, entry);
        witsi_cursor_allocated(&reader.records.cursor,
                               WITSI_RESERVE(&recording->memory, recording->events, reader.left));
        recording->events.count = 0;
        for (wits_event event; read_next_event(&reader, &event);) {
            recording->events.items[recording->events.count++] = event;
        }
        WITSI_TRY(witsi_recording_report(recording, reader.records.cursor.result));
        recording->events_offset = entry->span.offset;
    }
    *events = recording->events.items;
    *count = recording->events.count;
    return WITS_OK;
}

// Null unless the cache has that frame. A rewind may have replaced the one that it has.
static const witsi_cached_frame* find_cached_frame(const wits_recording* recording, uint32_t frame)
{
    const witsi_event_cache* cache = &recording->cache;
    bool has_it =
        frame < cache->frames.count && cache->frames.items[frame].offset == recording->frames.items[frame].span.offset;
    return has_it ? &cache->frames.items[frame] : NULL;
}

static bool cache_event(witsi_memory* memory, witsi_event_cache* cache, wits_event event)
{
    const char* text = event.text;
    event.text = text ? witsi_arena_text(memory, &cache->texts, text, strlen(text)) : NULL;
    wits_event* kept = !text || event.text ? WITSI_PUSH(memory, cache->events) : NULL;
    if (kept) {
        *kept = event;
    }
    return kept != NULL;
}

// Decodes a frame's events, and adds those of the cache's agent to the cache.
static wits_result cache_frame_events(wits_recording* recording, uint32_t frame)
{
    witsi_event_cache* cache = &recording->cache;
    if (!WITSI_RESERVE(&recording->memory, cache->frames, (size_t)frame + 1)) {
        return WITS_ERROR_NO_MEMORY;
    }
    while (cache->frames.count <= frame) {
        cache->frames.items[cache->frames.count++] = (witsi_cached_frame){0};
    }
    const witsi_frame_entry* entry = &recording->frames.items[frame];
    uint32_t first = cache->events.count;
    event_reader reader = open_frame_events(recording, entry);
    for (wits_event event; read_next_event(&reader, &event);) {
        if (event.agent.id == cache->agent.id) {
            witsi_cursor_allocated(&reader.records.cursor, cache_event(&recording->memory, cache, event));
        }
    }
    if (reader.records.cursor.result == WITS_OK) {
        cache->frames.items[frame] = (witsi_cached_frame){entry->span.offset, first, cache->events.count - first};
    } else {
        cache->events.count = first;
    }
    return reader.records.cursor.result;
}

wits_result wits_recording_agent_events(wits_recording* recording, uint32_t frame, wits_entity agent,
                                        const wits_event** events, uint32_t* count)
{
    *events = NULL;
    *count = 0;
    if (frame >= recording->frames.count) {
        return witsi_recording_not_found(recording, "that frame");
    }
    witsi_event_cache* cache = &recording->cache;
    if (cache->agent.id != agent.id) {
        cache->agent = agent;
        cache->frames.count = cache->events.count = 0;
        witsi_arena_reset(&cache->texts);
    }
    if (!find_cached_frame(recording, frame)) {
        WITSI_TRY(witsi_recording_report(recording, cache_frame_events(recording, frame)));
    }
    *count = cache->frames.items[frame].count;
    *events = *count > 0 ? cache->events.items + cache->frames.items[frame].first : NULL;
    return WITS_OK;
}

static bool find_event_among(const wits_event* events, uint32_t count, uint64_t id, wits_event* event)
{
    for (uint32_t i = 0; i < count; i++) {
        if (events[i].id == id) {
            *event = events[i];
            return true;
        }
    }
    return false;
}

wits_result wits_recording_event(wits_recording* recording, uint64_t id, wits_event* event, uint32_t* frame)
{
    uint32_t holder = witsi_recording_find(recording, UINT64_MAX, WITSI_NEVER, id - 1);
    if (holder >= recording->frames.count) {
        return witsi_recording_not_found(recording, "that event");
    }
    // Most causes of an agent's events are its own.
    const witsi_cached_frame* cached = find_cached_frame(recording, holder);
    if (!cached || cached->count == 0 ||
        !find_event_among(recording->cache.events.items + cached->first, cached->count, id, event)) {
        const wits_event* events;
        uint32_t count;
        WITSI_TRY(wits_recording_events(recording, holder, &events, &count));
        if (!find_event_among(events, count, id, event)) {
            return witsi_recording_not_found(recording, "that event");
        }
    }
    *frame = holder;
    return WITS_OK;
}
