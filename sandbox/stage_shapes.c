// Reads the shape of an obstacle or an area: a box, a cylinder or an outline.
#include "sandbox/box.h"

#include <string.h>

typedef struct shape_kind {
    const char* name;
    const char* keys[3]; // The first says that the shape is of this kind.
    uint32_t needed;     // How many of the keys must be given.
} shape_kind;

enum { BOX, CYLINDER, OUTLINE };

static const shape_kind kinds[] = {
    [BOX] = {"a box", {"min", "max", "yaw"}, 2},
    [CYLINDER] = {"a cylinder", {"position", "radius", "height"}, 3},
    [OUTLINE] = {"an outline", {"points", "height", "height"}, 2},
};

static bool has_key(const wits_element* element, const char* key)
{
    return is_given(wits_element_find(element, key));
}

static bool has_just_its_keys(reading* r, const wits_element* element, const shape_kind* kind)
{
    for (uint32_t i = 0; i < 3 * WITS_COUNT(kinds); i++) {
        const wits_element* other = wits_element_find(element, kinds[i / 3].keys[i % 3]);
        if (is_given(other) && !is_among(other->key, kind->keys, WITS_COUNT(kind->keys))) {
            reading_error(r, other->key_place, "\"%s\" does not go with %s", other->key, kind->name);
            return false;
        }
    }
    for (uint32_t i = 0; i < kind->needed; i++) {
        if (!has_key(element, kind->keys[i])) {
            reading_error(r, element->place, "%s needs \"%s\"", kind->name, kind->keys[i]);
            return false;
        }
    }
    return true;
}

static bool read_outline(reading* r, const shape_options* options, wits_prism* shape)
{
    wits_vec3 points[WITS_MAX_PRISM_POINTS];
    const wits_element* list = options->points;
    if (list->kind != WITS_ELEMENT_LIST || list->count < 3 || list->count > WITS_MAX_PRISM_POINTS) {
        reading_error(r, list->place, "an outline is a list of 3 to %d points", WITS_MAX_PRISM_POINTS);
        return false;
    }
    uint32_t count = 0;
    for (const wits_element* item = list->first; item; item = item->next) {
        if (!read_vector(r, item, &points[count++])) {
            return false;
        }
    }
    *shape = wits_prism_points(points, count, options->height);
    return true;
}

bool check_shape(reading* r, const wits_element* element, const wits_prism* shape)
{
    wits_error error;
    wits_result result = wits_prism_check(shape, &error);
    if (result == WITS_ERROR_LIMIT) {
        reading_error(r, element->place, "a shape must lie within 100 km of the origin");
    } else if (result != WITS_OK) {
        reading_error(r, element->place, "%s", error.text);
    }
    return result == WITS_OK;
}

bool read_shape(reading* r, const wits_element* element, const shape_options* options, wits_prism* shape)
{
    uint32_t kind = BOX;
    if (has_key(element, "points")) {
        kind = OUTLINE;
    } else if (!has_key(element, "min") && !has_key(element, "max")) {
        kind = CYLINDER;
    }
    if (kind == CYLINDER && !has_key(element, "position") && !has_key(element, "radius")) {
        reading_error(r, element->place,
                      "this needs a shape: \"min\" and \"max\", or \"position\", \"radius\" and \"height\", or "
                      "\"points\" and \"height\"");
        return false;
    }
    if (!has_just_its_keys(r, element, &kinds[kind]) || (kind == OUTLINE && !read_outline(r, options, shape))) {
        return false;
    }
    if (kind == CYLINDER) {
        *shape = wits_prism_cylinder(options->position, options->radius, options->height);
    } else if (kind == BOX) {
        wits_box box = {options->min, options->max};
        if (box_fault(box)) {
            reading_error(r, element->place, "%s", box_fault(box));
            return false;
        }
        *shape = wits_prism_box(box, options->yaw);
    }
    return check_shape(r, element, shape);
}
