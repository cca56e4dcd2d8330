// witsi_bounds_scalar in AVX2: the same operations in the same order in each lane, and so the same bits.
#include "utility/bounds.h"

#include <immintrin.h>

static inline void find_loss_rows(const witsi_key_group* group, const witsi_cell* cells, uint32_t* rows)
{
    const uint32_t* keys = group->keys;
    __m256i bits = _mm256_setr_epi32(cells[keys[0]].integer, cells[keys[1]].integer, cells[keys[2]].integer,
                                     cells[keys[3]].integer, cells[keys[4]].integer, cells[keys[5]].integer,
                                     cells[keys[6]].integer, cells[keys[7]].integer);
    __m256 is_float = _mm256_castsi256_ps(_mm256_loadu_si256((const void*)group->is_float));
    __m256 input = _mm256_blendv_ps(_mm256_cvtepi32_ps(bits), _mm256_castsi256_ps(bits), is_float);
    __m256 low = _mm256_loadu_ps(group->low);
    input = _mm256_min_ps(_mm256_max_ps(input, low), _mm256_loadu_ps(group->high));
    __m256i buckets = _mm256_cvttps_epi32(_mm256_mul_ps(_mm256_sub_ps(input, low), _mm256_loadu_ps(group->per_unit)));
    _mm256_storeu_si256((void*)rows, _mm256_add_epi32(buckets, _mm256_loadu_si256((const void*)group->first_row)));
}

// For eight lanes from `lane` on.
static inline __m256 ceilings_of_losses(const witsi_bound_block* block, uint32_t lane, __m128i total)
{
    const __m256 one = _mm256_set1_ps(1);
    const __m256 margin = _mm256_set1_ps(WITSI_CEILING_MARGIN);
    __m256 loss = _mm256_mul_ps(_mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(total)), _mm256_set1_ps(WITSI_LOSS_UNIT));
    __m256 weights = _mm256_loadu_ps(&block->weights[lane]);
    if (!block->any_multiplies) {
        return _mm256_mul_ps(weights, _mm256_sub_ps(margin, loss));
    }
    __m256 exponent = _mm256_mul_ps(loss, _mm256_loadu_ps(&block->multiplies[lane]));
    __m256 below_exp = _mm256_add_ps(_mm256_set1_ps(0.5f), _mm256_mul_ps(exponent, _mm256_set1_ps(1.0f / 6)));
    below_exp = _mm256_add_ps(one, _mm256_mul_ps(exponent, below_exp));
    below_exp = _mm256_add_ps(one, _mm256_mul_ps(exponent, below_exp));
    return _mm256_mul_ps(weights, _mm256_div_ps(_mm256_sub_ps(margin, _mm256_sub_ps(loss, exponent)), below_exp));
}

uint32_t witsi_bounds_avx2(const witsi_bound_block* block, const witsi_cell* cells, float needed, uint32_t incumbent,
                           float* restrict ceilings)
{
    __m256i first = _mm256_loadu_si256((const void*)block->fixed_loss.lanes);
    __m256i second = _mm256_loadu_si256((const void*)&block->fixed_loss.lanes[16]);
    for (const witsi_key_group* group = block->groups; group < block->groups + block->group_count; group++) {
        uint32_t rows[WITSI_BOUND_GROUP];
        find_loss_rows(group, cells, rows);
        for (uint32_t i = 0; i < WITSI_BOUND_GROUP; i++) {
            const uint16_t* losses = block->rows[rows[i]].lanes;
            first = _mm256_add_epi16(first, _mm256_loadu_si256((const void*)losses));
            second = _mm256_add_epi16(second, _mm256_loadu_si256((const void*)&losses[16]));
        }
    }
    const __m128i totals[] = {_mm256_castsi256_si128(first), _mm256_extracti128_si256(first, 1),
                              _mm256_castsi256_si128(second), _mm256_extracti128_si256(second, 1)};
    uint32_t above = 0;
    for (uint32_t lane = 0; lane < WITSI_BOUND_LANES; lane += 8) {
        __m256 ceiling = ceilings_of_losses(block, lane, totals[lane / 8]);
        _mm256_storeu_ps(&ceilings[lane], ceiling);
        __m256i is_incumbent = _mm256_cmpeq_epi32(_mm256_loadu_si256((const void*)&block->behaviors[lane]),
                                                  _mm256_set1_epi32((int32_t)incumbent));
        __m256 is_above = _mm256_cmp_ps(ceiling, _mm256_set1_ps(needed), _CMP_GT_OQ);
        above |= (uint32_t)_mm256_movemask_ps(_mm256_andnot_ps(_mm256_castsi256_ps(is_incumbent), is_above)) << lane;
    }
    return above;
}
