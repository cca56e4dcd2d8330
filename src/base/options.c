// Options described by a table: reading and writing one as a number, and their defaults, limits and checks.
#include "base/options.h"

#include "base/maths.h"
#include "base/values.h"

static const struct {
    const char* name;
    uint32_t size;
} option_types[WITS_OPTION_TYPE_COUNT] = {
    [WITS_OPTION_BOOL] = {"bool", 4},
    [WITS_OPTION_INT] = {"int", 4},
    [WITS_OPTION_FLOAT] = {"float", 4},
    [WITS_OPTION_SECONDS] = {"seconds", 8},
    [WITS_OPTION_CHOICE] = {"choice", 4},
    [WITS_OPTION_FLAGS] = {"flags", 4},
    [WITS_OPTION_NAME] = {"name", 8},
    [WITS_OPTION_NAMES] = {"names", sizeof(wits_names)},
    [WITS_OPTION_VECTOR] = {"vector", sizeof(wits_vec3)},
    [WITS_OPTION_COLOR] = {"color", 4},
    [WITS_OPTION_TEAM] = {"team", 4},
    [WITS_OPTION_ENTITY] = {"entity", 8},
    [WITS_OPTION_KEY] = {"key", 8},
    [WITS_OPTION_VALUE] = {"value", sizeof(wits_value)},
    [WITS_OPTION_SENSE] = {"sense", 4},
    [WITS_OPTION_SENSES] = {"senses", 4},
    [WITS_OPTION_REFERENCE] = {"reference", 8},
    [WITS_OPTION_ITEM] = {"item", sizeof(void*)},
    [WITS_OPTION_ITEMS] = {"items", sizeof(wits_items)},
    [WITS_OPTION_ELEMENT] = {"element", sizeof(void*)},
    [WITS_OPTION_EXPRESSION] = {"expression", sizeof(void*)},
};

const char* wits_option_type_name(uint32_t type)
{
    return type < WITS_OPTION_TYPE_COUNT ? option_types[type].name : NULL;
}

uint32_t witsi_option_size(uint32_t type)
{
    return type < WITS_OPTION_TYPE_COUNT ? option_types[type].size : 0;
}

bool wits_option_can_bind(uint32_t sort, const wits_option* option)
{
    uint32_t type = option->type;
    if ((option->flags & WITS_OPTION_FIXED) || sort == WITS_SORT_AI_TASK || sort == WITS_SORT_CURVE) {
        return false;
    }
    // A query's parameters are numbers and booleans.
    if (type <= WITS_OPTION_SECONDS || (sort >= WITS_SORT_GENERATOR && sort <= WITS_SORT_CONTEXT)) {
        return type <= WITS_OPTION_SECONDS;
    }
    bool is_route = type == WITS_OPTION_REFERENCE && option->accepts == WITS_SECTION_ROUTES;
    return (type <= WITS_OPTION_VALUE && type != WITS_OPTION_COLOR && type != WITS_OPTION_KEY) || is_route;
}

static bool is_signed_option(const wits_option* option)
{
    return option->type == WITS_OPTION_INT || option->type == WITS_OPTION_TEAM || option->type == WITS_OPTION_SENSE;
}

double witsi_option_load(const wits_option* option, const void* values)
{
    const void* field = (const uint8_t*)values + option->offset;
    if (option->type == WITS_OPTION_SECONDS) {
        return *(const double*)field;
    }
    if (option->type == WITS_OPTION_FLOAT) {
        return *(const float*)field;
    }
    return is_signed_option(option) ? (double)*(const int32_t*)field : (double)*(const uint32_t*)field;
}

static double clamp_number(double value, double low, double high)
{
    return value > high ? high : value >= low ? value : low;
}

float witsi_nearest_float(double value)
{
    return (float)clamp_number(value, -FLT_MAX, FLT_MAX);
}

int32_t witsi_nearest_int(double value)
{
    return (int32_t)floor(clamp_number(value, INT32_MIN, INT32_MAX) + 0.5);
}

