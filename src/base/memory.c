// Allocation through the host's allocator, growth of arrays, and arenas. Small blocks go by way of slabs.c.
#include "base/memory.h"

#include <stdlib.h>

#define WITSI_ALIGNMENT 16u

// malloc promises only 8 bytes of alignment on some platforms, so the block is shifted and the shift kept before it.
static void* allocate_from_libc(void* user, size_t size, size_t alignment)
{
    (void)user;
    uint8_t* start = size <= SIZE_MAX - alignment ? malloc(size + alignment) : NULL;
    if (!start) {
        return NULL;
    }
    size_t shift = alignment - (uintptr_t)start % alignment;
    start[shift - 1] = (uint8_t)shift;
    return start + shift;
}

static void release_to_libc(void* user, void* block, size_t size)
{
    (void)user;
    (void)size;
    uint8_t* shifted = block;
    free(shifted - shifted[-1]);
}

void witsi_memory_init(witsi_memory* memory, const wits_allocator* allocator)
{
    bool given = allocator && allocator->allocate && allocator->release;
    *memory =
        (witsi_memory){.allocator = given ? *allocator : (wits_allocator){allocate_from_libc, release_to_libc, NULL}};
}

void* witsi_host_allocate(witsi_memory* memory, size_t size)
{
    memory->allocations++;
    void* block = memory->allocator.allocate(memory->allocator.user, size, WITSI_ALIGNMENT);
    memory->failed |= !block;
    memory->bytes += block ? size : 0;
    if (memory->bytes > memory->peak_bytes) {
        memory->peak_bytes = memory->bytes;
    }
    return block;
}

void witsi_host_release(witsi_memory* memory, void* block, size_t size)
{
    WITSI_ASSERT(size <= memory->bytes);
    memory->bytes -= size;
    memory->allocator.release(memory->allocator.user, block, size);
}

void* witsi_allocate(witsi_memory* memory, size_t size)
{
    size = size > 0 ? size : 1;
    void* block = (size <= WITSI_LARGEST_SMALL_BLOCK ? witsi_small_block_allocate : witsi_host_allocate)(memory, size);
    return block ? memset(block, 0, size) : NULL;
}

void witsi_release(witsi_memory* memory, void* block, size_t size)
{
    size = size > 0 ? size : 1;
    if (block) {
        (size <= WITSI_LARGEST_SMALL_BLOCK ? witsi_small_block_release : witsi_host_release)(memory, block, size);
    }
}

// Grows by half, so that appending costs constant time on average. On failure the array is unchanged.
bool witsi_grow(witsi_memory* memory, void* items, uint32_t* capacity, size_t wanted, size_t item_size)
{
    WITSI_ASSERT(wanted > *capacity && item_size > 0);
    uint64_t room = (uint64_t)*capacity + *capacity / 2 + 2;
    room = room < wanted || room > UINT32_MAX ? wanted : room;
    if (room > UINT32_MAX || room > SIZE_MAX / item_size) {
        memory->failed = true;
        return false;
    }
    void* larger = witsi_allocate(memory, (size_t)room * item_size);
    if (!larger) {
        return false;
    }
    void* old;
    memcpy(&old, items, sizeof old);
    if (old) {
        memcpy(larger, old, *capacity * item_size);
        witsi_release(memory, old, *capacity * item_size);
    }
    memcpy(items, &larger, sizeof larger);
    *capacity = (uint32_t)room;
    return true;
}

void witsi_erase(void* items, uint32_t* count, uint32_t index, size_t item_size)
{
    WITSI_ASSERT(index < *count);
    uint8_t* gap = (uint8_t*)items + index * item_size;
    memmove(gap, gap + item_size, (--*count - index) * item_size);
}

// An arena is a list of pages, filled in order. Those after the current one are left from before a reset.
typedef struct witsi_arena_page {
    struct witsi_arena_page* next;
    size_t size, used; // Both count this header.
} witsi_arena_page;

#define WITSI_PAGE_HEADER 32u
_Static_assert(sizeof(witsi_arena_page) <= WITSI_PAGE_HEADER, "the header fits before the first block");
#define WITSI_FIRST_PAGE 1024u
#define WITSI_LARGEST_USUAL_PAGE (1u << 20)

// Appends a page with room for `size` bytes. Pages double in size up to a limit.
static witsi_arena_page* add_arena_page(witsi_memory* memory, witsi_arena* arena, size_t size)
{
    WITSI_ASSERT(arena->current ? !arena->current->next : !arena->first);
    size_t usual = arena->current ? arena->current->size * 2 : WITSI_FIRST_PAGE;
    usual = usual < WITSI_LARGEST_USUAL_PAGE ? usual : WITSI_LARGEST_USUAL_PAGE;
    size_t total = size + WITSI_PAGE_HEADER > usual ? size + WITSI_PAGE_HEADER : usual;
    witsi_arena_page* page = witsi_allocate(memory, total);
    if (page) {
        *page = (witsi_arena_page){NULL, total, WITSI_PAGE_HEADER};
        *(arena->current ? &arena->current->next : &arena->first) = page;
    }
    return page;
}

void* witsi_arena_allocate(witsi_memory* memory, witsi_arena* arena, size_t size)
{
    if (size > SIZE_MAX / 2) {
        memory->failed = true;
        return NULL;
    }
    size = (size + WITSI_ALIGNMENT - 1) / WITSI_ALIGNMENT * WITSI_ALIGNMENT;
    while (!arena->current || arena->current->size - arena->current->used < size) {
        witsi_arena_page* next = arena->current ? arena->current->next : NULL;
        if (!next) {
            next = add_arena_page(memory, arena, size);
        }
        if (!next) {
            return NULL;
        }
        next->used = WITSI_PAGE_HEADER;
        arena->current = next;
    }
    uint8_t* block = (uint8_t*)arena->current + arena->current->used;
    arena->current->used += size;
    WITSI_ASSERT(arena->current->used <= arena->current->size && arena->current->used % WITSI_ALIGNMENT == 0);
    return memset(block, 0, size);
}

void* witsi_arena_copy(witsi_memory* memory, witsi_arena* arena, const void* bytes, size_t size)
{
    void* copy = witsi_arena_allocate(memory, arena, size);
    return copy && size > 0 ? memcpy(copy, bytes, size) : copy;
}

char* witsi_arena_text(witsi_memory* memory, witsi_arena* arena, const char* text, size_t length)
{
    char* copy = witsi_arena_allocate(memory, arena, length + 1);
    return copy && length > 0 ? memcpy(copy, text, length) : copy;
}

void witsi_arena_reset(witsi_arena* arena)
{
    arena->current = arena->first;
    if (arena->first) {
        arena->first->used = WITSI_PAGE_HEADER;
    }
}

void witsi_arena_free(witsi_memory* memory, witsi_arena* arena)
{
    for (witsi_arena_page *page = arena->first, *next; page; page = next) {
        next = page->next;
        witsi_release(memory, page, page->size);
    }
    *arena = (witsi_arena){0};
}
