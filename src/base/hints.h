// What the compiler cannot know about the paths that a crowd takes. No result depends on these.
#pragma once

#if defined(__GNUC__)
#define WITSI_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
// Keeps a function out of its callers, whose usual path then stays short and has the registers to itself.
#define WITSI_NOINLINE __attribute__((noinline))
// Compiles one body into each caller, specialised for that caller's arguments.
#define WITSI_ALWAYS_INLINE __attribute__((always_inline))
// Keeps the paths that fail or warn out of the way of those that do not.
#define WITSI_COLD __attribute__((cold))
#else
#define WITSI_UNLIKELY(condition) (condition)
#define WITSI_NOINLINE
#define WITSI_ALWAYS_INLINE
#define WITSI_COLD
#endif
