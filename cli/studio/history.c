#include "cli/studio/history.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS_BETWEEN_SAVES = 120, MAX_SAVES = 1024, MAX_SAVED_BYTES = 256 << 20 };

uint64_t run_step(const studio_run* run)
{
    return wits_step_count(sandbox_world(run->box));
}

wits_result run_load(studio_run* run, const studio_texts* texts)
{
    const studio_texts* before = run->loader.texts;
    run->loader.texts = texts;
    wits_result result = texts == before ? WITS_OK : sandbox_reload(run->box);
    run->loader.texts = result == WITS_OK ? texts : before;
    return result;
}

void history_cut(studio_history* history, uint64_t step)
{
    while (history->entries.count > 0 && history->entries.items[history->entries.count - 1].step >= step) {
        free(history->entries.items[--history->entries.count].command);
    }
    while (history->saves.count > 0 && history->saves.items[history->saves.count - 1].step > step) {
        sandbox_text_free(&history->saves.items[--history->saves.count].bytes);
    }
}

void history_free(studio_history* history)
{
    history_cut(history, 0);
    if (history->saves.count > 0) {
        sandbox_text_free(&history->saves.items[0].bytes);
    }
    free(history->entries.items);
    free(history->saves.items);
    free(history->watched.items);
    *history = (studio_history){0};
}

// Drops every second save once they are too many, so that old steps take longer to reach but stay within reach.
static void thin_out(studio_history* history)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < history->saves.count; i++) {
        bytes += history->saves.items[i].bytes.capacity;
    }
    if (bytes <= MAX_SAVED_BYTES && history->saves.count < MAX_SAVES) {
        return;
    }
    for (uint32_t i = 0; i < history->saves.count; i++) {
        if (i % 2 == 0) {
            history->saves.items[i / 2] = history->saves.items[i];
        } else {
            sandbox_text_free(&history->saves.items[i].bytes);
        }
    }
    history->saves.count = (history->saves.count + 1) / 2;
}

bool history_note_step(studio_history* history, const studio_run* run)
{
    history_save save = {.step = run_step(run), .texts = run->loader.texts};
    if (save.step % STEPS_BETWEEN_SAVES != 0) {
        return true;
    }
    thin_out(history);
    if (sandbox_save(run->box, sandbox_text_write, &save.bytes) != WITS_OK || !SANDBOX_PUSH(history->saves, save)) {
        sandbox_text_free(&save.bytes);
        return false;
    }
    return true;
}

bool history_note_command(studio_history* history, const studio_run* run, const char* command)
{
    history_entry entry = {.step = run_step(run), .command = strdup(command)};
    if (!entry.command || !SANDBOX_PUSH(history->entries, entry)) {
        free(entry.command);
        return false;
    }
    return true;
}

bool history_note_reload(studio_history* history, const studio_run* run)
{
    history_entry entry = {.step = run_step(run), .texts = run->loader.texts};
    return SANDBOX_PUSH(history->entries, entry);
}

bool history_watch(studio_history* history, const studio_run* run, wits_entity agent)
{
    wits_world* world = sandbox_world(run->box);
    // The agent may be dead by now, and alive in a step that is replayed later.
    wits_watch(world, agent, true);
    for (uint32_t i = 0; i < history->watched.count; i++) {
        if (history->watched.items[i].id == agent.id) {
            return true;
        }
    }
    return SANDBOX_PUSH(history->watched, agent);
}

static void watch_again(const studio_history* history, const studio_run* run)
{
    for (uint32_t i = 0; i < history->watched.count; i++) {
        wits_watch(sandbox_world(run->box), history->watched.items[i], true);
    }
}

wits_result history_replay(const studio_history* history, studio_run* run, uint64_t step)
{
    if (history->saves.count == 0) {
        return WITS_ERROR_NOT_FOUND;
    }
    const history_save* save = history->saves.items + history->saves.count - 1;
    while (save > history->saves.items && save->step >= step) {
        save--;
    }
    wits_result result = run_load(run, save->texts);
    result = result == WITS_OK ? sandbox_restore(run->box, save->bytes.bytes, save->bytes.size) : result;

    uint32_t next = 0;
    while (result == WITS_OK && run_step(run) < step) {
        watch_again(history, run);
        for (; result == WITS_OK && next < history->entries.count; next++) {
            const history_entry* entry = &history->entries.items[next];
            if (entry->step > run_step(run)) {
                break;
            }
            if (entry->step == run_step(run)) {
                result = entry->command ? sandbox_command(run->box, entry->command) : run_load(run, entry->texts);
            }
        }
        result = result == WITS_OK ? sandbox_step(run->box) : result;
    }
    watch_again(history, run);
    return result;
}
