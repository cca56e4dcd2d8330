// A world with one script, "test.lua", that tests give as text.
#pragma once
#include "support/support.h"
#include "wits/adapters/lua.h"

typedef struct scripted {
    rig* r;
    wits_lua* lua;
    const char* script;
    const char* other_script; // "other.lua".
} scripted;

scripted* scripted_create(void);
void scripted_destroy(scripted* s);

// Each adds `scripts: [test.lua]` to the YAML, and leaves the problems in s->r->text.
wits_result scripted_load(scripted* s, const char* script, const char* yaml);
wits_result scripted_reload(scripted* s, const char* script, const char* yaml);

// A new world with these, which must be sound.
scripted* scripted_open(const char* script, const char* yaml);

const char* warnings_of(const scripted* s);

// The agent `a`, which runs that node once, and has a key of each type.
#define AGENT_WITH(node)                                                                                               \
    "schemas: {s: {keys: {flag: bool, count: int, amount: float, word: name, goal: vector, friend: entity,\n"          \
    "  mood: {type: enum, values: [calm, angry]}}}}\n"                                                                 \
    "trees: {t: {schema: s, run_mode: single_run, root: {sequence: [" node "]}}}\n"                                    \
    "agents: {a: {tree: t, senses: {sight: {}, hearing: {}}}}\n"
