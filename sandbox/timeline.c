// When commands run: at their times in a timeline, or at once for a caller.
#include "sandbox/box.h"
#include "wits/adapters/yaml.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The one key beside `at`, or null with an error.
static const wits_element* command_of(reading* r, const wits_element* entry)
{
    const wits_element* command = NULL;
    for (const wits_element* child = entry->kind == WITS_ELEMENT_MAP ? entry->first : NULL; child;
         child = child->next) {
        if (strcmp(child->key, "at") != 0 && command) {
            reading_error(r, child->key_place, "an entry holds one command, and this one has \"%s\" already",
                          command->key);
        } else if (strcmp(child->key, "at") != 0) {
            command = child;
        }
    }
    if (!command) {
        reading_error(r, entry->place, "expected a command, such as {at: 2, destroy: thief}");
    }
    return command;
}

static int compare_cues(const void* left, const void* right)
{
    const cue* a = left;
    const cue* b = right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->order > b->order) - (a->order < b->order);
}

void read_timeline(reading* r, scene* s, const wits_element* timeline)
{
    for (const wits_element* entry = read_children(r, timeline, WITS_ELEMENT_LIST); entry; entry = entry->next) {
        const wits_element* command = command_of(r, entry);
        const wits_element* at = wits_element_find(entry, "at");
        double time = 0;
        if (command && (!at || !wits_element_number(at, &time) || time < 0)) {
            reading_error(r, at ? at->place : entry->place, "a command needs \"at\": its time in seconds, from 0 on");
        }
        double step = fmax(1, ceil((time - DUE_MARGIN) / s->dt));
        if (command) {
            reading_memory(r, entry, SANDBOX_PUSH(s->timeline, ((cue){step * s->dt, s->timeline.count, command})));
        }
    }
    if (s->timeline.count > 0) {
        qsort(s->timeline.items, s->timeline.count, sizeof(cue), compare_cues);
    }
    for (uint32_t i = 0; i < s->timeline.count; i++) {
        run_command(r, s->timeline.items[i].command);
    }
}

static bool is_due(const sandbox* box, double time)
{
    return box->next_cue < box->scene.timeline.count &&
           box->scene.timeline.items[box->next_cue].time <= time + DUE_MARGIN;
}

void seek_timeline(sandbox* box)
{
    for (box->next_cue = 0; is_due(box, wits_now(box->world));) {
        box->next_cue++;
    }
    box->first_played = box->next_cue;
}

const wits_element* sandbox_played(const sandbox* box, uint32_t index)
{
    return index < box->next_cue - box->first_played ? box->scene.timeline.items[box->first_played + index].command
                                                     : NULL;
}

static wits_result perform(sandbox* box, wits_document* document, const wits_element* command, cast* rehearsal)
{
    reading r = {.box = box, .world = box->world, .document = document, .stage = &box->scene.stage};
    r.rehearsal = rehearsal;
    if (!reading_begin(&r)) {
        return box_fail(box, WITS_ERROR_NO_MEMORY, "out of memory");
    }
    command = rehearsal ? command_of(&r, command) : command;
    if (command) {
        run_command(&r, command);
    }
    reading_end(&r);
    uint32_t count;
    const wits_problem* problems = wits_document_problems(document, &count);
    return count == 0 ? WITS_OK : box_fail(box, r.failure ? r.failure : WITS_ERROR_BAD_DATA, problems[0].message);
}

// A command can still fail when its time comes, on an entity that has died for one. The run carries on without it.
wits_result play_timeline(sandbox* box)
{
    box->first_played = box->next_cue;
    while (is_due(box, wits_now(box->world) + box->scene.dt)) {
        const wits_element* command = box->scene.timeline.items[box->next_cue++].command;
        wits_document* problems = wits_document_create(NULL);
        wits_result result = problems ? perform(box, problems, command, NULL) : WITS_ERROR_NO_MEMORY;
        wits_document_destroy(problems);
        if (result == WITS_ERROR_NO_MEMORY) {
            return box_fail(box, result, "out of memory");
        }
        if (result != WITS_OK && box->desc.warn) {
            sandbox_text line = {0};
            wits_place at = command->key_place;
            sandbox_text_format(&line, "%s:%u:%u: %s did nothing: %s", at.file, at.line, at.column, command->key,
                                box->error.text);
            box->desc.warn(box->desc.user, sandbox_text_get(&line));
            sandbox_text_free(&line);
        }
    }
    return WITS_OK;
}

wits_result sandbox_command(sandbox* box, const char* text)
{
    wits_document* document = wits_document_create(NULL);
    if (!document) {
        return box_fail(box, WITS_ERROR_NO_MEMORY, "out of memory");
    }
    cast rehearsal = {0};
    wits_result result = wits_yaml_read_text(document, "command", text, strlen(text));
    const wits_element* entry = wits_document_roots(document);
    if (result != WITS_OK) {
        box_fail(box, result, "a command is written in YAML or JSON");
    } else if (wits_element_find(entry, "at") || wits_element_find(entry, "include") || entry->next) {
        result = box_fail(box, WITS_ERROR_BAD_DATA, "a command that runs at once takes no \"at\" and no \"include\"");
    } else {
        result = perform(box, document, entry, &rehearsal);
    }
    if (result == WITS_OK) {
        result = perform(box, document, entry->first, NULL);
    }
    box_report(box, document);
    cast_free(&rehearsal);
    wits_document_destroy(document);
    return result;
}
