// Runs the built command as a user would.
#pragma once
#include "support/scenes.h"

#define WITS_PROGRAM "'" BUILD_FOLDER "/wits'"
#define CASTLE "'" PROJECT_FOLDER "/examples/guard/castle.yaml'"
#define GUARD_PLUGIN " --plugin '" BUILD_FOLDER "/guard_nodes.so'"

// Runs `wits ARGUMENTS` through the shell in the current folder, and fails the test unless it exits with `status`.
// What it printed is then in the files "out" and "err".
void wits(int status, const char* format, ...) SANDBOX_PRINTF(2);

// A file's bytes. The four latest stay valid.
const char* contents(const char* path);
