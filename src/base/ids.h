// Ids that a host keeps and hands back, made such that one from before a restore does not name later work (X32, X33).
//
// A restore puts the counters back, so a count alone would be given out twice. Each id therefore also holds a stamp of
// when and for what it was drawn, which is the same in every world that has the same history.
#pragma once
#include "base/base.h"
#include "base/hash.h"

// A request's or an observer's id is this mark, then its serial, then its stamp. So ids rise, and stay above the plain
// counts in saves of format 1.
#define WITSI_STAMPED ((uint64_t)1 << 61)
#define WITSI_STAMP_BITS 20

static inline uint64_t witsi_id_serial(uint64_t id)
{
    return id >> 61 == 1 ? (id ^ WITSI_STAMPED) >> WITSI_STAMP_BITS : id;
}

// `purpose` is a hash of what the id is for.
static inline uint64_t witsi_id_after(const witsi_base* base, uint64_t last, uint64_t purpose)
{
    uint64_t stamp = witsi_mix(witsi_mix(purpose, base->progress.step), base->progress.last_event);
    return WITSI_STAMPED | (witsi_id_serial(last) + 1) << WITSI_STAMP_BITS | stamp >> (64 - WITSI_STAMP_BITS);
}

static inline wits_request witsi_next_request(witsi_base* base, uint64_t purpose)
{
    return base->progress.last_request = witsi_id_after(base, base->progress.last_request, purpose);
}

static inline uint64_t witsi_next_observer(witsi_base* base, uint64_t purpose)
{
    return base->progress.last_observer = witsi_id_after(base, base->progress.last_observer, purpose);
}

static inline uint64_t witsi_mix_point(uint64_t hash, wits_vec3 point)
{
    uint32_t bits[3];
    memcpy(bits, &point, sizeof bits);
    return witsi_mix(witsi_mix(hash, (uint64_t)bits[0] << 32 | bits[1]), bits[2]);
}

// A token is a mark, the timeline in which its task started, a stamp and a count. No event holds a token, so unlike a
// request it can differ between timelines that are otherwise the same. Hashes leave the timeline out.
#define WITSI_TOKEN_MARK 0x2Bu
#define WITSI_TIMELINE_SHIFT 44
#define WITSI_TIMELINE_MASK ((uint64_t)0xFFF << WITSI_TIMELINE_SHIFT)
#define WITSI_TOKEN_COUNT_BITS 34

static inline uint64_t witsi_timeline_bits(const witsi_base* base)
{
    return (uint64_t)base->timeline << WITSI_TIMELINE_SHIFT & WITSI_TIMELINE_MASK;
}

static inline uint64_t witsi_without_timeline(uint64_t id)
{
    return id & ~WITSI_TIMELINE_MASK;
}

static inline uint64_t witsi_token_count(uint64_t token)
{
    return token & (((uint64_t)1 << WITSI_TOKEN_COUNT_BITS) - 1);
}

static inline uint64_t witsi_next_token(witsi_base* base, wits_name task)
{
    uint64_t stamp =
        (task + base->progress.step) << WITSI_TOKEN_COUNT_BITS & (((uint64_t)1 << WITSI_TIMELINE_SHIFT) - 1);
    return (uint64_t)WITSI_TOKEN_MARK << 56 | witsi_timeline_bits(base) | stamp |
           witsi_token_count(++base->progress.last_token);
}

// An owner token says who began a move, a task or a hold, so that it ends when its owner does. The host's token is
// zero, and brains count theirs up from 1. An AI task's token is its request id with bit 62 set.
static inline uint64_t witsi_ai_task_token(wits_request task)
{
    return task | (uint64_t)1 << 62;
}

static inline bool witsi_is_brain_token(uint64_t token)
{
    return token != 0 && token >> 62 != 1;
}

// Whether releasing one token ends what `owner` owns. Releasing zero ends all that the brain owns.
static inline bool witsi_token_covers(uint64_t released, uint64_t owner)
{
    return released != 0 ? owner == released : witsi_is_brain_token(owner);
}
