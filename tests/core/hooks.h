// A host brain and a task whose callbacks log themselves and then run whatever a test has set.
#pragma once
#include "support/support.h"

typedef void hook_fn(const wits_call* call);

typedef struct hooks {
    hook_fn* on_tick;
    wits_entity other; // For a hook's own use.
    wits_token token;  // Of the latest start of the task.
} hooks;

// Registers the brain "host", which logs start, stop and each message's type, and the task "probe", which runs until
// it is finished and logs start, abort and its result. Both count ticks in their memory and call `on_tick`.
void register_hooks(rig* r, hooks* set);

wits_entity add_host_agent(rig* r);
wits_result send(rig* r, wits_entity target, const char* type, wits_request request);
