// Little-endian numbers at any address. Compilers turn each of these into one load or store.
#pragma once
#include <stdint.h>

static inline uint32_t witsi_get32(const uint8_t* at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t witsi_get64(const uint8_t* at)
{
    return witsi_get32(at) | (uint64_t)witsi_get32(at + 4) << 32;
}

static inline void witsi_put32(uint8_t* at, uint32_t value)
{
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
    at[2] = (uint8_t)(value >> 16);
    at[3] = (uint8_t)(value >> 24);
}

static inline void witsi_put64(uint8_t* at, uint64_t value)
{
    witsi_put32(at, (uint32_t)value);
    witsi_put32(at + 4, (uint32_t)(value >> 32));
}
