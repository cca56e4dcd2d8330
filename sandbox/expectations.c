// Reads a scene's `expect`.
#include "sandbox/box.h"
#include "wits/expressions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char* const counting_keys[] = {"event", "between", "count", "at_least", "at_most"};

static void check_keys(reading* r, const wits_element* element, const char* const* keys, uint32_t count)
{
    for (const wits_element* child = element->first; child; child = child->next) {
        if (!is_among(child->key, keys, count)) {
            wits_document_unknown(r->document, child->key_place, "field", child->key, keys, count);
        }
    }
}

static void read_count(reading* r, const wits_element* element, int64_t* count)
{
    double number;
    if (element && (!wits_element_number(element, &number) || number < 0 || number > 4e9 || number != floor(number))) {
        reading_error(r, element->place, "\"%s\" must be a whole number, from 0 on", element->key);
    } else if (element) {
        *count = (int64_t)number;
    }
}

// A field that no event could equal would make `count: 0` pass for the wrong reason.
static void check_field(reading* r, const wits_element* element, uint32_t type)
{
    double number;
    bool flag;
    wits_vec3 vector;
    if (type == WITS_TYPE_ENTITY && is_given(element)) {
        read_member(r, element);
    } else if (type == WITS_TYPE_BOOL && !wits_element_bool(element, &flag)) {
        reading_error(r, element->place, "\"%s\" must be true or false", element->key);
    } else if ((WITS_TYPE_BIT(type) & WITS_TYPES_NUMBER) && !wits_element_number(element, &number)) {
        reading_error(r, element->place, "\"%s\" must be a number", element->key);
    } else if (type == WITS_TYPE_VECTOR || (type == WITS_TYPE_NONE && element->kind >= WITS_ELEMENT_LIST)) {
        read_vector(r, element, &vector);
    } else if (element->kind >= WITS_ELEMENT_LIST) {
        reading_error(r, element->place, "\"%s\" must be one value, not a list or a map", element->key);
    }
}

static void read_fields(reading* r, const expectation* e)
{
    const char* keys[32];
    memcpy((void*)keys, counting_keys, sizeof counting_keys);
    uint32_t count = WITS_COUNT(counting_keys);
    wits_event blank = {.kind = e->kind};
    wits_event_field field;
    for (uint32_t i = 0; count < WITS_COUNT(keys) && get_event_field(r->world, &blank, i, &field); i++) {
        const wits_element* given = wits_element_find(e->element, field.name);
        keys[count++] = field.name;
        if (given) {
            check_field(r, given, field.text ? WITS_TYPE_STRING : field.value.type);
        }
    }
    check_keys(r, e->element, keys, count);
}

static void read_event(reading* r, expectation* e, const wits_element* event)
{
    const char* kinds[WITS_EVENT_KIND_COUNT];
    for (uint32_t kind = 0; kind < WITS_EVENT_KIND_COUNT; kind++) {
        kinds[kind] = wits_event_kind_name(kind);
        e->kind = is_word(event, kinds[kind]) ? kind : e->kind;
    }
    if (e->kind == WITS_EVENT_KIND_COUNT) {
        wits_document_unknown(r->document, event->place, "event", event->text, kinds, WITS_EVENT_KIND_COUNT);
        return;
    }
    read_fields(r, e);
    const wits_element* at_most = wits_element_find(e->element, "at_most");
    e->at_least = at_most ? 0 : 1;
    e->at_most = INT64_MAX;
    read_count(r, wits_element_find(e->element, "at_least"), &e->at_least);
    read_count(r, at_most, &e->at_most);
    read_count(r, wits_element_find(e->element, "count"), &e->at_least);
    read_count(r, wits_element_find(e->element, "count"), &e->at_most);
}

static void read_logs(reading* r, expectation* e)
{
    static const char* const keys[] = {"logs", "agent", "between"};
    check_keys(r, e->element, keys, WITS_COUNT(keys));
    e->kind = WITS_EVENT_LOG;
    for (const wits_element* item = read_children(r, e->logs, WITS_ELEMENT_LIST); item; item = item->next) {
        if (item->kind != WITS_ELEMENT_SCALAR) {
            reading_error(r, item->place, "expected the text of a log event");
        }
    }
    const wits_element* agent = wits_element_find(e->element, "agent");
    if (agent) {
        read_member(r, agent);
    }
}

