// Sounds and animations: what the tasks `play_sound` and `play_animation` ask of the host.
#pragma once
#include "wits/nodes.h"

/// Each runs on the stepping thread. Returning false, or leaving a callback null, fails the task.
typedef struct wits_effects {
    uint32_t struct_size;
    uint32_t reserved;
    bool (*play_sound)(void* user, wits_entity agent, wits_name name);
    /// Report the end with wits_finish_task and the token. That is ignored if the task does not wait for it.
    /// wits_restore calls it again, with the saved token, for each animation that a task of the save waits for.
    bool (*play_animation)(void* user, wits_entity agent, wits_name name, bool looping, wits_token token);
    /// The task was aborted, or replaced by a restore, while it waited.
    void (*stop_animation)(void* user, wits_entity agent, wits_name name);
    void* user;
} wits_effects;

/// Copies its argument, or takes the callbacks away when given null. Call it between steps.
WITS_API wits_result wits_set_effects(wits_world* world, const wits_effects* effects);
