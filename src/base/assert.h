// Checks of wits' own invariants. They are compiled only with WITSI_DEBUG, which the sanitizer builds define, and a
// failed one aborts. Never use one on a host's argument or on stored bytes: those get an error in every build.
#pragma once

#ifdef WITSI_DEBUG
#include <stdio.h>
#include <stdlib.h>

#define WITSI_ASSERT(condition)                                                                                        \
    ((condition) ? (void)0                                                                                             \
                 : (fprintf(stderr, "%s:%d: assertion failed: %s\n", __FILE__, __LINE__, #condition), abort()))
// Names a feature's validator, which other builds leave out.
#define WITSI_VALIDATOR(function) function
#else
// The condition is not evaluated, but its variables still count as used.
#define WITSI_ASSERT(condition) (0 ? (void)(condition) : (void)0)
#define WITSI_VALIDATOR(function) NULL
#endif
