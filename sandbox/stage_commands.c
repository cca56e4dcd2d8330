// The timeline's commands that change the stage.
#include "sandbox/box.h"

#include <string.h>

typedef struct arguments {
    const wits_element* name;
    wits_vec3 by;
    float yaw;
    shape_options shape;
} arguments;

#define NAME_ROW(what)                                                                                                 \
    {                                                                                                                  \
        WITS_OPTION(arguments, name, ELEMENT), .flags = WITS_OPTION_REQUIRED, .help = (what)                           \
    }

const wits_option fixture_rows[] = {
    NAME_ROW("An obstacle, an area or a link"),
    {WITS_OPTION(arguments, by, VECTOR), .help = "How far to shift it"},
    {WITS_OPTION(arguments, yaw, FLOAT), .unit = "deg", .help = "How far to turn it about its centre"},
};
const wits_option reshape_rows[] = {NAME_ROW("An obstacle or an area"), SHAPE_ROWS(arguments)};
const wits_option piece_rows[] = {NAME_ROW("A piece")};

#define SHAPED (1u << FIXTURE_OBSTACLE | 1u << FIXTURE_AREA)

// Reads the arguments, and finds the fixture that they name among the `kinds`, which are bits. Null after an error.
static fixture* read_fixture(reading* r, const wits_element* element, const sandbox_table* table, arguments* a,
                             uint32_t kinds, const char* what)
{
    if (!read_table(r, element, table, a)) {
        return NULL;
    }
    fixture* f = stage_find(r->stage, a->name->text);
    if (f && kinds >> f->kind & 1) {
        return f;
    }
    name_list names = {0};
    for (uint32_t i = 0; i < r->stage->fixtures.count; i++) {
        const fixture* other = &r->stage->fixtures.items[i];
        if (kinds >> other->kind & 1 && *other->now.name) {
            (void)SANDBOX_PUSH(names, other->now.name);
        }
    }
    reading_unknown(r, a->name->place, what, a->name->text, &names);
    return NULL;
}

static void change_fixture(reading* r, const wits_element* element, fixture* f, bool open, const wits_prism* shape)
{
    if (!reading_acts(r)) {
        return;
    }
    sandbox_obstacle before = f->now;
    f->now.open = open;
    if (shape) {
        f->now.shape = *shape;
        f->now.box = wits_prism_bounds(shape);
    }
    r->failure = box_update_stage(r->box);
    if (r->failure != WITS_OK) {
        f->now = before;
        reading_error(r, element->place, "%s", sandbox_error(r->box));
    }
}

void command_open_or_close(reading* r, const wits_element* element, const sandbox_table* table)
{
    arguments a = {0};
    fixture* f = read_fixture(r, element, table, &a, SHAPED | 1u << FIXTURE_LINK, "obstacle or link");
    if (f) {
        change_fixture(r, element, f, strcmp(table->name, "open") == 0, NULL);
    }
}

void command_add_or_remove_piece(reading* r, const wits_element* element, const sandbox_table* table)
{
    arguments a = {0};
    fixture* f = read_fixture(r, element, table, &a, 1u << FIXTURE_PIECE, "piece");
    if (f) {
        change_fixture(r, element, f, strcmp(table->name, "remove_piece") == 0, NULL);
    }
}

// Turns a shape about the mean of its corners.
static void turn_shape(wits_prism* shape, float yaw)
{
    double x = 0, z = 0;
    for (uint32_t i = 0; i < shape->point_count; i++) {
        x += (double)shape->points[i].x / shape->point_count;
        z += (double)shape->points[i].z / shape->point_count;
    }
    wits_vec3 forward = wits_yaw_direction(yaw);
    for (uint32_t i = 0; i < shape->point_count; i++) {
        double across = shape->points[i].x - x, along = shape->points[i].z - z;
        shape->points[i] = (wits_prism_point){(float)(x + across * forward.z + along * forward.x),
                                              (float)(z + along * forward.z - across * forward.x)};
    }
}

void command_move_obstacle(reading* r, const wits_element* element, const sandbox_table* table)
{
    arguments a = {0};
    fixture* f = read_fixture(r, element, table, &a, SHAPED, "obstacle");
    if (!f) {
        return;
    }
    if (!is_given(wits_element_find(element, "by")) && !is_given(wits_element_find(element, "yaw"))) {
        reading_error(r, element->key_place, "move_obstacle needs \"by\" or \"yaw\"");
    }
    wits_prism shape = f->now.shape;
    if (a.yaw != 0) {
        turn_shape(&shape, a.yaw);
    }
    shape.bottom += a.by.y;
    shape.top += a.by.y;
    for (uint32_t i = 0; i < shape.point_count; i++) {
        shape.points[i] = (wits_prism_point){shape.points[i].x + a.by.x, shape.points[i].z + a.by.z};
    }
    if (check_shape(r, element, &shape)) {
        change_fixture(r, element, f, f->now.open, &shape);
    }
}

void command_reshape_obstacle(reading* r, const wits_element* element, const sandbox_table* table)
{
    arguments a = {0};
    fixture* f = read_fixture(r, element, table, &a, SHAPED, "obstacle");
    wits_prism shape;
    if (f && read_shape(r, element, &a.shape, &shape)) {
        change_fixture(r, element, f, f->now.open, &shape);
    }
}
