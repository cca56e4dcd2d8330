// Short trees, and what they did as a line of text.
#pragma once
#include "support/support.h"
#include "wits/tree.h"

// The schema "s", for texts that go on with `trees:`.
#define SCHEMA                                                                                                         \
    "schemas: {s: {keys: {a: bool, b: bool, n: int, x: float, y: float, text: string, who: entity, other: entity, "    \
    "here: vector, there: vector, sort: kind, mood: {type: enum, values: [calm, wary, angry]}}}}\n"

// Loads `root` as the tree "t", beside more lines of `trees` if any, and spawns an agent that runs it.
// Trees may use these types of the tests' own, each of which logs its callbacks as "name.callback":
//   job      a task that runs until wits_finish_task; `latent` makes it wait for wits_finish_abort
//   ticking  a task that logs each tick's dt
//   spy      a decorator that counts its conditions in `spy_conditions` and is true while `spy_result` is
//   chore    a service; `sets` names a key that each tick sets
wits_entity grow(rig* r, const char* root, const char* more_trees);
// Registers those types, for a test that loads its own text.
void register_story_types(rig* r);

extern uint32_t spy_conditions;
extern bool spy_result;
// The token of the latest run of the job with that one-letter name.
wits_token job_token(char name);

// Takes `count` steps of 0.1 s, and tells what happened in them: each log's text, "+name" for the start of a task that
// has a name, and "name:result" for its end.
const char* told(rig* r, uint32_t count);
#define assert_told(r, count, story) assert_string_equal(told(r, count), story)

void set_flag(rig* r, wits_entity agent, const char* key, bool value);
// Loads a tree "t" that must be refused, and returns its problems.
const char* refused_root(rig* r, const char* root);
