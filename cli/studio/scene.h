// The scene that the studio runs. Each step goes onto the tape, from which the page sees it.
#pragma once
#include "cli/studio/history.h"
#include "cli/studio/tape.h"

typedef struct studio_scene {
    studio_project* project;
    studio_tape* tape;
    studio_run run;
    studio_history history;
    SANDBOX_LIST(studio_texts*) versions; // The saved files as of each load, oldest first.
    uint64_t first_to_record;             // While a replay passes through earlier steps, they are on the tape already.
} studio_scene;

typedef struct scene_reload_report {
    bool reloaded;
    bool restarted_scene;
    uint32_t restarted_brains;
} scene_reload_report;

// Runs the project's saved files, or an empty scene for as long as they have errors.
bool scene_open(studio_scene* scene, studio_project* project, studio_tape* tape);
void scene_close(studio_scene* scene);

// Loads the saved files into the running scene. If they have errors, those become the project's and nothing changes.
scene_reload_report scene_reload(studio_scene* scene);

void scene_watch(studio_scene* scene, wits_entity agent);

// Each returns null, or why it failed.

const char* scene_step(studio_scene* scene);
const char* scene_restart(studio_scene* scene);

// Goes back to the end of a step and forgets all after it. The latest definitions stay in force.
const char* scene_rewind(studio_scene* scene, uint64_t step);

// Runs a timeline command after a step, rewinding to it if need be, and takes the next step.
const char* scene_command(studio_scene* scene, uint64_t step, const char* command);
