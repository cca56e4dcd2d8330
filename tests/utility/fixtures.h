// A host's own utility types, which a test steers and which note each call.
//
//   probe: N      a consideration that gives inputs[N], or by_target[] for a target. It cannot be skipped.
//   listed        a source of targets that gives `listed`.
//   job           an action: {result = running, latent = false, then = nothing}. `then` is what its start calls.
//   ticking       an action that runs for ever, and adds up its `dt`.
#pragma once
#include "support/support.h"
#include "wits/utility.h"

typedef struct host {
    rig* rig;
    float inputs[8];
    wits_entity listed[64];
    float by_target[64];
    uint32_t listed_count;
    wits_token token;     // Of the latest job.
    wits_call last_probe; // Its pointers are stale.
    double ticked;
    buffer calls, text;
} host;

host* host_create(uint64_t rng_key);
// The same in a world that uses no SIMD if `scalar`.
host* host_create_with(uint64_t rng_key, bool scalar);
void host_destroy(host* h);
int host_setup(void** state);
int host_teardown(void** state);
#define HOST_TEST(test) cmocka_unit_test_setup_teardown(test, host_setup, host_teardown)

// Loads an archetype, given as the inside of a YAML flow map, under a new name. Its schema has the float keys a, b and
// c, the int `count`, the bool `flag`, the vector `spot` and the entity `foe`.
wits_name define(host* h, const char* archetype);
// The same, and gives it to a new character at the origin.
wits_entity thinker(host* h, const char* archetype);
wits_entity thinker_of(host* h, wits_name archetype);

// Adds a character on the X axis to `listed`.
wits_entity add_listed(host* h, float x, float input);

void set_number(host* h, wits_entity agent, const char* key, float value);

// The calls since this was last asked, such as "probe0 start abort finished:aborted".
const char* calls(host* h);
// The behavior events since this was last asked, such as "eat eat:interrupted flee". It forgets all events.
const char* story(host* h);
// The name of the running behavior, or "".
const char* running(host* h, wits_entity agent);

// Each candidate's verdict, such as "eat:chosen flee:vetoed".
const char* verdicts(host* h, wits_evaluation evaluation);
wits_evaluation evaluate(host* h, wits_entity agent);
wits_evaluation latest(host* h, wits_entity agent);
