// wits probe: asks a level the questions that agents ask it.
#include "cli.h"
#include "probe_pairs.h"
#include "wits/adapters/embree.h"
#include "wits/adapters/level.h"
#include "wits/adapters/recast.h"
#include "wits/adapters/threads.h"

#include <math.h>

typedef struct probe {
    double radius, height, scale;
    const char* up;
    bool points, no_cache;
    const char* level_path;
    const wits_mesh* mesh;
    cli_pairs pairs;
} probe;

static int probe_sight(const probe* p)
{
    wits_collider* collider;
    wits_error error;
    if (wits_collider_create(p->mesh, &collider, &error) != WITS_OK) {
        return cli_error("%s: %s", p->level_path, error.text);
    }
    const wits_physics* physics = wits_collider_physics(collider);
    wits_ray_hint hint = {0};
    for (uint32_t i = 0; i < p->pairs.rows.count; i++) {
        wits_ray ray = {.from = p->pairs.rows.items[i].from, .to = p->pairs.rows.items[i].to, .hint = &hint};
        uint8_t blocked;
        physics->occluded(physics->user, 0, &ray, 1, &blocked);
        puts(blocked ? "0" : "1");
    }
    wits_collider_destroy(collider);
    return CLI_OK;
}

static void show_tiles_built(void* user, uint32_t done, uint32_t total)
{
    (void)user;
    cli_progress("building the navmesh", done, total);
}

static wits_result build_navmesh(const probe* p, wits_navmesh** navmesh, wits_error* error)
{
    wits_pool* pool = NULL;
    wits_pool_create(0, &pool, NULL); // Without one, this thread builds every tile.
    wits_navmesh_desc desc;
    wits_navmesh_defaults(&desc, sizeof desc);
    desc.sizes = &(wits_nav_size){(float)p->radius, (float)p->height};
    desc.size_count = 1;
    desc.jobs = wits_pool_jobs(pool);
    desc.cache_folder = p->no_cache ? NULL : cli_cache_folder();
    desc.progress = show_tiles_built;
    wits_result result = wits_navmesh_create(p->mesh, &desc, navmesh, error);
    cli_progress_end();
    wits_pool_destroy(pool);
    return result;
}

static void print_path(const wits_path* path, bool with_points)
{
    double length = 0;
    for (uint32_t i = 1; i < path->point_count; i++) {
        wits_vec3 a = path->points[i - 1].position, b = path->points[i].position;
        length += hypotf(hypotf(b.x - a.x, b.z - a.z), b.y - a.y);
    }
    const char* status = path->status == WITS_PATH_COMPLETE  ? "complete"
                         : path->status == WITS_PATH_PARTIAL ? "partial"
                         : path->status == WITS_PATH_NONE    ? "none"
                                                             : "search_limit";
    printf("%s %.3f", status, length);
    for (uint32_t i = 0; with_points && i < path->point_count; i++) {
        wits_vec3 point = path->points[i].position;
        printf(" %.3f,%.3f,%.3f", point.x, point.y, point.z);
    }
    putchar('\n');
}

static int probe_path(const probe* p)
{
    wits_navmesh* navmesh;
    wits_error error;
    if (build_navmesh(p, &navmesh, &error) != WITS_OK) {
        return cli_error("%s: %s", p->level_path, error.text);
    }
    const wits_navigation* navigation = wits_navmesh_navigation(navmesh);
    for (uint32_t i = 0; i < p->pairs.rows.count; i++) {
        wits_trip trip = {.from = p->pairs.rows.items[i].from, .to = p->pairs.rows.items[i].to};
        wits_path path;
        navigation->find_paths(navigation->user, 0, &trip, 1, &path);
        print_path(&path, p->points);
    }
    wits_navmesh_destroy(navmesh);
    return CLI_OK;
}

static bool read_pairs(cli_pairs* pairs, const char* path)
{
    sandbox_text text = {0};
    bool read = cli_read_file(path, &text);
    char nothing[1] = "";
    bool understood = read && cli_pairs_read(pairs, text.size ? text.bytes : nothing, text.size);
    if (read && !understood) {
        cli_print(stderr, "%s:%u:%u: %s\n", path, pairs->line, pairs->column, pairs->problem);
    }
    sandbox_text_free(&text);
    return understood;
}

static int run_probe(const cli_verb* verb, int count, char** arguments)
{
    probe p = {.radius = 0.4, .height = 1.8};
    const cli_flag flags[] = {
        {"radius", CLI_NUMBER, &p.radius, "R", "The walker's radius in metres (default 0.4)", 0, 100},
        {"height", CLI_NUMBER, &p.height, "H", "The walker's height in metres (default 1.8)", 0, 100},
        {"points", CLI_SWITCH, &p.points, NULL, "Follow each path's length with its points, as x,y,z", 0, 0},
        {"scale", CLI_NUMBER, &p.scale, "S", "Metres for each unit of the level, in place of its own", 0, 1e6},
        {"up", CLI_TEXT, &p.up, "AXIS", "The level's up axis, in place of its own: x, y or z", 0, 0},
        {"no-cache", CLI_SWITCH, &p.no_cache, NULL, "Build the navmesh afresh, and keep no copy", 0, 0},
    };
    cli_parse(verb, flags, WITS_COUNT(flags), count, arguments);
    bool sight = strcmp(arguments[0], "sight") == 0;
    if (!sight && strcmp(arguments[0], "path") != 0) {
        return cli_error("probe asks about `sight` or `path`, not `%s`", arguments[0]);
    }
    if (p.up && (p.up[0] < 'x' || p.up[0] > 'z' || p.up[1])) {
        return cli_error("--up takes x, y or z, not `%s`", p.up);
    }
    p.level_path = arguments[1];
    wits_level* level = wits_level_create();
    uint32_t up = p.up ? WITS_UP_X + (uint32_t)(p.up[0] - 'x') : WITS_UP_FROM_FILE;
    wits_error error;
    int status = CLI_BAD_INPUT;
    if (wits_level_add_file(level, p.level_path, (float)p.scale, up, &error) != WITS_OK) {
        cli_print(stderr, "%s\n", error.text);
    } else if (read_pairs(&p.pairs, arguments[2])) {
        p.mesh = wits_level_mesh(level);
        status = sight ? probe_sight(&p) : probe_path(&p);
    }
    free(p.pairs.rows.items);
    wits_level_destroy(level);
    return status;
}

const cli_verb cli_probe = {
    "probe",
    "sight|path LEVEL PAIRS",
    "Asks a level for lines of sight or paths",
    "PAIRS is a CSV whose first six columns are x, y and z of two points, or a Moving AI .scen file.\n"
    "For each row, `sight` prints 1 (visible) or 0, and `path` prints complete, partial or none and the length.",
    3,
    3,
    run_probe};
