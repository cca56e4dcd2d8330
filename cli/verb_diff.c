#include "cli/cli.h"

#include <string.h>

typedef struct side {
    cli_recording file;
    const char* path;
    uint32_t frame, frame_count;
    const wits_event* events;
    uint32_t event_count;
} side;

static void add_entity_name(sandbox_text* text, const side* s, wits_entity entity)
{
    const char* name = wits_recording_entity_name(s->file.recording, entity);
    if (name[0] || !entity.id) {
        sandbox_text_add(text, entity.id ? name : "none");
    } else {
        sandbox_text_format(text, "#%llu", (unsigned long long)wits_entity_serial(entity));
    }
}

static void add_field(sandbox_text* text, const side* s, const wits_event_field* field)
{
    const wits_value* value = &field->value;
    sandbox_text_format(text, ", %s ", field->name);
    if (field->text || value->name) {
        sandbox_text_json(text, field->text ? field->text : wits_recording_text(s->file.recording, value->name));
    } else if (value->type == WITS_TYPE_ENTITY) {
        add_entity_name(text, s, value->entity);
    } else if (value->type == WITS_TYPE_VECTOR || value->type == WITS_TYPE_ROTATION) {
        sandbox_text_format(text, "(%.9g, %.9g, %.9g)", value->vector.x, value->vector.y, value->vector.z);
    } else if (value->type == WITS_TYPE_INT || value->type == WITS_TYPE_FLOAT) {
        sandbox_text_format(text, "%.10g", value->type == WITS_TYPE_INT ? (double)value->integer : value->number);
    } else {
        sandbox_text_add(text, value->type != WITS_TYPE_BOOL ? "none" : value->integer ? "true" : "false");
    }
}

static void add_event(sandbox_text* text, const side* s, uint32_t index)
{
    sandbox_text_format(text, "  %s: ", s->path);
    if (index >= s->event_count) {
        sandbox_text_add(text, "no more events in this step\n");
        return;
    }
    const wits_event* event = &s->events[index];
    sandbox_text_format(text, "%s of ", wits_event_kind_name(event->kind));
    add_entity_name(text, s, event->agent);
    wits_event_field field;
    for (uint32_t i = 0; wits_event_get_field(event, i, &field); i++) {
        add_field(text, s, &field);
    }
    sandbox_text_add(text, "\n");
}

