// Counted allocation that may fail, growing arrays, and arenas. Only the calling thread allocates, never a job.
#pragma once
#include "base/assert.h"
#include "base/hints.h"
#include "base/slabs.h"
#include "wits/base.h"

#include <string.h>

struct witsi_memory {
    wits_allocator allocator;
    uint64_t bytes, peak_bytes, allocations;
    // Set by any failure. A step clears it first and faults the world if it is set afterwards, so code inside a step
    // only has to skip the work that it has no memory for.
    bool failed;
    witsi_size_class size_classes[WITSI_SIZE_CLASSES];
};

void witsi_memory_init(witsi_memory* memory, const wits_allocator* allocator);

// Zeroed and aligned to 16. Null on failure; a size of zero still gives a block.
void* witsi_allocate(witsi_memory* memory, size_t size);
void witsi_release(witsi_memory* memory, void* block, size_t size);

// Straight from the host's allocator, and not zeroed.
void* witsi_host_allocate(witsi_memory* memory, size_t size);
void witsi_host_release(witsi_memory* memory, void* block, size_t size);

// Zeros are an empty array. Growing moves the items, so keep no pointer to one across a callback.
#define WITSI_ARRAY(type)                                                                                              \
    struct {                                                                                                           \
        type* items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

// `items` is the address of the array's pointer.
bool witsi_grow(witsi_memory* memory, void* items, uint32_t* capacity, size_t wanted, size_t item_size);

#define WITSI_ITEM_SIZE(array) sizeof(*(array).items) // NOLINT(bugprone-sizeof-expression): items may be pointers

// Makes room for `wanted` items in all. False on failure.
#define WITSI_RESERVE(memory, array, wanted)                                                                           \
    ((size_t)(wanted) <= (array).capacity ||                                                                           \
     witsi_grow((memory), &(array).items, &(array).capacity, (wanted), WITSI_ITEM_SIZE(array)))

// Appends an item with whatever bytes were there, and gives its address or null.
#define WITSI_PUSH(memory, array)                                                                                      \
    (WITSI_RESERVE(memory, array, (size_t)(array).count + 1) ? &(array).items[(array).count++] : NULL)

// Removes an item and keeps the order of the rest.
#define WITSI_ERASE(array, index) witsi_erase((array).items, &(array).count, (index), WITSI_ITEM_SIZE(array))

#define WITSI_FREE(memory, array)                                                                                      \
    (witsi_release((memory), (array).items, (array).capacity * WITSI_ITEM_SIZE(array)),                                \
     memset(&(array), 0, sizeof(array)))

void witsi_erase(void* items, uint32_t* count, uint32_t index, size_t item_size);

// Many blocks that are freed together. Zeros are an empty arena.
typedef struct witsi_arena {
    struct witsi_arena_page* first;
    struct witsi_arena_page* current;
} witsi_arena;

// Zeroed and aligned to 16, and never moved.
void* witsi_arena_allocate(witsi_memory* memory, witsi_arena* arena, size_t size);
void* witsi_arena_copy(witsi_memory* memory, witsi_arena* arena, const void* bytes, size_t size);
char* witsi_arena_text(witsi_memory* memory, witsi_arena* arena, const char* text, size_t length);
// Forgets the blocks but keeps their room.
void witsi_arena_reset(witsi_arena* arena);
void witsi_arena_free(witsi_memory* memory, witsi_arena* arena);

// Asks for memory that is about to be used. It never faults.
static inline void witsi_prefetch(const void* start, size_t size)
{
#if defined(__GNUC__)
    for (size_t offset = 0; offset < size; offset += 64) {
        __builtin_prefetch((const char*)start + offset);
    }
    if (size > 1) {
        __builtin_prefetch((const char*)start + size - 1);
    }
    __asm__ __volatile__(""); // Else GCC finds that a function which only prefetches does nothing, and drops its calls.
#else
    (void)start;
    (void)size;
#endif
}

static inline uint32_t witsi_align8(uint32_t size)
{
    return (size + 7u) & ~7u;
}
