// A game that notes each callback outside the world, where a restore cannot undo it.
#pragma once
#include "support/support.h"
#include "wits/wits.h"

typedef struct game {
    rig* r;
    buffer heard;
    wits_token token;       // The latest that it was handed.
    wits_status on_restore; // What its tasks' `restored` returns.
    bool meddles;           // Its ending callbacks change all that they can.
    bool refuses_memory;
} game;

extern const char game_definitions[];

void hear(void* user, const char* text);
void assert_heard(game* g, const char* expected);
wits_status start_job(const wits_call* call);
game* open_game(void);
void close_game(game* g);
buffer save_of(game* g);
void restore(game* g, buffer save);
void assert_same_future(game* a, game* b);
wits_request start_chore(game* g, wits_entity agent);

// Defines a callback that notes its own name.
#define HEARD(name)                                                                                                    \
    static void name(const wits_call* call)                                                                            \
    {                                                                                                                  \
        hear(call->user, #name);                                                                                       \
    }
