// Holds a run against its expectations, and says what happened instead.
#include "sandbox/box.h"

#include <math.h>
#include <string.h>

// Numbers within 0.01 are equal. The rest allows for a float's rounding.
#define TOLERANCE 0.010001

// A failure quotes at most this many events.
enum { QUOTED_EVENTS = 4 };

bool get_event_field(const wits_world* world, const wits_event* event, uint32_t index, wits_event_field* field)
{
    switch (index) {
    case 0:
        *field = (wits_event_field){"agent", NULL, wits_entity_value(event->agent)};
        return true;
    case 1:
        *field = (wits_event_field){"step", NULL, wits_int_value((int32_t)wits_step_count(world))};
        return true;
    case 2:
        *field = (wits_event_field){"time", NULL, wits_float_value((float)wits_now(world))};
        return true;
    default:
        return wits_event_get_field(event, index - 3, field);
    }
}

static bool is_near(double a, double b)
{
    return fabs(a - b) <= TOLERANCE;
}

static bool field_equals(const sandbox* box, const wits_event_field* field, const wits_element* given)
{
    wits_value value = field->value;
    double number;
    bool flag;
    wits_vec3 v;
    switch (field->text ? WITS_TYPE_STRING : value.type) {
    case WITS_TYPE_NONE:
        return !is_given(given);
    case WITS_TYPE_BOOL:
        return wits_element_bool(given, &flag) && flag == (value.integer != 0);
    case WITS_TYPE_INT:
        return wits_element_number(given, &number) && is_near(number, value.integer);
    case WITS_TYPE_FLOAT:
        return wits_element_number(given, &number) && is_near((float)number, value.number);
    case WITS_TYPE_VECTOR:
    case WITS_TYPE_ROTATION:
        return wits_element_vector(given, &v) && is_near(v.x, value.vector.x) && is_near(v.y, value.vector.y) &&
               is_near(v.z, value.vector.z);
    case WITS_TYPE_ENTITY:
        return value.entity.id ? is_word(given, sandbox_name(box, value.entity)) : !is_given(given);
    default:
        if (!field->text && value.name == 0 && is_word(given, "none")) {
            return true;
        }
        return given->kind <= WITS_ELEMENT_SCALAR &&
               strcmp(given->text, field->text ? field->text : wits_name_text(box->world, value.name)) == 0;
    }
}

// Twice the fields that differ, plus one if it lies outside `between`: zero is a match.
static uint32_t distance_from(const sandbox* box, const expectation* e, const wits_event* event)
{
    double now = wits_now(box->world);
    uint32_t distance = now < e->from - DUE_MARGIN || now > e->to + DUE_MARGIN;
    wits_event_field field;
    for (uint32_t i = 0; get_event_field(box->world, event, i, &field); i++) {
        const wits_element* given = wits_element_find(e->element, field.name);
        distance += given && !field_equals(box, &field, given) ? 2 : 0;
    }
    return distance;
}

static void quote_event(const sandbox* box, const wits_event* event, uint32_t count, sandbox_text* out)
{
    if (count <= QUOTED_EVENTS) {
        sandbox_text_add(out, "      ");
        sandbox_event_json(box, event, out);
        sandbox_text_add(out, "\n");
    }
}

static void tally_event(const sandbox* box, expectation* e, const wits_event* event)
{
    tally* t = &e->tally;
    uint32_t distance = distance_from(box, e, event);
    if (distance == 0 && e->logs) {
        const char* text = event->text ? event->text : "";
        sandbox_text_write(&t->seen, text, strlen(text) + 1);
    } else if (distance == 0) {
        quote_event(box, event, ++t->matches, &t->seen);
    } else if (!e->logs && (t->miss_count == 0 || distance <= t->miss_distance)) {
        if (distance != t->miss_distance) {
            sandbox_text_clear(&t->misses);
            t->miss_count = 0;
        }
        t->miss_distance = distance;
        quote_event(box, event, ++t->miss_count, &t->misses);
    }
}

void tally_events(sandbox* box, const wits_event* events, uint32_t count)
{
    for (uint32_t k = 0; k < box->scene.expectations.count; k++) {
        expectation* e = &box->scene.expectations.items[k];
        for (uint32_t i = 0; i < count; i++) {
            if (events[i].kind == e->kind) {
                tally_event(box, e, &events[i]);
            }
        }
    }
}

