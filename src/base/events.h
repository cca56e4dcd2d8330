// The event stream's storage. Features emit through witsi_emit in base.h.
#pragma once
#include "base/memory.h"
#include "wits/events.h"

typedef struct witsi_handler {
    wits_handler_fn* function;
    void* user;
} witsi_handler;

typedef WITSI_ARRAY(wits_event) witsi_event_list;

typedef struct witsi_events {
    uint64_t subscribed;        // The kinds that are kept.
    uint64_t wanted;            // Those, and the kinds with a handler.
    witsi_event_list kept;      // Since the latest step.
    witsi_event_list published; // The latest step's. A list of its own, so no call moves it while a host reads it.
    witsi_arena texts[2];       // The published events' texts, and the later ones'.
    uint32_t open_texts;        // Which of the two arenas new texts go into.
    witsi_handler handlers[WITS_EVENT_KIND_COUNT];
} witsi_events;

// A step begins by dropping what the last one published, and ends by publishing the rest.
void witsi_events_drop_published(witsi_memory* memory, witsi_events* events);
void witsi_events_publish(witsi_events* events);
void witsi_events_free(witsi_memory* memory, witsi_events* events);

bool witsi_event_takes_handler(uint32_t kind);