void witsi_option_store(const wits_option* option, void* values, double value)
{
    void* field = (uint8_t*)values + option->offset;
    if (option->type == WITS_OPTION_SECONDS) {
        *(double*)field = value;
    } else if (option->type == WITS_OPTION_FLOAT) {
        *(float*)field = witsi_nearest_float(value);
    } else if (option->type == WITS_OPTION_VALUE) {
        witsi_value_store_number(field, value);
    } else if (is_signed_option(option)) {
        *(int32_t*)field = witsi_nearest_int(value);
    } else if (option->type == WITS_OPTION_BOOL) {
        *(wits_bool*)field = value != 0;
    } else if (witsi_option_is_number(option)) {
        *(uint32_t*)field = (uint32_t)(int64_t)clamp_number(value, -1, UINT32_MAX);
    }
}

// The least and greatest number that an option takes.
static void option_limits(const wits_option* option, double* low, double* high)
{
    *low = option->type == WITS_OPTION_INT ? INT32_MIN : -FLT_MAX;
    *high = option->type == WITS_OPTION_INT ? INT32_MAX : FLT_MAX;
    if (option->type == WITS_OPTION_TEAM || option->type == WITS_OPTION_SENSE) {
        *low = -1;
        *high = option->type == WITS_OPTION_TEAM ? 254 : 31;
    } else if (option->type == WITS_OPTION_CHOICE || option->type == WITS_OPTION_FLAGS) {
        uint32_t count = witsi_choice_count(option->choices);
        *low = 0;
        *high = option->type == WITS_OPTION_CHOICE ? count - 1.0 : (double)(((uint64_t)1 << count) - 1);
    } else if (option->min < option->max) {
        // A limit such as 0.1 must admit the float that is nearest to it.
        bool is_float = option->type == WITS_OPTION_FLOAT;
        *low =
            is_float && witsi_nearest_float(option->min) < option->min ? witsi_nearest_float(option->min) : option->min;
        *high =
            is_float && witsi_nearest_float(option->max) > option->max ? witsi_nearest_float(option->max) : option->max;
    }
    if (option->flags & WITS_OPTION_POSITIVE) {
        double least = option->type == WITS_OPTION_INT ? 1 : FLT_MIN;
        *low = *low > least ? *low : least;
    } else if (option->flags & WITS_OPTION_NOT_NEGATIVE) {
        *low = *low > 0 ? *low : 0;
    }
}

bool witsi_option_allows(const wits_option* option, double value, char* why, size_t size)
{
    double low, high;
    option_limits(option, &low, &high);
    if (value >= low && value <= high) {
        return true;
    }
    if (value * 0 != 0) {
        witsi_format(why, size, "must be a finite number");
    } else if (value <= 0 && (option->flags & WITS_OPTION_POSITIVE)) {
        witsi_format(why, size, "must be above 0");
    } else if (value < 0 && low == 0 && high >= INT32_MAX) {
        witsi_format(why, size, "must not be negative");
    } else {
        witsi_format(why, size, "must be from %g to %g", low == FLT_MIN ? 0 : low, high);
    }
    return false;
}

double witsi_option_clamp(const wits_option* option, double value)
{
    double low, high;
    option_limits(option, &low, &high);
    return clamp_number(value, low, high);
}

uint32_t wits_options_lay_out(wits_option* options, uint32_t count)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t field = witsi_option_size(options[i].type);
        options[i].offset = field % 8 == 0 ? witsi_align8(size) : size;
        size = options[i].offset + field;
    }
    return witsi_align8(size);
}

static double default_number(const wits_option* option)
{
    if (option->type == WITS_OPTION_SENSE || (option->type == WITS_OPTION_TEAM && option->initial <= 0)) {
        return -1;
    }
    bool by_word = option->type == WITS_OPTION_CHOICE && option->initial_text;
    int32_t index = by_word ? witsi_choice_index(option->choices, option->initial_text) : -1;
    return index >= 0 ? index : option->initial;
}

