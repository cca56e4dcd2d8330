// The heist example, baked by the command into the current folder.
#pragma once
#include "support/scenes.h"

#define HEIST_SCENE PROJECT_FOLDER "/examples/heist/heist.yaml"

// Runs a shell command that must succeed, and returns its output, with a zero byte after it.
buffer output_of(const char* command);
buffer contents_of(const char* path);

// Writes heist.witsbake and heist.witslevel.
void bake_heist(void);
