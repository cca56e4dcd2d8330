// The scalar culling kernel.
#include "perception/sight/cull.h"

uint32_t witsi_cull_scalar(const witsi_grid* grid, const witsi_grid_window* window, const witsi_cone* cone,
                           uint32_t* tags)
{
    uint32_t count = 0;
    for (uint32_t row = window->row; row < window->row_end; row += cone->row_step) {
        uint32_t end = witsi_grid_run_end(grid, window, row);
        for (uint32_t i = witsi_grid_run_begin(grid, window, row); i < end; i++) {
            uint32_t tag = grid->tags.items[i];
            wits_vec3 point = {grid->x.items[i], grid->y.items[i], grid->z.items[i]};
            uint32_t found =
                (cone->teams >> (tag >> WITSI_INDEX_BITS) & 1) & (tag != cone->own_tag) & witsi_cone_finds(cone, point);
            if (tags && found) {
                tags[count] = tag;
            }
            count += found;
        }
    }
    return count;
}
