#include "support/support.h"

#include "wits/adapters/yaml.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A large buffer doubles, since a sanitizer's realloc always copies. A small one fits, so that overreads show.
static size_t room_for(size_t size)
{
    size_t room = size < 16384 ? size + 1 : 16384;
    while (room <= size) {
        room *= 2;
    }
    return room;
}

bool buffer_write(void* buffer_pointer, const void* bytes, size_t size)
{
    buffer* to = buffer_pointer;
    size_t room = room_for(to->size + size);
    char* larger = to->bytes && room == room_for(to->size) ? to->bytes : realloc(to->bytes, room);
    if (!larger) {
        return false;
    }
    memcpy(larger + to->size, size > 0 ? bytes : "", size);
    to->bytes = larger;
    to->size += size;
    to->bytes[to->size] = 0;
    return true;
}

void buffer_free(buffer* bytes)
{
    free(bytes->bytes);
    *bytes = (buffer){0};
}

static void append(buffer* to, const char* text)
{
    assert_true(buffer_write(to, text, strlen(text)));
}

static void clear(buffer* text)
{
    text->size = 0;
    append(text, "");
}

typedef struct counted_rig {
    rig visible;
    size_t bytes;
    uint32_t event_capacity;
} counted_rig;

static void* counted_allocate(void* user, size_t size, size_t alignment)
{
    ((counted_rig*)user)->bytes += size;
    void* block = NULL;
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

static void counted_release(void* user, void* block, size_t size)
{
    ((counted_rig*)user)->bytes -= size;
    free(block);
}

static void keep_warning(void* user, wits_entity agent, const char* text)
{
    (void)agent;
    append(&((rig*)user)->warnings, text);
    append(&((rig*)user)->warnings, "\n");
}

rig* rig_create(const wits_world_desc* given)
{
    counted_rig* counted = calloc(1, sizeof *counted);
    if (!counted) {
        abort();
    }
    rig* r = &counted->visible;
    wits_allocator allocator = {counted_allocate, counted_release, counted};
    wits_world_desc desc = given ? *given : (wits_world_desc){.struct_size = sizeof desc, .stand_ins = true};
    desc.allocator = desc.allocator ? desc.allocator : &allocator;
    desc.log = keep_warning;
    desc.log_user = r;
    clear(&r->warnings);
    clear(&r->text);
    if (wits_world_create(&desc, &r->world) != WITS_OK) {
        fail_msg("%s", r->warnings.bytes);
    }
    wits_events_subscribe(r->world, WITS_ALL_EVENTS);
    return r;
}

void rig_destroy(rig* r)
{
    wits_world_destroy(r->world);
    forget_events(r);
    size_t leaked = ((counted_rig*)r)->bytes;
    free(r->events);
    free(r->event_steps);
    buffer_free(&r->warnings);
    buffer_free(&r->text);
    free(r);
    assert_int_equal(leaked, 0);
}

int rig_setup(void** state)
{
    *state = rig_create(NULL);
    return 0;
}

int rig_teardown(void** state)
{
    rig_destroy(*state);
    return 0;
}

void check_ok(rig* r, wits_result result, const char* file, int line)
{
    if (result != WITS_OK) {
        print_error("error %d: %s\n", result, wits_last_error(r->world));
        _fail(file, line);
    }
}

void check_contains(const char* text, const char* part, const char* file, int line)
{
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" is not in:\n%s\n", part, text ? text : "");
        _fail(file, line);
    }
}

