// Runs a query of the drafts for a querier that the user drags about, in a copy of the scene.
#pragma once
#include "cli/studio/history.h"

typedef struct studio_preview {
    studio_run run; // Opened on first use.
    studio_texts drafts;
    sandbox_text save; // The copy as it was before any preview.
    uint64_t revision, branch, step;
} studio_preview;

void preview_close(studio_preview* preview);

// Answers with a QueryRun. `branch` names the history, which must reach up to `step`.
void preview_answer(studio_preview* preview, const studio_run* scene, const studio_history* history, uint64_t branch,
                    uint64_t step, studio_request* request);
