// The guard of examples/guard, with its own C nodes.
#pragma once
#include "support/scenes.h"

wits_plugin_fn wits_plugin_register;

#define GUARD_SCENE "include: [examples/guard/guard.yaml]\nscene:\n  dt: 0.1\n"
