// Saves: the whole state of a world as bytes, taken and put back between steps.
//
// Definitions, registered types, backends and handlers are not part of a save. Set them up before restoring.
#pragma once
#include "wits/backends.h"
#include "wits/nodes.h"
#include "wits/sight.h"

/// Writes the world, and the host's own bytes with it. `host_bytes` may be null.
WITS_API wits_result wits_save(wits_world* world, const void* host_bytes, size_t host_size, wits_write_fn* write,
                               void* user);

/// Replaces the world's state. A truncated, altered or newer save is refused whole, and calls no node.
/// Otherwise the work that was running ends as when its brain stops, with no event and no effect on the restored state.
/// Then the work that the save holds gets its `restored` callbacks.
/// If the definitions have changed since, wits_changes says what had to be restarted or dropped.
WITS_API wits_result wits_restore(wits_world* world, const void* bytes, size_t size);

/// What the world may be waiting for.
enum {
    WITS_OWED_TASK,       ///< wits_finish_task, for `play_animation` or any running task of the game's own types.
    WITS_OWED_ABORT,      ///< wits_finish_abort, for such a task that is winding down.
    WITS_OWED_AI_TASK,    ///< wits_ai_task_finish, for an active or paused AI task of the game's own types.
    WITS_OWED_PATH,       ///< wits_answer_path.
    WITS_OWED_LINK,       ///< wits_finish_link.
    WITS_OWED_VISIBILITY, ///< wits_answer_visibility.
};

/// One thing that the host owes. The fields that its kind does not use are zero.
typedef struct wits_owed {
    uint32_t kind;
    uint32_t link; ///< The host's id for a link.
    wits_entity agent;
    wits_name type;       ///< Of a task or an AI task.
    wits_token token;     ///< Of a task.
    wits_request request; ///< An AI task, or the move that awaits a path or crosses a link.
    wits_trip trip;       ///< The path to find, from where the agent stands. For a link, its two ends.
    wits_visibility_question question;
} wits_owed;

/// Lists what the world awaits from the host, as after a restore. Writes up to `capacity`, and returns how many there
/// are: tasks, then each agent's AI tasks, paths and links, then visibility answers. `owed` may be null.
WITS_API uint32_t wits_list_owed(const wits_world* world, wits_owed* owed, uint32_t capacity);

/// Checks a save and finds the host's bytes inside it, without restoring it.
WITS_API wits_result wits_save_host_bytes(wits_world* world, const void* bytes, size_t size, const void** host_bytes,
                                          size_t* host_size);

/// A hash of all the state that a save holds, the host's bytes aside. The same on every platform.
/// Zero from a callback, in a faulted world, and when memory runs out.
WITS_API uint64_t wits_world_hash(wits_world* world);
