// Hashing and random streams. Saves and golden hashes depend on these exact bits.
#pragma once
#include "wits/base.h"

// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
static inline uint64_t witsi_scramble(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return x ^ (x >> 31);
}

#define WITSI_GOLDEN_GAMMA 0x9e3779b97f4a7c15u

static inline uint64_t witsi_mix(uint64_t hash, uint64_t value)
{
    return witsi_scramble(hash + WITSI_GOLDEN_GAMMA * (value + 1)) ^ (hash >> 7);
}

uint64_t witsi_hash_bytes(uint64_t seed, const void* bytes, size_t size);

// A stream is one number, which each draw advances.
static inline uint64_t witsi_random_bits(uint64_t* stream)
{
    *stream += WITSI_GOLDEN_GAMMA;
    return witsi_scramble(*stream);
}

// From 0 up to 1.
static inline float witsi_unit_float(uint64_t bits)
{
    return (float)(bits >> 40) * (1.0f / 16777216.0f);
}

static inline float witsi_random(uint64_t* stream)
{
    return witsi_unit_float(witsi_random_bits(stream));
}
