// Helpers for eight-lane SIMD. Arithmetic elsewhere is written as loops, which compilers vectorise. These are the few
// operations that they do not.
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define WITSI_LANES 8

// A loop over lanes only becomes vector instructions once all that it calls is inlined.
#if defined(__GNUC__)
#define WITSI_SIMD_INLINE static inline __attribute__((always_inline))
#else
#define WITSI_SIMD_INLINE static inline
#endif

// a * b + c, rounded once or twice. Only for estimates that allow for either.
WITSI_SIMD_INLINE float witsi_multiply_add(float a, float b, float c)
{
#ifdef __FMA__
    return fmaf(a, b, c);
#else
    return a * b + c;
#endif
}

static inline uint32_t witsi_first_lane(uint32_t lanes)
{
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctz(lanes);
#else
    return lanes & 1 ? 0 : 1 + witsi_first_lane(lanes >> 1);
#endif
}

// A bit for each lane in which `a` is at most `b`.
WITSI_SIMD_INLINE uint32_t witsi_lanes_at_most(const float a[WITSI_LANES], const float b[WITSI_LANES])
{
#ifdef __AVX2__
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(_mm256_loadu_ps(a), _mm256_loadu_ps(b), _CMP_LE_OQ));
#else
    // With no branch or variable shift, which not every vector unit has.
    static const uint32_t bits[WITSI_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint32_t lanes = 0;
#pragma omp simd reduction(| : lanes)
    for (int i = 0; i < WITSI_LANES; i++) {
        lanes |= bits[i] & (0u - (a[i] <= b[i]));
    }
    return lanes;
#endif
}

// Builds the permutation table of witsi_lanes_compact. WITSI_SETS_n has an entry for each mask of the lowest n lanes,
// which lists the lanes in that mask as hexadecimal digits. `later` holds the digits of the higher lanes.
#define WITSI_SETS_1(later) (later), (later) << 4
#define WITSI_SETS_2(later) WITSI_SETS_1(later), WITSI_SETS_1((later) << 4 | 1)
#define WITSI_SETS_3(later) WITSI_SETS_2(later), WITSI_SETS_2((later) << 4 | 2)
#define WITSI_SETS_4(later) WITSI_SETS_3(later), WITSI_SETS_3((later) << 4 | 3)
#define WITSI_SETS_5(later) WITSI_SETS_4(later), WITSI_SETS_4((later) << 4 | 4)
#define WITSI_SETS_6(later) WITSI_SETS_5(later), WITSI_SETS_5((later) << 4 | 5)
#define WITSI_SETS_7(later) WITSI_SETS_6(later), WITSI_SETS_6((later) << 4 | 6)
#define WITSI_SETS_8(later) WITSI_SETS_7(later), WITSI_SETS_7((later) << 4 | 7)

// Moves the values of the lanes in the mask to the start of `picked`, and returns their number. The rest of `picked`
// may be overwritten.
WITSI_SIMD_INLINE uint32_t witsi_lanes_compact(const uint32_t values[WITSI_LANES], uint32_t lanes,
                                               uint32_t picked[WITSI_LANES])
{
#ifdef __AVX2__
    static const uint32_t numbers[256] = {WITSI_SETS_8(0u)};
    uint32_t digits = numbers[lanes];
    __m256i order = _mm256_srlv_epi32(_mm256_set1_epi32((int)digits), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    __m256i all = _mm256_loadu_si256((const __m256i*)(const void*)values);
    _mm256_storeu_si256((__m256i*)(void*)picked, _mm256_permutevar8x32_epi32(all, order));
    return (uint32_t)_mm_popcnt_u32(lanes);
#else
    uint32_t count = 0;
    for (; lanes; lanes &= lanes - 1) {
        picked[count++] = values[witsi_first_lane(lanes)];
    }
    return count;
#endif
}

// Converts from bfloat16, which is the high 16 bits of a float.
WITSI_SIMD_INLINE void witsi_lanes_widen(const uint16_t halves[WITSI_LANES], float numbers[WITSI_LANES])
{
#ifdef __AVX2__
    __m256i low = _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i*)(const void*)halves));
    _mm256_storeu_ps(numbers, _mm256_castsi256_ps(_mm256_slli_epi32(low, 16)));
#else
    uint32_t bits[WITSI_LANES];
    for (int lane = 0; lane < WITSI_LANES; lane++) {
        bits[lane] = (uint32_t)halves[lane] << 16;
    }
    memcpy(numbers, bits, sizeof bits);
#endif
}

WITSI_SIMD_INLINE void witsi_lanes_repeat(const float half[WITSI_LANES / 2], float twice[WITSI_LANES])
{
#ifdef __AVX2__
    _mm256_storeu_ps(twice, _mm256_broadcast_ps((const __m128*)(const void*)half));
#else
    memcpy(twice, half, WITSI_LANES / 2 * sizeof *half);
    memcpy(twice + WITSI_LANES / 2, half, WITSI_LANES / 2 * sizeof *half);
#endif
}

WITSI_SIMD_INLINE void witsi_lanes_broadcast(uint32_t values[WITSI_LANES], uint32_t value)
{
#ifdef __AVX2__
    _mm256_storeu_si256((__m256i*)(void*)values, _mm256_set1_epi32((int)value));
#else
    for (int lane = 0; lane < WITSI_LANES; lane++) {
        values[lane] = value;
    }
#endif
}

// A transpose: word r at `offset` in each lane's record goes to rows[r][lane].
WITSI_SIMD_INLINE void witsi_lanes_gather(const char* const records[WITSI_LANES], size_t offset,
                                          float rows[4][WITSI_LANES])
{
#ifdef __AVX2__
    __m256 pairs[4];
    for (int i = 0; i < 4; i++) {
        pairs[i] = _mm256_loadu2_m128((const float*)(const void*)(records[i + 4] + offset),
                                      (const float*)(const void*)(records[i] + offset));
    }
    __m256 low = _mm256_unpacklo_ps(pairs[0], pairs[1]), next_low = _mm256_unpacklo_ps(pairs[2], pairs[3]);
    __m256 high = _mm256_unpackhi_ps(pairs[0], pairs[1]), next_high = _mm256_unpackhi_ps(pairs[2], pairs[3]);
    _mm256_storeu_ps(rows[0], _mm256_shuffle_ps(low, next_low, 0x44));
    _mm256_storeu_ps(rows[1], _mm256_shuffle_ps(low, next_low, 0xee));
    _mm256_storeu_ps(rows[2], _mm256_shuffle_ps(high, next_high, 0x44));
    _mm256_storeu_ps(rows[3], _mm256_shuffle_ps(high, next_high, 0xee));
#else
    for (size_t lane = 0; lane < WITSI_LANES; lane++) {
        for (size_t row = 0; row < 4; row++) {
            memcpy(&rows[row][lane], records[lane] + offset + row * sizeof(float), sizeof(float));
        }
    }
#endif
}