static void read_ending(reading* r, expectation* e, const wits_element* place)
{
    e->place = place;
    e->keeps_away = strcmp(place->key, "ends_near") != 0;
    const char* const keys[] = {"entity", place->key, e->keeps_away ? "by" : "within"};
    check_keys(r, e->element, keys, WITS_COUNT(keys));
    const wits_element* entity = wits_element_find(e->element, "entity");
    const wits_element* within = wits_element_find(e->element, keys[2]);
    if (entity) {
        read_member(r, entity);
    } else {
        reading_error(r, e->element->place, "\"%s\" needs an \"entity\"", place->key);
    }
    wits_vec3 point;
    if (place->kind == WITS_ELEMENT_SCALAR) {
        read_member(r, place);
    } else {
        read_vector(r, place, &point);
    }
    e->within = 0.5;
    if (within && (!wits_element_number(within, &e->within) || e->within < 0)) {
        reading_error(r, within->place, "\"%s\" must be a distance, from 0 on", within->key);
    }
}

static void read_apart(reading* r, expectation* e, const wits_element* apart)
{
    static const char* const keys[] = {"apart", "between"};
    check_keys(r, e->element, keys, WITS_COUNT(keys));
    if (!wits_element_number(apart, &e->apart) || e->apart <= 0 || e->apart > WITS_MAX_COORDINATE) {
        reading_error(r, apart->place, "\"apart\" must be a distance above 0");
    }
}

static const wits_element* find_over_time(const wits_element* item)
{
    static const char* const forms[] = {"always", "never", "eventually", "running"};
    const wits_element* found = NULL;
    for (uint32_t i = 0; i < WITS_COUNT(forms) && !found; i++) {
        found = wits_element_find(item, forms[i]);
    }
    return found;
}

static void read_over_time(reading* r, expectation* e)
{
    e->over_time = find_over_time(e->element);
    bool counts_agents = strcmp(e->over_time->key, "running") == 0;
    const char* const keys[] = {e->over_time->key, counts_agents ? "at_most" : "agent", "between"};
    check_keys(r, e->element, keys, WITS_COUNT(keys));
    const wits_element* other = wits_element_find(e->element, keys[1]);
    if (!counts_agents) {
        read_condition(r, e, other);
    } else if (other) {
        read_count(r, other, &e->at_most);
        check_running_name(r, e->over_time);
    } else {
        reading_error(r, e->element->place, "\"running\" needs \"at_most\"");
    }
}

static void read_between(reading* r, expectation* e)
{
    const wits_element* between = wits_element_find(e->element, "between");
    e->to = INFINITY;
    if (between &&
        (between->kind != WITS_ELEMENT_LIST || between->count != 2 || !wits_element_number(between->first, &e->from) ||
         !wits_element_number(between->first->next, &e->to) || e->from > e->to)) {
        reading_error(r, between->place, "\"between\" must be two times, the earlier first, such as [1, 2.5]");
    }
}

void read_expectations(reading* r, scene* s, const wits_element* list)
{
    for (const wits_element* item = read_children(r, list, WITS_ELEMENT_LIST); item; item = item->next) {
        expectation e = {.element = item, .kind = WITS_EVENT_KIND_COUNT, .logs = wits_element_find(item, "logs")};
        const wits_element* event = wits_element_find(item, "event");
        const wits_element* ending = wits_element_find(item, "ends_near");
        ending = ending ? ending : wits_element_find(item, "ends_away_from");
        read_between(r, &e);
        if (e.logs) {
            read_logs(r, &e);
        } else if (event) {
            read_event(r, &e, event);
        } else if (ending) {
            read_ending(r, &e, ending);
        } else if (wits_element_find(item, "apart")) {
            read_apart(r, &e, wits_element_find(item, "apart"));
        } else if (find_over_time(item)) {
            read_over_time(r, &e);
        } else {
            reading_error(r, item->place,
                          "an expectation needs \"event\", \"logs\", \"always\", \"never\", \"eventually\", "
                          "\"running\", \"apart\", \"ends_near\" or \"ends_away_from\"");
        }
        if (!reading_memory(r, item, SANDBOX_PUSH(s->expectations, e))) {
            wits_expression_destroy(e.condition);
        }
    }
}

void reset_expectations(scene* s)
{
    for (uint32_t i = 0; i < s->expectations.count; i++) {
        tally* t = &s->expectations.items[i].tally;
        sandbox_text_free(&t->seen);
        sandbox_text_free(&t->misses);
        *t = (tally){0};
    }
}

void free_expectations(scene* s)
{
    reset_expectations(s);
    for (uint32_t i = 0; i < s->expectations.count; i++) {
        wits_expression_destroy(s->expectations.items[i].condition);
    }
    free(s->expectations.items);
}

uint64_t expected_kinds(const scene* s)
{
    uint64_t kinds = 0;
    for (uint32_t i = 0; i < s->expectations.count; i++) {
        uint32_t kind = s->expectations.items[i].kind;
        kinds |= kind < WITS_EVENT_KIND_COUNT ? WITS_EVENT_BIT(kind) : 0;
    }
    return kinds;
}

uint32_t sandbox_expectation_count(const sandbox* box)
{
    return box->scene.expectations.count;
}
