// The option tables of a scene's parts, for the JSON Schema and the reference pages.
#pragma once
#include "wits/options.h"

typedef struct sandbox_table {
    const char* name;
    const char* help;
    const wits_option* options;
    uint32_t option_count;
} sandbox_table;

#define SANDBOX_TABLE(name, help, options)                                                                             \
    {                                                                                                                  \
        name, help, options, WITS_COUNT(options)                                                                       \
    }

/// `scene` and the maps inside it, such as `level` and `entity`, then null.
const sandbox_table* sandbox_table_at(uint32_t index);

/// The timeline's commands, then null. `set` also takes the options of the world's table "entity". Of those with no
/// options here, `spawn` takes an entity, and each other the world's table of its own name.
const sandbox_table* sandbox_command_at(uint32_t index);
