// Asks for memory ahead of its use, so that cache misses overlap.
#pragma once
#include <stddef.h>

#define WITSI_CACHE_LINE 64

static inline void witsi_prefetch_lines(const void* start, size_t size)
{
#if defined(__GNUC__)
    for (size_t at = 0; at < size; at += WITSI_CACHE_LINE) {
        __builtin_prefetch((const char*)start + at);
    }
    __asm__ __volatile__(""); // Else GCC drops the calls of a function that only prefetches.
#else
    (void)start;
    (void)size;
#endif
}

// The same for memory that may start in the middle of a line.
static inline void witsi_prefetch_span(const void* start, size_t size)
{
    witsi_prefetch_lines(start, size);
    witsi_prefetch_lines((const char*)start + size - (size > 0), 1);
}
