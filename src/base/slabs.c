// The slab allocator. Each size class has a list of slabs, and each slab a free list of its own, so that an empty slab
// can go back to the host. Under AddressSanitizer, free blocks and a red zone after each block are poisoned.
#include "base/memory.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SLABS_ARE_POISONED
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(SLABS_ARE_POISONED)
#include <sanitizer/asan_interface.h>
#define SLAB_RED_ZONE 16u
#define POISON_BLOCK(start, size) ASAN_POISON_MEMORY_REGION(start, size)
#define UNPOISON_BLOCK(start, size) ASAN_UNPOISON_MEMORY_REGION(start, size)
#else
#define SLAB_RED_ZONE 0u
#define POISON_BLOCK(start, size) ((void)0)
#define UNPOISON_BLOCK(start, size) ((void)0)
#endif

#define FEWEST_SLAB_BLOCKS 32u
#define SLAB_HEADER 64u

typedef struct witsi_slab {
    struct witsi_slab* next;
    size_t size, used; // Both count the header.
    size_t in_use;
    void* free_list; // Blocks that were given back, each holding the next one's address.
} witsi_slab;

// Sizes go up by 16 bytes to 1,024, and by 64 from there.
static witsi_size_class* size_class_of(witsi_memory* memory, size_t size, size_t* stride)
{
    WITSI_ASSERT(size >= 1 && size <= WITSI_LARGEST_SMALL_BLOCK);
    size_t grain = size <= 1024 ? 16 : 64, grains = (size + grain - 1) / grain;
    *stride = grains * grain + SLAB_RED_ZONE;
    return &memory->size_classes[size <= 1024 ? grains - 1 : grains + 47];
}

static witsi_slab* move_slab_to_front(witsi_size_class* size_class, witsi_slab** link)
{
    witsi_slab* slab = *link;
    *link = slab->next;
    slab->next = size_class->slabs;
    return size_class->slabs = slab;
}

// A new slab is sized by the number of blocks in use, which keeps slabs few and about a sixteenth of their room unused.
static witsi_slab* add_slab(witsi_memory* memory, witsi_size_class* size_class, size_t stride)
{
    size_t size = SLAB_HEADER + stride * (FEWEST_SLAB_BLOCKS + size_class->in_use / 8);
    witsi_slab* slab = witsi_host_allocate(memory, size);
    if (slab) {
        *slab = (witsi_slab){.next = size_class->slabs, .size = size, .used = SLAB_HEADER};
        POISON_BLOCK((uint8_t*)slab + SLAB_HEADER, size - SLAB_HEADER);
        size_class->slabs = slab;
    }
    return slab;
}

static void* allocate_from_slab(witsi_slab* slab, size_t size, size_t stride)
{
    WITSI_ASSERT(slab->free_list || slab->used + stride <= slab->size);
    void* block = slab->free_list ? slab->free_list : (uint8_t*)slab + slab->used;
    UNPOISON_BLOCK(block, size > sizeof block ? size : sizeof block);
    (void)size;
    if (slab->free_list) {
        memcpy(&slab->free_list, block, sizeof slab->free_list);
        witsi_prefetch(slab->free_list, 1);
    } else {
        slab->used += stride;
    }
    slab->in_use++;
    return block;
}

// The first few blocks of a size come straight from the host, so that a small world holds no slabs.
void* witsi_small_block_allocate(witsi_memory* memory, size_t size)
{
    size_t stride;
    witsi_size_class* size_class = size_class_of(memory, size, &stride);
    witsi_slab** link = &size_class->slabs;
    while (*link && !(*link)->free_list && (*link)->used == (*link)->size) {
        link = &(*link)->next;
    }
    void* block;
    if (!*link && size_class->in_use < FEWEST_SLAB_BLOCKS) {
        block = witsi_host_allocate(memory, size);
    } else {
        witsi_slab* slab = *link ? move_slab_to_front(size_class, link) : add_slab(memory, size_class, stride);
        block = slab ? allocate_from_slab(slab, size, stride) : NULL;
    }
    size_class->in_use += block != NULL;
    return block;
}

// A block that lies in none of its class's slabs came from the host.
void witsi_small_block_release(witsi_memory* memory, void* block, size_t size)
{
    size_t stride;
    witsi_size_class* size_class = size_class_of(memory, size, &stride);
    WITSI_ASSERT(size_class->in_use > 0); // Else the block was released twice, or with another size.
    size_class->in_use--;
    witsi_slab** link = &size_class->slabs;
    while (*link && (uintptr_t)block - (uintptr_t)*link >= (*link)->size) {
        link = &(*link)->next;
    }
    if (!*link) {
        witsi_host_release(memory, block, size);
        return;
    }
    witsi_slab* slab = move_slab_to_front(size_class, link);
    WITSI_ASSERT(slab->in_use > 0 && ((uintptr_t)block - (uintptr_t)slab - SLAB_HEADER) % stride == 0);
    memcpy(block, &slab->free_list, sizeof slab->free_list);
    POISON_BLOCK(block, stride);
    slab->free_list = block;
    if (--slab->in_use == 0) {
        size_class->slabs = slab->next;
        UNPOISON_BLOCK(slab, slab->size);
        witsi_host_release(memory, slab, slab->size);
    }
}
