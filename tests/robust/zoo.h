// A host that uses every part of wits, and makes seeded random calls: between steps and from its callbacks.
#pragma once
#include "support/support.h"
#include "wits/wits.h"

// Memory that fails on request, and counts what is outstanding.
typedef struct zoo_heap {
    wits_allocator allocator;
    size_t bytes;
    uint64_t until_failure; // That allocation from now fails, counted from 1. Zero is none.
    bool stays_out;         // And so does each one after it.
    uint32_t failures;
} zoo_heap;

void zoo_heap_open(zoo_heap* heap);

enum { ZOO_KEPT = 12 };

// All that the host remembers. It is plain data, so a copy beside a save takes the host back too.
typedef struct zoo_memory {
    uint64_t seed;
    wits_entity entities[ZOO_KEPT]; // Some are dead.
    wits_request requests[ZOO_KEPT];
    wits_token tokens[ZOO_KEPT];
    wits_observer observers[ZOO_KEPT];
    wits_visibility_question question;
    bool edited; // Which version of the definitions is loaded.
} zoo_memory;

typedef struct zoo_manners {
    uint32_t mischief; // The percentage of callbacks that make a call of their own.
    bool wild;         // Arguments may be NaN, huge, out of range or made up.
    bool lying;        // So may what backends and callbacks answer.
} zoo_manners;

typedef struct zoo {
    wits_world* world;
    zoo_heap heap;
    zoo_memory memory;
    zoo_manners manners;
    uint32_t depth;       // Of calls from callbacks.
    uint32_t inner_calls; // How many there were.
    int32_t hoards;       // What its types hold outside the world.
    const char* call;     // The text of the latest outermost call.
    wits_waypoint paths[4][256][3];
} zoo;

// zoo.c

// Gives `z`, whose heap is open, a world with its types and backends, or returns the first failure.
wits_result zoo_create(zoo* z);
// The same with definitions and a few agents of each sort.
zoo* zoo_open(uint64_t seed, zoo_manners manners);
// Fails the test if anything leaked.
void zoo_close(zoo* z);

// The seeds that a test plays. ZOO_SEED and ZOO_SEEDS in the environment choose others, and ZOO_TRACE prints each call.
uint64_t zoo_first_seed(void);
uint64_t zoo_seed_count(uint64_t usual);

const char* zoo_yaml(bool edited);
wits_document* zoo_document(bool edited);
wits_result zoo_reload(zoo* z);

// Steps, and moves the bodies as they ask.
wits_result zoo_step(zoo* z, double dt);

typedef struct zoo_save {
    buffer bytes;
    zoo_memory memory;
    uint64_t hash;
} zoo_save;

void zoo_keep(zoo* z, zoo_save* save);
void zoo_return(zoo* z, const zoo_save* save);

// plays.c

// Plays that many seeds. `jobs` may be null.
void zoo_play(zoo_manners manners, const wits_jobs* jobs, uint32_t count);

// zoo_types.c and zoo_backends.c

wits_result zoo_register_types(zoo* z);
wits_result zoo_set_backends(zoo* z);
void zoo_log(void* z, wits_entity agent, const char* text);

// picks.c: arguments, which are sensible unless the zoo is wild.

uint32_t pick(zoo* z, uint32_t limit);
bool pick_wildly(zoo* z);
// Below `limit`, unless it is wild.
uint32_t pick_choice(zoo* z, uint32_t limit);
float strange_number(uint64_t* seed);
float pick_number(zoo* z, float low, float high);
double pick_seconds(zoo* z);
wits_vec3 pick_point(zoo* z);
wits_entity pick_entity(zoo* z);
wits_request pick_request(zoo* z);
// One of the words in a list such as "red|blue".
wits_name pick_name(zoo* z, const char* words);
wits_name pick_key(zoo* z);
wits_value pick_value(zoo* z, uint32_t type);
// Changes some of the options that the table lists, in a struct of `size` bytes.
void pick_options(zoo* z, uint32_t sort, const char* table, void* values, size_t size);

// antics.c and glances.c

// Makes one call that may change the world.
wits_result zoo_antic(zoo* z);
// Makes calls that only read, and reads all that they return.
void zoo_glance(zoo* z, wits_entity agent);
// The same for those that may allocate, or call callbacks.
void zoo_inspect(zoo* z, wits_entity agent);
// What a callback that may act does first.
void zoo_mischief(zoo* z, wits_entity agent);
