// A door shuts or opens at one seeded place after another. The baseline builds the tiles under it again from their
// triangles, which is what a tiled navmesh with no cutting does, and is not charged for joining them.
#include "adapters/recast/builder.h"
#include "adapters/runtime/navmesh/navmesh.h"
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

#define DOORS 100

typedef struct doors {
    const bench_level* level;
    witsi_builder builder;
    uint64_t seed;
    uint32_t round;
    wits_nav_volume door;
    bool failed;
} doors;

static bool is_shut(const doors* d)
{
    return d->round % 2 == 1;
}

static void pick_door(void* context)
{
    doors* d = context;
    d->round++;
    wits_vec3 at;
    if (is_shut(d) && wits_navmesh_random_point(d->level->navmesh, d->level->walker, false, &d->seed, &at)) {
        d->door =
            (wits_nav_volume){{{at.x - 1, at.y - 0.5f, at.z - 0.1f}, {at.x + 1, at.y + 2.5f, at.z + 0.1f}}, 0, true, 0};
    }
}

static void cut_door(void* context)
{
    doors* d = context;
    wits_nav_features features = {.volumes = &d->door, .volume_count = is_shut(d)};
    d->failed |= wits_navmesh_update(d->level->navmesh, &features, NULL, NULL) != WITS_OK;
}

static void build_tiles_again(void* context)
{
    doors* d = context;
    const witsi_tile_config* config = &d->builder.grids[0].config;
    witsi_tile_rect rect = witsi_tile_rect_near(config, &d->door.box, config->radius);
    for (int32_t z = rect.low.z; z <= rect.high.z; z++) {
        for (int32_t x = rect.low.x; x <= rect.high.x; x++) {
            uint32_t index = witsi_tile_index_at(&d->builder.grids[0], x, z);
            witsi_tile* tile = NULL;
            d->failed |= index != WITSI_NONE && witsi_builder_tile(&d->builder, 0, index, &tile, NULL) != WITS_OK;
            free(tile);
        }
    }
}

// There is ground in the doorway just while the door is open.
static bool has_taken_effect(void* context)
{
    const doors* d = context;
    const wits_navigation* navigation = d->level->navigation;
    wits_vec3 middle = witsi_lerp_point(d->door.box.min, d->door.box.max, 0.5f);
    middle.y = d->door.box.min.y + 0.5f;
    wits_hit hit;
    navigation->project(navigation->user, 0, &(wits_projection){d->level->walker, middle, 0.1f, 0.2f, 0.2f}, 1, &hit);
    return !d->failed && (hit.hit != 0) != is_shut(d);
}

BENCH_ROW(door)
{
    if (options->variant) {
        return false;
    }
    bench_level level = bench_level_open(options, 1);
    doors d = {.level = &level, .seed = 1};
    wits_error error;
    if (witsi_builder_prepare(&d.builder, level.mesh, level.navmesh->level->configs, 1, &error) != WITS_OK) {
        bench_fail(error.text);
    }
    double slow = bench_alternate(
        &(bench_duel){&d, pick_door, cut_door, build_tiles_again, has_taken_effect, 2, 2 * DOORS}, result);
    result->unit = "ms per change";
    snprintf(result->note, sizeof result->note, "%u tiles; the 99th percentile is %.3f ms",
             level.navmesh->graphs[0].order.count, slow);
    witsi_builder_free(&d.builder);
    bench_level_close(&level);
    return true;
}
