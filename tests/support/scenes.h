// Scenes for tests: a sandbox that keeps its problems, warnings and events as text.
#pragma once
#include "sandbox/sandbox.h"
#include "support/support.h"

typedef struct play {
    sandbox* box; // Null if the scene was refused.
    wits_plugin_fn* plugin;
    sandbox_text problems, warnings;
    sandbox_text events; // Every kind, as JSON lines.
} play;

// Fills in the desc's callbacks. `plugin` may be null.
play* play_open(sandbox_desc desc, wits_plugin_fn* plugin);
// Opens YAML that must be sound. It is called "test.yaml", and lies in the project's folder.
play* play_text(const char* yaml);
void play_close(play* p);

// Steps until that time is due.
void play_until(play* p, double time);
void play_command(play* p, const char* command);
wits_vec3 play_position(play* p, const char* name);
// The lines of `events` that hold this text.
uint32_t play_count(const play* p, const char* part);

// Runs the scene to its end, and fails the test with whatever expectations fail.
void play_and_judge(play* p);
void assert_scene_passes(const char* yaml);

// The problems of YAML that must be refused, or with `is_sound` must open. Valid until the next call.
const char* scene_problems(const char* yaml, bool is_sound);

// Makes an empty folder for this program's files under the build folder, and goes there.
void enter_scratch_folder(const char* name);
void write_bytes(const char* path, const void* bytes, size_t size);
void write_text(const char* path, const char* text);
