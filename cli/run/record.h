// `wits run --record`. The file grows with the run, so that the studio can follow it and a crash leaves it readable.
// With a limit it is written once, at the end.
#pragma once
#include "cli/cli.h"
#include "sandbox/recording.h"

typedef struct run_record {
    const char* path; // Null for no recording.
    double megabytes; // Zero for no limit.
    cli_output output;
    sandbox_recording recording;
} run_record;

// Each says what is wrong before it returns false. With no `agents`, the first of the scene are watched.
// Open `output` first.
bool record_begin(run_record* record, sandbox* box, const cli_texts* agents);
// Call it after each step. An older recording of the same name stays until the run has made one.
void record_stepped(run_record* record);
bool record_finish(run_record* record, sandbox* box);
void record_free(run_record* record);
