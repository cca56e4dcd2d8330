// A running scene and what it takes to get back to any of its steps: a save now and then, and all that the user did.
// Runs are deterministic, so replaying from a save gives the very step that was shown.
#pragma once
#include "cli/studio/project.h"

// A sandbox, and what it reads its files through. It must stay where it is.
typedef struct studio_run {
    studio_loader loader;
    sandbox* box;
} studio_run;

// A command or a reload, made after `step`.
typedef struct history_entry {
    uint64_t step;
    char* command;
    const studio_texts* texts;
} history_entry;

typedef struct history_save {
    uint64_t step;
    const studio_texts* texts; // What was loaded then.
    sandbox_text bytes;
} history_save;

typedef struct studio_history {
    SANDBOX_LIST(history_entry) entries;
    SANDBOX_LIST(history_save) saves;
    SANDBOX_LIST(wits_entity) watched;
} studio_history;

uint64_t run_step(const studio_run* run);

// Makes the run use those texts, unless it does already. A failure changes nothing.
wits_result run_load(studio_run* run, const studio_texts* texts);

// Empties it, ready for another run.
void history_free(studio_history* history);

// Each returns false when memory runs out.

// Call it before the first step and after each. It saves the run if that is due.
bool history_note_step(studio_history* history, const studio_run* run);
bool history_note_command(studio_history* history, const studio_run* run, const char* command);
bool history_note_reload(studio_history* history, const studio_run* run);

// Watches the agent from now on, and through every replay.
bool history_watch(studio_history* history, const studio_run* run, wits_entity agent);

// Brings a run, this history's own or another of the same files, to the end of a past step. That step itself is
// always taken again, unless it is step zero.
wits_result history_replay(const studio_history* history, studio_run* run, uint64_t step);

// Forgets all that came after the end of a step.
void history_cut(studio_history* history, uint64_t step);
