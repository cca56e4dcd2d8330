// Files that version 0.1.0 stored, and what that version read back from them. See README.md.
#pragma once
#include "support/scenes.h"

#define RELEASED_FOLDER PROJECT_FOLDER "/tests/released/"

typedef struct stored_save {
    const char* name;        // Of its files under stored/.
    const char* definitions; // Under definitions/.
    wits_plugin_fn* plugin;
    double time;        // At which it was taken.
    const char* caught; // A part of its state that shows what it was taken in the middle of.
} stored_save;

enum { STORED_SAVE_COUNT = 10 };
extern const stored_save stored_saves[STORED_SAVE_COUNT];

// saves.c

// Opens a scene under definitions/, or fails the test.
play* open_definitions(const char* file, wits_plugin_fn* plugin);
// Reads a file under stored/, or fails the test.
buffer read_stored(const char* name, const char* extension);

// host.c

// Registers the types and callbacks that workshop.yaml and its save name.
wits_plugin_fn register_workshop;

// state.c

// Appends all that the public API can read of the world, field by field, so that a new field changes nothing here.
void describe_state(wits_world* world, sandbox_text* out);

// story.c

// Runs on for a few seconds, and appends the events by name and step, with no positions.
void tell_story(play* p, sandbox_text* out);

// recording.c

// Appends each event of a recording, and its bodies and minds at some frames.
void describe_recording(buffer* file, sandbox_text* out);