void check_near(double actual, double expected, double tolerance, const char* file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.9g is not within %g of %.9g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

static wits_result read_and_load(rig* r, const char* yaml, bool replace)
{
    wits_document* document = wits_document_create(NULL);
    wits_result result = wits_yaml_read_text(document, "test.yaml", yaml, strlen(yaml));
    if (result == WITS_OK) {
        result = replace ? wits_reload(r->world, document, NULL, NULL) : wits_load(r->world, document);
    }
    clear(&r->text);
    wits_document_write_problems(document, buffer_write, &r->text);
    wits_document_destroy(document);
    return result;
}

void load(rig* r, const char* yaml)
{
    if (read_and_load(r, yaml, false) != WITS_OK) {
        fail_msg("%s%s", r->text.bytes, wits_last_error(r->world));
    }
}

const char* refusal(rig* r, const char* yaml)
{
    if (read_and_load(r, yaml, false) != WITS_ERROR_BAD_DATA) {
        fail_msg("this was not refused:\n%s", yaml);
    }
    return r->text.bytes;
}

wits_result reload(rig* r, const char* yaml)
{
    return read_and_load(r, yaml, true);
}

wits_name named(rig* r, const char* text)
{
    return wits_intern(r->world, text);
}

static wits_entity_desc character_at(wits_vec3 position)
{
    wits_entity_desc desc;
    wits_entity_defaults(&desc, sizeof desc);
    desc.position = position;
    desc.radius = 0.4f;
    desc.height = 1.8f;
    desc.eye_height = 1.7f;
    desc.is_character = 1;
    return desc;
}

wits_entity add_character(rig* r, wits_vec3 position)
{
    wits_entity_desc desc = character_at(position);
    wits_entity entity = {0};
    assert_ok(r, wits_entity_create(r->world, &desc, &entity));
    return entity;
}

wits_entity spawn(rig* r, const char* agent, wits_vec3 position)
{
    wits_entity_desc desc = character_at(position);
    wits_entity entity = {0};
    assert_ok(r, wits_agent_properties(r->world, named(r, agent), &desc));
    assert_ok(r, wits_spawn(r->world, named(r, agent), &desc, &entity));
    return entity;
}

wits_entity_desc properties(rig* r, wits_entity entity)
{
    wits_entity_desc desc = {0};
    assert_ok(r, wits_entity_get(r->world, entity, &desc, sizeof desc));
    return desc;
}

void set_key(rig* r, wits_entity agent, const char* key, wits_value value)
{
    assert_ok(r, wits_key_set(r->world, agent, named(r, key), value));
}

wits_value get_key(rig* r, wits_entity agent, const char* key)
{
    wits_value value = {0};
    assert_ok(r, wits_key_get(r->world, agent, named(r, key), &value));
    return value;
}

static void make_room_for_events(rig* r, uint32_t count)
{
    counted_rig* counted = (counted_rig*)r;
    if (count <= counted->event_capacity) {
        return;
    }
    counted->event_capacity = 2 * count;
    wits_event* events = realloc(r->events, counted->event_capacity * sizeof *events);
    uint64_t* event_steps = realloc(r->event_steps, counted->event_capacity * sizeof *event_steps);
    if (!events || !event_steps) {
        abort();
    }
    r->events = events;
    r->event_steps = event_steps;
}

void step_by(rig* r, double dt)
{
    assert_ok(r, wits_step(r->world, dt));
    uint32_t count;
    const wits_event* events = wits_events(r->world, &count);
    make_room_for_events(r, r->event_count + count);
    for (uint32_t i = 0; i < count; i++, r->event_count++) {
        r->events[r->event_count] = events[i];
        r->events[r->event_count].text = events[i].text ? strdup(events[i].text) : NULL;
        r->event_steps[r->event_count] = wits_step_count(r->world);
    }
}

void steps(rig* r, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        step_by(r, 0.1);
    }
}

uint32_t count_events(const rig* r, uint32_t kind)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < r->event_count; i++) {
        count += r->events[i].kind == kind;
    }
    return count;
}

const wits_event* last_event(const rig* r, uint32_t kind)
{
    for (uint32_t i = r->event_count; i-- > 0;) {
        if (r->events[i].kind == kind) {
            return &r->events[i];
        }
    }
    return NULL;
}

const char* logs(rig* r)
{
    clear(&r->text);
    for (uint32_t i = 0; i < r->event_count; i++) {
        if (r->events[i].kind == WITS_EVENT_LOG) {
            append(&r->text, r->text.size > 0 ? " " : "");
            append(&r->text, r->events[i].text);
        }
    }
    return r->text.bytes;
}

void forget_events(rig* r)
{
    for (uint32_t i = 0; i < r->event_count; i++) {
        free((void*)r->events[i].text);
    }
    r->event_count = 0;
}

const char* snapshot_text(rig* r, wits_entity agent, uint32_t categories)
{
    wits_snapshot snapshot = {0};
    assert_ok(r, wits_debug_snapshot(r->world, agent, categories, &snapshot));
    clear(&r->text);
    for (uint32_t i = 0; i < snapshot.line_count; i++) {
        append(&r->text, snapshot.lines[i].text);
        append(&r->text, "\n");
    }
    return r->text.bytes;
}

void save_and_restore(rig* from, rig* into)
{
    buffer save = {0};
    uint64_t hash = wits_world_hash(from->world);
    assert_ok(from, wits_save(from->world, NULL, 0, buffer_write, &save));
    wits_result result = wits_restore(into->world, save.bytes, save.size);
    buffer_free(&save);
    assert_ok(into, result);
    assert_int_equal(wits_world_hash(into->world), hash);
}

static uint32_t random_bits(uint64_t* seed)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    uint64_t mixed = (*seed ^ (*seed >> 29)) * 0xbf58476d1ce4e5b9u;
    return (uint32_t)(mixed >> 32);
}

uint32_t random_below(uint64_t* seed, uint32_t limit)
{
    return (uint32_t)((uint64_t)random_bits(seed) * limit >> 32);
}

float random_between(uint64_t* seed, float low, float high)
{
    return low + (high - low) * ((float)(random_bits(seed) >> 8) / 16777216.0f);
}

const char* shared_file(const char* path)
{
    static char whole[4096];
    const char* folder = getenv("WITS_SHARED");
    snprintf(whole, sizeof whole, "%s/%s", folder ? folder : PROJECT_FOLDER "/../shared", path);
    return access(whole, R_OK) == 0 ? whole : NULL;
}
