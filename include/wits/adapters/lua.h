// Runs the Lua 5.4 scripts that a document's `scripts` name, and registers the types that they declare. Link wits::lua.
//
// Scripts keep their state in node memory alone, so saves, restores and hashes need nothing from this adapter.
// A callback that fails or overruns a limit fails its node, with a warning that gives the script's file and line.
#pragma once
#include "wits/definitions.h"

/// A script's text, and any one string that it makes, hold at most this many bytes.
#define WITS_LUA_MAX_SCRIPT 4194304
#define WITS_LUA_MAX_STRING 16384

/// The scripts of one world.
typedef struct wits_lua wits_lua;

typedef struct wits_lua_desc {
    uint32_t struct_size;
    /// Lua instructions for one callback of a node. A consideration or a test gets a tenth of that; a sense, a
    /// generator and a script's top level get ten times as many.
    uint32_t max_instructions;
    uint64_t max_bytes;              ///< What one callback may allocate in all, garbage included.
    const wits_allocator* allocator; ///< May be null.
    /// Optional, in place of the file system. Passes the script's bytes to `write`, or returns false.
    bool (*read)(void* user, const char* path, wits_write_fn* write, void* sink);
    void* user;
} wits_lua_desc;

WITS_API void wits_lua_defaults(wits_lua_desc* desc, uint32_t size);

/// `desc` and `error` may be null.
WITS_API wits_result wits_lua_create(wits_world* world, const wits_lua_desc* desc, wits_lua** lua, wits_error* error);

/// Call it after wits_world_destroy, which still runs the scripts' callbacks.
WITS_API void wits_lua_destroy(wits_lua* lua);

/// Runs the document's scripts, and then does wits_load. Each problem is noted in the document, and each script becomes
/// one of its sources. If any script is faulty, nothing is registered or loaded, and only the document says why.
WITS_API wits_result wits_lua_load(wits_lua* lua, wits_document* document);

/// Does wits_reload with the document's scripts, all or nothing. Agents that use a type of a changed script restart.
WITS_API wits_result wits_lua_reload(wits_lua* lua, wits_document* document);
