// A run in readable lines.
#pragma once
#include "cli/cli.h"

// Whose doings are told and drawn: those named, or else the first agents to do anything.
#define FOCUS_SIZE CLI_MAX_TEXTS

typedef struct focus {
    wits_name names[FOCUS_SIZE];
    uint32_t count, room;
    bool is_crowd; // Sightings of friends then go untold.
} focus;

// Says what is wrong before it returns false.
bool focus_choose(focus* focus, sandbox* box, const cli_texts* names);

// The agent's place in the focus, which takes it in if there is room. FOCUS_SIZE if it is left out.
uint32_t focus_place(focus* focus, const sandbox* box, wits_entity agent);

// Whether the event is an agent's gaining or losing sight of a friend.
bool is_glimpse_of_friend(sandbox* box, const wits_event* event);

// The kinds that tell_event has words for.
uint64_t told_kinds(void);

// Appends what the event's agent does, such as "sees thief", or nothing for an event that is not worth a line.
// `brief` keeps to the turning points, in few words.
void tell_event(sandbox* box, const wits_event* event, bool brief, sandbox_text* out);

void tell_position(wits_vec3 position, sandbox_text* out);

typedef struct story story;

// Prints the opening, and from then on each step's lines. Null if memory runs out.
story* story_begin(sandbox* box, const focus* focus);
void story_end(story* story, sandbox* box);
void story_free(story* story);
