// A small thread pool for a host that has no job system. Link wits::threads.
#pragma once
#include "wits/backends.h"

typedef struct wits_pool wits_pool;

/// The processors that this process may use, from 1 to WITS_MAX_WORKERS.
WITS_API uint32_t wits_processor_count(void);

/// `worker_count` includes the calling thread, so 1 starts no thread. Zero is wits_processor_count.
/// Idle threads sleep. `error` may be null.
WITS_API wits_result wits_pool_create(uint32_t worker_count, wits_pool** pool, wits_error* error);
WITS_API void wits_pool_destroy(wits_pool* pool);

/// The hooks to give to wits_set_jobs, which live as long as the pool. One thread at a time may use them.
WITS_API const wits_jobs* wits_pool_jobs(const wits_pool* pool);
