// Reads a scene's navmesh settings, areas, links and obstacles.
#include "sandbox/box.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Areas and obstacles.
typedef struct volume_options {
    shape_options shape;
    wits_name area;
    const wits_element *name, *channels;
    wits_bool open, blocks_walking;
} volume_options;

static const wits_option area_rows[] = {
    {WITS_OPTION(volume_options, area, NAME), .flags = WITS_OPTION_REQUIRED, .help = "The type of the ground inside"},
    SHAPE_ROWS(volume_options),
    {WITS_OPTION(volume_options, name, ELEMENT), .help = "For the commands that change obstacles"},
    {WITS_OPTION(volume_options, open, BOOL), .help = "It has no effect until the command close"},
};

static const wits_option obstacle_rows[] = {
    {WITS_OPTION(volume_options, name, ELEMENT),
     .help = "For the commands open, close, move_obstacle and reshape_obstacle"},
    SHAPE_ROWS(volume_options),
    {WITS_OPTION(volume_options, open, BOOL), .help = "It starts open, and so blocks nothing"},
    {WITS_OPTION(volume_options, channels, ELEMENT), .help = "The trace channels that it blocks; all if left out"},
    {WITS_OPTION(volume_options, blocks_walking, BOOL), .initial = 1, .help = "It is cut out of the navmesh"},
};

typedef struct link_options {
    const wits_element* name;
    wits_vec3 from, to;
    wits_name area;
    wits_bool one_way, open;
    double time;
} link_options;

