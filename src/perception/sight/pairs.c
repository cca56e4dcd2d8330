// A watcher's sorted array of pairs, and the pool that those arrays come from.
#include "perception/perception.h"

#define SMALLEST_PAIR_BLOCK 4u
#define SMALLEST_PAIR_CHUNK 16384u
// The end of a chunk is left over, so that the addresses of witsi_pairs_prefetch lie inside it.
#define PREFETCH_OVERRUN 256u

// A binary search for the target's pair, or for where it would go.
static uint32_t pair_position(const witsi_watcher* watcher, wits_entity target)
{
    uint32_t low = 0, high = watcher->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (watcher->pairs[middle].target.id < target.id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

witsi_pair* witsi_pair_find(const witsi_watcher* watcher, wits_entity target)
{
    uint32_t at = pair_position(watcher, target);
    return at < watcher->count && watcher->pairs[at].target.id == target.id ? &watcher->pairs[at] : NULL;
}

witsi_pair* witsi_pair_ensure(witsi_perception* perception, witsi_watcher* watcher, wits_entity target)
{
    uint32_t at = pair_position(watcher, target);
    if (at == watcher->count || watcher->pairs[at].target.id != target.id) {
        if (watcher->count == watcher->capacity && !witsi_pairs_fit(perception, watcher, watcher->count + 1)) {
            return NULL;
        }
        memmove(&watcher->pairs[at + 1], &watcher->pairs[at], (watcher->count - at) * sizeof(witsi_pair));
        watcher->pairs[at] = (witsi_pair){.target = target, .outcome = WITS_SIGHT_AWAITING_BUDGET};
        watcher->count++;
    }
    return &watcher->pairs[at];
}

static uint32_t pair_class(uint32_t count)
{
    uint32_t size_class = 0;
    while (size_class + 1 < WITSI_PAIR_CLASSES && SMALLEST_PAIR_BLOCK << size_class < count) {
        size_class++;
    }
    return size_class;
}

// Takes a block from the free list, in which each block begins with a pointer to the next, or else from the last chunk.
static void* take_pair_block(witsi_memory* memory, witsi_pair_pool* pool, uint32_t size_class)
{
    void* block = pool->free_blocks[size_class];
    if (block) {
        memcpy(&pool->free_blocks[size_class], block, sizeof block);
        return block;
    }
    size_t size = ((size_t)SMALLEST_PAIR_BLOCK << size_class) * sizeof(witsi_pair);
    if (pool->chunks.count == 0 ||
        pool->chunks.items[pool->chunks.count - 1].size - pool->used < size + PREFETCH_OVERRUN) {
        // Chunks grow with the pool, so that a crowd that has settled soon stops asking for more.
        witsi_pair_chunk chunk = {NULL, size + SMALLEST_PAIR_CHUNK + pool->total / 4};
        if (!WITSI_RESERVE(memory, pool->chunks, pool->chunks.count + 1)) {
            return NULL;
        }
        chunk.bytes = witsi_host_allocate(memory, chunk.size);
        if (!chunk.bytes) {
            return NULL;
        }
        pool->chunks.items[pool->chunks.count++] = chunk;
        pool->total += chunk.size;
        pool->used = 0;
    }
    pool->used += size;
    return pool->chunks.items[pool->chunks.count - 1].bytes + pool->used - size;
}

void witsi_pairs_release(witsi_perception* perception, witsi_watcher* watcher)
{
    if (watcher->pairs) {
        void** first = &perception->sight.pool.free_blocks[pair_class(watcher->capacity)];
        memcpy(watcher->pairs, first, sizeof *first);
        *first = watcher->pairs;
    }
    watcher->pairs = NULL;
    watcher->count = watcher->capacity = 0;
}

bool witsi_pairs_fit(witsi_perception* perception, witsi_watcher* watcher, uint32_t wanted)
{
    WITSI_ASSERT(wanted >= watcher->count);
    uint32_t size_class = pair_class(wanted);
    if (wanted > SMALLEST_PAIR_BLOCK << size_class) {
        perception->base->memory.failed = true;
        return false;
    }
    witsi_pair* pairs = take_pair_block(&perception->base->memory, &perception->sight.pool, size_class);
    if (!pairs) {
        return false;
    }
    uint32_t count = watcher->count;
    if (count > 0) {
        memcpy(pairs, watcher->pairs, count * sizeof *pairs);
    }
    witsi_pairs_release(perception, watcher);
    watcher->pairs = pairs;
    watcher->count = count;
    watcher->capacity = SMALLEST_PAIR_BLOCK << size_class;
    return true;
}

void witsi_pair_pool_free(witsi_memory* memory, witsi_pair_pool* pool)
{
    for (uint32_t i = 0; i < pool->chunks.count; i++) {
        witsi_host_release(memory, pool->chunks.items[i].bytes, pool->chunks.items[i].size);
    }
    WITSI_FREE(memory, pool->chunks);
}
