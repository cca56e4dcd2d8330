// The culling kernel for AVX2, which tests eight points at a time. It may read past a run's end, into the grid's
// padding, and masks those lanes out.
#include "perception/sight/cull.h"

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

// A cone with each number in every lane.
typedef struct wide_cone {
    wide_vec3 eye, apex, look;
    __m256 radius_squared, clip_squared, min_cosine;
    __m256i teams, own_tag;
} wide_cone;

// The top bit is set in the lanes of the eight points that the cone finds, of those in which `left` is negative.
WITSI_ALWAYS_INLINE static inline __m256 cull_eight(const wide_cone* cone, wide_vec3 point, __m256i tag, __m256i left,
                                                    bool is_simple)
{
    wide_vec3 from_eye = wide_sub(point, cone->eye);
    wide_vec3 v = is_simple ? from_eye : wide_sub(point, cone->apex);
    __m256 length_squared = wide_dot(v, v);
    __m256 edge = _mm256_mul_ps(cone->min_cosine, _mm256_sqrt_ps(length_squared));
    __m256 inside = _mm256_cmp_ps(wide_dot(from_eye, from_eye), cone->radius_squared, _CMP_LE_OQ);
    if (!is_simple) {
        inside = _mm256_and_ps(inside, _mm256_cmp_ps(length_squared, cone->clip_squared, _CMP_GE_OQ));
    }
    inside = _mm256_and_ps(inside, _mm256_cmp_ps(wide_dot(v, cone->look), edge, _CMP_GE_OQ));

    __m256i team = _mm256_srlv_epi32(cone->teams, _mm256_srli_epi32(tag, WITSI_INDEX_BITS));
    __m256i wanted = _mm256_and_si256(_mm256_slli_epi32(team, 31), left);
    wanted = _mm256_andnot_si256(_mm256_cmpeq_epi32(tag, cone->own_tag), wanted);
    return _mm256_and_ps(_mm256_castsi256_ps(wanted), inside);
}

WITSI_ALWAYS_INLINE static inline uint32_t cull_window(const witsi_grid* grid, witsi_grid_window window,
                                                       const witsi_cone* cone, uint32_t* tags, bool is_simple)
{
    static const int32_t first_lanes[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    const wide_cone wide = {wide_splat(cone->eye),
                            wide_splat(cone->apex),
                            wide_splat(cone->look),
                            _mm256_set1_ps(cone->radius_squared),
                            _mm256_set1_ps(cone->clip_squared),
                            _mm256_set1_ps(cone->min_cosine),
                            _mm256_set1_epi32((int)cone->teams),
                            _mm256_set1_epi32((int)cone->own_tag)};
    const float *x = grid->x.items, *y = grid->y.items, *z = grid->z.items;
    const uint32_t* all_tags = grid->tags.items;
    uint32_t count = 0;
    for (uint32_t row = window.row; row < window.row_end; row += cone->row_step) {
        size_t end = witsi_grid_run_end(grid, &window, row);
        for (size_t i = witsi_grid_run_begin(grid, &window, row); i < end; i += 8) {
            wide_vec3 point = {_mm256_loadu_ps(x + i), _mm256_loadu_ps(y + i), _mm256_loadu_ps(z + i)};
            __m256i tag = _mm256_loadu_si256((const __m256i*)(const void*)(all_tags + i));
            __m256i left =
                _mm256_loadu_si256((const __m256i*)(const void*)(first_lanes + 8 - (end - i < 8 ? end - i : 8)));
            uint32_t lanes = (uint32_t)_mm256_movemask_ps(cull_eight(&wide, point, tag, left, is_simple));
            for (; tags && lanes != 0; lanes &= lanes - 1) {
                tags[count++] = all_tags[i + witsi_lowest_bit(lanes)];
            }
            count += (uint32_t)_mm_popcnt_u32(lanes);
        }
    }
    return count;
}

// A function of its own, so that the common case does not have to save the registers that this one uses.
WITSI_NOINLINE static uint32_t cull_any_cone(const witsi_grid* grid, const witsi_grid_window* window,
                                             const witsi_cone* cone, uint32_t* tags)
{
    return cull_window(grid, *window, cone, tags, false);
}

uint32_t witsi_cull_avx2(const witsi_grid* grid, const witsi_grid_window* window, const witsi_cone* cone,
                         uint32_t* tags)
{
    return !tags && cone->is_simple ? cull_window(grid, *window, cone, NULL, true)
                                    : cull_any_cone(grid, window, cone, tags);
}