static bool same_point(wits_vec3 a, wits_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// Ids and causes are left out, since they follow from the rest.
static bool same_event(const wits_event* a, const wits_event* b)
{
    bool same = a->kind == b->kind && a->agent.id == b->agent.id;
    wits_event_field x, y;
    for (uint32_t i = 0; same && wits_event_get_field(a, i, &x) && wits_event_get_field(b, i, &y); i++) {
        same = (!x.text || strcmp(x.text, y.text) == 0) && x.value.type == y.value.type &&
               x.value.integer == y.value.integer && x.value.number == y.value.number &&
               same_point(x.value.vector, y.value.vector) && x.value.name == y.value.name &&
               x.value.entity.id == y.value.entity.id;
    }
    return same;
}

static bool compare_events(const side sides[2], sandbox_text* text)
{
    uint32_t at = 0;
    while (at < sides[0].event_count && at < sides[1].event_count &&
           same_event(&sides[0].events[at], &sides[1].events[at])) {
        at++;
    }
    if (at == sides[0].event_count && at == sides[1].event_count) {
        return true;
    }
    // Agents take their turns in entity order, so of two different ones the earlier has done something new.
    bool is_second = at == sides[0].event_count ||
                     (at < sides[1].event_count && sides[1].events[at].agent.id < sides[0].events[at].agent.id);
    sandbox_text_add(text, "The events differ first for ");
    add_entity_name(text, &sides[is_second], sides[is_second].events[at].agent);
    sandbox_text_add(text, ":\n");
    add_event(text, &sides[0], at);
    add_event(text, &sides[1], at);
    return false;
}

static void add_body(sandbox_text* text, const side* s, wits_entity entity)
{
    const wits_recorded_body* body = wits_recording_body(s->file.recording, entity);
    if (body) {
        sandbox_text_format(text, "  %s: at (%.3f, %.3f, %.3f), with yaw %.1f\n", s->path, body->position.x,
                            body->position.y, body->position.z, wits_direction_yaw(body->forward));
    } else {
        sandbox_text_format(text, "  %s: not in the world\n", s->path);
    }
}

static bool compare_bodies(const side sides[2], sandbox_text* text)
{
    if (wits_recording_bodies_hash(sides[0].file.recording) == wits_recording_bodies_hash(sides[1].file.recording)) {
        return true;
    }
    for (uint32_t s = 0; s < 2; s++) {
        uint32_t count;
        const wits_recorded_body* bodies = wits_recording_bodies(sides[s].file.recording, &count);
        for (const wits_recorded_body* body = bodies; count > 0; body++, count--) {
            const wits_recorded_body* twin = wits_recording_body(sides[1 - s].file.recording, body->entity);
            if (!twin || !same_point(twin->position, body->position) || !same_point(twin->forward, body->forward)) {
                sandbox_text_add(text, "The bodies differ first for ");
                add_entity_name(text, &sides[s], body->entity);
                sandbox_text_add(text, ":\n");
                add_body(text, &sides[0], body->entity);
                add_body(text, &sides[1], body->entity);
                return false;
            }
        }
    }
    sandbox_text_add(text, "A position or facing differs by less than a recording shows.\n");
    return false;
}

static wits_frame frame_of(const side* s)
{
    return wits_recording_frame(s->file.recording, s->frame);
}

static int compare_step(side sides[2], bool with_events)
{
    for (side* s = sides; s < sides + 2; s++) {
        if (wits_recording_seek(s->file.recording, s->frame) != WITS_OK ||
            wits_recording_events(s->file.recording, s->frame, &s->events, &s->event_count) != WITS_OK) {
            return cli_error("%s: %s", s->path, wits_recording_error(s->file.recording));
        }
    }
    sandbox_text text = {0};
    bool same = frame_of(&sides[0]).time == frame_of(&sides[1]).time;
    if (!same) {
        sandbox_text_format(&text, "The time differs: %.9g s and %.9g s.\n", frame_of(&sides[0]).time,
                            frame_of(&sides[1]).time);
    }
    same = (!with_events || compare_events(sides, &text)) && same;
    same = compare_bodies(sides, &text) && same;
    if (!same) {
        cli_print(stdout, "They part at step %llu (%.2f s).\n%s", (unsigned long long)frame_of(&sides[0]).step,
                  frame_of(&sides[0]).time, sandbox_text_get(&text));
    }
    sandbox_text_free(&text);
    return same ? CLI_OK : CLI_FAILED;
}

static int compare_recordings(side sides[2])
{
    uint64_t first = 0, last = 0, compared = 0;
    while (sides[0].frame < sides[0].frame_count && sides[1].frame < sides[1].frame_count) {
        uint64_t steps[2] = {frame_of(&sides[0]).step, frame_of(&sides[1]).step};
        if (steps[0] == steps[1]) {
            // A run that was resumed has none of the events of the step that it was saved in.
            int status = compare_step(sides, (sides[0].frame == 0) == (sides[1].frame == 0));
            if (status != CLI_OK) {
                return status;
            }
            first = compared++ == 0 ? steps[0] : first;
            last = steps[0];
            cli_progress("Comparing", sides[0].frame, sides[0].frame_count);
        }
        sides[0].frame += steps[0] <= steps[1];
        sides[1].frame += steps[1] <= steps[0];
    }
    if (compared == 0) {
        return cli_error("the recordings have no step in common");
    }
    cli_print(stdout, "They are the same from step %llu to step %llu.\n", (unsigned long long)first,
              (unsigned long long)last);
    for (const side* s = sides; s < sides + 2; s++) {
        if (s->frame < s->frame_count) {
            cli_print(stdout, "Only %s goes on after that.\n", s->path);
        }
    }
    return CLI_OK;
}

static int diff(const cli_verb* verb, int count, char** arguments)
{
    cli_parse(verb, NULL, 0, count, arguments);
    side sides[2] = {{.path = arguments[0]}, {.path = arguments[1]}};
    uint32_t opened = 0;
    for (; opened < 2 && cli_recording_open(&sides[opened].file, sides[opened].path); opened++) {
        sides[opened].frame_count = wits_recording_frame_count(sides[opened].file.recording);
    }
    int status = opened == 2 ? compare_recordings(sides) : CLI_BAD_INPUT;
    while (opened > 0) {
        cli_recording_close(&sides[--opened].file);
    }
    return status;
}

const cli_verb cli_diff = {
    .name = "diff",
    .operands = "RECORDING RECORDING",
    .summary = "Finds the first step and agent at which two recordings part",
    .details = "It exits with 0 if they are the same in every step that both hold, and with 1 if not.",
    .min_operands = 2,
    .max_operands = 2,
    .run = diff,
};
