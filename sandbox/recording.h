// Records a sandbox: its world, with the level, navmesh and obstacles as scenery.
#pragma once
#include "sandbox/sandbox.h"

#define SANDBOX_USUAL_WATCHED 64

typedef struct sandbox_recording {
    wits_recorder* recorder;
    wits_result result;     ///< The first failure, after which nothing more is recorded.
    uint32_t left_to_watch; ///< So many more agents are watched as they appear.
    uint32_t entities_seen;
    const wits_document* document; ///< The files whose level was last recorded.
    uint32_t piece_changes;        ///< How often its pieces had changed by then.
} sandbox_recording;

/// Makes the recorder, watches the first `watched` agents and records the present as the first frame.
/// Then add sandbox_record as a sink, and destroy the recorder at the end.
wits_result sandbox_recording_begin(sandbox_recording* recording, sandbox* box, const wits_recorder_desc* desc,
                                    uint32_t watched);

/// Call it when the sandbox goes back to an earlier step, whose agents and level may be others.
void sandbox_recording_rewind(sandbox_recording* recording, uint32_t watched);

/// A sandbox_sink_fn whose `user` is the sandbox_recording.
void sandbox_record(void* recording, sandbox* box, const wits_event* events, uint32_t count);
