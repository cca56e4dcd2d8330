// The whole core API. The adapters have their own headers, in wits/adapters.
#pragma once
#include "wits/ai_tasks.h"
#include "wits/backends.h"
#include "wits/brain.h"
#include "wits/custom_senses.h"
#include "wits/debug.h"
#include "wits/definitions.h"
#include "wits/effects.h"
#include "wits/events.h"
#include "wits/save.h"
#include "wits/sight.h"
#include "wits/tree.h"
#include "wits/world.h"
