// The culling kernel for NEON, which tests four points at a time.
#include "perception/sight/cull.h"

#ifdef WITSI_HAS_NEON
#include <arm_neon.h>

static inline float32x4x3_t neon_offset(float32x4x3_t point, wits_vec3 origin)
{
    return (float32x4x3_t){{vsubq_f32(point.val[0], vdupq_n_f32(origin.x)),
                            vsubq_f32(point.val[1], vdupq_n_f32(origin.y)),
                            vsubq_f32(point.val[2], vdupq_n_f32(origin.z))}};
}

static inline float32x4_t neon_dot(float32x4x3_t a, float32x4x3_t b)
{
    return vaddq_f32(vaddq_f32(vmulq_f32(a.val[0], b.val[0]), vmulq_f32(a.val[1], b.val[1])),
                     vmulq_f32(a.val[2], b.val[2]));
}

// A bit for each of the four points from `first` that the cone finds, of the `left` that count.
static inline uint32_t cull_four(const witsi_grid* grid, const witsi_cone* cone, uint32_t first, uint32_t left)
{
    static const uint32_t lane_bits[] = {1, 2, 4, 8};
    float32x4x3_t point = {
        {vld1q_f32(grid->x.items + first), vld1q_f32(grid->y.items + first), vld1q_f32(grid->z.items + first)}};
    float32x4x3_t look = {{vdupq_n_f32(cone->look.x), vdupq_n_f32(cone->look.y), vdupq_n_f32(cone->look.z)}};
    float32x4x3_t from_eye = neon_offset(point, cone->eye);
    float32x4x3_t v = neon_offset(point, cone->apex);
    float32x4_t length_squared = neon_dot(v, v);
    float32x4_t edge = vmulq_f32(vdupq_n_f32(cone->min_cosine), vsqrtq_f32(length_squared));
    uint32x4_t inside = vcleq_f32(neon_dot(from_eye, from_eye), vdupq_n_f32(cone->radius_squared));
    inside = vandq_u32(inside, vcgeq_f32(length_squared, vdupq_n_f32(cone->clip_squared)));
    inside = vandq_u32(inside, vcgeq_f32(neon_dot(v, look), edge));

    uint32x4_t tag = vld1q_u32(grid->tags.items + first);
    uint32x4_t team = vshlq_u32(vdupq_n_u32(1), vreinterpretq_s32_u32(vshrq_n_u32(tag, WITSI_INDEX_BITS)));
    uint32x4_t wanted = vtstq_u32(team, vdupq_n_u32(cone->teams));
    wanted = vbicq_u32(wanted, vceqq_u32(tag, vdupq_n_u32(cone->own_tag)));
    uint32_t lanes = vaddvq_u32(vandq_u32(vandq_u32(wanted, inside), vld1q_u32(lane_bits)));
    return left < 4 ? lanes & ((1u << left) - 1) : lanes;
}

uint32_t witsi_cull_neon(const witsi_grid* grid, const witsi_grid_window* window, const witsi_cone* cone,
                         uint32_t* tags)
{
    const witsi_cone own = *cone; // Writing tags cannot change a copy, so its fields are spread over the lanes once.
    uint32_t count = 0;
    for (uint32_t row = window->row; row < window->row_end; row += own.row_step) {
        uint32_t end = witsi_grid_run_end(grid, window, row);
        for (uint32_t i = witsi_grid_run_begin(grid, window, row); i < end; i += 4) {
            for (uint32_t lanes = cull_four(grid, &own, i, end - i); lanes != 0; lanes &= lanes - 1, count++) {
                if (tags) {
                    tags[count] = grid->tags.items[i + witsi_lowest_bit(lanes)];
                }
            }
        }
    }
    return count;
}
#endif
