// What most tests need: a world, definitions from text, entities, steps, and the events that they gave.
#pragma once
#include "wits/brain.h"
#include "wits/debug.h"
#include "wits/definitions.h"
#include "wits/events.h"
#include "wits/save.h"
#include "wits/world.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// What a program returns when all its tests need outside data that is absent.
#define TESTS_SKIPPED 77

typedef struct buffer {
    char* bytes; // Always followed by a zero byte.
    size_t size;
} buffer;

bool buffer_write(void* buffer_pointer, const void* bytes, size_t size);
void buffer_free(buffer* bytes);

// A world that keeps every event and warning.
typedef struct rig {
    wits_world* world;
    wits_event* events; // Of all the steps so far, with `event_steps` beside them.
    uint64_t* event_steps;
    uint32_t event_count;
    buffer warnings; // One on each line.
    buffer text;     // What the latest function that returns text returned.
} rig;

// `desc` may be null, for a world with stand-ins. Its log is replaced.
rig* rig_create(const wits_world_desc* desc);
// Also fails the test if the world leaked.
void rig_destroy(rig* r);

int rig_setup(void** state);
int rig_teardown(void** state);
// A test whose `*state` is a rig.
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)

// Fails the test with the world's own words.
#define assert_ok(r, call) check_ok((r), (call), __FILE__, __LINE__)
void check_ok(rig* r, wits_result result, const char* file, int line);

#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)
void check_contains(const char* text, const char* part, const char* file, int line);

#define assert_near(actual, expected, tolerance) check_near((actual), (expected), (tolerance), __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char* file, int line);

// Loads YAML, or fails the test with its problems.
void load(rig* r, const char* yaml);
// Loads YAML that must be refused, and returns its problems. The file is called "test.yaml".
const char* refusal(rig* r, const char* yaml);
// Reloads from YAML. Its problems are left in r->text.
wits_result reload(rig* r, const char* yaml);

wits_name named(rig* r, const char* text);
// Characters of radius 0.4, height 1.8 and eye height 1.7 that face +Z: a plain one, and one from `agents`.
wits_entity add_character(rig* r, wits_vec3 position);
wits_entity spawn(rig* r, const char* agent, wits_vec3 position);
wits_entity_desc properties(rig* r, wits_entity entity);

void set_key(rig* r, wits_entity agent, const char* key, wits_value value);
wits_value get_key(rig* r, wits_entity agent, const char* key);

// One step of `dt`, and `count` steps of 0.1 s.
void step_by(rig* r, double dt);
void steps(rig* r, uint32_t count);

uint32_t count_events(const rig* r, uint32_t kind);
// The latest event of that kind, or null.
const wits_event* last_event(const rig* r, uint32_t kind);
// The texts of the log events since the last call to forget_events, with a space between them.
const char* logs(rig* r);
void forget_events(rig* r);

// The lines of a debug snapshot.
const char* snapshot_text(rig* r, wits_entity agent, uint32_t categories);

// Saves `from`, restores that into `into` (which may be the same rig), and checks that the hashes agree.
void save_and_restore(rig* from, rig* into);

// A seeded stream for property tests.
uint32_t random_below(uint64_t* seed, uint32_t limit);
float random_between(uint64_t* seed, float low, float high);

// The path of a file under the outside data folder (WITS_SHARED, or `shared` beside the project), or null if absent.
// Valid until the next call.
const char* shared_file(const char* path);
