// Checking, converting and describing values of the blackboard's types.
#include "base/values.h"

#include "base/maths.h"

const char* wits_type_name(uint32_t type)
{
    static const char* const names[WITS_TYPE_COUNT] = {"none", "bool",   "int",      "float",  "enum", "string",
                                                       "name", "vector", "rotation", "entity", "kind"};
    return type < WITS_TYPE_COUNT ? names[type] : NULL;
}

uint32_t witsi_type_from_name(const char* name)
{
    for (uint32_t type = 1; type < WITS_TYPE_COUNT; type++) {
        if (strcmp(wits_type_name(type), name) == 0) {
            return type;
        }
    }
    return WITS_TYPE_NONE;
}

wits_value wits_bool_value(bool value)
{
    return (wits_value){.type = WITS_TYPE_BOOL, .integer = value};
}

wits_value wits_int_value(int32_t value)
{
    return (wits_value){.type = WITS_TYPE_INT, .integer = value};
}

wits_value wits_float_value(float value)
{
    return (wits_value){.type = WITS_TYPE_FLOAT, .number = value};
}

wits_value wits_vector_value(wits_vec3 value)
{
    return (wits_value){.type = WITS_TYPE_VECTOR, .vector = value};
}

wits_value wits_rotation_value(wits_vec3 value)
{
    return (wits_value){.type = WITS_TYPE_ROTATION, .vector = value};
}

wits_value wits_entity_value(wits_entity value)
{
    return (wits_value){.type = WITS_TYPE_ENTITY, .entity = value};
}

wits_value wits_name_value(wits_name value)
{
    return (wits_value){.type = WITS_TYPE_NAME, .name = value};
}

wits_result witsi_value_accept(witsi_base* base, wits_value* value)
{
    if (value->type >= WITS_TYPE_COUNT) {
        return witsi_fail(base, WITS_ERROR_INVALID, "%u is not a type of value", value->type);
    }
    uint32_t bit = WITS_TYPE_BIT(value->type);
    wits_value clean = {.type = value->type};
    if (bit & WITSI_TYPES_INTEGER) {
        clean.integer = value->type == WITS_TYPE_BOOL ? value->integer != 0 : value->integer;
    }
    clean.name = bit & WITSI_TYPES_NAMED ? value->name : 0;
    clean.entity.id = value->type == WITS_TYPE_ENTITY ? value->entity.id : 0;
    // Adding zero turns a negative zero into zero, so that equal values have equal bits.
    clean.number = value->type == WITS_TYPE_FLOAT ? value->number + 0.0f : 0;
    if (bit & WITSI_TYPES_TRIPLE) {
        clean.vector = witsi_add(value->vector, (wits_vec3){0, 0, 0});
    }
    if (clean.number * 0 != 0 || !witsi_is_finite(clean.vector)) {
        return witsi_fail(base, WITS_ERROR_INVALID, "a %s value must be finite", wits_type_name(value->type));
    }
    *value = clean;
    return WITS_OK;
}

uint32_t witsi_type_family(uint32_t type)
{
    uint32_t bit = WITS_TYPE_BIT(type);
    if (bit & WITS_TYPES_NUMBER) {
        return WITS_TYPES_NUMBER;
    }
    return bit & WITSI_TYPES_NAMED ? WITSI_TYPES_NAMED : bit;
}

double witsi_value_number(const wits_value* value)
{
    return value->type == WITS_TYPE_FLOAT ? (double)value->number : (double)value->integer;
}

void witsi_value_store_number(wits_value* value, double number)
{
    bool is_float = value->type == WITS_TYPE_FLOAT;
    value->number = is_float ? witsi_nearest_float(number) + 0.0f : 0;
    value->integer = is_float ? 0 : witsi_nearest_int(number);
}

// A float cannot hold the tolerance exactly, so the limit is tested as the float nearest to it.
static bool floats_are_equal(float a, float b)
{
    return fabsf(a - b) <= (float)WITSI_KEY_TOLERANCE;
}

bool witsi_values_match(const wits_value* a, const wits_value* b)
{
    uint32_t type = WITS_TYPE_BIT(a->type);
    if (a->type == WITS_TYPE_NONE || b->type == WITS_TYPE_NONE) {
        return a->type == b->type;
    }
    if (type & WITSI_TYPES_TRIPLE) {
        return floats_are_equal(a->vector.x, b->vector.x) && floats_are_equal(a->vector.y, b->vector.y) &&
               floats_are_equal(a->vector.z, b->vector.z);
    }
    if (a->type == WITS_TYPE_FLOAT) {
        return floats_are_equal(a->number, b->number);
    }
    if (a->type == WITS_TYPE_ENTITY) {
        return a->entity.id == b->entity.id;
    }
    return type & WITSI_TYPES_INTEGER ? a->integer == b->integer : a->name == b->name;
}

void witsi_value_describe(const witsi_base* base, const wits_value* value, char* text, size_t size)
{
    uint32_t bit = value->type < WITS_TYPE_COUNT ? WITS_TYPE_BIT(value->type) : 0;
    if (value->type == WITS_TYPE_BOOL) {
        witsi_format(text, size, "%s", value->integer ? "true" : "false");
    } else if (bit & WITS_TYPES_NUMBER) {
        witsi_format(text, size, value->type == WITS_TYPE_INT ? "%.0f" : "%g", witsi_value_number(value));
    } else if (bit & WITSI_TYPES_TRIPLE) {
        witsi_format(text, size, "(%.2f, %.2f, %.2f)", value->vector.x, value->vector.y, value->vector.z);
    } else if (value->type == WITS_TYPE_ENTITY && value->entity.id != 0) {
        witsi_format(text, size, "#%llu", (unsigned long long)(value->entity.id >> WITSI_INDEX_BITS));
    } else if ((bit & WITSI_TYPES_NAMED) && value->name != 0) {
        witsi_format(text, size, value->type == WITS_TYPE_STRING ? "\"%s\"" : "%s", witsi_text(base, value->name));
    } else {
        witsi_format(text, size, "unset");
    }
}
