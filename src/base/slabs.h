// Where a crowd's small blocks live. Once many blocks of one size are in use, further ones are cut from large slabs:
// the agents' blocks of one kind then lie in a row, which the processor reads ahead, and few calls reach the host.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WITSI_LARGEST_SMALL_BLOCK 4096u
#define WITSI_SIZE_CLASSES 112u

typedef struct witsi_memory witsi_memory;

typedef struct witsi_size_class {
    struct witsi_slab* slabs; // The one used last comes first.
    size_t in_use;            // Blocks, in slabs or not.
} witsi_size_class;

// `size` is from 1 to WITSI_LARGEST_SMALL_BLOCK. The block is not zeroed. Null on failure.
void* witsi_small_block_allocate(witsi_memory* memory, size_t size);
void witsi_small_block_release(witsi_memory* memory, void* block, size_t size);