static const wits_option link_rows[] = {
    {WITS_OPTION(link_options, name, ELEMENT), .help = "For the commands open and close"},
    {WITS_OPTION(link_options, from, VECTOR), .flags = WITS_OPTION_REQUIRED, .help = "One end, on walkable ground"},
    {WITS_OPTION(link_options, to, VECTOR), .flags = WITS_OPTION_REQUIRED, .help = "The other end"},
    {WITS_OPTION(link_options, one_way, BOOL), .help = "It cannot be crossed backwards"},
    {WITS_OPTION(link_options, area, NAME), .help = "The area type that sets its cost"},
    {WITS_OPTION(link_options, open, BOOL), .initial = 1, .help = "It can be used at the start"},
    {WITS_OPTION(link_options, time, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "s",
     .help = "How long crossing takes; 0 is at walking speed"},
};

typedef struct navmesh_options {
    const wits_element *sizes, *filters, *cache;
} navmesh_options;

static const wits_option navmesh_rows[] = {
    {WITS_OPTION(navmesh_options, sizes, ELEMENT), .help = "The bodies to build for; those of the scene if left out"},
    {WITS_OPTION(navmesh_options, filters, ELEMENT), .help = "For each nav_filter, each area's cost or `excluded`"},
    {WITS_OPTION(navmesh_options, cache, ELEMENT), .help = "An existing folder that keeps the built navmesh"},
};

static const wits_option size_rows[] = {
    {WITS_OPTION(wits_nav_size, radius, FLOAT), .initial = 0.4, .flags = WITS_OPTION_POSITIVE, .unit = "m",
     .help = "How far it keeps from walls"},
    {WITS_OPTION(wits_nav_size, height, FLOAT), .initial = 1.8, .flags = WITS_OPTION_POSITIVE, .unit = "m",
     .help = "The headroom that it needs"},
};

static const sandbox_table area_table = SANDBOX_TABLE("area", "Ground of a type that nav filters can price", area_rows);
static const sandbox_table obstacle_table =
    SANDBOX_TABLE("obstacle", "A door, crate, window or cloud that can change during the run", obstacle_rows);
static const sandbox_table link_table = SANDBOX_TABLE("link", "A jump, ladder or teleporter", link_rows);
static const sandbox_table navmesh_table =
    SANDBOX_TABLE("navmesh", "How the navmesh is built, beside the options of wits_navmesh_options", navmesh_rows);
static const sandbox_table size_table = SANDBOX_TABLE("size", "A body that the navmesh is built for", size_rows);

const sandbox_table* const stage_tables[STAGE_TABLE_COUNT] = {
    &level_table, &box_table, &piece_table, &area_table, &obstacle_table, &link_table, &navmesh_table, &size_table};

static uint32_t read_channels(reading* r, const wits_element* element)
{
    if (!is_given(element)) {
        return WITS_ALL_CHANNELS;
    }
    bool is_list = element->kind == WITS_ELEMENT_LIST;
    uint32_t channels = 0;
    for (const wits_element* item = is_list ? element->first : element; item; item = is_list ? item->next : NULL) {
        double channel;
        if (!wits_element_number(item, &channel) || channel < 0 || channel > 31 || channel != floor(channel)) {
            reading_error(r, item->place, "a channel is a whole number from 0 to 31");
        } else {
            channels |= 1u << (uint32_t)channel;
        }
    }
    return channels;
}

void stage_add_fixture(stage* s, reading* r, const wits_element* element, const wits_element* name, fixture f)
{
    f.place = element->place;
    f.now.name = name ? name->text : "";
    f.written = f.now;
    if (name && !*name->text) {
        reading_error(r, name->place, "expected a name");
    } else if (name && stage_find(s, name->text)) {
        reading_error(r, name->place, "there is already an obstacle, link, area or piece called \"%s\"", name->text);
    }
    bool has_room = SANDBOX_RESERVE(s->fixtures, s->fixtures.count + 1);
    if (reading_memory(r, element, has_room && cast_add(&s->fixture_names, (wits_entity){0}, f.now.name, 0))) {
        s->fixtures.items[s->fixtures.count++] = f;
    } else {
        geometry_free(&f.piece);
    }
}

static void read_volumes(stage* s, reading* r, const wits_element* list, uint32_t kind)
{
    for (const wits_element* item = read_children(r, list, WITS_ELEMENT_LIST); item; item = item->next) {
        volume_options options = {0};
        fixture f = {.kind = kind};
        if (!read_table(r, item, kind == FIXTURE_AREA ? &area_table : &obstacle_table, &options) ||
            !read_shape(r, item, &options.shape, &f.now.shape)) {
            f.now.shape = wits_prism_box((wits_box){0}, 0); // So that commands on it raise no second error.
        }
        f.now.box = wits_prism_bounds(&f.now.shape);
        f.now.channels = kind == FIXTURE_AREA ? 0 : read_channels(r, options.channels);
        f.now.blocks_walking = options.blocks_walking;
        f.now.open = options.open;
        f.area = options.area;
        stage_add_fixture(s, r, item, options.name, f);
    }
}

static void read_links(stage* s, reading* r, const wits_element* list)
{
    for (const wits_element* item = read_children(r, list, WITS_ELEMENT_LIST); item; item = item->next) {
        link_options options;
        read_table(r, item, &link_table, &options);
        fixture f = {
            .kind = FIXTURE_LINK, .now.open = options.open, .area = options.area, .crossing_time = options.time};
        f.link = (wits_nav_link){options.from, options.to, options.area, s->fixtures.count + 1, options.one_way};
        stage_add_fixture(s, r, item, options.name, f);
    }
}

// A baked level may have areas that the scene does not know of.
static bool may_have_area(const stage* s, wits_name area)
{
    bool found = s->is_baked && !stage_has_features(s);
    for (uint32_t i = 0; i < s->fixtures.count; i++) {
        found |= s->fixtures.items[i].area == area;
    }
    return found;
}

static void read_filter(stage* s, reading* r, const wits_element* element, wits_name name)
{
    wits_nav_filter filter = {.name = name};
    wits_nav_cost* costs = calloc(element->count + 1, sizeof *costs);
    for (const wits_element* item = read_children(r, element, WITS_ELEMENT_MAP); costs && item; item = item->next) {
        wits_name area = strcmp(item->key, "ground") ? wits_name_of(item->key) : 0;
        bool excluded = is_word(item, "excluded");
        double cost = 1;
        if (!excluded && (!wits_element_number(item, &cost) || cost < 0.001 || cost > 1e6)) {
            reading_error(r, item->place, "an area's cost is a number from 0.001 to 1000000, or `excluded`");
        } else if (area && !may_have_area(s, area)) {
            reading_warning(r, item->key_place, "no area or link is of the type \"%s\"", item->key);
        }
        costs[filter.cost_count++] = (wits_nav_cost){area, (float)cost, excluded && name != BODY_FILTER};
    }
    filter.costs = costs;
    if (!costs || !SANDBOX_PUSH(s->filters, filter)) {
        reading_memory(r, element, false);
        free(costs);
    }
}

static void read_navmesh(stage* s, reading* r, const wits_element* element)
{
    navmesh_options options = {0};
    wits_form forms[] = {{.values = &s->settings}, {navmesh_rows, WITS_COUNT(navmesh_rows), .values = &options}};
    forms[0].options = wits_navmesh_options(&forms[0].option_count);
    read_forms(r, element, "navmesh", forms, WITS_COUNT(forms));
    for (const wits_element* item = read_children(r, options.sizes, WITS_ELEMENT_LIST); item; item = item->next) {
        wits_nav_size size;
        read_table(r, item, &size_table, &size);
        s->sizes_given = reading_memory(r, item, SANDBOX_PUSH(s->sizes, size));
    }
    for (const wits_element* item = read_children(r, options.filters, WITS_ELEMENT_MAP); item; item = item->next) {
        bool is_default = strcmp(item->key, "default") == 0;
        read_filter(s, r, item, is_default ? 0 : wits_name_of(item->key));
        if (is_default) {
            read_filter(s, r, item, BODY_FILTER);
        }
    }
    for (uint32_t i = 0; s->is_baked && i < forms[0].option_count; i++) {
        const wits_element* given = wits_element_find(element, forms[0].options[i].name);
        if (given) {
            reading_warning(r, given->key_place,
                            "\"%s\" has no effect: a baked level keeps the one that it was baked with", given->key);
        }
    }
    s->cache_folder = is_given(options.cache) ? read_path(r, options.cache) : NULL;
}

void stage_read(stage* s, reading* r, const stage_source* source, bool skip_level)
{
    wits_navmesh_defaults(&s->settings, sizeof s->settings);
    stage_read_geometry(s, r, source, skip_level);
    read_volumes(s, r, source->obstacles, FIXTURE_OBSTACLE);
    read_links(s, r, source->links);
    read_volumes(s, r, source->areas, FIXTURE_AREA);
    stage_read_pieces(s, r, source->pieces, skip_level);
    if (is_given(source->navmesh)) {
        read_navmesh(s, r, source->navmesh);
    }
}
