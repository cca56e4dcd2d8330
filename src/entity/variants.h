// Agents that name a `parent`, and differ from it only in what they give.
#pragma once
#include "base/reader.h"

#define WITSI_MAX_AGENT_ANCESTORS 64u

// Replaces the element of each new agent that has a parent with one that also holds all that it inherits. So nothing
// that compiles, checks or shows an agent has to know of parents.
void witsi_agents_inherit(wits_reader* reader);
