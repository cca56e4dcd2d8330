// The hash of bytes. Names, checksums and the golden hash are made with it, so it must never change.
#include "base/hash.h"

#include "base/bytes.h"

// For a given word this is one-to-one in the lane, and the other way round, so no single changed word goes unseen.
static uint64_t absorb(uint64_t lane, uint64_t word)
{
    lane = (lane ^ word) * WITSI_GOLDEN_GAMMA;
    return lane ^ (lane >> 29);
}

uint64_t witsi_hash_bytes(uint64_t seed, const void* bytes, size_t size)
{
    const uint8_t* at = bytes;
    uint64_t hash = witsi_scramble(seed + WITSI_GOLDEN_GAMMA) ^ size;
    if (size >= 64) {
        // Four lanes keep the multiplier busy.
        uint64_t a = 1, b = 2, c = 3, d = 4;
        for (; size >= 32; at += 32, size -= 32) {
            a = absorb(a, witsi_get64(at));
            b = absorb(b, witsi_get64(at + 8));
            c = absorb(c, witsi_get64(at + 16));
            d = absorb(d, witsi_get64(at + 24));
        }
        hash = witsi_scramble(witsi_scramble(witsi_scramble(witsi_scramble(hash ^ a) ^ b) ^ c) ^ d);
    }
    for (; size >= 8; at += 8, size -= 8) {
        hash = witsi_scramble(hash ^ witsi_get64(at));
    }
    uint64_t rest = 0;
    if (size >= 4) {
        rest = witsi_get32(at) | (uint64_t)witsi_get32(at + size - 4) << 8 * (size - 4);
    } else if (size > 0) {
        rest = at[0] | (uint64_t)at[size / 2] << 8 * (size / 2) | (uint64_t)at[size - 1] << 8 * (size - 1);
    }
    return witsi_scramble(witsi_scramble(hash) ^ rest);
}
