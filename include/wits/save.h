// Saves: the whole state of a world as bytes, taken and put back between steps.
//
// Definitions, registered types, backends and handlers are not part of a save. Set them up before restoring.
#pragma once
#include "wits/base.h"

/// Writes the world, and the host's own bytes with it. `host_bytes` may be null.
WITS_API wits_result wits_save(wits_world* world, const void* host_bytes, size_t host_size, wits_write_fn* write,
                               void* user);

/// Replaces the world's state. A truncated, altered or newer save is refused whole.
/// If the definitions have changed since, wits_changes says what had to be restarted or dropped.
WITS_API wits_result wits_restore(wits_world* world, const void* bytes, size_t size);

/// Checks a save and finds the host's bytes inside it, without restoring it.
WITS_API wits_result wits_save_host_bytes(wits_world* world, const void* bytes, size_t size, const void** host_bytes,
                                          size_t* host_size);

/// A hash of all the state that a save holds, the host's bytes aside. The same on every platform.
/// Zero from a callback, in a faulted world, and when memory runs out.
WITS_API uint64_t wits_world_hash(wits_world* world);