void wits_options_defaults(const wits_option* options, uint32_t count, void* values)
{
    for (const wits_option* option = options; count > 0; option++, count--) {
        void* field = (uint8_t*)values + option->offset;
        memset(field, 0, witsi_option_size(option->type));
        if (witsi_option_is_number(option)) {
            witsi_option_store(option, values, default_number(option));
        } else if (witsi_option_is_name(option)) {
            *(wits_name*)field = wits_name_of(option->initial_text);
        } else if (option->type == WITS_OPTION_VECTOR) {
            *(wits_vec3*)field = option->initial_vector;
        }
    }
}

static void fill_desc(const wits_type_desc* table, void* desc)
{
    memset(desc, 0, table->options_size);
    memcpy(desc, &table->options_size, sizeof table->options_size);
    wits_options_defaults(table->options, table->option_count, desc);
}

void witsi_desc_defaults(const wits_type_desc* table, void* desc, uint32_t size)
{
    _Alignas(8) uint8_t local[WITS_MAX_OPTIONS_SIZE];
    fill_desc(table, local);
    witsi_desc_write(desc, size, local, table->options_size);
}

wits_result witsi_desc_accept(witsi_base* base, const wits_type_desc* table, const void* given, void* desc)
{
    fill_desc(table, desc);
    if (given) {
        WITSI_TRY(witsi_desc_read(base, table->name, given, desc, table->options_size));
    }
    for (const wits_option* option = table->options; option < table->options + table->option_count; option++) {
        uint64_t senses = option->type == WITS_OPTION_SENSES ? (uint64_t)witsi_option_load(option, desc) : 0;
        if (senses >> base->types.sorts[WITS_SORT_SENSE].count != 0) {
            return witsi_fail(base, WITS_ERROR_INVALID, "%s: %s has a bit for a sense that is not registered",
                              table->name, option->name);
        }
    }
    return witsi_options_check(base, table, desc);
}

void witsi_options_copy(const wits_type_desc* table, uint64_t chosen, const void* from, void* to)
{
    for (uint32_t i = 0; i < table->option_count; i++) {
        const wits_option* option = &table->options[i];
        if (chosen >> i & 1) {
            memcpy((uint8_t*)to + option->offset, (const uint8_t*)from + option->offset,
                   witsi_option_size(option->type));
        }
    }
}

wits_result witsi_options_check(witsi_base* base, const wits_type_desc* table, const void* values)
{
    for (uint32_t i = 0; i < table->option_count; i++) {
        const wits_option* option = &table->options[i];
        const void* field = (const uint8_t*)values + option->offset;
        char why[96];
        if (witsi_option_is_number(option)) {
            double value = witsi_option_load(option, values);
            // A default outside the range stands for "not given".
            if (value != option->initial && !witsi_option_allows(option, value, why, sizeof why)) {
                return witsi_fail(base, WITS_ERROR_INVALID, "%s: %s %s, not %g", table->name, option->name, why, value);
            }
        } else if (option->type == WITS_OPTION_VECTOR && !witsi_is_finite(*(const wits_vec3*)field)) {
            return witsi_fail(base, WITS_ERROR_INVALID, "%s: %s must be finite", table->name, option->name);
        } else if (option->type == WITS_OPTION_NAMES && ((const wits_names*)field)->count > 0 &&
                   !((const wits_names*)field)->items) {
            return witsi_fail(base, WITS_ERROR_INVALID, "%s: %s has a count but no items", table->name, option->name);
        }
    }
    return WITS_OK;
}

const wits_type_desc* wits_item_type(const wits_item* item)
{
    return &item->type->desc;
}

wits_place wits_item_place(const wits_item* item)
{
    return item->place;
}

const void* wits_item_options(const wits_item* item)
{
    return item->options;
}

int32_t witsi_option_index(const wits_option* options, uint32_t count, const char* name)
{
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(options[i].name, name) == 0) {
            return (int32_t)i;
        }
    }
    return -1;
}

bool wits_item_given(const wits_item* item, const char* option)
{
    int32_t index = witsi_option_index(item->type->desc.options, item->type->desc.option_count, option);
    if (index >= 0 || !item->shared_type) {
        return index >= 0 && (item->given >> index & 1);
    }
    index = witsi_option_index(item->shared_type->desc.options, item->shared_type->desc.option_count, option);
    return index >= 0 && (item->shared_given >> index & 1);
}
