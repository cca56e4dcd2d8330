#include "cli/run/record.h"

#include <errno.h>
#include <stdlib.h>

static bool write_and_flush(void* user, const void* bytes, size_t size)
{
    cli_output* output = user;
    if (cli_output_write(output, bytes, size) && fflush(output->stream) != 0) {
        output->error = errno;
    }
    return !output->error;
}

bool record_begin(run_record* record, sandbox* box, const cli_texts* agents)
{
    for (uint32_t i = 0; i < agents->count; i++) {
        wits_watch(sandbox_world(box), sandbox_find(box, agents->items[i]), true);
    }
    wits_recorder_desc desc;
    wits_recorder_defaults(&desc, sizeof desc);
    desc.byte_limit = (uint64_t)(record->megabytes * 1e6);
    desc.write = desc.byte_limit > 0 ? NULL : write_and_flush;
    desc.user = &record->output;
    if (sandbox_recording_begin(&record->recording, box, &desc, agents->count ? 0 : SANDBOX_USUAL_WATCHED) != WITS_OK) {
        return record_finish(record, box);
    }
    return sandbox_add_sink(box, WITS_ALL_EVENTS, sandbox_record, &record->recording) == WITS_OK ||
           !cli_error("%s", sandbox_error(box));
}

void record_stepped(run_record* record)
{
    if (record->megabytes == 0 && record->recording.result == WITS_OK) {
        cli_output_take_place(&record->output);
    }
}

bool record_finish(run_record* record, sandbox* box)
{
    if (record->recording.result != WITS_OK && !record->output.error) {
        return !cli_error("cannot record: %s", wits_last_error(sandbox_world(box)));
    }
    if (record->recording.recorder && record->megabytes > 0) {
        wits_recorder_write(record->recording.recorder, cli_output_write, &record->output);
    }
    return cli_output_commit(&record->output);
}

void record_free(run_record* record)
{
    cli_output_discard(&record->output);
    wits_recorder_destroy(record->recording.recorder);
}