static void write_quotes(const sandbox_text* quotes, uint32_t count, sandbox_text* out)
{
    sandbox_text_add(out, sandbox_text_get(quotes));
    if (count > QUOTED_EVENTS) {
        sandbox_text_format(out, "      and %u more\n", count - QUOTED_EVENTS);
    }
}

static void judge_count(const expectation* e, sandbox_text* out)
{
    const tally* t = &e->tally;
    bool too_few = t->matches < e->at_least;
    if (!too_few && t->matches <= e->at_most) {
        return;
    }
    sandbox_text_format(out, "    wanted %s %lld, but %u matched%s\n",
                        e->at_least == e->at_most ? "exactly"
                        : too_few                 ? "at least"
                                                  : "at most",
                        (long long)(too_few ? e->at_least : e->at_most), t->matches, t->matches ? ":" : "");
    write_quotes(&t->seen, t->matches, out);
    if (too_few && t->miss_count > 0) {
        sandbox_text_add(out,
                         t->miss_distance == 1 ? "    it happened at other times:\n" : "    the nearest misses:\n");
        write_quotes(&t->misses, t->miss_count, out);
    } else if (t->matches == 0) {
        sandbox_text_format(out, "    the run had no %s event at all\n", wits_event_kind_name(e->kind));
    }
}

static void judge_logs(const expectation* e, sandbox_text* out)
{
    const char* first = sandbox_text_get(&e->tally.seen);
    const char* end = first + e->tally.seen.size;
    const char* text = first;
    const wits_element* wanted = e->logs->first;
    uint32_t same = 0;
    for (; wanted && text < end && strcmp(text, wanted->text) == 0; wanted = wanted->next, same++) {
        text += strlen(text) + 1;
    }
    if (!wanted && text == end) {
        return;
    }
    sandbox_text_add(out, "    the logs were [");
    text = first;
    for (uint32_t i = 0; text < end && i < same + 20; i++, text += strlen(text) + 1) {
        sandbox_text_add(out, i ? ", " : "");
        sandbox_text_plain(out, text, false);
    }
    sandbox_text_format(out, "%s], which differ at number %u\n", text < end ? ", ..." : "", same + 1);
}

static bool final_position(sandbox* box, const wits_element* name, wits_vec3* position, sandbox_text* out)
{
    wits_entity entity = sandbox_find(box, name->text);
    wits_transform body;
    if (wits_get_transforms(box->world, &entity, &body, 1) != WITS_OK) {
        sandbox_text_format(out, "    %s %s\n", name->text, entity.id ? "was destroyed" : "was never spawned");
        return false;
    }
    *position = body.position;
    return true;
}

static void judge_ending(sandbox* box, const expectation* e, sandbox_text* out)
{
    const wits_element* entity = wits_element_find(e->element, "entity");
    wits_vec3 at, goal;
    if (!final_position(box, entity, &at, out) ||
        (!wits_element_vector(e->place, &goal) && !final_position(box, e->place, &goal, out))) {
        return;
    }
    double distance = distance_between(at, goal);
    if (e->keeps_away ? distance < e->within - 1e-5 : distance > e->within + 1e-5) {
        sandbox_text_format(out, "    %s ended at ", entity->text);
        sandbox_value_json(box, wits_vector_value(at), out);
        sandbox_text_add(out, ", which is ");
        sandbox_text_number(out, distance, 3);
        sandbox_text_add(out, " m away\n");
    }
}

uint32_t sandbox_judge(sandbox* box, sandbox_text* failures)
{
    uint32_t failed = 0;
    for (uint32_t i = 0; i < box->scene.expectations.count; i++) {
        const expectation* e = &box->scene.expectations.items[i];
        sandbox_text instead = {0};
        if (e->logs) {
            judge_logs(e, &instead);
        } else if (e->kind < WITS_EVENT_KIND_COUNT) {
            judge_count(e, &instead);
        } else if (e->over_time) {
            judge_over_time(e, &instead);
        } else if (e->apart > 0) {
            judge_spacing(e, &instead);
        } else {
            judge_ending(box, e, &instead);
        }
        if (instead.size > 0 || instead.failed) {
            wits_place at = e->element->place;
            sandbox_text_format(failures, "%s:%u:%u: expected ", at.file, at.line, at.column);
            sandbox_element_text(e->element, failures);
            sandbox_text_format(failures, "\n%s", sandbox_text_get(&instead));
            failed++;
        }
        sandbox_text_free(&instead);
    }
    return failed;
}
