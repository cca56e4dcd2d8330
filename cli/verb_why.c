#include "cli/cli.h"
#include "wits/why.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void print_reason(void* user, const wits_reason* reason)
{
    (void)user;
    cli_print(stdout, "%s\n", reason->text);
}

static wits_entity find_in_frame(wits_recording* recording, uint32_t frame, const char* name)
{
    uint32_t count = 0;
    const wits_recorded_body* bodies =
        wits_recording_seek(recording, frame) == WITS_OK ? wits_recording_bodies(recording, &count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (bodies[i].name == wits_name_of(name)) {
            return bodies[i].entity;
        }
    }
    return (wits_entity){0};
}

static void refuse_name(wits_recording* recording, uint32_t frame, const char* name)
{
    if (wits_recording_seek(recording, frame) != WITS_OK) {
        cli_error("%s", wits_recording_error(recording));
        return;
    }
    uint32_t count = 0;
    const wits_recorded_body* bodies = wits_recording_bodies(recording, &count);
    const char** names = calloc(count + 1, sizeof(const char*));
    for (uint32_t i = 0; names && i < count; i++) {
        names[i] = wits_recording_text(recording, bodies[i].name);
    }
    const char* nearest = names ? cli_nearest(name, names, count) : NULL;
    cli_error("there is no entity \"%s\" at %.2f s%s%s%s", name, wits_recording_frame(recording, frame).time,
              nearest ? "; did you mean \"" : "", nearest ? nearest : "", nearest ? "\"?" : "");
    free(names);
}

// An entity with no name goes by its serial, as in "#7". One that has died by then is looked for at the start.
static bool find_entity(wits_recording* recording, uint32_t frame, const char* name, wits_entity* entity)
{
    *entity = find_in_frame(recording, frame, name);
    uint32_t count = 0;
    const wits_recorded_body* bodies = wits_recording_bodies(recording, &count);
    for (uint32_t i = 0; i < count && !entity->id && name[0] == '#'; i++) {
        *entity = wits_entity_serial(bodies[i].entity) == strtoull(name + 1, NULL, 10) ? bodies[i].entity : *entity;
    }
    *entity = entity->id ? *entity : find_in_frame(recording, 0, name);
    if (!entity->id) {
        refuse_name(recording, frame, name);
    }
    return entity->id != 0;
}

typedef struct question {
    double time;
    const char *absent, *seen;
    bool of_query;
} question;

static int answer(wits_recording* recording, const char* name, const question* asked)
{
    uint32_t count = wits_recording_frame_count(recording);
    if (count == 0) {
        return cli_error("the recording has no whole step");
    }
    double first = wits_recording_frame(recording, 0).time, last = wits_recording_frame(recording, count - 1).time;
    if (asked->time < first - 1e-6 || asked->time > last + 1e-6) {
        return cli_error("%g s was not recorded: the recording runs from %.2f s to %.2f s", asked->time, first, last);
    }
    uint32_t frame = isnan(asked->time) ? count - 1 : wits_recording_find_time(recording, asked->time);
    wits_entity agent, other = {0};
    if (!find_entity(recording, frame, name, &agent) ||
        (asked->seen && !find_entity(recording, frame, asked->seen, &other))) {
        return CLI_BAD_INPUT;
    }
    bool ok = asked->absent || asked->seen || asked->of_query ||
              wits_why_running(recording, frame, agent, print_reason, NULL) == WITS_OK;
    ok = ok && (!asked->absent || wits_why_not(recording, frame, agent, asked->absent, print_reason, NULL) == WITS_OK);
    ok = ok && (!asked->seen || wits_why_sees(recording, frame, agent, other, print_reason, NULL) == WITS_OK);
    ok = ok && (!asked->of_query || wits_why_query(recording, frame, agent, print_reason, NULL) == WITS_OK);
    return ok ? CLI_OK : cli_error("%s", wits_recording_error(recording));
}

static int why(const cli_verb* verb, int count, char** arguments)
{
    question asked = {.time = NAN};
    const cli_flag flags[] = {
        {"at", CLI_NUMBER, &asked.time, "T", "The time in seconds (default: the end)", 0, 0},
        {"not", CLI_TEXT, &asked.absent, "NAME", "Why this node or behavior is not running", 0, 0},
        {"sees", CLI_TEXT, &asked.seen, "ENTITY", "Why the agent does or does not see this entity", 0, 0},
        {"query", CLI_SWITCH, &asked.of_query, NULL, "Why its latest query chose its point", 0, 0},
    };
    cli_parse(verb, flags, WITS_COUNT(flags), count, arguments);
    cli_recording file;
    if (!cli_recording_open(&file, arguments[0])) {
        return CLI_BAD_INPUT;
    }
    int status = answer(file.recording, arguments[1], &asked);
    cli_recording_close(&file);
    return status;
}

const cli_verb cli_why = {
    .name = "why",
    .operands = "RECORDING AGENT",
    .summary = "Explains what an agent was doing, from a recording",
    .details = "Make a recording with: wits run FILE --record RECORDING",
    .min_operands = 2,
    .max_operands = 2,
    .run = why,
};
