// Reads a scene's geometry, navmesh settings, areas, links and obstacles.
#include "sandbox/box.h"
#include "wits/adapters/yaml.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct level_options {
    const wits_element* file;
    float scale;
    uint32_t up;
    int32_t columns, rows;
} level_options;

static const wits_option level_table[] = {
    {WITS_OPTION(level_options, file, ELEMENT), .flags = WITS_OPTION_REQUIRED, .help = "OBJ, glTF, FBX or a grid .map"},
    {WITS_OPTION(level_options, scale, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "m",
     .help = "Metres per unit of the file; 0 keeps the file's own"},
    {WITS_OPTION(level_options, up, CHOICE), .choices = "from_file|x|y|z", .help = "The file's up axis"},
    {WITS_OPTION(level_options, columns, INT), .initial = 1, .min = 1, .max = 1000, .help = "Copies along X"},
    {WITS_OPTION(level_options, rows, INT), .initial = 1, .min = 1, .max = 1000, .help = "Copies along Z"},
};

// Boxes, areas and obstacles.
typedef struct box_options {
    wits_vec3 min, max;
    wits_name area;
    const wits_element *name, *channels;
    wits_bool open, blocks_walking;
} box_options;

#define CORNERS                                                                                                        \
    {WITS_OPTION(box_options, min, VECTOR), .flags = WITS_OPTION_REQUIRED, .help = "The lowest corner"},               \
    {                                                                                                                  \
        WITS_OPTION(box_options, max, VECTOR), .flags = WITS_OPTION_REQUIRED, .help = "The highest corner"             \
    }

static const wits_option box_table[] = {
    CORNERS,
    {WITS_OPTION(box_options, name, ELEMENT), .help = "A label for pictures"},
};

static const wits_option area_table[] = {
    {WITS_OPTION(box_options, area, NAME), .flags = WITS_OPTION_REQUIRED, .help = "The type of the ground inside"},
    CORNERS,
};

static const wits_option obstacle_table[] = {
    {WITS_OPTION(box_options, name, ELEMENT), .help = "For the commands open, close and move_obstacle"},
    CORNERS,
    {WITS_OPTION(box_options, open, BOOL), .help = "It starts open, and so blocks nothing"},
    {WITS_OPTION(box_options, channels, ELEMENT), .help = "The trace channels that it blocks; all if left out"},
    {WITS_OPTION(box_options, blocks_walking, BOOL), .initial = 1, .help = "It is cut out of the navmesh"},
};

typedef struct link_options {
    const wits_element* name;
    wits_vec3 from, to;
    wits_name area;
    wits_bool one_way, open;
    double time;
} link_options;

static const wits_option link_table[] = {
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

static const wits_option navmesh_table[] = {
    {WITS_OPTION(navmesh_options, sizes, ELEMENT), .help = "The bodies to build for; those of the scene if left out"},
    {WITS_OPTION(navmesh_options, filters, ELEMENT), .help = "For each nav_filter, each area's cost or `excluded`"},
    {WITS_OPTION(navmesh_options, cache, ELEMENT), .help = "An existing folder that keeps the built navmesh"},
};

static const wits_option size_table[] = {
    {WITS_OPTION(wits_nav_size, radius, FLOAT), .initial = 0.4, .flags = WITS_OPTION_POSITIVE, .unit = "m",
     .help = "How far it keeps from walls"},
    {WITS_OPTION(wits_nav_size, height, FLOAT), .initial = 1.8, .flags = WITS_OPTION_POSITIVE, .unit = "m",
     .help = "The headroom that it needs"},
};

const sandbox_table stage_tables[STAGE_TABLE_COUNT] = {
    SANDBOX_TABLE("level", "A level file", level_table),
    SANDBOX_TABLE("box", "Solid geometry", box_table),
    SANDBOX_TABLE("area", "Ground of a type that nav filters can price", area_table),
    SANDBOX_TABLE("obstacle", "A door, crate, window or cloud that can change during the run", obstacle_table),
    SANDBOX_TABLE("link", "A jump, ladder or teleporter", link_table),
    SANDBOX_TABLE("navmesh", "How the navmesh is built, beside the options of wits_navmesh_options", navmesh_table),
    SANDBOX_TABLE("size", "A body that the navmesh is built for", size_table),
};

enum { LEVEL, BOX, AREA, OBSTACLE, LINK, NAVMESH, SIZE };

static char* read_path(reading* r, const wits_element* element)
{
    char path[WITS_YAML_MAX_PATH];
    if (!wits_yaml_path(r->document, element, path, sizeof path)) {
        return NULL;
    }
    char* copy = malloc(strlen(path) + 1);
    reading_memory(r, element, copy != NULL);
    return copy ? memcpy(copy, path, strlen(path) + 1) : NULL;
}

static void read_level(stage* s, reading* r, const wits_element* element, bool skip_level)
{
    level_options level;
    s->place = element->place;
    s->has_geometry = true;
    if (!read_table(r, element, &stage_tables[LEVEL], &level) || !(s->level_path = read_path(r, level.file)) ||
        skip_level) {
        return;
    }
    wits_error error;
    wits_result result = wits_level_add_file(s->level, s->level_path, level.scale, level.up, &error);
    if (result == WITS_OK && level.columns * level.rows > 1) {
        result = wits_level_tile(s->level, (uint32_t)level.columns, (uint32_t)level.rows, &error);
    }
    if (result != WITS_OK) {
        reading_error(r, level.file->place, "%s", error.text);
    }
}

bool check_box(reading* r, const wits_element* element, wits_box box)
{
    const char* fault = box_fault(box);
    if (fault) {
        reading_error(r, element->place, "%s", fault);
    }
    return !fault;
}

static bool read_box(reading* r, const wits_element* element, uint32_t table, box_options* options, wits_box* box)
{
    bool read = read_table(r, element, &stage_tables[table], options);
    *box = (wits_box){options->min, options->max};
    return read && check_box(r, element, *box);
}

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

static void add_fixture(stage* s, reading* r, const wits_element* element, const wits_element* name, fixture f)
{
    f.now.name = name ? name->text : "";
    f.written = f.now;
    if (name && !*name->text) {
        reading_error(r, name->place, "expected a name");
    } else if (name && stage_find(s, name->text)) {
        reading_error(r, name->place, "there is already an obstacle or link called \"%s\"", name->text);
    }
    bool has_room = SANDBOX_RESERVE(s->fixtures, s->fixtures.count + 1);
    if (reading_memory(r, element, has_room && cast_add(&s->fixture_names, (wits_entity){0}, f.now.name, 0))) {
        s->fixtures.items[s->fixtures.count++] = f;
    }
}

static void read_fixtures(stage* s, reading* r, const stage_source* source)
{
    for (const wits_element* item = read_children(r, source->obstacles, WITS_ELEMENT_LIST); item; item = item->next) {
        box_options options;
        fixture f = {0};
        read_box(r, item, OBSTACLE, &options, &f.now.box);
        f.now.channels = read_channels(r, options.channels);
        f.now.blocks_walking = options.blocks_walking;
        f.now.open = options.open;
        add_fixture(s, r, item, options.name, f);
    }
    for (const wits_element* item = read_children(r, source->links, WITS_ELEMENT_LIST); item; item = item->next) {
        link_options options;
        read_table(r, item, &stage_tables[LINK], &options);
        wits_nav_link link = {options.from, options.to, options.area, s->fixtures.count + 1, options.one_way};
        add_fixture(s, r, item, options.name,
                    (fixture){.now.open = options.open, .link = link, .crossing_time = options.time});
    }
}

static bool has_area(const stage* s, wits_name area)
{
    bool found = false;
    for (uint32_t i = 0; i < s->areas.count; i++) {
        found |= s->areas.items[i].area == area;
    }
    for (uint32_t i = 0; i < s->fixtures.count; i++) {
        found |= s->fixtures.items[i].link.area == area;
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
        } else if (area && !has_area(s, area)) {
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
    wits_form forms[] = {{.values = &s->settings}, {navmesh_table, WITS_COUNT(navmesh_table), .values = &options}};
    forms[0].options = wits_navmesh_options(&forms[0].option_count);
    read_forms(r, element, "navmesh", forms, WITS_COUNT(forms));
    for (const wits_element* item = read_children(r, options.sizes, WITS_ELEMENT_LIST); item; item = item->next) {
        wits_nav_size size;
        read_table(r, item, &stage_tables[SIZE], &size);
        s->sizes_given = reading_memory(r, item, SANDBOX_PUSH(s->sizes, size));
    }
    for (const wits_element* item = read_children(r, options.filters, WITS_ELEMENT_MAP); item; item = item->next) {
        bool is_default = strcmp(item->key, "default") == 0;
        read_filter(s, r, item, is_default ? 0 : wits_name_of(item->key));
        if (is_default) {
            read_filter(s, r, item, BODY_FILTER);
        }
    }
    s->cache_folder = is_given(options.cache) ? read_path(r, options.cache) : NULL;
}

void stage_read(stage* s, reading* r, const stage_source* source, bool skip_level)
{
    wits_navmesh_defaults(&s->settings, sizeof s->settings);
    if (is_given(source->level)) {
        read_level(s, r, source->level, skip_level);
    }
    box_options options;
    wits_box box;
    for (const wits_element* item = read_children(r, source->boxes, WITS_ELEMENT_LIST); item; item = item->next) {
        wits_error error;
        s->place = s->has_geometry ? s->place : item->place;
        s->has_geometry = true;
        if (read_box(r, item, BOX, &options, &box) && wits_level_add_box(s->level, box, &error) != WITS_OK) {
            reading_error(r, item->place, "%s", error.text);
        }
        if (options.name) {
            reading_memory(r, item, SANDBOX_PUSH(s->landmarks, ((sandbox_landmark){options.name->text, box})));
        }
    }
    for (const wits_element* item = read_children(r, source->areas, WITS_ELEMENT_LIST); item; item = item->next) {
        read_box(r, item, AREA, &options, &box);
        reading_memory(r, item, SANDBOX_PUSH(s->areas, ((wits_nav_volume){.box = box, .area = options.area})));
    }
    read_fixtures(s, r, source);
    if (is_given(source->navmesh)) {
        read_navmesh(s, r, source->navmesh);
    }
}
