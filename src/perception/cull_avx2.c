#include "perception/cull.h"

#include <immintrin.h>

typedef struct wide_vec3 {
    __m256 x, y, z;
} wide_vec3;

static inline wide_vec3 wide_splat(wits_vec3 v)
{
    return (wide_vec3){_mm256_set1_ps(v.x), _mm256_set1_ps(v.y), _mm256_set1_ps(v.z)};
}

static inline wide_vec3 wide_sub(wide_vec3 a, wide_vec3 b)
{
    return (wide_vec3){_mm256_sub_ps(a.x, b.x), _mm256_sub_ps(a.y, b.y), _mm256_sub_ps(a.z, b.z)};
}

static inline __m256 wide_dot(wide_vec3 a, wide_vec3 b)
{
    return _mm256_add_ps(_mm256_add_ps(_mm256_mul_ps(a.x, b.x), _mm256_mul_ps(a.y, b.y)), _mm256_mul_ps(a.z, b.z));
}

// All ones in the lanes of the eight points from `first` that the cone finds, of the `left` that count.
static inline __m256i cull_eight(const witsi_grid* grid, const witsi_cone* cone, uint32_t first, uint32_t left)
{
    wide_vec3 point = {_mm256_loadu_ps(grid->x.items + first), _mm256_loadu_ps(grid->y.items + first),
                       _mm256_loadu_ps(grid->z.items + first)};
    wide_vec3 from_eye = wide_sub(point, wide_splat(cone->eye));
    wide_vec3 v = wide_sub(point, wide_splat(cone->apex));
    __m256 length_squared = wide_dot(v, v);
    __m256 edge = _mm256_mul_ps(_mm256_set1_ps(cone->min_cosine), _mm256_sqrt_ps(length_squared));
    __m256 inside = _mm256_cmp_ps(wide_dot(from_eye, from_eye), _mm256_set1_ps(cone->radius_squared), _CMP_LE_OQ);
    inside = _mm256_and_ps(inside, _mm256_cmp_ps(length_squared, _mm256_set1_ps(cone->clip_squared), _CMP_GE_OQ));
    inside = _mm256_and_ps(inside, _mm256_cmp_ps(wide_dot(v, wide_splat(cone->look)), edge, _CMP_GE_OQ));

    __m256i tag = _mm256_loadu_si256((const __m256i*)(const void*)(grid->tags.items + first));
    __m256i team = _mm256_srlv_epi32(_mm256_set1_epi32((int)cone->teams), _mm256_srli_epi32(tag, WITSI_SLOT_BITS));
    __m256i wanted = _mm256_srai_epi32(_mm256_slli_epi32(team, 31), 31);
    wanted = _mm256_andnot_si256(_mm256_cmpeq_epi32(tag, _mm256_set1_epi32((int)cone->own_tag)), wanted);
    __m256i in_run = _mm256_cmpgt_epi32(_mm256_set1_epi32((int)left), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    return _mm256_and_si256(_mm256_and_si256(wanted, in_run), _mm256_castps_si256(inside));
}

uint32_t witsi_cull_avx2(const witsi_grid* grid, const witsi_grid_window* window, const witsi_cone* cone,
                         uint32_t* tags)
{
    const witsi_cone own = *cone; // Writing tags cannot change a copy, so its fields are spread over the lanes once.
    uint32_t count = 0;
    for (uint32_t row = window->row; row < window->row_end; row++) {
        uint32_t end = witsi_grid_run_end(grid, window, row);
        for (uint32_t i = witsi_grid_run_begin(grid, window, row); i < end; i += 8) {
            uint32_t lanes = (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(cull_eight(grid, &own, i, end - i)));
            if (!tags) {
                count += (uint32_t)_mm_popcnt_u32(lanes);
                continue;
            }
            for (; lanes != 0; lanes &= lanes - 1) {
                tags[count++] = grid->tags.items[i + witsi_lowest_bit(lanes)];
            }
        }
    }
    return count;
}
