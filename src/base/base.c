// Errors and warnings, the checks that entry points begin with, structs that can grow, and running jobs.
#include "base/base.h"

void witsi_note_error(witsi_base* base, const char* format, ...)
{
    char text[sizeof base->error]; // The arguments may include the previous error.
    WITSI_FORMAT_REST(text, sizeof text, format);
    memcpy(base->error, text, strlen(text) + 1);
}

// Room for the events of one call, taken before the call changes anything.
#define WITSI_EVENT_HEADROOM 8u

wits_result witsi_require_unfaulted(witsi_base* base)
{
    if (base->faulted) {
        return witsi_fail(base, WITS_ERROR_FAULTED, "the world ran out of memory midway: restore it or destroy it");
    }
    witsi_events* events = &base->events;
    // A callback that only reads may be on a worker, and inside a step a failure faults the world anyway.
    if (!base->stepping && events->subscribed &&
        !WITSI_RESERVE(&base->memory, events->kept, events->kept.count + WITSI_EVENT_HEADROOM)) {
        return witsi_no_memory(base);
    }
    return WITS_OK;
}

wits_result witsi_require_outside(witsi_base* base, const char* call)
{
    bool inside = base->stepping || base->callback_depth > 0;
    return inside ? witsi_fail(base, WITS_ERROR_NOT_NOW, "%s cannot be called from a callback", call) : WITS_OK;
}

wits_result witsi_require_idle(witsi_base* base, const char* call)
{
    WITSI_TRY(witsi_require_outside(base, call));
    return witsi_require_unfaulted(base);
}

void witsi_warn(witsi_base* base, wits_entity agent, const char* format, ...)
{
    if (base->log) {
        char text[512];
        WITSI_FORMAT_REST(text, sizeof text, format);
        witsi_owner outer = witsi_callback_begin(base, WITSI_NO_OWNER);
        base->log(base->log_user, agent, text);
        witsi_callback_end(base, outer);
    }
}

// No desc comes near this, so a larger size is a struct that was never filled in.
#define WITSI_LARGEST_DESC 4096u

bool witsi_desc_copy(const void* given, void* local, uint32_t local_size)
{
    uint32_t size;
    memcpy(&size, given, sizeof size);
    if (size < 8 || size > WITSI_LARGEST_DESC || size % 4 != 0) {
        return false;
    }
    for (uint32_t at = local_size; at < size; at++) {
        if (((const uint8_t*)given)[at] != 0) {
            return false;
        }
    }
    memcpy(local, given, size < local_size ? size : local_size);
    memcpy(local, &local_size, sizeof local_size);
    return true;
}

wits_result witsi_desc_read(witsi_base* base, const char* what, const void* given, void* local, uint32_t local_size)
{
    if (!given) {
        return witsi_fail(base, WITS_ERROR_INVALID, "%s: the struct is null", what);
    }
    if (!witsi_desc_copy(given, local, local_size)) {
        return witsi_fail(base, WITS_ERROR_INVALID,
                          "%s: struct_size is not set, or the struct uses fields that this version lacks", what);
    }
    return WITS_OK;
}

void witsi_desc_write(void* out, uint32_t size, const void* local, uint32_t local_size)
{
    if (out && size >= sizeof size) {
        memset(out, 0, size);
        memcpy(out, local, size < local_size ? size : local_size);
        memcpy(out, &size, sizeof size);
    }
}

void witsi_note_change(witsi_base* base, uint32_t kind, wits_entity agent, wits_name name)
{
    wits_change* change = WITSI_PUSH(&base->memory, base->changes);
    if (change) {
        *change = (wits_change){.kind = kind, .agent = agent, .name = name};
    }
}

void witsi_run_job(witsi_base* base, bool wide, wits_job_fn* job, void* context, uint32_t count)
{
    if (wide && count > 1 && base->jobs.worker_count > 1) {
        base->jobs.wait(base->jobs.user, base->jobs.enqueue(base->jobs.user, job, context, count));
    } else if (count > 0) {
        job(context, 0, count, 0);
    }
}

bool witsi_use_avx2(const witsi_base* base)
{
#if defined(WITSI_HAS_AVX2)
    return !base->scalar && __builtin_cpu_supports("avx2");
#else
    (void)base;
    return false;
#endif
}
