// What the compiler cannot know about the paths that a crowd takes. No result depends on these.
#pragma once

#if defined(__GNUC__)
#define WITSI_SELDOM(condition) __builtin_expect(!!(condition), 0)
// Keeps a function out of its callers, whose usual path then stays short and has the registers to itself.
#define WITSI_ASIDE __attribute__((noinline))
// Keeps the paths that fail or warn out of the way of those that do not.
#define WITSI_RARE __attribute__((cold))
#else
#define WITSI_SELDOM(condition) (condition)
#define WITSI_ASIDE
#define WITSI_RARE
#endif
